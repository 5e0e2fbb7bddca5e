//! Fits exact frame times to a format's clock: which frames are shown, and for how many units.
//!
//! The running total is rounded, never a single delay, so errors don't add up.

use kineo_core::Time;

use super::{Plays, Report, Timing};

/// What a format can say about time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    /// `units` pass in `seconds`.
    pub units: u128,
    pub seconds: u128,
    /// The least and greatest delays, in units.
    pub shortest: u64,
    pub longest: u64,
}

impl Clock {
    /// A clock for a format that browsers play: they stretch a delay under 11 ms to 100 ms.
    pub(super) fn for_browsers(per_second: u16, longest: u64) -> Self {
        let shortest = (11 * u64::from(per_second)).div_ceil(1000);
        Self { units: per_second.into(), seconds: 1, shortest, longest }
    }

    fn time_of(self, units: u64) -> Time {
        let ticks = u128::from(units) * self.seconds * Time::TICKS_PER_SECOND as u128;
        Time::from_ticks(ticks.div_ceil(self.units) as i64)
    }
}

/// One frame of the output.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shot {
    /// The source's frame.
    pub frame: u64,
    /// In the clock's units.
    pub delay: u64,
}

/// The frames of an output, in order.
#[derive(Debug)]
pub(super) struct Schedule {
    pub shots: Vec<Shot>,
    dropped: u64,
    length: Time,
}

impl Schedule {
    /// Every frame once, and for one unit of whatever clock.
    pub(super) fn every_frame(timing: &Timing) -> Self {
        let shots = (0..timing.frames()).map(|frame| Shot { frame, delay: 1 }).collect();
        Self { shots, dropped: 0, length: timing.length() }
    }

    /// The frames that `clock` has time to show, with the whole length kept.
    pub(super) fn fitted(timing: &Timing, clock: Clock) -> Self {
        let mut shots = pick_frames(timing, clock);
        if timing.plays() != Plays::Forever {
            end_on(&mut shots, timing.frames() - 1, clock.shortest);
        }
        let dropped = timing.frames() - shots.len() as u64;
        let length = clock.time_of(shots.iter().map(|shot| shot.delay).sum());
        let shots = shots.into_iter().flat_map(|shot| split(shot, clock.longest)).collect();
        Self { shots, dropped, length }
    }

    /// These shots `plays` times over, for a format that has no loop count.
    pub(super) fn repeated(self, plays: u32, clock: Clock) -> Self {
        let shots = self.shots.repeat(plays as usize);
        let length = clock.time_of(shots.iter().map(|shot| shot.delay).sum());
        Self { shots, length, ..self }
    }

    pub(super) fn len(&self) -> u64 {
        self.shots.len() as u64
    }

    pub(super) fn report(&self, bytes: u64) -> Report {
        let Self { dropped, length, .. } = *self;
        Report { frames: self.len(), dropped, length, bytes, matted: false }
    }
}

fn pick_frames(timing: &Timing, clock: Clock) -> Vec<Shot> {
    // Times here are in parts, of which both a quantum and a unit hold a whole number.
    let unit = timing.quanta_per_second() * clock.seconds;
    let boundary = |index| timing.boundary(index) * clock.units;
    let round = |parts: u128| ((2 * parts + unit) / (2 * unit)) as u64;
    let shortest = clock.shortest;
    let total = round(boundary(timing.frames())).max(shortest);

    let (mut shots, mut now) = (Vec::new(), 0);
    for frame in 0..timing.frames() {
        let (start, end) = (boundary(frame), boundary(frame + 1));
        let is_last = frame + 1 == timing.frames();
        // A frame is dropped if it is over by the middle of the least delay that it could be given.
        if 2 * end <= u128::from(2 * now + shortest) * unit && !is_last {
            continue;
        }
        // Frames that are too fast all get the least delay, so that they play at a steady rate.
        let too_fast = end - start < u128::from(shortest) * unit;
        let until = if too_fast { now + shortest } else { round(end).max(now + shortest) };
        let until = if is_last || until + shortest > total { total } else { until };
        let frame = if too_fast && now == 0 { 0 } else { frame };
        shots.push(Shot { frame, delay: until - now });
        now = until;
        if now == total {
            break;
        }
    }
    shots
}

/// Makes `last` the final shot, since it stays on screen when an animation stops.
fn end_on(shots: &mut Vec<Shot>, last: u64, shortest: u64) {
    match shots.last_mut() {
        Some(shot) if shot.frame != last && shot.delay >= 2 * shortest => {
            shot.delay -= shortest;
            shots.push(Shot { frame: last, delay: shortest });
        }
        Some(shot) => shot.frame = last,
        None => {}
    }
}

/// Repeats a frame whose delay doesn't fit the format's field, in near-equal parts.
fn split(Shot { frame, delay }: Shot, longest: u64) -> impl Iterator<Item = Shot> {
    let parts = delay.div_ceil(longest);
    (0..parts).map(move |part| Shot { frame, delay: (delay + part) / parts })
}
