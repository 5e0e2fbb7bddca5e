//! Blank frames that flash. An effect that fades to nothing, or starts from it, has none.

use super::finding::frames_text;
use super::runs::Run;
use super::survey::{Survey, median};
use super::{Finding, Kind, Mark, Severity};

/// A frame with less than this share of the usual ink has as good as faded.
const FADED: f32 = 0.25;

pub(super) fn find(survey: &Survey, runs: &[Run]) -> Option<Finding> {
    if survey.drawn().next().is_none() {
        let marks = survey.played.iter().copied().map(Mark::whole).collect();
        let message = "every frame is empty; check what was exported".to_owned();
        let (severity, figure) = (Severity::Advice, survey.played.len() as f32);
        // One plain picture is a common texture.
        return (!survey.is_single()).then_some(Finding {
            kind: Kind::Empty,
            severity,
            marks,
            figure,
            message,
            mend: None,
        });
    }
    // Sets of tiles have holes.
    let is_collection = |run: &&Run| !run.is_whole && run.name.is_none() && survey.is_filled;
    let flashes: Vec<(u32, bool)> = runs
        .iter()
        .filter(|run| !is_collection(run))
        .flat_map(|run| flashes(survey, run))
        .collect();
    let run = runs.first().filter(|_| !flashes.is_empty())?;
    let marks: Vec<Mark> = flashes.iter().map(|&(cell, _)| Mark::whole(cell)).collect();
    // Drawn sprites blink on purpose, and video cuts to black.
    let may_be_meant = !survey.is_filtered || survey.is_filled || !run.is_whole;
    let is_gap = !may_be_meant && flashes.iter().any(|&(_, is_inner)| is_inner);
    Some(Finding {
        kind: Kind::Empty,
        severity: Severity::fault_if(is_gap),
        figure: marks.len() as f32,
        message: format!("a blank flashes at empty {}", frames_text(&marks)),
        marks,
        mend: run.without(|cell| survey.is_empty(cell)),
    })
}

/// Each empty cell with full frames before and after it, and whether both are on its side of the loop.
fn flashes(survey: &Survey, run: &Run) -> Vec<(u32, bool)> {
    let mass = |cell: &u32| survey.cell(*cell).mass;
    let usual = median(run.cells.iter().filter(|&&cell| !survey.is_empty(cell)).map(mass));
    let is_full = |cell: Option<&u32>| cell.is_some_and(|cell| mass(cell) >= FADED * usual);
    let stretches: Vec<&[u32]> =
        run.cells.chunk_by(|&one, &next| survey.is_empty(one) == survey.is_empty(next)).collect();
    let drawn = || stretches.iter().filter(|stretch| run.loops && !survey.is_empty(stretch[0]));
    let mut flashes = Vec::new();
    for (index, stretch) in stretches.iter().enumerate().filter(|(_, it)| survey.is_empty(it[0])) {
        let (before, after) = (stretches[..index].last(), stretches.get(index + 1));
        let is_inner = before.is_some() && after.is_some();
        let before = before.or_else(|| drawn().next_back()).and_then(|stretch| stretch.last());
        let after = after.or_else(|| drawn().next()).and_then(|stretch| stretch.first());
        if is_full(before) && is_full(after) {
            flashes.extend(stretch.iter().map(|&cell| (cell, is_inner)));
        }
    }
    flashes
}
