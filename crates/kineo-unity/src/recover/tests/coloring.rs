//! Tints, and what is reported as not drawn.

use super::*;

fn colored(statements: &str) -> Recovered {
    recovered(&pass(
        "",
        &format!("float4 c = tex2D(_Sheet, cell(uv, floor(t))); {statements}; return c;"),
    ))
}

#[test]
fn a_tint_is_whatever_multiplies_the_sample() {
    let found = colored(
        "c.rgb *= float3(1, 0.5, 0.25) * 2; c *= tex2D(_Blank, uv); UNITY_APPLY_FOG(i.fog, c)",
    );
    assert_eq!(
        (found.tint, found.uses_alpha, found.not_drawn),
        ([2.0, 1.0, 0.5, 1.0], true, vec![])
    );
    let found = colored("c.a *= 0.5; c.rgb *= c.a");
    assert_eq!(
        (found.tint, found.premultiplies, found.not_drawn),
        ([1.0, 1.0, 1.0, 0.5], true, vec![])
    );
}

#[test]
fn lighting_leaves_the_tint_and_is_reported() {
    let found = colored(
        "c.rgb *= 0.5; c.rgb = c.rgb * Ambient() + c.rgb * _LightColor0.rgb * max(0, Facing())",
    );
    assert_eq!(found.tint, [0.5, 0.5, 0.5, 1.0]);
    assert!(found.not_drawn[0].contains("light"), "{found:?}");
}

#[test]
fn each_thing_that_a_flipbook_cannot_do_is_named() {
    for (statements, expected) in [
        ("c.rgb = 1 - 0.5 * c.rgb", "more than a tint"),
        ("c.a = c.r", "an alpha of its own"),
        ("c *= 0.5 + 0.4 * sin(t)", "with time"),
        ("c.a *= uv.y", "across the quad"),
        ("clip(c.a - 0.5)", "discards"),
        ("c *= tex2D(_Noise, uv)", "samples _Noise too"),
    ] {
        let found = colored(statements);
        assert!(
            found.not_drawn.len() == 1 && found.not_drawn[0].contains(expected),
            "{statements}: {found:?}"
        );
    }
}

#[test]
fn the_colour_sheet_is_picked_over_one_that_only_lights_it() {
    let found = colored("c.rgb *= Light(tex2D(_Noise, cell(uv, floor(t))))");
    assert_eq!(found.texture, "_Sheet");
}
