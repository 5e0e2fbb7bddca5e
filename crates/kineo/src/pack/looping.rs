//! `--loop`: finds each clip's cut on small frames, and measures the seam on the real ones.

use kineo_core::{Clip, Size};
use kineo_motion::Picture;

use super::frames::{Frames, Shape};
use super::script::{Looped, Script};
use super::steps::{Listener, Steps};
use crate::Failure;
use crate::read::Footage;
use crate::tools::{self, Cut, Enlarge, Moment, Rect, Texels};

/// Frames are compared at no more texels a side than this, where shapes count and grain doesn't.
const THUMBNAIL: u32 = 64;

/// What `--loop` did to one clip. A step is the root mean square of the difference between two
/// frames, over premultiplied channels from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Seam {
    /// The clip's name, unless it is the main one.
    pub clip: Option<String>,
    /// `None` if the clip looped as it was, or was too short to cut.
    pub cut: Option<Cut>,
    /// The step from the input's last frame to its first.
    pub before: f32,
    /// The largest step into, within or out of the blended frames.
    pub after: f32,
    /// The median step between frames that weren't blended.
    pub typical: f32,
}

/// The best cut of `clip`, if it needs one.
pub(super) fn find_cut(
    footage: &Footage,
    clip: &Clip,
    texels: Texels,
    listener: Listener,
) -> Result<Option<Cut>, Failure> {
    let cells = &clip.settings().cells;
    let candidates: Vec<u32> = Cut::candidates(cells.len()).map(|frame| cells[frame]).collect();
    Ok(Cut::find(cells.len(), &thumbnails(footage, &candidates, THUMBNAIL, texels, listener)?))
}

/// The frames with these `numbers`, at no more than `side` texels each way.
pub(super) fn thumbnails(
    footage: &Footage,
    numbers: &[u32],
    side: u32,
    texels: Texels,
    listener: Listener,
) -> Result<Vec<Picture>, Failure> {
    let whole = footage.size();
    let size = Size::new(whole.width.min(side), whole.height.min(side));
    let shape = Shape { window: Rect::whole(whole), size, texels, enlarge: Enlarge::Smooth };
    let moments: Vec<Moment> = numbers.iter().copied().map(Moment::at).collect();
    let (script, steps) =
        (Script::new(Vec::new(), footage.count()), Steps::new(moments.len(), listener));
    let (frames, mut pictures) = (Frames::new(footage, &script, shape, &steps)?, Vec::new());
    frames.stream(&moments, |_, frame| shape.picture(&frame), |it| pictures.push(it))?;
    Ok(pictures)
}

impl Looped {
    /// The input's last and first frames, and then a cycle with its first frame again.
    pub(super) fn measured_frames(&self) -> Vec<Moment> {
        let old_seam = [self.before[self.before.len() - 1], self.before[0]];
        old_seam
            .iter()
            .chain(&self.after)
            .chain(&self.after[..1])
            .map(|&it| Moment::at(it))
            .collect()
    }

    /// Takes a step for each of [`Looped::measured_frames`].
    pub(super) fn measure(&self, name: Option<String>, frames: &Frames) -> Result<Seam, Failure> {
        let (mut steps, mut last) = (Vec::new(), None);
        let compare = |picture: Picture| {
            steps.extend(last.as_ref().map(|last| picture.error_from(last).sqrt()));
            last = Some(picture);
        };
        frames.stream(&self.measured_frames(), |_, frame| frames.shape.picture(&frame), compare)?;
        let (cycle, overlap) = (&steps[2..], self.cut.map_or(0, |cut| cut.overlap));
        let (plain, blended) = cycle.split_at(cycle.len().saturating_sub(overlap + 1));
        Ok(Seam {
            clip: name,
            cut: self.cut,
            before: steps[0],
            after: blended.iter().copied().fold(0.0, f32::max),
            typical: tools::typical_step(plain),
        })
    }
}
