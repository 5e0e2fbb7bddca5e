//! What a shape reads its colours from. Shapes are compiled once for each kind.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::look::Look;
use crate::math::Rgba;
use crate::plane::{Outline, Plane};

/// What a sprite shows at one moment: a cell, or a mix of two.
pub(crate) trait Shown: Copy {
    type Source<'a>: Source;

    /// Its texels on one tile of the quad, at one mip level.
    fn source(self, look: &Look, tile: [i32; 2], level: u32) -> Self::Source<'_>;
}

/// Texels that can be sampled.
pub(crate) trait Source {
    /// The plane whose sample positions and units it takes and gives.
    fn plane(&self) -> &Plane;

    /// Where it may not be clear.
    fn outline(&self) -> Outline;

    /// As [`Plane::prefetch`].
    fn prefetch(&self, x: f32, y: f32);

    /// As [`Plane::sample`].
    fn sample<S: Simd>(&self, at: [f32x16<S>; 2], weight_bits: u32, is_linear: bool) -> Rgba<S>;
}

/// The cell that plays.
impl Shown for u32 {
    type Source<'a> = &'a Plane;

    #[inline(always)]
    fn source(self, look: &Look, tile: [i32; 2], level: u32) -> &Plane {
        look.plane(look.cell_in(tile, self), level)
    }
}

impl Source for &Plane {
    #[inline(always)]
    fn plane(&self) -> &Plane {
        self
    }

    #[inline(always)]
    fn outline(&self) -> Outline {
        self.outline
    }

    #[inline(always)]
    fn prefetch(&self, x: f32, y: f32) {
        Plane::prefetch(self, x, y);
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, at: [f32x16<S>; 2], weight_bits: u32, is_linear: bool) -> Rgba<S> {
        Plane::sample(self, at, weight_bits, is_linear)
    }
}
