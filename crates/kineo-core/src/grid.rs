//! How an image is cut into cells, which need not be a whole number of texels.

use std::fmt;
use std::str::FromStr;

use crate::error::ensure;
use crate::image::parse_pair;
use crate::{Error, Result, Size};

/// Columns and rows of cells, numbered from 0 in reading order. Written `8x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    /// Cells across.
    pub columns: u32,
    /// Cells down.
    pub rows: u32,
    /// Texels at each side of the sheet, as [x, y].
    pub margin: [u32; 2],
    /// Texels between cells, as [x, y].
    pub spacing: [u32; 2],
}

impl Grid {
    /// The most cells in a sheet.
    pub const MAX_CELLS: u32 = 65_536;

    /// A grid with no margin or spacing.
    pub const fn new(columns: u32, rows: u32) -> Self {
        Self { columns, rows, margin: [0; 2], spacing: [0; 2] }
    }

    /// The number of cells.
    pub const fn cells(self) -> u32 {
        self.columns.saturating_mul(self.rows)
    }

    /// The cell that lies `step` columns and rows from `cell`, on a sheet that repeats.
    #[inline]
    pub fn neighbor(self, cell: u32, step: [i32; 2]) -> u32 {
        let along = |index: u32, step: i32, count: u32| {
            (index.cast_signed() + step).rem_euclid(count.cast_signed()).cast_unsigned()
        };
        along(cell / self.columns, step[1], self.rows) * self.columns
            + along(cell % self.columns, step[0], self.columns)
    }

    fn checked(self) -> Result<Self> {
        let most = Self::MAX_CELLS;
        if (1..=most).contains(&self.cells()) {
            Ok(self)
        } else {
            let advice = format!("give COLUMNSxROWS with 1 to {most} cells, such as 8x8");
            Err(Error::new(format!("{self} is not a usable grid; {advice}")))
        }
    }

    /// The cuts across and down an image of `size`.
    pub(crate) fn cuts(self, size: Size) -> Result<[Cut; 2]> {
        self.checked().map_err(|error| error.within("grid"))?;
        ensure!(
            self.columns <= size.width && self.rows <= size.height,
            "grid",
            "{self} is finer than the image's {size} pixels; give fewer COLUMNSxROWS"
        );
        let cut = |axis: usize, count: u32, length: u32| {
            let [margin, spacing] = [self.margin[axis], self.spacing[axis]].map(u64::from);
            let count = u64::from(count);
            let covered = u64::from(length).saturating_sub(2 * margin + (count - 1) * spacing);
            ensure!(
                covered >= count,
                if 2 * margin + count > length.into() { "margin" } else { "spacing" },
                "it leaves no texels for {self} cells in a {size} image; make it smaller"
            );
            let (first, stride) = (margin * count, covered + spacing * count);
            Ok(Cut { first, stride, length: covered, parts: count })
        };
        Ok([cut(0, self.columns, size.width)?, cut(1, self.rows, size.height)?])
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let [columns, rows] = parse_pair(text).ok_or_else(|| {
            Error::new(format!("{text:?} is not a grid; write COLUMNSxROWS, such as 8x8"))
        })?;
        Self::new(columns, rows).checked()
    }
}

/// A grid along one axis of an image. Its lengths are in parts of a texel, so that they are exact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    /// Where the first cell starts.
    first: u64,
    /// From one cell's start to the next one's.
    stride: u64,
    /// The length of a cell.
    length: u64,
    /// The parts in a texel.
    parts: u64,
}

impl Cut {
    pub(crate) fn exact_length(self) -> f32 {
        self.length as f32 / self.parts as f32
    }

    pub(crate) fn whole_length(self) -> u32 {
        (self.length / self.parts) as u32
    }

    /// Whether every cell starts and ends between texels.
    pub(crate) fn is_whole(self) -> bool {
        [self.first, self.stride, self.length].iter().all(|parts| parts.is_multiple_of(self.parts))
    }

    /// The same cut of an image whose side has been scaled from `old` texels to `new`.
    pub(crate) fn scaled(self, old: u32, new: u32) -> Self {
        let [first, stride, length] =
            [self.first, self.stride, self.length].map(|parts| parts * u64::from(new));
        Self { first, stride, length, parts: self.parts * u64::from(old) }
    }

    /// Where cut-out `index` starts, and how far past that (±0.5) the exact cell does.
    pub(crate) fn start(self, index: u32) -> (u32, f32) {
        let exact = self.first + u64::from(index) * self.stride;
        let rounded = (2 * exact + self.parts) / (2 * self.parts);
        (rounded as u32, (exact as f64 / self.parts as f64 - rounded as f64) as f32)
    }
}
