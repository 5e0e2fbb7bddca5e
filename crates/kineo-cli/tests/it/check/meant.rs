//! What only resembles a fault stays quiet.

use kineo::write::encode_png;
use kineo::{Image, Size};

use super::planted::{drifting, near_the_edge, on_hidden};
use super::{Disc, Verdict, discs, sheet_of, with_frame_5};
use crate::desk::Desk;

#[test]
fn the_sample_fire_is_fine() {
    let desk = Desk::new();
    let fire = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/fire.png");
    desk.write("fire.png", std::fs::read(fire).unwrap());
    desk.check("fire.png --grid 8x8").assert_quiet();
}

#[test]
fn point_sampled_art_has_no_halo_or_mips() {
    Verdict::on(&on_hidden([0; 3]), "--filter nearest").assert_quiet();
    Verdict::on(&near_the_edge(), "--filter nearest").assert_quiet();
}

#[test]
fn outlined_pixel_art_may_fill_its_cells_and_hold_a_pose() {
    let image = Image::from_fn(Size::new(64, 64), |x, y| {
        let (pose, [x, y]) = (x / 32 + y / 16 * 2, [x % 16, y % 16]);
        match (x, y) {
            (_, 0..3) => [0; 4],
            (0 | 15, _) | (_, 3 | 15) => [20, 20, 30, 255],
            _ => [200, ((x + y + pose) % 8 * 30) as u8, 60, 255],
        }
    });
    Verdict::on(&image, "").assert_quiet();
}

#[test]
fn touching_an_edge_or_standing_on_it_is_no_cut() {
    let touching = with_frame_5(Disc { centre: [0.76, 0.5], ..Disc::orbiting(5) });
    let standing = discs(|frame| {
        let disc = Disc::orbiting(frame);
        Disc { centre: [disc.centre[0], disc.centre[1] * 0.5 + 0.65], ..disc }
    });
    for image in [touching, standing] {
        assert_eq!(Verdict::on(&image, "").kinds(), ["bleed"]);
    }
}

#[test]
fn frames_that_fill_their_cells_pass() {
    let waves = sheet_of(256, |frame, [x, y]| {
        let wave = ((x + y + frame as f32 / 16.0) * std::f32::consts::TAU).sin();
        [40, (120.0 + 30.0 * wave) as u8, 200, 255]
    });
    Verdict::on(&waves, "").assert_quiet();
}

#[test]
fn only_a_loop_can_jump() {
    Verdict::on(&drifting(), "--repeat once").assert_quiet();
    Verdict::on(&drifting(), "--repeat ping-pong").assert_quiet();
}

#[test]
fn a_burst_that_fades_out_has_no_loop_and_no_blank() {
    let burst = sheet_of(512, |frame, place| {
        let mut texel = Disc { radius: 0.3 + 0.005 * frame as f32, ..Disc::NONE }.texel(place);
        texel[3] = (u32::from(texel[3]) * 14_u32.saturating_sub(frame) / 14) as u8;
        texel
    });
    Verdict::on(&burst, "").assert_quiet();
    Verdict::on(&burst, "--frames 16").assert_quiet();
}

#[test]
fn ragged_rows_are_separate_animations() {
    let rows = discs(|frame| match frame {
        3 | 6 | 7 | 15 => Disc::NONE,
        _ => Disc { radius: 0.15 + 0.04 * (frame / 4) as f32, ..Disc::orbiting(frame % 4) },
    });
    Verdict::on(&rows, "").assert_quiet();
}

#[test]
fn each_named_clip_loops_by_itself() {
    let desk = Desk::new();
    desk.write("a.png", encode_png(&drifting()));
    let clips =
        "clips.slide = { cells = ['0-7'] }\nclips.stop = { cells = ['8-15'], repeat = 'once' }";
    desk.write("a.kineo.toml", format!("version = 1\nsheet = 'a.png'\ngrid = '4x4'\n{clips}"));
    let verdict = desk.check("a.png");
    assert_eq!(verdict.kinds(), ["loop-jump"]);
    assert_eq!(verdict.finding("loop-jump")["frames"], serde_json::json!([0, 7]));
}

#[test]
fn a_single_picture_has_no_neighbours() {
    let image = near_the_edge().crop([140, 140], Size::new(100, 100));
    Verdict::on(&image, "--grid 1x1").assert_quiet();
}

#[test]
fn the_smallest_and_thinnest_cells_are_measured_like_any() {
    let desk = Desk::new();
    let noise = |x: u32, y: u32| (x * 7919 + y).wrapping_mul(0x9e37_79b9).to_le_bytes();
    desk.write("a.png", encode_png(&Image::from_fn(Size::new(37, 5), noise)));
    for grid in ["37x5", "1x5", "37x1", "2x2 --margin 1 --spacing 1", "3x1 --spacing 9"] {
        for filter in ["linear", "nearest"] {
            desk.check(&format!("a.png --grid {grid} --filter {filter} -o report.png"));
        }
    }
}

#[test]
fn pixel_art_that_joins_up_from_cell_to_cell_passes() {
    let water = sheet_of(64, |frame, [x, y]| {
        let is_wet = y > 0.5 + 0.3 * (x - 0.5).abs() && y < 0.95 || (x * 16.0) as u32 == frame;
        if is_wet { [40, 90, 200, 255] } else { [0; 4] }
    });
    let verdict = Verdict::on(&water, "--filter nearest");
    assert_eq!(verdict.finding("cut")["severity"], "advice");
    assert!(verdict.passed);
}

#[test]
fn enlarged_pixel_art_is_still_point_sampled() {
    let image = sheet_of(256, |frame, place| {
        let block = place.map(|it| ((it * 16.0).floor() + 0.5) / 16.0);
        if Disc::orbiting(frame).texel(block)[3] > 0 { [255; 4] } else { [0; 4] }
    });
    Verdict::on(&image, "").assert_quiet();
}
