//! What every measure needs to know of a flipbook, gathered in one pass over its cells.

use std::hash::BuildHasher;

use kineo_core::{Alpha, Blend, ColorSpace, Flipbook, Image, Sheet};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::edge::{Edge, Side};

/// A sprite is seldom drawn so small that its cell has fewer texels a side than this.
const SMALLEST_MIP: u32 = 16;
/// Frames are compared at no more than this many texels a side.
const THUMBNAIL: u32 = 32;
/// Ink up to this may be compression noise.
const NOISE: u8 = 8;

/// A flipbook, and a summary of each cell.
pub(super) struct Survey<'a> {
    pub flipbook: &'a Flipbook,
    pub sheet: &'a Sheet,
    /// Whether the engine filters and mips it. Pixel art is point-sampled.
    pub is_filtered: bool,
    /// The cells that some clip plays, in order.
    pub played: Vec<u32>,
    /// What lies round the content, premultiplied: nothing, or in an opaque sheet a plain colour.
    pub backdrop: [u8; 4],
    /// Whether frames fill their cells on purpose, as tiles and video do.
    pub is_filled: bool,
    pub cells: Vec<Cell>,
}

/// The summary of one cell.
pub(super) struct Cell {
    /// The first and last columns and rows that have ink, unless it is empty.
    pub bounds: Option<[[u32; 2]; 2]>,
    /// The mean ink.
    pub mass: f32,
    /// Equal for cells that look the same.
    pub hash: u64,
    thumbnail: Image,
}

impl<'a> Survey<'a> {
    pub(super) fn new(flipbook: &'a Flipbook, is_filtered: bool) -> Self {
        let sheet = &**flipbook.sheet();
        let clips = flipbook.clips().iter();
        let mut played: Vec<u32> = clips.flat_map(|clip| clip.settings().cells.clone()).collect();
        played.sort_unstable();
        played.dedup();
        let (backdrop, cells) = ([0; 4], Vec::new());
        let mut survey =
            Self { flipbook, sheet, is_filtered, played, backdrop, is_filled: false, cells };
        let is_opaque = sheet.is_opaque();
        if is_opaque {
            let plain = survey.plain_backdrop();
            (survey.backdrop, survey.is_filled) =
                (plain.unwrap_or([0, 0, 0, 255]), plain.is_none());
        }
        let cells = (0..sheet.grid().cells()).into_par_iter();
        survey.cells = cells.map(|cell| survey.summarize(cell)).collect();
        survey.is_filled |= !is_opaque && survey.has_tiles();
        survey
    }

    pub(super) fn cell(&self, cell: u32) -> &Cell {
        &self.cells[cell as usize]
    }

    pub(super) fn is_empty(&self, cell: u32) -> bool {
        self.cell(cell).bounds.is_none()
    }

    /// The cells that play and aren't empty.
    pub(super) fn drawn(&self) -> impl Iterator<Item = u32> {
        self.played.iter().copied().filter(|&cell| !self.is_empty(cell))
    }

    /// Whether it is one picture rather than a sheet.
    pub(super) fn is_single(&self) -> bool {
        self.cells.len() == 1
    }

    /// The last mip level at which a cell is still [`SMALLEST_MIP`] texels each way.
    pub(super) fn deepest_mip(&self) -> u32 {
        let size = self.sheet.cell_size();
        (size.width.min(size.height) / SMALLEST_MIP).max(1).ilog2()
    }

    /// A stored texel, premultiplied.
    pub(super) fn shown(&self, texel: [u8; 4]) -> [u8; 4] {
        if self.sheet.alpha() == Alpha::Premultiplied {
            return texel;
        }
        let [red, green, blue, alpha] = texel;
        let scale = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
        [scale(red), scale(green), scale(blue), alpha]
    }

    /// How many channels reach the screen: added light hides nothing, so its alpha doesn't.
    pub(super) fn channels(&self) -> usize {
        if self.flipbook.material().blend == Blend::Additive { 3 } else { 4 }
    }

    /// How far a stored texel stands out from the backdrop, in 8-bit steps.
    pub(super) fn ink(&self, texel: [u8; 4]) -> u8 {
        contrast(self.shown(texel), self.backdrop, self.channels())
    }

    /// The mean difference between two cells, in 8-bit steps.
    pub(super) fn distance(&self, one: u32, other: u32) -> f32 {
        let [one, other] = [one, other].map(|cell| self.cell(cell).thumbnail.bytes());
        let sum: u32 = one.iter().zip(other).map(|(&a, &b)| u32::from(a.abs_diff(b))).sum();
        sum as f32 / one.len() as f32
    }

    /// The share of an edge's texels that have ink.
    pub(super) fn coverage(&self, edge: Edge) -> f32 {
        edge.texels(0).filter(|&texel| self.ink(texel) > NOISE).count() as f32 / edge.length as f32
    }

    /// The colour of most of the cells' rims on at least three sides, if there is one.
    fn plain_backdrop(&self) -> Option<[u8; 4]> {
        let rims = Side::ALL.map(|side| {
            let edges = self.played.iter().map(|&cell| Edge::new(self.sheet, cell, side));
            edges.flat_map(|edge| edge.texels(0)).collect::<Vec<_>>()
        });
        let mut all = rims.concat();
        let middle = all.len() / 2;
        let color = *all.select_nth_unstable(middle).1;
        let is_plain = |rim: &&Vec<[u8; 4]>| {
            let plain = rim.iter().filter(|&&texel| contrast(texel, color, 3) <= NOISE).count();
            plain * 3 >= rim.len() * 2
        };
        (rims.iter().filter(is_plain).count() >= 3).then_some(color)
    }

    /// Whether a good part of the frames are inked from end to end of two sides.
    fn has_tiles(&self) -> bool {
        let is_tile = |&cell: &u32| {
            let edges = Edge::all_of(self.sheet, cell).into_iter();
            edges.filter(|&edge| self.coverage(edge) > 0.95).count() >= 2
        };
        self.drawn().filter(is_tile).count() * 6 > self.drawn().count()
    }

    fn summarize(&self, cell: u32) -> Cell {
        let mut mips = self.sheet.mips(cell, ColorSpace::Gamma);
        let full = mips.next().expect("a cell has a first level");
        let (backdrop, channels) = (self.backdrop, self.channels());
        // As for `Sheet::used_cells`: a clear cell is exact, and a black one nearly so.
        let faintest = if backdrop[3] == 0 { 0 } else { 2 };
        let (mut bounds, mut sum) = (None, 0);
        let mut inks = vec![0; full.size().width as usize];
        for y in 0..full.size().height {
            for (ink, &texel) in inks.iter_mut().zip(full.row(y)) {
                *ink = contrast(texel, backdrop, channels);
            }
            let Some(first) = inks.iter().position(|&ink| ink > faintest) else { continue };
            let last = inks.iter().rposition(|&ink| ink > faintest).unwrap_or(first);
            let [columns, rows] = bounds.get_or_insert([[u32::MAX, 0], [y, y]]);
            (*columns, rows[1]) = ([columns[0].min(first as u32), columns[1].max(last as u32)], y);
            sum += u64::from(inks.iter().map(|&ink| u32::from(ink)).sum::<u32>());
        }
        let (mass, hash) =
            (sum as f32 / full.size().area() as f32, FxBuildHasher.hash_one(full.bytes()));
        let is_small = |mip: &Image| mip.size().width.max(mip.size().height) <= THUMBNAIL;
        let thumbnail = [full].into_iter().chain(mips).find(is_small);
        Cell { bounds, mass, hash, thumbnail: thumbnail.expect("the last level is one texel") }
    }
}

/// The largest difference in the first `channels` channels, which are 3 or 4.
#[inline]
pub(super) fn contrast(one: [u8; 4], other: [u8; 4], channels: usize) -> u8 {
    let apart = |channel: usize| one[channel].abs_diff(other[channel]);
    apart(0).max(apart(1)).max(apart(2)).max(if channels > 3 { apart(3) } else { 0 })
}

/// The middle of `values`, or 0 if there are none.
pub(super) fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
