//! The stretch between two keys: what the shader should draw in it, and how things move across it.

use glam::Vec2;
use rayon::prelude::*;

use crate::field::Field;
use crate::picture::Picture;
use crate::pyramid::Pyramid;
use crate::{flow, tween};

/// With fewer parts than this, vectors learn the few frames that they are shown and not the motion.
const LEAST_PARTS: usize = 4;

/// What should show `share` of the way from one key to the next.
pub(crate) struct Target {
    pub share: f32,
    pub picture: Picture,
    /// Whether it is a frame of the input. If not, it was made from the two nearest.
    pub is_dropped: bool,
}

pub(crate) struct Interval {
    pub targets: Vec<Target>,
    /// The error between each of its frames and the next.
    pub steps: Vec<f32>,
}

/// The motion over a whole interval, of what lies at each texel of its first key and of its last.
pub(crate) type Travel = [Field; 2];

impl Interval {
    /// From a key, through the frames that are dropped, to the next key.
    pub(crate) fn new(first: &Picture, dropped: Vec<Picture>, last: &Picture) -> (Self, Travel) {
        let frames: Vec<&Picture> = [first].into_iter().chain(&dropped).chain([last]).collect();
        let count = frames.len() - 1;
        let parts = LEAST_PARTS.div_ceil(count);
        // Flow that makes no frames is only where fitting starts, so it can be coarse.
        let finest = usize::from(parts == 1);
        let pyramids: Vec<Pyramid> = frames.par_iter().map(|frame| Pyramid::new(frame)).collect();
        let flows: Vec<Field> =
            pyramids.par_windows(2).map(|pair| flow::between(&pair[0], &pair[1], finest)).collect();

        let made =
            (0..count * parts).into_par_iter().filter(|index| index % parts != 0).map(|index| {
                let (step, share) = (index / parts, (index % parts) as f32 / parts as f32);
                let picture = tween::along([frames[step], frames[step + 1]], &flows[step], share);
                Target { share: (step as f32 + share) / count as f32, picture, is_dropped: false }
            });
        let mut targets: Vec<Target> = made.collect();
        let steps = frames.array_windows().map(|[a, b]| a.error_from(b)).collect();
        let travel = [follow(flows.iter(), 1.0), follow(flows.iter().rev(), -1.0)]
            .map(|it| it.resized(first.size()));
        let given = |(step, picture)| Target {
            share: step as f32 / count as f32,
            picture,
            is_dropped: true,
        };
        targets.extend((1..).zip(dropped).map(given));
        (Self { targets, steps }, travel)
    }
}

/// Follows each texel through `flows`, forward if `direction` is 1 and backward if it is −1.
fn follow<'a>(flows: impl Iterator<Item = &'a Field> + Clone, direction: f32) -> Field {
    let size = flows.clone().next().expect("an interval has a step").size;
    let advance = |place: Vec2, flow: &Field| {
        place + flow.bilinear(place + flow.bilinear(place) * 0.5 * direction) * direction
    };
    Field::from_fn(size, |start| (flows.clone().fold(start, advance) - start) * direction)
}
