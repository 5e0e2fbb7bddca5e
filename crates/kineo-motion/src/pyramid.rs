//! A frame as optical flow sees it: its detail alone, at every scale.
//!
//! Fire cools and smoke thins as they move, so brightness isn't constant along the motion. Each level
//! is a band of a Laplacian pyramid, with its contrast evened out so that faint wisps count too.

use glam::Vec4;

use crate::picture::Picture;

/// The longer side, in texels, below which a level is only a blob that misleads.
const SMALLEST: u32 = 12;
/// Detail that is fainter than this share of a level's mean energy is raised no further.
const FAINT: f32 = 0.5;

/// Level 0 is the frame's own size, and each after it is half the one before.
pub(crate) struct Pyramid(pub Vec<Picture>);

impl Pyramid {
    pub(crate) fn new(frame: &Picture) -> Self {
        let mut blurred = frame.halved();
        let mut levels = vec![detail(frame, &blurred)];
        while blurred.size().width.max(blurred.size().height) > SMALLEST {
            let next = blurred.halved();
            levels.push(detail(&blurred, &next));
            blurred = next;
        }
        Self(levels)
    }
}

fn detail(sharp: &Picture, blurred: &Picture) -> Picture {
    let size = sharp.size();
    let (blurred, mut total) = (blurred.enlarged(size), 0.0);
    let band = Picture::from_fn(size, |x, y| sharp.at(x, y) - blurred(x, y));
    let energy = Picture::from_fn(size, |x, y| {
        let energy = band.at(x, y).length_squared();
        total += f64::from(energy);
        Vec4::splat(energy)
    });
    // The constant keeps 8-bit noise in an empty frame from being raised.
    let floor = FAINT * (total / size.area() as f64) as f32 + 1e-5;
    let energy = energy.halved().halved();
    let nearby = energy.enlarged(size);
    Picture::from_fn(size, |x, y| band.at(x, y) * (0.1 / (nearby(x, y).x + floor).sqrt()))
}
