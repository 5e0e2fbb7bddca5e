//! From what a source states, and the options over it, to a flipbook.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kineo_core::file::{Cells, ClipSpec, FlipbookSpec, MotionSpec};
use kineo_core::{Error, Image, Motion, Result, Sheet, Size};
use kineo_unity::SheetAlpha;
use rayon::prelude::*;

use super::source::Source;
use super::{GridChoice, GridSource, OpenedFlipbook, Options, Part, guess, read_image};
use crate::Failure;

/// The files that one input has read. An image is decoded once, and cut once for each grid.
#[derive(Default)]
pub(super) struct Shelf {
    pub files: Vec<PathBuf>,
    /// Images that were decoded before they were asked for.
    ahead: HashMap<PathBuf, Result<Image>>,
    sheets: HashMap<(PathBuf, Preparation), Vec<Arc<Sheet>>>,
    /// By the image, the address of the sheet that it moves, and the strength's bits.
    motions: HashMap<(PathBuf, usize, Option<u32>), Motion>,
}

/// What a Unity material does to an image before it is cut.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Preparation {
    alpha: SheetAlpha,
    /// The bits of [`UnityMaterial::spare`](super::UnityMaterial::spare).
    spare: [u64; 2],
}

impl Preparation {
    fn of(source: &Source) -> Self {
        let unity = source.unity.as_ref();
        unity.map_or_default(|unity| Self {
            alpha: unity.alpha,
            spare: unity.spare.map(f64::to_bits),
        })
    }

    fn cropped(self, image: Image) -> Image {
        let kept =
            |side: u32, spare| (f64::from(side) * (1.0 - f64::from_bits(spare))).round() as u32;
        let Size { width, height } = image.size();
        let size = Size::new(kept(width, self.spare[0]).max(1), kept(height, self.spare[1]).max(1));
        if size == image.size() { image } else { image.crop([0, 0], size) }
    }
}

impl Shelf {
    /// Decodes on all cores the sheets that are about to be opened.
    pub(super) fn read_ahead<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) {
        let distinct: HashMap<_, _> =
            paths.filter_map(|it| Some((it.canonicalize().ok()?, it))).collect();
        self.ahead = distinct.into_par_iter().map(|(key, path)| (key, read_image(path))).collect();
    }

    pub(super) fn open(
        &mut self,
        source: &Source,
        options: &Options,
    ) -> Result<OpenedFlipbook, Failure> {
        self.files.extend(source.document.iter().map(|document| document.path.clone()));
        self.files.extend(source.unity.iter().flat_map(|unity| unity.files.clone()));
        self.build(source, options).map_err(|error| blame(error, source, options))
    }

    fn build(&mut self, source: &Source, options: &Options) -> Result<OpenedFlipbook> {
        let stated = match &options.part {
            Some(Part::Clip(name)) => source.spec.clone().playing(name)?,
            _ => source.spec.clone(),
        };
        let mut spec = stated.clone().overlaid(&options.keys);
        let (sheet, guessed) = self.cut(&mut spec, source)?;
        let from = if options.keys.has("grid") { GridSource::Option } else { GridSource::File };
        let grid = guessed.unwrap_or(GridChoice::stated(from));
        // What doesn't fit a doubtful grid is no fault of the key that says it.
        let or_doubt = |error| match grid.require_confident(|grid| grid.to_string()) {
            Ok(()) => error,
            Err(doubt) => doubt.within("grid"),
        };

        let mut candidates = spec.clip.cells.is_none().then(|| sheet.grid().cells());
        if let Some(Part::Row(row)) = options.part {
            let cells =
                row_cells(&sheet, row, options.keys.cut.frames, &stated).map_err(or_doubt)?;
            // The row joins the options, with the guesses, so that durations follow its cells.
            let mut keys = options.keys.clone();
            (keys.cut.frames, keys.clip.cells) = (None, Some(cells));
            (keys.cut.grid, keys.look.filter) = (spec.cut.grid, spec.look.filter);
            candidates = options.keys.cut.frames.is_none().then(|| sheet.grid().columns);
            spec = stated.overlaid(&keys);
        }
        let motion = self.motion(&spec.motion, &sheet, source).map_err(or_doubt)?;
        let flipbook = spec.build_with(sheet, motion).map_err(or_doubt)?;
        let played = flipbook.main_clip().settings().cells.len() as u32;
        let empty_cells =
            candidates.filter(|_| spec.cut.frames.is_none()).map_or(0, |all| all - played);
        Ok(OpenedFlipbook { flipbook, spec, grid, empty_cells, unity: source.unity.clone() })
    }

    /// The vectors that `spec` names, cut as `colors` is.
    fn motion(
        &mut self,
        spec: &MotionSpec,
        colors: &Arc<Sheet>,
        source: &Source,
    ) -> Result<Option<Motion>> {
        let Some(path) = spec.sheet_path()? else { return Ok(None) };
        self.files.push(path.to_owned());
        let key = (path.to_owned(), Arc::as_ptr(colors).addr(), spec.strength.map(f32::to_bits));
        if !self.motions.contains_key(&key) {
            let vectors = read_image(path).map_err(|error| named(error, path).within("motion"))?;
            self.motions
                .insert(key.clone(), spec.build(Preparation::of(source).cropped(vectors), colors)?);
        }
        Ok(self.motions.get(&key).cloned())
    }

    /// The sheet of `spec`, which gains the guesses if the source is bare.
    fn cut(
        &mut self,
        spec: &mut FlipbookSpec,
        source: &Source,
    ) -> Result<(Arc<Sheet>, Option<GridChoice>)> {
        let path = spec.sheet_path()?.to_owned();
        self.files.push(path.clone());
        let preparation = Preparation::of(source);
        let key = (path.canonicalize().unwrap_or(path.clone()), preparation);
        let ahead = self.ahead.remove(&key.0);
        let cuts = self.sheets.entry(key).or_default();
        let image = match cuts.first() {
            Some(sheet) => Cow::Borrowed(sheet.image()),
            None => {
                let image = ahead.unwrap_or_else(|| read_image(&path));
                let image = image.map_err(|error| of_sheet(error, &path, source))?;
                Cow::Owned(preparation.cropped(preparation.alpha.applied_to(image)))
            }
        };
        let guessed = source.is_bare.then(|| guess::fill_in(spec, &path, &image)).flatten();

        let cut = (spec.grid()?, spec.cut.alpha.unwrap_or_default());
        if let Some(sheet) = cuts.iter().find(|sheet| (sheet.grid(), sheet.alpha()) == cut) {
            return Ok((Arc::clone(sheet), guessed));
        }
        let sheet = Arc::new(spec.sheet(image.into_owned())?);
        cuts.push(Arc::clone(&sheet));
        Ok((sheet, guessed))
    }
}

/// The first `frames` cells of a row, or else those before its empty ones and the stated end.
fn row_cells(sheet: &Sheet, row: u32, frames: Option<u32>, stated: &FlipbookSpec) -> Result<Cells> {
    let (grid, columns) = (sheet.grid(), sheet.grid().columns);
    if row >= grid.rows {
        let last = grid.rows - 1;
        return Err(Error::at("row", format!("a {grid} grid has no row {row}; use 0 to {last}")));
    }
    let first = row * columns;
    let end = match frames {
        Some(frames) if (1..=columns).contains(&frames) => first + frames,
        Some(frames) => {
            let message = format!("{frames} can't be played on one row; give 1 to {columns}");
            return Err(Error::at("frames", message));
        }
        None => {
            let stated_end =
                stated.cut.frames.filter(|&end| end > first && stated.grid() == Ok(grid));
            let cells = first..stated_end.unwrap_or(u32::MAX).min(first + columns);
            let empty = || Error::at("row", format!("row {row} is empty; rows count from 0"));
            sheet.last_used(cells).ok_or_else(empty)? + 1
        }
    };
    Ok(Cells((first..end).collect()))
}

/// An error in an image, as one in the key that names it unless the image was opened itself.
fn of_sheet(error: Error, image: &Path, source: &Source) -> Error {
    if image == source.path { error } else { named(error, image) }
}

fn named(error: Error, image: &Path) -> Error {
    Error::at("sheet", format!("{}: {error}", image.display()))
}

/// Lays `error` on the option or the file that gave its key.
fn blame(error: Error, source: &Source, options: &Options) -> Failure {
    let Some(key) = error.key.first().map(String::as_str) else {
        return Failure::in_file(&source.path, error);
    };
    let is_option = options.keys.has(key) || ["clip", "row"].contains(&key);
    match (&source.document, &options.part) {
        (Some(document), Some(Part::Clip(name))) if !is_option && ClipSpec::knows(key) => {
            document.blame(error.within(name).within("clips"))
        }
        (Some(document), _) if !is_option => document.blame(error),
        _ if !is_option && source.unity.is_some() => Failure::in_file(&source.path, error),
        _ => Failure::unsuited(&source.path, error),
    }
}
