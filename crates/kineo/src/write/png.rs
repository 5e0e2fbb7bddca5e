//! Still PNGs, and the chunks and compressed rows that animated ones share.
//!
//! The format: <https://www.w3.org/TR/png-3/>.

use std::path::Path;

use kineo_core::{Image, Size};
use libdeflater::{CompressionLvl, Compressor};

use super::Report;
use super::error::Fault;
use super::queue::Queue;
use super::region::Region;
use super::schedule::Schedule;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The empty chunk that ends every file, with its checksum.
pub(super) const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
/// Below this, pixel art and smooth smoke come out a tenth larger or more.
const DEFLATE_LEVEL: i32 = 6;

/// What is stored for each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channels {
    Rgb = 3,
    Rgba = 4,
}

impl Channels {
    pub(super) fn new(is_opaque: bool) -> Self {
        if is_opaque { Self::Rgb } else { Self::Rgba }
    }
}

/// `image` as the bytes of an RGBA PNG file. Every pixel is kept, even the colour under alpha 0.
pub fn encode_png(image: &Image) -> Vec<u8> {
    let mut file = Deflater::default().unended_still(image);
    file.extend(END);
    file
}

pub(super) fn write_still(queue: &mut Queue, draft: &Path) -> Result<Report, Fault> {
    let frames = queue.timing().frames();
    if frames > 1 {
        let reason = format!("a .png is a still; name it .apng to keep all {frames} frames");
        return Err(Fault::Refused(reason));
    }
    let schedule = Schedule::every_frame(queue.timing());
    queue.each(&schedule, |image| Ok(std::fs::write(draft, encode_png(image))?))?;
    Ok(schedule.report(draft.metadata()?.len()))
}

/// The start of a file, up to its first frame.
pub(super) fn header(size: Size, channels: Channels) -> Vec<u8> {
    let colour_type = if channels == Channels::Rgb { 2 } else { 6 };
    let [width, height] = [size.width, size.height].map(u32::to_be_bytes);
    let mut file = SIGNATURE.to_vec();
    push_chunk(&mut file, b"IHDR", &[&width, &height, &[8, colour_type, 0, 0, 0]]);
    file
}

/// Appends a chunk whose data is `parts`, end to end.
pub(super) fn push_chunk(file: &mut Vec<u8>, name: &[u8; 4], parts: &[&[u8]]) {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    // With room for a comment and the end, which would otherwise double a large file's buffer.
    file.reserve(length + 128);
    file.extend((length as u32).to_be_bytes());
    let start = file.len();
    file.extend(name);
    parts.iter().for_each(|part| file.extend_from_slice(part));
    file.extend(crc32fast::hash(&file[start..]).to_be_bytes());
}

/// Compresses pictures, in buffers that it keeps so that a long run doesn't fragment the heap.
#[derive(Clone, Default)]
pub(super) struct Deflater {
    filtered: Vec<u8>,
    deflated: Vec<u8>,
}

impl Deflater {
    /// All of a still's file but its [`END`].
    pub(super) fn unended_still(&mut self, image: &Image) -> Vec<u8> {
        let mut file = header(image.size(), Channels::Rgba);
        let rows = self.compress(image, Region::whole(image.size()), Channels::Rgba);
        push_chunk(&mut file, b"IDAT", &[rows]);
        file
    }

    /// The rows of `region`, filtered and deflated.
    pub(super) fn compress(&mut self, image: &Image, region: Region, channels: Channels) -> &[u8] {
        // Room for the whole picture, since buffers that grew with the regions would leave holes.
        let most = image.size().area() * channels as usize + image.size().height as usize;
        self.filtered.clear();
        self.filtered.reserve_exact(most);
        filter(image, region, channels, &mut self.filtered);
        let level = CompressionLvl::new(DEFLATE_LEVEL).expect("levels run from 0 to 12");
        let mut compressor = Compressor::new(level);
        let bound = compressor.zlib_compress_bound(most);
        if self.deflated.len() < bound {
            // Unlike a resize, this touches no memory until it is used.
            self.deflated = vec![0; bound];
        }
        let length = compressor.zlib_compress(&self.filtered, &mut self.deflated);
        &self.deflated[..length.expect("within the bound")]
    }
}

/// Appends each row to `filtered` as a filter's number and the errors of its predictions.
pub(super) fn filter(image: &Image, region: Region, channels: Channels, filtered: &mut Vec<u8>) {
    let step = channels as usize;
    let length = region.size.width as usize * step;
    // Both rows begin with a pixel of zeros, which is what lies left of the first.
    let (mut above, mut current) = (vec![0; step + length], vec![0; step + length]);
    let mut errors = [(); 3].map(|()| vec![0; length]);
    for pixels in image.rows_of(region.origin, region.size) {
        match channels {
            Channels::Rgba => current[step..].copy_from_slice(pixels.as_flattened()),
            Channels::Rgb => {
                for (target, &[r, g, b, _]) in
                    current[step..].as_chunks_mut().0.iter_mut().zip(pixels)
                {
                    *target = [r, g, b];
                }
            }
        }
        let [sub, up, paeth] = &mut errors;
        let rows = [&current[step..], &current[..length], &above[step..], &above[..length]];
        let candidates = [
            (2, predict(up, rows, |_, above, _| above)),
            (1, predict(sub, rows, |left, _, _| left)),
            (4, predict(paeth, rows, paeth_predictor)),
        ];
        let (number, errors) =
            candidates.into_iter().min_by_key(|(_, errors)| cost(errors)).expect("three filters");
        filtered.push(number);
        filtered.extend_from_slice(errors);
        std::mem::swap(&mut above, &mut current);
    }
}

#[inline]
fn predict<'a>(
    errors: &'a mut [u8],
    rows: [&[u8]; 4],
    predictor: impl Fn(u8, u8, u8) -> u8,
) -> &'a [u8] {
    let [current, left, above, corner] = rows.map(|row| &row[..errors.len()]);
    for (x, error) in errors.iter_mut().enumerate() {
        *error = current[x].wrapping_sub(predictor(left[x], above[x], corner[x]));
    }
    errors
}

/// The neighbour nearest to `left + above - corner`, in bytes alone so that it vectorises widely.
#[inline]
fn paeth_predictor(left: u8, above: u8, corner: u8) -> u8 {
    let (from_left, from_above) = (above.abs_diff(corner), left.abs_diff(corner));
    let from_corner = if (above >= corner) == (left >= corner) {
        from_left.saturating_add(from_above)
    } else {
        from_left.abs_diff(from_above)
    };
    let (nearer, distance) =
        if from_left <= from_above { (left, from_left) } else { (above, from_above) };
    if distance <= from_corner { nearer } else { corner }
}

/// The sum of absolute errors, which the specification suggests for choosing a filter.
fn cost(errors: &[u8]) -> u32 {
    let sum = |run: &[u8]| {
        run.iter().map(|&error| u16::from(error.min(error.wrapping_neg()))).sum::<u16>()
    };
    errors.chunks(256).map(|run| u32::from(sum(run))).sum()
}
