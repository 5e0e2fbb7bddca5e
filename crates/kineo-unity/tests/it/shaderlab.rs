//! Passes and their render state.

use kineo_core::{Alpha, Blend};
use kineo_unity::SheetAlpha;

use crate::fixture::*;

#[test]
fn blends_map_to_kineos() {
    use Blend::{Additive, Alpha as Over};
    let premultiplied = Some(Alpha::Premultiplied);
    for (state, blend, stored, alpha, tint, is_exact) in [
        ("blend srcalpha oneminussrcalpha", Over, None, SheetAlpha::Stored, [0.5, 0.5], true),
        (
            "Blend One OneMinusSrcAlpha, One One",
            Over,
            premultiplied,
            SheetAlpha::Stored,
            [1.0, 0.5],
            true,
        ),
        ("Blend [_From] [_To]", Additive, None, SheetAlpha::Stored, [0.5, 0.5], true),
        ("Blend One One", Additive, premultiplied, SheetAlpha::Stored, [0.5, 1.0], true),
        ("", Over, None, SheetAlpha::Opaque, [0.5, 1.0], true),
        ("Blend Off Blend 1 One One", Over, None, SheetAlpha::Opaque, [0.5, 1.0], true),
        ("Blend DstColor Zero", Over, None, SheetAlpha::Stored, [0.5, 0.5], false),
    ] {
        let properties =
            "[Enum(UnityEngine.Rendering.BlendMode)] _From (\"\", Float) = 5 _To (\"\", Float) = 1";
        let project = Project::new(&one_pass(properties, state, READING_ORDER));
        let opened = project.request(MATERIAL, None, &["_Shade=0.5,1,1,0.5"]).unwrap();
        let ([red, .., opacity], spec) = (opened.spec.look.tint.unwrap().0, &opened.spec);
        let found = (spec.look.blend, spec.cut.alpha, opened.alpha, [red, opacity]);
        assert_eq!(found, (Some(blend), stored, alpha, tint), "{state}");
        assert_eq!(opened.not_drawn.is_empty(), is_exact, "{state}");
    }
}

#[test]
fn a_pass_inherits_from_the_blocks_round_it() {
    let body = format!(
        "category {{ ZWrite Off Cull Back Blend One One /* Blend Off */ SUBSHADER {{
            Stencil {{ Pass Replace }} Fog {{ Mode Off }}
            pass {{ Cull [_Sides] // Cull Back
                {} }}
            CGINCLUDE\n#define STEP {} // ENDCG\nENDCG
        }} }}",
        program("STEP"),
        READING_ORDER.replace('\n', " ")
    );
    let look = Project::new(&shader("_Sides (\"\", Float) = 0", &body)).open().spec.look;
    assert_eq!(
        (look.depth_write, look.two_sided, look.blend),
        (Some(false), Some(true), Some(Blend::Additive))
    );
    let look = Project::playing(READING_ORDER).open().spec.look;
    assert_eq!((look.depth_write, look.two_sided), (Some(true), Some(false)));
}

#[test]
fn the_first_pass_that_shows_a_flipbook_plays() {
    let (still, steps) = (program(""), program(READING_ORDER));
    let shadow = format!(
        "Pass {{ Tags {{ \"LightMode\" = \"ShadowCaster\" }} {} }}",
        steps.replace("* _Pace", "* 3")
    );
    let body = format!("SubShader {{ {shadow} Pass {{ {still} }} Pass {{ {steps} }} }}");
    let opened = Project::new(&shader("", &body)).open();
    assert_eq!(summary(&opened), "4x2 at 10");
    assert_eq!(opened.not_drawn, ["draws other passes too"]);

    let scrolls = program("uv.x += _Time.y;");
    let body = format!(
        "SubShader {{ Pass {{ {still} }} Pass {{ {scrolls} }} }} SubShader {{ Pass {{ {steps} }} }}"
    );
    Project::new(&shader("", &body)).assert_refused("smoothly");
}

#[test]
fn encodings_make_no_difference() {
    let text = one_pass("", "", &format!("// @\n{}", READING_ORDER.trim())).replace('\n', "\r\n");
    let (before, after) = text.split_once('@').unwrap();
    // The last GBK character ends in the byte of a backslash.
    let gbk = [before.as_bytes(), b"\xd0\xf2\xc1\xd0\xd5\x5c", after.as_bytes()].concat();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [gbk, utf16] {
        let project = Project::new("");
        project.write(SHADER, bytes);
        assert_eq!(summary(&project.open()), "4x2 at 10");
    }
}

#[test]
fn a_shader_that_is_cut_short_is_refused() {
    let (text, project) = (one_pass("", "Blend One One", READING_ORDER), Project::new(""));
    for length in (0..text.find("ENDCG").unwrap()).step_by(7) {
        project.write(SHADER, &text[..length]);
        project.assert_refused("");
    }
}
