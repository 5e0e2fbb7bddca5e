#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D_LOD(name, state, at, level) name.SampleLevel(state, at, level)
#define TransformObjectToHClip test_clip_position
#define ComputeFogFactor(depth) test_fog_kept()
#define MixFogColor(color, fog, kept) lerp(fog, color, kept)
