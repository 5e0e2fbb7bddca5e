// Draws placed quads. The output is premultiplied, to be blended by one and one minus source alpha.
//
// The entry points are `plain` and `general` for colour, and `depth`. `fade.wgsl` adds `fading`.

// What the scene uses. Each that is false drops its code.
override FOGGED: bool = true;
override ANY_TILED: bool = true;
override ANY_TRILINEAR: bool = true;

alias Atlas = texture_2d_array<f32>;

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

// The filtered colour at `texel` of a patch, clamped inside it.
fn sample_clamped(texels: Atlas, origin: vec2f, size: vec2f, layer: u32, texel: vec2f) -> vec4f {
    let inside = origin + clamp(texel, vec2f(0.5), size - 0.5);
    return textureSampleLevel(texels, bilinear, inside * globals.atlas_texel, layer, 0.0);
}

// Filtering at a texel's centre gives that texel alone.
fn snapped_if_nearest(texel: vec2f, flags: u32) -> vec2f {
    return select(texel, floor(texel + NEAREST_NUDGE) + 0.5, has(flags, NEAREST));
}

// Tints and fogs a premultiplied texel. An additive one comes out with no alpha.
fn shade(texel: vec4f, tint: vec4f, flags: u32, depth: f32) -> vec4f {
    // A tint may raise alpha, but not past 1.
    let opacity = tint.a / max(texel.a * tint.a, 1.0);
    let alpha = select(texel.a * opacity, 0.0, has(flags, ADDITIVE));
    let color = texel.rgb * tint.rgb * opacity;
    if !FOGGED {
        return vec4f(color, alpha);
    }
    let ramp = (globals.fog_ramp.x - depth) * globals.fog_ramp.y + globals.fog_ramp.z;
    let thickness = globals.fog_densities * depth;
    let kept = saturate(ramp) * exp(-max(thickness.x + thickness.y * thickness.y, 0.0));
    return vec4f(mix(globals.fog_color.rgb * alpha, color, kept), alpha);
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
    let low = point.source & vec3u(0xffffu);
    let high = point.source >> vec3u(16u);
    let origin = vec2f(vec2u(low.x, high.x));
    let size = vec2f(vec2u(low.y, high.y));
    let texel = sample_clamped(atlas, origin, size, low.z, snapped_if_nearest(point.texel, high.z));
    return shade(texel, point.tint, high.z, point.depth);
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

// What a pixel reads of its sprite's cell.
struct Spot {
    tile: vec2u,
    // In cell units from the tile's top left.
    place: vec2f,
    level: f32,
}

// The spot at quad coordinates `place`, where the pixel's 1 / w is `inverse_w`.
fn spot_at(look: Look, place: vec2f, inverse_w: f32) -> Spot {
    // Over w these are linear on screen, so differences between pixels give the exact slopes here.
    let over_w = vec3f(place, 1.0) * inverse_w;
    let across = dpdx(over_w) / over_w.z;
    let down = dpdy(over_w) / over_w.z;
    let level = mip_level(look, across.xy - place * across.z, down.xy - place * down.z);

    let in_cells = look.origin + place * look.scale;
    let tile = select(vec2f(), clamp(floor(in_cells), vec2f(), look.last_tile), ANY_TILED);
    return Spot(vec2u(tile), in_cells - tile, level);
}

@fragment
fn general_fragment(point: GeneralPoint) -> @location(0) vec4f {
    let look = looks[point.flipbook];
    let spot = spot_at(look, point.place, point.position.w);
    let fine = first_patch_at(look, point.cell, spot.tile) + u32(spot.level);
    var texel = sample_patch(atlas, look, patches[fine], spot.place);
    if ANY_TRILINEAR && fract(spot.level) > 0.0 {
        texel = mix(texel, sample_patch(atlas, look, patches[fine + 1u], spot.place), fract(spot.level));
    }
    return shade(texel, point.tint, look.flags, point.depth);
}

// Along each axis, whether a cell wraps round or else clamps.
fn repeats_of(look: Look) -> vec2<bool> {
    return (look.last_tile > vec2f()) & vec2(!has(look.flags, WRAPS_SHEET));
}

// The filtered colour at `place`, in cell units from the exact cell's top left.
fn sample_patch(texels: Atlas, look: Look, source: Patch, place: vec2f) -> vec4f {
    let exact = (place * look.exact_cell_size + source.shift) * (source.size / look.cell_size);
    let texel = snapped_if_nearest(exact, look.flags);
    let repeats = repeats_of(look);
    let at_seam = repeats & ((texel < vec2f(0.5)) | (texel > source.size - 0.5));
    if ANY_TILED && any(at_seam) {
        return sample_across_seam(texels, source, texel, repeats);
    }
    return sample_clamped(texels, source.origin, source.size, source.layer, texel);
}

// Filters by hand, since the texels lie at opposite edges of the patch.
fn sample_across_seam(texels: Atlas, source: Patch, texel: vec2f, repeats: vec2<bool>) -> vec4f {
    // Left, top, right and bottom.
    let sides = floor(texel - 0.5).xyxy + vec4f(0.0, 0.0, 1.0, 1.0);
    let size = source.size.xyxy;
    let wrapped = sides - size * floor((sides + 0.5) / size);
    let at = vec4u(source.origin.xyxy + select(clamp(sides, vec4f(), size - 1.0), wrapped, repeats.xyxy));
    let weight = fract(texel - 0.5);
    let layer = source.layer;
    let upper = mix(textureLoad(texels, at.xy, layer, 0), textureLoad(texels, at.zy, layer, 0), weight.x);
    let lower = mix(textureLoad(texels, at.xw, layer, 0), textureLoad(texels, at.zw, layer, 0), weight.x);
    return mix(upper, lower, weight.y);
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
