//! Resizes one frame, premultiplied and in linear light.
//!
//! Shrinking averages the area that each new texel covers. No weight is negative, so nothing rings.

use std::sync::LazyLock;

use kineo_core::{ColorSpace, Image, Size};

use super::Texels;

/// How a frame is made larger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Enlarge {
    /// Bilinear.
    #[default]
    Smooth,
    /// Texels stay blocks, exactly so at a whole factor: for pixel art.
    Crisp,
}

/// `frame` at `size`. It reads nothing past its own edges. Straight colour under alpha 0 is ignored.
pub fn resample(frame: &Image, size: Size, texels: Texels, enlarge: Enlarge) -> Image {
    static LINEAR: LazyLock<Curve> = LazyLock::new(|| Curve::new(ColorSpace::Linear));
    static PLAIN: LazyLock<Curve> = LazyLock::new(|| Curve::new(ColorSpace::Gamma));
    let columns = taps(frame.size().width, size.width, enlarge);
    let rows = taps(frame.size().height, size.height, enlarge);
    let taps = [&columns[..], &rows[..]];
    match texels {
        Texels::Straight => filter::<true>(frame, taps, &LINEAR),
        Texels::Premultiplied(ColorSpace::Linear) => filter::<false>(frame, taps, &LINEAR),
        // Mixed in any other space, premultiplied colour would no longer match its alpha.
        Texels::Premultiplied(ColorSpace::Gamma) | Texels::Data => {
            filter::<false>(frame, taps, &PLAIN)
        }
    }
}

/// The old texels that make one new texel, along one axis.
struct Taps {
    first: usize,
    /// They sum to 1.
    weights: Vec<f32>,
}

fn taps(from: u32, to: u32, enlarge: Enlarge) -> Vec<Taps> {
    let (from, to) = (u64::from(from), u64::from(to));
    // Positions are in units of 1 / (2 · to) of an old texel, in which all edges and centres are whole.
    let old = 2 * to;
    // A box as wide as an old texel makes a linear ramp between them.
    let half_width = if to > from && enlarge == Enlarge::Smooth { to } else { from };
    let of_texel = |index: u64| {
        let centre = (2 * index + 1) * from;
        let (start, end) =
            (centre.saturating_sub(half_width), (centre + half_width).min(from * old));
        let covered = |texel: u64| end.min((texel + 1) * old) - start.max(texel * old);
        let touched = start / old..end.div_ceil(old);
        let weights = touched.map(|texel| covered(texel) as f32 / (end - start) as f32).collect();
        Taps { first: (start / old) as usize, weights }
    };
    (0..to).map(of_texel).collect()
}

/// Tables from a stored channel to the number that is mixed, and back.
struct Curve {
    decoded: [f32; 256],
    encoded: Vec<u8>,
}

impl Curve {
    /// Twenty to sRGB's finest step. As a multiple of 510, it has plain bytes' halves on a step.
    const STEPS: usize = 510 * 128;

    fn new(space: ColorSpace) -> Self {
        let decode = |byte: f32| space.decode(byte / 255.0);
        let mut encoded = Vec::with_capacity(Self::STEPS + 1);
        for byte in 0..=255u8 {
            let next_begins = (decode(f32::from(byte) + 0.5) * Self::STEPS as f32).round();
            encoded.resize((next_begins as usize).min(Self::STEPS + 1), byte);
        }
        Self { decoded: std::array::from_fn(|byte| decode(byte as f32)), encoded }
    }

    #[inline]
    fn encode(&self, value: f32) -> u8 {
        let step = (value * Self::STEPS as f32 + 0.5) as u32;
        self.encoded[(step as usize).min(Self::STEPS)]
    }
}

/// Filters down, then across, a row at a time. With `BY_ALPHA`, colour counts as much as its alpha.
fn filter<const BY_ALPHA: bool>(
    frame: &Image,
    [columns, rows]: [&[Taps]; 2],
    curve: &Curve,
) -> Image {
    let mut resized = Image::transparent(Size::new(columns.len() as u32, rows.len() as u32));
    let mut sums = vec![[0.0; 4]; frame.size().width as usize];
    for (y, taps) in (0..).zip(rows) {
        sums.fill([0.0; 4]);
        for (source, &weight) in (taps.first as u32..).zip(&taps.weights) {
            add_row::<BY_ALPHA>(&mut sums, frame.row(source), weight, curve);
        }
        for (texel, taps) in resized.row_mut(y).iter_mut().zip(columns) {
            let weighed = sums[taps.first..].iter().zip(&taps.weights);
            let [red, green, blue, alpha] =
                weighed.fold([0.0; 4], |sum, (&value, &weight)| add(sum, value, weight));
            if BY_ALPHA && alpha == 0.0 {
                continue;
            }
            let scale = if BY_ALPHA { 1.0 / alpha } else { 1.0 };
            let encode = |value: f32| curve.encode(value * scale);
            *texel = [encode(red), encode(green), encode(blue), (alpha * 255.0 + 0.501) as u8];
        }
    }
    resized
}

fn add_row<const BY_ALPHA: bool>(
    sums: &mut [[f32; 4]],
    row: &[[u8; 4]],
    weight: f32,
    curve: &Curve,
) {
    /// Texels that are skipped together if all are clear, as most of a sprite's are.
    const RUN: usize = 16;
    let decode = |channel: u8| curve.decoded[usize::from(channel)];
    for (sums, run) in sums.chunks_mut(RUN).zip(row.chunks(RUN)) {
        if BY_ALPHA && run.iter().fold(0, |any, &texel| any | u32::from_le_bytes(texel)) >> 24 == 0
        {
            continue;
        }
        for (sum, &[red, green, blue, alpha]) in sums.iter_mut().zip(run) {
            let alpha = f32::from(alpha) * (1.0 / 255.0);
            let (last, weight) = if BY_ALPHA { (1.0, weight * alpha) } else { (alpha, weight) };
            *sum = add(*sum, [decode(red), decode(green), decode(blue), last], weight);
        }
    }
}

#[inline(always)]
fn add(sum: [f32; 4], value: [f32; 4], weight: f32) -> [f32; 4] {
    let lane = |channel: usize| sum[channel] + value[channel] * weight;
    [lane(0), lane(1), lane(2), lane(3)]
}
