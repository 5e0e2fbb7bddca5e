//! Lossless WebP, animated or still.
//!
//! Each frame overwrites the rectangle that changed, with no blending, so it decodes exactly. The
//! container is written here, since libwebp's own animation encoder holds the whole file in memory:
//! <https://developers.google.com/speed/webp/docs/riff_container>.

mod lossless;

use std::io::{Seek, Write};
use std::path::Path;

use kineo_core::{Image, Size};

use super::error::Fault;
use super::queue::{Job, Queue};
use super::region::Region;
use super::schedule::{Clock, Schedule};
use super::{Report, staging};

pub(super) const MAX_SIDE: u32 = 16_383;
const MAX_DELAY: u64 = (1 << 24) - 1;
const ANIMATED: u8 = 0x02;
const HAS_ALPHA: u8 = 0x10;
const OVERWRITE_AND_KEEP: u8 = 0x02;

pub(super) fn write(queue: &mut Queue, draft: &Path) -> Result<Report, Fault> {
    let size = queue.size();
    if size.width.max(size.height) > MAX_SIDE {
        return Err(Fault::Refused(format!(
            "{size} is past WebP's limit of {MAX_SIDE} pixels a side; make it smaller or use .apng"
        )));
    }
    let schedule = Schedule::fitted(queue.timing(), Clock::for_browsers(1000, MAX_DELAY));
    let flags = if queue.is_opaque() { ANIMATED } else { ANIMATED | HAS_ALPHA };
    let plays = queue.timing().plays().count(u16::MAX.into())? as u16;

    let mut file = staging::open(draft)?;
    let canvas = chunk(b"VP8X", &[&[flags, 0, 0, 0], &extent(size)]);
    let transparent = [0; 4];
    let animation = chunk(b"ANIM", &[&transparent, &plays.to_le_bytes()]);
    let start = chunk(b"RIFF", &[b"WEBP", &canvas, &animation]);
    file.write_all(&start)?;
    let mut bytes = start.len() as u32;
    let mut argb = Vec::new();
    let encode = move |job| frame_chunk(&job, &mut argb);
    queue.encode(&schedule, encode, |frame| {
        let frame = frame?;
        bytes = bytes.checked_add(frame.len() as u32).ok_or_else(|| {
            Fault::Refused("a WebP holds at most 4 GB; shorten it, or use .apng or .webm".into())
        })?;
        Ok(file.write_all(&frame)?)
    })?;

    // The outermost chunk's length is only known now.
    file.rewind()?;
    file.write_all(&[*b"RIFF", (bytes - 8).to_le_bytes()].concat())?;
    file.flush()?;
    Ok(schedule.report(bytes.into()))
}

/// `argb` is a buffer to reuse.
fn frame_chunk(job: &Job<Image>, argb: &mut Vec<u32>) -> Result<Vec<u8>, Fault> {
    let Region { origin, size } = Region::changed(job).with_even_origin();
    argb.clear();
    // Room for the whole frame, since a buffer that grew with the regions would leave holes.
    argb.reserve_exact(job.frame.size().area());
    for row in job.frame.rows_of(origin, size) {
        argb.extend(row.iter().map(to_argb));
    }
    let picture = lossless::encode(argb, size)?;
    let [x, y] = origin.map(|offset| u24(offset / 2));
    let delay = u24(job.delay as u32);
    Ok(chunk(b"ANMF", &[&x, &y, &extent(size), &delay, &[OVERWRITE_AND_KEEP], &picture]))
}

/// The file of one picture.
pub(super) fn still(image: &Image) -> Result<Vec<u8>, Fault> {
    let mut argb: Vec<u32> = image.pixels().iter().map(to_argb).collect();
    Ok(chunk(b"RIFF", &[b"WEBP", &lossless::encode(&mut argb, image.size())?]))
}

fn to_argb(&[r, g, b, a]: &[u8; 4]) -> u32 {
    u32::from_be_bytes([a, r, g, b])
}

/// A chunk whose data is `parts`, which come to an even length.
fn chunk(name: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    [&[name, &(length as u32).to_le_bytes()[..]], parts].concat().concat()
}

fn extent(size: Size) -> Vec<u8> {
    [u24(size.width - 1), u24(size.height - 1)].concat()
}

fn u24(value: u32) -> [u8; 3] {
    let [low, middle, high, _] = value.to_le_bytes();
    [low, middle, high]
}
