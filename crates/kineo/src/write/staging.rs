//! Outputs that appear whole or not at all.
//!
//! An output is drafted under a hidden name on the same file system, and renamed when it is committed.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Error;
use super::error::Fault;

/// A file or folder that isn't in place yet. Dropping it leaves no trace.
#[derive(Debug)]
#[must_use = "nothing appears until it is committed"]
pub struct Staged {
    /// As the caller named it, for messages.
    path: PathBuf,
    /// Absolute, and past any symbolic link, which is written through.
    target: PathBuf,
    draft: PathBuf,
    /// Holds the draft, which is an ordinary file or folder and so has ordinary permissions.
    _hidden: TempDir,
    stale: Vec<PathBuf>,
}

impl Staged {
    /// Stages a file at `path`. The caller creates it at [`Staged::draft`].
    pub fn file(path: &Path) -> Result<Self, Error> {
        if path.exists() && !path.is_file() {
            return Err(refuse(path, "this is not a plain file; choose another name"));
        }
        Self::new(path).map_err(|fault| fault.at(path))
    }

    /// Stages a file at `path` that holds `contents`.
    pub fn bytes(path: &Path, contents: impl AsRef<[u8]>) -> Result<Self, Error> {
        let staged = Self::file(path)?;
        fs::write(&staged.draft, contents).map_err(|cause| Fault::Io(cause).at(path))?;
        Ok(staged)
    }

    /// Stages a folder at `path`, which the caller fills at [`Staged::draft`]. Its files will replace
    /// those of the same names, and whatever else is in the folder stays.
    pub fn folder(path: &Path) -> Result<Self, Error> {
        let staged = Self::new(path).map_err(|fault| fault.at(path))?;
        fs::create_dir(&staged.draft).map_err(|cause| Fault::Io(cause).at(path))?;
        Ok(staged)
    }

    fn new(path: &Path) -> Result<Self, Fault> {
        // Collecting components drops a final slash, which would hide a file of the same name.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let target: PathBuf = target.components().collect();
        // Missing parents wait for the commit, so that a failure leaves no empty folders.
        let home = target.ancestors().find(|folder| folder.is_dir()).unwrap_or(&target);
        let hidden = tempfile::Builder::new().prefix(".kineo-").tempdir_in(home);
        // The library's message would add the hidden name, which means nothing to the user.
        let hidden = hidden.map_err(|cause| io::Error::from(cause.kind()))?;
        let parents = target.ancestors().skip(1);
        if let Some(file) = parents.take_while(|parent| !parent.is_dir()).find(|it| it.exists()) {
            return Err(in_the_way(file));
        }
        let draft = hidden.path().join("draft");
        Ok(Self { path: path.to_owned(), target, draft, _hidden: hidden, stale: Vec::new() })
    }

    /// Where the output will appear.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the output is until then.
    pub fn draft(&self) -> &Path {
        &self.draft
    }

    /// Also deletes `file`, which this output makes obsolete, when it is committed.
    pub fn remove_on_commit(&mut self, file: PathBuf) {
        self.stale.push(file);
    }

    /// Puts the output in place, creating missing parent folders.
    pub fn commit(self) -> Result<(), Error> {
        Self::commit_all([self])
    }

    /// Checks that nothing is in the way of any of `outputs`, then renames them back to back.
    pub fn commit_all(outputs: impl IntoIterator<Item = Self>) -> Result<(), Error> {
        let outputs: Vec<Self> = outputs.into_iter().collect();
        for step in [check, place] {
            for output in &outputs {
                step(&output.draft, &output.target).map_err(|fault| fault.at(&output.path))?;
            }
        }
        for file in outputs.iter().flat_map(|output| &output.stale).filter(|file| file.exists()) {
            fs::remove_file(file).map_err(|cause| Fault::Io(cause).at(file))?;
        }
        Ok(())
    }
}

/// Creates a draft file for an encoder to fill.
pub(super) fn open(draft: &Path) -> io::Result<BufWriter<File>> {
    Ok(BufWriter::with_capacity(1 << 16, File::create(draft)?))
}

pub(super) fn refuse(path: &Path, reason: &str) -> Error {
    Fault::Refused(reason.to_owned()).at(path)
}

fn in_the_way(obstacle: &Path) -> Fault {
    Fault::Refused(format!("{} is in the way; move it or choose another name", obstacle.display()))
}

/// Fails if `draft` would have to replace a folder with a file, or a file with a folder.
fn check(draft: &Path, target: &Path) -> Result<(), Fault> {
    match (fs::metadata(draft)?.is_dir(), fs::metadata(target).map(|found| found.is_dir())) {
        (true, Ok(true)) => for_each_entry(draft, target, check),
        (false, Ok(false)) | (_, Err(_)) => Ok(()),
        _ => Err(in_the_way(target)),
    }
}

fn place(draft: &Path, target: &Path) -> Result<(), Fault> {
    match fs::metadata(target) {
        Ok(earlier) if earlier.is_dir() => return for_each_entry(draft, target, place),
        // A private file stays private. Some file systems have no permissions to set.
        Ok(earlier) => _ = fs::set_permissions(draft, earlier.permissions()),
        Err(_) => fs::create_dir_all(target.parent().unwrap_or(target))?,
    }
    Ok(fs::rename(draft, target)?)
}

fn for_each_entry(
    draft: &Path,
    target: &Path,
    step: fn(&Path, &Path) -> Result<(), Fault>,
) -> Result<(), Fault> {
    // Listed first, since a folder that changes while it is read may skip entries.
    let entries = fs::read_dir(draft)?.collect::<io::Result<Vec<_>>>()?;
    entries.iter().try_for_each(|entry| step(&entry.path(), &target.join(entry.file_name())))
}
