//! The picture cut into tiles, each of which one thread draws from start to finish.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use kineo_core::{Image, Size};

use crate::batch::{Batch, Shape};
use crate::blocks::{Bounds, SIDE};
use crate::canvas::{self, Canvas, TILE};
use crate::math::Rgba;
use crate::stage::Stage;

const WIDTH: u32 = TILE[0] * SIDE;
const HEIGHT: u32 = TILE[1] * SIDE;

pub(crate) struct Tile<'a> {
    /// Its place in reading order.
    index: usize,
    bounds: Bounds,
    rows: Vec<&'a mut [[u8; 4]]>,
}

/// How many tiles a picture has across and down.
pub(crate) fn count(size: Size) -> [usize; 2] {
    [size.width.div_ceil(WIDTH) as usize, size.height.div_ceil(HEIGHT) as usize]
}

pub(crate) fn split(picture: &mut Image) -> Vec<Tile<'_>> {
    let size = picture.size();
    let [columns, rows] = count(size);
    let tile_at = |index: usize| {
        let first = [(index % columns) as u32 * TILE[0], (index / columns) as u32 * TILE[1]];
        let last = [0, 1].map(|axis| (first[axis] + TILE[axis] - 1) as u16);
        let bounds = Bounds { first: first.map(|block| block as u16), last };
        Tile { index, bounds, rows: Vec::with_capacity(HEIGHT as usize) }
    };
    let mut tiles: Vec<Tile> = (0..columns * rows).map(tile_at).collect();
    for (y, row) in picture.pixels_mut().chunks_mut(size.width as usize).enumerate() {
        let band = &mut tiles[y / HEIGHT as usize * columns..];
        for (tile, part) in band.iter_mut().zip(row.chunks_mut(WIDTH as usize)) {
            tile.rows.push(part);
        }
    }
    tiles
}

impl Tile<'_> {
    #[inline(always)]
    pub(crate) fn draw<S: Simd>(
        mut self,
        simd: S,
        stage: &Stage,
        batches: &[Batch],
        canvas: &mut Canvas,
    ) {
        let view = stage.scene.view();
        let background = view.background.premultiplied(view.color_space);
        let background = background.map(|channel| f32x16::splat(simd, channel));
        if batches.iter().all(|batch| batch.shapes_in(self.index).len() == 0) {
            let [[pixel, ..], ..] = canvas::resolve(background, stage.is_linear);
            return self.rows.iter_mut().for_each(|row| row.fill(pixel));
        }
        canvas.clear(stage.opaque(batches.iter().any(Batch::glows)), stage.has_depth);
        let mut shapes = Vec::new();
        for batch in batches {
            // Copied out first, so that their cache misses overlap.
            shapes.clear();
            shapes.extend(batch.shapes_in(self.index));
            match (stage.is_linear, stage.needs_depth) {
                (false, false) => self.fill::<S, false, false>(simd, stage, batch, &shapes, canvas),
                (false, true) => self.fill::<S, false, true>(simd, stage, batch, &shapes, canvas),
                (true, false) => self.fill::<S, true, false>(simd, stage, batch, &shapes, canvas),
                (true, true) => self.fill::<S, true, true>(simd, stage, batch, &shapes, canvas),
            }
        }
        self.resolve(canvas, background, stage.is_linear);
    }

    #[inline(always)]
    fn fill<S: Simd, const LINEAR: bool, const DEPTH: bool>(
        &self,
        simd: S,
        stage: &Stage,
        batch: &Batch,
        shapes: &[(Bounds, Shape)],
        canvas: &mut Canvas,
    ) {
        for (bounds, shape) in shapes {
            let bounds = bounds.within(self.bounds);
            match shape {
                Shape::Flat(flat) => {
                    flat.fill::<S, LINEAR, DEPTH>(simd, stage, flat.cell(), bounds, canvas)
                }
                // Functions of their own, so that the common loop stays small.
                Shape::Projected(projected) => simd.vectorize(
                    #[inline(always)]
                    || projected.fill(simd, stage, projected.cell, bounds, canvas),
                ),
                Shape::Fading(index) => match batch.fading(*index) {
                    (Shape::Flat(flat), layers) => simd.vectorize(
                        #[inline(always)]
                        || flat.fill::<S, LINEAR, DEPTH>(simd, stage, *layers, bounds, canvas),
                    ),
                    (Shape::Projected(projected), layers) => simd.vectorize(
                        #[inline(always)]
                        || projected.fill(simd, stage, *layers, bounds, canvas),
                    ),
                    (Shape::Fading(_), _) => unreachable!("`shape_of` makes no such shape"),
                },
            }
        }
    }

    #[inline(always)]
    fn resolve<S: Simd>(&mut self, canvas: &Canvas, background: Rgba<S>, is_linear: bool) {
        const SPAN: usize = SIDE as usize;
        for (row, lines) in (0..).zip(self.rows.chunks_mut(SPAN)) {
            for (column, left) in (0..).zip((0..lines[0].len()).step_by(SPAN)) {
                let block = canvas::resolve(canvas.color([column, row], background), is_linear);
                for (line, pixels) in lines.iter_mut().zip(block) {
                    match line[left..].first_chunk_mut() {
                        Some(whole) => *whole = pixels,
                        None => {
                            line[left..].iter_mut().zip(pixels).for_each(|(to, from)| *to = from)
                        }
                    }
                }
            }
        }
    }
}
