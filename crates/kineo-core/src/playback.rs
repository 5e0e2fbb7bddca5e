//! Which cell shows at a time. `playback.wgsl` is this file's twin.
//!
//! A playhead's rate is in cycles a tick, as a 96-bit binary fraction. Multiplying it by an age
//! drops the whole cycles by overflow and leaves the phase, with no division and no float. Its
//! rounding error stays under 2⁻⁴⁵ of a cycle for 100 years, so a GPU needs no moving epoch.

use bytemuck::{Pod, Zeroable};

use crate::Time;

/// One step of a cycle. Its times are in the clip's units, of which every step lasts a whole number.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Key {
    /// The cell that shows.
    pub cell: u32,
    /// The cell that shows after it.
    pub next: u32,
    /// As [`Frame::direction`].
    pub direction: i32,
    /// When it begins.
    pub start: u32,
    /// How long it lasts.
    pub length: u32,
}

/// A clip, flattened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyTable {
    /// One cycle, in playing order from age 0. Never empty.
    pub keys: Vec<Key>,
    /// The length of the cycle, in units.
    pub units: u32,
    /// The cell that shows once playback holds.
    pub held_cell: u32,
    /// Whether nothing shows at a negative age.
    pub hidden_before: bool,
}

/// When and how fast one sprite plays its clip. Wide numbers are 32-bit words, the lowest first.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Playhead {
    /// The time of age 0, in ticks, signed.
    pub begin: [u32; 2],
    /// The age from which playback holds, in ticks.
    pub hold_age: [u32; 2],
    /// Cycles a tick, times 2⁹⁶.
    pub rate: [u32; 3],
}

/// What shows at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The cell that shows.
    pub cell: u32,
    /// The cell that shows after it; the same one at the end.
    pub next: u32,
    /// How motion vectors lead from `cell` to `next`: 1 along them, −1 against them, or 0 if they
    /// don't, since the cells are neither consecutive nor a loop's seam.
    pub direction: i32,
    /// How much of the cell's time has passed, from 0 to 1.
    pub blend: f32,
}

/// 2⁻⁴⁴ of a cycle. It outweighs the rate's rounding, so a frame is never a tick late.
const PHASE_BIAS: u128 = 1 << 52;
const PHASE_MASK: u128 = (1 << 96) - 1;

impl Playhead {
    /// A playhead on which `cycles` pass in `ticks`, which is below 2¹²⁷.
    pub(crate) fn new(begin: Time, hold_age: i64, cycles: u128, ticks: u128) -> Self {
        // Long division, as many bits at a time as fit, with one more bit to round by.
        let (mut quotient, mut remainder, mut bits_left) = (0u128, cycles % ticks, 97);
        while bits_left > 0 {
            let bits = ticks.leading_zeros().min(bits_left);
            quotient = (quotient << bits) + (remainder << bits) / ticks;
            remainder = (remainder << bits) % ticks;
            bits_left -= bits;
        }
        Self {
            begin: words(begin.ticks() as u128),
            hold_age: words(hold_age as u128),
            rate: words(quotient.div_ceil(2)),
        }
    }
}

impl KeyTable {
    /// What `playhead` shows at `time`, or `None` while it is hidden.
    #[inline]
    pub fn frame(&self, playhead: &Playhead, time: Time) -> Option<Frame> {
        let age = time.ticks() - from_words(playhead.begin) as i64;
        if age < 0 && self.hidden_before {
            return None;
        }
        if age >= from_words(playhead.hold_age) as i64 {
            return Some(Frame {
                cell: self.held_cell,
                next: self.held_cell,
                direction: 0,
                blend: 0.0,
            });
        }
        let phase = (age as u128).wrapping_mul(from_words(playhead.rate)).wrapping_add(PHASE_BIAS);
        let position = (phase & PHASE_MASK) * u128::from(self.units);
        let unit = (position >> 96) as u32;
        let key = self.keys[self.key_at(unit)];
        // The top 24 bits of the fraction, which a float holds exactly.
        let fraction = ((position >> 64) as u32 >> 8) as f32 / (1 << 24) as f32;
        let blend = ((unit - key.start) as f32 + fraction) / key.length as f32;
        Some(Frame { cell: key.cell, next: key.next, direction: key.direction, blend })
    }

    /// The index of the key that shows during `unit` of the cycle.
    #[inline]
    pub(crate) fn key_at(&self, unit: u32) -> usize {
        if self.units as usize == self.keys.len() {
            unit as usize
        } else {
            self.keys.partition_point(|key| key.start <= unit) - 1
        }
    }
}

fn words<const N: usize>(value: u128) -> [u32; N] {
    std::array::from_fn(|index| (value >> (32 * index)) as u32)
}

#[inline]
fn from_words<const N: usize>(words: [u32; N]) -> u128 {
    words.iter().rfold(0, |high, &word| high << 32 | u128::from(word))
}
