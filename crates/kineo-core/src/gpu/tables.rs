//! Flipbooks as the arrays that the shaders index.

use bytemuck::{Pod, Zeroable};

use super::SheetSet;
use super::atlas::Holds;
use crate::draw::Tiling;
use crate::{Blend, Clip, Filter, Flipbook, Interpolation, Key, Sheet, Wrap};

/// A flipbook's material and grid. `looks.wgsl` describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Look {
    scale: [f32; 2],
    origin: [f32; 2],
    first_tile: [u32; 2],
    last_tile: [f32; 2],
    grid: [u32; 2],
    exact_cell_size: [f32; 2],
    cell_size: [f32; 2],
    pivot: [f32; 2],
    first_patch: u32,
    levels: u32,
    first_table: u32,
    flags: u32,
    vectors: u32,
    strength: f32,
}

impl Look {
    const ADDITIVE: u32 = 1;
    const NEAREST: u32 = 2;
    const TRILINEAR: u32 = 4;
    const WRAPS_SHEET: u32 = 8;
    const ONE_SIDED: u32 = 16;
    const WRITES_DEPTH: u32 = 32;
    const FADES: u32 = 64;
    pub(super) const FLAGS: [(&str, u32); 7] = [
        ("ADDITIVE", Self::ADDITIVE),
        ("NEAREST", Self::NEAREST),
        ("TRILINEAR", Self::TRILINEAR),
        ("WRAPS_SHEET", Self::WRAPS_SHEET),
        ("ONE_SIDED", Self::ONE_SIDED),
        ("WRITES_DEPTH", Self::WRITES_DEPTH),
        ("FADES", Self::FADES),
    ];

    fn new(flipbook: &Flipbook, sheet: &Sheet, (first_patch, levels): (u32, u32)) -> Self {
        let material = flipbook.material();
        let (tiling, cell_size) = (Tiling::new(material), sheet.cell_size());
        let grid = [sheet.grid().columns, sheet.grid().rows];
        let flags = [
            (Self::ADDITIVE, material.blend == Blend::Additive),
            (Self::NEAREST, material.filter == Filter::Nearest),
            (Self::TRILINEAR, material.filter == Filter::Trilinear),
            (Self::WRAPS_SHEET, material.wrap == Wrap::Sheet),
            (Self::ONE_SIDED, !material.two_sided),
            (Self::WRITES_DEPTH, material.depth_write),
            (Self::FADES, flipbook.interpolation() != Interpolation::None),
        ];
        Self {
            scale: tiling.scale,
            origin: tiling.origin,
            first_tile: [0, 1]
                .map(|axis| tiling.first_tile[axis].rem_euclid(grid[axis] as i32) as u32),
            last_tile: tiling.tiles.map(|count| (count - 1) as f32),
            grid,
            exact_cell_size: sheet.exact_cell_size(),
            cell_size: [cell_size.width as f32, cell_size.height as f32],
            pivot: material.pivot,
            first_patch,
            levels,
            first_table: 0,
            flags: flags.iter().map(|&(flag, is_set)| flag * u32::from(is_set)).sum(),
            vectors: 0,
            strength: 0.0,
        }
    }

    /// Whether a quad reaches more than one tile.
    pub fn is_tiled(&self) -> bool {
        self.last_tile != [0.0; 2]
    }

    /// Whether a pixel may mix two frames.
    pub fn fades(&self) -> bool {
        self.flags & Self::FADES != 0
    }

    /// Whether a pixel may read two mip levels.
    pub fn is_trilinear(&self) -> bool {
        self.flags & Self::TRILINEAR != 0
    }
}

/// A [`KeyTable`](crate::KeyTable) whose keys are a range of [`Tables::keys`].
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct TableRecord {
    first_key: u32,
    key_count: u32,
    units: u32,
    held_cell: u32,
    hidden_before: u32,
}

/// All that the shaders read of a scene's flipbooks, but their texels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tables {
    /// One for each flipbook, and then one for the vectors of each that plays along some.
    pub looks: Vec<Look>,
    /// One for each clip of each flipbook.
    pub clips: Vec<TableRecord>,
    /// The keys of all those clips.
    pub keys: Vec<Key>,
}

impl Tables {
    /// The tables of `flipbooks`.
    ///
    /// # Panics
    /// If `sheets` lacks one of their sheets.
    pub fn new(flipbooks: &[Flipbook], sheets: &SheetSet) -> Self {
        let mut tables = Self::default();
        let mut vectors = Vec::new();
        for flipbook in flipbooks {
            let look_of =
                |sheet, holds| Look::new(flipbook, sheet, sheets.patches_of(sheet, holds));
            let mut look = look_of(flipbook.sheet(), Holds::Colors);
            look.first_table = tables.clips.len() as u32;
            if let Some(motion) = flipbook.motion_in_use() {
                look.vectors = (flipbooks.len() + vectors.len()) as u32;
                look.strength = motion.strength();
                vectors.push(look_of(motion.sheet(), Holds::Vectors));
            }
            tables.looks.push(look);
            flipbook.clips().iter().for_each(|clip| tables.add_clip(clip));
        }
        tables.looks.extend(vectors);
        tables
    }

    /// Appends a clip's record and keys.
    pub fn add_clip(&mut self, clip: &Clip) {
        let table = clip.table();
        self.clips.push(TableRecord {
            first_key: self.keys.len() as u32,
            key_count: table.keys.len() as u32,
            units: table.units,
            held_cell: table.held_cell,
            hidden_before: table.hidden_before.into(),
        });
        self.keys.extend(&table.keys);
    }
}
