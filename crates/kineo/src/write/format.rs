//! The output formats, and which one a name asks for.

use std::fmt;
use std::path::{Path, is_separator};

use kineo_core::Size;

use super::Error;

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// An animated GIF.
    Gif,
    /// An animated PNG.
    Apng,
    /// An animated lossless WebP.
    WebP,
    /// A still PNG, from a source of one frame.
    Png,
    /// A folder of PNGs, from `frame_0000.png` on.
    Numbered,
    /// Bare RGBA bytes. See [`raw`](super::raw) for a stream.
    Raw,
    /// H.264 video, through `ffmpeg`.
    Mp4,
    /// VP9 video with alpha, through `ffmpeg`.
    WebM,
}

impl Format {
    /// The format of `path`: its extension in any case, numbered PNGs for a folder or a name that
    /// ends in a slash, and raw frames for `-`.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
        let name = path.to_string_lossy();
        if name == "-" {
            return Ok(Self::Raw);
        }
        if name.ends_with(is_separator) || path.is_dir() {
            return Ok(Self::Numbered);
        }
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Ok(Self::Gif),
            Some("apng") => Ok(Self::Apng),
            Some("webp") => Ok(Self::WebP),
            Some("png") => Ok(Self::Png),
            Some("mp4") => Ok(Self::Mp4),
            Some("webm") => Ok(Self::WebM),
            _ => Err(Error::UnknownFormat { path: path.to_owned() }),
        }
    }

    /// The size that frames of `size` have in a file. An MP4's sides are even.
    pub fn stored_size(self, size: Size) -> Size {
        match self {
            Self::Mp4 => Size::new(size.width.next_multiple_of(2), size.height.next_multiple_of(2)),
            _ => size,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gif => "GIF",
            Self::Apng => "APNG",
            Self::WebP => "WebP",
            Self::Png => "PNG",
            Self::Numbered => "numbered PNGs",
            Self::Raw => "raw RGBA",
            Self::Mp4 => "MP4",
            Self::WebM => "WebM",
        })
    }
}
