//! Opens a Unity material, or a bare shader, as the flipbook that it plays.

use std::path::Path;
use std::sync::Arc;

use kineo_unity::Request;

use super::source::Source;
use super::{Options, read_image};
use crate::Failure;

pub(super) fn open(path: &Path, options: &Options) -> Result<Source, Failure> {
    let sheet = options.keys.cut.sheet.as_deref();
    let request = Request { path, sheet, properties: &options.properties };
    let opened = request.open(&read_image).map_err(|error| {
        if error.key.is_empty() {
            Failure::in_file(path, error)
        } else {
            Failure::unsuited(path, error)
        }
    })?;
    let (path, spec) = (path.to_owned(), opened.spec.clone());
    Ok(Source { path, spec, document: None, is_bare: false, unity: Some(Arc::new(opened)) })
}
