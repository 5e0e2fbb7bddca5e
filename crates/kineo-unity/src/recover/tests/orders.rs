//! Grids, orders, rates and placements.

use kineo_core::{Pace, Repeat, Time, Wrap};

use super::*;

#[test]
fn each_order_and_rate_is_found() {
    for (statements, expected) in [
        ("", PLAIN),
        ("n = floor(_Time.x * 200)", PLAIN),
        ("n = floor(_Time.z * 5)", PLAIN),
        ("n = floor(_Time * 200)", PLAIN),
        ("n = floor(t + 0.00001)", PLAIN),
        ("n = floor(fmod(t, 1.2e10))", PLAIN),
        ("n = floor(t - 0.0001) + 12", PLAIN),
        ("n = floor(_Time.w * 7.3) % 3", "4x3 at 21.9: 0 1 2"),
        ("n = floor(_Time.y / 3) % 2", "4x3 at 0.3333333333333333: 0 1"),
        ("n = ceil(t) % 4", "4x3 at 10: 1 2 3 0"),
        ("n = n % 3 * 4 + floor(n / 3) % 4", "4x3 at 10: 0 4 8 1 5 9 2 6 10 3 7 11"),
        ("n = 4 + n % 4", "4x3 at 10: 4 5 6 7"),
        ("n = 2 * (n % 2)", "4x3 at 10: 0 2"),
        ("n = 4 - (n + 2) % 5", "4x3 at 10: 2 1 0 4 3"),
        ("n = 3 - abs(n % 6 - 3)", "4x3 at 10: 0 1 2 3 2 1"),
        ("n = 3 - abs((n + 4) % 6 - 3)", "4x3 at 10: 2 1 0 1 2 3"),
        ("n = min(n % 8, 7 - n % 8)", "4x3 at 10: 0 1 2 3 3 2 1 0"),
    ] {
        assert_eq!(summary(&recovered(&counting("", statements))), expected, "{statements}");
    }
}

#[test]
fn a_row_that_repeats_many_times_before_the_next_is_one_long_cycle() {
    let found = recovered(&counting("", "n = n % 4 + 4 * floor(n / 200)"));
    assert_eq!((found.clip.cells.len(), found.clip.cells[201]), (600, 5));
}

#[test]
fn a_clip_is_said_in_the_plainest_terms() {
    let clip = |statements| recovered(&counting("", statements)).clip;
    let late = clip("n += 8");
    assert_eq!((late.cells, late.start), ((0..12).collect(), Some(8)));
    let backward = clip("n = 11 - n % 12");
    assert_eq!((backward.cells, backward.start, backward.reverse), ((0..12).collect(), None, true));
    assert_eq!(clip("n = 3 - abs(n % 6 - 3)").repeat, Repeat::PingPong);
    let once = clip("n = min(n, 4)");
    assert_eq!((once.cells, once.repeat), ((0..5).collect(), Repeat::Once));
}

#[test]
fn a_pause_between_loops_becomes_durations() {
    let found = recovered(&counting("", "n = min(floor(t % 12.5), 2)"));
    assert_eq!(found.clip.pace, Pace::Durations([100, 100, 1050].map(Time::from_millis).into()));
}

#[test]
fn rounding_keeps_the_rate_and_reports_its_phase() {
    let found = recovered(&counting("", "n = round(t)"));
    assert_eq!(summary(&found), PLAIN);
    assert!((found.phase - 0.5).abs() < 1e-6);
}

#[test]
fn a_reciprocal_that_rounds_down_picks_no_wrong_cell() {
    let body = "float n = floor(t), row = floor(n * (1.0 / 49));
        return tex2D(_Sheet, (uv + float2(n - row * 49, 1 - row)) / float2(49, 2));";
    let found = recovered(&pass("", body));
    assert_eq!((found.clip.cells, found.clip.start), ((0..98).collect(), None));
}

#[test]
fn tiling_and_offset_come_out_in_cells_with_their_wrap() {
    let placed = |body: &str, placing| {
        let found = recovered_with(&pass("", body), &[("_Sheet_ST", placing)]).unwrap();
        assert_eq!(summary(&found), PLAIN);
        (found.tiling, found.offset, found.wrap)
    };
    let (open, repeated) = (
        "return tex2D(_Sheet, cell(uv, floor(t)));",
        "return tex2D(_Sheet, cell(frac(uv), floor(t)));",
    );
    assert_eq!(placed(open, [2.0, 3.0, 0.25, 0.5]), ([2.0, 3.0], [0.25, 0.5], Wrap::Sheet));
    assert_eq!(placed(open, [-1.0, 0.5, 1.0, 0.0]), ([-1.0, 0.5], [1.0, 0.0], Wrap::Cell));
    assert_eq!(placed(repeated, [2.0, 3.0, 0.25, 0.0]), ([2.0, 3.0], [0.25, 0.0], Wrap::Cell));
    let by_material = "return tex2D(_Sheet, uv + float2(floor(t) / 4, -floor(t / 4) / 3));";
    assert_eq!(
        placed(by_material, [0.25, 1.0 / 3.0, 0.0, 2.0 / 3.0]),
        ([1.0; 2], [0.0; 2], Wrap::Cell)
    );
}

#[test]
fn uvs_that_never_return_are_measured() {
    let body = "half2 at = uv + half2(floor(t) % 4, -floor(t / 4)); return tex2D(_Sheet, at / float2(4, 5));";
    let found = recovered(&pass("", body));
    assert_eq!((found.leaves_unit_square, found.grows_in_half), ([false, true], true));
    assert!(found.growth[0] == 0.0 && (found.growth[1] - 0.5).abs() < 1e-6, "{found:?}");
    let bounded = recovered(&counting("", ""));
    assert_eq!((bounded.leaves_unit_square, bounded.growth), ([false; 2], [0.0; 2]));
}

#[test]
fn a_cross_fade_is_known_whichever_frame_it_reads_first() {
    let body = "float4 next = tex2D(_Sheet, cell(uv, floor(t) + 1)), now = tex2D(_Sheet, cell(uv, floor(t)));
        return lerp(now, next, frac(t));";
    let found = recovered(&pass("", body));
    assert_eq!((summary(&found).as_str(), found.crossfades), (PLAIN, true));
    assert!(found.phase < 1e-6 && found.not_drawn.is_empty(), "{found:?}");
}
