//! The common sprite: a parallelogram at one depth, which reads one mip level of one tile.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec4, Vec4Swizzles};
use kineo_core::Filter;
use kineo_core::draw::COVERAGE_NUDGE;

use crate::batch::Placed;
use crate::blocks::{self, Bounds, Ramp};
use crate::canvas::Canvas;
use crate::math;
use crate::plane::{Outline, Plane};
use crate::source::{Shown, Source};
use crate::stage::Stage;

#[derive(Clone, Copy)]
pub(crate) struct Flat {
    /// The sample position's x and y.
    ramps: [Ramp; 2],
    /// The sample positions of the pixels that it covers, with the greatest left out.
    least: Vec2,
    most: Vec2,
    /// Takes a sample to tinted, premultiplied colour, less what fog takes away.
    gain: [f32; 4],
    /// The share of its colour that is the fog's.
    fog: f32,
    depth: f32,
    look: u32,
    cell: u16,
    level: u8,
}

impl Flat {
    #[inline(always)]
    pub(crate) fn suits(stage: &Stage, sprite: &Placed) -> bool {
        let (look, depth, viewpoint) = (sprite.look, sprite.corner.z, &stage.viewpoint);
        let slant = sprite.across.z.abs() + sprite.down.z.abs();
        let depth_is_uniform = slant <= 1e-6 * depth.abs();
        let depth_is_unused = !viewpoint.perspective
            && !stage.needs_depth
            && depth - slant >= viewpoint.near
            && depth + slant <= viewpoint.far;
        (depth_is_uniform || depth_is_unused)
            && look.tiling.tiles == [1, 1]
            && look.texels_per_quad.abs().min_element() >= 1.0
            && look.material.filter != Filter::Trilinear
            && sprite.tint.w <= 1.0
    }

    /// The shape and its extent in pixels, unless nothing of it can show.
    #[inline(always)]
    pub(crate) fn new(
        stage: &Stage,
        sprite: &Placed,
        shown: impl Shown,
    ) -> Option<(Self, [Vec2; 2])> {
        let (look, depth, viewpoint) = (sprite.look, sprite.corner.z, &stage.viewpoint);
        let pixels = viewpoint.pixels_per_unit / if viewpoint.perspective { depth } else { 1.0 };
        let corner = sprite.corner.truncate() * pixels + Vec2::from(viewpoint.center);
        let (across, down) = (sprite.across.truncate() * pixels, sprite.down.truncate() * pixels);
        let area = across.perp_dot(down);
        if !(viewpoint.near..=viewpoint.far).contains(&depth) || area.abs() < 1e-9 {
            return None;
        }
        // How quad coordinates change for a pixel to the right, and for a pixel down.
        let slopes = Vec4::new(down.y, -across.y, -down.x, across.x) / area;
        let footprint = slopes * look.texels_per_quad.extend(0.0).extend(0.0).xyxy();
        let squared = footprint.xy().length_squared().max(footprint.zw().length_squared());
        let level =
            math::nearest_level(squared.to_bits().cast_signed()).clamp(0, look.last_level as i32);
        let source = shown.source(look, [0, 0], level as u32);
        let plane = source.plane();

        // The sample position at the quad's corner, and how far it moves to the opposite one.
        let start = Vec2::from(look.tiling.origin) * plane.scale + plane.shift + look.sample_offset;
        let span = Vec2::from(look.tiling.scale) * plane.scale;
        let (per_x, per_y) = (slopes.xy() * span, slopes.zw() * span);
        let at_origin = start - per_x * corner.x - per_y * corner.y;
        let first = start - per_x * COVERAGE_NUDGE[0] - per_y * COVERAGE_NUDGE[1];
        let outline = outline_of(&source, look.material.depth_write);
        let least = first.min(first + span).max(outline.least.xy()).max(Vec2::ZERO);
        let most = first.max(first + span).min(outline.most.xy());
        if !least.cmplt(most).all() {
            return None;
        }

        let (middle, half) = (((least + most) * 0.5 - start) / span, (most - least) * 0.5 / span);
        let center = corner + across * middle.x + down * middle.y;
        let radius = (across * half.x).abs() + (down * half.y).abs();
        let kept = stage.scene.view().fog.map_or(1.0, |fog| fog.kept(depth));
        let tint = (sprite.tint.xyz() * kept).extend(look.cover) * sprite.tint.w;
        let shape = Self {
            ramps: [
                Ramp::new(per_x.x, per_y.x, at_origin.x),
                Ramp::new(per_x.y, per_y.y, at_origin.y),
            ],
            least,
            most,
            gain: (tint * Plane::units(stage.is_linear)).into(),
            fog: 1.0 - kept,
            depth,
            look: sprite.look_index,
            cell: sprite.frame.cell as u16,
            level: level as u8,
        };
        Some((shape, [center - radius, center + radius]))
    }

    /// The cell that plays.
    #[inline(always)]
    pub(crate) fn cell(&self) -> u32 {
        self.cell.into()
    }

    #[inline(always)]
    pub(crate) fn fill<S: Simd, const LINEAR: bool, const DEPTH: bool>(
        &self,
        simd: S,
        stage: &Stage,
        shown: impl Shown,
        bounds: Bounds,
        canvas: &mut Canvas,
    ) {
        let Self { ramps: [ramp_x, ramp_y], least, most, gain, .. } = *self;
        let look = &stage.looks[self.look as usize];
        let source = shown.source(look, [0, 0], self.level.into());
        let (weight_bits, writes_depth) = (look.weight_bits, look.material.depth_write);
        let fog = Vec4::from(stage.fog_color) * self.fog;

        let outline = outline_of(&source, writes_depth);
        let reach =
            Vec4::from([ramp_x, ramp_y, ramp_x + ramp_y, ramp_x - ramp_y].map(blocks::reach));
        let touched = Outline {
            least: outline.least.with_xy(least) - reach,
            most: outline.most.with_xy(most) + reach,
        };
        if source.plane().is_large(stage.looks.len()) {
            // Drawing stalls on a few cache misses at a time. A pass ahead has them all overlap.
            blocks::for_each(
                simd,
                canvas,
                bounds,
                self.ramps,
                #[inline(always)]
                |[x, y]| touched.holds(x, y),
                #[inline(always)]
                |_, _, [x, y]| source.prefetch(x[blocks::MIDDLE_LANE], y[blocks::MIDDLE_LANE]),
            );
        }
        blocks::for_each(
            simd,
            canvas,
            bounds,
            self.ramps,
            #[inline(always)]
            |[x, y]| touched.holds(x, y),
            #[inline(always)]
            |canvas, block, [x, y]| {
                let mut shown =
                    x.simd_ge(least.x) & x.simd_lt(most.x) & y.simd_ge(least.y) & y.simd_lt(most.y);
                if DEPTH && stage.has_depth {
                    shown = canvas.test_depth(
                        block,
                        shown,
                        f32x16::splat(simd, self.depth),
                        writes_depth,
                    );
                }
                let mut color = source.sample([x, y], weight_bits, LINEAR);
                color[3] *= gain[3];
                for channel in 0..3 {
                    color[channel] *= gain[channel];
                    if DEPTH {
                        color[channel] = color[3].mul_add(fog[channel], color[channel]);
                    }
                }
                canvas.blend(block, shown, color, DEPTH && stage.has_depth);
            },
        );
    }
}

/// Where the sprite has any effect. Clear texels write depth too.
#[inline(always)]
fn outline_of(source: &impl Source, writes_depth: bool) -> Outline {
    if writes_depth { Outline::EVERYWHERE } else { source.outline() }
}
