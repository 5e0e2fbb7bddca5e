//! Why an output wasn't written.

use std::io;
use std::path::{Path, PathBuf};

/// Whatever stops a source from giving a frame.
pub type SourceError = Box<dyn std::error::Error + Send + Sync>;

/// Why an output wasn't written. Each is one line, which includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name asks for no format that is known.
    #[error(
        "{}: can't tell the format; end the name in .gif, .apng, .webp, .mp4, .webm or .png, \
         or in / for numbered PNGs",
        path.display()
    )]
    UnknownFormat {
        /// The output.
        path: PathBuf,
    },
    /// The format, its encoder or the place can't take these frames.
    #[error("{}: {reason}", path.display())]
    Refused {
        /// The output.
        path: PathBuf,
        /// The cause and the way on.
        reason: String,
    },
    /// The file system failed.
    #[error("{}: can't write it: {cause}", path.display())]
    Io {
        /// The output.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The source failed to give a frame.
    #[error(transparent)]
    Source(SourceError),
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The reader of raw frames closed its end of the pipe.
    #[error("the reader closed the pipe")]
    Closed,
}

/// An [`Error`] before it has the output's name, which encoders don't know: they write to a draft.
#[derive(Debug)]
pub(super) enum Fault {
    Refused(String),
    Io(io::Error),
    Source(SourceError),
    Cancelled,
}

impl Fault {
    pub(super) fn at(self, path: &Path) -> Error {
        let path = path.to_owned();
        match self {
            Self::Refused(reason) => Error::Refused { path, reason },
            Self::Io(cause) => Error::Io { path, cause },
            Self::Source(cause) => Error::Source(cause),
            Self::Cancelled => Error::Cancelled,
        }
    }
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}
