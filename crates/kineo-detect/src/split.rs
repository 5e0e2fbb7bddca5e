//! The ways to split one axis into cells, each with the margin and spacing that suit it.

use std::ops::Range;

use crate::gaps;
use crate::profile::Profile;
use crate::stats::nearest;

const MOST_CELLS: u32 = 256;
const SMALLEST_CELL: f32 = 4.0;
/// Only large cells are made by scaling a sheet, which is what leaves them fractional.
const SMALLEST_FRACTIONAL_CELL: f32 = 12.0;

/// Cells along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub(crate) length: u32,
    pub(crate) count: u32,
    /// The cells before a blank end, whose cuts say nothing either way. At least 1.
    pub(crate) used: u32,
    pub(crate) margin: u32,
    pub(crate) spacing: u32,
}

impl Split {
    /// One split for each likely count, and for each of the `named` ones that fits.
    pub(crate) fn all(profile: &Profile, named: &[u32]) -> Vec<Self> {
        let length = profile.length();
        let is_likely = |split: &Self| {
            let smallest = if split.is_whole() { SMALLEST_CELL } else { SMALLEST_FRACTIONAL_CELL };
            split.count == 1 || split.cell() >= smallest
        };
        let counts = 1..=named.iter().copied().fold(MOST_CELLS, u32::max).min(length);
        let splits = counts.filter(|count| *count <= MOST_CELLS || named.contains(count));
        splits
            .map(|count| gaps::best_split(profile, count))
            .filter(|split| is_likely(split) || named.contains(&split.count))
            .collect()
    }

    /// `count` cells with no margin or spacing.
    pub(crate) fn even(profile: &Profile, count: u32) -> Self {
        let (length, drawn) = (profile.length(), profile.drawn_length);
        let used = (drawn * count).div_ceil(length).max(1);
        Self { length, count, used, margin: 0, spacing: 0 }
    }

    /// The positions between cells.
    pub(crate) fn spacings(self) -> impl Iterator<Item = Range<usize>> {
        let ends = (1..self.count).map(move |index| nearest(self.start(index)));
        ends.map(move |end| end - self.spacing as usize..end)
    }

    /// Texels from one cell to the next.
    pub(crate) fn pitch(self) -> f32 {
        (self.length - 2 * self.margin + self.spacing) as f32 / self.count as f32
    }

    pub(crate) fn cell(self) -> f32 {
        self.pitch() - self.spacing as f32
    }

    pub(crate) fn is_whole(self) -> bool {
        (self.length - 2 * self.margin + self.spacing).is_multiple_of(self.count)
    }

    pub(crate) fn start(self, index: u32) -> f32 {
        self.margin as f32 + index as f32 * self.pitch()
    }

    /// Where the last used cell ends.
    pub(crate) fn end(self) -> usize {
        self.span(self.used - 1).end
    }

    /// The positions in a cell.
    pub(crate) fn span(self, index: u32) -> Range<usize> {
        let start = self.start(index);
        nearest(start)..nearest(start + self.cell()).min(self.length as usize)
    }
}
