//! How a flipbook's cells are laid on a quad, coloured and blended.

use crate::choice::choice;
use crate::error::ensure_within;
use crate::{Color, ColorSpace, Result};

choice! {
    /// What lies past the edge of a cell, when tiling or offset reach there.
    Wrap {
        /// The same cell again, with no seam.
        #[default]
        Cell = "cell",
        /// Its neighbours, on a sheet that repeats.
        Sheet = "sheet",
    }
}

choice! {
    /// How a sprite meets what is behind it.
    Blend {
        /// It covers it, by its alpha.
        #[default]
        Alpha = "alpha",
        /// It adds its light.
        Additive = "additive",
    }
}

choice! {
    /// How texels are read.
    Filter {
        /// Bilinear, from the nearest mip level.
        #[default]
        Linear = "linear",
        /// The nearest texel at full size, for pixel art.
        Nearest = "nearest",
        /// Bilinear, from the two nearest mip levels.
        Trilinear = "trilinear",
    }
}

/// The look of a flipbook. Coordinates are in cell units, with v up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Multiplies colour and alpha.
    pub tint: Color,
    /// How many cells the quad spans. A negative number mirrors.
    pub tiling: [f32; 2],
    /// The coordinate at the quad's bottom left.
    pub offset: [f32; 2],
    /// What lies past the cell.
    pub wrap: Wrap,
    /// The point of the quad that is at a sprite's position.
    pub pivot: [f32; 2],
    /// How it meets what is behind it.
    pub blend: Blend,
    /// The colour space when it is played alone. A scene has its own.
    pub color_space: ColorSpace,
    /// How texels are read.
    pub filter: Filter,
    /// Whether the whole quad, clear texels too, hides what is drawn later and lies behind it.
    pub depth_write: bool,
    /// Whether the back shows. The front faces +z.
    pub two_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            tint: Color::WHITE,
            tiling: [1.0; 2],
            offset: [0.0; 2],
            wrap: Wrap::default(),
            pivot: [0.5; 2],
            blend: Blend::default(),
            color_space: ColorSpace::default(),
            filter: Filter::default(),
            depth_write: false,
            two_sided: true,
        }
    }
}

impl Material {
    /// The most cells that tiling, offset or pivot may reach.
    const MAX_CELLS: f32 = 10_000.0;

    pub(crate) fn check(&self) -> Result<()> {
        self.tint.check("tint", Color::MAX_TINT)?;
        ensure_within("tiling", &self.tiling, Self::MAX_CELLS)?;
        ensure_within("offset", &self.offset, Self::MAX_CELLS)?;
        ensure_within("pivot", &self.pivot, Self::MAX_CELLS)
    }
}
