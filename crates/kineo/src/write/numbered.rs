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
        match (png::is_ours(&file), is_replaced) {
            (true, false) => staged.remove_on_commit(file),
            (false, true) => {
                let reason = "Kineo didn't write this file; move it or choose another folder";
                return Err(staging::refuse(&file, reason));
            }
            _ => {}
        }
    }
    Ok(staged)
}

pub(super) fn write(queue: &mut Queue, draft: &Path) -> Result<Report, Fault> {
    let schedule = Schedule::every_frame(queue.timing());
    let save = |job: Job<Image>| {
        let file = png::encode_png(&job.frame);
        fs::write(draft.join(name(job.number, schedule.len())), &file).map(|()| file.len() as u64)
    };
    let mut bytes = 0;
    queue.encode(&schedule, save, |saved| {
        bytes += saved?;
        Ok(())
    })?;
    Ok(schedule.report(bytes))
}
