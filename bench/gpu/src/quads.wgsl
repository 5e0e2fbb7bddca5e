// Plain instanced quads: a float clock, and one mipmapped sheet.

struct Globals {
    clip_scale: vec2f,
    grid: vec2f,
    seconds: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var sheet: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) position: vec2f,
    @location(1) axes: vec4f,
    @location(2) delay_and_fps: vec2f,
) -> Point {
    let corner = vec2f(vec2u(index, index >> 1u) & vec2u(1u));
    let world = position + axes.xy * (corner.x - 0.5) + axes.zw * (0.5 - corner.y);
    let cells = globals.grid.x * globals.grid.y;
    let frame = floor(fract((globals.seconds - delay_and_fps.x) * delay_and_fps.y / cells) * cells);
    let cell = vec2f(frame % globals.grid.x, floor(frame / globals.grid.x));
    return Point(vec4f(world * globals.clip_scale, 0.0, 1.0), (cell + corner) / globals.grid);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    return textureSample(sheet, bilinear, point.uv);
}
