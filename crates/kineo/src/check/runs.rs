//! Which cells follow each other in time.
//!
//! Clips say so. A sheet with none is one animation, unless its rows look like several.

use kineo_core::{Clip, Repeat};

use super::Mend;
use super::survey::{Survey, median};

/// From one row's animation to the next is at least this many times the step within a row.
const LEAP: f32 = 1.8;

/// The cells of one animation, in order.
pub(super) struct Run<'a> {
    pub cells: &'a [u32],
    /// The name of its clip.
    pub name: Option<&'a str>,
    /// Whether its first frame is known to follow its last.
    pub loops: bool,
    /// Whether it is all that the flipbook plays, so that top-level keys can change it.
    pub is_whole: bool,
}

impl<'a> Run<'a> {
    fn of(clip: &'a Clip, name: Option<&'a str>) -> Self {
        let settings = clip.settings();
        let loops = settings.repeat == Repeat::Loop && settings.plays != Some(1.0);
        Self { cells: &settings.cells, name, loops, is_whole: name.is_none() }
    }

    /// The repack that leaves out the `unwanted` cells, if that harms no other clip.
    pub(super) fn without(&self, unwanted: impl Fn(u32) -> bool) -> Option<Mend> {
        let kept: Vec<u32> = self.cells.iter().copied().filter(|&cell| !unwanted(cell)).collect();
        (self.is_whole && !kept.is_empty()).then(|| {
            let mut mend = Mend { rearranges: true, ..Mend::default() };
            mend.keys.clip.cells = Some(kineo_core::file::Cells(kept));
            mend
        })
    }
}

pub(super) fn of<'a>(survey: &Survey<'a>) -> Vec<Run<'a>> {
    let clips = survey.flipbook.named_clips();
    let named: Vec<Run> = clips.map(|(name, clip)| Run::of(clip, Some(name))).collect();
    if !named.is_empty() {
        return named;
    }
    let whole = Run::of(survey.flipbook.main_clip(), None);
    let columns = survey.sheet.grid().columns;
    let rows = whole.cells.chunk_by(|one, next| one / columns == next / columns);
    let trimmed = |row: &'a [u32]| {
        &row[..row.iter().rposition(|&cell| !survey.is_empty(cell)).map_or(0, |last| last + 1)]
    };
    let rows: Vec<&[u32]> = rows.map(trimmed).collect();
    if !are_separate(survey, &rows) {
        return vec![whole];
    }
    rows.into_iter().map(|cells| Run { cells, name: None, loops: false, is_whole: false }).collect()
}

fn are_separate(survey: &Survey, rows: &[&[u32]]) -> bool {
    let columns = survey.sheet.grid().columns as usize;
    let [earlier @ .., _] = rows else { return false };
    if earlier.is_empty() || columns == 1 {
        return false;
    }
    let missing = earlier.iter().map(|row| columns.saturating_sub(row.len())).sum::<usize>();
    let steps = rows.iter().flat_map(|row| row.array_windows());
    let step = median(steps.map(|&[one, next]| survey.distance(one, next)));
    let leaps = rows.array_windows().filter_map(|[row, next]| row.last().zip(next.first()));
    let leap = median(leaps.map(|(&last, &first)| survey.distance(last, first)));
    // One blank at a row's end may be a lost frame; in pixel art, rows are the custom.
    !survey.is_filtered
        || missing > 1
        || missing == 0 && leap > LEAP * step
        || leap > 2.0 * LEAP * step
}
