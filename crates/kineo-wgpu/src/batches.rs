//! Splits the drawing order where written depth can hide a later sprite.
//!
//! A sprite tests its true depth but writes one a little further back, so that quads in one plane
//! draw in order. One draw can't do both. So a batch is drawn twice, for colour and then for depth,
//! which is exact as long as none of its sprites hides a later one of the same batch.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use kineo_core::Scene;
use kineo_core::draw::{DEPTH_TOLERANCE, Quad, Viewpoint};

/// Sprites that are drawn together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Batch {
    /// Places in the drawing order.
    pub sprites: Range<u32>,
    pub writes_depth: bool,
}

/// The picture is watched for overlaps in this many tiles across and down.
const TILES: u32 = 64;

/// The batches of a scene in which some sprites write depth.
pub(crate) fn split(scene: &Scene, order: &[u32], viewpoint: &Viewpoint) -> Vec<Batch> {
    let mut batches = Vec::new();
    let mut open = Batch { sprites: 0..0, writes_depth: false };
    // For each tile, the nearest depth that the open batch has yet to write.
    let mut pending = vec![f32::INFINITY; (TILES * TILES) as usize];
    for (place, &index) in (0..).zip(order) {
        let instance = &scene.instances()[index as usize];
        let material = scene.flipbooks()[instance.flipbook as usize].material();
        if let Some(bounds) = Bounds::of(viewpoint.quad(instance, material.pivot), viewpoint) {
            if bounds.rows().any(|row| pending[row].iter().any(|&depth| depth < bounds.furthest)) {
                let next = Batch { sprites: place..place, writes_depth: false };
                batches.push(std::mem::replace(&mut open, next));
                pending.fill(f32::INFINITY);
            }
            if material.depth_write {
                open.writes_depth = true;
                let written = bounds.nearest + bounds.nearest.abs() * DEPTH_TOLERANCE;
                bounds.rows().flatten().for_each(|tile| pending[tile] = pending[tile].min(written));
            }
        }
        open.sprites.end = place + 1;
    }
    batches.push(open);
    batches
}

/// The tiles and depths that a quad may reach.
struct Bounds {
    first_tile: UVec2,
    last_tile: UVec2,
    nearest: f32,
    furthest: f32,
}

impl Bounds {
    /// `None` for a quad that is out of sight.
    fn of(quad: Quad, viewpoint: &Viewpoint) -> Option<Self> {
        let [corner, across, down] = [quad.corner, quad.across, quad.down].map(Vec3::from);
        let corners = [corner, corner + across, corner + down, corner + across + down];
        // x and y run from −1 to 1 over the picture.
        let scale = viewpoint.pixels_per_unit / Vec2::from(viewpoint.center);
        let projected = corners.map(|point| {
            let w = if viewpoint.perspective { point.z } else { 1.0 };
            (point.xy() * scale / w).extend(point.z)
        });
        let mut least = projected.into_iter().fold(Vec3::INFINITY, Vec3::min);
        let mut most = projected.into_iter().fold(Vec3::NEG_INFINITY, Vec3::max);
        if viewpoint.perspective && least.z <= 0.0 {
            // It passes behind the eye, so its corners don't bound it.
            (least, most) = (Vec2::NEG_ONE.extend(least.z), Vec2::ONE.extend(most.z));
        }
        let in_sight = least.cmple(Vec2::ONE.extend(viewpoint.far)).all()
            && most.cmpge(Vec2::NEG_ONE.extend(viewpoint.near)).all();
        let tile = |point: Vec3| {
            ((point.xy() + 1.0) * (TILES / 2) as f32).as_uvec2().min(UVec2::splat(TILES - 1))
        };
        in_sight.then(|| Self {
            first_tile: tile(least),
            last_tile: tile(most),
            nearest: least.z,
            furthest: most.z,
        })
    }

    /// The indices of its tiles, row by row.
    fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        let [left, right] = [self.first_tile.x, self.last_tile.x + 1];
        (self.first_tile.y..=self.last_tile.y)
            .map(move |row| (row * TILES + left) as usize..(row * TILES + right) as usize)
    }
}
