//! What stays the same for every sprite of one frame.

use kineo_core::draw::Viewpoint;
use kineo_core::{ColorSpace, Scene, Time};

use crate::look::Look;

pub(crate) struct Stage<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) time: Time,
    pub(crate) viewpoint: Viewpoint,
    /// One for each of the scene's flipbooks.
    pub(crate) looks: &'a [Look],
    /// In the scene's colour space; black if there is no fog.
    pub(crate) fog_color: [f32; 4],
    pub(crate) is_linear: bool,
    /// Whether anything writes depth, without which nothing need test it.
    pub(crate) has_depth: bool,
    /// Whether fog or a depth test makes a pixel's depth matter.
    pub(crate) needs_depth: bool,
}

impl<'a> Stage<'a> {
    pub(crate) fn new(scene: &'a Scene, time: Time, looks: &'a [Look]) -> Self {
        let view = scene.view();
        let has_depth = looks.iter().any(|look| look.material.depth_write);
        Self {
            scene,
            time,
            viewpoint: Viewpoint::new(view),
            looks,
            fog_color: view.fog.map_or([0.0; 4], |fog| fog.color.decoded(view.color_space)),
            is_linear: view.color_space == ColorSpace::Linear,
            has_depth,
            needs_depth: has_depth || view.fog.is_some(),
        }
    }

    /// The alpha through which what is behind changes a pixel by under a quarter of 1 in 255.
    /// There is no bound on light that `glows`, so only full cover hides it.
    pub(crate) fn opaque(&self, glows: bool) -> f32 {
        // sRGB is 12.92 times as steep near black.
        let steepness = if self.is_linear { 12.92 } else { 1.0 };
        if glows { 1.0 } else { 1.0 - 0.25 / (255.0 * steepness) }
    }
}
