//! Where to cut a clip so that it loops, and the clip that results.

use kineo_core::{ClipSettings, Pace, Repeat};
use kineo_motion::Picture;
use rayon::prelude::*;

use super::Moment;

/// The most frames at each end of a clip among which a cut is sought.
const REACH: usize = 64;
/// A shorter clip has no frames to spare.
const FEWEST_FRAMES: usize = 4;
/// A seam up to this many steps long is one more step.
const JUMP: f32 = 1.25;
/// A seam under this share of a step shows one frame twice.
const STUTTER: f32 = 0.25;
/// Losing a tenth of the frames is as bad as a fifth of a step's more change in each blended one.
const COST_OF_ALL_FRAMES: f32 = 2.0;

/// A loop within a clip: frames from `tail` on turn into those from `head` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The first frame that is used.
    pub head: usize,
    /// The frame that stands for `head` one cycle later.
    pub tail: usize,
    /// How many pairs of frames are blended.
    pub overlap: usize,
}

impl Cut {
    /// The frames that [`Cut::find`] looks at, in a clip of `count`.
    pub fn candidates(count: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(move |&frame| frame < REACH || frame + REACH >= count)
    }

    /// The best cut in a clip of `count` frames, from small `pictures` of its [`Cut::candidates`].
    ///
    /// It weighs the change that blending adds to each frame against the frames that are lost, and
    /// keeps at least half. There is none if the clip loops as it is, or is too short to cut.
    pub fn find(count: usize, pictures: &[Picture]) -> Option<Self> {
        if count < FEWEST_FRAMES {
            return None;
        }
        let skipped = count - pictures.len();
        let picture = |frame: usize| &pictures[if frame < REACH { frame } else { frame - skipped }];
        let distance = |one, other| picture(one).error_from(picture(other)).sqrt();
        let steps: Vec<f32> =
            pictures.array_windows().map(|[one, next]| one.error_from(next).sqrt()).collect();
        let (step, at_ends) = (typical_step(&steps), steps[0].min(steps[steps.len() - 1]));
        if (STUTTER * at_ends..=JUMP * step.max(at_ends)).contains(&distance(count - 1, 0)) {
            return None;
        }

        let reach = REACH.min(count / 2);
        let best_of_length = |length: usize| {
            let heads = (count - reach).saturating_sub(length)..reach.min(count - length);
            let gaps: Vec<f32> = heads.clone().map(|head| distance(head, head + length)).collect();
            let lost = COST_OF_ALL_FRAMES * (count - length) as f32 / count as f32;
            let cuts = (0..gaps.len())
                .flat_map(|first| (0..=gaps.len() - first).map(move |overlap| (first, overlap)));
            let costed = cuts.map(|(first, overlap)| {
                let (head, gaps) = (heads.start + first, &gaps[first..][..overlap.max(1)]);
                let gap = gaps.iter().sum::<f32>() / gaps.len() as f32;
                let added = gap / step / (overlap + 1) as f32;
                (lost + added, Self { head, tail: head + length, overlap })
            });
            costed.min_by(|one, other| one.0.total_cmp(&other.0))
        };
        let lengths = (count.div_ceil(2).max(count + 1 - 2 * reach)..count).into_par_iter();
        let best: Vec<_> = lengths.filter_map(best_of_length).collect();
        best.into_iter().min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, cut)| cut)
    }

    /// The loop's frames, with the blended ones last, and the clip that numbers them from 0.
    ///
    /// Frames keep their durations. The start and markers keep their places in the cycle.
    pub fn apply(self, clip: &ClipSettings) -> (Vec<Moment>, ClipSettings) {
        let Self { head, tail, overlap } = self;
        let (frames, length) = (head + overlap..tail + overlap, tail - head);
        let moments = frames.clone().map(|frame| match frame.checked_sub(tail) {
            None => Moment::at(clip.cells[frame]),
            Some(pair) => {
                let share = (pair + 1) as f32 / (overlap + 1) as f32;
                Moment::between(clip.cells[frame], clip.cells[head + pair], share)
            }
        });
        let mut looped = ClipSettings { cells: (0..length as u32).collect(), ..clip.clone() };
        if let Pace::Durations(durations) = &mut looped.pace {
            *durations = durations[frames.clone()].to_vec();
        }
        let moved = |frame: &mut usize| *frame = (*frame + 2 * length - frames.start) % length;
        looped.start.iter_mut().for_each(moved);
        for marked in looped.markers.values_mut() {
            marked.iter_mut().for_each(moved);
            marked.sort_unstable();
            marked.dedup();
        }
        (moments.collect(), looped)
    }
}

/// `clip` as a loop. A count of plays that was for another kind of repeat goes.
pub fn looping(clip: &ClipSettings) -> ClipSettings {
    let plays = clip.plays.filter(|_| clip.repeat == Repeat::Loop);
    ClipSettings { repeat: Repeat::Loop, plays, ..clip.clone() }
}

/// The median of the `steps` between frames that differ, or 0 if none do.
pub fn typical_step(steps: &[f32]) -> f32 {
    let mut moving: Vec<f32> = steps.iter().copied().filter(|&step| step > 0.0).collect();
    moving.sort_by(f32::total_cmp);
    moving.get(moving.len() / 2).copied().unwrap_or(0.0)
}
