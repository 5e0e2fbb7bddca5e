//! From quad coordinates to a place in a cell.

use crate::Material;

/// A material's tiling and offset, with y down. Every field is [x, y].
///
/// Quad coordinate q lies at `origin + q · scale`, in cells from the top left of `first_tile`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiling {
    /// Cells for each quad.
    pub scale: [f32; 2],
    /// The place of the quad's top left.
    pub origin: [f32; 2],
    /// The top left tile that the quad reaches, in columns and rows from the cell that plays.
    pub first_tile: [i32; 2],
    /// How many tiles it reaches. Along an axis with one, filtering clamps at the cell's edge.
    pub tiles: [u32; 2],
}

impl Tiling {
    /// An overlap of less than this many cells is rounding, as in 0.7 + 0.3.
    const SLACK: f32 = 1e-5;

    /// The tiling of `material`.
    pub fn new(material: &Material) -> Self {
        let (scale, [u, v]) = (material.tiling, material.offset);
        let start = [u, 1.0 - scale[1] - v];
        let first = [0, 1].map(|axis| (start[axis] + scale[axis].min(0.0) + Self::SLACK).floor());
        let origin = [0, 1].map(|axis| start[axis] - first[axis]);
        let tiles = [0, 1].map(|axis| (origin[axis] + scale[axis].max(0.0) - Self::SLACK).ceil());
        Self {
            scale,
            origin,
            first_tile: first.map(|tile| tile as i32),
            tiles: tiles.map(|count| count.max(1.0) as u32),
        }
    }
}
