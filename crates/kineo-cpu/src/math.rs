//! Functions of 16 floats at once. The polynomials are least-squares fits at Chebyshev nodes.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

/// Red, green, blue and alpha of a block's 16 pixels.
pub(crate) type Rgba<S> = [f32x16<S>; 4];

const MANTISSA_BITS: u32 = 23;
const MANTISSA: i32 = (1 << MANTISSA_BITS) - 1;
const EXPONENT_BIAS: i32 = 127;

/// The coefficients run from the constant up.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// 2 to the power of `x`, which is 0 or less, within 0.011%.
#[inline(always)]
pub(crate) fn exp2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Far below a step of 8 bits, and far above subnormal numbers, which are slow.
    let x = x.max(-40.0);
    let whole = x.floor();
    let power = (whole.to_int::<i32x16<S>>() + EXPONENT_BIAS) << MANTISSA_BITS;
    polynomial(x - whole, [0.999_896_7, 0.696_390_5, 0.224_516_3, 0.079_085_7])
        * power.bitcast::<f32x16<S>>()
}

/// The base-2 logarithm of `x`, which is 0 or more, within 0.0001.
#[inline(always)]
pub(crate) fn log2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits: i32x16<S> = x.bitcast();
    let whole: f32x16<S> = ((bits >> MANTISSA_BITS) - EXPONENT_BIAS).to_float();
    let mantissa: f32x16<S> = (bits & MANTISSA | EXPONENT_BIAS << MANTISSA_BITS).bitcast();
    whole
        + polynomial(
            mantissa - 1.0,
            [0.000_100_2, 1.437_302, -0.672_934_2, 0.315_467_6, -0.080_010_9],
        )
}

/// OpenGL's nearest mip level, ⌈log₂ ρ − ½⌉, from the bits of the float ρ². It may be negative.
#[inline(always)]
pub(crate) fn nearest_level<Bits>(squared_footprint: Bits) -> Bits
where
    Bits: std::ops::Add<i32, Output = Bits> + std::ops::Shr<u32, Output = Bits>,
{
    (squared_footprint + (MANTISSA - (EXPONENT_BIAS << MANTISSA_BITS))) >> (MANTISSA_BITS + 1)
}

/// Linear light from 0 to 1 as sRGB, within 0.011 of an 8-bit step.
#[inline(always)]
pub(crate) fn encode_srgb<S: Simd>(light: f32x16<S>) -> f32x16<S> {
    let curve = [-0.064_843_8, 0.198_040_8, 1.117_347, -0.329_371_9, 0.078_855_8];
    light.simd_le(0.003_130_8).select(light * 12.92, polynomial(light.sqrt().sqrt(), curve))
}
