//! Reads outputs back as a viewer shows them, with the `image` crate's decoders.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::metadata::LoopCount;
use image::{AnimationDecoder, RgbaImage};
use kineo::write::{self, Frames, Plays, Report};
use kineo::{Image, Size};

pub(super) struct Decoded {
    pub images: Vec<Image>,
    /// In milliseconds.
    pub delays: Vec<f64>,
    pub plays: Plays,
    pub report: Report,
}

impl Decoded {
    pub(super) fn millis(&self) -> f64 {
        self.delays.iter().sum()
    }

    /// Which frames of a [`counter`](super::counter) are shown.
    pub(super) fn indices(&self) -> Vec<u8> {
        self.images.iter().map(|image| image.pixel(0, 0)[0]).collect()
    }
}

/// Saves `frames` and decodes them, checking that the report tells the truth.
pub(super) fn round_trip(mut frames: impl Frames, extension: &str) -> Decoded {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out").with_extension(extension);
    let report = write::save(&mut frames, &path).unwrap();
    let bytes = fs::read(path).unwrap();
    let file = Cursor::new(&bytes[..]);
    let decoded = match extension {
        "gif" => {
            Decoded { plays: gif_plays(&bytes), ..read(GifDecoder::new(file).unwrap(), report) }
        }
        "apng" => read(PngDecoder::new(file).unwrap().apng().unwrap(), report),
        _ => read(WebPDecoder::new(file).unwrap(), report),
    };
    assert_eq!((report.frames, report.bytes), (decoded.images.len() as u64, bytes.len() as u64));
    assert!((report.length.seconds() * 1000.0 - decoded.millis()).abs() < 0.01, "{report:?}");
    decoded
}

pub(super) fn still(path: &Path) -> Image {
    image_of(image::open(path).unwrap().into_rgba8())
}

fn read<'a>(decoder: impl AnimationDecoder<'a>, report: Report) -> Decoded {
    let plays = match decoder.loop_count() {
        LoopCount::Infinite => Plays::Forever,
        LoopCount::Finite(count) => Plays::Times(count),
    };
    let frames = decoder.into_frames().map(Result::unwrap);
    let (delays, images) = frames
        .map(|frame| (Duration::from(frame.delay()).as_secs_f64(), image_of(frame.into_buffer())))
        .map(|(seconds, image)| ((seconds * 1e9).round() / 1e6, image))
        .unzip();
    Decoded { images, delays, plays, report }
}

/// As browsers count: once without the looping extension, and else once more than it says.
fn gif_plays(file: &[u8]) -> Plays {
    let extension = file.windows(15).find(|bytes| bytes.starts_with(b"NETSCAPE2.0\x03\x01"));
    match extension.map(|bytes| u16::from_le_bytes([bytes[13], bytes[14]])) {
        None => Plays::ONCE,
        Some(0) => Plays::Forever,
        Some(repeats) => super::times(u32::from(repeats) + 1),
    }
}

fn image_of(image: RgbaImage) -> Image {
    Image::new(Size::new(image.width(), image.height()), image.into_raw()).unwrap()
}
