//! Finds the rectangle of a frame that has to be written.

use kineo_core::{Image, Size};

use super::queue::Job;

/// A rectangle of at least one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub origin: [u32; 2],
    pub size: Size,
}

impl Region {
    pub(super) fn whole(size: Size) -> Self {
        Self { origin: [0, 0], size }
    }

    /// What changed since the shot before. The first is whole, so a loop starts clean.
    pub(super) fn changed(job: &Job<Image>) -> Self {
        let size = job.frame.size();
        job.previous.as_ref().map_or(Self::whole(size), |previous| {
            Self::differing(size, |y| [job.frame.row(y), previous.row(y)])
        })
    }

    /// The bounds of where the two `rows` at each y differ, or else the first pixel: no format has
    /// empty frames.
    pub(super) fn differing<'a, T: PartialEq + 'a>(
        size: Size,
        rows: impl Fn(u32) -> [&'a [T]; 2],
    ) -> Self {
        let mut differing_rows = (0..size.height).filter(|&y| rows(y)[0] != rows(y)[1]);
        let Some(top) = differing_rows.next() else { return Self::whole(Size::new(1, 1)) };
        let bottom = differing_rows.next_back().unwrap_or(top) + 1;

        let (mut left, mut right) = (size.width as usize, 0);
        for [ours, theirs] in (top..bottom).map(&rows) {
            // Comparing slices is quick, so pixels are searched only in rows that widen the bounds.
            if ours[..left] != theirs[..left] {
                left = (0..left).find(|&x| ours[x] != theirs[x]).unwrap_or(left);
            }
            if ours[right..] != theirs[right..] {
                right =
                    (right..ours.len()).rfind(|&x| ours[x] != theirs[x]).map_or(right, |x| x + 1);
            }
        }
        Self { origin: [left as u32, top], size: Size::new((right - left) as u32, bottom - top) }
    }

    /// This region, grown up and left to an even origin.
    pub(super) fn with_even_origin(self) -> Self {
        let [x, y] = self.origin;
        let size = Size::new(self.size.width + x % 2, self.size.height + y % 2);
        Self { origin: [x - x % 2, y - y % 2], size }
    }
}
