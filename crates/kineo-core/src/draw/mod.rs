//! What every renderer needs: a scene's data in the form in which it is drawn.
//!
//! *View space* has x to the picture's right, y down it, and z as eye depth. *Quad coordinates* run
//! from (0, 0) at a sprite's top left to (1, 1).

mod instance;
mod layer;
mod order;
mod tiling;
mod viewpoint;

pub use instance::Instance;
pub use layer::Layer;
pub use order::{Sorter, back_to_front};
pub use tiling::Tiling;
pub use viewpoint::{Quad, Viewpoint};

/// Added to a pixel's centre, in pixels, to test whether a quad covers it. A centre that is on an
/// edge then belongs to the quad on its right or below, as on a GPU, whatever the rounding.
pub const COVERAGE_NUDGE: [f32; 2] = [1.0 / 512.0, 1.0 / 768.0];

/// Added to a texel coordinate before taking the nearest texel, so that rounding can't break a tie.
pub const NEAREST_NUDGE: f32 = 1.0 / 512.0;

/// How far behind a written depth a pixel still counts as level with it, as a share of that depth.
/// Quads in one plane then draw in order, whatever the rounding.
pub const DEPTH_TOLERANCE: f32 = 1e-4;
