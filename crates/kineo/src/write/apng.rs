//! Animated PNG.
//!
//! Each frame overwrites the rectangle that changed, with no blending, so it decodes exactly.

use std::io::{Seek, Write};
use std::path::Path;

use kineo_core::Image;
use num_integer::Integer;

use super::error::Fault;
use super::png::{self, Channels, Deflater, push_chunk};
use super::queue::{Job, Queue};
use super::region::Region;
use super::schedule::{Clock, Schedule};
use super::{Report, Timing, staging};

const DISPOSE_NONE: u8 = 0;
const BLEND_SOURCE: u8 = 0;

pub(super) fn write(queue: &mut Queue, draft: &Path) -> Result<Report, Fault> {
    let per_second = exact_units(queue.timing()).unwrap_or(1000);
    let schedule =
        Schedule::fitted(queue.timing(), Clock::for_browsers(per_second, u16::MAX.into()));
    let channels = Channels::new(queue.is_opaque());

    let mut start = png::header(queue.size(), channels);
    let plays = queue.timing().plays().count(i32::MAX.cast_unsigned())?;
    push_chunk(
        &mut start,
        b"acTL",
        &[&(schedule.len() as u32).to_be_bytes(), &plays.to_be_bytes()],
    );

    let mut file = staging::open(draft)?;
    file.write_all(&start)?;
    let mut deflater = Deflater::default();
    let encode = move |job| frame_chunks(&job, per_second, channels, &mut deflater);
    queue.encode(&schedule, encode, |chunks| Ok(file.write_all(&chunks)?))?;
    file.write_all(png::END)?;
    file.flush()?;
    Ok(schedule.report(file.stream_position()?))
}

/// The denominator that makes every delay exact, if it and all the numerators fit 16 bits.
fn exact_units(timing: &Timing) -> Option<u16> {
    let unit = timing.common_length().gcd(&timing.quanta_per_second());
    u16::try_from(timing.lengths().max()? / unit).ok()?;
    u16::try_from(timing.quanta_per_second() / unit).ok()
}

fn frame_chunks(
    job: &Job<Image>,
    per_second: u16,
    channels: Channels,
    deflater: &mut Deflater,
) -> Vec<u8> {
    let region = Region::changed(job);
    let Region { origin: [x, y], size } = region;
    // Control and data chunks share one sequence, in which the first frame's data has no number.
    let sequence = 2 * job.number as u32;
    let place = [sequence.saturating_sub(1), size.width, size.height, x, y].map(u32::to_be_bytes);
    let delay = [job.delay as u16, per_second].map(u16::to_be_bytes);

    let mut chunks = Vec::new();
    let control = [place.as_flattened(), delay.as_flattened(), &[DISPOSE_NONE, BLEND_SOURCE]];
    push_chunk(&mut chunks, b"fcTL", &control);
    let rows = deflater.compress(&job.frame, region, channels);
    match job.number {
        0 => push_chunk(&mut chunks, b"IDAT", &[rows]),
        _ => push_chunk(&mut chunks, b"fdAT", &[&sequence.to_be_bytes(), rows]),
    }
    chunks
}
