//! `kineo pack`, from its flags to what plays.

use kineo::write::encode_png;
use kineo::{Image, Size};
use serde_json::{Value, json};

use crate::desk::{Desk, assert_refused, notes};

/// A desk with eight frames of 32x32, in which a soft bar of 16x8 changes colour.
fn with_frames() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("frames")).unwrap();
    for number in 0..8 {
        let frame = Image::from_fn(Size::new(32, 32), |x, y| {
            let is_inside = (4..20).contains(&x) && (8..16).contains(&y);
            if is_inside { [number * 30, x as u8, 0, 100 + y as u8] } else { [0; 4] }
        });
        desk.write(&format!("frames/f{number}.png"), encode_png(&frame));
    }
    desk
}

#[test]
fn a_padded_sheet_in_any_format_renders_as_its_input_does() {
    let desk = with_frames();
    let render = |input| desk.succeed(&format!("render {input} --background #345 -o -")).stdout;
    for sheet in ["a.png", "b.tga", "c.webp"] {
        desk.succeed(&format!("pack frames --pad 3 --pot -o {sheet}"));
        assert!(render(sheet) == render("frames"), "{sheet}");
    }
}

/// The fields of `info` that say how an input plays.
fn timing(desk: &Desk, input: &str) -> Value {
    let info = desk.succeed(&format!("info {input} --json")).stdout;
    let info: Value = serde_json::from_slice(&info).unwrap();
    ["cells", "durations", "repeat", "plays", "clips"].map(|name| info[name].clone()).into()
}

#[test]
fn animations_videos_and_atlases_keep_their_frames_timing_and_clips() {
    let desk = with_frames();
    let uneven = "--durations 20,40,60,80,100,120,140,500 --repeat once";
    desk.succeed(&format!("render frames {uneven} -o a.gif -o a.apng -o a.webp"));
    desk.succeed("render frames --fps 25 -o a.mp4 -o a.webm");
    let frame =
        |x, duration| json!({ "frame": { "x": x, "y": 0, "w": 4, "h": 4 }, "duration": duration });
    let tag = json!({ "name": "bob", "from": 1, "to": 2, "direction": "pingpong" });
    let meta = json!({ "image": "fire_4x1.png", "frameTags": [tag] });
    let frames = [frame(12, 50), frame(0, 70), frame(4, 900)];
    desk.write("a.json", json!({ "frames": frames, "meta": meta }).to_string());

    let render = |input| desk.succeed(&format!("render {input} --background #345 -o -")).stdout;
    for input in ["a.gif", "a.apng", "a.webp", "a.mp4", "a.webm", "a.json"] {
        desk.succeed(&format!("pack {input} --pad 2 -o out.png"));
        assert_eq!(timing(&desk, "out.png"), timing(&desk, input), "{input}");
        assert!(render("out.png") == render(input), "{input}");
    }
    assert_eq!(timing(&desk, "out.png")[4]["bob"]["durations"], json!([70.0, 900.0]));
}

#[test]
fn the_summary_says_what_was_done() {
    let desk = with_frames();
    let command =
        "pack frames --fps 20 --every 2 --trim --cell 12x8 --pad 2 --layout 4x1 -o out.tga";
    desk.succeed(command);
    desk.write(
        "out.kineo.toml",
        [desk.read("out.kineo.toml"), b"repeat = 'once'".to_vec()].concat(),
    );
    let output = desk.succeed(command);
    assert!(output.stdout.is_empty());
    assert_eq!(
        Vec::from_iter(notes(&output).lines()),
        [
            "out.tga: 48x8, 4 frames of 8x4 on a 4x1 grid, 1.57 kB",
            "  kept 4 of 8 frames, and the length",
            "  trimmed 32x32 to 16x8, which saves 87.5% of the area",
            "  resampled 16x8 to 8x4",
            "  margin 2,2 and spacing 4,0",
            "out.kineo.toml: 0.4 s at 10 fps, linear filter, with your repeat",
        ]
    );
}

#[test]
fn a_list_of_frames_is_packed_in_its_order() {
    let desk = with_frames();
    desk.succeed("pack frames/f5.png frames/f1.png frames/f3.png -o out.png");
    let frames = desk.succeed("render out.png -o -").stdout;
    let reds: Vec<u8> = frames.chunks(32 * 32 * 4).map(|frame| frame[(8 * 32 + 4) * 4]).collect();
    assert_eq!(reds, [150, 30, 90]);
}

#[test]
fn bad_input_gets_one_line_and_nothing_is_written() {
    let desk = with_frames();
    let noise = |x: u32, y: u32| {
        ((x * 97 + y).wrapping_mul(0x9e37_79b9).rotate_left(13) | 0xff << 24).to_le_bytes()
    };
    desk.write("cells_37x45.png", encode_png(&Image::from_fn(Size::new(185, 180), noise)));
    let before = desk.names();
    for (arguments, code, expected) in [
        ("frames -o a.gif", 2, "a.gif: a sheet's name must end in .png, .tga or .webp"),
        ("frames -o a.png --every 0", 2, "--every: \"0\" is not a step"),
        ("frames -o a.png --pad -1", 2, "--pad: \"-1\" is not a number of texels"),
        ("frames -o a.png --size 1000 --pot", 2, "--size 1000x1000 isn't a power of two"),
        ("frames -o a.png --every 9", 1, "frames: --every: 9 is more than the frames; give 1 to 8"),
        ("frames -o a.png --layout 2x2", 1, "frames: --layout: 2x2 has no room for 8 frames"),
        ("frames -o a.png --size 32 --pad 8", 1, "frames: --size: 32x32 leaves no room"),
        ("frames -o a.webp --layout 600x1", 1, "a.webp: 19200x32 is past WebP's limit"),
        ("frames -o fire_4x1.png", 1, "fire_4x1.png: this isn't a sheet that pack wrote"),
        (
            "fire_4x1.png --grid 4x1 -o fire_4x1.png --force",
            1,
            "fire_4x1.png: this would replace an input",
        ),
        ("cells_37x45.png -o a.png", 1, "cells_37x45.png: the grid isn't certain"),
        ("scene.toml -o a.png", 1, "scene.toml: this is a scene; `kineo render` it"),
    ] {
        assert_refused(&desk.run(&format!("pack {arguments}")), code, expected);
        assert_eq!(desk.names(), before);
    }
}
