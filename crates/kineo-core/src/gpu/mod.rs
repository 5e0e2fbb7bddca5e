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

use crate::draw::{COVERAGE_NUDGE, DEPTH_TOLERANCE, NEAREST_NUDGE};

/// The twin of [`KeyTable::frame`](crate::KeyTable::frame), as the function `frame_at`.
/// The shader that includes it declares `keys: array<Key>`.
pub const PLAYBACK_WGSL: &str = include_str!("../playback.wgsl");

/// The sprites that one workgroup of [`place_shader`] places.
pub const WORKGROUP_SIZE: u32 = 256;

/// The bytes that [`place_shader`] writes for each sprite.
pub const PLACED_SIZE: usize = 96;

/// The compute shader, whose entry point is `place_sprites`.
pub fn place_shader() -> String {
    [&looks_wgsl(), RECORDS_WGSL, PLAYBACK_WGSL, include_str!("place.wgsl")].concat()
}

/// The vertex and fragment shaders. Vertices 4n to 4n + 3 are the corners of quad n, in reading order.
pub fn draw_shader() -> String {
    [&sampling_wgsl(), RECORDS_WGSL, include_str!("draw.wgsl"), include_str!("fade.wgsl")].concat()
}

/// The quads of one indexed draw, whose indices then fit 16 bits.
pub const QUADS_PER_DRAW: u32 = 8192;
/// The side of a tile of [`bin_shader`], in pixels.
pub const TILE: u32 = 16;
/// The most quads that a tile lists.
pub const TILE_CAPACITY: u32 = 1024;

/// The compute shaders that draw small quads in place of [`draw_shader`], whose bindings they share.
pub fn bin_shader() -> String {
    let words =
        [("QUADS_PER_DRAW", QUADS_PER_DRAW), ("TILE", TILE), ("TILE_CAPACITY", TILE_CAPACITY)];
    let words = words.map(|(name, value)| format!("const {name}: u32 = {value};\n")).concat();
    let [x, y] = COVERAGE_NUDGE;
    let nudge = format!("const COVERAGE_NUDGE = vec2f({x:?}, {y:?});\n");
    [&draw_shader(), &words, &nudge, include_str!("bins.wgsl")].concat()
}

/// The functions that give a flipbook's colour at a pixel, for an engine's own shader. Their
/// opening comments list the bindings that it must declare.
pub fn sampling_wgsl() -> String {
    looks_wgsl() + include_str!("sampling.wgsl")
}

const RECORDS_WGSL: &str = include_str!("records.wgsl");

fn looks_wgsl() -> String {
    let floats = [("NEAREST_NUDGE", NEAREST_NUDGE), ("DEPTH_TOLERANCE", DEPTH_TOLERANCE)];
    let floats = floats.map(|(name, value)| format!("const {name}: f32 = {value:?};\n"));
    let words = Look::FLAGS.iter().chain(&[("WORKGROUP_SIZE", WORKGROUP_SIZE)]);
    let words = words.map(|(name, value)| format!("const {name}: u32 = {value};\n"));
    floats.into_iter().chain(words).collect::<String>() + include_str!("looks.wgsl")
}
