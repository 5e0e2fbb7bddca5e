//! Where on a clip's timeline each frame of another count falls.

use std::num::NonZeroU32;

use kineo_core::{Clip, ClipSettings, Pace, Repeat, Result};

use super::respace;

/// A picture that lies `share` of the way from one cell to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The cell at a share of 0.
    pub from: u32,
    /// The cell at a share of 1.
    pub to: u32,
    /// From 0 to 1.
    pub share: f32,
}

impl Moment {
    /// The cell itself.
    pub fn at(cell: u32) -> Self {
        Self { from: cell, to: cell, share: 0.0 }
    }

    /// It is [`Moment::at`] if there is nothing to blend.
    pub fn between(from: u32, to: u32, share: f32) -> Self {
        if from == to || share == 0.0 { Self::at(from) } else { Self { from, to, share } }
    }
}

/// `count` evenly spaced moments of `clip`, and the clip of the same length that numbers them from 0.
///
/// A loop's last moments lead back to its first frame. Any other clip keeps both its ends.
pub fn retime(clip: &Clip, count: NonZeroU32) -> Result<(Vec<Moment>, ClipSettings)> {
    let ClipSettings { cells, pace, repeat, reverse, .. } = clip.settings();
    let (frames, count) = (cells.len(), count.get() as usize);
    // A frame's duration follows it as it plays, so a reversed clip is worked on from its end.
    let played = |frame: usize, of: usize| if *reverse { of - 1 - frame } else { frame };
    let length = |frame: usize| match pace {
        Pace::Fps(_) => 1,
        Pace::Durations(times) => u128::from(times[played(frame, frames)].ticks().unsigned_abs()),
    };
    let mut starts = vec![0];
    (0..frames).for_each(|frame| starts.push(starts[frame] + length(frame)));

    // Times count in parts of a unit, such that every moment falls on a whole one.
    let (total, wraps) = (starts[frames], *repeat == Repeat::Loop);
    // A last frame that is held for longer than the others stays held.
    let last_moment = total - length(frames - 1).min(total / frames as u128);
    let (stride, parts) = if wraps { (total, count) } else { (last_moment, (count - 1).max(1)) };
    let parts = parts as u128;

    let moment = |number: usize| {
        let time = played(number, count) as u128 * stride;
        let frame = starts.partition_point(|start| start * parts <= time) - 1;
        let next = if wraps { (frame + 1) % frames } else { (frame + 1).min(frames - 1) };
        let share = (time - starts[frame] * parts) as f64 / (length(frame) * parts) as f64;
        Moment::between(cells[played(frame, frames)], cells[played(next, frames)], share as f32)
    };
    let nearest = |frame: usize| {
        let number = (starts[played(frame, frames)] * parts + stride / 2) / stride.max(1);
        played((number as usize).min(count - 1), count)
    };
    Ok(((0..count).map(moment).collect(), respace(clip, (0..count as u32).collect(), nearest)?))
}
