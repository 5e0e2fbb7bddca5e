//! What is surprising in how a shader plays, in words.

use kineo_core::file::Cells;
use kineo_core::{Clip, Grid, Repeat};

use crate::recover::Recovered;

/// Each way in which it doesn't loop over all its cells in reading order.
pub(crate) fn surprises(recovered: &Recovered, clip: &Clip) -> Vec<String> {
    let (grid, [across, up]) = (recovered.grid, recovered.tiling);
    let cells: Vec<u32> = clip.keys().iter().map(|key| key.cell).collect();
    let repeat = match clip.settings().repeat {
        Repeat::Loop => None,
        Repeat::Once => Some("plays once from the start of the level, and holds its last frame"),
        Repeat::PingPong => Some("plays there and back"),
    };
    let [u, v] = recovered.offset;
    let is_shifted = ([across, up], [u, v]) != ([1.0; 2], [0.0; 2]);
    let early = (recovered.phase * 100.0).round();
    let notes = [
        start(grid, cells[0]),
        direction(grid, &cells).map(str::to_owned),
        skipped(grid, &cells),
        repeat.map(str::to_owned),
        is_shifted.then(|| format!("shows its cells with tiling {across},{up} and offset {u},{v}")),
        (1.0..100.0)
            .contains(&early)
            .then(|| format!("steps {early}% of a frame sooner in Unity than here")),
    ];
    notes.into_iter().flatten().collect()
}

fn start(grid: Grid, cell: u32) -> Option<String> {
    match cell {
        0 => None,
        _ if grid.rows > 1 && cell / grid.columns == grid.rows - 1 => {
            Some(format!("starts on the bottom row, at cell {cell}"))
        }
        _ => Some(format!("starts at cell {cell}, not at the top left")),
    }
}

fn direction(grid: Grid, cells: &[u32]) -> Option<&'static str> {
    let place = |cell: u32| [cell % grid.columns, cell / grid.columns].map(i64::from);
    let along = |from: u32, to: u32, axis: usize| {
        let (step, count) = (place(to)[axis] - place(from)[axis], [grid.columns, grid.rows][axis]);
        // From one edge to the other is one step on a sheet that repeats.
        if count > 2 && step.abs() + 1 == i64::from(count) { -step.signum() } else { step }
    };
    let steps = cells.array_windows().map(|&[from, to]| [0, 1].map(|axis| along(from, to, axis)));
    let steps: Vec<[i64; 2]> = steps.collect();
    let count =
        |wanted: &dyn Fn([i64; 2]) -> bool| steps.iter().filter(|&&step| wanted(step)).count();
    let is_usual = |usual| 2 * count(&|step| step == usual) > steps.len();
    let climbs = grid.rows > 2 && count(&|[_, down]| down == -1) > count(&|[_, down]| down == 1);
    if is_usual([0, 1]) {
        (grid.columns > 1).then_some("plays down the columns")
    } else if is_usual([0, -1]) {
        Some("plays up the columns")
    } else if is_usual([-1, 0]) {
        Some(if climbs || grid.rows == 1 {
            "plays backward"
        } else {
            "plays each row from right to left"
        })
    } else {
        climbs.then_some("plays its rows from the bottom up")
    }
}

fn skipped(grid: Grid, cells: &[u32]) -> Option<String> {
    let mut is_played = vec![false; grid.cells() as usize];
    cells.iter().for_each(|&cell| is_played[cell as usize] = true);
    let left: Vec<u32> = (0..grid.cells()).filter(|&cell| !is_played[cell as usize]).collect();
    let is_tail = *left.first()? as usize + left.len() == is_played.len();
    Some(match (is_tail, left.len()) {
        (true, 1) => "skips the last cell".to_owned(),
        (true, count) => format!("skips the last {count} cells"),
        (false, 1) => format!("skips cell {}", left[0]),
        (false, _) => format!("skips cells {}", Cells(left)),
    })
}
