//! Optical flow between two frames, coarse to fine.
//!
//! After Horn and Schunck, "Determining optical flow" (1981), with warping at each level as in Brox
//! and others (2004). It is measured halfway between the frames, so neither is favoured.

use glam::Vec2;

use crate::field::Field;
use crate::picture::Pyramid;
use crate::solve::{self, Equations, Stiffness};

/// The motion from `from` to `to` of what lies at each texel halfway between them, at the size of
/// the level `finest`.
pub(crate) fn between(from: &Pyramid, to: &Pyramid, finest: usize) -> Field {
    let stiffness = Stiffness { smoothness: 8.0, damping: 0.1, locality: 0.5, rounds: 12 };
    let last = from.last_level();
    let mut flow = Field::still(from.level(last).size());
    for level in (finest.min(last)..=last).rev() {
        let (from, to) = (from.level(level), to.level(level));
        let stiffness =
            Stiffness { smoothness: stiffness.smoothness * 0.5f32.powi(level as i32), ..stiffness };
        flow = flow.resized(from.size());
        for _ in 0..4 + level * 2 {
            solve::step(
                &mut flow,
                stiffness,
                #[inline(always)]
                |x, y, vector| {
                    let here = Vec2::new(x as f32, y as f32);
                    let (before, after) =
                        (from.sloped(here - vector * 0.5), to.sloped(here + vector * 0.5));
                    let mut equations = Equations::default();
                    equations.add(
                        after.color - before.color,
                        (before.across + after.across) * 0.5,
                        (before.down + after.down) * 0.5,
                    );
                    equations
                },
            );
        }
    }
    flow
}
