//! One tile's pixels while it is drawn: premultiplied floats, small enough to stay in the cache.
//!
//! Sprites are laid under those in front, so that a block is done once nothing more can show in it.
//! Depth is written back to front, so a scene that has any is laid over instead.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use kineo_core::draw::DEPTH_TOLERANCE;

use crate::blocks::SIDE;
use crate::math::{self, Rgba};

/// A tile's size in blocks.
pub(crate) const TILE: [u32; 2] = [u64::BITS, 16];
const BLOCKS: usize = (TILE[0] * TILE[1]) as usize;

/// One number for each pixel of a block, filling one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f32; 16]);

/// Blocks are addressed by their column and row in the whole picture.
#[derive(Default)]
pub(crate) struct Canvas {
    colors: Vec<[Lanes; 4]>,
    depths: Vec<Lanes>,
    /// For each row, a bit for each block that is done. Spare rows let any group be read whole.
    done: [u64; (TILE[1] + SIDE) as usize],
    /// The alpha that hides what is behind.
    opaque: f32,
}

#[inline(always)]
fn index([column, row]: [u32; 2]) -> usize {
    (row % TILE[1] * TILE[0] + column % TILE[0]) as usize
}

impl Canvas {
    #[inline(always)]
    pub(crate) fn clear(&mut self, opaque: f32, has_depth: bool) {
        self.colors.clear();
        self.colors.resize(BLOCKS, [Lanes([0.0; 16]); 4]);
        self.done.fill(0);
        self.opaque = opaque;
        if has_depth {
            self.depths.clear();
            self.depths.resize(BLOCKS, Lanes([f32::INFINITY; 16]));
        }
    }

    /// Those `covered` pixels that nothing hides at `depth`, which is stored for them if it `writes`.
    #[inline(always)]
    pub(crate) fn test_depth<S: Simd>(
        &mut self,
        block: [u32; 2],
        covered: mask32x16<S>,
        depth: f32x16<S>,
        writes: bool,
    ) -> mask32x16<S> {
        let lanes = &mut self.depths[index(block)].0;
        let stored = f32x16::load_array_ref(depth.simd, lanes);
        let shown = covered & depth.simd_le(stored);
        if writes {
            // The `min` changes nothing, but keeps this from becoming a masked store.
            shown
                .select(depth.abs().mul_add(DEPTH_TOLERANCE, depth), stored)
                .min(f32::MAX)
                .store_array(lanes);
        }
        shown
    }

    /// A bit for each block that is done, of the 4×4 that start at this one.
    #[inline(always)]
    pub(crate) fn done_from(&self, [column, row]: [u32; 2]) -> u32 {
        let rows = &self.done[(row % TILE[1]) as usize..][..SIDE as usize];
        let bits = |row: &u64| (row >> (column % TILE[0])) as u32 & 0xf;
        rows.iter().rev().fold(0, |group, row| group << SIDE | bits(row))
    }

    /// Adds premultiplied `color` to the `shown` pixels of a block. It must be finite in the others too.
    #[inline(always)]
    pub(crate) fn blend<S: Simd>(
        &mut self,
        block: [u32; 2],
        shown: mask32x16<S>,
        color: Rgba<S>,
        has_depth: bool,
    ) {
        if has_depth {
            self.lay_over(block, shown, color)
        } else {
            self.lay_under(block, shown, color)
        }
    }

    #[inline(always)]
    fn lay_under<S: Simd>(&mut self, block: [u32; 2], shown: mask32x16<S>, color: Rgba<S>) {
        let (simd, lanes) = (color[0].simd, &mut self.colors[index(block)]);
        let alpha = f32x16::load_array_ref(simd, &lanes[3].0);
        let seen = shown.select(1.0 - alpha, f32x16::splat(simd, 0.0));
        for (Lanes(lanes), color) in lanes.iter_mut().zip(color) {
            color.mul_add(seen, f32x16::load_array_ref(simd, lanes)).store_array(lanes);
        }
        let is_done = color[3].mul_add(seen, alpha).simd_ge(self.opaque).all_true();
        self.done[(block[1] % TILE[1]) as usize] |= u64::from(is_done) << (block[0] % TILE[0]);
    }

    #[inline(always)]
    fn lay_over<S: Simd>(&mut self, block: [u32; 2], shown: mask32x16<S>, mut color: Rgba<S>) {
        // The colour is masked and not the store, since AMD's masked AVX2 stores are very slow.
        let zero = f32x16::splat(color[0].simd, 0.0);
        for channel in &mut color {
            *channel = shown.select(*channel, zero);
        }
        let kept = 1.0 - color[3];
        for (Lanes(lanes), color) in self.colors[index(block)].iter_mut().zip(color) {
            let behind = f32x16::load_array_ref(color.simd, lanes);
            behind.mul_add(kept, color).store_array(lanes);
        }
    }

    /// A block's colour over `background`.
    #[inline(always)]
    pub(crate) fn color<S: Simd>(&self, block: [u32; 2], mut background: Rgba<S>) -> Rgba<S> {
        let (simd, lanes) = (background[0].simd, &self.colors[index(block)]);
        let seen = 1.0 - f32x16::load_array_ref(simd, &lanes[3].0);
        for (color, Lanes(lanes)) in background.iter_mut().zip(lanes) {
            *color = color.mul_add(seen, f32x16::load_array_ref(simd, lanes));
        }
        background
    }
}

/// A drawn block as rows of 8-bit sRGB pixels with straight alpha.
#[inline(always)]
pub(crate) fn resolve<S: Simd>(
    [red, green, blue, alpha]: Rgba<S>,
    is_linear: bool,
) -> [[[u8; 4]; 4]; 4] {
    // Light that was added over nothing needs alpha to carry it.
    let alpha = alpha.max(red).max(green.max(blue)).min(1.0);
    let to_straight = 1.0 / alpha.max(1e-6);
    let mut packed = to_byte(alpha);
    for channel in [blue, green, red] {
        let straight = (channel * to_straight).max(0.0).min(1.0);
        packed =
            packed << 8 | to_byte(if is_linear { math::encode_srgb(straight) } else { straight });
    }
    bytemuck::cast(packed.to_array())
}

#[inline(always)]
fn to_byte<S: Simd>(value: f32x16<S>) -> i32x16<S> {
    value.mul_add(255.0, 0.5).to_int()
}
