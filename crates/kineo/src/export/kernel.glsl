// ---- Which cells show. This runs once for each vertex. ----
// A step is one showing of a frame: a ping-pong of 4 frames has 6 steps in a cycle.

// The remainder of a whole number. The half keeps the division's rounding from picking a wrong cell.
float wrap_whole(float number, float period) {
    return clamp(number - period * floor((number + 0.5) / period), 0.0, period - 1.0);
}

#ifdef KINEO_LIST
// The list's texels are 24-bit numbers: when a frame begins, its cell, when the next begins, ...
float listed(float texel) {
    return dot(floor(list_at(texel).rgb * 255.0 + 0.5), vec3(65536.0, 256.0, 1.0));
}
float frames_available() { return (list_width() - 1.0) / 2.0; }
float cell_of(float frame) { return listed(2.0 * frame + 1.0); }
#else
float frames_available() { return grid.x * grid.y - first_cell; }
float cell_of(float frame) { return first_cell + frame; }
#endif

bool is_once() { return float(repeat_mode) == 1.0; }
bool is_ping_pong() { return float(repeat_mode) == 2.0; }
float frame_total() { return max(frames > 0.0 ? min(frames, frames_available()) : frames_available(), 1.0); }
float cycle_steps() { return is_ping_pong() ? max(2.0 * frame_total() - 2.0, 1.0) : frame_total(); }

// How many steps show before it holds, or 0 if it never does.
float step_total() {
    if (is_once()) { return max(frame_total() - skipped_frames, 1.0); }
    return plays > 0.0 ? floor(plays * cycle_steps()) + (is_ping_pong() ? 1.0 : 0.0) : 0.0;
}

// time_of() and step_at() go between steps and time, which counts frames of the mean length.
#ifdef KINEO_LIST
float begin_of(float turn) {
    float last = frame_total();
    float units = float(reverse) > 0.0 ? listed(2.0 * last) - listed(2.0 * (last - turn)) : listed(2.0 * turn);
    return units * frames_available() / listed(2.0 * frames_available());
}
float time_in_cycle(float turn) {
    float last = frame_total();
    return begin_of(min(turn, last)) + begin_of(last - 1.0) - begin_of(min(2.0 * last - 1.0 - turn, last - 1.0));
}
float time_of(float steps) {
    float cycles = floor((steps + 0.5) / cycle_steps());
    return cycles * time_in_cycle(cycle_steps()) + time_in_cycle(wrap_whole(steps, cycle_steps()));
}
float step_at(float moment) {
    float cycles = floor(moment / time_in_cycle(cycle_steps()));
    float within = moment - cycles * time_in_cycle(cycle_steps());
    float low = 0.0;
    float high = cycle_steps();
    while (high - low > 1.5) {
        float middle = floor((low + high) * 0.5);
        if (time_in_cycle(middle) <= within) { low = middle; } else { high = middle; }
    }
    return cycles * cycle_steps() + low + (within - time_in_cycle(low)) / (time_in_cycle(high) - time_in_cycle(low));
}
#else
float time_of(float steps) { return steps; }
float step_at(float moment) { return moment; }
#endif

float cell_at(float steps) {
    float turn = wrap_whole(steps, cycle_steps());
    float frame = turn < frame_total() ? turn : cycle_steps() - turn;
    return cell_of(float(reverse) > 0.0 ? frame_total() - 1.0 - frame : frame);
}

vec2 column_and_row(float cell) {
    return vec2(wrap_whole(cell, grid.x), floor((cell + 0.5) / grid.x));
}

// The time that spreads the whole clip, or one cycle of a loop, over a life from 0 to 1.
float kineo_over_life(float life) {
    float steps = step_total() > 0.0 ? step_total() : cycle_steps();
    float whole = time_of(skipped_frames + steps) - time_of(skipped_frames);
    return clamp(life * whole, 0.0, whole - 0.002);
}

// elapsed: seconds times frames a second. cells: the column and row of this frame and the next.
// between: the share of this frame that has passed, and how far motion vectors lead to the next.
// Returns 0 while a one-shot has yet to begin, and else 1.
float kineo_play(float elapsed, out vec4 cells, out vec2 between) {
    // The nudge outweighs rounding, so 0.1 s at 30 frames a second is frame 3.
    float position = step_at(time_of(skipped_frames) + elapsed + 0.0002);
    if (step_total() > 0.0) { position = min(position, skipped_frames + step_total() - 1.0); }
    float cell = cell_at(floor(position));
    float next = cell_at(floor(position) + 1.0);
    cells = vec4(column_and_row(cell), column_and_row(next));

    // Vectors join consecutive cells, and a loop's ends. Any other jump is a cross-fade.
    float rise = clamp(next - cell, -1.0, 1.0);
    bool is_consecutive = abs(next - cell) == 1.0;
    bool is_seam = !is_ping_pong() && wrap_whole(floor(position) + 1.0, cycle_steps()) == 0.0;
    float way = is_seam && !(is_consecutive && frame_total() > 2.0) ? -rise : (is_consecutive ? rise : 0.0);
    between = vec2(fract(position), way * motion_strength);
    return is_once() && elapsed < 0.0 ? 0.0 : 1.0;
}

// ---- What colour they have. This runs for each pixel. ----
// A place runs from 0 to 1 across a frame, and all coordinates here have y down.

// Where to sample a texture. It stays on texels that lie wholly in the cell at this mip level.
vec2 in_cell(vec2 cell, vec2 place, vec2 size, float level) {
    vec2 texels = max(floor(size / exp2(level) + 0.01), 1.0);
    vec2 stride = texels / grid;
    vec2 spot = (cell + padding.xy + place * (1.0 - padding.xy - padding.zw)) * stride;
    return clamp(spot, ceil(cell * stride - 0.01) + 0.5, floor((cell + 1.0) * stride + 0.01) - 0.5) / texels;
}

// One frame, premultiplied, after moving it by its vectors times reach.
vec4 frame_color(vec2 cell, vec2 tile, vec2 place, float level, float reach) {
    vec2 beside = floor(cell + 0.5) + tile * float(wrap_sheet);
    vec2 own = vec2(wrap_whole(beside.x, grid.x), wrap_whole(beside.y, grid.y));
    vec2 moved = place;
#ifdef KINEO_MOTION
    float coarse = max(level - floor(log2(sheet_size().x / motion_size().x) + 0.5), 0.0);
    moved += (motion_at(in_cell(own, place, motion_size(), coarse), coarse).rg * 2.0 - 1.0) * vec2(reach, -reach);
    // It wraps along an axis on which the frame is tiled, and else it clamps.
    vec2 tiles = ceil(offset + max(tiling, 0.0) - 0.00001) - floor(offset + min(tiling, 0.0) + 0.00001);
    moved = mix(clamp(moved, 0.0, 1.0), fract(moved), step(1.5, tiles) * (1.0 - float(wrap_sheet)));
#endif
    vec4 texel = sheet_at(in_cell(own, moved, sheet_size(), level), level);
    return vec4(texel.rgb * max(texel.a, float(premultiplied)), texel.a);
}

vec4 level_color(vec4 cells, vec2 between, vec2 tile, vec2 place, float level) {
    vec4 color = frame_color(cells.xy, tile, place, level, -between.y * between.x);
#if defined(KINEO_CROSSFADE) || defined(KINEO_MOTION)
    color = mix(color, frame_color(cells.zw, tile, place, level, between.y * (1.0 - between.x)), between.x);
#endif
    return color;
}

// uv: the mesh's, with v up. across, down: how it changes from one pixel to the next.
// Returns premultiplied colour.
vec4 kineo_color(vec2 uv, vec2 across, vec2 down, vec4 cells, vec2 between, vec4 shade) {
    // Multisampling reaches past a mesh's edge, where the next tile would show.
    vec2 spot = clamp(uv, 0.0001, 0.9999) * tiling + offset;
    spot.y = 1.0 - spot.y;
    vec2 tile = floor(spot);

    // The mip level comes from the unbroken coordinate, so that tiles meet with no seam.
    vec2 texels = tiling * sheet_size() / grid * (1.0 - padding.xy - padding.zw);
    float level = min(log2(max(max(length(across * texels), length(down * texels)), 1.0)), mip_limit);
#ifdef KINEO_TRILINEAR
    vec4 finer = level_color(cells, between, tile, spot - tile, floor(level));
    vec4 color = mix(finer, level_color(cells, between, tile, spot - tile, ceil(level)), fract(level));
#else
    vec4 color = level_color(cells, between, tile, spot - tile, ceil(level - 0.5));
#endif
    // A tint may raise alpha, but not past 1.
    return vec4(color.rgb * shade.rgb, color.a) * min(shade.a, 1.0 / max(color.a, 0.00001));
}
