//! The colour at a place on a quad: its tile, mip level, motion and filtering.

use std::collections::HashMap;

use glam::{IVec2, UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::draw::{self, Layer, Tiling};
use crate::{Color, ColorSpace, Filter, Flipbook, Frame, Image, Material, Sheet, Wrap};

/// A flipbook at one moment.
pub(super) struct Texture<'a> {
    layers: Vec<Layer>,
    tiling: Tiling,
    colors: Sampler<'a>,
    /// With the mip levels that they lack.
    vectors: Option<(Sampler<'a>, u32)>,
}

impl<'a> Texture<'a> {
    pub(super) fn new(flipbook: &'a Flipbook, frame: Frame, space: ColorSpace) -> Self {
        let (material, tiling) = (flipbook.material(), Tiling::new(flipbook.material()));
        let repeats = tiling.tiles.map(|tiles| tiles > 1 && material.wrap == Wrap::Cell);
        let sampler =
            |sheet, space| Sampler { sheet, material, space, repeats, mips: HashMap::new() };
        let alone = Layer { cell: frame.cell, weight: 1.0, reach: 0.0 };
        Self {
            layers: Layer::pair(flipbook, frame).map_or(vec![alone], Vec::from),
            tiling,
            colors: sampler(flipbook.sheet(), space),
            vectors: flipbook.motion().map(|motion| {
                (
                    sampler(motion.sheet(), ColorSpace::Gamma),
                    motion.missing_levels(flipbook.sheet()),
                )
            }),
        }
    }

    pub(super) fn material(&self) -> &Material {
        self.colors.material
    }

    /// The colour at `place` on the quad, which moves by `slopes` for a pixel across and down.
    pub(super) fn sample(&mut self, place: Vec2, slopes: [Vec2; 2]) -> Vec4 {
        let (sheet, scale) = (self.colors.sheet, Vec2::from(self.tiling.scale));
        let in_cells = Vec2::from(self.tiling.origin) + place * scale;
        let tile =
            in_cells.floor().clamp(Vec2::ZERO, UVec2::from(self.tiling.tiles).as_vec2() - 1.0);
        let step = match self.material().wrap {
            Wrap::Cell => IVec2::ZERO,
            Wrap::Sheet => IVec2::from(self.tiling.first_tile) + tile.as_ivec2(),
        };

        // OpenGL's level of detail, with no anisotropy.
        let texels = scale * Vec2::from(sheet.exact_cell_size());
        let [across, down] = slopes.map(|slope| (slope * texels).length());
        let level = across.max(down).log2().clamp(0.0, (sheet.mip_levels() - 1) as f32);
        let filter = self.material().filter;
        let mut at_level = |level: f32| self.mix(step, level as u32, in_cells - tile);
        match filter {
            Filter::Nearest => at_level(0.0),
            Filter::Linear => at_level((level - 0.5).ceil()),
            Filter::Trilinear => {
                at_level(level.floor()).lerp(at_level(level.ceil()), level.fract())
            }
        }
    }

    /// The layers at `place` in the cells that lie `step` from theirs.
    fn mix(&mut self, step: IVec2, level: u32, place: Vec2) -> Vec4 {
        let colors = self.layers.iter().map(|layer| {
            let cell = self.colors.sheet.grid().neighbor(layer.cell, step.into());
            let mut moved = place;
            if let Some((vectors, missing)) = self.vectors.as_mut().filter(|_| layer.reach != 0.0) {
                let vector =
                    vectors.sample(cell, level.saturating_sub(*missing), place).xy() * 2.0 - 1.0;
                moved += vector * Vec2::new(layer.reach, -layer.reach);
                moved = Vec2::select(self.colors.repeats.into(), moved.fract_gl(), moved);
            }
            self.colors.sample(cell, level, moved) * layer.weight
        });
        colors.sum()
    }
}

/// Filters the cells of one sheet.
struct Sampler<'a> {
    sheet: &'a Sheet,
    material: &'a Material,
    space: ColorSpace,
    /// Along each axis, whether a cell wraps round or else clamps.
    repeats: [bool; 2],
    mips: HashMap<u32, Vec<Image>>,
}

impl Sampler<'_> {
    /// The filtered value at `place`, in cell units from the exact cell's top left.
    fn sample(&mut self, cell: u32, level: u32, place: Vec2) -> Vec4 {
        let sheet = self.sheet;
        let texel =
            place * Vec2::from(sheet.exact_cell_size()) + Vec2::from(sheet.cell_shift(cell));
        if self.material.filter == Filter::Nearest {
            return self.texel(cell, 0, (texel + draw::NEAREST_NUDGE).floor());
        }
        let [size, full] = [level, 0].map(|level| sheet.mip_size(level));
        let [size, full] = [size, full].map(|size| UVec2::new(size.width, size.height).as_vec2());
        let place = texel * size / full - 0.5;
        let (first, weight) = (place.floor(), place - place.floor());
        let [upper, lower] = [Vec2::ZERO, Vec2::Y].map(|row| {
            let [left, right] =
                [row, row + Vec2::X].map(|step| self.texel(cell, level, first + step));
            left.lerp(right, weight.x)
        });
        upper.lerp(lower, weight.y)
    }

    fn texel(&mut self, cell: u32, level: u32, at: Vec2) -> Vec4 {
        let (sheet, space) = (self.sheet, self.space);
        let image = &self.mips.entry(cell).or_insert_with(|| sheet.mips(cell, space).collect())
            [level as usize];
        let inside = |axis: usize, length: u32| {
            let (at, length) = (at[axis] as i32, length as i32);
            if self.repeats[axis] {
                at.rem_euclid(length) as u32
            } else {
                at.clamp(0, length - 1) as u32
            }
        };
        let stored = image.pixel(inside(0, image.size().width), inside(1, image.size().height));
        Color::from_bytes(stored).decoded(space).into()
    }
}
