// The entry points for 2D.

import bevy_sprite_render::mesh2d::{functions, view_bindings::view, vertex_input::{Vertex, decompress_vertex}};
@if(TONEMAP_IN_SHADER) import bevy_core_pipeline::tonemapping::tone_mapping;
@if(SRGB_OUTPUT) import bevy_render::color_operations::linear_to_srgb;
@if(OKLAB_OUTPUT) import bevy_render::color_operations::linear_rgb_to_oklab;

@vertex
fn vertex(packed: Vertex) -> Point {
    let own = decompress_vertex(packed, packed.instance_index);
    let world_from_local = functions::get_world_from_local(packed.instance_index);
    @if(VERTEX_UVS) let place = own.uv;
    @else let place = vec2f(0.5);
    @if(VERTEX_COLORS) let color = own.color;
    @else let color = vec4f(1.0);
    @if(KINEO_BATCH) {
        return batch_point(place, world_from_local);
    } @else {
        let record = records[functions::get_tag(packed.instance_index)];
        return mesh_point(record, (world_from_local * vec4f(own.position, 1.0)).xyz, place, color);
    }
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    let color = flipbook_color(point);
    let cover = cover_of(color);
    var straight = color.rgb / cover;
    @if(TONEMAP_IN_SHADER)
    straight = tone_mapping(vec4f(straight, 1.0), view.color_grading).rgb;
    @if(SRGB_OUTPUT)
    straight = linear_to_srgb(straight);
    @if(OKLAB_OUTPUT)
    straight = linear_rgb_to_oklab(straight);
    return vec4f(straight * cover, color.a);
}
