
// What the 2D and 3D shaders share. It follows one of them, and Kineo's own WGSL follows it.

struct Record {
    // A batch's sprite: its pivot, and its edges from left to right and from bottom to top.
    position: vec3f,
    // As `Billboard`.
    billboard: u32,
    right: vec3f,
    clip: u32,
    up: vec3f,
    is_paused: u32,
    tint: vec4f,
    playhead: Playhead,
}

struct Schedule {
    // In ticks, the low word first.
    time: vec2u,
    // For each quad of a batch, 1 more than the index of its record; or 0 if it has none.
    order: array<u32>,
}

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<storage> looks: array<Look>;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var<storage> patches: array<Patch>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var<storage> tables: array<KeyTable>;
@group(constants::MATERIAL_BIND_GROUP) @binding(3) var<storage> keys: array<Key>;
@group(constants::MATERIAL_BIND_GROUP) @binding(4) var<storage> records: array<Record>;
@group(constants::MATERIAL_BIND_GROUP) @binding(5) var<storage> schedule: Schedule;
@group(constants::MATERIAL_BIND_GROUP) @binding(6) var atlas: texture_2d_array<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(7) var bilinear: sampler;
@group(constants::MATERIAL_BIND_GROUP) @binding(8) var raw_atlas: texture_2d_array<f32>;

@if(KINEO_TILED) const ANY_TILED = true;
@else const ANY_TILED = false;
@if(KINEO_TRILINEAR) const ANY_TRILINEAR = true;
@else const ANY_TRILINEAR = false;

fn texel_of(texels: Atlas) -> vec2f {
    return 1.0 / vec2f(textureDimensions(texels));
}

struct Point {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
    @location(1) tint: vec4f,
    @location(2) @interpolate(flat, either) cells: vec2u,
    @if(KINEO_FADES) @location(3) @interpolate(flat, either) layers: vec3f,
    @if(DISTANCE_FOG) @location(4) world: vec3f,
}

// A vertex of a mesh. One that doesn't show is all zeros, so its triangles have no area.
fn mesh_point(record: Record, world: vec3f, place: vec2f, color: vec4f) -> Point {
    var point: Point;
    let time = select(schedule.time, vec2u(), record.is_paused != 0u);
    let frame = frame_at(tables[record.clip], record.playhead, time);
    if frame.cell == HIDDEN {
        return point;
    }
    point.position = view.clip_from_world * vec4f(world, 1.0);
    point.place = place;
    point.tint = record.tint * color;
    point.cells = vec2u(frame.cell, frame.next);
    @if(KINEO_FADES)
    point.layers = layers_of(looks[0], frame.direction, select(frame.blend, 0.0, frame.next == frame.cell));
    @if(DISTANCE_FOG)
    point.world = world;
    return point;
}

// A corner of a batch's quad. `code` holds the quad's number, and the corner's in reading order.
fn batch_point(code: vec2f, world_from_local: mat4x4f) -> Point {
    let slot = schedule.order[u32(code.x)];
    if slot == 0u {
        return Point();
    }
    let record = records[slot - 1u];
    let place = vec2f(vec2u(u32(code.y) & 1u, u32(code.y) >> 1u));
    let pivot = looks[0].pivot;
    let offset = record.right * (place.x - pivot.x) + record.up * (1.0 - place.y - pivot.y);
    var turn = mat3x3f(world_from_local[0].xyz, world_from_local[1].xyz, world_from_local[2].xyz);
    if record.billboard != 0u {
        let scale = length(turn[1]);
        let right = view.world_from_view[0].xyz;
        let back = view.world_from_view[2].xyz;
        turn = mat3x3f(right, view.world_from_view[1].xyz, back) * scale;
        if record.billboard == 2u {
            let level = vec3f(back.z, 0.0, -back.x);
            let across = select(right, normalize(level), length(level) > 1e-6);
            turn = mat3x3f(across, vec3f(0.0, 1.0, 0.0), vec3f(-across.z, 0.0, across.x)) * scale;
        }
    }
    let world = (world_from_local * vec4f(record.position, 1.0)).xyz + turn * offset;
    return mesh_point(record, world, place, vec4f(1.0));
}

// Premultiplied, and linear.
fn flipbook_color(point: Point) -> vec4f {
    let look = looks[0];
    let spot = spot_at(look, point.place, point.position.w);
    @if(KINEO_FADES)
    let texel = fading_color(look, spot, point.cells, point.layers);
    @else
    let texel = stepped_color(look, spot, point.cells.x);
    return tinted(texel, point.tint, look.flags);
}

// What premultiplied colour is divided by, for curves that take straight colour. Added light has no alpha.
fn cover_of(color: vec4f) -> f32 {
    return clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-6, 1.0);
}

