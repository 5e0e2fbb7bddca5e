//! What is open, and the person's edits to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::util::undoer::Undoer;
use eframe::egui::{Context, TextureHandle, TextureOptions, TextureWrapMode};
use kineo::check::Finding;
use kineo::edit::{self, Changes};
use kineo::file::FlipbookSpec;
use kineo::read::{Options, Part};
use kineo::{Clip, Filter, Flipbook};
use tempfile::TempDir;

use crate::lens::Lens;
use crate::loader::{Built, Loaded, Loader, News, Wish};

/// All that can be undone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Edits {
    pub changes: Changes,
    /// A Unity material's.
    pub properties: Vec<(String, String)>,
    /// Whether the person has settled a grid that was a guess.
    pub has_chosen_grid: bool,
}

/// An input that loads in the background, and again whenever its files change.
pub struct Document {
    pub(crate) paths: Vec<PathBuf>,
    /// As it was opened, but for a clip.
    options: Options,
    pub(crate) loaded: Option<Arc<Loaded>>,
    /// The last flipbook that was good, and the small copy of its sheet.
    pub(crate) built: Option<(Arc<Built>, TextureHandle)>,
    pub(crate) findings: Vec<Finding>,
    /// Why what shows isn't what the files and edits say.
    pub(crate) fault: Option<String>,
    pub(crate) edits: Edits,
    pub(crate) lens: Lens,
    /// The named clip that plays.
    pub(crate) clip: Option<String>,
    pub(crate) history: Undoer<Edits>,
    loader: Loader,
    wish: Wish,
    /// The numbers of the last wish, and of the last that was done with.
    progress: (u64, Option<u64>),
    /// Holds the sample.
    scratch: Option<TempDir>,
}

impl Document {
    /// Starts to open one input, or a list of frames.
    pub fn open(paths: Vec<PathBuf>, mut options: Options) -> Self {
        let clip = match options.part.take_if(|part| matches!(part, Part::Clip(_))) {
            Some(Part::Clip(name)) => Some(name),
            _ => None,
        };
        let wish =
            Wish { options: options.clone(), changes: Changes::default(), lens: Lens::default() };
        Self {
            loader: Loader::start(paths.clone(), wish.clone()),
            edits: Edits {
                properties: std::mem::take(&mut options.properties),
                ..Edits::default()
            },
            paths,
            options,
            loaded: None,
            built: None,
            findings: Vec::new(),
            fault: None,
            lens: Lens::default(),
            clip,
            history: Undoer::default(),
            wish,
            progress: (0, None),
            scratch: None,
        }
    }

    /// Starts to open Kineo's own fire.
    pub fn sample() -> Self {
        let scratch = tempfile::tempdir().ok();
        let path = scratch.as_ref().map_or(Path::new(""), TempDir::path).join("fire.png");
        // If it can't be written, the window says that it can't be opened.
        scratch
            .iter()
            .for_each(|_| _ = std::fs::write(&path, include_bytes!("../sample/fire.png")));
        let mut options = Options::default();
        options.keys.cut.grid = Some(kineo::Grid::new(8, 8));
        Self { scratch, ..Self::open(vec![path], options) }
    }

    /// The flipbook that plays, with the edits.
    pub fn flipbook(&self) -> Option<&Flipbook> {
        self.built.as_ref().map(|(built, _)| &built.opened.flipbook)
    }

    pub(crate) fn is_sample(&self) -> bool {
        self.scratch.is_some()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.progress.1 != Some(self.progress.0)
    }

    pub(crate) fn name(&self) -> String {
        let path = self.paths.first().map_or(Path::new(""), PathBuf::as_path);
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    /// The name of the clip that plays, which a reload may have taken away.
    pub(crate) fn clip_name(&self) -> Option<&str> {
        self.clip
            .as_deref()
            .filter(|&name| self.flipbook().is_some_and(|it| it.clip(Some(name)).is_ok()))
    }

    pub(crate) fn playing(&self) -> Option<&Clip> {
        self.flipbook()?.clip(self.clip_name()).ok()
    }

    /// As it was opened, with the edits to a material's properties.
    pub(crate) fn options(&self) -> Options {
        Options { properties: self.edits.properties.clone(), ..self.options.clone() }
    }

    /// `spec` with the clip that plays as its main one.
    pub(crate) fn as_played(&self, spec: FlipbookSpec) -> kineo::Result<FlipbookSpec> {
        match self.clip_name() {
            Some(name) => spec.playing(name),
            None => Ok(spec),
        }
    }

    /// The keys before the edits.
    pub(crate) fn base(&self) -> Option<&FlipbookSpec> {
        Some(&self.loaded.as_ref()?.flipbook()?.spec)
    }

    /// The keys with the edits, whether or not they make a flipbook.
    pub(crate) fn spec(&self) -> Option<FlipbookSpec> {
        self.edits.changes.applied_to(self.base()?).ok()
    }

    pub(crate) fn set_spec(&mut self, spec: &FlipbookSpec) {
        if let Some(base) = self.base() {
            let is_regridded = spec.cut.grid != base.cut.grid;
            self.edits.changes = Changes::between(base, spec);
            self.edits.has_chosen_grid |= is_regridded;
        }
    }

    pub(crate) fn is_changed(&self) -> bool {
        !self.edits.changes.is_empty()
            || !self.edits.properties.is_empty()
            || self.edits.has_chosen_grid
    }

    /// Where it would be saved.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.loaded.as_ref()?.file.as_deref().filter(|_| !self.is_sample())
    }

    pub(crate) fn save(&mut self) -> Result<(), String> {
        let (Some(file), Some(spec), Some(loaded)) = (self.file(), self.spec(), &self.loaded)
        else {
            return Err("there is no flipbook file to save; pack it into a sheet".to_owned());
        };
        let opened = self
            .built
            .as_ref()
            .map(|it| &it.0.opened)
            .or(loaded.flipbook())
            .ok_or("nothing is open")?;
        let opened = opened.with_keys(spec).map_err(|error| format!("not saved: {error}"))?;
        edit::save(file, &opened.spec).map_err(|failure| format!("not saved: {failure}"))?;

        // The file now says it all, and is read again.
        let Self { loader, wish, progress, .. } =
            Self::open(self.paths.clone(), Options::default());
        (self.loader, self.wish, self.progress) = (loader, wish, progress);
        (self.options, self.edits, self.history) = Default::default();
        Ok(())
    }

    /// Hears what the loader has done.
    pub(crate) fn receive(&mut self, context: &Context) {
        self.loader.context.get_or_init(|| context.clone());
        for news in self.loader.news.try_iter() {
            match news {
                News::Loaded(loaded) => {
                    self.built.take_if(|_| loaded.flipbook().is_none());
                    self.loaded = Some(loaded);
                }
                News::Built(built) => {
                    let is_crisp = built.seen.material().filter == Filter::Nearest;
                    let filter =
                        if is_crisp { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
                    let options = TextureOptions { wrap_mode: TextureWrapMode::Repeat, ..filter };
                    let earlier = self.built.take().filter(|(earlier, _)| {
                        Arc::ptr_eq(&earlier.preview, &built.preview)
                            && earlier.seen.material().filter == built.seen.material().filter
                    });
                    let upload =
                        || context.load_texture("sheet", Arc::clone(&built.preview), options);
                    let texture = earlier.map_or_else(upload, |(_, texture)| texture);
                    self.built = Some((built, texture));
                }
                News::Checked(findings) => self.findings = findings,
                News::Done(number, fault) => (self.progress.1, self.fault) = (Some(number), fault),
            }
        }
    }

    /// Passes this frame's edits to the loader, and to the history once a drag has ended.
    pub(crate) fn send(&mut self, context: &Context) {
        if !context.input(|input| input.pointer.any_down()) && !context.egui_wants_keyboard_input()
        {
            self.history.add_undo(&self.edits);
        }
        let wish =
            Wish { options: self.options(), changes: self.edits.changes.clone(), lens: self.lens };
        if wish != self.wish {
            self.progress.0 += 1;
            _ = self.loader.wishes.send((self.progress.0, wish.clone()));
            self.wish = wish;
        }
    }

    pub(crate) fn undo(&mut self) {
        if let Some(edits) = self.history.undo(&self.edits) {
            self.edits = edits.clone();
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(edits) = self.history.redo(&self.edits) {
            self.edits = edits.clone();
        }
    }
}
