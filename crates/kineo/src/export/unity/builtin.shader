// Plays a flipbook in the Built-in render pipeline. Exported by Kineo.
Shader "Kineo/Flipbook"
{
    Properties
    {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Sheet", 2D) = "white" {}
        _CutX ("Columns", Float) = 4
        _CutY ("Rows", Float) = 4
        _Speed ("Frames a second", Float) = 30

{{properties}}
    }
    SubShader
    {
        Tags { "RenderType" = "Transparent" "Queue" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        // By default: Blend SrcAlpha OneMinusSrcAlpha, ZWrite Off, Cull Back.
        Blend [_SourceBlend] [_TargetBlend]
        ZWrite [_DepthWrite]
        Cull [_Sides]

        Pass
        {
            Tags { "LightMode" = "ForwardBase" }

CGPROGRAM
{{variants}}

#include "UnityCG.cginc"

float _CutX, _CutY, _Speed;
{{uniforms}}
sampler2D _MainTex, _MotionTex, _ListTex;

float2 grid_size() { return float2(_CutX, _CutY); }
float2 sheet_size() { return _MainTex_TexelSize.zw; }
float2 motion_size() { return _MotionTex_TexelSize.zw; }
float list_width() { return _ListTex_TexelSize.z; }
float4 sheet_at(float2 at, float level) { return tex2Dlod(_MainTex, float4(at.x, 1.0 - at.y, 0.0, level)); }
float4 motion_at(float2 at, float level) { return tex2Dlod(_MotionTex, float4(at.x, 1.0 - at.y, 0.0, level)); }
float4 list_at(float texel) { return tex2Dlod(_ListTex, float4((texel + 0.5) / list_width(), 0.5, 0.0, 0.0)); }

{{kernel}}

struct Varyings {
    float4 position : SV_POSITION;
    float4 shade : TEXCOORD0;
    float4 cells : TEXCOORD1;
    float4 uvAndBetween : TEXCOORD2;
    UNITY_FOG_COORDS(3)
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings vert(Attributes input) {
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    float4 cells;
    float2 between;
    output.position = UnityObjectToClipPos(play_vertex(input, cells, between));
    output.shade = input.color * _Color;
    output.cells = cells;
    output.uvAndBetween = float4(input.uv.xy, between);
    UNITY_TRANSFER_FOG(output, output.position);
    return output;
}

float4 frag(Varyings input) : SV_Target {
    float3 fogged;
    float4 color = shade_pixel(input.uvAndBetween.xy, input.cells, input.uvAndBetween.zw, input.shade, fogged);
    UNITY_APPLY_FOG_COLOR(input.fogCoord, color, float4(fogged, 0.0));
    return color;
}
ENDCG
        }
    }
    FallBack "Transparent/VertexLit"
}
