// What both shaders read. Spaces and quad coordinates are those of `kineo_core::draw`.

struct Globals {
    // As in `Viewpoint`.
    turns: array<mat3x3f, 3>,
    eye: vec3f,
    sprites: u32,
    // In ticks, signed, the low word first.
    time: vec2u,
    // From view space to clip space.
    clip_scale: vec2f,
    pixels_per_unit: f32,
    perspective: u32,
    // Clip-space z is (eye depth − depth_zero) · depth_scale.
    depth_zero: f32,
    depth_scale: f32,
    fog_color: vec4f,
    // Fog keeps ((x − depth) · y + z) of the ramp, times exp(−x · depth − (y · depth)²) of the densities.
    fog_ramp: vec3f,
    fog_densities: vec2f,
    // A texel of the atlas, in texture coordinates.
    atlas_texel: vec2f,
}

// A sprite at one moment. One that doesn't show is all zeros, and so has no area.
struct Placed {
    corner: vec3f,
    flipbook: u32,
    across: vec3f,
    cell: u32,
    down: vec3f,
    flags: u32,
    tint: vec4f,
    // In a plain scene, where a quad reads one patch: its texel coordinates at the corner, and how
    // far they run along the quad. In one that fades: the reach of `cell` and of `next`, and the
    // weight of `next`.
    window: vec4f,
    // The plain patch's origin, its size, and its layer with the flags, as pairs of 16 bits.
    source: vec3u,
    next: u32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var<storage> looks: array<Look>;
@group(0) @binding(2) var<storage> patches: array<Patch>;
