// Lays the painted tiles over the viewport.

@group(0) @binding(0) var painted: texture_2d<f32>;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> Point {
    let place = 2.0 * vec2f(vec2u(vertex & 1u, vertex >> 1u));
    return Point(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0), place);
}

@fragment
fn lay(point: Point) -> @location(0) vec4f {
    return textureLoad(painted, vec2u(point.place * vec2f(textureDimensions(painted))), 0);
}
