// Draws very many small plain quads with no rasteriser, which they would swamp. It follows `draw.wgsl`.
//
// `bin_sprites` lists each quad under the tiles that it touches, and `paint_tiles` blends each
// tile's list in order. If a quad is large or a tile crowded, `pick_way` turns the rasteriser's
// draws back on, and the tiles come out clear.

struct Counts {
    has_failed: atomic<u32>,
    of_tiles: array<atomic<u32>>,
}

struct IndexedDraw {
    indices: u32,
    instances: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

@group(1) @binding(0) var<storage, read_write> counts: Counts;
@group(1) @binding(1) var<storage, read_write> lists: array<u32>;
@group(1) @binding(2) var<storage, read_write> draws: array<IndexedDraw>;
@group(1) @binding(3) var painted: texture_storage_2d<rgba16float, write>;

// A quad that touches more tiles than this is quicker to rasterise.
const MOST_TILES = 16u;
const THREADS = TILE * TILE;
// Quads that a tile loads at once.
const CHUNK = 64u;

fn tile_counts() -> vec2u {
    return (textureDimensions(painted) + TILE - 1u) / TILE;
}

// A plain quad's edges across and down, and its corner, in pixels.
fn on_screen(quad: Placed) -> mat3x2f {
    let scale = globals.pixels_per_unit / select(1.0, quad.corner.z, globals.perspective != 0u);
    let center = 0.5 * vec2f(textureDimensions(painted));
    return mat3x2f(quad.across.xy * scale, quad.down.xy * scale, center + quad.corner.xy * scale);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn bin_sprites(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= globals.sprites {
        return;
    }
    let quad = placed[id.x];
    // An orthographic camera leaves a slanted quad plain, and only the rasteriser can clip that.
    if quad.across.z != 0.0 || quad.down.z != 0.0 {
        atomicStore(&counts.has_failed, 1u);
    }
    let clip = clip_position(quad.corner);
    if all(quad.across == vec3f()) || clip.z < 0.0 || clip.z > clip.w {
        return;
    }
    let edges = on_screen(quad);
    // The pixels whose centres it may cover.
    let first = max(ceil(edges[2] + min(edges[0], vec2f()) + min(edges[1], vec2f()) - 0.51), vec2f());
    let end = floor(edges[2] + max(edges[0], vec2f()) + max(edges[1], vec2f()) - 0.49);
    let last = min(end, vec2f(textureDimensions(painted)) - 1.0);
    if !all(first <= last) {
        return;
    }
    let low = vec2u(first) / TILE;
    let span = vec2u(last) / TILE - low + 1u;
    if span.x * span.y > MOST_TILES {
        atomicStore(&counts.has_failed, 1u);
        return;
    }
    for (var at = 0u; at < span.x * span.y; at++) {
        let tile = (low.y + at / span.x) * tile_counts().x + low.x + at % span.x;
        let place = atomicAdd(&counts.of_tiles[tile], 1u);
        if place < TILE_CAPACITY {
            lists[tile * TILE_CAPACITY + place] = id.x;
        } else {
            atomicStore(&counts.has_failed, 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn pick_way(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&draws) {
        let first = id.x * QUADS_PER_DRAW;
        let quads = min(max(globals.sprites, first) - first, QUADS_PER_DRAW);
        draws[id.x] = IndexedDraw(6u * quads, atomicLoad(&counts.has_failed), 0u, 4u * first, 0u);
    }
}

struct Loaded {
    // From pixels, less the corner, to quad coordinates.
    inverse: vec4f,
    corner: vec2f,
    depth: f32,
    window: vec4f,
    tint: vec4f,
    source: vec3u,
}

var<workgroup> listed_count: u32;
var<workgroup> unsorted: array<u32, TILE_CAPACITY>;
var<workgroup> sorted: array<u32, TILE_CAPACITY>;
var<workgroup> chunk: array<Loaded, CHUNK>;

// Puts a tile's list in drawing order, by counting the entries before each. Returns its length.
fn sort_list(tile: u32, thread: u32) -> u32 {
    if thread == 0u {
        listed_count = select(0u, atomicLoad(&counts.of_tiles[tile]), atomicLoad(&counts.has_failed) == 0u);
    }
    let count = workgroupUniformLoad(&listed_count);
    for (var at = thread; at < count; at += THREADS) {
        unsorted[at] = lists[tile * TILE_CAPACITY + at];
    }
    workgroupBarrier();
    for (var at = thread; at < count; at += THREADS) {
        let own = unsorted[at];
        var rank = 0u;
        for (var other = 0u; other < count; other++) {
            rank += u32(unsorted[other] < own);
        }
        sorted[rank] = own;
    }
    return count;
}

fn loaded(quad: Placed) -> Loaded {
    let edges = on_screen(quad);
    let inverse = vec4f(edges[1].y, -edges[0].y, -edges[1].x, edges[0].x) / determinant(mat2x2f(edges[0], edges[1]));
    return Loaded(inverse, edges[2], quad.corner.z, quad.window, quad.tint, quad.source);
}

@compute @workgroup_size(THREADS)
fn paint_tiles(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let count = sort_list(tile.y * tile_counts().x + tile.x, thread);
    // Threads that run in step take blocks of 8x4 pixels, which a small quad misses more often than rows.
    let pixel = tile.xy * TILE + vec2u(thread % 8u + thread / 128u * 8u, thread / 8u % 16u);
    var color = vec4f();
    for (var first = 0u; first < count; first += CHUNK) {
        let loads = min(count - first, CHUNK);
        workgroupBarrier();
        if thread < loads {
            chunk[thread] = loaded(placed[sorted[first + thread]]);
        }
        workgroupBarrier();
        for (var at = 0u; at < loads; at++) {
            let quad = &chunk[at];
            let inverse = mat2x2f(quad.inverse.xy, quad.inverse.zw);
            let offset = vec2f(pixel) + 0.5 - quad.corner;
            let nudged = inverse * (offset + COVERAGE_NUDGE);
            if all(nudged >= vec2f()) && all(nudged < vec2f(1.0)) {
                let over = plain_color(quad.window.xy + quad.window.zw * (inverse * offset), quad.source, quad.tint, quad.depth);
                color = over + color * (1.0 - over.a);
            }
        }
    }
    if all(pixel < textureDimensions(painted)) {
        textureStore(painted, pixel, min(color, vec4f(65504.0)));
    }
}
