//! Writes frames as animations, videos, stills, numbered PNGs or raw bytes.
//!
//! [`stage`] streams [`Frames`] into a hidden file, which takes the output's name when it is committed:
//!
//! ```
//! use kineo::write::{self, Animation, Timing};
//! use kineo::{Image, Rate, Size};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("blink.gif");
//!
//! let plain = |grey| Image::from_fn(Size::new(8, 8), |_, _| [grey, grey, grey, 255]);
//! let mut blink = Animation::new(vec![plain(0), plain(255)], Timing::even(Rate::whole(4), 2)?)?;
//! let report = write::save(&mut blink, &path)?;
//! assert_eq!(report.length.seconds(), 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apng;
mod error;
mod format;
mod frames;
mod gif;
mod matte;
mod numbered;
mod png;
mod queue;
mod region;
mod schedule;
mod sheet;
mod staging;
mod timing;
mod video;
mod webp;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use kineo_core::Time;

pub use self::png::encode_png;
pub use error::{Error, SourceError};
pub use format::Format;
pub use frames::{Animation, Frames};
pub use matte::MATTE;
pub(crate) use numbered::is_sealed;
pub use sheet::SheetFormat;
pub(crate) use sheet::{encode_sheet, is_packed_sheet};
pub use staging::Staged;
pub use timing::{Plays, Timing};
pub(crate) use video::cannot_start_ffmpeg;

use error::Fault;
use queue::Queue;
use schedule::Schedule;

/// How far an output has come. A GIF takes two steps for each frame, and other formats one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Steps finished.
    pub done: u64,
    /// Steps in all.
    pub total: u64,
}

/// What was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    /// Frames in the output.
    pub frames: u64,
    /// Frames of the source that were left out, being shorter than the format can show.
    pub dropped: u64,
    /// How long one play lasts, or all of a video.
    pub length: Time,
    /// The size of the file, of all the numbered files, or of the raw stream.
    pub bytes: u64,
    /// Whether transparency that the format can't hold was laid over [`MATTE`].
    pub matted: bool,
}

/// Writes `frames` to `path`, in the format that its name asks for. `-` is standard output.
pub fn save(frames: &mut dyn Frames, path: impl AsRef<Path>) -> Result<Report, Error> {
    let path = path.as_ref();
    let format = Format::from_path(path)?;
    let carry_on = |_| ControlFlow::Continue(());
    if format == Format::Raw {
        return raw(frames, io::stdout().lock(), carry_on);
    }
    let (staged, report) = stage(frames, path, format, carry_on)?;
    staged.commit()?;
    Ok(report)
}

/// Writes `frames` under a hidden name; `path` is untouched until [`Staged::commit`].
///
/// `progress` is called on this thread after each step, and cancels by returning `Break`.
pub fn stage(
    frames: &mut dyn Frames,
    path: &Path,
    format: Format,
    mut progress: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(Staged, Report), Error> {
    frames.size().checked().map_err(|error| staging::refuse(path, &error.message))?;
    let staged = match format {
        Format::Numbered => numbered::stage_folder(path, frames.timing().frames())?,
        _ => Staged::file(path)?,
    };
    let queue = &mut Queue::new(frames, &mut progress);
    let draft = staged.draft();
    let written = match format {
        Format::Gif => gif::write(queue, draft),
        Format::Apng => apng::write(queue, draft),
        Format::WebP => webp::write(queue, draft),
        Format::Png => png::write_still(queue, draft),
        Format::Numbered => numbered::write(queue, draft),
        Format::Mp4 => video::write(queue, draft, video::Container::Mp4),
        Format::WebM => video::write(queue, draft, video::Container::WebM),
        Format::Raw => {
            staging::open(draft).map_err(Fault::from).and_then(|file| write_raw(queue, file))
        }
    };
    let report = written.map_err(|fault| fault.at(path))?;
    Ok((staged, report))
}

/// Writes each frame once to `out`: 8-bit straight RGBA, top row first, with no header.
///
/// If the reader goes away, as `head` does, the error is [`Error::Closed`].
pub fn raw(
    frames: &mut dyn Frames,
    out: impl Write,
    mut progress: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Report, Error> {
    write_raw(&mut Queue::new(frames, &mut progress), out).map_err(|fault| match fault {
        Fault::Io(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Error::Closed,
        fault => fault.at(Path::new("-")),
    })
}

fn write_raw(queue: &mut Queue, mut out: impl Write) -> Result<Report, Fault> {
    let schedule = Schedule::every_frame(queue.timing());
    queue.each(&schedule, |frame| Ok(out.write_all(frame.bytes())?))?;
    out.flush()?;
    Ok(schedule.report(schedule.len() * queue.size().area() as u64 * 4))
}
