//! Any sprite: depth, fog, tile and mip level may all change from one pixel to the next.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use glam::{DMat3, Vec2, Vec3, Vec3A, Vec4};
use kineo_core::draw::{COVERAGE_NUDGE, Viewpoint};
use kineo_core::{Filter, FogMode, Wrap};

use crate::batch::Placed;
use crate::blocks::{self, Bounds, Ramp};
use crate::canvas::Canvas;
use crate::look::Look;
use crate::math::{self, Rgba};
use crate::plane::Plane;
use crate::source::{Shown, Source};
use crate::stage::Stage;

#[derive(Clone, Copy)]
pub(crate) struct Projected {
    /// The quad coordinates s and t, the depth, and 1, each divided by the perspective's w.
    ramps: [Ramp; 4],
    tint: [f32; 4],
    look: u32,
    pub(crate) cell: u32,
}

impl Projected {
    /// The shape and its extent in pixels, unless nothing of it can show.
    #[inline(always)]
    pub(crate) fn new(stage: &Stage, sprite: &Placed) -> Option<(Self, [Vec2; 2])> {
        let viewpoint = &stage.viewpoint;
        let extent = extent(viewpoint, sprite)?;
        // In doubles, since a floor may be far larger than the part of it that shows.
        let column = |vector: Vec3A, is_point: f32| {
            let w = f64::from(if viewpoint.perspective { vector.z } else { is_point });
            let scaled = vector.truncate().as_dvec2() * f64::from(viewpoint.pixels_per_unit);
            (scaled + Vec2::from(viewpoint.center).as_dvec2() * w).extend(w)
        };
        let to_pixels = DMat3::from_cols(
            column(sprite.across, 0.0),
            column(sprite.down, 0.0),
            column(sprite.corner, 1.0),
        );
        let rows = to_pixels.try_inverse()?.transpose();
        let depth = rows * Vec3::new(sprite.across.z, sprite.down.z, sprite.corner.z).as_dvec3();
        let ramps = [rows.x_axis, rows.y_axis, depth, rows.z_axis].map(|ramp| ramp.as_vec3());
        Some((
            Self {
                ramps,
                tint: sprite.tint.into(),
                look: sprite.look_index,
                cell: sprite.frame.cell,
            },
            extent,
        ))
    }

    #[inline(always)]
    pub(crate) fn fill<S: Simd>(
        &self,
        simd: S,
        stage: &Stage,
        playing: impl Shown,
        bounds: Bounds,
        canvas: &mut Canvas,
    ) {
        let look = &stage.looks[self.look as usize];
        let Viewpoint { near, far, .. } = stage.viewpoint;
        let ramp_edges = edges(self.ramps, near, far);
        let block_slack = ramp_edges.map(|edge| -blocks::reach(edge));
        let mut pixel_slack = ramp_edges.map(|edge| -edge.truncate().dot(COVERAGE_NUDGE.into()));
        // A quad that lies in the near or far plane shows, whatever the rounding.
        pixel_slack[4..].fill(-1e-6 * near.abs());
        blocks::for_each(
            simd,
            canvas,
            bounds,
            self.ramps,
            #[inline(always)]
            |values| all_at_least(edges(values, near, far), block_slack).to_bitmask() as u32,
            #[inline(always)]
            |canvas, block, values @ [s, t, depth, one]| {
                let mut shown = all_at_least(edges(values, near, far), pixel_slack);
                let w = 1.0 / one;
                let (place, depth) = ([s * w, t * w], depth * w);
                if stage.has_depth {
                    shown = canvas.test_depth(block, shown, depth, look.material.depth_write);
                }
                let footprint = self.squared_footprint(look, place, w);
                if let Some(sample) =
                    Self::sample(look, playing, stage.is_linear, shown, place, footprint)
                {
                    // On the horizon, where nothing shows, depth is infinite.
                    let depth = shown.select(depth, f32x16::splat(simd, 0.0));
                    canvas.blend(
                        block,
                        shown,
                        self.shade(stage, look, sample, depth),
                        stage.has_depth,
                    );
                }
            },
        );
    }

    /// The square of the most texels of level 0 that a step of one pixel passes over.
    #[inline(always)]
    fn squared_footprint<S: Simd>(
        &self,
        look: &Look,
        [s, t]: [f32x16<S>; 2],
        w: f32x16<S>,
    ) -> f32x16<S> {
        let ([ramp_s, ramp_t, _, ramp_one], texels) = (self.ramps, look.texels_per_quad);
        let mut longest = f32x16::splat(w.simd, 0.0);
        for axis in 0..2 {
            let across = s.mul_sub(ramp_one[axis] * texels.x, ramp_s[axis] * texels.x);
            let down = t.mul_sub(ramp_one[axis] * texels.y, ramp_t[axis] * texels.y);
            longest = longest.max(across.mul_add(across, down * down));
        }
        longest * w * w
    }

    /// The texels at each `place` on the quad, in the plane's units, unless all are sure to be clear.
    ///
    /// Each round serves the pixels that read one plane. Nearly always, that is all of them.
    #[inline(always)]
    fn sample<S: Simd>(
        look: &Look,
        playing: impl Shown,
        is_linear: bool,
        shown: mask32x16<S>,
        place: [f32x16<S>; 2],
        squared_footprint: f32x16<S>,
    ) -> Option<Rgba<S>> {
        let simd = squared_footprint.simd;
        let zero = f32x16::splat(simd, 0.0);
        let ([tile_x, in_tile_x], [tile_y, in_tile_y]) =
            (tile_of(look, place, 0), tile_of(look, place, 1));
        let (mut levels, coarser_share) = levels_of(look, squared_footprint);
        // A trilinear pixel stays pending, with the weight that is left, for its coarser level.
        let (mut weights, mut later) = (1.0 - coarser_share, coarser_share);
        let (mut sum, mut is_clear, mut pending) = ([zero; 4], true, shown);
        while pending.any_true() {
            let lane = pending.to_bitmask().trailing_zeros() as usize % 16;
            let mut served = pending & levels.simd_eq(levels[lane]);
            if look.material.wrap == Wrap::Sheet {
                served &= tile_x.simd_eq(tile_x[lane]) & tile_y.simd_eq(tile_y[lane]);
            }
            let tile = [tile_x[lane] as i32, tile_y[lane] as i32];
            let source = playing.source(look, tile, levels[lane] as u32);
            let plane = source.plane();
            let start = plane.shift + look.sample_offset;
            let [x, y] = plane.clamp([
                in_tile_x.mul_add(plane.scale.x, start.x),
                in_tile_y.mul_add(plane.scale.y, start.y),
            ]);
            if source.outline().holds(x, y) & served.to_bitmask() as u32 != 0 {
                let sample = source.sample([x, y], look.weight_bits, is_linear);
                for (sum, sample) in sum.iter_mut().zip(sample) {
                    *sum = sample.mul_add(served.select(weights, zero), *sum);
                }
                is_clear = false;
            }
            pending &= !served | later.simd_gt(0.0);
            levels = served.select(levels + 1, levels);
            (weights, later) = (served.select(later, weights), served.select(zero, later));
        }
        (!is_clear).then_some(sum)
    }

    /// Tints and fogs a sample.
    #[inline(always)]
    fn shade<S: Simd>(
        &self,
        stage: &Stage,
        look: &Look,
        sample: Rgba<S>,
        depth: f32x16<S>,
    ) -> Rgba<S> {
        let gain = Vec4::from(self.tint).with_w(1.0) * Plane::units(stage.is_linear);
        let alpha = sample[3] * gain.w;
        let mut opacity = f32x16::splat(depth.simd, self.tint[3]);
        if self.tint[3] > 1.0 {
            opacity = opacity.min(1.0 / alpha);
        }
        let alpha = alpha * opacity * look.cover;
        let kept = kept_by_fog(stage, depth);
        let (own, fogged) = (opacity * kept, alpha * (1.0 - kept));
        let mut color = [alpha; 4];
        for channel in 0..3 {
            color[channel] =
                (sample[channel] * gain[channel]).mul_add(own, fogged * stage.fog_color[channel]);
        }
        color
    }
}

/// Six functions that are all positive on the part of the quad between the near and far planes.
#[inline(always)]
fn edges<T>([s, t, depth, one]: [T; 4], near: f32, far: f32) -> [T; 6]
where
    T: Copy + std::ops::Sub<Output = T> + std::ops::Mul<f32, Output = T>,
{
    [s, t, one - s, one - t, depth - one * near, one * far - depth]
}

#[inline(always)]
fn all_at_least<S: Simd>(values: [f32x16<S>; 6], least: [f32; 6]) -> mask32x16<S> {
    let mut all = values[0].simd_ge(least[0]);
    for index in 1..6 {
        all &= values[index].simd_ge(least[index]);
    }
    all
}

/// Along one axis, each pixel's tile and its place in that tile.
#[inline(always)]
fn tile_of<S: Simd>(look: &Look, place: [f32x16<S>; 2], axis: usize) -> [f32x16<S>; 2] {
    let tiling = &look.tiling;
    let in_cells = place[axis].mul_add(tiling.scale[axis], tiling.origin[axis]);
    let tile = in_cells.floor().max_precise(0.0).min((tiling.tiles[axis] - 1) as f32);
    [tile, in_cells - tile]
}

/// Each pixel's mip level, and the share of it that comes from the next one.
#[inline(always)]
fn levels_of<S: Simd>(look: &Look, squared_footprint: f32x16<S>) -> (i32x16<S>, f32x16<S>) {
    if look.material.filter == Filter::Trilinear {
        let level =
            (math::log2(squared_footprint) * 0.5 - 0.0001).max(0.0).min(look.last_level as f32);
        (level.floor().to_int(), level - level.floor())
    } else {
        let level = math::nearest_level(squared_footprint.bitcast::<i32x16<S>>());
        (level.max(0).min(look.last_level as i32), f32x16::splat(level.simd, 0.0))
    }
}

/// [`kineo_core::Fog::kept`] for 16 depths.
#[inline(always)]
fn kept_by_fog<S: Simd>(stage: &Stage, depth: f32x16<S>) -> f32x16<S> {
    use std::f32::consts::LOG2_E;
    match stage.scene.view().fog.map(|fog| fog.mode) {
        None => f32x16::splat(depth.simd, 1.0),
        Some(FogMode::Linear { start, end }) => {
            ((end - depth) * (end - start).recip()).max(0.0).min(1.0)
        }
        Some(FogMode::Exp { density }) => math::exp2(depth.max(0.0) * (-density * LOG2_E)),
        Some(FogMode::Exp2 { density }) => {
            math::exp2(depth * depth * (-density * density * LOG2_E))
        }
    }
}

/// The least and greatest pixel of the part of the quad that is past the near plane.
#[inline(always)]
fn extent(viewpoint: &Viewpoint, sprite: &Placed) -> Option<[Vec2; 2]> {
    let Placed { corner, across, down, .. } = *sprite;
    let corners = [corner, corner + across, corner + across + down, corner + down];
    if corners.iter().all(|corner| corner.z > viewpoint.far) {
        return None;
    }
    let (mut least, mut most) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    let mut include = |point: Vec3A| {
        let w = if viewpoint.perspective { point.z } else { 1.0 };
        let pixel =
            point.truncate() * (viewpoint.pixels_per_unit / w) + Vec2::from(viewpoint.center);
        (least, most) = (least.min(pixel), most.max(pixel));
    };
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % 4];
        if from.z >= viewpoint.near {
            include(from);
        }
        if (from.z >= viewpoint.near) != (to.z >= viewpoint.near) {
            include(
                from.lerp(to, (viewpoint.near - from.z) / (to.z - from.z)).with_z(viewpoint.near),
            );
        }
    }
    Some([least, most])
}
