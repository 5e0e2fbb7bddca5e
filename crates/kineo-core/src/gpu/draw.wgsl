// Draws placed quads. The output is premultiplied, to be blended by one and one minus source alpha.
//
// The entry points are `plain` and `general` for colour, and `depth`. `fade.wgsl` adds `fading`.

// What the scene uses. Each that is false drops its code.
override FOGGED: bool = true;
override ANY_TILED: bool = true;
override ANY_TRILINEAR: bool = true;

@group(0) @binding(3) var<storage> placed: array<Placed>;
@group(0) @binding(4) var atlas: Atlas;
@group(0) @binding(5) var bilinear: sampler;

fn quad_coordinates(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u));
}

fn view_position(vertex: u32) -> vec3f {
    let quad = &placed[vertex / 4u];
    let place = quad_coordinates(vertex);
    return quad.corner + quad.across * place.x + quad.down * place.y;
}

fn clip_position(point: vec3f) -> vec4f {
    let z = (point.z - globals.depth_zero) * globals.depth_scale;
    return vec4f(point.xy * globals.clip_scale, z, select(1.0, point.z, globals.perspective != 0u));
}

fn texel_of(texels: Atlas) -> vec2f {
    return globals.atlas_texel;
}

// Tints and fogs a premultiplied texel.
fn shade(texel: vec4f, tint: vec4f, flags: u32, depth: f32) -> vec4f {
    let color = tinted(texel, tint, flags);
    if !FOGGED {
        return color;
    }
    let ramp = (globals.fog_ramp.x - depth) * globals.fog_ramp.y + globals.fog_ramp.z;
    let thickness = globals.fog_densities * depth;
    let kept = saturate(ramp) * exp(-max(thickness.x + thickness.y * thickness.y, 0.0));
    return vec4f(mix(globals.fog_color.rgb * color.a, color.rgb, kept), color.a);
}

struct PlainPoint {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    @location(1) depth: f32,
    @location(2) @interpolate(flat, either) tint: vec4f,
    @location(3) @interpolate(flat, either) source: vec3u,
}

@vertex
fn plain_vertex(@builtin(vertex_index) vertex: u32) -> PlainPoint {
    let quad = &placed[vertex / 4u];
    let point = view_position(vertex);
    let texel = quad.window.xy + quad.window.zw * quad_coordinates(vertex);
    return PlainPoint(clip_position(point), texel, point.z, quad.tint, quad.source);
}

@fragment
fn plain_fragment(point: PlainPoint) -> @location(0) vec4f {
    return plain_color(point.texel, point.source, point.tint, point.depth);
}

fn plain_color(at: vec2f, source: vec3u, tint: vec4f, depth: f32) -> vec4f {
    let low = source & vec3u(0xffffu);
    let high = source >> vec3u(16u);
    let origin = vec2f(vec2u(low.x, high.x));
    let size = vec2f(vec2u(low.y, high.y));
    let texel = sample_clamped(atlas, origin, size, low.z, snapped_if_nearest(at, high.z));
    return shade(texel, tint, high.z, depth);
}

struct GeneralPoint {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) depth: f32,
    @location(2) @interpolate(flat, either) tint: vec4f,
    @location(3) @interpolate(flat, either) flipbook: u32,
    @location(4) @interpolate(flat, either) cell: u32,
}

@vertex
fn general_vertex(@builtin(vertex_index) vertex: u32) -> GeneralPoint {
    let quad = &placed[vertex / 4u];
    let point = view_position(vertex);
    let place = quad_coordinates(vertex);
    return GeneralPoint(clip_position(point), place, point.z, quad.tint, quad.flipbook, quad.cell);
}

@fragment
fn general_fragment(point: GeneralPoint) -> @location(0) vec4f {
    let look = looks[point.flipbook];
    let spot = spot_at(look, point.place, point.position.w);
    let texel = stepped_color(look, spot, point.cell);
    return shade(texel, point.tint, look.flags, point.depth);
}

// The quads that write depth, pushed back by the tolerance so that others in their plane still draw.
@vertex
fn depth_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    if !has(placed[vertex / 4u].flags, WRITES_DEPTH) {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let point = view_position(vertex);
    let in_perspective = globals.depth_zero * (DEPTH_TOLERANCE / (1.0 + DEPTH_TOLERANCE));
    let push = select(abs(point.z) * DEPTH_TOLERANCE, in_perspective, globals.perspective != 0u);
    return clip_position(point) + vec4f(0.0, 0.0, push * globals.depth_scale, 0.0);
}

@fragment
fn depth_fragment() -> @location(0) vec4f {
    return vec4f();
}
