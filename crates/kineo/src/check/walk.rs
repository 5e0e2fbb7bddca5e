//! Lists the sheets in files and folders, each once.

use std::fs;
use std::path::{Path, PathBuf};

use kineo_core::Error;
use kineo_core::file::FlipbookSpec;
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use crate::Failure;
use crate::read::flipbook_file_of;

/// How the names of the files that are checked within a folder end.
const ENDINGS: &[&str] = &[".png", ".jpg", ".jpeg", ".tga", ".webp", ".bmp", ".kineo.toml"];

/// Each file of `paths`, and each image and flipbook file in its folders, in the order of their names.
///
/// Hidden files and folders are left out. Links are followed, but nothing is listed twice, and a
/// sheet and its flipbook file are one entry. A folder that can't be read is an error in its place.
pub fn sheets_in(paths: &[PathBuf]) -> Vec<Result<PathBuf, Failure>> {
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    for path in paths {
        let is_wanted = |entry: &DirEntry| {
            let is_named = entry.depth() == 0;
            let is_file = entry.file_type().is_file() && is_sheet_name(entry.path());
            (is_named || !is_hidden(entry.path()) && (is_file || entry.file_type().is_dir()))
                && seen.insert(identity(entry.path()))
        };
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        found.extend(walk.filter_entry(is_wanted).filter_map(|entry| match entry {
            Ok(entry) => (!entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
            Err(error) => obstacle(&error),
        }));
    }
    let doubles: FxHashSet<PathBuf> =
        found.iter().flatten().filter_map(|file| double_of(file, &seen)).collect();
    if !doubles.is_empty() {
        found.retain(|file| !file.as_ref().is_ok_and(|file| doubles.contains(&identity(file))));
    }
    found
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_hidden(path: &Path) -> bool {
    name_of(path).starts_with('.')
}

fn is_sheet_name(path: &Path) -> bool {
    let name = name_of(path);
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// What to list for a path that the walk couldn't enter.
fn obstacle(error: &walkdir::Error) -> Option<Result<PathBuf, Failure>> {
    // With no I/O error it is a loop, which leads to nothing new.
    let (path, cause) = (error.path()?, error.io_error()?);
    if error.depth() > 0 && is_hidden(path) {
        None
    } else if path.is_dir() {
        Some(Err(Failure::in_file(path, Error::new(format!("can't read the folder: {cause}")))))
    } else {
        // Opening it will say what is wrong.
        (error.depth() == 0 || is_sheet_name(path)).then(|| Ok(path.to_owned()))
    }
}

/// Of a flipbook file and its sheet, if both are `listed`, the one that needn't be.
fn double_of(file: &Path, listed: &FxHashSet<PathBuf>) -> Option<PathBuf> {
    if !name_of(file).ends_with(".toml") {
        return flipbook_file_of(file).map(|own| identity(&own));
    }
    let file = identity(file);
    let text = file.is_file().then(|| fs::read_to_string(&file).ok())??;
    let spec: FlipbookSpec = text.parse().ok()?;
    let sheet = identity(&file.with_file_name(spec.sheet_path().ok()?));
    (listed.contains(&sheet) && flipbook_file_of(&sheet).is_none()).then_some(sheet)
}
