//! What GPU renderers share: WGSL text, the records that it reads, and the atlas.
//!
//! A frame has two steps. [`place_shader`] runs once for each sprite: it picks the frame from the
//! time and writes the sprite's quad, in drawing order. [`draw_shader`] then draws those quads.
//! Nothing here depends on a graphics library.

mod atlas;
mod globals;
mod packing;
mod tables;

pub use atlas::{Atlas, AtlasLayout, AtlasLimits, Patch, SheetSet};
pub use globals::{DepthDirection, Globals};
pub use tables::{Look, TableRecord, Tables};

use crate::draw::{DEPTH_TOLERANCE, NEAREST_NUDGE};

/// The twin of [`KeyTable::frame`](crate::KeyTable::frame), as the function `frame_at`.
/// The shader that includes it declares `keys: array<Key>`.
pub const PLAYBACK_WGSL: &str = include_str!("../playback.wgsl");

/// The sprites that one workgroup of [`place_shader`] places.
pub const WORKGROUP_SIZE: u32 = 256;

/// The bytes that [`place_shader`] writes for each sprite.
pub const PLACED_SIZE: usize = 96;

/// The compute shader, whose entry point is `place_sprites`.
pub fn place_shader() -> String {
    [&shared_wgsl(), PLAYBACK_WGSL, include_str!("place.wgsl")].concat()
}

/// The vertex and fragment shaders. Vertices 4n to 4n + 3 are the corners of quad n, in reading order.
pub fn draw_shader() -> String {
    shared_wgsl() + include_str!("draw.wgsl") + include_str!("fade.wgsl")
}

fn shared_wgsl() -> String {
    let floats = [("NEAREST_NUDGE", NEAREST_NUDGE), ("DEPTH_TOLERANCE", DEPTH_TOLERANCE)];
    let floats = floats.map(|(name, value)| format!("const {name}: f32 = {value:?};\n"));
    let words = Look::FLAGS.iter().chain(&[("WORKGROUP_SIZE", WORKGROUP_SIZE)]);
    let words = words.map(|(name, value)| format!("const {name}: u32 = {value};\n"));
    floats.into_iter().chain(words).collect::<String>() + include_str!("records.wgsl")
}
