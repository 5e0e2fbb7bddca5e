//! Finds the 4×4-pixel blocks that a shape may touch, testing 16 blocks at a time.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};
use kineo_core::Size;

use crate::canvas::Canvas;

/// Pixels along a block's side, and blocks along the side of a group that is tested together.
pub(crate) const SIDE: u32 = 4;
/// One of the four pixels in a block's middle.
pub(crate) const MIDDLE_LANE: usize = 5;
const LANE_X: [f32; 16] = [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
const LANE_Y: [f32; 16] = [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];

/// A function of a pixel's position: `x · self.x + y · self.y + self.z`.
pub(crate) type Ramp = Vec3;

/// The most that `ramp` differs, over a block's pixels, from its value in the block's middle.
#[inline(always)]
pub(crate) fn reach(ramp: Ramp) -> f32 {
    // A little over 1.5 pixels, for the coverage nudge and for rounding.
    1.52 * (ramp.x.abs() + ramp.y.abs())
}

/// A rectangle of the picture's blocks, with both corners included.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) first: [u16; 2],
    pub(crate) last: [u16; 2],
}

impl Bounds {
    /// The blocks with a pixel centre between `least` and `most`, if a picture of `size` has any.
    #[inline(always)]
    pub(crate) fn around(least: Vec2, most: Vec2, size: Size) -> Option<Self> {
        let first = (least - 0.52).ceil().max(Vec2::ZERO);
        let last =
            (most - 0.48).floor().min(Vec2::new(size.width as f32, size.height as f32) - 1.0);
        let block = |pixel: Vec2| [pixel.x as u16 / SIDE as u16, pixel.y as u16 / SIDE as u16];
        first.cmple(last).all().then(|| Self { first: block(first), last: block(last) })
    }

    #[inline(always)]
    pub(crate) fn within(self, other: Self) -> Self {
        Self {
            first: [self.first[0].max(other.first[0]), self.first[1].max(other.first[1])],
            last: [self.last[0].min(other.last[0]), self.last[1].min(other.last[1])],
        }
    }
}

/// Visits each block of `bounds` that `may_touch` picks, unless the canvas is done there.
///
/// `may_touch` gets the ramps' values in the middles of 16 blocks, and returns a bit for each.
/// `visit` gets a block's column and row, and the ramps' values at its pixels' centres.
#[inline(always)]
pub(crate) fn for_each<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas,
    bounds: Bounds,
    ramps: [Ramp; N],
    may_touch: impl Fn([f32x16<S>; N]) -> u32,
    mut visit: impl FnMut(&mut Canvas, [u32; 2], [f32x16<S>; N]),
) {
    let (lane_x, lane_y) = (f32x16::simd_from(simd, LANE_X), f32x16::simd_from(simd, LANE_Y));
    let mut from_middle = [lane_x; N];
    for (offsets, ramp) in from_middle.iter_mut().zip(ramps) {
        *offsets = (lane_x - 1.5).mul_add(ramp.x, (lane_y - 1.5) * ramp.y);
    }
    let ([left, mut y], [right, bottom]) =
        (bounds.first.map(u32::from), bounds.last.map(u32::from));
    while y <= bottom {
        let rows = 0xffff >> (SIDE * (y + SIDE - 1).saturating_sub(bottom));
        let middle_y = (lane_y + (y as f32 + 0.5)) * SIDE as f32;
        let mut next_x = left;
        while next_x <= right {
            let x = next_x;
            next_x += SIDE;
            let columns = 0x1111 * (0xf >> (x + SIDE - 1).saturating_sub(right));
            let open = rows & columns & !canvas.done_from([x, y]);
            if open == 0 {
                continue;
            }
            let middle_x = (lane_x + (x as f32 + 0.5)) * SIDE as f32;
            let mut middles = from_middle;
            for (middle, ramp) in middles.iter_mut().zip(ramps) {
                *middle = middle_x.mul_add(ramp.x, middle_y.mul_add(ramp.y, ramp.z));
            }
            let mut picked = may_touch(middles) & open;
            while picked != 0 {
                let lane = picked.trailing_zeros() % 16;
                picked &= picked - 1;
                let mut values = from_middle;
                for (value, middle) in values.iter_mut().zip(&middles) {
                    *value += middle[lane as usize];
                }
                visit(canvas, [x + lane % SIDE, y + lane / SIDE], values);
            }
        }
        y += SIDE;
    }
}
