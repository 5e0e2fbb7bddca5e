//! One set of flipbook keys laid over another: a scene's over a file's, or flags over either.
//!
//! The keys on top always win. Keys beneath that would contradict them give way.

use std::collections::HashMap;

use super::table::Table;
use super::{ClipSpec, FlipbookSpec};
use crate::flipbook::no_such_clip;
use crate::{Grid, Repeat, Result};

impl FlipbookSpec {
    /// These keys, with those of `top` in their place.
    ///
    /// `fps` and `durations` displace each other, as do `frames` and `cells`. Durations, markers
    /// and the start stay with their cells. Another grid voids what was counted in the old one.
    #[must_use]
    pub fn overlaid(mut self, top: &Self) -> Self {
        if let (Some(old), Some(new)) = (self.cut.grid, top.cut.grid)
            && old != new
        {
            self.regrid(new);
        }
        let counted = top.cut.frames.map(|frames| (0..frames.min(Grid::MAX_CELLS)).collect());
        if let Some(cells) = top.clip.cells.clone().map(|cells| cells.0).or(counted) {
            self.clip.follow(&cells);
            self.cut.frames = None;
        }
        self.cut.cover_with(&top.cut);
        self.clip.overlay(&top.clip);
        self.look.cover_with(&top.look);
        self.motion.cover_with(&top.motion);
        for (name, clip) in &top.clips {
            match self.clips.iter_mut().find(|(known, _)| known == name) {
                Some((_, known)) => {
                    clip.cells.iter().for_each(|cells| known.follow(&cells.0));
                    known.overlay(clip);
                }
                None => self.clips.push((name.clone(), clip.clone())),
            }
        }
        self
    }

    /// The same flipbook with the clip `name` at its top level, where an overlay will act on it.
    pub fn playing(mut self, name: &str) -> Result<Self> {
        for (_, clip) in &mut self.clips {
            *clip = clip.inheriting(&self.clip);
        }
        let Some((_, clip)) = self.clips.iter().find(|(known, _)| known == name) else {
            let names: Vec<String> = self.clips.into_iter().map(|(name, _)| name).collect();
            return Err(no_such_clip(name, &names));
        };
        (self.clip, self.cut.frames) = (clip.clone(), None);
        Ok(self)
    }

    fn regrid(&mut self, grid: Grid) {
        let ClipSpec { fps, repeat, reverse, plays, .. } = self.clip;
        self.clip = ClipSpec { fps, repeat, reverse, plays, ..ClipSpec::default() };
        self.cut.frames = None;
        self.clips.retain(|(_, clip)| {
            clip.cells.iter().flat_map(|cells| &cells.0).all(|&cell| cell < grid.cells())
        });
    }
}

impl ClipSpec {
    fn overlay(&mut self, top: &Self) {
        if top.fps.is_some() || top.durations.is_some() {
            (self.fps, self.durations) = (None, None);
        }
        match top.repeat {
            Some(Repeat::Once) => self.plays = None,
            Some(Repeat::Loop) => self.plays = self.plays.map(f64::ceil),
            None if top.plays.is_some() && self.repeat == Some(Repeat::Once) => self.repeat = None,
            _ => {}
        }
        self.cover_with(top);
    }

    /// Gives up the list of cells, and renumbers the keys that index it for the list `new`.
    fn follow(&mut self, new: &[u32]) {
        let old = self.cells.take().map_or_else(|| (0..Grid::MAX_CELLS).collect(), |cells| cells.0);
        if old == new {
            return;
        }
        let (old_frames, new_frames) = (first_frames(&old), first_frames(new));
        let moved = |frame: u32| new_frames.get(old.get(frame as usize)?).copied();
        self.start = self.start.and_then(moved);
        for frames in self.markers.iter_mut().flat_map(|markers| markers.values_mut()) {
            *frames = frames.iter().copied().filter_map(moved).collect();
        }
        if let Some(durations) = &mut self.durations {
            let mean = (durations.iter().sum::<f64>() / durations.len() as f64).ceil();
            let known = |cell| durations.get(*old_frames.get(cell)? as usize).copied();
            *durations = new.iter().map(|cell| known(cell).unwrap_or(mean)).collect();
        }
    }
}

/// The first frame that shows each of `cells`.
fn first_frames(cells: &[u32]) -> HashMap<u32, u32> {
    cells.iter().enumerate().rev().map(|(frame, &cell)| (cell, frame as u32)).collect()
}
