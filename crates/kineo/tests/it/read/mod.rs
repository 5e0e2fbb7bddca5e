//! Inputs whose frames aren't on a grid, and the stills that only they brought.

mod animations;
mod aseprite;
mod atlases;
mod deep_stills;
mod loose;
mod mangled;
mod streaming;
mod video;

use std::path::Path;

use kineo::read::{Content, OpenedSequence, Options};
use kineo::{Clip, Image, Size};

use crate::folder::Folder;

const CLEAR: [u8; 4] = [0; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

#[track_caller]
fn sequence(path: impl AsRef<Path>) -> OpenedSequence {
    as_sequence(kineo::open(path).unwrap().content)
}

#[track_caller]
fn as_sequence(content: Content) -> OpenedSequence {
    let Content::Sequence(opened) = content else { panic!("not a sequence") };
    *opened
}

fn frames(opened: &OpenedSequence) -> Vec<Image> {
    opened.footage.frames(0..opened.footage.count()).map(Result::unwrap).collect()
}

fn texels(opened: &OpenedSequence) -> Vec<Vec<[u8; 4]>> {
    frames(opened).iter().map(|frame| frame.pixels().to_vec()).collect()
}

/// A frame that has its number as its red.
fn numbered(number: u8) -> Image {
    Image::from_fn(Size::new(4, 4), |_, _| [number, 99, 99, 255])
}

fn numbers(opened: &OpenedSequence) -> Vec<u8> {
    frames(opened).iter().map(|frame| frame.pixel(0, 0)[0]).collect()
}

/// The milliseconds of each step of one cycle.
fn millis(clip: &Clip) -> Vec<i64> {
    let length = |units: u32| (clip.unit_rate().time_of(units.into()).seconds() * 1000.0).round();
    clip.keys().iter().map(|key| length(key.length) as i64).collect()
}

#[track_caller]
fn clip<'a>(opened: &'a OpenedSequence, name: &str) -> &'a Clip {
    opened.named_clips().find(|(own, _)| *own == name).expect("there is such a clip").1
}

#[track_caller]
fn assert_refused(folder: &Folder, name: &str, start: &str) {
    let refusal = folder.refusal(name, &Options::default());
    assert!(refusal.starts_with(start), "{refusal}");
}
