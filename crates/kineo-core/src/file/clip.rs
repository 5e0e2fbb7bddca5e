//! The keys that say which cells play and when.

use std::collections::BTreeMap;

use super::Cells;
use super::table::{Keys, keys};
use crate::error::ensure;
use crate::{Clip, ClipSettings, Pace, Rate, Repeat, Result, Time};

keys! {
    /// The keys of a `[clips.NAME]` table, which a flipbook's top level has too.
    pub ClipSpec {
        /// The cells to play.
        cells: Cells,
        /// The frame shown at time 0.
        start: u32,
        /// Frames a second.
        fps: Rate,
        /// Milliseconds for each frame, in place of `fps`.
        durations: Vec<f64>,
        /// What follows the last frame.
        repeat: Repeat,
        /// Whether the cells play last to first.
        reverse: bool,
        /// Cycles before it holds.
        plays: f64,
        /// Named frames.
        markers: BTreeMap<String, Vec<u32>>,
    }
}

impl ClipSpec {
    /// Whether a clip can have `key`.
    pub fn knows(key: &str) -> bool {
        Self::names().contains(&key)
    }

    /// This named clip with what it takes from the top level, `fps` and `repeat`, stated.
    pub(super) fn inheriting(&self, top: &Self) -> Self {
        let inherited_fps = self.durations.is_none().then(|| top.fps.unwrap_or(Pace::DEFAULT_FPS));
        Self {
            fps: self.fps.or(inherited_fps),
            repeat: Some(self.repeat.or(top.repeat).unwrap_or_default()),
            ..self.clone()
        }
    }

    /// The clip. If it lists no cells, it plays as many as `frames` gives.
    pub(super) fn build(&self, frames: impl FnOnce() -> u32) -> Result<Clip> {
        let markers = self.markers.iter().flatten().map(|(name, frames)| {
            (name.clone(), frames.iter().map(|&frame| frame as usize).collect())
        });
        Clip::new(ClipSettings {
            cells: self.cells.clone().map_or_else(|| (0..frames()).collect(), |cells| cells.0),
            start: self.start.map(|frame| frame as usize),
            pace: self.pace()?,
            repeat: self.repeat.unwrap_or_default(),
            reverse: self.reverse.unwrap_or_default(),
            plays: self.plays,
            markers: markers.collect(),
        })
    }

    fn pace(&self) -> Result<Pace> {
        let Some(durations) = &self.durations else {
            return Ok(self.fps.map(Pace::Fps).unwrap_or_default());
        };
        ensure!(self.fps.is_none(), "durations", "`fps` is given too; keep one of them");
        // A time that is out of range is left for the clip to refuse.
        let time = |millis: &f64| Time::from_seconds(millis / 1000.0).unwrap_or(Time::MAX);
        Ok(Pace::Durations(durations.iter().map(time).collect()))
    }
}
