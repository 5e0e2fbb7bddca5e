//! HLSL's rules. Each case plays in the plain order only if its rule is followed.

use super::*;

#[track_caller]
fn assert_plain(code: &str) {
    assert_eq!(summary(&recovered(code)), PLAIN, "{code}");
}

#[test]
fn numbers_convert_and_combine_as_in_hlsl() {
    for statements in [
        "int k = t; n = k / 4 * 4 + k % 4",
        "uint k = (uint)t; n = (k >> 2 << 2) | (k & 3u)",
        "n += 7 / 2 - 3",
        "n += int(-1.5) + 1",
        "n += fmod(-5, 4) + 1",
        "n += (0u - 1u) % 7u - 3",
        "n += round(2.5) - 2",
        "n += min(7, 9) / 2 - 3",
        "n += 1e1f - 0xA + .5h - 0.5.xx.y",
        "n += (true + !0) - 2 + ~0 + 1",
        "float3 v = float3(uv, t); v.xz = v.zx; n = floor(v.r)",
        "float whole; modf(t, whole); n = whole",
        "n = mul(float2x2(0, 1, 0, 0), float2(5, n)).x",
        "n = mul(float2(5, n), float2x2(0, 1, 1, 0))[0]",
        "n = dot(float2(n, 3), float2(1, 0)) * step(1, 1)",
        "int order[] = {0, 1, 2, 3}; n = order[n % 4] + floor(n / 4) * 4",
        "int k = n; n = k++; n += --k - n",
    ] {
        assert_plain(&counting("", statements));
    }
}

#[test]
fn branches_and_loops_run() {
    for statements in [
        "if (_Zero > 0) n = 0; else if (_Speed < 5) { n = 1; }",
        "n = _Zero ? 0 : n",
        "float k = n % 12; n = 0; [unroll] for (int j = 0; j < 12; j++) { if (j >= k) break; n++; }",
        "int j = 0; do { j += 2; continue; } while (j < 3); while (j > 0) j--; n += j",
        "switch (2) { case 1: n = 0; break; case 2: n += 1; case 3: n -= 1; break; default: n = 0; }",
        "{ float n = 3; }",
    ] {
        assert_plain(&counting("", statements));
    }
}

#[test]
fn functions_structs_and_macros_work() {
    for (declarations, statements) in [
        (
            "void f(float a, out float b, inout float c) { b = a; c += 1; }",
            "float c = -1; f(n, n, c); n += c",
        ),
        (
            "float f(float2 a) { return 0; } float f(float a, float b = 1) { return a * b; } float f(float3 a) { return 0; }",
            "n = f(n)",
        ),
        (
            "struct S { float a[2]; int b; }; static const S K = {1, 2, 3};",
            "S s = (S)0; s.a[1] = n; s.b = 0.9; n = s.a[1] + s.b + K.b - 3",
        ),
        (
            "#define JOIN(a, b) a##b\n#define TWICE(x) \\\n ((x) * 2)",
            "n = floor(TWICE(TWICE(JOIN(_Ti, me).y)) * 2.5)",
        ),
        (
            "#pragma shader_feature ON\n#pragma shader_feature OFF\n#pragma multi_compile A B\n#if defined(ON) && !OFF && A\n#define K 0\n#elif 1\n#define K 1\n#else\n#define K 2\n#endif",
            "n += K",
        ),
        ("cbuffer Things : register(b0) { float _Zero; }; /* 注释 */ // 注释", "n += _Zero"),
    ] {
        assert_plain(&counting(declarations, statements));
    }
}

#[test]
fn the_vertex_stage_passes_its_values_on_by_semantic() {
    assert_plain(
        "#pragma vertex up\n#pragma fragment down\n#include \"Cell.cginc\"\n#include \"Packages/com.unity.x/Core.hlsl\"
        TEXTURE2D(_Sheet); SAMPLER(sampler_Sheet);
        struct Out { float4 at : SV_POSITION; UNITY_FOG_COORDS(1) float4 packed : TexCoord; SOME_MACRO
        };
        Out up(float4 at : POSITION, float2 uv : TEXCOORD0) {
            Out o; UNITY_SETUP_INSTANCE_ID(o)
            o.at = TransformObjectToHClip(at.xyz);
            o.packed = float4(o.at.xy, cell(uv, floor(_Time.y * 10)));
            UNITY_TRANSFER_FOG(o, o.at);
            return o;
        }
        half4 down(float4 given : TEXCOORD0) : COLOR { return SAMPLE_TEXTURE2D(_Sheet, sampler_Sheet, given.zw); }",
    );
}

#[test]
fn a_surface_shader_gets_its_uvs_after_its_vertex_function() {
    assert_plain(
        "#pragma surface surf Lambert alpha:fade vertex:move\n#include \"Cell.cginc\"
        struct Input { float2 uv_Sheet; float frame; float3 worldPos; };
        void move(inout appdata_full v, out Input o) { v.texcoord.x *= 2; o.frame = floor(_Time.y * 10); }
        void surf(Input i, inout SurfaceOutput o) { o.Albedo = tex2D(_Sheet, cell(i.uv_Sheet / float2(2, 1), i.frame)); }",
    );
}

#[test]
fn code_that_the_sample_does_not_need_never_stops_it() {
    for statements in [
        "Light light = GetMainLight(); float3 lit = light.color * dot(light.direction, i.normal)",
        "float sum = 0; for (uint j = 0; j < GetLightCount(); ++j) { if (Shadow(j) > 0) continue; sum += j; }",
        "if (_ScreenParams.x > 1) { float other = 1; other *= 2; } else discard",
        "InputData data = (InputData)0; data.position = i.pos; data.uv = uv; Finish(data)",
        "float odd = 1 @ 2",
        "n += _Zero * Unknown(uv); uv = lerp(uv, tex2D(_Noise, uv), _Zero)",
    ] {
        assert_plain(&counting(
            "typedef float3 Colour; template<class T> T f(T a) { return a; }",
            statements,
        ));
    }
}
