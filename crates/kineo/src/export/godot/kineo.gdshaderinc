// Plays a flipbook, in 2D and in 3D. Exported by Kineo.
// The shader that includes this has declared the sheet, and turned on the features that it needs.

group_uniforms clip;
/** Engine time needs no script. Age is for a tween or an AnimationPlayer. Particle age plays the clip over each particle's life. */
uniform int clock : hint_enum("Engine time", "Age", "Particle age") = 0;
/** Seconds since the clip began, if the clock is Age. */
uniform float age = 0.0;
/** The engine time at which the clip begins. */
uniform float start_time = 0.0;
/** Frames a second. */
uniform float speed = 30.0;
/** How many frames play. 0 is all. */
uniform float frames = 0.0;
uniform float first_cell = 0.0;
uniform float skipped_frames = 0.0;
uniform int repeat_mode : hint_enum("Loop", "Once", "Ping-pong") = 0;
uniform bool reverse = false;
/** Cycles before it holds. 0 is for ever. */
uniform float plays = 0.0;
/** The project's Rendering > Limits > Time > Time Rollover Secs. */
uniform float time_rollover = 3600.0;

group_uniforms look;
uniform vec4 tint : source_color = vec4(1.0);
uniform vec2 tiling = vec2(1.0);
uniform vec2 offset = vec2(0.0);
/** Whether tiling shows the neighbouring cells. */
uniform bool wrap_sheet = false;
/** How many cells the longest motion vector spans. */
uniform float motion_strength = 0.0;

group_uniforms sheet_layout;
/** Columns and rows. */
uniform vec2 grid = vec2(1.0);
/** The shares of a cell that lie left of, above, right of and below its frame. */
uniform vec4 padding = vec4(0.0);
/** The coarsest mip level that keeps cells apart. */
uniform float mip_limit = 0.0;
uniform bool premultiplied = false;
group_uniforms;

vec2 sheet_size() { return vec2(textureSize(sheet, 0)); }
#ifdef KINEO_NEAREST
vec4 sheet_at(vec2 at, float level) { return texelFetch(sheet, ivec2(at * sheet_size()), 0); }
#else
vec4 sheet_at(vec2 at, float level) { return textureLod(sheet, at, level); }
#endif
#ifdef KINEO_MOTION
vec2 motion_size() { return vec2(textureSize(motion_sheet, 0)); }
vec4 motion_at(vec2 at, float level) { return textureLod(motion_sheet, at, level); }
#endif
#ifdef KINEO_LIST
uniform sampler2D list : filter_nearest, repeat_disable;
float list_width() { return float(textureSize(list, 0).x); }
vec4 list_at(float texel) { return texelFetch(list, ivec2(int(texel), 0), 0); }
#endif

{{kernel}}

// ---- Godot's side. ----

varying flat vec4 playing_cells;
varying flat vec2 playing_between;
varying vec4 playing_shade;

float elapsed_frames(float now, float life) {
    if (clock == 1) { return age * speed; }
    if (clock == 2) { return kineo_over_life(life); }
    // TIME returns to 0 at each rollover. A whole number of loops in that span hides the jump.
    float cycle = time_of(cycle_steps());
    float loops = step_total() > 0.0 ? 0.0 : round(time_rollover * speed / cycle);
    return (now - start_time) * (loops == 0.0 ? speed : loops * cycle / time_rollover);
}

vec4 pixel_color(vec2 uv, vec4 cells, vec2 between, vec4 shade) {
    vec2 v_up = vec2(uv.x, 1.0 - uv.y);
    return kineo_color(v_up, dFdx(v_up), dFdy(v_up), cells, between, shade);
}
