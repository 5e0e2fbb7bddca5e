//! Opens the flipbooks that a scene file names, and builds the scene.

use std::mem;
use std::path::Path;

use kineo_core::Error;
use kineo_core::file::{FlipbookSpec, SceneFlipbook, SceneSpec};

use super::flipbook::Shelf;
use super::source::{self, Document, Found, Source};
use super::{GridSource, OpenedFlipbook, OpenedScene, Options, unity};
use crate::Failure;

pub(super) fn open(
    document: &Document,
    mut spec: SceneSpec,
    shelf: &mut Shelf,
) -> Result<OpenedScene, Failure> {
    shelf.files.push(document.path.clone());
    let entries = mem::take(&mut spec.flipbooks).into_iter();
    let entries: Vec<_> = entries.map(|(name, it)| (name, Entry::new(it, document))).collect();
    shelf.read_ahead(entries.iter().filter_map(|(_, entry)| entry.sheet()));
    let mut flipbooks = Vec::new();
    for (name, entry) in entries {
        let opened = open_flipbook(entry, document, shelf)
            .map_err(|error| document.blame(error.within(&name).within("flipbooks")))?;
        flipbooks.push((name, opened));
    }
    let duration = spec.duration;
    let scene = spec.build(flipbooks.iter().map(|(_, opened)| opened.flipbook.clone()));
    let scene = scene.map_err(|error| document.blame(error))?;
    Ok(OpenedScene { duration: duration.unwrap_or_else(|| scene.duration()), scene, flipbooks })
}

/// A flipbook's table, with its paths resolved, and what its `file` is.
struct Entry {
    table: SceneFlipbook,
    found: Option<Result<Found, Failure>>,
}

impl Entry {
    fn new(mut table: SceneFlipbook, document: &Document) -> Self {
        document.resolve(&mut table.file);
        document.resolve(&mut table.keys.cut.sheet);
        document.resolve(&mut table.keys.motion.sheet);
        Self { found: table.file.as_deref().map(source::identify), table }
    }

    fn sheet(&self) -> Option<&Path> {
        let own = self.table.keys.cut.sheet.as_deref();
        match &self.found {
            Some(Ok(Found::Flipbook(source))) => own.or(source.spec.cut.sheet.as_deref()),
            _ => own,
        }
    }
}

/// The table's keys act as options on its `file`, or on nothing.
fn open_flipbook(
    Entry { table: SceneFlipbook { file, keys }, found }: Entry,
    document: &Document,
    shelf: &mut Shelf,
) -> Result<OpenedFlipbook, Error> {
    let in_table = |failure| match failure {
        Failure::Unsuited { cause, .. } => cause,
        Failure::File { cause, .. } if file.is_none() => cause,
        failure => Error::at("file", failure.to_string()),
    };
    let options = Options { keys, ..Options::default() };
    let path = file.as_deref().unwrap_or(&document.path);
    let source = match found.transpose().map_err(in_table)? {
        Some(Found::Flipbook(source)) => *source,
        Some(Found::Unity) => unity::open(path, &options).map_err(in_table)?,
        Some(Found::Sequence(sequence)) => {
            shelf.files.extend_from_slice(&sequence.files);
            let opened = sequence.open(path, &options);
            return opened.and_then(|opened| opened.to_flipbook(path)).map_err(in_table);
        }
        Some(Found::Scene(other, _)) => {
            let (path, advice) = (other.path.display(), "name a sheet or a flipbook file");
            return Err(Error::at("file", format!("{path} is a scene, not a flipbook; {advice}")));
        }
        None => {
            let (path, spec) = (document.path.clone(), FlipbookSpec::default());
            Source { path, spec, document: None, is_bare: false, unity: None }
        }
    };
    let mut opened = shelf.open(&source, &options).map_err(in_table)?;
    let sure = opened.grid.require_confident(|grid| format!("`grid = \"{grid}\"`"));
    sure.map_err(|error| in_table(Failure::in_file(&source.path, error)))?;
    if opened.grid.source == GridSource::Option {
        opened.grid.source = GridSource::File;
    }
    Ok(opened)
}
