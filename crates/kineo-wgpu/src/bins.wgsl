// Lays the painted tiles over the viewport. It follows `cover.wgsl`.

@group(0) @binding(0) var painted: texture_2d<f32>;

@fragment
fn lay(point: Point) -> @location(0) vec4f {
    return textureLoad(painted, vec2u(point.place * vec2f(textureDimensions(painted))), 0);
}
