//! Flipbooks as this renderer reads them, with texels that are laid out when first needed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::Vec2;
use kineo_core::draw::{NEAREST_NUDGE, Tiling};
use kineo_core::{Alpha, Blend, ColorSpace, Filter, Flipbook, Material, Scene, Sheet, Wrap};

use crate::plane::{Plane, SUBTEXELS};

/// The looks of the scene that was drawn last.
#[derive(Default)]
pub(crate) struct Looks {
    looks: Vec<Look>,
    /// The scene's flipbooks revision and colour space.
    made_for: (u64, ColorSpace),
}

impl Looks {
    /// A look for each flipbook of `scene`. Texels of sheets that it no longer has are freed.
    pub(crate) fn of(&mut self, scene: &Scene) -> &[Look] {
        let space = scene.view().color_space;
        if self.made_for != (scene.flipbooks_revision(), space) {
            self.made_for = (scene.flipbooks_revision(), space);
            let texels = self
                .looks
                .drain(..)
                .flat_map(|look| [Some(look.texels), look.vectors.map(|it| it.texels)]);
            let mut known = texels.flatten().map(|texels| (texels.key, texels)).collect();
            let looks = scene.flipbooks().iter().map(|book| Look::new(book, space, &mut known));
            self.looks = looks.collect();
        }
        &self.looks
    }
}

pub(crate) struct Look {
    pub(crate) material: Material,
    pub(crate) tiling: Tiling,
    /// Texels of level 0 for each unit of quad coordinates.
    pub(crate) texels_per_quad: Vec2,
    pub(crate) last_level: u32,
    /// 1 if it covers what is behind it, and 0 if it adds to it.
    pub(crate) cover: f32,
    /// Whether its colour may exceed its cover.
    pub(crate) glows: bool,
    /// Takes a texel coordinate to a sample position, once both are in subtexels.
    pub(crate) sample_offset: f32,
    /// The bits of a sample position that weigh texels.
    pub(crate) weight_bits: u32,
    texels: Arc<Texels>,
    pub(crate) vectors: Option<Vectors>,
}

/// The motion vectors that a look plays along.
pub(crate) struct Vectors {
    texels: Arc<Texels>,
    missing_levels: u32,
    /// For each cell.
    longest: Vec<OnceLock<Vec2>>,
}

/// Every level of every cell of a sheet.
struct Texels {
    key: TexelsKey,
    sheet: Arc<Sheet>,
    /// All cells at level 0, then at level 1, and so on.
    planes: Vec<OnceLock<Plane>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TexelsKey {
    /// Unique, since [`Texels`] keeps the sheet alive.
    sheet_address: usize,
    space: ColorSpace,
    repeats: [bool; 2],
}

impl Look {
    fn new(
        flipbook: &Flipbook,
        space: ColorSpace,
        known: &mut HashMap<TexelsKey, Arc<Texels>>,
    ) -> Self {
        let (sheet, material) = (flipbook.sheet(), *flipbook.material());
        let tiling = Tiling::new(&material);
        let repeats = tiling.tiles.map(|tiles| tiles > 1 && material.wrap == Wrap::Cell);
        let mut texels_of = |sheet: &Arc<Sheet>, space| {
            let key = TexelsKey { sheet_address: Arc::as_ptr(sheet).addr(), space, repeats };
            let texels = known.entry(key).or_insert_with(|| {
                let planes =
                    (0..sheet.grid().cells() * sheet.mip_levels()).map(|_| OnceLock::new());
                Arc::new(Texels { key, sheet: sheet.clone(), planes: planes.collect() })
            });
            texels.clone()
        };
        let is_nearest = material.filter == Filter::Nearest;
        Self {
            material,
            tiling,
            texels_per_quad: Vec2::from(tiling.scale) * Vec2::from(sheet.exact_cell_size()),
            last_level: if is_nearest { 0 } else { sheet.mip_levels() - 1 },
            cover: if material.blend == Blend::Additive { 0.0 } else { 1.0 },
            glows: material.blend == Blend::Additive || sheet.alpha() == Alpha::Premultiplied,
            // Both step over the plane's border. Filtering starts half a texel back, and rounds.
            sample_offset: if is_nearest {
                (1.0 + NEAREST_NUDGE) * SUBTEXELS
            } else {
                0.5 * SUBTEXELS + 0.5
            },
            weight_bits: if is_nearest { 0 } else { SUBTEXELS as u32 - 1 },
            texels: texels_of(sheet, space),
            vectors: flipbook.motion_in_use().map(|motion| Vectors {
                texels: texels_of(motion.sheet(), ColorSpace::Gamma),
                missing_levels: motion.missing_levels(sheet),
                longest: vec![OnceLock::new(); sheet.grid().cells() as usize],
            }),
        }
    }

    /// The cell that `tile` shows while `playing` does.
    #[inline]
    pub(crate) fn cell_in(&self, tile: [i32; 2], playing: u32) -> u32 {
        let step = [self.tiling.first_tile[0] + tile[0], self.tiling.first_tile[1] + tile[1]];
        match self.material.wrap {
            Wrap::Sheet if step != [0, 0] => self.texels.sheet.grid().neighbor(playing, step),
            _ => playing,
        }
    }

    #[inline]
    pub(crate) fn plane(&self, cell: u32, level: u32) -> &Plane {
        self.texels.plane(cell, level)
    }

    /// Along each axis, whether a cell wraps round or else clamps.
    #[inline]
    pub(crate) fn repeats(&self) -> [bool; 2] {
        self.texels.key.repeats
    }
}

impl Vectors {
    /// The plane that moves `level` of the colours.
    #[inline]
    pub(crate) fn plane(&self, cell: u32, level: u32) -> &Plane {
        self.texels.plane(cell, level.saturating_sub(self.missing_levels))
    }

    /// The most that a cell's vectors reach along each axis, from 0 to 1.
    #[inline]
    pub(crate) fn longest(&self, cell: u32) -> Vec2 {
        *self.longest[cell as usize].get_or_init(|| {
            let texels = self.texels.sheet.cell_rows(cell).flatten();
            let lengths =
                texels.map(|&[red, green, ..]| (Vec2::new(red.into(), green.into()) - 127.5).abs());
            lengths.fold(Vec2::ZERO, Vec2::max) / 127.5
        })
    }
}

impl Texels {
    #[inline]
    fn plane(&self, cell: u32, level: u32) -> &Plane {
        let Self { key, sheet, planes } = self;
        planes[(level * sheet.grid().cells() + cell) as usize]
            .get_or_init(|| Plane::new(sheet, cell, level, key.space, key.repeats))
    }
}
