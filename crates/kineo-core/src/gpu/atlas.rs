//! One texture array that holds every mip level of every cell of a scene's sheets.
//!
//! Each is a rectangle of its own, a *patch*, inside which the shader clamps or wraps. So any mix
//! of sheets is one draw, and no texel of another cell is ever read.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::packing::Packing;
use crate::{ColorSpace, Error, Filter, Flipbook, Image, Result, Sheet, Size};

/// The distinct sheets of some flipbooks. Equal sets have the same atlas.
#[derive(Clone, Debug, Default)]
pub struct SheetSet {
    entries: Vec<Entry>,
    /// Indices into `entries`, by the sheet's address and use.
    indices: HashMap<(usize, Holds), usize>,
}

/// What a sheet's texels mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Holds {
    Colors,
    Vectors,
}

#[derive(Clone, Debug)]
struct Entry {
    sheet: Arc<Sheet>,
    holds: Holds,
    levels: u32,
    first_patch: u32,
}

impl SheetSet {
    /// The sheets of `flipbooks`. One that is only read by [`Filter::Nearest`] gets no mips.
    pub fn of(flipbooks: &[Flipbook]) -> Self {
        let Self { mut entries, mut indices } = Self::default();
        for flipbook in flipbooks {
            let vectors = flipbook.motion_in_use().map(|motion| (motion.sheet(), Holds::Vectors));
            for (sheet, holds) in [(flipbook.sheet(), Holds::Colors)].into_iter().chain(vectors) {
                let index =
                    *indices.entry((Arc::as_ptr(sheet).addr(), holds)).or_insert_with(|| {
                        entries.push(Entry {
                            sheet: sheet.clone(),
                            holds,
                            levels: 1,
                            first_patch: 0,
                        });
                        entries.len() - 1
                    });
                if flipbook.material().filter != Filter::Nearest {
                    entries[index].levels = sheet.mip_levels();
                }
            }
        }
        let mut patches = 0;
        for entry in &mut entries {
            entry.first_patch = patches;
            patches += entry.sheet.grid().cells() * entry.levels;
        }
        Self { entries, indices }
    }

    /// Whether some are motion vectors, which must be read with no decoding of sRGB.
    pub fn has_vectors(&self) -> bool {
        self.entries.iter().any(|entry| entry.holds == Holds::Vectors)
    }

    /// The index of a sheet's first patch, and how many each cell has.
    pub(super) fn patches_of(&self, sheet: &Sheet, holds: Holds) -> (u32, u32) {
        let entry = &self.entries[self.indices[&(std::ptr::from_ref(sheet).addr(), holds)]];
        (entry.first_patch, entry.levels)
    }

    /// Every cell, in the order of their patches.
    fn cells(&self) -> impl Iterator<Item = (&Entry, u32)> {
        let entries = self.entries.iter();
        entries.flat_map(|entry| (0..entry.sheet.grid().cells()).map(move |cell| (entry, cell)))
    }
}

impl PartialEq for SheetSet {
    fn eq(&self, other: &Self) -> bool {
        let identity = |entry: &Entry| (Arc::as_ptr(&entry.sheet), entry.holds, entry.levels);
        self.entries.iter().map(identity).eq(other.entries.iter().map(identity))
    }
}

/// The largest texture array that a device takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AtlasLimits {
    /// Texels a side.
    pub side: u32,
    /// Layers.
    pub layers: u32,
}

/// Where every patch lies. It is quick to work out, as it reads no texels.
#[derive(Clone, Debug)]
pub struct AtlasLayout<'a> {
    sheets: &'a SheetSet,
    packing: Packing,
}

impl<'a> AtlasLayout<'a> {
    /// Shaders hold a patch's corner and size in 16 bits each.
    const MAX_SIDE: u32 = 1 << 15;

    /// Lays out `sheets`. An error says which limit they are past.
    pub fn new(sheets: &'a SheetSet, limits: AtlasLimits) -> Result<Self> {
        let side = 1 << limits.side.clamp(1, Self::MAX_SIDE).ilog2();
        for Entry { sheet, .. } in &sheets.entries {
            let (cell, whole) = (sheet.cell_size(), sheet.image().size());
            if cell.width.max(cell.height) > side {
                return Err(Error::new(format!(
                    "the {whole} sheet has cells of {cell}, past the GPU's texture limit of {side} a side"
                )));
            }
        }
        let sizes = sheets
            .cells()
            .flat_map(|(entry, _)| (0..entry.levels).map(|level| entry.sheet.mip_size(level)));
        let packing = Packing::tightest(&sizes.collect::<Vec<_>>(), side, limits.layers);
        let packing = packing.ok_or_else(|| {
            let layers = limits.layers;
            Error::new(format!(
                "the sheets are past the GPU's texture limit of {layers} layers of {side}x{side}"
            ))
        })?;
        Ok(Self { sheets, packing })
    }

    /// The size of a layer.
    pub fn page(&self) -> Size {
        self.packing.page
    }

    /// The number of layers.
    pub fn layers(&self) -> u32 {
        self.packing.layers
    }

    /// Makes the mips and copies them to their places.
    pub fn fill(&self, space: ColorSpace) -> Result<Atlas> {
        let page = self.page();
        let mut texels = bytemuck::allocation::try_zeroed_vec(page.area() * self.layers() as usize)
            .map_err(|()| Error::new("there is not enough memory for the sheets' mips"))?;
        let mips = self.sheets.cells().flat_map(|(Entry { sheet, holds, levels, .. }, cell)| {
            let space = if *holds == Holds::Vectors { ColorSpace::Gamma } else { space };
            let shift = sheet.cell_shift(cell);
            sheet.mips(cell, space).take(*levels as usize).map(move |image| (image, shift))
        });
        let patches = mips.zip(&self.packing.places).map(|((image, shift), &[x, y, layer])| {
            let Size { width, height } = image.size();
            let rows = texels[layer as usize * page.area()..].chunks_mut(page.width as usize);
            for (target, row) in rows.skip(y as usize).zip(0..height) {
                target[x as usize..][..width as usize].copy_from_slice(image.row(row));
            }
            let (origin, size) = ([x as f32, y as f32], [width as f32, height as f32]);
            Patch { visible: visible_part(&image), origin, size, shift, layer, padding: 0 }
        });
        Ok(Atlas { patches: patches.collect(), texels })
    }
}

/// The contents of an atlas.
#[derive(Clone, Debug)]
pub struct Atlas {
    /// Layer after layer of premultiplied texels. Linear colour is sRGB-encoded; vectors never are.
    pub texels: Vec<[u8; 4]>,
    /// For each sheet, each cell's levels.
    pub patches: Vec<Patch>,
}

/// One mip level of one cell. `looks.wgsl` describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Patch {
    visible: [f32; 4],
    origin: [f32; 2],
    size: [f32; 2],
    shift: [f32; 2],
    layer: u32,
    padding: u32,
}

/// [left, top, right, bottom] outside which a bilinear sample of `image` is clear.
fn visible_part(image: &Image) -> [f32; 4] {
    /// Clamping repeats a texel at the edge without end.
    const ENDLESS: f32 = 1e9;
    let Size { width, height } = image.size();
    let (mut first, mut last) = ([u32::MAX; 2], [0; 2]);
    for y in 0..height {
        let shows = |texel: &[u8; 4]| *texel != [0; 4];
        let row = image.row(y);
        if let Some(left) = row.iter().position(shows) {
            let right = row.iter().rposition(shows).unwrap_or(left);
            first = [first[0].min(left as u32), first[1].min(y)];
            last = [last[0].max(right as u32), y];
        }
    }
    let before = |first: u32| if first == 0 { -ENDLESS } else { first as f32 - 0.5 };
    let after = |last: u32, length| if last + 1 == length { ENDLESS } else { last as f32 + 1.5 };
    [before(first[0]), before(first[1]), after(last[0], width), after(last[1], height)]
}
