//! Cross-fades and motion vectors on the command line.

use kineo::write::encode_png;
use kineo::{Image, Size};
use serde_json::{Value, json};

use crate::desk::{Desk, assert_refused};

/// The bytes of a frame of `art/bar.png`.
const FRAME: usize = 8 * 4;

/// In `art/`, a white texel that goes 2 to the right in each of three frames of 8×1, with its vectors.
fn with_bar() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("art")).unwrap();
    let bar = Image::from_fn(Size::new(24, 1), |x, _| [if x % 10 == 1 { 255 } else { 0 }; 4]);
    desk.write("art/bar.png", encode_png(&bar));
    let vectors = Image::from_fn(Size::new(12, 1), |_, _| [255, 128, 0, 255]);
    desk.write("art/vectors.png", encode_png(&vectors));
    desk.write(
        "art/bar.kineo.toml",
        "version = 1\nsheet = 'bar.png'\ngrid = '3x1'\nfps = 1\n\
         motion = { sheet = 'vectors.png', strength = 0.25 }",
    );
    desk
}

/// The alpha of each pixel, in halves.
fn halves(desk: &Desk, arguments: &str) -> Vec<u8> {
    let raw = desk.succeed(&format!("render {arguments} -o -")).stdout;
    raw.chunks(4).map(|pixel| (f32::from(pixel[3]) / 127.5).round() as u8).collect()
}

#[test]
fn vectors_play_unless_a_flag_says_otherwise() {
    let desk = with_bar();
    let halfway = |flags: &str| halves(&desk, &format!("art/bar.png --time 0.5{flags}"));
    assert_eq!(halfway(""), [0, 0, 2, 0, 0, 0, 0, 0]);
    assert_eq!(halfway(" --interpolation crossfade"), [0, 1, 0, 1, 0, 0, 0, 0]);
    assert_eq!(halfway(" --interpolation none"), [0, 2, 0, 0, 0, 0, 0, 0]);
    assert_eq!(halfway(" --motion-strength -0.25"), [1, 0, 0, 0, 1, 0, 0, 0]);
}

#[test]
fn a_scene_finds_vectors_beside_itself() {
    let desk = with_bar();
    desk.write(
        "art/scene.toml",
        "version = 1\nsize = '8x1'\nbackground = [0, 0, 0, 0]\ncamera.height = 1\n\
         [flipbooks.bar]\nsheet = 'bar.png'\ngrid = '3x1'\nfps = 1\n\
         motion = { sheet = 'vectors.png', strength = 0.25 }\n\
         [[sprites]]\nflipbook = 'bar'\nposition = [0, 0, 0]\nsize = [8, 1]",
    );
    assert_eq!(halves(&desk, "art/scene.toml --time 1.5"), [0, 0, 0, 0, 2, 0, 0, 0]);
}

#[test]
fn what_is_interpolated_gets_60_frames_a_second_and_a_sequence_fades_as_its_sheet_does() {
    let desk = with_bar();
    desk.succeed("render art/bar.png --interpolation none -o bar.apng");
    let [sheet, sequence] = ["art/bar.png", "bar.apng"].map(|input| {
        desk.succeed(&format!("render {input} --interpolation crossfade -o -")).stdout
    });
    assert_eq!(sheet.len(), 180 * FRAME);
    assert!(sheet.iter().zip(&sequence).all(|(one, other)| one.abs_diff(*other) <= 1));
    assert_eq!(sequence.len(), sheet.len());
}

#[test]
fn info_names_the_vectors() {
    let output = with_bar().succeed("info art/bar.png --json");
    let info: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(info["interpolation"], "motion");
    let motion = json!({ "sheet": "art/vectors.png", "width": 12, "height": 1, "strength": 0.25 });
    assert_eq!(info["motion"], motion);
}

#[test]
fn the_vectors_are_never_overwritten_and_must_exist_and_fit() {
    let desk = with_bar();
    let output = desk.run("render art/bar.png --time 0 --force -o art/vectors.png");
    assert_refused(&output, 1, "art/vectors.png: this would replace an input");
    desk.write("art/vectors.png", encode_png(&Image::transparent(Size::new(10, 10))));
    let unfit = "art/bar.kineo.toml: line 5: motion.sheet: its 10x10 pixels don't fit the 3x1 grid";
    assert_refused(&desk.run("info art/bar.png"), 1, unfit);
    let output = desk.run("info fire_4x1.png --grid 4x1 --interpolation motion");
    assert!(
        !output.status.success() && crate::desk::notes(&output).contains("needs motion vectors")
    );
}
