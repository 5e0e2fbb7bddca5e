//! Tells what kind of input a path is, and reads what its files state.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kineo_core::Error;
use kineo_core::file::{self, FlipbookSpec, SceneSpec, Spec};

use super::pattern::Pattern;
use super::sequence::Sequence;
use super::{animation, aseprite, atlas, image, listing, loose, video};
use crate::Failure;

/// The largest flipbook or scene file, in MiB: some two million sprites.
const MOST_TEXT_MIB: u64 = 256;

/// What an input turned out to be.
pub(super) enum Found {
    Flipbook(Box<Source>),
    Sequence(Box<Sequence>),
    Scene(Document, Box<SceneSpec>),
    /// A Unity material or shader, which can't be read without the options.
    Unity,
}

/// A flipbook as its reader found it, before options and guesses.
pub(super) struct Source {
    /// The path that was opened.
    pub path: PathBuf,
    /// What is stated, with the sheet's path ready to open.
    pub spec: FlipbookSpec,
    /// The file that states it, if one does.
    pub document: Option<Document>,
    /// Whether it is an image with no notes, whose grid and filter are to be guessed.
    pub is_bare: bool,
    /// The Unity material that `spec` was worked out from.
    pub unity: Option<Arc<kineo_unity::Opened>>,
}

/// A text file's contents, kept to give later errors their lines.
pub(crate) struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub(crate) fn read(path: &Path) -> Result<Self, Failure> {
        let fail = |message: String| Failure::in_file(path, Error::new(message));
        let length =
            image::plain_file_length(path).map_err(|cause| Failure::in_file(path, cause))?;
        if length > MOST_TEXT_MIB << 20 {
            return Err(fail(format!("it is past the limit of {MOST_TEXT_MIB} MiB; split it up")));
        }
        let bytes = fs::read(path).map_err(|cause| fail(image::unreadable(cause).message))?;
        let text = String::from_utf8(bytes)
            .map_err(|_| fail("it isn't UTF-8 text; save it as UTF-8".into()))?;
        Ok(Self { path: path.to_owned(), text })
    }

    /// The failure that names this file, and the line of the error's key.
    pub(super) fn blame(&self, error: Error) -> Failure {
        Failure::in_file(&self.path, file::locate(&self.text, error))
    }

    /// Makes a path that this file names ready to open.
    pub(super) fn resolve(&self, named: &mut Option<PathBuf>) {
        *named = named.take().map(|named| self.beside(named));
    }

    /// The path of a file that this one names.
    pub(crate) fn beside(&self, named: impl AsRef<Path>) -> PathBuf {
        // A linked file's neighbours are those of its target.
        let linked = self.path.is_symlink().then(|| self.path.canonicalize().ok()).flatten();
        let file = linked.as_deref().unwrap_or(&self.path);
        file.parent().unwrap_or(file).join(named)
    }

    fn into_source(self, mut spec: FlipbookSpec) -> Source {
        self.resolve(&mut spec.cut.sheet);
        self.resolve(&mut spec.motion.sheet);
        Source { path: self.path.clone(), spec, document: Some(self), is_bare: false, unity: None }
    }
}

pub(super) fn identify(path: &Path) -> Result<Found, Failure> {
    let listing = match Pattern::of(path) {
        _ if path.is_dir() => listing::of_folder(path)?,
        Some(pattern) if !path.exists() => listing::of_pattern(path, &pattern)?,
        _ => return identify_file(path),
    };
    Ok(Found::Sequence(loose::open(listing)?.into()))
}

/// A file is known by its content if that announces a format, and else by its extension.
fn identify_file(path: &Path) -> Result<Found, Failure> {
    let in_file = |cause| Failure::in_file(path, cause);
    let head = image::head(path).map_err(in_file)?;
    let is_image = image::signature(path).map_err(in_file)?.is_some();
    let is_named = |wanted| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    let sequence = match image::animation(path).map_err(in_file)? {
        Some(container) => animation::open(path, container).map_err(in_file)?,
        None if is_image => return Ok(Found::Flipbook(sheet(path)?.into())),
        None if is_named("toml") => return flipbook_or_scene(path),
        None if kineo_unity::is_unity_file(path) => return Ok(Found::Unity),
        None if is_named("json") => atlas::open(path)?,
        None if aseprite::is_aseprite(&head) => aseprite::open(path).map_err(in_file)?,
        None if video::is_video(path, &head) => video::open(path).map_err(in_file)?,
        None => return Ok(Found::Flipbook(sheet(path)?.into())),
    };
    Ok(Found::Sequence(sequence.into()))
}

fn flipbook_or_scene(path: &Path) -> Result<Found, Failure> {
    let document = Document::read(path)?;
    match file::parse(&document.text).map_err(|cause| Failure::in_file(path, cause))? {
        Spec::Flipbook(spec) => Ok(Found::Flipbook(document.into_source(*spec).into())),
        Spec::Scene(spec) => Ok(Found::Scene(document, spec.into())),
    }
}

/// The flipbook file that goes with an image: `fire.kineo.toml` for `fire.png`.
pub fn sidecar_path(image: &Path) -> PathBuf {
    image.with_extension("kineo.toml")
}

/// An image, with its flipbook file if it has one.
fn sheet(image: &Path) -> Result<Source, Failure> {
    // The file beside `fire.png` and `fire.jpg` speaks for the one that it names.
    let is_for_namesake = |source: &Source| {
        source.spec.cut.sheet.as_ref().is_some_and(|named| {
            named.file_stem() == image.file_stem() && named.exists() && !is_same(named, image)
        })
    };
    let (mut spec, document) = match sidecar(image)?.filter(|source| !is_for_namesake(source)) {
        Some(source) => (source.spec, source.document),
        None => (FlipbookSpec::default(), None),
    };
    spec.cut.sheet = Some(image.to_owned());
    Ok(Source { path: image.to_owned(), spec, is_bare: document.is_none(), document, unity: None })
}

fn sidecar(image: &Path) -> Result<Option<Source>, Failure> {
    let path = sidecar_path(image);
    if !path.exists() {
        return Ok(None);
    }
    let document = Document::read(&path)?;
    let spec = document.text.parse().map_err(|cause| Failure::in_file(&path, cause))?;
    Ok(Some(document.into_source(spec)))
}

/// The flipbook file beside `image` that names it as its sheet, or is too broken to tell.
pub(crate) fn flipbook_file_of(image: &Path) -> Option<PathBuf> {
    let is_its_own = match sidecar(image) {
        Ok(None) => false,
        Ok(Some(source)) => source.spec.cut.sheet.is_none_or(|named| is_same(&named, image)),
        Err(_) => true,
    };
    is_its_own.then(|| sidecar_path(image))
}

pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
