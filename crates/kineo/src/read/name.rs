//! The grid that a file's name suggests.
//!
//! `8x8` in a name is a grid, but `37x45` is the size of a cell and `512x512` that of the sheet.
//! Only a pair that can't well be a size is trusted.

use std::path::Path;

use kineo_core::{Grid, Size};

use super::{GridChoice, GridSource};

/// The smallest cell that names give the size of, as its short side and its long one.
const SMALLEST_CELL: [u32; 2] = [8, 12];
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
        let before = name[..at].trim_end().rsplit(is_other).next()?.parse().ok()?;
        let after = name[at + cross.len()..].trim_start().split(is_other).next()?.parse().ok()?;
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
        if !could_be_a_cell(as_grid) {
            return Self { grids: vec![as_grid], is_sure: true };
        }
        // Either reading turns the pair into the quotient, as the grid or as the size of a cell.
        let divides = width.is_multiple_of(across) && height.is_multiple_of(down);
        let as_size = (quotient.cells() < TOO_MANY_CELLS).then_some(quotient);
        let is_roomy = could_be_a_cell(quotient) && as_grid.cells() <= TOO_MANY_CELLS;
        let is_only_reading = as_size.is_none() && across.max(down) <= MOST_ALONG_A_SIDE;
        Self {
            grids: as_size.into_iter().chain(is_roomy.then_some(as_grid)).collect(),
            is_sure: divides && is_roomy && (is_only_reading || quotient == as_grid),
        }
    }
}

fn could_be_a_cell(Grid { columns, rows, .. }: Grid) -> bool {
    columns.min(rows) >= SMALLEST_CELL[0] && columns.max(rows) >= SMALLEST_CELL[1]
}
