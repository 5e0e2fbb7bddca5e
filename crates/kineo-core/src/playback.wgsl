// Which cell shows at a time. `playback.rs` is this file's twin, and explains the method.
//
// The shader that includes it declares `keys: array<Key>`. Wide numbers are 32-bit words, the
// lowest first.

struct Key {
    cell: u32,
    next: u32,
    direction: i32,
    start: u32,
    length: u32,
}

struct KeyTable {
    first_key: u32,
    key_count: u32,
    units: u32,
    held_cell: u32,
    hidden_before: u32,
}

// Arrays, since vectors would add padding.
struct Playhead {
    begin: array<u32, 2>,
    hold_age: array<u32, 2>,
    rate: array<u32, 3>,
}

struct Frame {
    cell: u32,
    next: u32,
    direction: i32,
    blend: f32,
}

// The cell of a frame that doesn't show.
const HIDDEN: u32 = 0xffffffffu;
const PHASE_BIAS = vec3u(0u, 1u << 20u, 0u);

fn frame_at(table: KeyTable, playhead: Playhead, time: vec2u) -> Frame {
    let borrow = u32(time.x < playhead.begin[0]);
    let age = time - vec2u(playhead.begin[0], playhead.begin[1] + borrow);
    let is_early = bitcast<i32>(age.y) < 0;
    if is_early && table.hidden_before != 0u {
        return Frame(HIDDEN, HIDDEN, 0, 0.0);
    }
    let hold = vec2u(playhead.hold_age[0], playhead.hold_age[1]);
    if !is_early && (age.y > hold.y || (age.y == hold.y && age.x >= hold.x)) {
        return Frame(table.held_cell, table.held_cell, 0, 0.0);
    }
    let rate = vec3u(playhead.rate[0], playhead.rate[1], playhead.rate[2]);
    let phase = add_96(multiply_96(vec3u(age, select(0u, ~0u, is_early)), rate), PHASE_BIAS);
    // The top three words of phase · units.
    let low = multiply_wide(phase.x, table.units);
    let middle = multiply_wide(phase.y, table.units);
    let high = multiply_wide(phase.z, table.units);
    let position = add_96(vec3u(low.y, high), vec3u(middle, 0u));

    let unit = position.z;
    let key = keys[table.first_key + key_at(table, unit)];
    let fraction = f32(position.y >> 8u) / f32(1u << 24u);
    let blend = (f32(unit - key.start) + fraction) / f32(key.length);
    return Frame(key.cell, key.next, key.direction, blend);
}

// The index of the key that shows during `unit` of the cycle.
fn key_at(table: KeyTable, unit: u32) -> u32 {
    if table.units == table.key_count {
        return unit;
    }
    var first = 0u;
    var end = table.key_count;
    while end - first > 1u {
        let middle = (first + end) / 2u;
        if keys[table.first_key + middle].start <= unit {
            first = middle;
        } else {
            end = middle;
        }
    }
    return first;
}

// All 64 bits of a · b.
fn multiply_wide(a: u32, b: u32) -> vec2u {
    let low = vec2u(a, b) & vec2u(0xffffu);
    let high = vec2u(a, b) >> vec2u(16u);
    let first = high.x * low.y + ((low.x * low.y) >> 16u);
    let second = low.x * high.y + (first & 0xffffu);
    return vec2u(a * b, high.x * high.y + (first >> 16u) + (second >> 16u));
}

// a + b, modulo 2⁹⁶.
fn add_96(a: vec3u, b: vec3u) -> vec3u {
    let sum = a + b;
    let middle = sum.y + u32(sum.x < a.x);
    return vec3u(sum.x, middle, sum.z + u32(sum.y < a.y || middle < sum.y));
}

// a · b, modulo 2⁹⁶.
fn multiply_96(a: vec3u, b: vec3u) -> vec3u {
    let outer = vec3u(multiply_wide(a.x, b.x), a.x * b.z + a.y * b.y + a.z * b.x);
    let inner = add_96(vec3u(0u, multiply_wide(a.x, b.y)), vec3u(0u, multiply_wide(a.y, b.x)));
    return add_96(outer, inner);
}
