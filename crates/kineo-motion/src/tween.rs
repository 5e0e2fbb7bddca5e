//! Frames between two others.

use glam::Vec2;

use crate::field::Field;
use crate::flow;
use crate::picture::Picture;
use crate::pyramid::Pyramid;

/// Two frames of one size, and the motion between them.
pub struct Tween {
    ends: [Picture; 2],
    flow: Field,
}

impl Tween {
    /// Measures the motion, on the calling thread.
    pub fn new(from: Picture, to: Picture) -> Self {
        let flow = flow::between(&Pyramid::new(&from), &Pyramid::new(&to), 0);
        Self { ends: [from, to], flow }
    }

    /// The frame that is `share` of the way from the first to the second.
    pub fn at(&self, share: f32) -> Picture {
        along(self.ends.each_ref(), &self.flow, share)
    }
}

/// Moves both ends to where `flow` has their texels at `share`, and blends them.
pub(crate) fn along([from, to]: [&Picture; 2], flow: &Field, share: f32) -> Picture {
    Picture::from_fn(from.size(), |x, y| {
        let here = Vec2::new(x as f32, y as f32);
        let motion = flow.bilinear(here + flow.at(x, y) * (0.5 - share));
        let color =
            from.cubic(here - motion * share).lerp(to.cubic(here + motion * (1.0 - share)), share);
        color.saturate()
    })
}
