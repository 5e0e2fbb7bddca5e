//! Picks a sheet's size and grid, and the size of the frames on it.
//!
//! A sheet is always cut into equal slots, with a frame centred in each. Padding and any room to spare
//! lie around the frames, as margin and spacing, so that an engine that knows only columns and rows
//! still plays it with no drift.

use kineo_core::{Error, Grid, Image, Result, Sheet, Size};

use super::Enlarge;

/// A sheet whose longer side is at most this many times its shorter is near enough to a square.
const MOST_ASPECT: f64 = 2.0;
/// In a sheet of a given size, frames may be this share of the largest possible, to waste fewer cells.
const LEAST_SHARE: f64 = 0.95;

/// What sets the size of the frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    /// They keep their pixels.
    #[default]
    Native,
    /// They are as large as a sheet of exactly this size allows.
    Sheet(Size),
    /// Each, with its padding, fills a slot of this size as far as its aspect allows.
    Cell(Size),
}

/// What is asked of a layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LayoutRequest {
    /// Columns and rows; by default they are picked.
    pub grid: Option<Grid>,
    /// What sets the size of the frames.
    pub fit: Fit,
    /// Texels on each side of every frame.
    pub pad: u32,
    /// Whether a sheet whose size isn't given grows to a power of two each way.
    pub power_of_two: bool,
}

/// Where frames go on a sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The size of the sheet.
    pub sheet: Size,
    /// Its grid, whose margin and spacing hold the padding.
    pub grid: Grid,
    /// The size to make each frame.
    pub frame: Size,
    /// The size of the grid's cut-outs. That is the frame's, but a lone column or row may have an
    /// odd texel to spare at its far end, which equal margins can't describe.
    pub cell: Size,
    /// Where cut-outs start, across and down.
    starts: [Vec<u32>; 2],
}

/// One frame's share of a sheet. The slots cover the sheet and don't overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Its top left in the sheet.
    pub origin: [u32; 2],
    /// Its size.
    pub size: Size,
    /// The frame's top left in it.
    pub inset: [u32; 2],
}

impl Layout {
    /// The slot of `cell`, which the grid must have.
    pub fn slot(&self, cell: u32) -> Slot {
        let along = |axis: usize, index: u32| {
            let start =
                |index: u32| Some(self.starts[axis].get(index as usize)? - self.grid.margin[axis]);
            let first = start(index).expect("the grid has the cell");
            (first, start(index + 1).unwrap_or(sides(self.sheet)[axis]) - first)
        };
        let (left, width) = along(0, cell % self.grid.columns);
        let (top, height) = along(1, cell / self.grid.columns);
        Slot { origin: [left, top], size: Size::new(width, height), inset: self.grid.margin }
    }

    /// Centres frames of `frame` in the equal slots of `sheet`.
    fn new(sheet: Size, mut grid: Grid, frame: Size) -> Result<Self> {
        for (axis, count) in counts(grid).into_iter().enumerate() {
            let length = sides(sheet)[axis];
            let spare = length / count - sides(frame)[axis];
            // Half of an odd texel joins the remainder, which must stay under a texel for each cell.
            let is_over = spare % 2 == 1 && count > 1 && length % count == count - 1;
            grid.margin[axis] = spare / 2 + u32::from(is_over);
            grid.spacing[axis] = if count > 1 { spare } else { 0 };
        }
        // The image is never touched, so it takes no memory.
        let cut = Sheet::new(Image::transparent(sheet), grid)?;
        let across = (0..grid.columns).map(|column| cut.cell_origin(column)[0]).collect();
        let down = (0..grid.rows).map(|row| cut.cell_origin(row * grid.columns)[1]).collect();
        Ok(Self { sheet, grid, frame, cell: cut.cell_size(), starts: [across, down] })
    }
}

/// Lays out `count` frames of size `frame`. An error's key is `layout`, `size`, `cell` or `pad`.
///
/// With no size asked for, it takes the grid with the fewest empty cells among those whose sheet is
/// near a square. Crisp frames grow into a sheet only by a whole factor.
pub fn lay_out(
    count: u32,
    frame: Size,
    request: &LayoutRequest,
    enlarge: Enlarge,
) -> Result<Layout> {
    let job = Job { count, frame, request: *request };
    job.check()?;
    let slot = match request.fit {
        Fit::Sheet(sheet) => return job.filling(sheet, enlarge),
        Fit::Cell(slot) => slot,
        Fit::Native => Size::new(frame.width + 2 * request.pad, frame.height + 2 * request.pad),
    };
    let frame = job.fitted(slot).ok_or_else(|| job.no_room("cell", slot))?;
    let (grid, sheet) = job.around(slot)?;
    Layout::new(sheet, grid, frame)
}

struct Job {
    count: u32,
    frame: Size,
    request: LayoutRequest,
}

impl Job {
    fn check(&self) -> Result<()> {
        let (count, pad, most) = (self.count, self.request.pad, Grid::MAX_CELLS);
        if !(1..=most).contains(&count) {
            let message = format!("a sheet holds 1 to {most} frames, not {count}; use --every");
            return Err(Error::new(message));
        }
        if pad > Size::MAX_SIDE / 2 {
            return Err(Error::at("pad", format!("{pad} is wider than a sheet; make it smaller")));
        }
        match self.request.grid {
            Some(grid) if grid.cells() < count => {
                let message = format!("{grid} has no room for {count} frames; give more cells");
                Err(Error::at("layout", message))
            }
            _ => Ok(()),
        }
    }

    /// The grid that was asked for, or all that have no empty row or column, the widest first.
    fn grids(&self) -> Vec<Grid> {
        let count = self.count;
        let all = (1..=count).rev().map(|columns| Grid::new(columns, count.div_ceil(columns)));
        let tight = all.filter(|grid| count.div_ceil(grid.rows) == grid.columns);
        self.request.grid.map_or_else(|| tight.collect(), |grid| vec![grid])
    }

    /// `grid` with as many more columns and rows as `sheet` has room for, so that slots keep the shape
    /// of `slot`. A grid that was asked for stays.
    fn grown(&self, grid: Grid, sheet: Size, slot: [f64; 2]) -> Grid {
        let [columns, rows] = [0, 1].map(|axis| {
            counts(grid)[axis].max((f64::from(sides(sheet)[axis]) / slot[axis]) as u32)
        });
        let grown = Some(Grid::new(columns, rows)).filter(|grid| grid.cells() <= Grid::MAX_CELLS);
        self.request.grid.or(grown).unwrap_or(grid)
    }

    /// The best grid of slots of at least `slot`, and its sheet.
    fn around(&self, slot: Size) -> Result<(Grid, Size)> {
        let is_rounded = self.request.power_of_two;
        let side = |count: u32, slot: u32| match count.saturating_mul(slot) {
            side if is_rounded => side.checked_next_power_of_two().unwrap_or(side),
            side => side,
        };
        let candidates = self.grids().into_iter().map(|grid| {
            let sheet = Size::new(side(grid.columns, slot.width), side(grid.rows, slot.height));
            (self.grown(grid, sheet, sides(slot).map(f64::from)), sheet)
        });
        let cost = |&(grid, sheet): &(Grid, Size)| {
            let [oblong, uneven] = [sides(sheet), counts(grid)].map(aspect);
            [oblong.max(MOST_ASPECT), sheet.area() as f64, oblong, uneven]
        };
        let (grid, sheet) = cheapest(candidates, cost).expect("there is always a grid");
        let too_large = |_| {
            let (count, limit) = (self.count, "65535 a side and 16384x16384 in all");
            let cause = format!("{count} frames need a {sheet} sheet, past the limit of {limit}");
            Error::new(format!("{cause}; give --size, such as --size 4096"))
        };
        Ok((grid, sheet.checked().map_err(too_large)?))
    }

    /// The layout of exactly `sheet`.
    fn filling(&self, sheet: Size, enlarge: Enlarge) -> Result<Layout> {
        sheet.checked().map_err(|error| error.within("size"))?;
        let slot = |grid: Grid| Size::new(sheet.width / grid.columns, sheet.height / grid.rows);
        let scale = |&grid: &Grid| self.scale(slot(grid));
        let grids = self.grids();
        let least = grids.iter().map(scale).fold(0.0, f64::max) * LEAST_SHARE;
        let candidates = grids.iter().filter(|&grid| scale(grid) >= least).map(|grid| {
            let padded = |side| (f64::from(side) * scale(grid)).max(1.0).round() + self.padding();
            self.grown(*grid, sheet, sides(self.frame).map(padded))
        });
        let no_room = || self.no_room("size", sheet);
        let grid =
            cheapest(candidates, |grid| [grid.cells().into(), -scale(grid)]).ok_or_else(no_room)?;
        let frame = match scale(&grid) as u32 {
            zoom @ 1.. if enlarge == Enlarge::Crisp => {
                Size::new(self.frame.width * zoom, self.frame.height * zoom)
            }
            _ => self.fitted(slot(grid)).ok_or_else(no_room)?,
        };
        Layout::new(sheet, grid, frame)
    }

    fn padding(&self) -> f64 {
        f64::from(2 * self.request.pad)
    }

    /// The factor that makes a frame and its padding just fit `slot`.
    fn scale(&self, slot: Size) -> f64 {
        let along = |slot: u32, side: u32| (f64::from(slot) - self.padding()) / f64::from(side);
        along(slot.width, self.frame.width).min(along(slot.height, self.frame.height))
    }

    /// The largest frame that fits `slot` with its padding, if any does.
    fn fitted(&self, slot: Size) -> Option<Size> {
        let scale = Some(self.scale(slot)).filter(|&scale| scale > 0.0)?;
        let [width, height] = [0, 1].map(|axis| {
            let (room, side) = (sides(slot)[axis], sides(self.frame)[axis]);
            let exact = f64::from(side) * scale;
            // Equal margins need an even number of texels to spare. A whole factor matters more.
            let evened = f64::from(room) - 2.0 * ((f64::from(room) - exact) / 2.0).round();
            (if scale.fract() == 0.0 { exact } else { evened } as u32).max(1)
        });
        Some(Size::new(width, height))
    }

    fn no_room(&self, key: &str, size: Size) -> Error {
        let advice = if self.request.pad > 0 { ", or --pad smaller" } else { "" };
        Error::at(key, format!("{size} leaves no room for the frames; make it larger{advice}"))
    }
}

/// The first of the `candidates` with the lowest `cost`, whose later figures break ties.
fn cheapest<T, const N: usize>(
    candidates: impl Iterator<Item = T>,
    cost: impl Fn(&T) -> [f64; N],
) -> Option<T> {
    candidates.reduce(|best, next| if cost(&next) < cost(&best) { next } else { best })
}

fn aspect([across, down]: [u32; 2]) -> f64 {
    f64::from(across.max(down)) / f64::from(across.min(down))
}

fn sides(size: Size) -> [u32; 2] {
    [size.width, size.height]
}

fn counts(grid: Grid) -> [u32; 2] {
    [grid.columns, grid.rows]
}
