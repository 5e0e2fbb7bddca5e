//! Sets up a run of sprites for one frame, and lists them under the tiles that they touch.

use glam::{Vec2, Vec3A, Vec4};
use kineo_core::Frame;
use kineo_core::draw::{Instance, Layer};

use crate::blocks::Bounds;
use crate::canvas::TILE;
use crate::flat::Flat;
use crate::look::Look;
use crate::projected::Projected;
use crate::source::Shown;
use crate::stage::Stage;
use crate::tile;

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Flat(Flat),
    Projected(Projected),
    /// One of the others that mixes two cells, by its index for [`Batch::fading`]. It is kept apart
    /// so that stepped sprites stay small.
    Fading(u32),
}

/// A sprite that shows, in view space.
pub(crate) struct Placed<'a> {
    pub(crate) look: &'a Look,
    pub(crate) look_index: u32,
    pub(crate) frame: Frame,
    pub(crate) tint: Vec4,
    pub(crate) corner: Vec3A,
    pub(crate) across: Vec3A,
    pub(crate) down: Vec3A,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    fn new(stage: &Stage<'a>, instance: &Instance) -> Option<Self> {
        let table = instance.clip_in(stage.scene.flipbooks()).table();
        let frame = table.frame(&instance.playhead, stage.time)?;
        let look = &stage.looks[instance.flipbook as usize];
        let quad = stage.viewpoint.quad(instance, look.material.pivot);
        let (corner, across, down) =
            (quad.corner.into(), Vec3A::from(quad.across), quad.down.into());
        if !look.material.two_sided {
            let sight = if stage.viewpoint.perspective { corner } else { Vec3A::Z };
            if across.cross(down).dot(sight) * instance.facing < 0.0 {
                return None;
            }
        }
        let tint = instance.tint.into();
        Some(Self { look, look_index: instance.flipbook, frame, tint, corner, across, down })
    }
}

/// Sprites that follow one another in drawing order.
#[derive(Default)]
pub(crate) struct Batch {
    shapes: Vec<(Bounds, Shape)>,
    fading: Vec<(Shape, [Layer; 2])>,
    /// For each tile, indices into `shapes`.
    tiles: Vec<Vec<u32>>,
    glows: bool,
}

impl Batch {
    /// Enough batches to keep every thread busy, and no more, since each tile visits them all.
    pub(crate) fn sprites_in_each(sprites: usize) -> usize {
        sprites.div_ceil(4 * rayon::current_num_threads()).max(16)
    }

    #[inline(always)]
    pub(crate) fn set_up(&mut self, stage: &Stage, order: &[u32]) {
        let size = stage.scene.view().size;
        let [columns, rows] = tile::count(size);
        self.shapes.clear();
        self.fading.clear();
        self.glows = false;
        self.tiles.resize(columns * rows, Vec::new());
        self.tiles.iter_mut().for_each(Vec::clear);
        for &index in order {
            let Some(sprite) = Placed::new(stage, &stage.scene.instances()[index as usize]) else {
                continue;
            };
            let flipbook = &stage.scene.flipbooks()[sprite.look_index as usize];
            let shape = match Layer::pair(flipbook, sprite.frame) {
                None => shape_of(stage, &sprite, sprite.frame.cell),
                Some(layers) => shape_of(stage, &sprite, layers).map(|(shape, extent)| {
                    self.fading.push((shape, layers));
                    (Shape::Fading(self.fading.len() as u32 - 1), extent)
                }),
            };
            let Some((shape, [least, most])) = shape else { continue };
            let Some(bounds) = Bounds::around(least, most, size) else { continue };
            let tile_of =
                |block: [u16; 2], axis: usize| (u32::from(block[axis]) / TILE[axis]) as usize;
            for row in tile_of(bounds.first, 1)..tile_of(bounds.last, 1) + 1 {
                for column in tile_of(bounds.first, 0)..tile_of(bounds.last, 0) + 1 {
                    self.tiles[row * columns + column].push(self.shapes.len() as u32);
                }
            }
            self.shapes.push((bounds, shape));
            self.glows |= sprite.look.glows | (sprite.tint.max_element() > 1.0);
        }
    }

    /// Whether any sprite may give more light than it hides.
    pub(crate) fn glows(&self) -> bool {
        self.glows
    }

    #[inline(always)]
    pub(crate) fn fading(&self, index: u32) -> &(Shape, [Layer; 2]) {
        &self.fading[index as usize]
    }

    #[inline(always)]
    pub(crate) fn shapes_in(&self, tile: usize) -> impl ExactSizeIterator<Item = (Bounds, Shape)> {
        self.tiles[tile].iter().map(|&index| self.shapes[index as usize])
    }
}

/// The cheaper shape that can draw `sprite`, and the least and greatest pixel that it reaches.
#[inline(always)]
fn shape_of(stage: &Stage, sprite: &Placed, shown: impl Shown) -> Option<(Shape, [Vec2; 2])> {
    if Flat::suits(stage, sprite) {
        Flat::new(stage, sprite, shown).map(|(flat, extent)| (Shape::Flat(flat), extent))
    } else {
        Projected::new(stage, sprite)
            .map(|(projected, extent)| (Shape::Projected(projected), extent))
    }
}
