//! One mip level of one cell, laid out so that a bilinear sample is one 16-byte load.
//!
//! The cell has a border that clamps or wraps, so no read can reach another cell, and each texel
//! is stored together with the one below it. A *sample position* is in subtexels, and is 0 at the
//! centre of the border's first texel.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, u16x32, u32x4, u32x16};
use glam::{Vec2, Vec4};
use kineo_core::{ColorSpace, Image, Sheet};

use crate::math::Rgba;

/// With 7 bits along each axis, a texel's weight fits a signed 16-bit lane.
const SUBTEXEL_BITS: u32 = 7;
pub(crate) const SUBTEXELS: f32 = (1 << SUBTEXEL_BITS) as f32;
/// One texel before the cell and two after it, since a fractional cell may overhang by 1.5.
const BORDER: u32 = 3;
const LAST_CACHE_BYTES: usize = 16 << 20;

pub(crate) struct Plane {
    /// For each texel, [red, green] of it and the one below, then [blue, alpha] likewise.
    /// Never fewer than two.
    pairs: Vec<[u32; 2]>,
    stride: u32,
    /// How many its sheet has.
    cells: u32,
    /// Subtexels of this level for each cell.
    pub(crate) scale: Vec2,
    /// Where the exact cell starts, in subtexels of this level.
    pub(crate) shift: Vec2,
    /// The greatest sample position.
    limit: Vec2,
    pub(crate) outline: Outline,
}

/// An octagon outside which every sample is clear: bounds on a position's x, y, x + y and x − y.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub(crate) least: Vec4,
    pub(crate) most: Vec4,
}

impl Outline {
    pub(crate) const EVERYWHERE: Self = Self { least: Vec4::NEG_INFINITY, most: Vec4::INFINITY };
    const NOWHERE: Self = Self { least: Vec4::INFINITY, most: Vec4::NEG_INFINITY };

    /// Grows to hold every sample that reads the texel at (x, y).
    fn include(&mut self, x: usize, y: u32) {
        let (x, y, reach) = (x as f32, y as f32, Vec4::new(1.0, 1.0, 2.0, 2.0));
        let center = Vec4::new(x, y, x + y, x - y);
        self.least = self.least.min((center - reach) * SUBTEXELS);
        self.most = self.most.max((center + reach) * SUBTEXELS);
    }

    /// Holds every position that is within `slack` of this outline along each axis.
    #[inline(always)]
    pub(crate) fn grown(self, slack: Vec2) -> Self {
        let slack = Vec4::new(slack.x, slack.y, slack.x + slack.y, slack.x + slack.y);
        Self { least: self.least - slack, most: self.most + slack }
    }

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// A bit for each of 16 positions that lies inside.
    #[inline(always)]
    pub(crate) fn holds<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> u32 {
        let (least, most, sum, difference) = (self.least, self.most, x + y, x - y);
        let inside = (x.simd_ge(least.x) & x.simd_le(most.x))
            & (y.simd_ge(least.y) & y.simd_le(most.y))
            & (sum.simd_ge(least.z) & sum.simd_le(most.z))
            & (difference.simd_ge(least.w) & difference.simd_le(most.w));
        inside.to_bitmask() as u32
    }
}

impl Plane {
    pub(crate) fn new(
        sheet: &Sheet,
        cell: u32,
        level: u32,
        space: ColorSpace,
        repeats: [bool; 2],
    ) -> Self {
        let mut image =
            sheet.mips(cell, space).nth(level as usize).expect("the level is the sheet's");
        if space == ColorSpace::Linear {
            store_square_roots(&mut image);
        }
        let (size, full) = (image.size(), sheet.cell_size());
        let (stride, rows) = (size.width + BORDER, size.height + BORDER);
        let mut pairs = Vec::with_capacity((stride * rows) as usize + 1);
        let mut outline = Outline::NOWHERE;
        let (mut upper, mut lower) = (Vec::new(), Vec::new());
        bordered_row(&image, 0, repeats, &mut upper);
        for y in 0..rows {
            bordered_row(&image, y + 1, repeats, &mut lower);
            pairs.extend(upper.iter().zip(&lower).map(|(&upper, &lower)| {
                [upper & 0xffff | lower << 16, upper >> 16 | lower & 0xffff_0000]
            }));
            let is_visible = |&texel: &u32| texel != 0;
            if let Some(first) = upper.iter().position(is_visible) {
                outline.include(first, y);
                outline.include(upper.iter().rposition(is_visible).unwrap_or(first), y);
            }
            std::mem::swap(&mut upper, &mut lower);
        }
        pairs.push([0; 2]);

        let texels = Vec2::new(size.width as f32, size.height as f32);
        let subtexels = texels / Vec2::new(full.width as f32, full.height as f32) * SUBTEXELS;
        Self {
            pairs,
            stride,
            cells: sheet.grid().cells(),
            scale: Vec2::from(sheet.exact_cell_size()) * subtexels,
            shift: Vec2::from(sheet.cell_shift(cell)) * subtexels,
            limit: (texels + 2.0) * SUBTEXELS,
            outline,
        }
    }

    /// The factors that take what [`Plane::sample`] gives to colour and alpha from 0 to 1.
    #[inline(always)]
    pub(crate) fn units(is_linear: bool) -> Vec4 {
        let alpha = 1.0 / (255.0 * SUBTEXELS * SUBTEXELS);
        let color = if is_linear { alpha * 2.0 / 255.0 } else { alpha };
        Vec4::new(color, color, color, alpha)
    }

    /// The nearest sample positions from 0 to `limit`.
    #[inline(always)]
    pub(crate) fn clamp<S: Simd>(&self, [x, y]: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
        [x.max(0.0).min(self.limit.x), y.max(0.0).min(self.limit.y)]
    }

    /// Filters 16 samples. A position outside 0 to `limit` gives some texel of this plane.
    #[inline(always)]
    pub(crate) fn sample<S: Simd>(
        &self,
        at: [f32x16<S>; 2],
        weight_bits: u32,
        is_linear: bool,
    ) -> Rgba<S> {
        let x = at[0].to_int::<i32x16<S>>().cast_unsigned();
        let y = at[1].to_int::<i32x16<S>>().cast_unsigned();
        let [left_rg, left_ba, right_rg, right_ba] =
            self.gather((y >> SUBTEXEL_BITS) * self.stride + (x >> SUBTEXEL_BITS));

        // Each lane holds the weights of the upper and the lower texel, 16 bits each.
        let (across, down) = (x & weight_bits, y & weight_bits);
        let column = (down << 16) - down + (1 << SUBTEXEL_BITS);
        let right = column * across;
        let weights = [((column << SUBTEXEL_BITS) - right).bitcast(), right.bitcast()];
        [
            filter([left_rg & 0xff, right_rg & 0xff], weights, is_linear),
            filter([left_rg >> 8, right_rg >> 8], weights, is_linear),
            filter([left_ba & 0xff, right_ba & 0xff], weights, is_linear),
            filter([left_ba >> 8, right_ba >> 8], weights, false),
        ]
    }

    /// Whether this level of so many `sheets` overflows the cache, so that it pays to ask for texels ahead.
    #[inline(always)]
    pub(crate) fn is_large(&self, sheets: usize) -> bool {
        let bytes = size_of_val(&*self.pairs);
        bytes > 16 << 10 && bytes.saturating_mul(sheets * self.cells as usize) > LAST_CACHE_BYTES
    }

    /// Starts to fetch the cache lines that a block reads around the sample position in its middle.
    #[inline(always)]
    pub(crate) fn prefetch(&self, x: f32, y: f32) {
        let [x, y] = [x, y].map(|position| (position as i32 >> SUBTEXEL_BITS) as usize);
        for row in 0..5 {
            let index = y.wrapping_add(row).wrapping_sub(2).wrapping_mul(self.stride as usize);
            prefetch_index::prefetch_index(&self.pairs, index.wrapping_add(x));
        }
    }

    /// Loads the pair at each index and the next, and gives each of their four words a vector.
    #[inline(always)]
    fn gather<S: Simd>(&self, indices: u32x16<S>) -> [u16x32<S>; 4] {
        let indices = indices.min((self.pairs.len() - 2) as u32);
        let (a, b) = trade::<S, 1, 3>(self.load_four(indices, 0), self.load_four(indices, 1));
        let (c, d) = trade::<S, 1, 3>(self.load_four(indices, 2), self.load_four(indices, 3));
        let ((first, third), (second, fourth)) = (trade::<S, 2, 2>(a, c), trade::<S, 2, 2>(b, d));
        [first.bitcast(), second.bitcast(), third.bitcast(), fourth.bitcast()]
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "one vector clamp takes the place of 16 bounds checks")]
    fn load_four<S: Simd>(&self, indices: u32x16<S>, first: usize) -> u32x16<S> {
        let mut loaded = [u32x4::splat(indices.simd, 0); 4];
        for (lane, loaded) in [first, first + 4, first + 8, first + 12].into_iter().zip(&mut loaded)
        {
            let index = indices[lane] as usize;
            // SAFETY: the one caller, `gather`, has clamped each index to `pairs.len() - 2`.
            let pairs = unsafe { self.pairs.get_unchecked(index..index + 2) };
            *loaded = u32x4::from_slice(indices.simd, pairs.as_flattened());
        }
        loaded[0].combine(loaded[1]).combine(loaded[2].combine(loaded[3]))
    }
}

/// One step of transposing each 128 bits: `a`'s odd runs of `RUN` words trade places with `b`'s even ones.
/// `REST` is 4 − `RUN`. No word leaves its 128 bits, which costs AVX2 twice as much.
#[inline(always)]
fn trade<S: Simd, const RUN: usize, const REST: usize>(
    a: u32x16<S>,
    b: u32x16<S>,
) -> (u32x16<S>, u32x16<S>) {
    let is_even = u32x16::from_fn(a.simd, |lane| (lane & RUN) as u32).simd_eq(0);
    (
        is_even.select(a, b.slide_within_blocks::<REST>(b)),
        is_even.select(a.slide_within_blocks::<RUN>(a), b),
    )
}

/// The weighted sum of one channel of the left and the right pair.
#[inline(always)]
fn filter<S: Simd>(
    mut pairs: [u16x32<S>; 2],
    weights: [i16x32<S>; 2],
    is_square_root: bool,
) -> f32x16<S> {
    if is_square_root {
        // Halved, to fit a signed lane.
        pairs = [(pairs[0] * pairs[0]) >> 1, (pairs[1] * pairs[1]) >> 1];
    }
    let left = pairs[0].cast_signed().pairwise_dot_product(weights[0]);
    (left + pairs[1].cast_signed().pairwise_dot_product(weights[1])).to_float()
}

/// Row `y` of `image` and its border, as packed texels.
fn bordered_row(image: &Image, y: u32, repeats: [bool; 2], row: &mut Vec<u32>) {
    let inside = |bordered: u32, length: u32, repeats: bool| {
        if repeats {
            (bordered + length - 1) % length
        } else {
            bordered.saturating_sub(1).min(length - 1)
        }
    };
    let (width, height) = (image.size().width, image.size().height);
    let texels = image.row(inside(y, height, repeats[1]));
    let border = |x: u32| u32::from_le_bytes(texels[inside(x, width, repeats[0]) as usize]);
    row.clear();
    row.push(border(0));
    row.extend(texels.iter().map(|&texel| u32::from_le_bytes(texel)));
    row.extend([border(width + 1), border(width + 2)]);
}

/// Recodes sRGB as the square root of linear light, which one multiply decodes.
fn store_square_roots(image: &mut Image) {
    static ROOTS: std::sync::LazyLock<[u8; 256]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|byte| {
            (ColorSpace::Linear.decode(byte as f32 / 255.0).sqrt() * 255.0 + 0.5) as u8
        })
    });
    let roots = &*ROOTS;
    for channel in image.pixels_mut().iter_mut().flat_map(|texel| &mut texel[..3]) {
        *channel = roots[usize::from(*channel)];
    }
}
