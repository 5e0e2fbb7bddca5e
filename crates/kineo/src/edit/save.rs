//! Writes keys into a flipbook file, among its owner's comments.

use std::path::{Path, PathBuf};

use kineo_core::Error;
use kineo_core::file::FlipbookSpec;

use super::document::{entries, rewrite};
use crate::Failure;
use crate::read::{Content, Document, Input, is_same, sidecar_path};
use crate::write::Staged;

/// The flipbook file that `input` has, or would have. Only a sheet that was opened as one has any.
pub fn flipbook_file(input: &Input) -> Option<PathBuf> {
    let Content::Flipbook(opened) = &input.content else { return None };
    let is_file = input.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    opened
        .unity
        .is_none()
        .then(|| if is_file { input.path.clone() } else { sidecar_path(&input.path) })
}

/// Makes `file` state `spec`, whose paths are ready to open, by the least change to its text.
///
/// It refuses a file that doesn't parse or that is for another sheet, since that would be lost.
pub fn save(file: &Path, spec: &FlipbookSpec) -> Result<(), Failure> {
    let refuse = |error| Failure::in_file(file, error);
    let blank =
        || Ok(Document { path: file.to_owned(), text: FlipbookSpec::default().to_string() });
    let document = if file.exists() { Document::read(file) } else { blank() }?;
    let stated: FlipbookSpec = document.text.parse().map_err(refuse)?;

    // A path keeps its spelling while it leads to the same file.
    let leads_to = |stated: &Path, image: &Path| is_same(&document.beside(stated), image);
    let relative = |image: &Path, stated: &Option<PathBuf>| {
        let kept = stated.clone().filter(|stated| leads_to(stated, image));
        let absolute = |path: &Path| std::path::absolute(path).ok();
        let found = || pathdiff::diff_paths(absolute(image)?, absolute(&document.beside("."))?);
        kept.or_else(found).unwrap_or(image.to_owned())
    };
    if let (Some(other), Some(own)) = (&stated.cut.sheet, &spec.cut.sheet)
        && document.beside(other).exists()
        && !leads_to(other, own)
    {
        let cause = format!("it is for {}; rename one of the two images", other.display());
        return Err(refuse(Error::new(cause)));
    }
    let mut new = spec.clone();
    new.cut.sheet = spec.cut.sheet.as_ref().map(|image| relative(image, &stated.cut.sheet));
    new.motion.sheet =
        spec.motion.sheet.as_ref().map(|image| relative(image, &stated.motion.sheet));

    let mut text = rewrite(&document.text, &entries(&stated), &entries(&new)).map_err(refuse)?;
    if document.text.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(Staged::bytes(file, text)?.commit()?)
}
