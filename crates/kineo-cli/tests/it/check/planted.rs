//! One fault at a time in a clean sheet is found, in its frame, and nothing else is.

use kineo::Image;
use kineo::write::encode_png;
use serde_json::json;

use super::{Disc, Verdict, discs, sheet_of, with_frame_5};
use crate::desk::Desk;

pub(super) fn near_the_edge() -> Image {
    with_frame_5(Disc { centre: [0.74, 0.5], ..Disc::orbiting(5) })
}

pub(super) fn on_hidden(color: [u8; 3]) -> Image {
    discs(|frame| Disc { hidden: Some(color), ..Disc::orbiting(frame) })
}

pub(super) fn premultiplied() -> Image {
    sheet_of(512, |frame, place| {
        let [red, green, blue, alpha] = Disc::orbiting(frame).texel(place);
        let scale = |channel: u8| (u16::from(channel) * u16::from(alpha) / 255) as u8;
        [scale(red), scale(green), scale(blue), alpha]
    })
}

pub(super) fn clean(side: u32) -> Image {
    sheet_of(side, |frame, place| Disc::orbiting(frame).texel(place))
}

pub(super) fn drifting() -> Image {
    discs(|frame| Disc { centre: [0.35 + 0.02 * frame as f32, 0.5], ..Disc::orbiting(0) })
}

pub(super) fn tiny() -> Image {
    sheet_of(512, |frame, place| Disc::orbiting(frame).texel(place.map(|it| it * 3.0 - 1.0)))
}

pub(super) fn flat_colors(side: u32) -> Image {
    sheet_of(side, |frame, _| [(frame % 2 * 255) as u8, frame as u8 * 16, 40, 255])
}

pub(super) fn over_black(mut image: Image) -> Image {
    for texel in image.pixels_mut() {
        let scale = |channel: u8| (u16::from(channel) * u16::from(texel[3]) / 255) as u8;
        *texel = [scale(texel[0]), scale(texel[1]), scale(texel[2]), 255];
    }
    image
}

#[track_caller]
fn assert_only(image: &Image, kind: &str, frames: &[u32], passes: bool) -> f64 {
    let verdict = Verdict::on(image, "");
    assert_eq!((verdict.kinds(), verdict.passed), (vec![kind], passes), "{:?}", verdict.findings);
    assert_eq!(verdict.finding(kind)["frames"], json!(frames));
    verdict.finding(kind)["figure"].as_f64().unwrap()
}

#[test]
fn the_clean_sheet_is_quiet_at_any_size_and_on_black() {
    for side in [128, 256, 512, 1024] {
        Verdict::on(&clean(side), "").assert_quiet();
    }
    Verdict::on(&over_black(clean(512)), "").assert_quiet();
}

#[test]
fn content_cut_by_any_edge_fails() {
    for centre in [[0.9, 0.5], [0.1, 0.5], [0.5, 0.1], [0.5, 0.9]] {
        let image = with_frame_5(Disc { centre, ..Disc::orbiting(5) });
        for image in [over_black(image.clone()), image] {
            let verdict = Verdict::on(&image, "");
            let cut = verdict.finding("cut");
            assert_eq!((&cut["frames"], &cut["severity"]), (&json!([5]), &json!("fault")));
        }
    }
}

#[test]
fn a_cut_in_point_sampled_art_fails_too() {
    let image = with_frame_5(Disc { centre: [0.9, 0.5], ..Disc::orbiting(5) });
    let verdict = Verdict::on(&image, "--filter nearest");
    assert_eq!((verdict.kinds(), verdict.passed), (vec!["cut"], false));
}

#[test]
fn content_near_an_edge_bleeds_in_a_mip() {
    assert_only(&near_the_edge(), "bleed", &[5], false);
    assert_only(&over_black(near_the_edge()), "bleed", &[5], false);
}

#[test]
fn the_figure_for_bleeding_is_what_the_mip_shows() {
    // Half of an 8-texel mip texel is covered, and a sample on the edge takes half of that.
    let image = sheet_of(512, |frame, place @ [x, y]| {
        let is_bar = frame == 5 && (120.0..124.0).contains(&(x * 128.0)) && (y - 0.5).abs() < 0.2;
        if is_bar { [255, 150, 90, 255] } else { Disc::orbiting(frame).texel(place) }
    });
    assert_eq!(assert_only(&image, "bleed", &[5], false), 255.0 / 4.0);
}

#[test]
fn opaque_cells_of_clashing_colours_bleed() {
    let verdict = Verdict::on(&flat_colors(512), "--repeat once");
    assert_eq!((verdict.kinds(), verdict.passed), (vec!["bleed"], false));
}

#[test]
fn a_strange_colour_under_transparent_texels_is_a_halo() {
    let all: Vec<u32> = (0..16).collect();
    for color in [[0, 0, 0], [255, 255, 255], [255, 0, 255]] {
        assert_only(&on_hidden(color), "halo", &all, false);
    }
    assert_only(
        &with_frame_5(Disc { hidden: Some([0; 3]), ..Disc::orbiting(5) }),
        "halo",
        &[5],
        false,
    );
    assert_only(&premultiplied(), "halo", &all, false);
    Verdict::on(&premultiplied(), "--alpha premultiplied").assert_quiet();
}

#[test]
fn plain_shapes_with_hard_edges_are_not_taken_for_pixel_art() {
    let image =
        sheet_of(
            256,
            |frame, place| {
                if Disc::orbiting(frame).texel(place)[3] > 0 { [255; 4] } else { [0; 4] }
            },
        );
    assert_only(&image, "halo", &(0..16).collect::<Vec<_>>(), false);
}

#[test]
fn a_grid_that_does_not_divide_is_advice_unless_it_is_point_sampled() {
    assert_eq!(assert_only(&clean(514), "uneven-grid", &[], true), 2.0);
    assert!(!Verdict::on(&clean(514), "--filter nearest").passed);
}

#[test]
fn an_empty_frame_fails_even_at_the_end_of_a_row() {
    for blank in [5, 7] {
        let image = discs(|frame| if frame == blank { Disc::NONE } else { Disc::orbiting(frame) });
        assert_only(&image, "empty", &[blank], false);
    }
}

#[test]
fn a_blank_that_is_told_to_play_at_the_end_is_advice() {
    let image = discs(|frame| if frame == 15 { Disc::NONE } else { Disc::orbiting(frame) });
    let verdict = Verdict::on(&image, "--frames 16");
    assert_eq!((verdict.kinds(), verdict.passed), (vec!["empty"], true));
}

#[test]
fn a_duplicate_is_advice() {
    assert_only(&with_frame_5(Disc::orbiting(4)), "duplicate", &[5], true);
    assert_only(&with_frame_5(Disc::orbiting(1)), "duplicate", &[5], true);
    assert_only(&discs(|frame| Disc::orbiting(frame % 15)), "duplicate", &[15], true);
}

#[test]
fn a_jump_at_the_loop_is_advice() {
    assert!(assert_only(&drifting(), "loop-jump", &[0, 15], true) > 10.0);
    let growing = discs(|frame| Disc { radius: 0.15 + 0.015 * frame as f32, ..Disc::NONE });
    assert_only(&growing, "loop-jump", &[0, 15], true);
}

#[test]
fn wide_rims_and_spare_cells_are_waste() {
    assert!(assert_only(&tiny(), "waste", &[], true) > 90.0);
    let few = discs(|frame| if frame < 4 { Disc::orbiting(frame * 4) } else { Disc::NONE });
    assert_eq!(assert_only(&few, "waste", &[], true), 75.0);
}

#[test]
fn a_name_that_the_pixels_contradict_is_advice() {
    let desk = Desk::new();
    for name in ["a_4x4.png", "a_3x5.png"] {
        desk.write(name, encode_png(&clean(480)));
    }
    desk.check("a_4x4.png").assert_quiet();
    let verdict = desk.check("a_3x5.png");
    assert_eq!((verdict.kinds(), verdict.passed), (vec!["wrong-name"], true));
    let message = verdict.finding("wrong-name")["message"].as_str().unwrap();
    assert_eq!(message, "the name stands for a grid of 3x5, but the pixels show 4x4");
}
