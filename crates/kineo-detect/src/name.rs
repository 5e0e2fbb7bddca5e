//! The grids that a file's name may stand for.

use kineo_core::{Grid, Size};

/// A number below this in a name is a count, since nobody draws in cells so small.
const SMALLEST_CELL: u32 = 8;
/// A reading with more columns or rows than this is far-fetched.
const MOST_ALONG: u32 = 128;

/// A grid that a name may mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hint {
    pub(crate) grid: Grid,
    /// How far the name raises its odds, as a logarithm.
    pub(crate) weight: f32,
}

/// Each `AxB` in `name`, read as a grid and as a cell's size, unless it is the image's size.
pub(crate) fn hints(name: &str, size: Size) -> Vec<Hint> {
    let pairs =
        pairs_in(name).filter(|&pair| pair != [size.width, size.height] && !pair.contains(&0));
    let readings = pairs.flat_map(|[a, b]| {
        let (as_grid, quotient) = (Grid::new(a, b), Grid::new(size.width / a, size.height / b));
        let is_count = a.min(b) < SMALLEST_CELL;
        let is_roomy =
            quotient.columns.min(quotient.rows) >= if is_count { 1 } else { SMALLEST_CELL };
        let divides = size.width.is_multiple_of(a) && size.height.is_multiple_of(b);
        [
            is_roomy
                .then_some(Hint { grid: as_grid, weight: if a.max(b) <= 16 { 9.0 } else { 6.0 } }),
            (!is_count).then_some(Hint { grid: quotient, weight: if divides { 6.0 } else { 3.0 } }),
        ]
    });
    let is_sound = |hint: &Hint| {
        [hint.grid.columns, hint.grid.rows].iter().all(|count| (1..=MOST_ALONG).contains(count))
    };
    readings.flatten().filter(is_sound).collect()
}

fn pairs_in(name: &str) -> impl Iterator<Item = [u32; 2]> {
    name.match_indices(['x', 'X', '×']).filter_map(|(at, cross)| {
        let is_other = |letter: char| !letter.is_ascii_digit();
        let (before, after) = (&name[..at], &name[at + cross.len()..]);
        // Spaces count on both sides or neither: `hero@2x 01` has no pair.
        let spaced = before.strip_suffix(' ').zip(after.strip_prefix(' '));
        let (before, after) = spaced.unwrap_or((before, after));
        Some([
            before.rsplit(is_other).next()?.parse().ok()?,
            after.split(is_other).next()?.parse().ok()?,
        ])
    })
}
