//! What is already at the output: refused if it isn't `pack`'s to replace, and otherwise updated.

use std::fs;
use std::path::{Path, PathBuf};

use kineo_core::file::{self, FlipbookSpec};
use kineo_core::{Error, Result, Time};

use super::Pack;
use super::edits::{self, Run};
use super::stamp::Stamp;
use crate::Failure;
use crate::edit::document;
use crate::read::{Input, Options, is_same, sidecar_path};
use crate::write::is_packed_sheet;

const ADVICE: &str = "choose another name, or replace it with --force";

/// The flipbook file that a run will write, and what is there now.
pub(super) struct Earlier {
    path: PathBuf,
    /// Its text and keys, if there are any to keep.
    found: Option<(String, FlipbookSpec)>,
    force: bool,
}

/// A flipbook file, ready to be written.
pub(super) struct Updated {
    pub text: String,
    pub spec: FlipbookSpec,
    /// The keys that are a person's.
    pub kept: Vec<String>,
    /// One cycle of its main clip.
    pub length: Time,
}

impl Earlier {
    /// Reads the flipbook file at `path`. Fails if it or either sheet may not be replaced.
    pub(super) fn find(
        pack: &Pack,
        path: &Path,
        motion: Option<&Path>,
        input: &Input,
    ) -> Result<Self, Failure> {
        for output in [&pack.output, path].into_iter().chain(motion) {
            if input.files.iter().any(|file| is_same(output, file)) {
                return Err(refusal(output, "this would replace an input; choose another name"));
            }
        }
        let mut earlier = Self { path: path.to_owned(), found: None, force: pack.force };
        match read(path) {
            Ok(found) => earlier.found = found,
            Err(_) if pack.force => {}
            Err(error) => return Err(earlier.unkept(error)),
        }
        if !pack.force {
            earlier.protect(&pack.output)?;
            motion.map_or(Ok(()), |motion| earlier.protect_motion(motion))?;
        }
        Ok(earlier)
    }

    /// Refuses to replace a sheet, or the flipbook file of another, that `pack` didn't write.
    fn protect(&self, sheet: &Path) -> Result<(), Failure> {
        let is_stamped = self.found.as_ref().is_some_and(|(text, _)| Stamp::find(text).is_some());
        let named = self.found.as_ref().and_then(|(_, spec)| spec.cut.sheet.as_ref());
        let named = named.map(|named| self.path.parent().unwrap_or(&self.path).join(named));
        let names_this = named.as_ref().is_some_and(|named| is_same(named, sheet));
        if is_there(sheet) && !(is_stamped && names_this || is_packed_sheet(sheet)) {
            return Err(refusal(sheet, format!("this isn't a sheet that pack wrote; {ADVICE}")));
        }
        match named.filter(|named| named.exists() && !names_this && !is_stamped) {
            Some(other) => {
                Err(refusal(&self.path, format!("this describes {}; {ADVICE}", other.display())))
            }
            None => Ok(()),
        }
    }

    /// Refuses to replace an image that isn't the motion sheet of an earlier run.
    fn protect_motion(&self, sheet: &Path) -> Result<(), Failure> {
        let stamp = self.found.as_ref().and_then(|(text, _)| Stamp::find(text));
        let named = self.found.as_ref().and_then(|(_, spec)| spec.motion.sheet.as_ref());
        let names_this = named.is_some_and(|named| is_same(&sheet.with_file_name(named), sheet));
        let is_stamped = names_this && stamp.is_some_and(|stamp| stamp.has_motion);
        // One with a flipbook file of its own was packed in its own right.
        let is_left_over = is_packed_sheet(sheet) && !sidecar_path(sheet).exists();
        if is_there(sheet) && !is_stamped && !is_left_over {
            let cause = "this isn't a motion sheet that pack wrote";
            return Err(refusal(sheet, format!("{cause}; {ADVICE}")));
        }
        Ok(())
    }

    /// The file that states `spec`, with all that a person added to the earlier one.
    pub(super) fn update(
        &self,
        spec: &FlipbookSpec,
        stamp: &Stamp,
        options: &Options,
    ) -> Result<Updated, Failure> {
        let fresh =
            || Updated::new(&spec.to_string(), stamp, Vec::new()).map_err(|it| self.unkept(it));
        let Some((text, found)) = &self.found else { return fresh() };
        let old_stamp = Stamp::find(text).unwrap_or_else(|| stamp.blank());
        let old = Run { spec: found, stamp: &old_stamp };
        match merged(text, old, Run { spec, stamp }, &options.keys) {
            Ok(updated) => Ok(updated),
            Err(_) if self.force => fresh(),
            Err(error) => Err(self.unkept(file::locate(text, Error { line: None, ..error }))),
        }
    }

    fn unkept(&self, error: Error) -> Failure {
        let message = format!("{}; or start this file afresh with --force", error.message);
        Failure::in_file(&self.path, Error { message, ..error })
    }
}

impl Updated {
    /// `keys` is the text without its stamp. Fails if it wouldn't play.
    fn new(keys: &str, stamp: &Stamp, kept: Vec<String>) -> Result<Self> {
        let (text, spec) = (format!("{}\n\n{stamp}", keys.trim_end()), keys.parse()?);
        let length = edits::rehearse(&spec)?.main_clip().cycle();
        Ok(Self { text, spec, kept, length })
    }
}

fn merged(text: &str, old: Run, new: Run, flags: &FlipbookSpec) -> Result<Updated> {
    let (entries, kept) = edits::merge(old, new, flags)?;
    let keys = document::rewrite(&Stamp::strip(text), &document::entries(old.spec), &entries)?;
    let mut updated = Updated::new(&keys, new.stamp, kept)?;
    if text.contains("\r\n") {
        updated.text = updated.text.replace('\n', "\r\n");
    }
    Ok(updated)
}

/// A flipbook file's text and keys; `None` if there is no such file, or nothing in it.
fn read(path: &Path) -> Result<Option<(String, FlipbookSpec)>> {
    if !path.is_file() {
        return Ok(None);
    }
    let unreadable = |cause| Error::new(format!("can't read it: {cause}; mend that"));
    let text = fs::read_to_string(path).map_err(unreadable)?;
    (!text.trim().is_empty()).then(|| text.parse().map(|spec| (text.clone(), spec))).transpose()
}

fn is_there(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn refusal(path: &Path, message: impl Into<String>) -> Failure {
    Failure::in_file(path, Error::new(message))
}
