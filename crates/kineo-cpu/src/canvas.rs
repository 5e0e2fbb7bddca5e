//! One tile's pixels while it is drawn: premultiplied floats, small enough to stay in the cache.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use kineo_core::draw::DEPTH_TOLERANCE;

use crate::math::{self, Rgba};

/// A tile's size in blocks.
pub(crate) const TILE: [u32; 2] = [64, 16];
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
}

#[inline(always)]
fn index([column, row]: [u32; 2]) -> usize {
    (row % TILE[1] * TILE[0] + column % TILE[0]) as usize
}

impl Canvas {
    #[inline(always)]
    pub(crate) fn clear(&mut self, background: [f32; 4], has_depth: bool) {
        self.colors.clear();
        self.colors.resize(BLOCKS, background.map(|channel| Lanes([channel; 16])));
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

    /// Lays premultiplied `color` over the `shown` pixels of a block.
    #[inline(always)]
    pub(crate) fn blend<S: Simd>(
        &mut self,
        block: [u32; 2],
        shown: mask32x16<S>,
        mut color: Rgba<S>,
    ) {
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

    #[inline(always)]
    pub(crate) fn color<S: Simd>(&self, simd: S, block: [u32; 2]) -> Rgba<S> {
        let [red, green, blue, alpha] = &self.colors[index(block)];
        [
            f32x16::load_array_ref(simd, &red.0),
            f32x16::load_array_ref(simd, &green.0),
            f32x16::load_array_ref(simd, &blue.0),
            f32x16::load_array_ref(simd, &alpha.0),
        ]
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
