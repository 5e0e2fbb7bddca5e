//! What is no flipbook, or can't be followed, is refused with its cause.

use super::*;

#[track_caller]
fn assert_refused(code: &str, expected: &str) {
    let error = recovered_with(code, &[]).map(|found| summary(&found)).expect_err(code);
    assert!(error.message.contains(expected), "{error}, in:\n{code}");
}

#[test]
fn what_is_no_flipbook_is_refused() {
    for (coordinates, expected) in [
        ("uv", "no flipbook"),
        ("uv + t", "smoothly"),
        ("uv + _Time.x * 0.01", "smoothly"),
        ("cell(uv, floor(t)) + 0.01 * sin(t)", "smoothly"),
        ("cell(uv, 3)", "must drive the frame"),
        ("cell(uv, floor(t)) / _Zero", "divide by zero"),
        ("cell(uv.yx, floor(t))", "not as a flipbook's do"),
        ("cell(uv * uv, floor(t))", "not as a flipbook's do"),
        ("cell(uv, floor(t + 2 * uv.x))", "not as a flipbook's do"),
        ("cell(uv, floor(t * t))", "not as a flipbook's do"),
        ("cell(uv, floor(12 * frac(sin(floor(t)) * 4375.5453)))", "not as a flipbook's do"),
        ("float2((uv.x + floor(t) % 5) * 100 / 512, uv.y)", "a whole number of cells"),
    ] {
        assert_refused(&pass("", &format!("return tex2D(_Sheet, {coordinates});")), expected);
    }
    assert_refused(&pass("", "return tex2D(_Blank, uv);"), "samples no texture");
}

#[test]
fn a_coordinate_in_doubt_is_refused_with_its_line() {
    for (statements, expected) in [
        ("n += _Frame", "line 6: its UVs depend on `_Frame`, which is no property"),
        ("n += Mystery(1)", "line 6: its UVs depend on `Mystery`"),
        ("Mystery(uv)", "line 6: its UVs depend on `Mystery`"),
        ("n = n @ 2", "line 6: its UVs depend on this statement"),
        ("uv += 0.1 * tex2D(_Noise, uv).xy", "a sample of `_Noise`"),
        ("uv += i.pos.xy", "SV_POSITION0"),
        ("if (Mystery()) n += 1", "`Mystery`"),
        ("n = Mystery() ? n : 0", "`Mystery`"),
        ("n = early(n)", "`Mystery`"),
        ("for (int j = 0; j < Mystery(); j++) n += j", "`Mystery`"),
        ("for (int j = 0; j < 3; j++) { if (Mystery()) break; n += 4; }", "`Mystery`"),
        ("if (Mystery()) set(n)", "`Mystery`"),
    ] {
        let declarations = "float _Frame; float early(float n) { if (Mystery()) return 0; return n; } void set(out float n) { n = 0; }";
        assert_refused(&counting(declarations, statements), expected);
    }
}

#[test]
fn evaluation_has_limits() {
    let doubling: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    for (declarations, statements, expected) in [
        ("", "while (true) n++", "limit on steps"),
        ("float f(float a) { return f(a); }", "n = f(n)", "limit on steps or depth"),
        ("struct S { S inner[4096]; };", "S s", "limit on steps or depth"),
        ("static float a = b, b = a;", "n = a", "limit on steps or depth"),
        ("#include \"Self.cginc\"", "", "limit of 256 includes"),
        (&doubling, "M39", "macros are past the limit"),
        ("", &format!("n = {}n{}", "(".repeat(50_000), ")".repeat(50_000)), "can't read"),
        ("", &format!("n = n{}", " + 0".repeat(50_000)), "can't read"),
    ] {
        assert_refused(&counting(declarations, statements), expected);
    }
}
