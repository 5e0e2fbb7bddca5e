//! Unity materials through every command, held to the flipbook files that they equal.

use std::fs;

use kineo::write::encode_png;
use kineo::{Image, Size};
use serde_json::{Value, json};

use crate::desk::{Desk, assert_refused};

/// Steps in each pixel, from the bottom row, and tints colour alone.
const PER_PIXEL: &str = r#"Shader "Tests/PerPixel" {
Properties { _Art ("", 2D) = "white" {} _Hue ("", Color) = (1, 0.5, 1, 0.5)
             _Wide ("", Float) = 4 _Tall ("", Float) = 4 _Pace ("", Float) = 30 }
SubShader { ZWrite Off Blend SrcAlpha OneMinusSrcAlpha Pass { CGPROGRAM
    #pragma vertex place
    #pragma fragment paint
    #include "UnityCG.cginc"
    sampler2D _Art; float4 _Art_ST; fixed4 _Hue; float _Wide, _Tall, _Pace;
    struct Corner { float4 at : SV_POSITION; float2 uv : TEXCOORD0; };
    Corner place(float4 at : POSITION, float2 uv : TEXCOORD0) {
        Corner corner;
        corner.at = UnityObjectToClipPos(at);
        corner.uv = TRANSFORM_TEX(uv, _Art);
        return corner;
    }
    fixed4 paint(Corner corner) : SV_Target {
        float count = floor(_Pace * _Time.y);
        float laps = floor(count / _Wide);
        half2 moved = corner.uv + half2(count - laps * _Wide, -laps);
        return tex2D(_Art, moved / float2(_Wide, _Tall)) * fixed4(_Hue.rgb, 1);
    }
ENDCG } } }"#;

/// Steps at each vertex. Its vector holds rows, columns, and rows a second.
const PER_VERTEX: &str = r#"Shader "Tests/PerVertex" {
Properties { _Art ("", 2D) = "white" {} _Hue ("", Color) = (1, 0.5, 1, 0.5) _Cut ("", Vector) = (3, 5, 2, 0) }
SubShader { Blend SrcAlpha OneMinusSrcAlpha Pass { HLSLPROGRAM
    #pragma vertex place
    #pragma fragment paint
    #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
    TEXTURE2D(_Art); SAMPLER(sampler_Art); float4 _Hue; half4 _Cut;
    struct Corner { float4 at : SV_POSITION; float2 uv : TEXCOORD0; };
    Corner place(float3 at : POSITION, float2 uv : TEXCOORD0) {
        Corner corner;
        corner.at = TransformObjectToHClip(at);
        float laps = _Time.y * _Cut.z;
        corner.uv = (uv + float2(floor(laps * _Cut.y), _Cut.x - 1 - floor(laps))) / _Cut.yx;
        return corner;
    }
    half4 paint(Corner corner) : SV_Target { return _Hue * SAMPLE_TEXTURE2D(_Art, sampler_Art, corner.uv); }
ENDHLSL } } }"#;

/// A project whose `Assets/Fire.mat` plays `Assets/art.png`, a sheet of growing discs.
fn project(shader: &str, [columns, rows]: [u32; 2]) -> Desk {
    let desk = Desk::new();
    fs::create_dir(desk.path("Assets")).unwrap();
    let sheet = Image::from_fn(Size::new(columns * 48, rows * 48), |x, y| {
        let cell = y / 48 * columns + x / 48;
        let distance = ((x % 48) as f32 - 23.5).hypot((y % 48) as f32 - 23.5);
        [250, 200, cell as u8 * 9, ((10.0 + cell as f32 / 3.0 - distance) * 60.0) as u8]
    });
    desk.write("Assets/art.png", encode_png(&sheet));
    desk.write("Assets/art.png.meta", "guid: aa\n");
    desk.write("Assets/Fire.shader", shader);
    desk.write("Assets/Fire.shader.meta", "guid: bb\n");
    desk.write(
        "Assets/Fire.mat",
        "Material:\n  m_Shader: {fileID: 4800000, guid: bb}\n  m_SavedProperties:\n    m_TexEnvs:\n    \
         - _Art:\n        m_Texture: {fileID: 2800000, guid: aa}\n",
    );
    desk
}

#[test]
fn materials_draw_what_their_flipbook_files_do() {
    for (shader, grid, keys) in [
        (PER_PIXEL, [4, 4], "grid = '4x4'\nstart = 12\nfps = 30\ntint = [1, 0.5, 1, 1]"),
        (PER_VERTEX, [5, 3], "grid = '5x3'\nfps = 10\ntint = [1, 0.5, 1, 0.5]"),
    ] {
        let desk = project(shader, grid);
        desk.write("same.toml", format!("version = 1\nsheet = 'Assets/art.png'\n{keys}"));
        desk.succeed("pack Assets/Fire.mat -o packed.png");
        let frames = |input: &str| {
            desk.succeed(&format!(
                "render {input} --duration 2 --rate 60 --background #204060 -o -"
            ))
            .stdout
        };
        let expected = frames("same.toml");
        for input in ["Assets/Fire.mat", "Assets/Fire.shader --sheet Assets/art.png", "packed.png"]
        {
            assert!(frames(input) == expected, "{input} with {keys}");
        }
        let scene = String::from_utf8(desk.read("scene.toml")).unwrap();
        desk.write("one.toml", scene.replace("fire_4x1.png", "same.toml"));
        desk.write("other.toml", scene.replace("fire_4x1.png", "Assets/Fire.mat"));
        assert!(frames("one.toml") == frames("other.toml"));
    }
}

#[test]
fn a_pass_that_does_not_blend_is_opaque() {
    let desk = project(&PER_PIXEL.replace("Blend SrcAlpha OneMinusSrcAlpha", ""), [4, 4]);
    let frame = desk.succeed("render Assets/Fire.mat --set _Hue=#fff --time 0 -o -").stdout;
    assert_eq!(frame[..4], [250, 200, 12 * 9, 255]);
}

#[test]
fn info_says_how_it_plays() {
    let desk = project(PER_VERTEX, [5, 3]);
    let text = String::from_utf8(desk.succeed("info Assets/Fire.mat").stdout).unwrap();
    assert!(text.contains("speed counts rows, so 10 frames a second (_Cut.z = 2)"), "{text}");
    let output = desk.succeed("info Assets/Fire.mat --set _Cut.z=3 --json");
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        [&found["fps"], &found["unity"]["speed_property"]],
        [&json!(15.0), &json!("_Cut.z")]
    );
}

#[test]
fn check_finds_a_wrong_grid_and_uvs_that_grow() {
    let desk = project(PER_PIXEL, [5, 3]);
    let kinds = |flags: &str| {
        let output = desk.run(&format!("check Assets/Fire.mat --json{flags}"));
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        let kinds = found["findings"].as_array().unwrap().iter().map(|it| it["kind"].clone());
        (output.status.success(), kinds.filter(|kind| kind != "loop-jump").collect::<Value>())
    };
    assert_eq!(kinds(""), (false, json!(["wrong-grid", "unbounded-uv"])));
    assert_eq!(kinds(" --set _Wide=5 --set _Tall=3"), (true, json!(["unbounded-uv"])));
}

#[test]
fn refusals_name_the_way_on() {
    let desk = project(&PER_VERTEX.replace("floor", ""), [5, 3]);
    let scrolls =
        "Assets/Fire.mat: its texture scrolls or warps smoothly, so it is no flipbook; open";
    assert_refused(&desk.run("render Assets/Fire.mat -o fire.gif"), 1, scrolls);
    assert_refused(
        &desk.run("info Assets/Fire.mat --set _Fps=1"),
        1,
        "Assets/Fire.mat: --set: the shader has no",
    );
    assert_refused(
        &desk.run("info fire_4x1.png --set _Fps=1"),
        1,
        "fire_4x1.png: --set: this is for a Unity",
    );
    assert!(!desk.path("fire.gif").exists());
}

#[test]
fn a_shader_that_cross_fades_plays_so() {
    let mixed = "float step = _Pace * _Time.y;
        float4 at = corner.uv.xyxy + float4(count, 0, count + 1, 0);
        return lerp(tex2D(_Art, at.xy / float2(4, 1)), tex2D(_Art, at.zw / float2(4, 1)), frac(step));";
    let stepped = "return tex2D(_Art, moved / float2(_Wide, _Tall)) * fixed4(_Hue.rgb, 1);";
    let desk = project(&PER_PIXEL.replace(stepped, mixed), [4, 1]);
    let info: Value =
        serde_json::from_slice(&desk.succeed("info Assets/Fire.mat --json").stdout).unwrap();
    assert_eq!(info["interpolation"], "crossfade");
    assert_eq!((&info["cells"], &info["unity"]["not_drawn"]), (&json!([0, 1, 2, 3]), &json!([])));
}
