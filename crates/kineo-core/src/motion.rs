//! What shows between two frames, and the vectors that move one toward the other.

use std::sync::Arc;

use crate::choice::choice;
use crate::error::ensure;
use crate::{Image, Result, Sheet};

choice! {
    /// What shows between one frame and the next.
    Interpolation {
        /// The first of them, until its time is up.
        #[default]
        None = "none",
        /// A mix of the two.
        Crossfade = "crossfade",
        /// A mix of the two, each moved toward the other along its motion vectors.
        Motion = "motion",
    }
}

/// A sheet of motion vectors, as game engines read them. Clones share the sheet.
///
/// Cell `i` holds the motion from frame `i` to `i + 1`: `(2 · RG − 1) · strength`, in cell widths
/// and heights, with red to the right and green up.
#[derive(Clone, Debug)]
pub struct Motion {
    sheet: Arc<Sheet>,
    strength: f32,
}

impl Motion {
    /// The most cells that a vector may span.
    const MAX_STRENGTH: f32 = 16.0;

    /// Cuts `vectors` as `colors` is cut, scaled to its own size. Its alpha means nothing.
    pub fn new(mut vectors: Image, colors: &Sheet, strength: f32) -> Result<Self> {
        vectors.pixels_mut().iter_mut().for_each(|texel| texel[3] = 255);
        let sheet = colors.cut_alike(vectors).map_err(|error| error.within("sheet"))?;
        Self { sheet: Arc::new(sheet), strength }.with_strength(strength)
    }

    /// The same vectors at another strength.
    pub fn with_strength(&self, strength: f32) -> Result<Self> {
        let most = Self::MAX_STRENGTH;
        ensure!(
            strength.abs() <= most,
            "strength",
            "{strength} is out of range; give the longest vector in cells, such as 0.08, up to {most}"
        );
        Ok(Self { sheet: Arc::clone(&self.sheet), strength })
    }

    /// The vectors. It is opaque, so its mips in [`ColorSpace::Gamma`](crate::ColorSpace) are plain means.
    pub fn sheet(&self) -> &Arc<Sheet> {
        &self.sheet
    }

    /// How many cells a channel of 0 or 255 stands for.
    pub fn strength(&self) -> f32 {
        self.strength
    }

    /// How many of the finest mip levels of `colors` the vectors lack. Level `n` of the colours is
    /// moved by level `n` less this, or else 0.
    pub fn missing_levels(&self, colors: &Sheet) -> u32 {
        colors.mip_levels().saturating_sub(self.sheet.mip_levels())
    }
}
