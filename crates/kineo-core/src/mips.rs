//! Premultiplying and box-filtering 8-bit texels, in either colour space.

use std::sync::LazyLock;

use glam::Vec4;

use crate::{ColorSpace, Image, Size};

pub(crate) fn size_at(largest: Size, level: u32) -> Size {
    Size::new((largest.width >> level).max(1), (largest.height >> level).max(1))
}

pub(crate) fn premultiply(mut image: Image, space: ColorSpace) -> Image {
    match space {
        ColorSpace::Gamma => {
            for texel in image.pixels_mut() {
                *texel = premultiply_stored(*texel);
            }
        }
        ColorSpace::Linear => {
            let codec = Codec::of(space);
            for texel in image.pixels_mut().iter_mut().filter(|texel| texel[3] != 255) {
                let value = codec.decode(*texel);
                *texel = codec.encode((value.truncate() * value.w).extend(value.w));
            }
        }
    }
    image
}

/// round(channel · alpha / 255), on two channels at a time.
#[inline]
fn premultiply_stored(texel: [u8; 4]) -> [u8; 4] {
    let packed = u32::from_le_bytes(texel);
    let scale = |pair: u32| {
        let product = (pair & EVEN_BYTES) * (packed >> 24) + 0x0080_0080;
        (product + (product >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES
    };
    (scale(packed) | scale(packed >> 8 | 0x00ff_0000) << 8).to_le_bytes()
}

const EVEN_BYTES: u32 = 0x00ff_00ff;

/// The next mip level: each texel is the mean of the area of `image` that it covers.
pub(crate) fn halve(image: &Image, space: ColorSpace) -> Image {
    let size = image.size();
    if space == ColorSpace::Gamma && size.width.is_multiple_of(2) && size.height.is_multiple_of(2) {
        return halve_stored(image);
    }
    let codec = Codec::of(space);
    let mut half = Image::transparent(size_at(size, 1));
    let mut sums = vec![Vec4::ZERO; size.width as usize];
    for y in 0..half.size().height {
        sums.fill(Vec4::ZERO);
        for (row, weight) in footprint(y, size.height) {
            for (sum, &texel) in sums.iter_mut().zip(image.row(row)) {
                *sum += codec.decode(texel) * weight;
            }
        }
        for (x, texel) in (0..).zip(half.row_mut(y)) {
            let parts = footprint(x, size.width).map(|(x, weight)| sums[x as usize] * weight);
            *texel = codec.encode(parts.sum());
        }
    }
    half
}

/// The texels that texel `index` of the next level covers along a side of `length`, with weights.
#[inline]
fn footprint(index: u32, length: u32) -> impl Iterator<Item = (u32, f32)> {
    let weights = match length {
        1 => [1.0, 0.0, 0.0],
        _ if length.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [length / 2 - index, length / 2, index + 1].map(|part| part as f32 / length as f32),
    };
    (2 * index..).zip(weights).filter(|&(_, weight)| weight > 0.0)
}

/// [`halve`] for its common case, in integers.
fn halve_stored(image: &Image) -> Image {
    let mut half = Image::transparent(size_at(image.size(), 1));
    for y in 0..half.size().height {
        let [upper, lower] = [2 * y, 2 * y + 1].map(|y| image.row(y).as_chunks::<2>().0);
        for ((texel, &[a, b]), &[c, d]) in half.row_mut(y).iter_mut().zip(upper).zip(lower) {
            let mean = |shift: u32| {
                let pairs = [a, b, c, d].map(|t| u32::from_le_bytes(t) >> shift & EVEN_BYTES);
                let sum: u32 = pairs.iter().sum();
                // Halves go to even, or each level would be brighter than the last.
                ((sum + 0x0001_0001 + (sum >> 2 & 0x0001_0001)) >> 2 & EVEN_BYTES) << shift
            };
            *texel = (mean(0) | mean(8)).to_le_bytes();
        }
    }
    half
}

/// Tables between stored bytes and the numbers of a colour space.
struct Codec {
    values: [f32; 256],
    /// Indexed by the value's square root, which spreads out the dark values.
    bytes: [u8; Self::STEPS + 1],
}

impl Codec {
    const STEPS: usize = 4095;

    fn of(space: ColorSpace) -> &'static Self {
        static GAMMA: LazyLock<Codec> = LazyLock::new(|| Codec::new(ColorSpace::Gamma));
        static LINEAR: LazyLock<Codec> = LazyLock::new(|| Codec::new(ColorSpace::Linear));
        match space {
            ColorSpace::Gamma => &GAMMA,
            ColorSpace::Linear => &LINEAR,
        }
    }

    fn new(space: ColorSpace) -> Self {
        let squared = |index: usize| (index as f32 / Self::STEPS as f32).powi(2);
        Self {
            values: std::array::from_fn(|byte| space.decode(byte as f32 / 255.0)),
            bytes: std::array::from_fn(|index| (space.encode(squared(index)) * 255.0 + 0.5) as u8),
        }
    }

    #[inline]
    fn decode(&self, [red, green, blue, alpha]: [u8; 4]) -> Vec4 {
        let value = |byte: u8| self.values[usize::from(byte)];
        Vec4::new(value(red), value(green), value(blue), f32::from(alpha) / 255.0)
    }

    #[inline]
    fn encode(&self, value: Vec4) -> [u8; 4] {
        let byte = |value: f32| {
            self.bytes[((value.sqrt() * Self::STEPS as f32 + 0.5) as usize).min(Self::STEPS)]
        };
        [byte(value.x), byte(value.y), byte(value.z), (value.w * 255.0 + 0.5) as u8]
    }
}
