//! When each frame is shown, exactly, and how often the whole is played.

use std::num::NonZeroU32;

use kineo_core::{Error, Rate, Result, Time};
use num_integer::Integer;

use super::error::Fault;

const TICKS_PER_SECOND: u128 = Time::TICKS_PER_SECOND as u128;

/// How often an animation plays before it holds its last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plays {
    /// It loops.
    #[default]
    Forever,
    /// This many times in all.
    Times(NonZeroU32),
}

impl Plays {
    /// One play, and then a hold.
    pub const ONCE: Self = Self::Times(NonZeroU32::MIN);

    /// The number of plays, or 0 for ever, for a format that can count to `most`.
    pub(super) fn count(self, most: u32) -> Result<u32, Fault> {
        match self {
            Self::Forever => Ok(0),
            Self::Times(count) if count.get() <= most => Ok(count.get()),
            Self::Times(count) => Err(Fault::Refused(format!(
                "this output can't hold {count} plays; ask for at most {most}, or let it loop"
            ))),
        }
    }
}

/// The exact times of one play's frames. It loops unless [`Timing::with_plays`] says otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// Times are in quanta, so chosen that both a tick and a unit of the rate are whole.
    quanta_per_second: u128,
    starts: Starts,
    end: u128,
    plays: Plays,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Starts {
    Every(u128),
    At(Vec<u128>),
}

impl Timing {
    /// The most frames in an output: 46 hours at 60 a second.
    pub const MAX_FRAMES: u64 = 10_000_000;
    /// The most hours in one play.
    pub const MAX_HOURS: u64 = 48;

    /// `frames` frames at `rate`.
    pub fn even(rate: Rate, frames: u64) -> Result<Self> {
        Self::new(rate, Starts::Every(unit(rate)), u128::from(frames) * unit(rate))
    }

    /// A frame at each time k / `rate` before `duration`. The last may be shorter than the others.
    pub fn lasting(rate: Rate, duration: Time) -> Result<Self> {
        // A frame counts only if its first whole tick is before the end, as `frames_before` has it.
        let whole_frames = u128::from(rate.frames_before(duration)) * unit(rate);
        let end = duration.ticks().max(0) as u128 * u128::from(rate.numerator());
        Self::new(rate, Starts::Every(unit(rate)), end.min(whole_frames))
    }

    /// Frames of their own `lengths`, in units of which `rate` pass in a second.
    pub fn uneven(rate: Rate, lengths: impl IntoIterator<Item = u64>) -> Result<Self> {
        let (mut starts, mut end) = (Vec::new(), 0u128);
        for length in lengths.into_iter().take(Self::MAX_FRAMES as usize + 1) {
            if length == 0 {
                return Err(Error::new(format!("frame {} lasts no time", starts.len())));
            }
            starts.push(end);
            end = end.saturating_add(u128::from(length) * unit(rate));
        }
        Self::new(rate, Starts::At(starts), end)
    }

    /// One frame, for a still.
    pub fn still() -> Self {
        Self { quanta_per_second: 1, starts: Starts::Every(1), end: 1, plays: Plays::ONCE }
    }

    fn new(rate: Rate, starts: Starts, end: u128) -> Result<Self> {
        let quanta_per_second = u128::from(rate.numerator()) * TICKS_PER_SECOND;
        let timing = Self { quanta_per_second, starts, end, plays: Plays::Forever };
        if end == 0 {
            Err(Error::new("there are no frames to write; give a duration above 0"))
        } else if end > u128::from(Self::MAX_HOURS) * 3600 * quanta_per_second
            || timing.frames() > Self::MAX_FRAMES
        {
            Err(Error::new(format!(
                "an output holds at most {} frames and {} hours; shorten it or lower its rate",
                Self::MAX_FRAMES,
                Self::MAX_HOURS
            )))
        } else {
            Ok(timing)
        }
    }

    /// The same frames, played `plays` times.
    pub fn with_plays(self, plays: Plays) -> Self {
        Self { plays, ..self }
    }

    /// How often the frames are played.
    pub fn plays(&self) -> Plays {
        self.plays
    }

    /// The number of frames, at least 1.
    pub fn frames(&self) -> u64 {
        match &self.starts {
            Starts::Every(step) => self.end.div_ceil(*step) as u64,
            Starts::At(starts) => starts.len() as u64,
        }
    }

    /// The first tick of frame `index`, or the end if there is no such frame.
    pub fn start(&self, index: u64) -> Time {
        let ticks = (self.boundary(index) * TICKS_PER_SECOND).div_ceil(self.quanta_per_second);
        Time::from_ticks(ticks as i64)
    }

    /// How long one play lasts.
    pub fn length(&self) -> Time {
        self.start(self.frames())
    }

    /// The most plays that can be written out end to end within the limits of one.
    pub(super) fn most_plays_in_full(&self) -> u32 {
        let by_time = u128::from(Self::MAX_HOURS) * 3600 * self.quanta_per_second / self.end;
        by_time.min((Self::MAX_FRAMES / self.frames()).into()) as u32
    }

    pub(super) fn quanta_per_second(&self) -> u128 {
        self.quanta_per_second
    }

    /// When frame `index` starts and the one before it ends, in quanta.
    pub(super) fn boundary(&self, index: u64) -> u128 {
        match &self.starts {
            Starts::Every(step) => (u128::from(index) * step).min(self.end),
            Starts::At(starts) => starts.get(index as usize).copied().unwrap_or(self.end),
        }
    }

    /// Each frame's length, in quanta.
    pub(super) fn lengths(&self) -> impl Iterator<Item = u128> {
        (0..self.frames()).map(|index| self.boundary(index + 1) - self.boundary(index))
    }

    /// The longest time, in quanta, of which every frame lasts a whole number.
    pub(super) fn common_length(&self) -> u128 {
        self.lengths().fold(0, |common, length| common.gcd(&length))
    }

    /// The frames' one length, in quanta, if only the last may fall short of it.
    pub(super) fn even_length(&self) -> Option<u128> {
        match self.starts {
            Starts::Every(step) => Some(step),
            Starts::At(_) => {
                self.lengths().all(|length| length == self.boundary(1)).then(|| self.boundary(1))
            }
        }
    }
}

/// The quanta in one unit of `rate`.
fn unit(rate: Rate) -> u128 {
    u128::from(rate.denominator()) * TICKS_PER_SECOND
}
