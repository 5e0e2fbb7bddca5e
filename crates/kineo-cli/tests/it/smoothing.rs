//! `pack --motion`, `--retime` and `--loop`, judged by what then plays.

use kineo::write::encode_png;
use kineo::{Color, Image, Size};
use serde_json::Value;

use crate::desk::{Desk, assert_refused, notes};

/// Not square, so that a mix-up of the axes shows.
const CELL: Size = Size::new(64, 48);

/// A mottled puff whose centre is at `place`, in texels.
fn puff([left, top]: [f32; 2], x: u32, y: u32) -> [u8; 4] {
    let (x, y) = (x as f32 - left, y as f32 - top);
    let mottle = 0.6 + 0.2 * (0.7 * x + 0.3 * y).sin() + 0.2 * (0.5 * y - 0.4 * x).sin();
    Color([mottle, 0.5 * mottle, 0.2, (13.0 - x.hypot(y)) / 5.0]).to_bytes()
}

fn drifting(time: f32) -> [f32; 2] {
    [18.0 + time, 30.0 - 0.5 * time]
}

fn circling(time: f32) -> [f32; 2] {
    let (sine, cosine) = (time * std::f32::consts::TAU / 24.0).sin_cos();
    [32.0 + 5.0 * cosine, 24.0 + 5.0 * sine]
}

/// `in.png`: 24 frames of the puff on a 6x4 grid, one a second.
fn with_puff(path: impl Fn(f32) -> [f32; 2]) -> Desk {
    let desk = Desk::new();
    let sheet = Image::from_fn(Size::new(6 * CELL.width, 4 * CELL.height), |x, y| {
        let frame = y / CELL.height * 6 + x / CELL.width;
        puff(path(frame as f32), x % CELL.width, y % CELL.height)
    });
    desk.write("in.png", encode_png(&sheet));
    desk.write("in.kineo.toml", "version = 1\nsheet = 'in.png'\ngrid = '6x4'\nfps = 1");
    desk
}

/// Premultiplied channels of each frame that is rendered.
fn frames(desk: &Desk, arguments: &str) -> Vec<Vec<f32>> {
    let raw = desk.succeed(&format!("render {arguments} -o -")).stdout;
    raw.chunks(4 * CELL.area()).map(|frame| premultiplied(frame.as_chunks().0)).collect()
}

fn premultiplied(texels: &[[u8; 4]]) -> Vec<f32> {
    let each = |&[red, green, blue, alpha]: &[u8; 4]| {
        [red, green, blue, 255].map(|channel| f32::from(channel) * f32::from(alpha) / 255.0)
    };
    texels.iter().flat_map(each).collect()
}

fn truth(place: [f32; 2]) -> Vec<f32> {
    premultiplied(Image::from_fn(CELL, |x, y| puff(place, x, y)).pixels())
}

/// The root mean square, in 255ths.
fn distance(one: &[f32], other: &[f32]) -> f32 {
    let squares = one.iter().zip(other).map(|(one, other)| (one - other).powi(2));
    (squares.sum::<f32>() / one.len() as f32).sqrt()
}

fn info(desk: &Desk, input: &str) -> Value {
    serde_json::from_slice(&desk.succeed(&format!("info {input} --json")).stdout).unwrap()
}

#[test]
fn baked_vectors_play_moments_that_no_frame_showed_across_rows_and_the_seam() {
    let desk = with_puff(circling);
    let output = desk.succeed("pack in.png --every 3 --motion --layout 3x3 -o out.png");
    assert!(notes(&output).contains("a cross-fade gives") && notes(&output).contains("saves"));
    let worst = |flags: &str| {
        let played = frames(&desk, &format!("out.png --rate 2{flags}"));
        assert_eq!(played.len(), 48);
        let misses = (0..48).map(|at| distance(&played[at], &truth(circling(at as f32 / 2.0))));
        misses.fold(0.0, f32::max)
    };
    let [motion, crossfade] = ["", " --interpolation crossfade"].map(worst);
    assert!(motion < crossfade / 2.0, "{motion} against {crossfade}");
}

#[test]
fn vectors_go_through_a_repack_that_trims_and_pads() {
    let desk = with_puff(drifting);
    desk.succeed("pack in.png --every 4 --motion --repeat once -o out.png");
    let output = desk.succeed("pack out.png --trim --pad 4 -o again.png");
    assert!(notes(&output).contains("the input's motion vectors"));
    let halfway = |input: &str| {
        let raw = desk.succeed(&format!("render {input} --time 10 -o -")).stdout;
        raw.chunks(4).filter(|texel| texel[3] > 250).count()
    };
    // A cross-fade has a smaller solid core than the puff, and right vectors don't.
    let [moved, faded] = ["again.png", "again.png --interpolation crossfade"].map(halfway);
    let solid = truth(drifting(10.0)).chunks(4).filter(|texel| texel[3] > 250.0).count();
    assert!(moved.abs_diff(solid) < faded.abs_diff(solid) / 3, "{moved}, {faded}, {solid}");
}

#[test]
fn retiming_gives_the_count_asked_for_in_the_same_time_along_the_motion() {
    let desk = with_puff(circling);
    for count in [7, 60] {
        desk.succeed(&format!("pack in.png --retime {count} -o out.png"));
        let fps = info(&desk, "out.png")["fps"].as_f64().unwrap();
        assert!((f64::from(count) / fps - 24.0).abs() < 1e-4, "{fps}");
        let played = frames(&desk, "out.png");
        assert_eq!(played.len(), count as usize);
        for (at, frame) in played.iter().enumerate() {
            let miss = distance(frame, &truth(circling(at as f32 * 24.0 / count as f32)));
            assert!(miss < 1.0, "frame {at} of {count}: {miss}");
        }
    }
}

#[test]
fn retiming_holds_a_frame_before_a_hard_cut() {
    let desk = with_puff(drifting);
    desk.succeed("pack in.png --retime 72 -o out.png");
    let played = frames(&desk, "out.png");
    assert!(played[66] != played[67] && played[69] == played[70] && played[69] == played[71]);
}

#[test]
fn a_loop_has_no_jump_and_no_dip() {
    let desk = with_puff(|time| [26.0 + 0.4 * time, circling(1.5 * time)[1]]);
    let output = desk.succeed("pack in.png --loop -o out.png");
    assert!(notes(&output).contains("a typical step is"));
    let steps = |played: &[Vec<f32>]| -> Vec<f32> {
        let nexts = played.iter().cycle().skip(1);
        played.iter().zip(nexts).map(|(one, next)| distance(one, next)).collect()
    };
    let [before, after] = ["in.png", "out.png"].map(|input| frames(&desk, input));
    let largest = |steps: &[f32]| steps.iter().copied().fold(0.0, f32::max);
    let usual = largest(&steps(&before)[..23]);
    assert!(steps(&before)[23] > 2.0 * usual && largest(&steps(&after)) < 1.3 * usual);
    let mass = |frame: &Vec<f32>| frame.iter().sum::<f32>();
    let peak = |frame: &Vec<f32>| frame.chunks(4).filter(|texel| texel[3] > 240.0).count() as f32;
    for frame in &after {
        assert!((mass(frame) / mass(&before[0]) - 1.0).abs() < 0.05);
        assert!(peak(frame) > 0.85 * peak(&before[0]));
    }
}

#[test]
fn a_clip_that_already_loops_is_left_whole() {
    let desk = with_puff(circling);
    desk.succeed("pack in.png --loop -o out.png");
    assert_eq!(frames(&desk, "out.png"), frames(&desk, "in.png"));
}

#[test]
fn one_frame_and_identical_or_empty_ones_and_a_cut_come_through() {
    let desk = Desk::new();
    desk.numbered_sheet("empty.png", [4, 2], 0);
    desk.numbered_sheet("cut.png", [4, 2], 4);
    let inputs = [
        "fire_4x1.png --grid 4x1 --frames 1",
        "fire_4x1.png --grid 4x1 --cells 1,1,1,1,1",
        "empty.png --grid 4x2 --frames 8",
        "cut.png --grid 4x2 --frames 8",
    ];
    for input in inputs {
        for flags in ["--motion", "--retime 5", "--loop", "--loop --retime 6 --every 2 --motion"] {
            let output = desk.succeed(&format!("pack {input} {flags} --force -o out.png"));
            let text = format!("{}{}", notes(&output), notes(&desk.succeed("info out.png")));
            assert!(!text.contains("NaN") && !text.contains("inf"), "{input} {flags}: {text}");
        }
    }
}

#[test]
fn a_persons_motion_sheet_and_a_step_past_the_frames_are_refused() {
    let desk = with_puff(drifting);
    let output = desk.run("pack in.png --every 25 --motion -o out.png");
    assert!(notes(&output).contains("25 is more than the frames"), "{}", notes(&output));
    desk.numbered_sheet("out_motion.png", [1, 1], 1);
    let output = desk.run("pack in.png --every 4 --motion -o out.png");
    assert_refused(&output, 1, "out_motion.png: this isn't a motion sheet that pack wrote");
    assert!(!desk.path("out.png").exists());
}

#[test]
fn packing_again_without_vectors_drops_their_key_and_keeps_edits() {
    let desk = with_puff(drifting);
    desk.succeed("pack in.png --every 4 --motion -o out.png");
    desk.write(
        "out.kineo.toml",
        [b"tint = '#ff8000'\n".into(), desk.read("out.kineo.toml")].concat(),
    );
    desk.succeed("pack in.png --every 2 --motion -o out.png");
    desk.succeed("pack in.png --retime 10 -o out.png");
    assert_eq!(info(&desk, "out.png")["interpolation"], "none");
    assert!(str::from_utf8(&desk.read("out.kineo.toml")).unwrap().contains("#ff8000"));
}
