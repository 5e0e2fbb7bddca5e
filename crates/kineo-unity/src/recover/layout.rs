//! Works out the grid from how a sample jumps, and tiling and offset from how it lies in a cell.

use kineo_core::{Error, Grid, Result, Wrap};

use super::timeline::Cycle;
use super::watcher::{POINT, Watcher};

/// In cells. It allows for a half-texel inset, and for a third that is written as 0.333.
pub(super) const TOLERANCE: f64 = 0.02;
const MOST_ALONG: u32 = 4096;

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub count: u32,
    pub tiling: f64,
    pub offset: f64,
    /// The watched point's place in its cell.
    watched: f64,
}

/// Along u and v.
pub(super) struct Layout {
    pub axes: [Axis; 2],
    pub wrap: Wrap,
}

/// What is seen along one axis at the start, in units of the sheet.
#[derive(Clone, Copy)]
struct Seen {
    place: f64,
    slope: f64,
}

impl Seen {
    fn by(watcher: &Watcher, seconds: f64) -> Result<[Self; 2]> {
        let (uv, slopes) = (watcher.uv(seconds, POINT)?, watcher.slopes(seconds)?);
        Ok([0, 1].map(|axis| Self { place: uv[axis], slope: slopes[axis] }))
    }

    /// How many cells there are, if the quad shows just one of several.
    fn cells(self) -> Option<u32> {
        let count = self.slope.abs().recip().round();
        let is_one = (self.slope.abs() * count - 1.0).abs() < 2.0 * TOLERANCE;
        (is_one && (2.0..=MOST_ALONG.into()).contains(&count)).then_some(count as u32)
    }
}

impl Layout {
    /// The layouts that suit the watched point. They differ in what lies past its cell.
    pub(super) fn candidates(watcher: &Watcher, cycle: &Cycle) -> Result<Vec<Self>> {
        let seconds = cycle.holds[0].seconds / 2.0;
        let seen = Seen::by(watcher, seconds)?;
        // Without the material's tiling and offset, the shader shows its own idea of a cell.
        let mut plain = watcher.uniforms.clone();
        plain.numbers.insert(format!("{}_ST", watcher.texture), [1.0, 1.0, 0.0, 0.0]);
        let untiled =
            Seen::by(&Watcher::new(watcher.pass, &plain, watcher.texture), seconds).unwrap_or(seen);

        let along = |axis: usize| -> Result<[Axis; 2]> {
            let jumps: Vec<f64> =
                cycle.holds.iter().map(|it| it.uv[axis] - cycle.holds[0].uv[axis]).collect();
            let (seen, untiled) = (seen[axis], untiled[axis]);
            let count = count_of(&jumps, [untiled.cells(), seen.cells()], seen.slope)?;
            let (place, tiling) = (seen.place * f64::from(count), seen.slope * f64::from(count));
            let origin = place - tiling * POINT[axis];
            let in_cell = |cell: f64| Axis {
                count,
                tiling: tidy(tiling),
                offset: tidy(origin - cell),
                watched: place - cell,
            };
            let middle = in_cell((origin + tiling / 2.0).floor());
            let on_sheet = match untiled.cells() == Some(count) && !middle.is_in_one_cell() {
                true => in_cell((untiled.place * f64::from(count)).floor()),
                false => middle,
            };
            let repeated = in_cell(place.floor());
            Ok([on_sheet, Axis { offset: tidy(repeated.offset.rem_euclid(1.0)), ..repeated }])
        };
        let ([across, across_repeated], [up, up_repeated]) = (along(0)?, along(1)?);
        let wrap =
            if across.is_in_one_cell() && up.is_in_one_cell() { Wrap::Cell } else { Wrap::Sheet };
        Ok(vec![
            Self { axes: [across, up], wrap },
            Self { axes: [across_repeated, up_repeated], wrap: Wrap::Cell },
        ])
    }

    pub(super) fn grid(&self) -> Grid {
        Grid::new(self.axes[0].count, self.axes[1].count)
    }

    /// The cell that plays while the watched point samples `uv`.
    pub(super) fn cell_at(&self, uv: [f64; 2]) -> u32 {
        let [column, from_bottom] = [0, 1].map(|at| {
            let (axis, count) = (self.axes[at], f64::from(self.axes[at].count));
            (uv[at] * count - axis.watched).round().rem_euclid(count) as u32
        });
        (self.axes[1].count - 1 - from_bottom) * self.axes[0].count + column
    }
}

impl Axis {
    fn is_in_one_cell(self) -> bool {
        let ends = [self.offset, self.offset + self.tiling];
        ends.iter().all(|end| (-TOLERANCE..=1.0 + TOLERANCE).contains(end))
    }
}

/// The fewest cells that every jump is a whole number of, or one of the `shown` counts if it suits.
fn count_of(jumps: &[f64], shown: [Option<u32>; 2], slope: f64) -> Result<u32> {
    let in_cells = |count: u32| jumps.iter().map(move |jump| jump * f64::from(count));
    let suits = |&count: &u32| in_cells(count).all(|jump| (jump - jump.round()).abs() < TOLERANCE);
    // Frames that don't divide the sheet suit some fine grid too, but leap over its cells.
    let is_sound = |&count: &u32| {
        let is_single = |jump: f64| {
            [1.0, f64::from(count - 1)].contains(&jump.round().rem_euclid(count.into()))
        };
        count == 1
            || slope.abs() * f64::from(count) < 1.0 + TOLERANCE
            || in_cells(count).any(is_single)
    };
    let [untiled, tiled] = shown.map(|count| count.filter(suits));
    let fewest = || (1..=MOST_ALONG).find(suits).filter(is_sound);
    untiled.or(tiled).or_else(fewest).ok_or_else(|| {
        Error::new(
            "its UVs jump by amounts that don't cut the texture into a whole number of cells",
        )
    })
}

/// Without the noise of measuring.
fn tidy(number: f64) -> f64 {
    (number * 1e5).round() / 1e5 + 0.0
}
