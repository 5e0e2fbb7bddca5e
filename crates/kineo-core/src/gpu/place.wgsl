// Once for each sprite: picks its frame and finds its quad, in drawing order.

// Whether every quad reads one patch: nothing is tiled, trilinear, faded or tilted in perspective.
override PLAIN: bool = false;
// Whether plain quads shrink to their visible texels. With multisampling the new edges would show.
override TRIMS: bool = true;

// It takes the darkest texel past white, yet can't make a half-float target infinite.
const MAX_TINT = 4096.0;

struct Instance {
    position: vec3f,
    flipbook: u32,
    right: vec3f,
    clip: u32,
    up: vec3f,
    billboard: u32,
    tint: vec4f,
    playhead: Playhead,
    facing: f32,
}

@group(0) @binding(3) var<storage, read_write> placed: array<Placed>;
@group(0) @binding(4) var<storage> instances: array<Instance>;
@group(0) @binding(5) var<storage> order: array<u32>;
@group(0) @binding(6) var<storage> tables: array<KeyTable>;
@group(0) @binding(7) var<storage> keys: array<Key>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn place_sprites(@builtin(global_invocation_id) id: vec3u) {
    if id.x < globals.sprites {
        placed[id.x] = place(instances[order[id.x]]);
    }
}

fn place(instance: Instance) -> Placed {
    let look = looks[instance.flipbook];
    let frame = frame_at(tables[look.first_table + instance.clip], instance.playhead, globals.time);

    var quad = Placed();
    let turn = globals.turns[instance.billboard];
    quad.across = turn * instance.right;
    quad.down = -(turn * instance.up);
    let position = globals.turns[0] * (instance.position - globals.eye);
    quad.corner = position - quad.across * look.pivot.x - quad.down * (1.0 - look.pivot.y);

    let ray = select(vec3f(0.0, 0.0, 1.0), quad.corner, globals.perspective != 0u);
    let facing = dot(cross(quad.across, quad.down), ray) * instance.facing;
    if frame.cell == HIDDEN || facing == 0.0 || (facing < 0.0 && has(look.flags, ONE_SIDED)) {
        return Placed();
    }
    quad.flipbook = instance.flipbook;
    quad.cell = frame.cell;
    quad.flags = look.flags;
    quad.tint = min(instance.tint, vec4f(MAX_TINT));
    if PLAIN {
        return with_patch(quad, look);
    }
    if has(look.flags, FADES) && frame.next != frame.cell {
        quad.window = vec4f(layers_of(look, frame.direction, frame.blend), 0.0);
        quad.next = frame.next;
    }
    return quad;
}

// A plain quad has one mip level throughout, so its pixels need look nothing up.
fn with_patch(whole: Placed, look: Look) -> Placed {
    let w = select(1.0, whole.corner.z, globals.perspective != 0u);
    let across = whole.across.xy;
    let down = whole.down.xy;
    let inverse = w / (globals.pixels_per_unit * (across.x * down.y - across.y * down.x));
    let level = mip_level(look, vec2f(down.y, across.y) * inverse, vec2f(down.x, across.x) * inverse);
    let source = patches[first_patch_at(look, whole.cell, vec2u()) + u32(level)];

    var quad = whole;
    let start = look.origin * look.exact_cell_size + source.shift;
    quad.window = vec4f(start, look.scale * look.exact_cell_size) * (source.size / look.cell_size).xyxy;
    let low = vec3u(u32(source.origin.x), u32(source.size.x), source.layer);
    let high = vec3u(u32(source.origin.y), u32(source.size.y), look.flags);
    quad.source = low | (high << vec3u(16u));

    // Depth is written for clear texels too. New corners would be rounded to the rasteriser's
    // grid, which can change the nearest texel.
    if TRIMS && !has(look.flags, WRITES_DEPTH | NEAREST) && all(look.scale != vec2f()) {
        return trimmed(quad, source.visible);
    }
    return quad;
}

fn trimmed(whole: Placed, visible: vec4f) -> Placed {
    if visible.x > visible.z {
        return Placed();
    }
    let ends = saturate((visible - whole.window.xyxy) / whole.window.zwzw);
    let first = min(ends.xy, ends.zw);
    let share = max(ends.xy, ends.zw) - first;
    var quad = whole;
    quad.corner += whole.across * first.x + whole.down * first.y;
    quad.across *= share.x;
    quad.down *= share.y;
    quad.window = vec4f(whole.window.xy + whole.window.zw * first, whole.window.zw * share);
    return quad;
}
