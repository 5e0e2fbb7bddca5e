//! Unity's three kinds of distance fog.

use crate::error::{ensure, ensure_within};
use crate::{Camera, Color, Result};

/// Fog mixes a sprite's colour toward its own by eye depth, per pixel, and leaves alpha alone.
/// Additive sprites fade to nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// How it thickens with depth.
    pub mode: FogMode,
    /// Its colour; alpha is ignored.
    pub color: Color,
}

/// How much of a sprite's colour is kept at eye depth z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FogMode {
    /// (end − z) / (end − start).
    Linear {
        /// The depth up to which all is kept.
        start: f32,
        /// The depth from which nothing is.
        end: f32,
    },
    /// exp(−density · z).
    Exp {
        /// Per unit of depth.
        density: f32,
    },
    /// exp(−(density · z)²).
    Exp2 {
        /// Per unit of depth.
        density: f32,
    },
}

impl Fog {
    /// The share of a sprite's own colour, from 0 to 1, that is kept at `depth`.
    #[inline]
    pub fn kept(&self, depth: f32) -> f32 {
        let kept = match self.mode {
            FogMode::Linear { start, end } => (end - depth) / (end - start),
            FogMode::Exp { density } => (-density * depth).exp(),
            FogMode::Exp2 { density } => (-(density * depth).powi(2)).exp(),
        };
        kept.clamp(0.0, 1.0)
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.mode {
            FogMode::Linear { start, end } => {
                ensure_within("start", &[start], Camera::MAX_DISTANCE)?;
                ensure_within("end", &[end], Camera::MAX_DISTANCE)?;
                ensure!(
                    end - start >= 1e-9,
                    "end",
                    "{end} must be further than the start, {start}"
                );
            }
            FogMode::Exp { density } | FogMode::Exp2 { density } => {
                let usable = (0.0..=1e6).contains(&density);
                ensure!(usable, "density", "{density} is not usable; give 0 or more, such as 0.1");
            }
        }
        self.color.check("color", 1.0)
    }
}
