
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
    var texel = mix_layers(point, look, spot, u32(spot.level));
    if ANY_TRILINEAR && fract(spot.level) > 0.0 {
        texel = mix(texel, mix_layers(point, look, spot, u32(spot.level) + 1u), fract(spot.level));
    }
    return shade(texel, point.tint, look.flags, point.depth);
}

fn mix_layers(point: FadingPoint, look: Look, spot: Spot, level: u32) -> vec4f {
    let first = sample_layer(look, spot, level, point.shows.y, point.layers.x);
    if point.layers.z == 0.0 {
        return first;
    }
    return mix(first, sample_layer(look, spot, level, point.shows.z, point.layers.y), point.layers.z);
}

// The colour of `cell`, moved by `reach` times its vectors.
fn sample_layer(look: Look, spot: Spot, level: u32, cell: u32, reach: f32) -> vec4f {
    var place = spot.place;
    if reach != 0.0 {
        let vectors = looks[look.vectors];
        // As `Motion::missing_levels`.
        let missing = max(look.levels, vectors.levels) - vectors.levels;
        let source = patches[first_patch_at(vectors, cell, spot.tile) + max(level, missing) - missing];
        place += (sample_patch(raw_atlas, vectors, source, place).rg * 2.0 - 1.0) * vec2f(reach, -reach);
        place = select(place, fract(place), repeats_of(look));
    }
    return sample_patch(atlas, look, patches[first_patch_at(look, cell, spot.tile) + level], place);
}
