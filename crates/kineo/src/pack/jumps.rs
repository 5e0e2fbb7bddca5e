//! `--retime`: finds where a clip jumps, since frames made across a hard cut would be ghosts.

use kineo_core::{Clip, Repeat};

use super::looping::thumbnails;
use super::steps::Listener;
use crate::Failure;
use crate::read::Footage;
use crate::tools::{self, Texels};

/// Texels a side. A cut shows at any size, and all of a clip's frames are held at this one.
const THUMBNAIL: u32 = 16;
/// How many times the steps around it a step must be to count as a cut.
const CUT: f32 = 3.0;

/// Each pair of frames that `clip` jumps between. The seam of a clip that isn't a true loop is the usual one.
pub(super) fn find(
    footage: &Footage,
    clip: &Clip,
    texels: Texels,
    listener: Listener,
) -> Result<Vec<[u32; 2]>, Failure> {
    let cells = &clip.settings().cells;
    let (count, pictures) = (cells.len(), thumbnails(footage, cells, THUMBNAIL, texels, listener)?);
    let step = |at: usize| pictures[at].error_from(&pictures[(at + 1) % count]).sqrt();
    let steps: Vec<f32> = (0..count).map(step).collect();
    let typical = tools::typical_step(&steps);
    let is_cut = |&at: &usize| {
        let inner = |at: Option<usize>| at.filter(|&at| at + 1 < count).map_or(0.0, |at| steps[at]);
        let around = match at + 1 == count {
            // An explosion starts as abruptly as a cut, so the seam is judged by its calmer side.
            true => inner(at.checked_sub(1)).min(inner(Some(0))),
            false => inner(at.checked_sub(1)).max(inner(Some(at + 1))),
        };
        steps[at] > CUT * around.max(typical)
    };
    let played = count - usize::from(clip.settings().repeat != Repeat::Loop);
    Ok((0..played).filter(is_cut).map(|at| [cells[at], cells[(at + 1) % count]]).collect())
}
