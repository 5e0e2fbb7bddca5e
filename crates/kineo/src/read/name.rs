//! The grid that a file's name suggests.
//!
//! `8x8` in a name is a grid, but `37x45` is the size of a cell and `512x512` that of the sheet.
//! Only a pair that can't well be a size is trusted.

use std::path::Path;

use kineo_core::{Grid, Size};

use super::{GridChoice, GridSource};

/// The shortest side of a cell that people draw in, in texels.
const SMALLEST_CELL: u32 = 8;
/// A pair with both numbers below this, such as `8x8` or `10x10`, is seldom a cell's size.
const SMALLEST_USUAL_CELL: u32 = 12;
/// A reading that makes this many cells or more is a far-fetched one.
const TOO_MANY_CELLS: u32 = 4096;
/// The most columns or rows that are trusted from a pair that could also be a size.
const MOST_ALONG_A_SIDE: u32 = 32;

/// What the name of an image of `size` says of its grid, if anything.
pub(super) fn read(path: &Path, size: Size) -> Option<GridChoice> {
    let name = path.file_stem()?.to_string_lossy();
    let readings = pairs(&name).map(|pair| Reading::of(pair, size));
    let (sure, doubtful): (Vec<_>, Vec<_>) = readings.partition(|reading| reading.is_sure);
    let mut likely = Vec::new();
    for grid in if sure.is_empty() { &doubtful } else { &sure }.iter().flat_map(|it| &it.grids) {
        if !likely.contains(grid) {
            likely.push(*grid);
        }
    }
    let confident = !sure.is_empty() && likely.len() == 1;
    (!likely.is_empty()).then_some(GridChoice { source: GridSource::Name, confident, likely })
}

/// Each `NxM` in `name`.
fn pairs(name: &str) -> impl Iterator<Item = [u32; 2]> {
    name.match_indices(['x', 'X', '×']).filter_map(|(at, cross)| {
        let is_other = |character: char| !character.is_ascii_digit();
        let (before, after) = (&name[..at], &name[at + cross.len()..]);
        // Spaces count on both sides or neither: `hero@2x 01` has no pair.
        let spaced = before.strip_suffix(' ').zip(after.strip_prefix(' '));
        let (before, after) = spaced.unwrap_or((before, after));
        let before = before.rsplit(is_other).next()?.parse().ok()?;
        let after = after.split(is_other).next()?.parse().ok()?;
        (before > 0 && after > 0).then_some([before, after])
    })
}

/// The grids that one pair can mean, the likeliest first.
struct Reading {
    grids: Vec<Grid>,
    is_sure: bool,
}

impl Reading {
    fn of([across, down]: [u32; 2], Size { width, height }: Size) -> Self {
        let (as_grid, quotient) =
            (Grid::new(across, down), Grid::new(width / across, height / down));
        if quotient.cells() == 0 || [across, down] == [width, height] {
            return Self { grids: Vec::new(), is_sure: false };
        }
        // Either reading turns the pair into the quotient, as the grid or as the size of a cell.
        let divides = width.is_multiple_of(across) && height.is_multiple_of(down);
        let is_roomy = quotient.columns.min(quotient.rows) >= SMALLEST_CELL;
        let is_too_small_for_a_cell = across.min(down) < SMALLEST_CELL;
        let is_rare_for_a_cell = across.max(down) < SMALLEST_USUAL_CELL && (is_roomy || !divides);
        if is_too_small_for_a_cell || is_rare_for_a_cell {
            return Self { grids: vec![as_grid], is_sure: true };
        }
        let as_size = (quotient.cells() < TOO_MANY_CELLS).then_some(quotient);
        let is_plausible = is_roomy && as_grid.cells() <= TOO_MANY_CELLS;
        let is_only_reading = as_size.is_none() && across.max(down) <= MOST_ALONG_A_SIDE;
        Self {
            grids: as_size.into_iter().chain(is_plausible.then_some(as_grid)).collect(),
            is_sure: divides && is_plausible && (is_only_reading || quotient == as_grid),
        }
    }
}
