//! Unity's shader clock, on exact time.

use crate::error::ensure;
use crate::{Result, Time};

/// A clock that can be paused, scaled, stepped and set, and gives Unity's four time vectors.
///
/// ```
/// use kineo_core::{Clock, Time};
///
/// let mut clock = Clock::default();
/// clock.set_scale(2.0)?;
/// clock.advance(Time::from_millis(500));
/// assert_eq!(clock.time(), [0.05, 1.0, 2.0, 3.0]);
/// # Ok::<(), kineo_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    now: Time,
    /// The part of a tick that scaling left over, so that a slow clock doesn't drift.
    carry: f64,
    scale: f64,
    paused: bool,
    /// Seconds, as is the next.
    delta: f64,
    smooth_delta: f64,
}

impl Default for Clock {
    /// Running at normal speed from time 0.
    fn default() -> Self {
        Self {
            now: Time::ZERO,
            carry: 0.0,
            scale: 1.0,
            paused: false,
            delta: 0.0,
            smooth_delta: 0.0,
        }
    }
}

impl Clock {
    /// The share of the latest step in the smoothed one. Unity doesn't document its own.
    const SMOOTHING: f64 = 0.2;

    /// The time now.
    pub fn now(&self) -> Time {
        self.now
    }

    /// Lets `elapsed` real time pass, scaled, unless the clock is paused.
    pub fn advance(&mut self, elapsed: Time) {
        let scale = if self.paused { 0.0 } else { self.scale };
        let ticks = elapsed.ticks() as f64 * scale + self.carry;
        self.carry = ticks.fract();
        self.step(Time::from_ticks(ticks as i64));
    }

    /// Moves by exactly `delta`, forward or back, even while paused.
    pub fn step(&mut self, delta: Time) {
        self.now = self.now + delta;
        self.delta = delta.seconds();
        if self.delta > 0.0 {
            let share = if self.smooth_delta == 0.0 { 1.0 } else { Self::SMOOTHING };
            self.smooth_delta += (self.delta - self.smooth_delta) * share;
        }
    }

    /// Jumps to `time`. The jump doesn't count as a step.
    pub fn set(&mut self, time: Time) {
        (self.now, self.carry, self.delta) = (time, 0.0, 0.0);
    }

    /// Whether [`Clock::advance`] does nothing.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops or resumes the clock.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Clock seconds to each real second.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Sets the clock seconds to each real second. A negative scale runs backward.
    pub fn set_scale(&mut self, scale: f64) -> Result<()> {
        ensure!(scale.abs() <= 1e6, "scale", "{scale} is not a usable scale; 1 is normal speed");
        self.scale = scale;
        Ok(())
    }

    /// `_Time`: (t/20, t, 2t, 3t).
    pub fn time(&self) -> [f32; 4] {
        [0.05, 1.0, 2.0, 3.0].map(|factor| (self.now.seconds() * factor) as f32)
    }

    /// `_SinTime`: the sines of (t/8, t/4, t/2, t).
    pub fn sin_time(&self) -> [f32; 4] {
        self.angles().map(|angle| angle.sin() as f32)
    }

    /// `_CosTime`: the cosines of (t/8, t/4, t/2, t).
    pub fn cos_time(&self) -> [f32; 4] {
        self.angles().map(|angle| angle.cos() as f32)
    }

    /// `unity_DeltaTime`: (dt, 1/dt, smoothed dt, 1/smoothed dt), with 0 for the inverse of 0.
    pub fn delta_time(&self) -> [f32; 4] {
        let inverse = |seconds: f64| if seconds == 0.0 { 0.0 } else { seconds.recip() };
        [self.delta, inverse(self.delta), self.smooth_delta, inverse(self.smooth_delta)]
            .map(|value| value as f32)
    }

    fn angles(&self) -> [f64; 4] {
        [8.0, 4.0, 2.0, 1.0].map(|divisor| self.now.seconds() / divisor)
    }
}
