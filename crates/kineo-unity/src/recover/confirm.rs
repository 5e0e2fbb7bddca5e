//! Holds a recovered flipbook against the pass, at times and points that it wasn't worked out from.

use kineo_core::{Clip, Repeat, Result, Wrap};

use super::layout::{Layout, TOLERANCE};
use super::watcher::Watcher;

const LATER_TRIALS: usize = 96;
const LATER_CYCLES: f64 = 30.0;
const LATER_SECONDS: f64 = 55.0;

/// Numbers from 0 to 1 that spread evenly whatever their count: Roberts's R₄ sequence.
fn spread(index: usize) -> [f64; 4] {
    const ROOT: f64 = 1.167_303_978_261_418_7;
    [1, 2, 3, 4].map(|power| (0.5 + index as f64 / ROOT.powi(power)).fract())
}

/// If they agree, whether the pass's samples leave 0..1 along each axis.
pub(super) fn agrees(
    watcher: &Watcher,
    layout: &Layout,
    clip: &Clip,
    early: f64,
) -> Result<Option<[bool; 2]>> {
    let (keys, cycle, unit) =
        (clip.keys(), clip.cycle().seconds(), clip.unit_rate().per_second().recip());
    let cycles = LATER_CYCLES.max(LATER_SECONDS / cycle);
    let mut leaves = [false; 2];
    for trial in 0..keys.len() + LATER_TRIALS {
        let [u, v, when, which] = spread(trial);
        let (index, round) = match trial < keys.len() {
            true => (trial, 0.0),
            false => ((which * keys.len() as f64) as usize, (when * cycles).floor()),
        };
        let key = keys[index];
        let into_key = f64::from(key.length) * (0.2 + 0.6 * (when * 997.0).fract());
        let seconds = round * cycle + (f64::from(key.start) + into_key) * unit - early;
        let has_stopped = round > 0.0 && clip.settings().repeat == Repeat::Once;
        let cell = if has_stopped { clip.table().held_cell } else { key.cell };
        // Shaders clamp a little inside the cell's edge, as Kineo does.
        let point = [u, v].map(|along| 0.02 + 0.96 * along);
        let uv = watcher.uv(seconds.max(1e-6), point)?;
        if !shows(layout, cell, point, uv) {
            return Ok(None);
        }
        leaves = [0, 1].map(|axis| leaves[axis] || !(0.0..=1.0).contains(&uv[axis]));
    }
    Ok(Some(leaves))
}

/// Whether `uv` is where the flipbook samples for `point` on the quad while `cell` plays.
fn shows(layout: &Layout, cell: u32, point: [f64; 2], uv: [f64; 2]) -> bool {
    let grid = layout.grid();
    let corner = [cell % grid.columns, grid.rows - 1 - cell / grid.columns];
    layout.axes.iter().enumerate().all(|(at, axis)| {
        let count = f64::from(axis.count);
        let mut place = point[at] * axis.tiling + axis.offset;
        if layout.wrap == Wrap::Cell {
            place = place.rem_euclid(1.0);
            if !(0.001..=0.999).contains(&place) {
                return true;
            }
        }
        let error = uv[at] - (f64::from(corner[at]) + place) / count;
        (error - error.round()).abs() * count < TOLERANCE
    })
}
