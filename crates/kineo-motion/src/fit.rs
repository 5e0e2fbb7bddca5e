//! Fits one key's vectors to the engines' standard shader:
//!
//! `mix(key(uv − m(uv)·b), next_key(uv + next_m(uv)·(1 − b)), b)`
//!
//! One field serves the interval after its key and the one before, so it can't simply be the flow.

use glam::{Vec2, Vec4};

use crate::field::Field;
use crate::interval::Target;
use crate::picture::Picture;
use crate::solve::{self, Equations, Stiffness};

/// Far less smooth than the flow, since the targets already say what lies between the keys.
const STIFFNESS: Stiffness =
    Stiffness { smoothness: 0.12, damping: 0.03, locality: 0.1, rounds: 8 };

#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub picture: &'a Picture,
    pub field: &'a Field,
}

/// An interval beside the key that is being fitted.
pub(crate) struct Side<'a> {
    /// The key at its other end.
    pub other: Key<'a>,
    pub targets: &'a [Target],
    pub is_after: bool,
    /// From 0 to 1.
    pub weight: f32,
}

/// The field of `key` after one step toward the least error on its `sides`.
pub(crate) fn improved(key: Key, sides: &[Side]) -> Field {
    let mut field = key.field.clone();
    solve::step(
        &mut field,
        STIFFNESS,
        #[inline(always)]
        |x, y, own| {
            let (here, mut equations) = (Vec2::new(x as f32, y as f32), Equations::default());
            for side in sides {
                let (other, scale) = (side.other.field.at(x, y), side.weight.sqrt());
                // Before the key, time runs the other way.
                let direction = if side.is_after { 1.0 } else { -1.0 };
                for target in side.targets {
                    let away = if side.is_after { target.share } else { 1.0 - target.share };
                    let near = key.picture.sloped(here - own * (direction * away));
                    let far =
                        side.other.picture.bilinear(here + other * (direction * (1.0 - away)));
                    let error = near.color.lerp(far, away) - target.picture.at(x, y);
                    let leverage = -direction * away * (1.0 - away) * scale;
                    equations.add(error * scale, near.across * leverage, near.down * leverage);
                }
            }
            equations
        },
    );
    field
}

/// What the shader draws `share` of the way from one key to the next. A `strength` of 0 cross-fades.
pub(crate) fn drawn([from, to]: [Key; 2], share: f32, strength: f32) -> Picture {
    Picture::from_fn(from.picture.size(), |x, y| {
        let sample = |key: Key, ahead: f32| -> Vec4 {
            key.picture
                .bilinear(Vec2::new(x as f32, y as f32) + key.field.at(x, y) * ahead * strength)
        };
        sample(from, -share).lerp(sample(to, 1.0 - share), share)
    })
}
