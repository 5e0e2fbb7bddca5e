//! An input whose frames aren't on a grid, with the options over what its files state.

use std::fmt;
use std::path::{Path, PathBuf};

use kineo_core::file::FlipbookSpec;
use kineo_core::{
    Clip, Error, Filter, Flipbook, Grid, Image, Interpolation, Material, Result, Sheet, Size,
};

use super::footage::Store;
use super::{Footage, GridChoice, GridSource, OpenedFlipbook, Options, Part, is_pixel_art};
use crate::Failure;

/// Where a sequence's frames are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceFormat {
    /// A file for each.
    Frames,
    /// An animated GIF.
    Gif,
    /// An animated PNG.
    Apng,
    /// An animated WebP.
    WebP,
    /// Anything that `ffmpeg` plays.
    Video,
    /// An `.aseprite` or `.ase` file.
    Aseprite,
    /// An image, with Aseprite's or TexturePacker's JSON.
    Atlas,
}

impl fmt::Display for SequenceFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A sequence as its reader found it, before options and guesses.
pub(super) struct Sequence {
    pub format: SequenceFormat,
    pub footage: Footage,
    /// The timing, clips and look that are stated. Cell `i` is frame `i`.
    pub spec: FlipbookSpec,
    /// Every file that is read.
    pub files: Vec<PathBuf>,
    pub left_out: Vec<PathBuf>,
}

/// Frames that aren't on a grid, and how they play.
#[derive(Clone, Debug)]
pub struct OpenedSequence {
    /// Where the frames are stored.
    pub format: SequenceFormat,
    /// The frames.
    pub footage: Footage,
    /// The keys that play them, options and guesses among them. Cell `i` is frame `i`.
    pub spec: FlipbookSpec,
    /// The still images of a folder, or the files of a list, that aren't among its frames.
    pub left_out: Vec<PathBuf>,
    /// The keys, built on a sheet with one texel for each frame.
    built: Flipbook,
}

impl Sequence {
    /// A sequence that is all in one file.
    pub(super) fn in_file(
        path: &Path,
        format: SequenceFormat,
        footage: Footage,
        spec: FlipbookSpec,
    ) -> Self {
        Self { format, footage, spec, files: vec![path.to_owned()], left_out: Vec::new() }
    }

    pub(super) fn open(self, path: &Path, options: &Options) -> Result<OpenedSequence, Failure> {
        let Self { format, footage, spec, left_out, .. } = self;
        let unsuited = |error| Failure::unsuited(path, error);
        refuse_cutting(options).map_err(unsuited)?;
        let stated = match &options.part {
            Some(Part::Clip(name)) => spec.playing(name).map_err(unsuited)?,
            _ => spec,
        };
        let mut spec = stated.overlaid(&options.keys);
        if spec.clip.cells.is_none() {
            spec.cut.frames.get_or_insert(footage.count);
        }
        let is_guessed = spec.look.filter.is_none() && format != SequenceFormat::Video;
        if is_guessed && looks_like_pixel_art(&footage)? {
            spec.look.filter = Some(Filter::Nearest);
        }
        let built = build(&spec, footage.count).map_err(|error| match error.key.first() {
            Some(key) if options.keys.has(key) => unsuited(error),
            _ => Failure::in_file(path, error),
        })?;
        Ok(OpenedSequence { format, footage, spec, left_out, built })
    }
}

fn refuse_cutting(options: &Options) -> Result<()> {
    let key = ["grid", "margin", "spacing", "sheet", "motion"]
        .into_iter()
        .find(|key| options.keys.has(key));
    let key = key.or(matches!(options.part, Some(Part::Row(_))).then_some("row"));
    let message = "this is for a sheet, and the input's frames aren't on a grid; leave it out";
    key.map_or(Ok(()), |key| Err(Error::at(key, message)))
}

fn build(spec: &FlipbookSpec, count: u32) -> Result<Flipbook> {
    let highest = spec.clip.cells.iter().flat_map(|cells| &cells.0).max();
    if let Some(highest) = highest.filter(|&&highest| highest >= count) {
        let last = count - 1;
        return Err(Error::at("cells", format!("there is no frame {highest}; use 0 to {last}")));
    }
    if spec.cut.frames.is_some_and(|frames| !(1..=count).contains(&frames)) {
        return Err(Error::at("frames", format!("the input has {count}; give 1 to {count}")));
    }
    let texels = Image::from_fn(Size::new(count, 1), |_, _| [255; 4]);
    spec.build(Sheet::new(texels, Grid::new(count, 1))?)
}

/// Judges a few frames that aren't blank: from the middle, where an effect is fullest, if that
/// can be had without decoding the rest.
fn looks_like_pixel_art(footage: &Footage) -> Result<bool, Failure> {
    const MOST_TRIED: usize = 16;
    const MOST_JUDGED: usize = 4;
    let first = if matches!(footage.store, Store::Separate(_)) { footage.count / 2 } else { 0 };
    let numbers = (first..footage.count).chain(0..first).take(MOST_TRIED);
    let mut judged = 0;
    for frame in footage.frames(numbers) {
        let frame = frame?;
        if !is_pixel_art(&frame) {
            return Ok(false);
        }
        judged += usize::from(frame.pixels().array_windows().any(|[one, next]| one != next));
        if judged == MOST_JUDGED {
            break;
        }
    }
    Ok(judged > 0)
}

impl OpenedSequence {
    /// The part that was picked, or else every frame.
    pub fn main_clip(&self) -> &Clip {
        self.built.main_clip()
    }

    /// The named clips, in the file's order.
    pub fn named_clips(&self) -> impl Iterator<Item = (&str, &Clip)> {
        self.built.named_clips()
    }

    /// The look.
    pub fn material(&self) -> &Material {
        self.built.material()
    }

    /// What shows between frames.
    pub fn interpolation(&self) -> Interpolation {
        self.built.interpolation()
    }

    /// Decodes every frame onto one sheet, as a scene or a game needs them. `path` is the input's.
    pub fn to_flipbook(&self, path: &Path) -> Result<OpenedFlipbook, Failure> {
        let Footage { size, count, .. } = self.footage;
        let squarest = (f64::from(count) * f64::from(size.height) / f64::from(size.width)).sqrt();
        let columns = (squarest.ceil() as u32).clamp(1, count);
        let grid = Grid::new(columns, count.div_ceil(columns));
        let whole = Size::new(grid.columns * size.width, grid.rows * size.height);
        let whole = whole.checked().map_err(|_| {
            let cause = format!("{count} frames of {size} don't fit one sheet");
            let advice = "make a smaller one with `kineo pack --size`";
            Failure::in_file(path, Error::new(format!("{cause}; {advice}")))
        })?;

        let mut image = Image::transparent(whole);
        for (cell, frame) in (0..).zip(self.footage.frames(0..count)) {
            let (left, top) = (cell % columns * size.width, cell / columns * size.height);
            for (y, row) in (top..).zip(frame?.rows_of([0, 0], size)) {
                image.row_mut(y)[left as usize..][..row.len()].copy_from_slice(row);
            }
        }
        let mut spec = self.spec.clone();
        spec.cut.grid = Some(grid);
        let flipbook = spec.sheet(image).and_then(|sheet| spec.build(sheet));
        let flipbook = flipbook.map_err(|error| Failure::in_file(path, error))?;
        let grid = GridChoice::stated(GridSource::File);
        Ok(OpenedFlipbook { flipbook, spec, grid, empty_cells: 0, unity: None })
    }
}
