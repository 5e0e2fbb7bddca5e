//! Packing: the tools alone, and whole runs on files.

mod again;
mod layout;
mod pixels;
mod playing;
mod properties;
mod refusals;

use std::fs;
use std::num::NonZeroU32;
use std::ops::ControlFlow;

use kineo::read::Options;
use kineo::tools::{Fit, LayoutRequest};
use kineo::{Flipbook, Image, Pack, Packed, Size};

use crate::folder::{Folder, flipbook};

const FILE: &str = "out.kineo.toml";

impl Folder {
    /// Writes `frames/f1.png` and so on.
    fn frames(&self, frames: impl IntoIterator<Item = Image>) {
        for (number, frame) in (1..).zip(frames) {
            self.png(&format!("frames/f{number}.png"), &frame);
        }
    }

    /// Packs `input` to `pack`'s output, or else `out.png`. An error has no folder in its paths.
    fn try_pack(&self, input: &str, options: &Options, pack: Pack) -> Result<Packed, String> {
        let name = pack.output.to_str().filter(|name| !name.is_empty()).unwrap_or("out.png");
        let pack = Pack { output: self.path(name), ..pack };
        let input = options.open(self.path(input));
        let packed =
            input.and_then(|input| pack.run(&input, options, |_| ControlFlow::Continue(())));
        packed.map_err(|failure| failure.to_string().replace(&*self.path("").to_string_lossy(), ""))
    }

    /// Packs `input`, and opens the result.
    #[track_caller]
    fn pack(&self, input: &str, pack: Pack) -> Flipbook {
        self.pack_with(input, &Options::default(), pack)
    }

    #[track_caller]
    fn pack_with(&self, input: &str, options: &Options, pack: Pack) -> Flipbook {
        flipbook(self.try_pack(input, options, pack).unwrap().file, &Options::default()).flipbook
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path(FILE)).unwrap()
    }
}

/// Frames of 4x4 whose red is their number, from 0.
fn numbered(count: u8) -> impl Iterator<Item = Image> {
    (0..count).map(|number| plain(4, [number, 99, 99, 255]))
}

fn plain(side: u32, texel: [u8; 4]) -> Image {
    Image::from_fn(Size::new(side, side), |_, _| texel)
}

/// A clear frame of 16x16 with a square of 4x4 at `corner`.
fn square([left, top]: [u32; 2], texel: [u8; 4]) -> Image {
    let is_inside = |x, y| (left..left + 4).contains(&x) && (top..top + 4).contains(&y);
    Image::from_fn(Size::new(16, 16), |x, y| if is_inside(x, y) { texel } else { [0; 4] })
}

/// The numbers of the [`numbered`] frames that a clip plays in one cycle.
fn played(flipbook: &Flipbook, clip: Option<&str>) -> Vec<u8> {
    let keys = flipbook.clip(clip).unwrap().keys();
    keys.iter().map(|key| flipbook.sheet().cell(key.cell).pixel(0, 0)[0]).collect()
}

fn fitted(fit: Fit, pad: u32) -> Pack {
    Pack { layout: LayoutRequest { fit, pad, ..LayoutRequest::default() }, ..Pack::default() }
}

fn every(step: u32) -> Pack {
    Pack { every: NonZeroU32::new(step), ..Pack::default() }
}

fn trimmed() -> Pack {
    Pack { trim: true, ..Pack::default() }
}
