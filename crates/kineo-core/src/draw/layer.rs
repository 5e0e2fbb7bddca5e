//! The two cells that are mixed between frames. `place.wgsl` has this file's twin.

use crate::{Flipbook, Frame, Interpolation, Motion};

/// One of the two cells of a mix.
///
/// At place `p` in the cell, with v up, it shows `colour(p + vector(p) · reach) · weight`, where
/// each half of a vector runs from −1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// The cell of both the colours and the vectors.
    pub cell: u32,
    /// Its share of the mix.
    pub weight: f32,
    /// In cells; 0 in a cross-fade.
    pub reach: f32,
}

impl Layer {
    /// What `flipbook` mixes at `frame`, or `None` if `frame.cell` shows alone.
    #[inline]
    pub fn pair(flipbook: &Flipbook, frame: Frame) -> Option<[Self; 2]> {
        let Frame { cell, next, direction, blend } = frame;
        if flipbook.interpolation() == Interpolation::None || blend == 0.0 || cell == next {
            return None;
        }
        let strength = flipbook.motion_in_use().map_or(0.0, Motion::strength) * direction as f32;
        Some([
            Self { cell, weight: 1.0 - blend, reach: -strength * blend },
            Self { cell: next, weight: blend, reach: strength * (1.0 - blend) },
        ])
    }
}
