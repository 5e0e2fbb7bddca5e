//! Which frames the baker is shown, and in what order.
//!
//! A cell has one field of vectors, which leads to the next cell, however many clips play it.

use std::collections::{HashMap, HashSet};

use kineo_core::{Clip, Repeat};

/// Neighbouring cells that a clip plays in turn.
pub(super) struct Run {
    pub intervals: Vec<Interval>,
    /// Whether the last leads back to the first.
    pub loops: bool,
}

/// A cell, and the frames that were dropped after it.
#[derive(Clone)]
pub(super) struct Interval {
    pub cell: u32,
    /// The cell's own shot, and then the dropped ones.
    pub shots: Vec<u32>,
}

/// The runs of `clips`, whose `kept` frames lie on the sheet as `cell_of` says. Where two have a
/// cell, the earlier one's vectors are for it.
pub(super) fn runs(clips: &[Clip], kept: &[Vec<usize>], cell_of: &HashMap<u32, u32>) -> Vec<Run> {
    let mut of_clips: Vec<Vec<Run>> =
        clips.iter().zip(kept).map(|(clip, kept)| of_clip(clip, kept, cell_of)).collect();
    // A main clip that only strings the named ones together is the one that nobody plays.
    let named: HashSet<u32> = of_clips[1..].iter().flatten().flat_map(Run::cells).collect();
    if of_clips[0].iter().flat_map(Run::cells).all(|cell| named.contains(&cell)) {
        of_clips.rotate_left(1);
    }
    let mut covered = HashSet::new();
    let adds_cells = |run: &Run| run.cells().filter(|&cell| covered.insert(cell)).count() > 0;
    of_clips
        .into_iter()
        .flatten()
        .filter(|run| run.intervals.len() > 1)
        .filter(adds_cells)
        .collect()
}

fn of_clip(clip: &Clip, kept: &[usize], cell_of: &HashMap<u32, u32>) -> Vec<Run> {
    let (shots, loops) = (&clip.settings().cells, clip.settings().repeat == Repeat::Loop);
    let mut frames: Vec<(u32, bool)> = shots.iter().map(|&shot| (shot, false)).collect();
    kept.iter().for_each(|&frame| frames[frame].1 = true);
    if kept.array_windows().all(|&[one, next]| cell_of[&shots[one]] >= cell_of[&shots[next]]) {
        frames.reverse();
    }
    let first_key = frames.iter().position(|&(_, is_key)| is_key).unwrap_or(0);
    frames.rotate_left(first_key);
    frames.truncate(frames.len() - if loops { 0 } else { first_key });

    let mut intervals: Vec<Interval> = Vec::new();
    for frames in frames.chunk_by(|_, &(_, is_key)| !is_key) {
        let cell = cell_of[&frames[0].0];
        // A cell that is held moves only when it is let go.
        intervals.pop_if(|last| last.cell == cell);
        intervals.push(Interval { cell, shots: frames.iter().map(|&(shot, _)| shot).collect() });
    }
    let runs = intervals.chunk_by(|one, next| one.cell + 1 == next.cell);
    runs.map(|run| Run { intervals: run.to_vec(), loops: loops && run.len() == intervals.len() })
        .collect()
}

impl Run {
    pub(super) fn cells(&self) -> impl Iterator<Item = u32> {
        self.intervals.iter().map(|interval| interval.cell)
    }

    /// Every shot in order, and whether it is on the sheet.
    pub(super) fn shots(&self) -> impl Iterator<Item = (u32, bool)> {
        let intervals = self.intervals.iter().map(|interval| interval.shots.iter().enumerate());
        intervals.flatten().map(|(place, &shot)| (shot, place == 0))
    }
}
