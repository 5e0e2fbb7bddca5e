//! A sprite as plain numbers.

use bytemuck::{Pod, Zeroable};
use glam::{EulerRot, Mat3};

use crate::{Clip, ColorSpace, Flipbook, Playhead, Result, Sprite};

/// A sprite with all that depends on neither camera nor time worked out: six rows of 16 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Instance {
    /// Where its pivot is, in the world.
    pub position: [f32; 3],
    /// An index into the scene's flipbooks.
    pub flipbook: u32,
    /// From its left edge to its right, before any billboard's turn.
    pub right: [f32; 3],
    /// An index into that flipbook's [`Flipbook::clips`].
    pub clip: u32,
    /// From its bottom edge to its top, likewise.
    pub up: [f32; 3],
    /// A [`Billboard`](crate::Billboard), as an index into [`Viewpoint::turns`](super::Viewpoint).
    pub billboard: u32,
    /// The sprite's tint times the flipbook's, in the scene's colour space, with straight alpha.
    pub tint: [f32; 4],
    /// When and how fast it plays.
    pub playhead: Playhead,
    /// 1 if `right` × `up` points out of its front, or −1 if its size mirrors it.
    pub facing: f32,
}

impl Instance {
    pub(crate) fn new(sprite: &Sprite, flipbook: &Flipbook, space: ColorSpace) -> Result<Self> {
        sprite.check()?;
        let clip = flipbook.clip_index(sprite.clip.as_deref())?;
        let [x, y, z] = sprite.rotation.map(|degrees| (degrees % 360.0).to_radians());
        let rotation = Mat3::from_euler(EulerRot::YXZ, y, x, z);
        let [width, height] = sprite.size;
        let tints = [sprite.tint, flipbook.material().tint].map(|tint| tint.decoded(space));
        Ok(Self {
            position: sprite.position,
            flipbook: sprite.flipbook.0,
            right: (rotation.x_axis * width).into(),
            clip: clip as u32,
            up: (rotation.y_axis * height).into(),
            billboard: sprite.billboard as u32,
            tint: std::array::from_fn(|channel| tints[0][channel] * tints[1][channel]),
            playhead: flipbook.clips()[clip].playhead(sprite.delay, sprite.speed)?,
            facing: width.signum() * height.signum(),
        })
    }

    /// The clip that it plays, given its scene's flipbooks.
    #[inline]
    pub fn clip_in<'a>(&self, flipbooks: &'a [Flipbook]) -> &'a Clip {
        &flipbooks[self.flipbook as usize].clips()[self.clip as usize]
    }
}
