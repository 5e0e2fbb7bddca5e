//! Where a scene is seen from. The world is right-handed, with y up.

use glam::Vec3;

use crate::Result;
use crate::error::{ensure, ensure_within};

/// How depth affects size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Further is smaller.
    Perspective {
        /// The vertical field of view, in degrees.
        fov: f32,
    },
    /// Depth doesn't matter.
    Orthographic {
        /// The height of the picture, in world units.
        height: f32,
    },
}

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The eye.
    pub position: [f32; 3],
    /// The point at the centre of the picture.
    pub look_at: [f32; 3],
    /// A direction that points up in the picture. If the camera looks along it, the picture's
    /// right is the world's +x.
    pub up: [f32; 3],
    /// How depth affects size.
    pub projection: Projection,
    /// The least eye depth that is drawn.
    pub near: f32,
    /// The greatest.
    pub far: f32,
}

impl Default for Camera {
    /// At z = 5, looking at the origin in perspective.
    fn default() -> Self {
        Self {
            position: [0.0, 0.0, 5.0],
            look_at: [0.0; 3],
            up: [0.0, 1.0, 0.0],
            projection: Projection::Perspective { fov: 60.0 },
            near: 0.1,
            far: 1000.0,
        }
    }
}

impl Camera {
    /// The largest coordinate or size in a scene, in world units.
    pub const MAX_DISTANCE: f32 = 1e9;

    /// The default camera, but orthographic and `height` units tall.
    pub fn orthographic(height: f32) -> Self {
        Self { projection: Projection::Orthographic { height }, ..Self::default() }
    }

    /// The world's directions for the picture's right, its up, and toward the viewer.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let back = (Vec3::from(self.position) - Vec3::from(self.look_at)).normalize();
        let right = [Vec3::from(self.up).normalize().cross(back), Vec3::X.reject_from(back)]
            .into_iter()
            .find(|right| right.length() > 1e-6)
            .map_or(Vec3::Z, Vec3::normalize);
        [right, back.cross(right), back]
    }

    pub(crate) fn check(&self) -> Result<()> {
        let Self { position, look_at, up, near, far, .. } = *self;
        ensure_within("position", &position, Self::MAX_DISTANCE)?;
        ensure_within("look_at", &look_at, Self::MAX_DISTANCE)?;
        ensure_within("up", &up, Self::MAX_DISTANCE)?;
        ensure_within("near", &[near], Self::MAX_DISTANCE)?;
        ensure_within("far", &[far], Self::MAX_DISTANCE)?;
        let apart = Vec3::from(position).distance(look_at.into()) > 1e-9;
        ensure!(apart, "look_at", "it is where the camera is; move one of them");
        ensure!(Vec3::from(up).length() > 1e-9, "up", "it has no direction; try [0, 1, 0]");
        ensure!(near < far, "far", "{far} must be further than near, {near}");
        match self.projection {
            Projection::Perspective { fov } => {
                ensure!(
                    (0.001..180.0).contains(&fov),
                    "fov",
                    "{fov} must be between 0 and 180 degrees"
                );
                ensure!(near >= 1e-6, "near", "{near} must be more than 0 in perspective");
            }
            Projection::Orthographic { height } => {
                let usable = (1e-6..=Self::MAX_DISTANCE).contains(&height);
                ensure!(
                    usable,
                    "height",
                    "{height} is not usable; give the picture's height in units"
                );
            }
        }
        Ok(())
    }
}
