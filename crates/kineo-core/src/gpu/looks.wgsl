// Flipbooks, and where their cells lie in the atlas. The shader that includes it declares `looks`.

// A flipbook, or its motion vectors.
struct Look {
    // As in `Tiling`, with `first_tile` wrapped into the grid.
    scale: vec2f,
    origin: vec2f,
    first_tile: vec2u,
    last_tile: vec2f,
    grid: vec2u,
    exact_cell_size: vec2f,
    // The size of a cut-out.
    cell_size: vec2f,
    pivot: vec2f,
    first_patch: u32,
    // Patches for each cell.
    levels: u32,
    first_table: u32,
    flags: u32,
    // The index of its vectors' look, and their strength, which is 0 if it has none.
    vectors: u32,
    strength: f32,
}

// One mip level of one cell.
struct Patch {
    // Left, top, right and bottom, in its own texels, of where a bilinear sample isn't clear.
    // Left is past right if it is all clear.
    visible: vec4f,
    origin: vec2f,
    size: vec2f,
    // `Sheet::cell_shift`.
    shift: vec2f,
    layer: u32,
}

fn has(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
}

// The index of the level 0 patch of what lies on `tile` while `playing` plays.
fn first_patch_at(look: Look, playing: u32, tile: vec2u) -> u32 {
    var cell = playing;
    if has(look.flags, WRAPS_SHEET) {
        let place = (vec2u(cell % look.grid.x, cell / look.grid.x) + look.first_tile + tile) % look.grid;
        cell = place.y * look.grid.x + place.x;
    }
    return look.first_patch + cell * look.levels;
}

// OpenGL's level of detail with no anisotropy, given how quad coordinates move for a pixel across
// and down. It is whole unless the filter is trilinear.
fn mip_level(look: Look, across: vec2f, down: vec2f) -> f32 {
    let texels = look.scale * look.exact_cell_size;
    let steps = mat2x2f(across * texels, down * texels);
    let squared = max(max(dot(steps[0], steps[0]), dot(steps[1], steps[1])), 1.0);
    let coarsest = select(f32(look.levels - 1u), 0.0, has(look.flags, NEAREST));
    let level = min(0.5 * log2(squared), coarsest);
    return select(abs(ceil(level - 0.5)), level, has(look.flags, TRILINEAR));
}

// The reach of `cell` and of `next`, and the weight of `next`. The twin of `Layer::pair`.
fn layers_of(look: Look, direction: i32, blend: f32) -> vec3f {
    return vec3f(look.strength * f32(direction) * vec2f(-blend, 1.0 - blend), blend);
}
