//! A loop whose last frame doesn't lead into its first. An effect that dies away is no loop.

use super::runs::Run;
use super::survey::{Survey, median};
use super::{Finding, Kind, Mark, Mend, Severity};

/// With fewer frames there is no usual step to compare with.
const FEWEST_FRAMES: usize = 5;
/// A jump is this many times the usual step,
const OVER_USUAL: f32 = 2.5;
/// and this many times the largest.
const OVER_LARGEST: f32 = 1.5;

pub(super) fn find(survey: &Survey, run: &Run) -> Option<Finding> {
    let &[first, .., last] = run.cells else { return None };
    if !run.loops || run.cells.len() < FEWEST_FRAMES || dies_away(survey, run) {
        return None;
    }
    let pairs =
        run.cells.array_windows().filter(|pair| !pair.iter().any(|&it| survey.is_empty(it)));
    let steps = pairs.map(|&[one, next]| survey.distance(one, next));
    let steps: Vec<f32> = steps.filter(|&step| step > 0.0).collect();
    let largest = steps.iter().copied().max_by(f32::total_cmp)?;
    let seam = survey.distance(last, first);
    let figure = seam / median(steps);
    if figure < OVER_USUAL || seam < OVER_LARGEST * largest {
        return None;
    }
    let subject = run.name.map_or("the loop".to_owned(), |name| format!("the loop of {name:?}"));
    let message = format!(
        "{subject} jumps from frame {last} to frame {first} by {figure:.1} times the usual step; \
         blend it with `kineo pack --loop`, or let it play once or ping-pong"
    );
    let mend = Mend { close_loop: true, rearranges: true, ..Mend::default() };
    let (marks, mend) = ([last, first].map(Mark::whole).into(), run.is_whole.then_some(mend));
    Some(Finding { kind: Kind::LoopJump, severity: Severity::Advice, marks, figure, message, mend })
}

/// Whether it ends with next to nothing, or swells and then wanes.
fn dies_away(survey: &Survey, run: &Run) -> bool {
    let masses: Vec<f32> = run.cells.iter().map(|&cell| survey.cell(cell).mass).collect();
    let peak = masses.iter().copied().fold(0.0, f32::max);
    let (first, last) = (masses[0], masses[masses.len() - 1]);
    first == 0.0 || last <= 0.15 * peak || first <= 0.75 * peak && last <= 0.75 * peak
}
