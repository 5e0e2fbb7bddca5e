//! Opens any input as a flipbook or a scene.
//!
//! `source` tells what a file is and reads what it states; a reader of a new format plugs in there.
//! `flipbook` lays options over that and cuts the sheet, with `guess` filling in for a bare image.
//! `sequence` does the same for frames that aren't on a grid, which are streamed as [`Footage`].

mod animation;
mod aseprite;
mod atlas;
mod flipbook;
mod footage;
mod guess;
mod hdr;
mod image;
mod listing;
mod loose;
mod numbering;
mod paint;
mod pattern;
mod pixel_art;
mod scene;
mod sequence;
mod source;
mod tiff;
mod timing;
mod unity;
mod video;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kineo_core::file::{CutSpec, FlipbookSpec, MotionSpec};
use kineo_core::{Clip, Error, Flipbook, Interpolation, Scene, Time};

pub use self::image::read_image;
pub use footage::{Footage, FrameReader};
pub use guess::{GridChoice, GridSource};
pub use kineo_detect::{Detection, Guess, detect};
pub use kineo_unity::{Drift, Opened as UnityMaterial, Setting, SettingKind, Speed};
pub use pixel_art::is_pixel_art;
pub use sequence::{OpenedSequence, SequenceFormat};
pub use source::sidecar_path;
pub(crate) use source::{Document, flipbook_file_of, is_same};

use crate::Failure;
use flipbook::Shelf;
use footage::Store;
use source::Found;

/// What the caller says about an input, over what its files do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Flipbook keys. They act on the part that is picked.
    pub keys: FlipbookSpec,
    /// The part to play, in place of the top-level cells.
    pub part: Option<Part>,
    /// Properties of a Unity material, each with its value as typed: `12`, `4,4,2,0` or `#ff8000`.
    pub properties: Vec<(String, String)>,
}

/// A part of a flipbook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// A named clip.
    Clip(String),
    /// A row of the grid, from 0, without its trailing empty cells.
    Row(u32),
}

/// Something that plays, and where it came from.
#[derive(Clone, Debug)]
pub struct Input {
    /// The path that was opened, or the first of a list.
    pub path: PathBuf,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What they hold.
    pub content: Content,
}

/// What an input can be.
#[derive(Clone, Debug)]
pub enum Content {
    /// A flipbook, played alone.
    Flipbook(Box<OpenedFlipbook>),
    /// Frames that aren't on a grid: loose files, an animation, a video or an atlas.
    Sequence(Box<OpenedSequence>),
    /// Sprites before a camera.
    Scene(Box<OpenedScene>),
}

/// A flipbook, and how it was arrived at.
#[derive(Clone, Debug)]
pub struct OpenedFlipbook {
    /// The flipbook. Its main clip is the part that was picked.
    pub flipbook: Flipbook,
    /// The keys that it was built from, options and guesses among them.
    pub spec: FlipbookSpec,
    /// Where its grid came from, and how sure that is.
    pub grid: GridChoice,
    /// How many empty cells at the end are left out because no key said what to play.
    pub empty_cells: u32,
    /// The Unity material or shader that it was worked out from, if any.
    pub unity: Option<Arc<UnityMaterial>>,
}

/// A scene, and what its file says besides.
#[derive(Clone, Debug)]
pub struct OpenedScene {
    /// The scene.
    pub scene: Scene,
    /// The file's duration, or else the longest delay plus one cycle.
    pub duration: Time,
    /// Each of the scene's flipbooks, by name.
    pub flipbooks: Vec<(String, OpenedFlipbook)>,
}

impl Content {
    /// The clip that plays, unless this is a scene.
    pub fn main_clip(&self) -> Option<&Clip> {
        match self {
            Self::Flipbook(opened) => Some(opened.flipbook.main_clip()),
            Self::Sequence(opened) => Some(opened.main_clip()),
            Self::Scene(_) => None,
        }
    }

    /// Whether its picture changes only when a frame of its clip ends.
    pub fn is_stepped(&self) -> bool {
        match self {
            Self::Flipbook(opened) => opened.flipbook.interpolation() == Interpolation::None,
            Self::Sequence(opened) => opened.interpolation() == Interpolation::None,
            Self::Scene(_) => false,
        }
    }
}

impl Input {
    /// The frames of anything but a scene, and the keys that play them.
    ///
    /// Cell `i` of the keys is frame `i`, so a sheet gives every cell of its grid. The keys state
    /// `frames` or `cells`, and name no sheet, grid or motion vectors. A grid that is in doubt
    /// is refused.
    pub fn footage(&self) -> Result<(Footage, FlipbookSpec), Failure> {
        let refuse = |error| Failure::in_file(&self.path, error);
        match &self.content {
            Content::Sequence(opened) => Ok((opened.footage.clone(), opened.spec.clone())),
            Content::Flipbook(opened) => {
                opened.grid.require_confident(|grid| format!("--grid {grid}")).map_err(refuse)?;
                Ok(opened.footage())
            }
            Content::Scene(_) => Err(refuse(Error::new(
                "this is a scene; `kineo render` it to a folder, and give those frames",
            ))),
        }
    }
}

impl OpenedFlipbook {
    /// The same sheet played by other keys. Only a new motion sheet is read from disk.
    pub fn with_keys(&self, spec: FlipbookSpec) -> Result<Self, Error> {
        let own = self.flipbook.sheet();
        let is_cut_alike =
            (spec.grid()?, spec.cut.alpha.unwrap_or_default()) == (own.grid(), own.alpha());
        let sheet =
            if is_cut_alike { Arc::clone(own) } else { spec.sheet(own.image().clone())?.into() };
        let motion = match (spec.motion.sheet_path()?, self.flipbook.motion()) {
            (None, _) => None,
            (_, Some(motion)) if spec.motion.sheet == self.spec.motion.sheet => {
                match spec.motion.strength {
                    Some(strength) if is_cut_alike => Some(motion.with_strength(strength)?),
                    _ => Some(spec.motion.build(motion.sheet().image().clone(), &sheet)?),
                }
            }
            (Some(path), _) => {
                let vectors = read_image(path).map_err(|error| error.within("motion"))?;
                Some(spec.motion.build(vectors, &sheet)?)
            }
        };
        let flipbook = spec.build_with(sheet, motion)?;
        Ok(Self {
            flipbook,
            spec,
            grid: self.grid.clone(),
            empty_cells: 0,
            unity: self.unity.clone(),
        })
    }

    fn footage(&self) -> (Footage, FlipbookSpec) {
        let (sheet, mut spec) = (self.flipbook.sheet(), self.spec.clone());
        let played = self.flipbook.main_clip().settings().cells.len() as u32;
        let frames = spec.clip.cells.is_none().then_some(played);
        spec.cut = CutSpec { frames, alpha: spec.cut.alpha, ..CutSpec::default() };
        spec.motion = MotionSpec::default();
        spec.look.interpolation.take_if(|&mut how| how == Interpolation::Motion);
        let (size, count, is_opaque) = (sheet.cell_size(), sheet.grid().cells(), sheet.is_opaque());
        (Footage { size, count, is_opaque, store: Store::Separate(Arc::clone(sheet) as _) }, spec)
    }
}

/// Opens any input. See [`Options::open`].
pub fn open(path: impl AsRef<Path>) -> Result<Input, Failure> {
    Options::default().open(path)
}

impl Options {
    /// Opens a file of any kind that Kineo plays, or a folder or pattern of frames.
    ///
    /// A bare image whose grid is in doubt opens with the best guess: see [`GridChoice`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Input, Failure> {
        self.open_found(path.as_ref(), source::identify(path.as_ref())?)
    }

    /// Opens what a command was given: one input, or several files that are a frame each.
    pub fn open_all(&self, paths: &[PathBuf]) -> Result<Input, Failure> {
        match paths {
            [] => Err(Failure::Usage(Error::new("there is no input; give a file or a folder"))),
            [path] => self.open(path),
            [first, ..] => {
                let frames = loose::open(listing::of_list(paths)?)?;
                self.open_found(first, Found::Sequence(frames.into()))
            }
        }
    }

    fn open_found(&self, path: &Path, found: Found) -> Result<Input, Failure> {
        let mut shelf = Shelf::default();
        if !self.properties.is_empty() && !matches!(found, Found::Unity) {
            let cause = "this is for a Unity material or shader, and the input is neither";
            return Err(Failure::unsuited(path, Error::at("set", cause)));
        }
        let content = match found {
            Found::Unity => Content::Flipbook(shelf.open(&unity::open(path, self)?, self)?.into()),
            Found::Flipbook(source) => Content::Flipbook(shelf.open(&source, self)?.into()),
            Found::Sequence(sequence) => {
                shelf.files.clone_from(&sequence.files);
                Content::Sequence(sequence.open(path, self)?.into())
            }
            Found::Scene(document, spec) => {
                self.refuse_for_scene().map_err(|error| Failure::unsuited(path, error))?;
                Content::Scene(scene::open(&document, *spec, &mut shelf)?.into())
            }
        };
        Ok(Input { path: path.to_owned(), files: shelf.files, content })
    }

    fn refuse_for_scene(&self) -> Result<(), Error> {
        let key = match self.part {
            Some(Part::Clip(_)) => Some("clip"),
            Some(Part::Row(_)) => Some("row"),
            None => self.keys.entries().map(|(key, _)| key).next(),
        };
        let advice = if key == Some("fps") { "use --rate" } else { "set it in the scene's file" };
        let message = format!("this is for a flipbook, and the input is a scene; {advice}");
        key.map_or(Ok(()), |key| Err(Error::at(key, message)))
    }
}
