//! Animated GIF, APNG and WebP. Each stores patches, which are composited here as browsers do it.

pub(super) mod apng;
pub(super) mod gif;
pub(super) mod webp;

use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kineo_core::file::FlipbookSpec;
use kineo_core::{Image, Result, Size};

use super::footage::{Reel, Show, Store};
use super::image::{self, cut_short};
use super::sequence::{Sequence, SequenceFormat};
use super::timing::{self, Delay};
use super::{Footage, paint};

/// One of the three formats.
#[derive(Clone, Copy)]
pub(super) struct Container {
    format: SequenceFormat,
    /// Reads the timing, and skips the pixels.
    outline: fn(BufReader<File>) -> Result<Outline>,
    /// Decodes the patches in order.
    patches: fn(BufReader<File>) -> Result<Patches>,
}

type Patches = Box<dyn Iterator<Item = Result<Patch>>>;

struct Outline {
    size: Size,
    delays: Vec<Delay>,
    /// 0 is for ever.
    plays: u32,
}

/// What one frame changes.
struct Patch {
    image: Image,
    origin: [u32; 2],
    /// Whether the canvas shows through it.
    blends: bool,
    disposal: Disposal,
}

/// What becomes of a patch's rectangle once its frame has been shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Disposal {
    Keep,
    /// To transparent: browsers ignore the background colour.
    Clear,
    /// To what was there before.
    Restore,
}

struct Animation {
    path: PathBuf,
    container: Container,
    size: Size,
}

pub(super) fn open(path: &Path, container: Container) -> Result<Sequence> {
    let Outline { size, delays, plays } = (container.outline)(image::reader(path)?)?;
    let reel = Animation { path: path.to_owned(), container, size };
    let footage = Footage::new(size, delays.len(), Store::Reel(Arc::new(reel)))?;
    let delays: Vec<Delay> = delays.into_iter().map(Delay::as_browsers_play).collect();
    let clip = timing::looped(timing::paced(&delays), plays);
    let spec = FlipbookSpec { clip, ..FlipbookSpec::default() };
    Ok(Sequence::in_file(path, container.format, footage, spec))
}

impl Reel for Animation {
    fn path(&self) -> &Path {
        &self.path
    }

    fn play(&self, first: u32, show: &mut Show) -> Result<()> {
        let mut canvas = Image::transparent(self.size);
        for (number, patch) in (0..).zip((self.container.patches)(image::reader(&self.path)?)?) {
            let patch = patch?;
            let before = (patch.disposal == Disposal::Restore).then(|| canvas.clone());
            patch.paint(&mut canvas);
            if number >= first && show(canvas.clone()) == ControlFlow::Break(()) {
                break;
            }
            canvas = before.unwrap_or(canvas);
            if patch.disposal == Disposal::Clear {
                paint::paint(&mut canvas, &patch.image, patch.place(), |_, _| [0; 4]);
            }
        }
        Ok(())
    }
}

impl Patch {
    fn place(&self) -> [i32; 2] {
        self.origin.map(|at| at.try_into().unwrap_or(i32::MAX))
    }

    fn paint(&self, canvas: &mut Image) {
        if self.blends {
            paint::paint(canvas, &self.image, self.place(), paint::over);
        } else {
            paint::paint(canvas, &self.image, self.place(), paint::replace);
        }
    }
}

/// Any fault of a decoder, whose own words would mean little to an artist.
fn damaged<Cause>(_: Cause) -> kineo_core::Error {
    cut_short()
}
