//! Opens any input as a flipbook or a scene.
//!
//! `source` tells what a file is and reads what it states; a reader of a new format plugs in there.
//! `flipbook` lays options over that and cuts the sheet, with `guess` filling in for a bare image.

mod flipbook;
mod guess;
mod image;
mod name;
mod pixel_art;
mod scene;
mod source;

use std::path::{Path, PathBuf};

use kineo_core::file::FlipbookSpec;
use kineo_core::{Error, Flipbook, Scene, Time};

pub use self::image::read_image;
pub use guess::{GridChoice, GridSource};
pub use pixel_art::is_pixel_art;
pub(crate) use source::flipbook_file_of;
pub use source::sidecar_path;

use crate::Failure;
use flipbook::Shelf;
use source::Found;

/// What the caller says about an input, over what its files do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Flipbook keys. They act on the part that is picked.
    pub keys: FlipbookSpec,
    /// The part to play, in place of the top-level cells.
    pub part: Option<Part>,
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
    /// The path that was opened.
    pub path: PathBuf,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// What they hold.
    pub content: Content,
}

/// The two things that an input can be.
#[derive(Clone, Debug)]
pub enum Content {
    /// A flipbook, played alone.
    Flipbook(Box<OpenedFlipbook>),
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

/// Opens a sheet, a flipbook file or a scene file. See [`Options::open`].
pub fn open(path: impl AsRef<Path>) -> Result<Input, Failure> {
    Options::default().open(path)
}

impl Options {
    /// Opens a sheet, a flipbook file or a scene file, told apart by their content.
    ///
    /// A bare image whose grid is in doubt opens with the best guess: see [`GridChoice`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Input, Failure> {
        let path = path.as_ref();
        let mut shelf = Shelf::default();
        let content = match source::identify(path)? {
            Found::Flipbook(source) => Content::Flipbook(shelf.open(&source, self)?.into()),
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
