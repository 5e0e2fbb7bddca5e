//! A flipbook's sheets, laid out again so that an engine's own mipmaps keep cells apart.
//!
//! An engine halves the whole texture. That mixes no two cells for as long as their slots halve
//! evenly, so slots are padded to a multiple of a power of two, and the shader stops at that level.

use kineo_core::draw::Tiling;
use kineo_core::{Alpha, Error, Filter, Flipbook, Grid, Image, Result, Sheet, Size, Wrap};
use rayon::prelude::*;

use crate::tools::{self, Enlarge, Texels};

/// The longest side that Unity, Godot and desktop browsers take.
const MAX_SIDE: u32 = 16_384;
/// Padding buys mip levels until a frame is 2³ to 2⁴ texels across.
const SMALLEST_MIP_LOG2: u32 = 3;

/// Equal slots with a frame in each. Pairs are [x, y], in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slots {
    /// Columns and rows.
    pub counts: [u32; 2],
    /// The size of a slot.
    pub stride: [u32; 2],
    /// The size of a frame.
    pub frame: [u32; 2],
    /// The frame's top left in its slot. Where it isn't 0, the padding repeats the frame.
    pub inset: [u32; 2],
    /// The coarsest mip level that the shader reads.
    pub mip_limit: u32,
}

impl Slots {
    fn of(flipbook: &Flipbook) -> Result<Self> {
        let (sheet, material) = (flipbook.sheet(), flipbook.material());
        let (Grid { columns, rows, .. }, cell) = (sheet.grid(), sheet.cell_size());
        let (frame, tiling) = ([cell.width, cell.height], Tiling::new(material));
        let is_filtered = material.filter != Filter::Nearest;
        let repeats = tiling.tiles.map(|it| it > 1 && material.wrap == Wrap::Cell && is_filtered);
        let wanted = cell.width.min(cell.height).ilog2().saturating_sub(SMALLEST_MIP_LOG2);

        let shows_neighbors =
            material.wrap == Wrap::Sheet && (tiling.tiles, tiling.first_tile) != ([1; 2], [0; 2]);
        let cells = columns * rows;
        let squarest = (f64::from(cells) * f64::from(cell.height) / f64::from(cell.width)).sqrt();
        let squarest = (squarest.ceil() as u32).clamp(1, cells);
        let folded = (!shows_neighbors).then(|| [squarest, cells.div_ceil(squarest)]);
        let grids = [[columns, rows]].into_iter().chain(folded);
        let mut candidates = grids.flat_map(|counts| {
            (0..=if is_filtered { wanted } else { 0 }).rev().map(move |level| {
                let unit = 1 << level;
                // Filtering reaches half a texel of the coarsest level past a tile.
                let inset = repeats.map(|it| if it { u32::div_ceil(unit, 2) } else { 0 });
                let stride = [0, 1].map(|at| (frame[at] + 2 * inset[at]).next_multiple_of(unit));
                let halvings = (stride[0] | stride[1]).trailing_zeros();
                Self { counts, stride, frame, inset, mip_limit: halvings * u32::from(is_filtered) }
            })
        });
        candidates.find(|it| it.size().width.max(it.size().height) <= MAX_SIDE).ok_or_else(|| {
            Error::new(format!(
                "its frames don't fit an engine's limit of {MAX_SIDE} texels a side; \
                 make a smaller sheet with `kineo pack --size`"
            ))
        })
    }

    /// The size of the texture.
    pub fn size(&self) -> Size {
        let [width, height] = [0, 1].map(|at| self.counts[at].saturating_mul(self.stride[at]));
        Size::new(width, height)
    }

    /// The top left of a cell's frame.
    pub(super) fn origin(&self, cell: u32) -> [u32; 2] {
        let place = [cell % self.counts[0], cell / self.counts[0]];
        [0, 1].map(|at| place[at] * self.stride[at] + self.inset[at])
    }

    /// The shares of a slot that lie left of, above, right of and below its frame.
    pub(super) fn padding(&self) -> [f32; 4] {
        let after = |at: usize| self.stride[at] - self.frame[at] - self.inset[at];
        let texels = [self.inset[0], self.inset[1], after(0), after(1)];
        std::array::from_fn(|side| texels[side] as f32 / self.stride[side % 2] as f32)
    }

    /// The same shares for frames of another size, if they come to whole texels.
    fn scaled(&self, size: Size) -> Option<Self> {
        let frame = [size.width, size.height];
        let scale = |lengths: [u32; 2]| {
            let [x, y] = [0, 1].map(|at| (lengths[at] * frame[at]).checked_div(self.frame[at]));
            let is_whole = |at: usize| (lengths[at] * frame[at]).is_multiple_of(self.frame[at]);
            (is_whole(0) && is_whole(1)).then_some([x?, y?])
        };
        let scaled =
            Self { frame, stride: scale(self.stride)?, inset: scale(self.inset)?, ..*self };
        Some(scaled).filter(|it| it.size().width.max(it.size().height) <= MAX_SIDE)
    }

    /// The texture that has `frame(cell)` in each of the first `cells` slots.
    fn paint(&self, cells: u32, frame: impl Fn(u32) -> Image + Sync) -> Image {
        // Which of the frame's texels each of a slot's shows.
        let [across, down] = [0, 1].map(|at| {
            let (inset, length) = (self.inset[at] as i32, self.frame[at] as i32);
            let source = |to: i32| {
                if inset > 0 { (to - inset).rem_euclid(length) } else { to.min(length - 1) }
            };
            (0..self.stride[at] as i32).map(|to| source(to) as u32).collect::<Vec<_>>()
        });
        let mut texture = Image::transparent(self.size());
        let (width, columns) = (self.size().width as usize, self.counts[0]);
        let bands = texture.pixels_mut().par_chunks_mut(width * down.len());
        bands.enumerate().for_each(|(row, band)| {
            let first = row as u32 * columns;
            for cell in first..cells.min(first + columns) {
                let (frame, left) = (frame(cell), (cell - first) as usize * across.len());
                for (line, &y) in band.chunks_mut(width).zip(&down) {
                    let source = frame.row(y);
                    line[left..]
                        .iter_mut()
                        .zip(&across)
                        .for_each(|(to, &x)| *to = source[x as usize]);
                }
            }
        });
        texture
    }
}

/// What an engine is given to sample.
pub(super) struct Textures {
    pub slots: Slots,
    pub colors: Image,
    pub vectors: Option<Image>,
}

impl Textures {
    pub(super) fn of(flipbook: &Flipbook) -> Result<Self> {
        let (slots, sheet) = (Slots::of(flipbook)?, flipbook.sheet());
        let blank = std::sync::LazyLock::new(|| tools::mean_color(sheet.image()));
        let colors = slots.paint(sheet.grid().cells(), |cell| {
            let mut frame = sheet.cell(cell);
            if sheet.alpha() == Alpha::Straight && !tools::bleed(&mut frame) {
                frame.pixels_mut().fill(*blank);
            }
            frame
        });
        let vectors = flipbook.motion().map(|motion| vectors(motion.sheet(), &slots));
        Ok(Self { slots, colors, vectors })
    }
}

/// Vectors keep their own resolution wherever the padding allows.
fn vectors(sheet: &Sheet, colors: &Slots) -> Image {
    let cells = sheet.grid().cells();
    match colors.scaled(sheet.cell_size()) {
        Some(slots) => slots.paint(cells, |cell| sheet.cell(cell)),
        None => colors.paint(cells, |cell| {
            let size = Size::new(colors.frame[0], colors.frame[1]);
            tools::resample(&sheet.cell(cell), size, Texels::Data, Enlarge::Smooth)
        }),
    }
}

/// Whether the cells that play are opaque, and mostly black along their edges: light on black.
pub(super) fn is_framed_in_black(flipbook: &Flipbook) -> bool {
    /// Above what JPEG and video leave on black.
    const DARK: u8 = 16;
    /// A flame may stand on one whole edge.
    const LEAST_SHARE: f64 = 0.7;
    let sheet = flipbook.sheet();
    let played = flipbook.clips().iter().flat_map(|clip| &clip.settings().cells);
    let (mut dark, mut all) = (0u64, 0u64);
    for &cell in played.collect::<std::collections::BTreeSet<_>>() {
        for (y, row) in (1..).zip(sheet.cell_rows(cell)) {
            if row.iter().any(|texel| texel[3] != 255) {
                return false;
            }
            let ends = [row[0], row[row.len() - 1]];
            let edge = if y == 1 || y == sheet.cell_size().height { row } else { &ends };
            dark += edge.iter().filter(|it| it[..3].iter().all(|&it| it <= DARK)).count() as u64;
            all += edge.len() as u64;
        }
    }
    dark as f64 >= all as f64 * LEAST_SHARE
}
