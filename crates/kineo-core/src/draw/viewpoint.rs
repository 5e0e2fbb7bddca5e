//! From the world to view space and to pixels.

use glam::{Mat3, Mat3A, Vec3, Vec3A};

use super::Instance;
use crate::{Projection, View};

/// A view's camera, ready to transform points.
///
/// A point of view space lands on the pixel `center + (x, y) · pixels_per_unit / w`, where w is z in
/// perspective and otherwise 1. Pixels have their centres at halves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The camera's position in the world.
    pub eye: [f32; 3],
    /// For each [`Billboard`](crate::Billboard), the columns of the matrix that takes a sprite's
    /// axes to view space. The first also takes positions there, once `eye` is subtracted.
    pub turns: [[[f32; 3]; 3]; 3],
    /// Whether further is smaller.
    pub perspective: bool,
    /// The scale where w is 1.
    pub pixels_per_unit: f32,
    /// The middle of the picture, in pixels.
    pub center: [f32; 2],
    /// The least eye depth that is drawn.
    pub near: f32,
    /// The greatest.
    pub far: f32,
}

/// A sprite in view space. Quad coordinates (s, t) are at `corner + s · across + t · down`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// Its top left.
    pub corner: [f32; 3],
    /// From its left edge to its right.
    pub across: [f32; 3],
    /// From its top edge to its bottom.
    pub down: [f32; 3],
}

impl Viewpoint {
    /// The viewpoint of a scene's `view`.
    pub fn new(view: &View) -> Self {
        let camera = &view.camera;
        let [right, up, back] = camera.axes();
        let from_world = Mat3::from_cols(right, -up, -back).transpose();
        let facing = Mat3::from_diagonal(Vec3::new(1.0, -1.0, -1.0));
        let level_right = Vec3::Y.cross(back).try_normalize().unwrap_or(right);
        let upright =
            from_world * Mat3::from_cols(level_right, Vec3::Y, level_right.cross(Vec3::Y));

        let (perspective, visible_height) = match camera.projection {
            Projection::Perspective { fov } => (true, 2.0 * (fov.to_radians() / 2.0).tan()),
            Projection::Orthographic { height } => (false, height),
        };
        let [width, height] = [view.size.width as f32, view.size.height as f32];
        Self {
            eye: camera.position,
            turns: [from_world, facing, upright].map(|turn| turn.to_cols_array_2d()),
            perspective,
            pixels_per_unit: height / visible_height,
            center: [width / 2.0, height / 2.0],
            near: camera.near,
            far: camera.far,
        }
    }

    /// Where `instance` lies, given its flipbook's `pivot`.
    #[inline]
    pub fn quad(&self, instance: &Instance, pivot: [f32; 2]) -> Quad {
        let turn = Mat3A::from_cols_array_2d(&self.turns[instance.billboard as usize]);
        let across = turn * Vec3A::from(instance.right);
        let down = -(turn * Vec3A::from(instance.up));
        let from_eye = Vec3A::from(instance.position) - Vec3A::from(self.eye);
        let position = Mat3A::from_cols_array_2d(&self.turns[0]) * from_eye;
        let corner = position - across * pivot[0] - down * (1.0 - pivot[1]);
        Quad { corner: corner.into(), across: across.into(), down: down.into() }
    }

    /// A number that grows with how far back `position` is sorted.
    #[inline]
    pub fn remoteness(&self, position: [f32; 3]) -> f32 {
        let from_eye = Vec3::from(position) - Vec3::from(self.eye);
        if self.perspective {
            from_eye.length_squared()
        } else {
            from_eye.dot(self.turns[0].map(|column| column[2]).into())
        }
    }
}
