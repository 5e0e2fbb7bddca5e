//! The frames of a GIF.

use std::fs::File;
use std::io::BufReader;
use std::iter;

use gif::{
    ColorOutput, DecodeOptions, Decoder, DecodingError, DisposalMethod, MemoryLimit, Repeat,
};
use kineo_core::{Image, Result, Size};

use super::{Container, Delay, Disposal, Outline, Patch, Patches, SequenceFormat, damaged, image};

pub(in crate::read) const CONTAINER: Container =
    Container { format: SequenceFormat::Gif, outline, patches };

/// The size of a GIF that has only one frame, and `None` for one that moves.
pub(in crate::read) fn still_size(file: BufReader<File>) -> Result<Option<Size>> {
    let outline = outline_up_to(file, 2)?;
    Ok((outline.delays.len() < 2).then_some(outline.size))
}

/// The first frame, on a canvas of `size`.
pub(in crate::read) fn still(file: BufReader<File>, size: Size) -> Result<Image> {
    let mut canvas = Image::transparent(size);
    patches(file)?.next().ok_or_else(|| damaged(()))??.paint(&mut canvas);
    Ok(canvas)
}

fn outline(file: BufReader<File>) -> Result<Outline> {
    outline_up_to(file, usize::MAX)
}

fn outline_up_to(mut file: BufReader<File>, most_frames: usize) -> Result<Outline> {
    // Some programs put a stray zero before the trailer, and the decoder then reads past the end.
    let has_stray_zero = image::ends_with(&mut file, b"\0\0;")?;
    let mut options = DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.allow_unknown_blocks(true);
    let mut decoder = options.read_info(file).map_err(damaged)?;
    let mut size = Size::new(decoder.width().into(), decoder.height().into());
    let mut delays = Vec::new();
    while delays.len() < most_frames {
        let frame = match decoder.next_frame_info() {
            Ok(Some(frame)) => frame,
            Ok(None) => break,
            Err(DecodingError::UnexpectedEof) if has_stray_zero => break,
            Err(cause) => return Err(damaged(cause)),
        };
        if delays.is_empty() {
            // Browsers widen a screen that is too small for the first frame.
            size.width = size.width.max(u32::from(frame.left) + u32::from(frame.width));
            size.height = size.height.max(u32::from(frame.top) + u32::from(frame.height));
        }
        delays.push(Delay::millis(u64::from(frame.delay) * 10));
    }
    let plays = match decoder.repeat() {
        Repeat::Infinite => 0,
        Repeat::Finite(repeats) => u32::from(repeats) + 1,
    };
    Ok(Outline { size: size.checked()?, delays, plays })
}

fn patches(file: BufReader<File>) -> Result<Patches> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    options.allow_unknown_blocks(true);
    // Each patch's size is checked before it is decoded.
    options.set_memory_limit(MemoryLimit::Unlimited);
    let mut decoder = options.read_info(file).map_err(damaged)?;
    Ok(Box::new(iter::from_fn(move || patch(&mut decoder).transpose())))
}

fn patch(decoder: &mut Decoder<BufReader<File>>) -> Result<Option<Patch>> {
    let Some(frame) = decoder.next_frame_info().map_err(damaged)? else { return Ok(None) };
    let origin = [frame.left, frame.top].map(u32::from);
    let disposal = match frame.dispose {
        DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
        DisposalMethod::Background => Disposal::Clear,
        DisposalMethod::Previous => Disposal::Restore,
    };
    let size = Size::new(frame.width.into(), frame.height.into());
    let mut image = Image::transparent(size.checked()?);
    decoder.read_into_buffer(image.pixels_mut().as_flattened_mut()).map_err(damaged)?;
    Ok(Some(Patch { image, origin, blends: true, disposal }))
}
