// The entry points for 3D.

import bevy_pbr::render::{mesh_functions, mesh_view_bindings::view, forward_io::{Vertex, decompress_vertex}};
@if(SKINNED) import bevy_pbr::render::skinning::skin_model;
@if(MORPH_TARGETS) import bevy_pbr::render::mesh::morph_vertex;
@if(DISTANCE_FOG) import bevy_pbr::render::{mesh_view_bindings::fog, pbr_functions::apply_fog};
@if(TONEMAP_IN_SHADER) import bevy_core_pipeline::tonemapping::tone_mapping;

@vertex
fn vertex(packed: Vertex) -> Point {
    var own = decompress_vertex(packed, packed.instance_index);
    @if(MORPH_TARGETS)
    own = morph_vertex(own, packed.instance_index);
    @if(SKINNED) let world_from_local = skin_model(own.joint_indices, own.joint_weights, packed.instance_index);
    @else let world_from_local = mesh_functions::get_world_from_local(packed.instance_index);
    @if(VERTEX_UVS_A) let place = own.uv;
    @else let place = vec2f(0.5);
    @if(VERTEX_COLORS) let color = own.color;
    @else let color = vec4f(1.0);
    @if(KINEO_BATCH) {
        return batch_point(place, world_from_local);
    } @else {
        let record = records[mesh_functions::get_tag(packed.instance_index)];
        return mesh_point(record, (world_from_local * vec4f(own.position, 1.0)).xyz, place, color);
    }
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    var color = flipbook_color(point);
    @if(DISTANCE_FOG) {
        // Fog scales a colour and adds its own, which counts by alpha. So added light fades to nothing.
        let added = apply_fog(fog, vec4f(), point.world, view.world_position, point.position.xy).rgb;
        let fogged = apply_fog(fog, color, point.world, view.world_position, point.position.xy).rgb;
        color = vec4f(max(fogged - added * (1.0 - color.a), vec3f()), color.a);
    }
    @if(TONEMAP_IN_SHADER) {
        let cover = cover_of(color);
        color = vec4f(tone_mapping(vec4f(color.rgb / cover, 1.0), view.color_grading).rgb * cover, color.a);
    }
    return color;
}
