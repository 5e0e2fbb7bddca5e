// Stand-ins for what both of Unity's pipelines give a shader. The test fills in the uniforms.
float4 _Time, unity_FogColor;
// The fog's start and end, and the quad's distance.
float4 test_fog;
// A start time for the instance.
float test_instance;

float4 test_clip_position(float3 position) { return float4(position.xy * 2.0, 0.5, 1.0); }
float test_fog_kept() {
#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
    return saturate((test_fog.y - test_fog.z) / (test_fog.y - test_fog.x));
#else
    return 1.0;
#endif
}

#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#ifdef INSTANCING_ON
#define UNITY_INSTANCING_ENABLED
#define UNITY_VERTEX_INPUT_INSTANCE_ID uint instance : SV_InstanceID;
#define UNITY_INSTANCING_BUFFER_START(buffer) struct buffer {
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_INSTANCING_BUFFER_END(buffer) }; static buffer test_properties;
#define UNITY_SETUP_INSTANCE_ID(input) test_properties._StartTime = test_instance + input.instance
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) test_properties.name
#else
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#endif
