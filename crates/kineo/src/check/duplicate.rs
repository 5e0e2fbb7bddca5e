//! Frames that are copies of others, so that smooth motion stutters.
//!
//! Drawn animation holds poses and comes back to them, and so does anything with many copies.

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::frames_text;
use super::runs::Run;
use super::survey::Survey;
use super::{Finding, Kind, Mark, Severity};

/// In drawn animation this long, a lone copy is more likely a slip than a held pose.
const LONG_RUN: usize = 12;

/// A cell, and the earlier one that it copies.
struct Twin {
    copy: u32,
    original: u32,
    /// Whether one is shown right after the other.
    stalls: bool,
}

pub(super) fn find(survey: &Survey, runs: &[Run]) -> Option<Finding> {
    let twins: Vec<Twin> = runs.iter().flat_map(|run| slips(survey, run)).collect();
    let Twin { copy, original, .. } = twins.first()?;
    let marks: Vec<Mark> = twins.iter().map(|twin| Mark::whole(twin.copy)).collect();
    let first = format!("frame {copy} is a duplicate of frame {original}");
    let message = match &marks[1..] {
        [] => first,
        others => format!("{first}, and {} of others", frames_text(others)),
    };
    let copies: FxHashSet<u32> = twins.iter().map(|twin| twin.copy).collect();
    let (figure, mend) = (copies.len() as f32, runs[0].without(|cell| copies.contains(&cell)));
    Some(Finding {
        kind: Kind::Duplicate,
        severity: Severity::Advice,
        marks,
        figure,
        message,
        mend,
    })
}

/// The copies in `run` that don't look meant.
fn slips(survey: &Survey, run: &Run) -> Vec<Twin> {
    let mut twins = twins(survey, run);
    let is_lone = twins.len() == 1;
    let is_pattern = !is_lone && twins.len() * 4 > run.cells.len();
    let closes_loop = |twin: &Twin| run.loops && twin.original == run.cells[0];
    twins.retain(|twin| match survey.is_filtered && (run.is_whole || run.name.is_some()) {
        true => twin.stalls || !is_pattern,
        false => is_lone && twin.stalls && (closes_loop(twin) || run.cells.len() >= LONG_RUN),
    });
    twins
}

fn twins(survey: &Survey, run: &Run) -> Vec<Twin> {
    let hash = |frame: usize| survey.cell(run.cells[frame]).hash;
    let mut originals = FxHashMap::default();
    let frames = run.cells.iter().enumerate().filter(|&(_, &cell)| !survey.is_empty(cell));
    let twins = frames.filter_map(|(frame, &copy)| {
        let original = *originals.entry(hash(frame)).or_insert(copy);
        let is_seam = run.loops && frame + 1 == run.cells.len() && hash(frame) == hash(0);
        // A cell that a clip lists twice is no copy.
        (original != copy).then(|| Twin {
            copy,
            original,
            stalls: is_seam || hash(frame - 1) == hash(frame),
        })
    });
    twins.collect()
}
