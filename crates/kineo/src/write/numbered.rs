//! A folder of numbered PNGs, which replace those of an earlier run and nothing else.

use std::fs;
use std::path::Path;

use kineo_core::Image;

use super::error::Fault;
use super::queue::{Job, Queue};
use super::schedule::Schedule;
use super::{Error, Report, Staged, png, staging};

/// All of a run's names have one length, so that any sort keeps their order.
fn name(number: u64, frames: u64) -> String {
    let digits = (frames - 1).to_string().len().max(4);
    format!("frame_{number:0digits$}.png")
}

fn number(name: &str) -> Option<u64> {
    name.strip_prefix("frame_")?.strip_suffix(".png")?.parse().ok()
}

/// The end of a frame's file: a comment with a checksum of its `name` and of the `body` before it.
/// A frame that someone has edited or renamed no longer matches, and so is theirs.
fn seal(name: &str, body: &[u8]) -> Vec<u8> {
    let checksum = crc32fast::hash(name.as_bytes()) ^ crc32fast::hash(body);
    let mut end = Vec::new();
    png::push_chunk(
        &mut end,
        b"tEXt",
        &[format!("Comment\0Kineo frame {checksum:08x}").as_bytes()],
    );
    end.extend(png::END);
    end
}

/// Whether the file at `path` is a frame just as Kineo wrote it under `name`.
pub(crate) fn is_sealed(path: &Path, name: &str) -> bool {
    path.is_file()
        && fs::read(path).is_ok_and(|file| {
            let (body, end) = file.split_at(file.len().saturating_sub(seal(name, &[]).len()));
            end == seal(name, body)
        })
}

/// Stages a folder for `frames` frames, marking the frames of earlier runs that they won't replace.
pub(super) fn stage_folder(path: &Path, frames: u64) -> Result<Staged, Error> {
    let mut staged = Staged::folder(path)?;
    if !path.is_dir() {
        return Ok(staged);
    }
    let unreadable = |cause| Fault::Io(cause).at(path);
    for entry in fs::read_dir(path).map_err(unreadable)? {
        let file = entry.map_err(unreadable)?.path();
        let found = file.file_name().unwrap_or_default().to_string_lossy();
        let Some(number) = number(&found) else { continue };
        let is_replaced = number < frames && found == name(number, frames);
        match (is_sealed(&file, &found), is_replaced) {
            (true, false) => staged.remove_on_commit(file),
            (false, true) => {
                let reason =
                    "this file was edited or isn't Kineo's; move it or choose another folder";
                return Err(staging::refuse(&file, reason));
            }
            _ => {}
        }
    }
    Ok(staged)
}

pub(super) fn write(queue: &mut Queue, draft: &Path) -> Result<Report, Fault> {
    let schedule = Schedule::every_frame(queue.timing());
    let (frames, mut deflater) = (schedule.len(), png::Deflater::default());
    let save = move |job: Job<Image>| {
        let name = name(job.number, frames);
        let mut file = deflater.unended_still(&job.frame);
        file.extend(seal(&name, &file));
        fs::write(draft.join(name), &file).map(|()| file.len() as u64)
    };
    let mut bytes = 0;
    queue.encode(&schedule, save, |saved| {
        bytes += saved?;
        Ok(())
    })?;
    Ok(schedule.report(bytes))
}
