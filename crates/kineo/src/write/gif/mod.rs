//! Animated GIF, in two passes: one to learn the colours and alpha, and one to write.
//!
//! One palette serves all frames, so nothing flickers. The exception is an animation of many colours
//! whose every frame has few, where a palette for each frame keeps them all exact.

mod census;
mod palette;
mod quantize;

use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::OnceLock;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use kineo_core::{Image, Size};

use super::error::Fault;
use super::queue::{Job, Queue, Room};
use super::region::Region;
use super::schedule::{Clock, Schedule};
use super::{Report, staging};
use census::{Alpha, Census, Tally};
use palette::Palette;

pub(super) fn write(queue: &mut Queue, draft: &Path) -> Result<Report, Fault> {
    let schedule = Schedule::fitted(queue.timing(), Clock::for_browsers(100, u16::MAX.into()));
    // The file counts the plays after the first, and says nothing if there are none.
    let repeat = match queue.timing().plays().count(1 << 16)? {
        0 => Repeat::Infinite,
        plays => Repeat::Finite((plays - 1) as u16),
    };
    queue.passes = 2;
    let mut census = Census::default();
    let tally = |job: Job<Image>| Tally::of(&job.frame);
    queue.encode(&schedule, tally, |tally| {
        census.add(&tally);
        Ok(())
    })?;
    let alpha = census.alpha();
    let shared = (!census.suits_a_palette_a_frame()).then(|| census.palette(alpha));

    let Size { width, height } = queue.size();
    let table = shared.as_ref().map_or(Vec::new(), Palette::table);
    let mut encoder = Encoder::new(staging::open(draft)?, width as u16, height as u16, &table)?;
    if repeat != Repeat::Finite(0) {
        encoder.set_repeat(repeat)?;
    }
    let encode = |job: Job<Picture>| {
        let mut frame = match &shared {
            Some(palette) => frame_in(palette, &job, alpha),
            None => frame_in_its_own_palette(&job.frame.image, alpha),
        };
        frame.delay = job.delay as u16;
        frame.make_lzw_pre_encoded();
        frame
    };
    queue.encode(&schedule, encode, |frame| Ok(encoder.write_lzw_pre_encoded_frame(&frame)?))?;

    let mut file = encoder.into_inner()?;
    file.flush()?;
    Ok(Report { matted: alpha == Alpha::Soft, ..schedule.report(file.stream_position()?) })
}

/// A frame, and its palette indices once its own job or the next one has needed them.
struct Picture {
    image: Image,
    room: Room,
    indices: OnceLock<Vec<u8>>,
}

impl From<Picture> for Image {
    fn from(picture: Picture) -> Self {
        picture.image
    }
}

impl From<Image> for Picture {
    fn from(image: Image) -> Self {
        Self { room: Room::new(image.size().area()), image, indices: OnceLock::new() }
    }
}

impl Picture {
    fn row(&self, palette: &Palette, y: u32) -> &[u8] {
        let width = self.image.size().width as usize;
        &self.indices.get_or_init(|| palette.indices(&self.image, self.room.take()))
            [y as usize * width..][..width]
    }

    fn crop(&self, palette: &Palette, Region { origin: [left, top], size }: Region) -> Vec<u8> {
        let row = |y| &self.row(palette, y)[left as usize..][..size.width as usize];
        (top..top + size.height).map(row).collect::<Vec<_>>().concat()
    }
}

/// The part of a frame that must be drawn, in the animation's one palette.
fn frame_in(palette: &Palette, job: &Job<Picture>, alpha: Alpha) -> Frame<'static> {
    let (picture, size) = (&job.frame, job.frame.image.size());
    let region = match (&job.previous, palette.clear()) {
        (None, _) => Region::whole(size),
        (Some(_), Some(clear)) if alpha == Alpha::Hard => {
            let blank = vec![clear; size.width as usize];
            Region::differing(size, |y| [picture.row(palette, y), &blank])
        }
        (Some(previous), _) => {
            Region::differing(size, |y| [picture.row(palette, y), previous.row(palette, y)])
        }
    };
    let mut frame = new_frame(region, picture.crop(palette, region), palette, alpha);
    if let (Some(previous), Some(clear)) = (&job.previous, palette.clear())
        && alpha != Alpha::Hard
    {
        let mut holed = previous.crop(palette, region);
        for (old, &new) in holed.iter_mut().zip(frame.buffer.iter()) {
            *old = if *old == new { clear } else { new };
        }
        if pays(&holed, &frame.buffer) {
            frame.buffer = holed.into();
            frame.transparent = Some(clear);
        }
    }
    frame
}

/// Whether letting unchanged pixels show through is likely to compress better than drawing them.
fn pays(holed: &[u8], plain: &[u8]) -> bool {
    let runs = |indices: &[u8]| indices.iter().zip(&indices[1..]).filter(|(a, b)| a != b).count();
    runs(holed) < runs(plain)
}

fn frame_in_its_own_palette(image: &Image, alpha: Alpha) -> Frame<'static> {
    let mut census = Census::default();
    census.add(&Tally::of(image));
    let palette = census.palette(alpha);
    let frame =
        new_frame(Region::whole(image.size()), palette.indices(image, Vec::new()), &palette, alpha);
    Frame { palette: Some(palette.table()), ..frame }
}

fn new_frame(region: Region, indices: Vec<u8>, palette: &Palette, alpha: Alpha) -> Frame<'static> {
    // A GIF can't draw transparency over a pixel, so each frame is wiped before the next.
    let (dispose, transparent) = match alpha {
        Alpha::Hard => (DisposalMethod::Background, palette.clear()),
        Alpha::Opaque | Alpha::Soft => (DisposalMethod::Keep, None),
    };
    Frame {
        left: region.origin[0] as u16,
        top: region.origin[1] as u16,
        width: region.size.width as u16,
        height: region.size.height as u16,
        buffer: indices.into(),
        dispose,
        transparent,
        ..Frame::default()
    }
}

impl From<gif::EncodingError> for Fault {
    fn from(error: gif::EncodingError) -> Self {
        match error {
            gif::EncodingError::Io(cause) => Self::Io(cause),
            other => Self::Io(io::Error::other(other)),
        }
    }
}
