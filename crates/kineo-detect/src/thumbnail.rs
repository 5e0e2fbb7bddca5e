//! A small copy of an image, from which any cell's 8×8 summary is quick to read.

use kineo_core::Image;

use crate::ground::{Ground, spread};
use crate::split::Split;
use crate::stats::nearest;

const MOST_TEXELS: u32 = 400 * 400;
pub(crate) const SIDE: usize = 8;

/// A cell's mean value and mean ink, from 0 to 1, in each of 8×8 parts.
pub(crate) struct Summary {
    pub(crate) values: [f32; SIDE * SIDE],
    pub(crate) ink: [f32; SIDE * SIDE],
}

pub(crate) struct Thumbnail {
    size: [usize; 2],
    /// The summed value and ink of all that is above and left of each corner.
    sums: Vec<[u32; 2]>,
}

impl Thumbnail {
    pub(crate) fn new(image: &Image, ground: &Ground) -> Self {
        let size = image.size();
        let shrink = (size.area() as f32 / MOST_TEXELS as f32).sqrt().max(1.0);
        let [xs, ys] = [size.width, size.height]
            .map(|side| spread(side, (side as f32 / shrink).ceil() as u32));
        let stride = xs.len() + 1;
        let mut sums = vec![[0; 2]; stride];
        for &y in &ys {
            let mut row = [0; 2];
            sums.push(row);
            for &x in &xs {
                let tone = ground.tone(image.pixel(x, y));
                let noise = ground.noise() / 2;
                row = [
                    row[0] + u32::from(tone.value),
                    row[1] + u32::from(tone.ink.saturating_sub(noise)),
                ];
                let above = sums[sums.len() - stride];
                sums.push([above[0] + row[0], above[1] + row[1]]);
            }
        }
        Self { size: [xs.len(), ys.len()], sums }
    }

    pub(crate) fn summary(&self, splits: [Split; 2], cell: [u32; 2]) -> Summary {
        let [xs, ys] = [0, 1].map(|axis| {
            let (split, side) = (splits[axis], self.size[axis]);
            let edge = |part: usize| {
                let at = split.start(cell[axis]) + split.cell() * part as f32 / SIDE as f32;
                nearest(at * side as f32 / split.length as f32)
            };
            std::array::from_fn::<_, SIDE, _>(|part| {
                let from = edge(part).min(side - 1);
                [from, edge(part + 1).clamp(from + 1, side)]
            })
        });
        let mean_of = |channel: usize| {
            std::array::from_fn(|part| {
                let ([left, right], [top, bottom]) = (xs[part % SIDE], ys[part / SIDE]);
                let at = |x: usize, y: usize| self.sums[y * (self.size[0] + 1) + x][channel];
                let sum = at(right, bottom) + at(left, top) - at(left, bottom) - at(right, top);
                sum as f32 / (255 * (right - left) * (bottom - top)) as f32
            })
        };
        Summary { values: mean_of(0), ink: mean_of(1) }
    }
}
