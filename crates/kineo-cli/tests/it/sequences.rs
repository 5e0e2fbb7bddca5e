//! Loose frames, animations, videos and atlases on the command line.

use std::fs;

use serde_json::{Value, json};

use crate::desk::{CELL, Desk, assert_refused, notes};

/// A desk with four frames in `in/`.
fn with_frames() -> Desk {
    let desk = Desk::new();
    desk.succeed("render fire_4x1.png --grid 4x1 -o in/");
    desk
}

/// The red of each raw frame.
fn reds(desk: &Desk, input: &str) -> Vec<u8> {
    let raw = desk.succeed(&format!("render {input} -o -")).stdout;
    raw.chunks((CELL * CELL * 4) as usize).map(|frame| frame[0]).collect()
}

#[test]
fn a_folder_a_pattern_and_a_list_all_render() {
    let desk = with_frames();
    assert_eq!(reds(&desk, "in"), [0, 1, 2, 3]);
    assert_eq!(reds(&desk, "in/frame_%04d.png --reverse"), [3, 2, 1, 0]);
    assert_eq!(reds(&desk, "in/frame_0002.png in/frame_0000.png"), [2, 0]);
}

#[test]
fn info_describes_a_sequence_and_names_what_it_left_out() {
    let desk = with_frames();
    desk.succeed("render in --fps 20 -o a.apng -o a.webp");
    desk.numbered_sheet("in/preview.png", [2, 2], 4);
    let list = "--sequence in/frame_0000.png in/frame_0001.png in/frame_0002.png in/frame_0003.png";
    for (input, format, fps) in [
        ("in", "frames", 30.0),
        (list, "frames", 30.0),
        ("a.apng", "apng", 20.0),
        ("a.webp", "webp", 20.0),
    ] {
        let output = desk.succeed(&format!("info {input} --json"));
        let object: Value = serde_json::from_slice(&output.stdout).unwrap();
        let names = "kind format columns rows frames fps cells grid_source confident".split(' ');
        let found: Value = names.map(|name| object[name].clone()).collect();
        assert_eq!(found, json!(["sequence", format, 4, 1, 4, fps, [0, 1, 2, 3], "file", true]));
    }
    let text = String::from_utf8(desk.succeed("info in").stdout).unwrap();
    assert!(text.contains("4 frames of 4x4") && text.contains("left out  preview.png"), "{text}");
    assert!(notes(&desk.succeed("render in -o b.gif")).contains("in: left out preview.png"));
}

#[test]
fn no_file_that_was_read_is_replaced() {
    let desk = with_frames();
    desk.succeed("render in -o a.apng");
    let frames = r#""frames": [{"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}]"#;
    desk.write("a.json", format!(r#"{{{frames}, "meta": {{"image": "fire_4x1.png"}}}}"#));
    for (input, output) in [
        ("in", "in/"),
        ("in --time 0", "in/frame_0002.png"),
        ("a.apng", "a.apng"),
        ("a.json --time 0", "fire_4x1.png"),
    ] {
        let refused = desk.run(&format!("render {input} --force -o {output}"));
        assert_refused(&refused, 1, &format!("{output}: this would replace an input"));
    }
}

#[test]
fn a_gap_writes_nothing() {
    let desk = with_frames();
    fs::remove_file(desk.path("in/frame_0001.png")).unwrap();
    let before = desk.names();
    assert_refused(&desk.run("render in -o a.gif"), 1, "in/frame_0001.png: this frame is missing");
    assert_eq!(desk.names(), before);
}

#[cfg(unix)]
#[test]
fn a_videos_name_is_never_an_option_or_a_protocol() {
    let desk = with_frames();
    desk.succeed("render in --scale 4 -o a.webm");
    for name in ["-version.webm", "pipe:0", "concat:a.webm|a.webm", "%d.webm"] {
        desk.write(name, desk.read("a.webm"));
        let raw = desk.succeed(&format!("render -o - -- {name}")).stdout;
        assert_eq!(raw.len(), 4 * 16 * 16 * 4, "{name}");
    }
    let without_ffmpeg = desk.command("info a.webm").env("PATH", "").output().unwrap();
    assert_refused(&without_ffmpeg, 1, "a.webm: video needs ffmpeg on the PATH");
}
