//! Puts an export's files into their folder, all or none, and spares what a person has changed.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use kineo_core::{Error, Image};

use crate::Failure;
use crate::read::is_same;
use crate::write::{Staged, encode_sheet};

/// Holds a checksum of each file as it was exported. Both engines skip hidden files.
const LEDGER: &str = ".kineo-export.json";
/// Engines rewrite these as they import, so a change in one isn't worth a word.
const IMPORT_SETTINGS: [&str; 2] = [".meta", ".import"];

/// A file of an export.
pub(super) struct File {
    pub name: String,
    pub contents: Vec<u8>,
}

impl File {
    pub(super) fn text(name: impl Into<String>, text: String) -> Self {
        Self { name: name.into(), contents: text.into_bytes() }
    }

    pub(super) fn png(stem: &str, image: &Image) -> Self {
        Self { name: format!("{stem}.png"), contents: encode_sheet(image) }
    }
}

/// Version control may change a text's line ends, which is no edit.
fn checksum(contents: &[u8]) -> u32 {
    match str::from_utf8(contents) {
        Ok(text) => crc32fast::hash(text.replace("\r\n", "\n").as_bytes()),
        Err(_) => crc32fast::hash(contents),
    }
}

/// A file's contents, if it is there.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    match fs::read(path) {
        Ok(contents) => Ok(Some(contents)),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(cause) => Err(Failure::in_file(path, Error::new(format!("it can't be read: {cause}")))),
    }
}

/// Writes `files`, and returns the names of the edited ones that were kept.
///
/// An edited file is kept while the export has nothing new for it. If it has, all is refused.
pub(super) fn write(
    folder: &Path,
    files: &[File],
    inputs: &[PathBuf],
    force: bool,
) -> Result<Vec<String>, Failure> {
    // With a ledger that can't be understood, every file that differs counts as a person's.
    let ledger = read(&folder.join(LEDGER))?.and_then(|it| serde_json::from_slice(&it).ok());
    let mut ledger: BTreeMap<String, u32> = ledger.unwrap_or_default();
    let (mut staged, mut kept, mut clashes) = (Vec::new(), Vec::new(), Vec::new());
    for File { name, contents } in files {
        let (path, new) = (folder.join(name), checksum(contents));
        let (found, exported) =
            (read(&path)?.map(|it| checksum(&it)), ledger.insert(name.clone(), new));
        if found == Some(new) {
            continue;
        }
        if found.is_some() && inputs.iter().any(|input| is_same(input, &path)) {
            let cause = "the input reads this file; export to another folder";
            return Err(Failure::in_file(&path, Error::new(cause)));
        }
        if force || found.is_none() || found == exported {
            staged.push(Staged::bytes(&path, contents)?);
        } else if exported != Some(new) {
            clashes.push(name.as_str());
        } else if !IMPORT_SETTINGS.iter().any(|suffix| name.ends_with(suffix)) {
            kept.push(name.clone());
        }
    }
    if !clashes.is_empty() {
        let cause = format!("this would replace changes to {}", clashes.join(", "));
        let advice = "export to another folder, or use --force";
        return Err(Failure::in_file(folder, Error::new(format!("{cause}; {advice}"))));
    }
    let ledger = serde_json::to_string_pretty(&ledger).expect("names and numbers are JSON");
    staged.push(Staged::bytes(&folder.join(LEDGER), ledger + "\n")?);
    Staged::commit_all(staged)?;
    Ok(kept)
}
