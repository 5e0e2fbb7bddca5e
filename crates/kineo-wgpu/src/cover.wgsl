// The vertex shader of a pass that lays a texture over the viewport.

struct Point {
    @builtin(position) position: vec4f,
    // From (0, 0) at the viewport's top left to (1, 1).
    @location(0) place: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> Point {
    let place = vec2f(vec2u(vertex << 1u, vertex) & vec2u(2u));
    return Point(vec4f(place * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), place);
}
