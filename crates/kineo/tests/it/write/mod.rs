//! Outputs are written, decoded again by other code, and checked.

mod decode;
mod numbered;
mod pixels;
mod properties;
mod staging;
mod streaming;
mod timing;
mod video;

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use kineo::write::{Animation, MATTE, Plays, Progress, Timing};
use kineo::{Image, Rate, Size};

const ANIMATED: [&str; 3] = ["gif", "apng", "webp"];
/// One name for each kind of output that takes several frames.
const OUTPUTS: [&str; 6] = ["a.gif", "a.apng", "a.webp", "a.mp4", "a.webm", "frames/"];

fn plain(colour: [u8; 4]) -> Image {
    Image::from_fn(Size::new(16, 16), |_, _| colour)
}

/// `images` at 10 a second.
fn animation(images: &[Image]) -> Animation {
    Animation::new(images.to_vec(), even(10, images.len() as u64)).unwrap()
}

/// Frames whose red is their own index.
fn counter(timing: Timing) -> Animation {
    let images = (0..timing.frames()).map(|index| plain([index as u8, 0, 0, 255])).collect();
    Animation::new(images, timing).unwrap()
}

fn even(per_second: u32, frames: u64) -> Timing {
    Timing::even(Rate::whole(per_second), frames).unwrap()
}

fn millis(lengths: &[u64]) -> Timing {
    Timing::uneven(Rate::whole(1000), lengths.iter().copied()).unwrap()
}

fn times(plays: u32) -> Plays {
    Plays::Times(plays.try_into().unwrap())
}

fn carry_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn matted(pixel: [u8; 4]) -> [u8; 4] {
    let alpha = f64::from(pixel[3]) / 255.0;
    let mix = |c: usize| f64::from(pixel[c]) * alpha + f64::from(MATTE[c]) * (1.0 - alpha);
    let [r, g, b] = [0, 1, 2].map(|c| mix(c).round() as u8);
    [r, g, b, 255]
}

/// The greatest difference in any channel.
fn gap(ours: [u8; 4], theirs: [u8; 4]) -> u8 {
    (0..4).map(|c| ours[c].abs_diff(theirs[c])).max().unwrap()
}

/// The sorted names in `folder`, hidden ones included.
fn listing(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
