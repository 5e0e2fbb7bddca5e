//! One placed, playing flipbook.

use crate::choice::choice;
use crate::error::ensure_within;
use crate::{Camera, Color, FlipbookId, Result, Time};

choice! {
    /// Whether a sprite turns toward the camera. Its own rotation comes first.
    Billboard {
        /// It keeps its place in the world.
        #[default]
        None = "none",
        /// It lies parallel to the picture.
        Camera = "camera",
        /// It turns about the world's y axis only.
        Upright = "upright",
    }
}

/// A quad in its own xy plane, facing +z, with its flipbook's pivot at its position.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    /// What it shows.
    pub flipbook: FlipbookId,
    /// The clip that it plays; by default the flipbook's main one.
    pub clip: Option<Box<str>>,
    /// Where its pivot is.
    pub position: [f32; 3],
    /// Its width and height in world units. A negative one mirrors it.
    pub size: [f32; 2],
    /// Degrees about [x, y, z], counter-clockwise about the world's z, then x, then y.
    pub rotation: [f32; 3],
    /// Multiplies the flipbook's tint.
    pub tint: Color,
    /// When its clip begins. Until then a `once` clip is hidden, and others are out of phase.
    pub delay: Time,
    /// Multiplies the clip's rate.
    pub speed: f64,
    /// Whether it turns toward the camera.
    pub billboard: Billboard,
}

impl Sprite {
    /// A sprite with no rotation, tint or delay.
    pub fn new(flipbook: FlipbookId, position: [f32; 3], size: [f32; 2]) -> Self {
        Self {
            flipbook,
            clip: None,
            position,
            size,
            rotation: [0.0; 3],
            tint: Color::WHITE,
            delay: Time::ZERO,
            speed: 1.0,
            billboard: Billboard::None,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        ensure_within("position", &self.position, Camera::MAX_DISTANCE)?;
        ensure_within("size", &self.size, Camera::MAX_DISTANCE)?;
        ensure_within("rotation", &self.rotation, Camera::MAX_DISTANCE)?;
        self.tint.check("tint", Color::MAX_TINT)
    }
}
