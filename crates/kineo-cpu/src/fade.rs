//! Two cells mixed, each moved along its motion vectors if it has any.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;
use kineo_core::draw::Layer;

use crate::look::Look;
use crate::math::Rgba;
use crate::plane::{Outline, Plane};
use crate::source::{Shown, Source};

/// Both layers at one mip level. It takes the sample positions of the first.
pub(crate) struct Fade<'a> {
    layers: [Colors<'a>; 2],
    warps: Option<[Warp<'a>; 2]>,
    repeats: [bool; 2],
}

struct Colors<'a> {
    plane: &'a Plane,
    weight: f32,
    /// The sample position of its cell's top left.
    start: Vec2,
}

/// How a layer's vectors move its sample positions.
struct Warp<'a> {
    plane: &'a Plane,
    /// The vectors lie at the fade's sample position times `scale`, plus `shift`.
    scale: Vec2,
    shift: Vec2,
    /// The move for a vector of (1, 1), in the colours' subtexels.
    reach: Vec2,
    /// The longest move in this cell, along each axis.
    longest: Vec2,
}

impl Shown for [Layer; 2] {
    type Source<'a> = Fade<'a>;

    #[inline(always)]
    fn source(self, look: &Look, tile: [i32; 2], level: u32) -> Fade<'_> {
        let cells = [look.cell_in(tile, self[0].cell), look.cell_in(tile, self[1].cell)];
        let colors = |index: usize| {
            let plane = look.plane(cells[index], level);
            Colors { plane, weight: self[index].weight, start: plane.shift + look.sample_offset }
        };
        let layers = [colors(0), colors(1)];
        let (first, start) = (layers[0].plane, layers[0].start);
        let warps = look.vectors.as_ref().filter(|_| self[0].reach != 0.0).map(|vectors| {
            [0, 1].map(|index| {
                let plane = vectors.plane(cells[index], level);
                let scale = plane.scale / first.scale;
                let shift = plane.shift + look.sample_offset - start * scale;
                // Green is up, and sample positions run down.
                let reach = first.scale * Vec2::new(1.0, -1.0) * self[index].reach;
                Warp {
                    plane,
                    scale,
                    shift,
                    reach,
                    longest: reach.abs() * vectors.longest(cells[index]),
                }
            })
        });
        Fade { layers, warps, repeats: look.repeats() }
    }
}

impl Source for Fade<'_> {
    #[inline(always)]
    fn plane(&self) -> &Plane {
        self.layers[0].plane
    }

    #[inline(always)]
    fn outline(&self) -> Outline {
        let [first, second] = &self.layers;
        let slack = match &self.warps {
            Some(_) if self.repeats != [false; 2] => return Outline::EVERYWHERE,
            Some([first, second]) => [first.longest, second.longest],
            None => [Vec2::ZERO; 2],
        };
        let second = second.plane.outline.grown(slack[1] + (second.start - first.start).abs());
        first.plane.outline.grown(slack[0]).union(second)
    }

    #[inline(always)]
    fn prefetch(&self, x: f32, y: f32) {
        for layer in &self.layers {
            layer.plane.prefetch(x, y);
        }
        for warp in self.warps.iter().flatten() {
            let at = Vec2::new(x, y) * warp.scale + warp.shift;
            warp.plane.prefetch(at.x, at.y);
        }
    }

    #[inline(always)]
    fn sample<S: Simd>(&self, at: [f32x16<S>; 2], weight_bits: u32, is_linear: bool) -> Rgba<S> {
        // Both are found before either is read, so that the processor overlaps their loads.
        let places = [self.place(0, at, weight_bits), self.place(1, at, weight_bits)];
        let [first, second] = &self.layers;
        let mut mixed = first.plane.sample(places[0], weight_bits, is_linear);
        let next = second.plane.sample(places[1], weight_bits, is_linear);
        for channel in 0..4 {
            mixed[channel] = mixed[channel].mul_add(first.weight, next[channel] * second.weight);
        }
        mixed
    }
}

impl Fade<'_> {
    /// The sample positions that a layer reads, inside its plane.
    #[inline(always)]
    fn place<S: Simd>(&self, index: usize, at: [f32x16<S>; 2], weight_bits: u32) -> [f32x16<S>; 2] {
        let Colors { plane, start, .. } = self.layers[index];
        let step = start - self.layers[0].start;
        let mut place = [at[0] + step.x, at[1] + step.y];
        if let Some(warps) = &self.warps {
            let Warp { plane: vectors, scale, shift, reach, .. } = warps[index];
            let own = [at[0].mul_add(scale.x, shift.x), at[1].mul_add(scale.y, shift.y)];
            let stored = vectors.sample(vectors.clamp(own), weight_bits, false);
            let gain = reach * (2.0 * Plane::units(false).x);
            for axis in 0..2 {
                place[axis] = stored[axis].mul_add(gain[axis], place[axis] - reach[axis]);
                if self.repeats[axis] {
                    let turns = ((place[axis] - start[axis]) / plane.scale[axis]).floor();
                    place[axis] -= turns * plane.scale[axis];
                }
            }
        }
        plane.clamp(place)
    }
}
