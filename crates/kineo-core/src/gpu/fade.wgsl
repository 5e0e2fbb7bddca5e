
// The entry points for a scene in which some sprites mix two frames. They follow `draw.wgsl`.

// The atlas again, read with no decoding of sRGB.
@group(0) @binding(6) var raw_atlas: Atlas;

struct FadingPoint {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) depth: f32,
    @location(2) @interpolate(flat, either) tint: vec4f,
    // The flipbook, the cell and the next one.
    @location(3) @interpolate(flat, either) shows: vec3u,
    // The reach of each of the cells, and the weight of the next.
    @location(4) @interpolate(flat, either) layers: vec3f,
}

@vertex
fn fading_vertex(@builtin(vertex_index) vertex: u32) -> FadingPoint {
    let quad = &placed[vertex / 4u];
    let point = view_position(vertex);
    let place = quad_coordinates(vertex);
    let shows = vec3u(quad.flipbook, quad.cell, quad.next);
    return FadingPoint(clip_position(point), place, point.z, quad.tint, shows, quad.window.xyz);
}

@fragment
fn fading_fragment(point: FadingPoint) -> @location(0) vec4f {
    let look = looks[point.shows.x];
    let spot = spot_at(look, point.place, point.position.w);
    let texel = fading_color(look, spot, point.shows.yz, point.layers);
    return shade(texel, point.tint, look.flags, point.depth);
}
