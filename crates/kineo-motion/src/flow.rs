//! Optical flow between two frames, coarse to fine.
//!
//! It is Horn and Schunck's least squares, with the frames warped anew at each step. It is measured
//! halfway between them, so neither is favoured.

use glam::Vec2;

use crate::field::Field;
use crate::pyramid::Pyramid;
use crate::solve::{self, Equations, Stiffness};

const STIFFNESS: Stiffness =
    Stiffness { smoothness: 8.0, damping: 0.04, locality: 0.5, rounds: 24 };
/// The smoothness of each level over that of the next finer one. Growth has to be found early.
const COARSER_SMOOTHNESS: f32 = 0.7;

/// The motion from `from` to `to` of what lies at each texel halfway between them, at the size of
/// the level `finest`.
pub(crate) fn between(from: &Pyramid, to: &Pyramid, finest: usize) -> Field {
    let last = from.0.len() - 1;
    let mut flow = Field::still(from.0[last].size());
    for level in (finest.min(last)..=last).rev() {
        let (from, to) = (&from.0[level], &to.0[level]);
        let smoothness = STIFFNESS.smoothness * COARSER_SMOOTHNESS.powi(level as i32);
        flow = flow.resized(from.size());
        // Coarse levels are cheap, and have the furthest to go.
        for _ in 0..2 + 5 * level {
            solve::step(
                &mut flow,
                Stiffness { smoothness, ..STIFFNESS },
                #[inline(always)]
                |x, y, vector| {
                    let (here, half) = (Vec2::new(x as f32, y as f32), vector * 0.5);
                    let (before, after) = (from.sloped(here - half), to.sloped(here + half));
                    let (across, down) = (before.across + after.across, before.down + after.down);
                    let mut equations = Equations::default();
                    equations.add(after.color - before.color, across * 0.5, down * 0.5);
                    equations
                },
            );
        }
    }
    flow
}
