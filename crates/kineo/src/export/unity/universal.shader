// Plays a flipbook in the Universal Render Pipeline. Exported by Kineo.
Shader "Kineo/Flipbook URP"
{
    Properties
    {
        [MainColor] _Color ("Tint", Color) = (1, 1, 1, 1)
        [MainTexture] _MainTex ("Sheet", 2D) = "white" {}
        _Sequence ("Rows (X), columns (Y), rows a second (Z)", Vector) = (1, 1, 1, 1)

{{properties}}
    }
    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Transparent" "Queue" = "Transparent" "PreviewType" = "Plane" }
        // By default: Blend SrcAlpha OneMinusSrcAlpha, ZWrite On, Cull Back.
        Blend [_SourceBlend] [_TargetBlend]
        ZWrite [_DepthWrite]
        Cull [_Sides]

        Pass
        {
HLSLPROGRAM
{{variants}}

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

// The SRP Batcher needs every property in here, in every variant.
CBUFFER_START(UnityPerMaterial)
float4 _Sequence;
{{uniforms}}
CBUFFER_END
TEXTURE2D(_MainTex);
SAMPLER(sampler_MainTex);
TEXTURE2D(_MotionTex);
SAMPLER(sampler_MotionTex);
TEXTURE2D(_ListTex);
SAMPLER(sampler_ListTex);

float2 grid_size() { return _Sequence.yx; }
float2 sheet_size() { return _MainTex_TexelSize.zw; }
float2 motion_size() { return _MotionTex_TexelSize.zw; }
float list_width() { return _ListTex_TexelSize.z; }
float4 sheet_at(float2 at, float level) { return SAMPLE_TEXTURE2D_LOD(_MainTex, sampler_MainTex, float2(at.x, 1.0 - at.y), level); }
float4 motion_at(float2 at, float level) { return SAMPLE_TEXTURE2D_LOD(_MotionTex, sampler_MotionTex, float2(at.x, 1.0 - at.y), level); }
float4 list_at(float texel) { return SAMPLE_TEXTURE2D_LOD(_ListTex, sampler_ListTex, float2((texel + 0.5) / list_width(), 0.5), 0.0); }

{{kernel}}

struct Varyings {
    float4 position : SV_POSITION;
    float4 shade : TEXCOORD0;
    float4 cells : TEXCOORD1;
    float4 uvAndBetween : TEXCOORD2;
    float fogCoord : TEXCOORD3;
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings vert(Attributes input) {
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    float4 cells;
    float2 between;
    output.position = TransformObjectToHClip(play_vertex(input, cells, between));
    output.shade = input.color * _Color;
    output.cells = cells;
    output.uvAndBetween = float4(input.uv.xy, between);
    output.fogCoord = ComputeFogFactor(output.position.z);
    return output;
}

float4 frag(Varyings input) : SV_Target {
    float3 fogged;
    float4 color = shade_pixel(input.uvAndBetween.xy, input.cells, input.uvAndBetween.zw, input.shade, fogged);
    return float4(MixFogColor(color.rgb, fogged, input.fogCoord), color.a);
}
ENDHLSL
        }
    }
}
