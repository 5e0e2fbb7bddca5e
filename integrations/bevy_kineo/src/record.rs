//! What the shader reads of one entity, or of one sprite of a batch.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use kineo_core::{ColorSpace, Error, Flipbook, Playhead, Time};

/// `flipbook.wesl` describes the fields. One that is all zeros draws nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Record {
    pub position: [f32; 3],
    pub billboard: u32,
    pub right: [f32; 3],
    clip: u32,
    pub up: [f32; 3],
    is_paused: u32,
    tint: [f32; 4],
    playhead: Playhead,
    padding: u32,
}

/// A clip's progress: it had `age` at the moment `since`, and has run at `speed` from then on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Progress {
    pub clip: usize,
    pub since: Time,
    pub age: Time,
    pub speed: f64,
}

impl Progress {
    /// A clip that `flipbook` lacks gives way to the main one, and an unusable speed to 1.
    pub(crate) fn new(
        flipbook: &Flipbook,
        clip: Option<&str>,
        (since, age): (Time, Time),
        speed: f64,
    ) -> (Self, Option<Error>) {
        let (clip, usable) =
            (flipbook.clip_index(clip), flipbook.main_clip().playhead(since, speed));
        let progress = Self {
            clip: *clip.as_ref().unwrap_or(&0),
            since,
            age,
            speed: if usable.is_ok() { speed } else { 1.0 },
        };
        (progress, clip.err().or(usable.err()))
    }

    pub(crate) fn age_at(&self, now: Time) -> Time {
        self.age + scaled(now - self.since, self.speed)
    }

    /// The moment at which it has `age`. It must be running.
    pub(crate) fn time_of(&self, age: Time) -> Time {
        self.since + scaled(age - self.age, self.speed.recip())
    }
}

fn scaled(time: Time, factor: f64) -> Time {
    Time::from_ticks((time.ticks() as f64 * factor).round() as i64)
}

impl Record {
    /// One that has no place of its own.
    pub(crate) fn new(flipbook: &Flipbook, progress: &Progress, tint: Color) -> Self {
        // The shader stops the clock at 0 for one that is paused.
        let is_paused = progress.speed == 0.0;
        let (begin, speed) = if is_paused {
            (Time::ZERO - progress.age, 1.0)
        } else {
            (progress.time_of(Time::ZERO), progress.speed)
        };
        let own = Vec4::from(flipbook.material().tint.decoded(ColorSpace::Linear));
        Self {
            clip: progress.clip as u32,
            is_paused: is_paused.into(),
            tint: (own * tint.to_linear().to_vec4()).into(),
            playhead: flipbook.clips()[progress.clip]
                .playhead(begin, speed)
                .expect("`Progress::new` tried the speed"),
            ..Self::zeroed()
        }
    }
}
