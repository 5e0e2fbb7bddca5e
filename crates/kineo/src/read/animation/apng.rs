//! The frames of an animated PNG.

use std::fs::File;
use std::io::{self, BufReader, Read};

use kineo_core::{Image, Result, Size};
use png::{BlendOp, ColorType, Decoder, DisposeOp, Reader, Transformations};

use super::{Container, Delay, Disposal, Outline, Patch, Patches, SequenceFormat, damaged};

pub(in crate::read) const CONTAINER: Container =
    Container { format: SequenceFormat::Apng, outline, patches };

fn outline(mut file: BufReader<File>) -> Result<Outline> {
    let delays = delays(&mut file).map_err(damaged)?;
    io::Seek::rewind(&mut file).map_err(damaged)?;
    let reader = Decoder::new(file).read_info().map_err(damaged)?;
    let info = reader.info();
    let plays = info.animation_control.map_or(0, |control| control.num_plays);
    Ok(Outline { size: Size::new(info.width, info.height), delays, plays })
}

/// Hops from chunk to chunk, since the decoder reaches a frame only by inflating those before it.
fn delays(file: &mut BufReader<File>) -> io::Result<Vec<Delay>> {
    const SIGNATURE: i64 = 8;
    const CHECKSUM: i64 = 4;
    let mut delays = Vec::new();
    file.seek_relative(SIGNATURE)?;
    loop {
        let mut head = [[0; 4]; 2];
        file.read_exact(head.as_flattened_mut())?;
        match (u32::from_be_bytes(head[0]), &head[1]) {
            (_, b"IEND") => return Ok(delays),
            (26, b"fcTL") => {
                let mut words = [[0; 2]; 13];
                file.read_exact(words.as_flattened_mut())?;
                let [.., units, per_second, _] = words.map(u16::from_be_bytes).map(u64::from);
                let per_second = if per_second == 0 { 100 } else { per_second };
                delays.push(Delay { units, per_second });
                file.seek_relative(CHECKSUM)?;
            }
            (length, _) => file.seek_relative(i64::from(length) + CHECKSUM)?,
        }
    }
}

fn patches(file: BufReader<File>) -> Result<Patches> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut buffer = vec![0; reader.output_buffer_size().ok_or_else(|| damaged(()))?];
    if reader.info().frame_control.is_none() {
        // This picture is for viewers that can't animate, and is no frame.
        reader.next_frame(&mut buffer).map_err(damaged)?;
    }
    let frames = reader.info().animation_control.map_or(0, |control| control.num_frames);
    Ok(Box::new((0..frames).map(move |_| patch(&mut reader, &mut buffer))))
}

fn patch(reader: &mut Reader<BufReader<File>>, buffer: &mut [u8]) -> Result<Patch> {
    let output = reader.next_frame(buffer).map_err(damaged)?;
    let control = reader.info().frame_control.ok_or_else(|| damaged(()))?;
    let decoded = &buffer[..output.buffer_size()];
    let rgba = match output.color_type {
        ColorType::GrayscaleAlpha => {
            let texels = decoded.as_chunks().0.iter();
            texels.flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => decoded.to_vec(),
    };
    Ok(Patch {
        image: Image::new(Size::new(output.width, output.height), rgba).map_err(damaged)?,
        origin: [control.x_offset, control.y_offset],
        blends: control.blend_op == BlendOp::Over,
        disposal: match control.dispose_op {
            DisposeOp::None => Disposal::Keep,
            DisposeOp::Background => Disposal::Clear,
            DisposeOp::Previous => Disposal::Restore,
        },
    })
}
