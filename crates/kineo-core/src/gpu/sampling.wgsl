// The colour of a flipbook at a pixel. It follows `looks.wgsl`.
//
// The shader that includes it declares `patches`, `atlas`, `raw_atlas`, `bilinear`, `ANY_TILED`,
// `ANY_TRILINEAR`, and `texel_of`, which gives a texel of an atlas in texture coordinates.

alias Atlas = texture_2d_array<f32>;

// The filtered colour at `texel` of a patch, clamped inside it.
fn sample_clamped(texels: Atlas, origin: vec2f, size: vec2f, layer: u32, texel: vec2f) -> vec4f {
    let inside = origin + clamp(texel, vec2f(0.5), size - 0.5);
    return textureSampleLevel(texels, bilinear, inside * texel_of(texels), layer, 0.0);
}

// Filtering at a texel's centre gives that texel alone.
fn snapped_if_nearest(texel: vec2f, flags: u32) -> vec2f {
    return select(texel, floor(texel + NEAREST_NUDGE) + 0.5, has(flags, NEAREST));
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

// One cell, premultiplied.
fn stepped_color(look: Look, spot: Spot, cell: u32) -> vec4f {
    let fine = first_patch_at(look, cell, spot.tile) + u32(spot.level);
    let texel = sample_patch(atlas, look, patches[fine], spot.place);
    if ANY_TRILINEAR && fract(spot.level) > 0.0 {
        return mix(texel, sample_patch(atlas, look, patches[fine + 1u], spot.place), fract(spot.level));
    }
    return texel;
}

// A cell and the next, mixed by what `layers_of` gave.
fn fading_color(look: Look, spot: Spot, cells: vec2u, layers: vec3f) -> vec4f {
    let texel = mix_layers(look, spot, u32(spot.level), cells, layers);
    if ANY_TRILINEAR && fract(spot.level) > 0.0 {
        return mix(texel, mix_layers(look, spot, u32(spot.level) + 1u, cells, layers), fract(spot.level));
    }
    return texel;
}

fn mix_layers(look: Look, spot: Spot, level: u32, cells: vec2u, layers: vec3f) -> vec4f {
    let first = sample_layer(look, spot, level, cells.x, layers.x);
    if layers.z == 0.0 {
        return first;
    }
    return mix(first, sample_layer(look, spot, level, cells.y, layers.y), layers.z);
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

// Tints a premultiplied texel. An additive one comes out with no alpha.
fn tinted(texel: vec4f, tint: vec4f, flags: u32) -> vec4f {
    // A tint may raise alpha, but not past 1.
    let opacity = tint.a / max(texel.a * tint.a, 1.0);
    return vec4f(texel.rgb * tint.rgb * opacity, select(texel.a * opacity, 0.0, has(flags, ADDITIVE)));
}
