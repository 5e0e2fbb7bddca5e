//! Finds the moments at which a sample jumps, and the cycle that they make.

use kineo_core::{Error, Result};

use super::watcher::{POINT, Watcher};

/// Just after 0, where `ceil` and the floor of a negative time show what the first frame really is.
const START_SECONDS: f64 = 1e-6;
/// What hasn't moved for so long never will.
const LONGEST_HOLD_SECONDS: f64 = 3600.0;
const FIRST_HOLDS: usize = 160;
/// Two cycles of 4,096 frames, with room to spare.
const MOST_HOLDS: usize = 10_240;
/// Holds that differ in length from the one before, each of which takes a search.
const MOST_UNEVEN: usize = 400;

/// A time for which the sample stands still.
#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub uv: [f64; 2],
    /// Infinite for the end of a clip that stops.
    pub seconds: f64,
}

/// One cycle from time 0. A loop's first hold may be the end of one that began before.
pub(super) struct Cycle {
    pub holds: Vec<Hold>,
    /// The whole length of a loop's first hold.
    pub first_in_full: Option<f64>,
}

pub(super) struct Timeline {
    holds: Vec<Hold>,
    /// When the next hold begins, and where it samples.
    next: (f64, [f64; 2]),
    uneven: usize,
}

/// How far apart two samples are on a texture that repeats.
fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    let [u, v] = [0, 1].map(|axis| a[axis] - b[axis]);
    (u - u.round()).abs().max((v - v.round()).abs())
}

fn is_same(a: [f64; 2], b: [f64; 2]) -> bool {
    distance(a, b) < 1e-7
}

impl Timeline {
    pub(super) fn new(watcher: &Watcher) -> Result<Self> {
        Ok(Self { holds: Vec::new(), next: (0.0, watcher.uv(START_SECONDS, POINT)?), uneven: 0 })
    }

    /// Follows the sample for twice as many holds. Returns whether there was more to follow.
    pub(super) fn extend(&mut self, watcher: &Watcher) -> Result<bool> {
        let before = self.holds.len();
        let wanted = (2 * before).clamp(FIRST_HOLDS, MOST_HOLDS);
        while self.holds.len() < wanted && self.next.0.is_finite() && self.uneven < MOST_UNEVEN {
            let (start, uv) = self.next;
            self.next = match self.as_before(watcher)? {
                Some(next) => next,
                None => {
                    self.uneven += 1;
                    next_jump(watcher, start, uv)?
                }
            };
            self.holds.push(Hold { uv, seconds: self.next.0 - start });
        }
        Ok(self.holds.len() > before)
    }

    /// The next jump, if it comes as soon as the last one did.
    fn as_before(&self, watcher: &Watcher) -> Result<Option<(f64, [f64; 2])>> {
        let ((start, uv), Some(last)) = (self.next, self.holds.last()) else { return Ok(None) };
        let at = |share: f64| watcher.uv(start + share * last.seconds, POINT);
        let after = at(1.0 + 1e-5)?;
        let jumps =
            distance(after, uv) > 1e-5 && is_same(at(1.0 - 1e-5)?, uv) && is_same(at(0.5)?, uv);
        Ok(jumps.then_some((start + last.seconds, after)))
    }

    pub(super) fn cycle(&self) -> Option<Cycle> {
        let mut holds = self.holds.as_slice();
        // Shaders add a hair to the time against rounding, and that shows no frame.
        if let [first, second, ..] = holds
            && first.seconds < 0.02 * second.seconds.min(1.0)
        {
            holds = &holds[1..];
        }
        if self.next.0.is_infinite() {
            return Some(Cycle { holds: holds.to_vec(), first_in_full: None });
        }
        // A step that is written as 0.333 drifts, and confirming judges whether that shows.
        let is_alike = |a: &Hold, b: &Hold| {
            distance(a.uv, b.uv) < 2e-4 && (a.seconds / b.seconds - 1.0).abs() < 1e-3
        };
        let whole = &holds[1..];
        let repeats =
            |&period: &usize| whole.iter().zip(&whole[period..]).all(|(a, b)| is_alike(a, b));
        let period = (2..=whole.len() / 2).find(repeats)?;
        Some(Cycle { holds: holds[..period].to_vec(), first_in_full: Some(holds[period].seconds) })
    }
}

/// When the sample first leaves `uv` after `start`, and where it goes.
fn next_jump(watcher: &Watcher, start: f64, uv: [f64; 2]) -> Result<(f64, [f64; 2])> {
    // Steps stay short beside the time so far, so as not to pass over a blink in a long pause.
    let (mut before, mut after) = (START_SECONDS, 1e-3);
    let mut moved = watcher.uv(start + after, POINT)?;
    while is_same(moved, uv) {
        if after > LONGEST_HOLD_SECONDS {
            return Ok((f64::INFINITY, uv));
        }
        (before, after) = (after, after + (0.03 * after).max(2e-3));
        moved = watcher.uv(start + after, POINT)?;
    }
    for _ in 0..36 {
        let middle = (before + after) / 2.0;
        match watcher.uv(start + middle, POINT)? {
            there if is_same(there, uv) => before = middle,
            there => (after, moved) = (middle, there),
        }
    }
    // Rounding can leave a sliver between one axis's jump and the other's.
    let settled = watcher.uv(start + after + START_SECONDS, POINT)?;
    if distance(moved, uv) < 1e-5
        || !is_same(settled, watcher.uv(start + after + 2.0 * START_SECONDS, POINT)?)
    {
        return Err(Error::new("its texture scrolls or warps smoothly, so it is no flipbook"));
    }
    Ok((start + after, settled))
}
