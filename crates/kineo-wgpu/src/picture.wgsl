// Resolves the float canvas as the reference renderer does, and stretches it over the viewport.
// It follows `cover.wgsl`.

// Whether the canvas holds linear colour.
override LINEAR_SCENE: bool = false;
// Whether the target takes linear colour.
override LINEAR_TARGET: bool = false;

@group(0) @binding(0) var canvas: texture_2d<f32>;

// A pixel of the canvas in sRGB with straight alpha.
fn resolve(place: vec2f) -> vec4f {
    let size = textureDimensions(canvas);
    let color = saturate(textureLoad(canvas, min(vec2u(place * vec2f(size)), size - 1u), 0));
    // Light that was added over nothing needs alpha to carry it.
    let alpha = max(max(color.r, color.g), max(color.b, color.a));
    let straight = color.rgb / max(alpha, 1e-6);
    return vec4f(select(straight, encode(straight), LINEAR_SCENE), alpha);
}

fn encode(value: vec3f) -> vec3f {
    return select(1.055 * pow(value, vec3f(1.0 / 2.4)) - 0.055, value * 12.92, value <= vec3f(0.0031308));
}

fn decode(stored: vec3f) -> vec3f {
    return select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
}

// For an 8-bit image. Rounded here, since hardware need not round to the nearest.
@fragment
fn straight(point: Point) -> @location(0) vec4f {
    return floor(resolve(point.place) * 255.0 + 0.5) / 255.0;
}

// For blending over the caller's target.
@fragment
fn premultiplied(point: Point) -> @location(0) vec4f {
    let color = resolve(point.place);
    return vec4f(select(color.rgb, decode(color.rgb), LINEAR_TARGET) * color.a, color.a);
}
