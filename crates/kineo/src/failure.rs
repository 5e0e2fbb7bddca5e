//! Why opening or rendering failed, and which file or option is to be changed.

use std::path::{Path, PathBuf};

use kineo_core::Error;

use crate::write;

/// Why a job failed. Its message names the file or flag, and the way on.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// A file can't be used as it is.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The fault, with its line and key if the file is text.
        cause: Error,
    },
    /// An option doesn't suit this input.
    #[error("{}: {}", path.display(), as_flag(cause))]
    Unsuited {
        /// The input.
        path: PathBuf,
        /// The fault, whose key is the option.
        cause: Error,
    },
    /// The options are wrong whatever the input. The error's key is the option.
    #[error("{}", as_flag(.0))]
    Usage(Error),
    /// An output wasn't written.
    #[error(transparent)]
    Write(#[from] write::Error),
}

impl Failure {
    pub(crate) fn in_file(path: &Path, cause: Error) -> Self {
        Self::File { path: path.to_owned(), cause }
    }

    pub(crate) fn unsuited(path: &Path, cause: Error) -> Self {
        Self::Unsuited { path: path.to_owned(), cause }
    }
}

/// The error with its key spelled as a flag: `color_space` is `--color-space`.
fn as_flag(error: &Error) -> String {
    match error.key.split_first() {
        None => error.to_string(),
        Some((key, inner)) => {
            let rest = Error { key: inner.to_vec(), ..error.clone() };
            format!("--{}: {rest}", key.replace('_', "-"))
        }
    }
}
