//! Changes how many frames a clip has, and not how long it lasts.

use std::collections::HashSet;
use std::num::NonZeroU32;

use kineo_core::{Clip, ClipSettings, Error, Pace, Rate, Result};

/// The frames that each clip of one flipbook keeps, the main one first: one in `every`.
///
/// The main clip keeps frames 0, N, 2N and so on. Another keeps the cells that the main one does, so
/// that the sheet shrinks as much; if those are too few, it keeps its own frames 0, N, 2N.
pub fn kept_frames(clips: &[Clip], every: NonZeroU32) -> Result<Vec<Vec<usize>>> {
    let (every, count) = (every.get() as usize, clips[0].settings().cells.len());
    if every > count {
        return Err(Error::new(format!("{every} is more than the frames; give 1 to {count}")));
    }
    let shared: HashSet<&u32> = clips[0].settings().cells.iter().step_by(every).collect();
    let thinned = clips.iter().enumerate().map(|(index, clip)| {
        let cells = &clip.settings().cells;
        let frames = 0..cells.len();
        let mut kept: Vec<usize> =
            frames.clone().filter(|&at| shared.contains(&cells[at])).collect();
        if index == 0 || kept.len() < (cells.len() / every).max(1) {
            kept = frames.step_by(every).collect();
        }
        kept
    });
    Ok(thinned.collect())
}

/// `clip` with only its `kept` frames, which ascend.
pub fn thin(clip: &Clip, kept: &[usize]) -> Result<ClipSettings> {
    let standing_for = |frame| kept.partition_point(|&kept| kept <= frame).saturating_sub(1);
    respace(clip, kept.iter().map(|&frame| clip.settings().cells[frame]).collect(), standing_for)
}

/// `clip` on other `cells`, at the even rate that keeps the length of its cycle exactly.
///
/// Its start and markers go to the frames that `moved` gives for theirs.
pub fn respace(
    clip: &Clip,
    cells: Vec<u32>,
    moved: impl Fn(usize) -> usize,
) -> Result<ClipSettings> {
    let mut settings = ClipSettings { cells, pace: Pace::default(), ..clip.settings().clone() };
    settings.start = settings.start.map(&moved);
    for frames in settings.markers.values_mut() {
        frames.iter_mut().for_each(|frame| *frame = moved(*frame));
        frames.dedup();
    }
    // Ping-pong, and a late start of a clip that plays once, make this differ from the cells' count.
    let keys = Clip::new(settings.clone())?.keys().len() as u64;
    let (unit, units) = (clip.unit_rate(), u64::from(clip.table().units));
    let rate = Rate::new(keys * u64::from(unit.numerator()), units * u64::from(unit.denominator()));
    Ok(ClipSettings { pace: Pace::Fps(rate?), ..settings })
}
