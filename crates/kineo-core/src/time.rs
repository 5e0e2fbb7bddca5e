//! Exact time and exact rates.
//!
//! `floor(k / 30.0 * 30.0)` misses `k` for some frames even in `f64`, so time is a whole number of
//! ticks and rates are fractions.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use crate::{Error, Result};

/// A moment or a length of time, in whole ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// Divides evenly by milliseconds and by the common frame rates, 30000/1001 among them.
    pub const TICKS_PER_SECOND: i64 = 360_000;
    /// Time 0.
    pub const ZERO: Self = Self(0);
    /// The latest time, 100 years. Constructors and arithmetic stay within this either side of 0.
    pub const MAX: Self = Self(100 * 31_557_600 * Self::TICKS_PER_SECOND);

    /// A time in ticks.
    pub fn from_ticks(ticks: i64) -> Self {
        Self(ticks.clamp(-Self::MAX.0, Self::MAX.0))
    }

    /// A time in milliseconds.
    pub fn from_millis(millis: i64) -> Self {
        Self::from_ticks(millis.saturating_mul(Self::TICKS_PER_SECOND / 1000))
    }

    /// The tick nearest to `seconds`.
    pub fn from_seconds(seconds: f64) -> Result<Self> {
        if seconds.abs() <= Self::MAX.seconds() {
            Ok(Self((seconds * Self::TICKS_PER_SECOND as f64).round() as i64))
        } else {
            Err(Error::new(format!("{seconds:?} is not a time; give seconds, up to 100 years")))
        }
    }

    /// This time in ticks.
    pub const fn ticks(self) -> i64 {
        self.0
    }

    /// This time in seconds.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / Self::TICKS_PER_SECOND as f64
    }
}

impl From<std::time::Duration> for Time {
    fn from(duration: std::time::Duration) -> Self {
        Self::from_seconds(duration.as_secs_f64()).unwrap_or(Self::MAX)
    }
}

impl Add for Time {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_ticks(self.0 + other.0)
    }
}

impl Sub for Time {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_ticks(self.0 - other.0)
    }
}

impl FromStr for Time {
    type Err = Error;

    /// Reads seconds: `0.42` or `0.42s`.
    fn from_str(text: &str) -> Result<Self> {
        let number = text.trim().trim_end_matches('s').trim_end();
        Self::from_seconds(number.parse().map_err(|_| {
            Error::new(format!("{text:?} is not a time; give seconds, such as 0.42"))
        })?)
    }
}

/// A positive number of frames a second, as an exact fraction in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rate {
    numerator: u32,
    denominator: u32,
}

impl Rate {
    /// `numerator / denominator` a second, from one in 1,000 seconds to one a tick.
    pub fn new(numerator: u64, denominator: u64) -> Result<Self> {
        Self::checked(numerator as f64 / denominator as f64)?;
        let (numerator, denominator) = simplify(numerator.into(), denominator.into());
        Ok(Self { numerator, denominator })
    }

    /// A whole number a second.
    ///
    /// # Panics
    /// If `per_second` is 0 or more than one a tick.
    pub const fn whole(per_second: u32) -> Self {
        assert!(per_second > 0 && per_second as i64 <= Time::TICKS_PER_SECOND);
        Self { numerator: per_second, denominator: 1 }
    }

    /// The fraction that `per_second` was written as: 21.7 is 217/10, and `1.0 / 3.0` is 1/3.
    pub fn from_f64(per_second: f64) -> Result<Self> {
        let (numerator, denominator) = fraction(Self::checked(per_second)?);
        Ok(Self { numerator, denominator })
    }

    fn checked(per_second: f64) -> Result<f64> {
        if (0.001..=Time::TICKS_PER_SECOND as f64).contains(&per_second) {
            Ok(per_second)
        } else {
            Err(Error::new(format!(
                "{per_second} is not a usable rate; give frames a second, from 0.001 to 360000"
            )))
        }
    }

    /// The top of the fraction.
    pub const fn numerator(self) -> u32 {
        self.numerator
    }

    /// The bottom of the fraction.
    pub const fn denominator(self) -> u32 {
        self.denominator
    }

    /// The rate as a float, for display.
    pub fn per_second(self) -> f64 {
        f64::from(self.numerator) / f64::from(self.denominator)
    }

    /// The first tick of frame `index`.
    pub fn time_of(self, index: u64) -> Time {
        let ticks = (u128::from(index) * self.ticks_per_period()).div_ceil(self.numerator.into());
        Time::from_ticks(ticks.try_into().unwrap_or(i64::MAX))
    }

    /// How many frames begin before `end`.
    pub fn frames_before(self, end: Time) -> u64 {
        let Ok(last_tick) = u128::try_from(end.ticks() - 1) else { return 0 };
        (last_tick * u128::from(self.numerator) / self.ticks_per_period()) as u64 + 1
    }

    /// The ticks in which exactly `numerator` frames pass.
    pub(crate) fn ticks_per_period(self) -> u128 {
        u128::from(self.denominator) * Time::TICKS_PER_SECOND as u128
    }
}

impl fmt::Display for Rate {
    /// Writes a decimal where that is exact, and otherwise the fraction.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if 1_000_000_000 % self.denominator == 0 {
            write!(f, "{}", self.per_second())
        } else {
            write!(f, "{}/{}", self.numerator, self.denominator)
        }
    }
}

impl FromStr for Rate {
    type Err = Error;

    /// Reads `24`, `21.7` or `30000/1001`.
    fn from_str(text: &str) -> Result<Self> {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        match (top.trim().parse::<f64>(), bottom.trim().parse::<f64>()) {
            (Ok(top), Ok(bottom)) => Self::from_f64(top / bottom),
            _ => Err(Error::new(format!(
                "{text:?} is not a rate; write a number or a fraction, such as 24 or 30000/1001"
            ))),
        }
    }
}

/// The simple fraction that `value`, from 0 to 2³¹, stands for.
pub(crate) fn fraction(value: f64) -> (u32, u32) {
    const SCALE: u128 = 1 << 90;
    convergents((value * SCALE as f64) as u128, SCALE)
        .scan(false, |exact, (top, bottom)| {
            let was_exact = std::mem::replace(exact, f64::from(top) / f64::from(bottom) == value);
            (!was_exact).then_some((top, bottom))
        })
        .last()
        .unwrap_or((0, 1))
}

/// A fraction below 2³² in lowest terms, or a very close one if those need more than 32 bits.
fn simplify(numerator: u128, denominator: u128) -> (u32, u32) {
    convergents(numerator, denominator).last().unwrap_or((0, 1))
}

/// The ever closer fractions of Euclid's algorithm, while their terms fit in 32 bits.
fn convergents(mut top: u128, mut bottom: u128) -> impl Iterator<Item = (u32, u32)> {
    let (mut earlier, mut latest) = ((0u32, 1u32), (1u32, 0u32));
    std::iter::from_fn(move || {
        let whole = u32::try_from(top.checked_div(bottom)?).ok()?;
        (top, bottom) = (bottom, top % bottom);
        let term = |latest: u32, earlier| latest.checked_mul(whole)?.checked_add(earlier);
        (earlier, latest) = (latest, (term(latest.0, earlier.0)?, term(latest.1, earlier.1)?));
        Some(latest)
    })
}
