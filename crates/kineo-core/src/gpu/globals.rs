//! The one record that is uploaded for every frame.

use bytemuck::{Pod, Zeroable};

use crate::draw::Viewpoint;
use crate::{FogMode, Scene, Size, Time};

/// Which way a depth buffer counts, between the camera's near and far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthDirection {
    /// Near is 0 and far is 1.
    #[default]
    Standard,
    /// Near is 1 and far is 0, which suits a float buffer in perspective.
    Reversed,
}

/// The time, camera and fog. `records.wgsl` describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Globals {
    turns: [[[f32; 4]; 3]; 3],
    eye: [f32; 3],
    sprites: u32,
    time: [u32; 2],
    clip_scale: [f32; 2],
    pixels_per_unit: f32,
    perspective: u32,
    depth_zero: f32,
    depth_scale: f32,
    fog_color: [f32; 4],
    fog_ramp: [f32; 3],
    padding: u32,
    fog_densities: [f32; 2],
    atlas_texel: [f32; 2],
}

impl Globals {
    /// The record for `scene` at `time`, with an atlas whose layers have the size `page`.
    pub fn new(scene: &Scene, time: Time, direction: DepthDirection, page: Size) -> Self {
        let view = scene.view();
        let Viewpoint { eye, turns, perspective, pixels_per_unit, center, near, far } =
            Viewpoint::new(view);
        let (depth_zero, depth_one) = match direction {
            DepthDirection::Standard => (near, far),
            DepthDirection::Reversed => (far, near),
        };
        let (fog_ramp, fog_densities) = match view.fog.map(|fog| fog.mode) {
            Some(FogMode::Linear { start, end }) => ([end, 1.0 / (end - start), 0.0], [0.0; 2]),
            Some(FogMode::Exp { density }) => ([0.0, 0.0, 1.0], [density, 0.0]),
            Some(FogMode::Exp2 { density }) => ([0.0, 0.0, 1.0], [0.0, density]),
            None => ([0.0, 0.0, 1.0], [0.0; 2]),
        };
        Self {
            turns: turns.map(|turn| turn.map(|[x, y, z]| [x, y, z, 0.0])),
            eye,
            sprites: scene.instances().len() as u32,
            time: [time.ticks() as u32, (time.ticks() >> 32) as u32],
            clip_scale: [pixels_per_unit / center[0], -pixels_per_unit / center[1]],
            pixels_per_unit,
            perspective: perspective.into(),
            depth_zero,
            depth_scale: if perspective { depth_one } else { 1.0 } / (depth_one - depth_zero),
            fog_color: view.fog.map_or([0.0; 4], |fog| fog.color.decoded(view.color_space)),
            fog_ramp,
            padding: 0,
            fog_densities,
            atlas_texel: [page.width, page.height].map(|side| 1.0 / side as f32),
        }
    }
}
