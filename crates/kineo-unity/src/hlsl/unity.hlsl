// What Unity's includes give a shader, as far as a texture coordinate or a tint can depend on it.
// A name that isn't here evaluates to "unknown", which matters only if the coordinate needs it.

#define UNITY_VERSION 600000
#define SHADER_API_D3D11 1
#define SHADER_API_DESKTOP 1
#define SHADER_TARGET 35
#define UNITY_COMPILER_HLSL 1
#define UNITY_UV_STARTS_AT_TOP 1

static float4 _Time = kineo_seconds * float4(0.05, 1, 2, 3);
static float4 _SinTime = sin(kineo_seconds * float4(0.125, 0.25, 0.5, 1));
static float4 _CosTime = cos(kineo_seconds * float4(0.125, 0.25, 0.5, 1));
static float4 _TimeParameters = float4(_Time.y, _SinTime.w, _CosTime.w, 0);

// Sprite and UI renderers set these, and here is what they set for a plain one.
static float4 _RendererColor = 1;
static float4 unity_SpriteColor = 1;
static float4 _TextureSampleAdd = 0;
// Shader Forge adds this to the clock, and sets it only in its own preview.
static float4 _TimeEditor = 0;

#define UNITY_PI 3.141592653589793
#define UNITY_TWO_PI (2 * UNITY_PI)
#define UNITY_HALF_PI (UNITY_PI / 2)
static float PI = UNITY_PI, TWO_PI = UNITY_TWO_PI, HALF_PI = UNITY_HALF_PI;
#define UNITY_MATRIX_TEXTURE0 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define MultiplyUV(matrix, uv) mul(matrix, float4(uv, 0, 0)).xy

struct appdata_base { float4 vertex : POSITION; float3 normal : NORMAL; float4 texcoord : TEXCOORD0; };
struct appdata_tan { float4 vertex : POSITION, tangent : TANGENT; float3 normal : NORMAL; float4 texcoord : TEXCOORD0; };
struct appdata_full {
    float4 vertex : POSITION, tangent : TANGENT; float3 normal : NORMAL; float4 color : COLOR;
    float4 texcoord : TEXCOORD0, texcoord1 : TEXCOORD1, texcoord2 : TEXCOORD2, texcoord3 : TEXCOORD3;
};
struct appdata_img { float4 vertex : POSITION; float2 texcoord : TEXCOORD0; };
struct v2f_img { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; };
v2f_img vert_img(appdata_img v) { v2f_img o; o.uv = v.texcoord; return o; }

struct appdata_t { float4 vertex : POSITION, color : COLOR; float2 texcoord : TEXCOORD0; };
struct v2f { float4 vertex : SV_POSITION, color : COLOR; float2 texcoord : TEXCOORD0; };
v2f SpriteVert(appdata_t v) { v2f o; o.texcoord = v.texcoord; o.color = v.color * _Color; return o; }
#define SampleSpriteTexture(uv) tex2D(_MainTex, uv)

struct SurfaceOutput { float3 Albedo, Normal, Emission; float Specular, Gloss, Alpha; };
struct SurfaceOutputStandard { float3 Albedo, Normal, Emission; float Metallic, Smoothness, Occlusion, Alpha; };
struct SurfaceOutputStandardSpecular { float3 Albedo, Specular, Normal, Emission; float Smoothness, Occlusion, Alpha; };

#define TRANSFORM_TEX(uv, texture) (uv.xy * texture##_ST.xy + texture##_ST.zw)
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define UnityStereoScreenSpaceUVAdjust(uv, st) ((uv) * st.xy + st.zw)

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_HALF(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_X(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_X(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_BIAS(name, state, uv, bias) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_GRAD(name, state, uv, across, down) name.Sample(state, uv)
#define SampleAlbedoAlpha(uv, arguments) kineo_sample(uv, arguments)
float4 kineo_sample(float2 uv, Texture2D name, SamplerState state) { return name.Sample(state, uv); }
#define UNITY_DECLARE_TEX2D(name) Texture2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_SAMPLE_TEX2D(name, uv) tex2D(name, uv)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) tex2D(name, uv)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, other, uv) tex2D(name, uv)

// The quad is taken to be so large that nothing changes from one pixel to the next.
#define ddx(value) ((value) * 0)
#define ddy(value) ((value) * 0)

#define CBUFFER_START(name)
#define CBUFFER_END
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_INSTANCING_CBUFFER_START(name)
#define UNITY_INSTANCING_CBUFFER_END
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO

#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_UNROLL
#define UNITY_LOOP

// Fog belongs to the scene, which Kineo draws itself.
#define UNITY_APPLY_FOG(place, color)
#define UNITY_APPLY_FOG_COLOR(place, color, fog)
#define MixFog(color, place) (color).rgb
#define MixFogColor(color, fog, place) (color).rgb
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1;
