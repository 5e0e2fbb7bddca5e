//! A clip: a list of cells with its pace and repeat, flattened into a table of keys.

use std::collections::BTreeMap;
use std::ops::Range;

use num_integer::Integer;

use crate::choice::choice;
use crate::error::ensure;
use crate::time::fraction;
use crate::{Error, Frame, Key, KeyTable, Playhead, Rate, Result, Time};

choice! {
    /// What follows the last frame.
    Repeat {
        /// The first frame.
        #[default]
        Loop = "loop",
        /// Nothing: the last frame holds.
        Once = "once",
        /// The frames in the other direction, with neither end doubled.
        PingPong = "ping-pong",
    }
}

/// How long frames last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pace {
    /// All alike: so many a second.
    Fps(Rate),
    /// A time for each of the cells.
    Durations(Vec<Time>),
}

impl Pace {
    /// The rate of a clip that states none.
    pub const DEFAULT_FPS: Rate = Rate::whole(30);
}

impl Default for Pace {
    fn default() -> Self {
        Self::Fps(Self::DEFAULT_FPS)
    }
}

/// A clip as it is written. A *frame* here is an index into `cells`, before any reversing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipSettings {
    /// The cells to play.
    pub cells: Vec<u32>,
    /// The frame shown at age 0; by default the first to play. A `once` clip ends at the last.
    pub start: Option<usize>,
    /// How long frames last.
    pub pace: Pace,
    /// What follows the last frame.
    pub repeat: Repeat,
    /// Whether the cells play last to first.
    pub reverse: bool,
    /// Cycles before it holds; by default it never does. For ping-pong it may end in .5.
    pub plays: Option<f64>,
    /// Named frames.
    pub markers: BTreeMap<String, Vec<usize>>,
}

impl ClipSettings {
    /// A loop of `cells` at 30 a second.
    pub fn of(cells: impl IntoIterator<Item = u32>) -> Self {
        Self { cells: cells.into_iter().collect(), ..Self::default() }
    }

    fn check(&self) -> Result<()> {
        let (count, most) = (self.cells.len(), Clip::MAX_FRAMES);
        ensure!((1..=most).contains(&count), "cells", "there are {count}; list from 1 to {most}");
        let check_frame = |key: &str, frame: usize| {
            let last = count - 1;
            ensure!(frame <= last, key, "the clip has no frame {frame}; give one from 0 to {last}");
            Ok(())
        };
        check_frame("start", self.start.unwrap_or(0))?;
        for (name, frames) in &self.markers {
            let checked = frames.iter().try_for_each(|&frame| check_frame(name, frame));
            checked.map_err(|error: Error| error.within("markers"))?;
        }
        if let Pace::Durations(durations) = &self.pace {
            let given = durations.len();
            ensure!(
                given == count,
                "durations",
                "there are {given} for {count} frames; give one each"
            );
            let usable =
                |duration: &Time| (1..=Time::TICKS_PER_SECOND * 1000).contains(&duration.ticks());
            ensure!(
                durations.iter().all(usable),
                "durations",
                "each must be over 0 and at most 1000 s"
            );
        }
        let Some(plays) = self.plays else { return Ok(()) };
        let (step, advice) = match self.repeat {
            Repeat::Once if plays == 1.0 => return Ok(()),
            Repeat::Once => {
                (f64::NAN, "a \"once\" clip plays once, so remove it or let the clip loop")
            }
            Repeat::Loop => (1.0, "give a whole number from 1 to 65535"),
            Repeat::PingPong => (0.5, "give a multiple of 0.5 up to 65535"),
        };
        let usable = (step..=65_535.0).contains(&plays) && plays % step == 0.0;
        ensure!(usable, "plays", "{plays} can't be played; {advice}");
        Ok(())
    }

    /// The frames of one cycle, in playing order from age 0.
    fn cycle(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.cells.len()).collect();
        if self.reverse {
            order.reverse();
        }
        let first = order.iter().position(|&frame| Some(frame) == self.start).unwrap_or(0);
        if self.repeat == Repeat::Once {
            return order.split_off(first);
        }
        if self.repeat == Repeat::PingPong {
            let way_back: Vec<usize> = order[1..].iter().rev().skip(1).copied().collect();
            order.extend(way_back);
        }
        order.rotate_left(first);
        order
    }

    /// [`Frame::direction`] for the step that leaves `frame`.
    fn direction(&self, frame: usize, [cell, next]: [u32; 2]) -> i32 {
        let last = if self.reverse { 0 } else { self.cells.len() - 1 };
        let is_seam = self.repeat == Repeat::Loop && frame == last;
        let (rise, is_consecutive) = (next.cmp(&cell) as i32, cell.abs_diff(next) == 1);
        // A loop of two cells goes on round from the second, and not back the way that it came.
        let has_others = || self.cells.iter().any(|other| ![cell, next].contains(other));
        if is_seam && !(is_consecutive && has_others()) {
            -rise
        } else {
            rise * i32::from(is_consecutive)
        }
    }

    /// The units that pass in a second, and how many of them each frame lasts.
    fn units(&self) -> Result<(Rate, Vec<u64>)> {
        match &self.pace {
            Pace::Fps(rate) => Ok((*rate, vec![1; self.cells.len()])),
            Pace::Durations(durations) => {
                let ticks = durations.iter().map(|duration| duration.ticks().unsigned_abs());
                let unit = ticks.clone().fold(0, |unit, ticks| ticks.gcd(&unit));
                let rate = Rate::new(Time::TICKS_PER_SECOND.unsigned_abs(), unit)?;
                Ok((rate, ticks.map(|ticks| ticks / unit).collect()))
            }
        }
    }

    /// How many steps are shown in all, the held one among them, if a cycle has `keys`.
    fn steps(&self, keys: usize) -> Option<u64> {
        let steps = |plays: f64| (plays * keys as f64) as u64;
        match self.repeat {
            Repeat::Once => Some(keys as u64),
            Repeat::Loop => self.plays.map(steps),
            // A pass ends on the frame from which the next would set out.
            Repeat::PingPong => {
                self.plays.map(|plays| steps(plays) + u64::from(keys > 1 || plays < 1.0))
            }
        }
    }
}

/// Which cell shows at each age.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    settings: ClipSettings,
    table: KeyTable,
    /// The frame that each key shows.
    frames: Vec<usize>,
    unit_rate: Rate,
    steps: Option<u64>,
}

impl Clip {
    /// The most cells in a clip's list.
    pub const MAX_FRAMES: usize = 1 << 20;

    /// Checks and flattens `settings`.
    pub fn new(settings: ClipSettings) -> Result<Self> {
        settings.check()?;
        let frames = settings.cycle();
        let (unit_rate, lengths) = settings.units()?;
        let total: u64 = frames.iter().map(|&frame| lengths[frame]).sum();
        let units = u32::try_from(total).map_err(|_| {
            Error::at(
                "durations",
                "the cycle is too long to time this finely; use whole milliseconds",
            )
        })?;

        let cell_at = |step: u64| settings.cells[frames[(step % frames.len() as u64) as usize]];
        let steps = settings.steps(frames.len());
        let last_step = steps.map_or(u64::MAX, |steps| steps - 1);
        let mut end = 0;
        let keys = (0..).zip(&frames).map(|(step, &frame)| {
            let (start, length) = (end, lengths[frame] as u32);
            end += length;
            let (cell, next) = (cell_at(step), cell_at((step + 1).min(last_step)));
            Key { cell, next, direction: settings.direction(frame, [cell, next]), start, length }
        });
        let table = KeyTable {
            keys: keys.collect(),
            units,
            held_cell: cell_at(last_step),
            hidden_before: settings.repeat == Repeat::Once,
        };
        Ok(Self { settings, table, frames, unit_rate, steps })
    }

    /// The clip as it was written.
    pub fn settings(&self) -> &ClipSettings {
        &self.settings
    }

    /// The flattened clip.
    pub fn table(&self) -> &KeyTable {
        &self.table
    }

    /// One cycle, in playing order from age 0.
    pub fn keys(&self) -> &[Key] {
        &self.table.keys
    }

    /// How many of the keys' units pass in a second.
    pub fn unit_rate(&self) -> Rate {
        self.unit_rate
    }

    /// How many keys are shown in all, counting repeats and the held one; `None` if it never ends.
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }

    /// The mean number of frames a second.
    pub fn mean_fps(&self) -> f64 {
        match &self.settings.pace {
            Pace::Fps(rate) => rate.per_second(),
            Pace::Durations(durations) => {
                let ticks: i64 = durations.iter().map(|duration| duration.ticks()).sum();
                (durations.len() as i64 * Time::TICKS_PER_SECOND) as f64 / ticks as f64
            }
        }
    }

    /// How long one cycle lasts, rounded up to a tick.
    pub fn cycle(&self) -> Time {
        self.unit_rate.time_of(self.table.units.into())
    }

    /// The age at which the last frame has had its share; `None` if it never ends.
    pub fn end(&self) -> Option<Time> {
        self.steps.map(|steps| self.time_of_step(steps))
    }

    /// What shows at `age`, or `None` before a `once` clip begins.
    pub fn frame_at(&self, age: Time) -> Option<Frame> {
        self.table.frame(&self.playhead_at(Time::ZERO, (1, 1)), age)
    }

    /// A playhead whose age is 0 at `begin`. A `speed` of 1 is the clip's own, and 0 is a still.
    pub fn playhead(&self, begin: Time, speed: f64) -> Result<Playhead> {
        ensure!(
            (0.0..=1e6).contains(&speed),
            "speed",
            "{speed} is not a usable speed; give 0 or more, and use `reverse` to play backward"
        );
        Ok(self.playhead_at(begin, if speed == 1.0 { (1, 1) } else { fraction(speed) }))
    }

    fn playhead_at(&self, begin: Time, (faster, slower): (u32, u32)) -> Playhead {
        // So many units pass in so many ticks.
        let units = u128::from(self.unit_rate.numerator()) * u128::from(faster);
        let ticks = self.unit_rate.ticks_per_period() * u128::from(slower);
        let hold_age = self.steps.filter(|_| units > 0).and_then(|steps| {
            let scaled = ticks.checked_mul(self.units_before(steps - 1).into())?;
            i64::try_from(scaled.div_ceil(units)).ok()
        });
        Playhead::new(
            begin,
            hold_age.unwrap_or(i64::MAX),
            units,
            ticks * u128::from(self.table.units),
        )
    }

    /// The markers of the frames that begin within `ages`, in order, once for each time that they do.
    pub fn markers_in(&self, ages: Range<Time>) -> impl Iterator<Item = &str> {
        let [first, end] = [ages.start, ages.end].map(|age| self.steps_before(age));
        let steps = if self.settings.markers.is_empty() { 0..0 } else { first..end };
        steps.flat_map(|step| {
            let frame = self.frames[(step % self.frames.len() as u64) as usize];
            let markers = self.settings.markers.iter();
            markers
                .filter(move |(_, frames)| frames.contains(&frame))
                .map(|(name, _)| name.as_str())
        })
    }

    /// How many steps have begun and ended by `age`. It stops at the one that is held.
    pub fn step_at(&self, age: Time) -> u64 {
        self.steps_before(age + Time::from_ticks(1)).saturating_sub(1)
    }

    /// The age at which step number `step` begins.
    pub fn time_of_step(&self, step: u64) -> Time {
        self.unit_rate.time_of(self.units_before(step))
    }

    /// The units that pass before step number `step` begins.
    fn units_before(&self, step: u64) -> u64 {
        let (cycles, key) = step.div_rem(&(self.frames.len() as u64));
        cycles * u64::from(self.table.units) + u64::from(self.table.keys[key as usize].start)
    }

    /// How many steps begin from age 0 until before `age`.
    fn steps_before(&self, age: Time) -> u64 {
        let Some(last_unit) = self.unit_rate.frames_before(age).checked_sub(1) else { return 0 };
        let (cycles, unit) = last_unit.div_rem(&self.table.units.into());
        let begun = cycles * self.frames.len() as u64 + self.table.key_at(unit as u32) as u64 + 1;
        begun.min(self.steps.unwrap_or(u64::MAX))
    }
}
