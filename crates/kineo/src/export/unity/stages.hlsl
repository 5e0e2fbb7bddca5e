// ---- Unity's side. ----

struct Attributes {
    float4 position : POSITION;
    float4 color : COLOR;
    float3 uv : TEXCOORD0;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

#ifdef UNITY_INSTANCING_ENABLED
UNITY_INSTANCING_BUFFER_START(PerInstance)
    UNITY_DEFINE_INSTANCED_PROP(float, _StartTime)
UNITY_INSTANCING_BUFFER_END(PerInstance)
float start_time() { return UNITY_ACCESS_INSTANCED_PROP(PerInstance, _StartTime); }
#else
float start_time() { return _StartTime; }
#endif

// Picks the cells, and returns the vertex in object space. A quad that is hidden has no area.
float3 play_vertex(Attributes input, out float4 cells, out float2 between) {
#ifdef KINEO_PARTICLE_AGE
    // Particles arrive in world space, and their renderer has a pivot of its own.
    return input.position.xyz * kineo_play(kineo_over_life(input.uv.z), cells, between);
#else
    float shown = kineo_play((_Time.y - start_time()) * speed, cells, between);
    return (input.position.xyz + float3(0.5 - _QuadPivot.xy, 0.0)) * shown;
#endif
}

// The colour as the blend state takes it, and the colour that fog turns it into.
float4 shade_pixel(float2 uv, float4 cells, float2 between, float4 shade, out float3 fogged) {
    float4 color = kineo_color(uv, ddx(uv), ddy(uv), cells, between, shade);
    float weight = _SourceBlend == 5.0 ? max(color.a, 0.00001) : 1.0;
    // Added light fades to nothing.
    fogged = unity_FogColor.rgb * (_TargetBlend == 1.0 ? 0.0 : color.a / weight);
    return float4(color.rgb / weight, color.a);
}
