//! TIFF, whose fourth channel may be alpha of either kind, and whose floats are linear light.

use std::io::Cursor;

use ::image::DynamicImage;
use ::image::codecs::tiff::TiffDecoder;
use kineo_core::{Image, Result, Size};

use super::{hdr, image};

/// The values of the `ExtraSamples` tag (TIFF 6.0, section 18).
const UNSPECIFIED: u8 = 0;
const PREMULTIPLIED: u8 = 1;
const STRAIGHT: u8 = 2;

/// Decodes the first page.
pub(super) fn decode(mut bytes: Vec<u8>) -> Result<Image> {
    let kind = extra_sample(&bytes).and_then(|at| bytes.get_mut(at)).map(|kind| {
        // Photoshop saves a texture's alpha channel so, and the decoder would drop it.
        if *kind == UNSPECIFIED {
            *kind = STRAIGHT;
        }
        *kind
    });
    let is_premultiplied = kind == Some(PREMULTIPLIED);
    let decoded = image::upright(TiffDecoder::new(Cursor::new(bytes)).map_err(image::damaged)?)?;
    let is_float = matches!(decoded, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    if !is_float && !is_premultiplied {
        return image::in_eight_bits(decoded);
    }
    let size = Size::new(decoded.width(), decoded.height());
    let texel = |&[red, green, blue, alpha]: &[f32; 4]| match (is_float, is_premultiplied) {
        (true, true) => hdr::tone_mapped([red, green, blue, alpha]),
        (true, false) => hdr::tone_mapped([red * alpha, green * alpha, blue * alpha, alpha]),
        (false, _) => {
            [red / alpha, green / alpha, blue / alpha, alpha].map(|it| (it * 255.0).round() as u8)
        }
    };
    Image::new(size, decoded.into_rgba32f().as_chunks().0.iter().flat_map(texel).collect())
}

/// Where the low byte of the first page's first `ExtraSamples` value is.
fn extra_sample(bytes: &[u8]) -> Option<usize> {
    const EXTRA_SAMPLES: usize = 338;
    const ENTRY_BYTES: usize = 12;
    let is_big_endian = bytes.starts_with(b"MM");
    let number = |at: usize, length: usize| {
        let digits = bytes.get(at..at + length)?.iter().map(|&byte| usize::from(byte));
        let push = |number, byte| number << 8 | byte;
        Some(if is_big_endian { digits.fold(0, push) } else { digits.rev().fold(0, push) })
    };
    let page = number(4, 4)?;
    let mut entries = (0..number(page, 2)?).map(|index| page + 2 + index * ENTRY_BYTES);
    let entry = entries.find(|&entry| number(entry, 2) == Some(EXTRA_SAMPLES))?;
    // Up to two values lie in the entry itself.
    let values = if number(entry + 4, 4)? <= 2 { entry + 8 } else { number(entry + 8, 4)? };
    Some(values + usize::from(is_big_endian))
}
