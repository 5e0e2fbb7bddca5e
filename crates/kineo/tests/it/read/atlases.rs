//! Aseprite's and TexturePacker's JSON.

use std::fs;

use kineo::read::OpenedSequence;
use kineo::{Image, Rate, Repeat, Size};

use super::{CLEAR, assert_refused, clip, frames, millis, numbers, sequence, texels};
use crate::folder::{Folder, cells};

fn texel(x: u32, y: u32) -> [u8; 4] {
    [x as u8, y as u8, 99, 255]
}

/// A folder with `atlas.png`, each of whose texels has its own place as its red and green.
pub(super) fn with_page() -> Folder {
    let folder = Folder::new();
    folder.png("atlas.png", &Image::from_fn(Size::new(16, 4), texel));
    folder
}

/// The keys of a frame that is the one texel at `x`.
fn at(x: usize, more: &str) -> String {
    format!(r#""frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}{more}"#)
}

/// A hash of frames with these names, each the next texel.
fn hash(names: &str, more: &str) -> String {
    let entry = |(x, name)| format!(r#""{name}": {{{}}}"#, at(x, more));
    format!("{{{}}}", names.split(',').enumerate().map(entry).collect::<Vec<_>>().join(","))
}

fn document(frames: &str, meta: &str) -> String {
    format!(r#"{{"frames": {frames}, "meta": {{"image": "atlas.png"{meta}}}}}"#)
}

/// Aseprite's JSON for frames with these names, and tags as `name from to`.
pub(super) fn exported(names: &str, tags: &[&str]) -> String {
    let tag = |tag: &&str| {
        let [name, from, to] = tag.split(' ').collect::<Vec<_>>()[..] else { panic!("{tag}") };
        format!(r#"{{"name": "{name}", "from": {from}, "to": {to}, "direction": "forward"}}"#)
    };
    let tags = tags.iter().map(tag).collect::<Vec<_>>().join(",");
    document(&hash(names, r#", "duration": 50"#), &format!(r#", "frameTags": [{tags}]"#))
}

/// The frames and clips are read with the JSON, so the folder isn't needed after.
fn opened(json: &str) -> OpenedSequence {
    sequence(with_page().write("a.json", json))
}

fn clips(opened: &OpenedSequence) -> Vec<(&str, Vec<u32>)> {
    opened.named_clips().map(|(name, clip)| (name, cells(clip))).collect()
}

pub(super) const TURNED: &str = r#"{"frames": [{"filename": "a", "rotated": true, "trimmed": true,
    "frame": {"x": 5, "y": 1, "w": 2, "h": 3}, "spriteSourceSize": {"x": 1, "y": 0, "w": 2, "h": 3},
    "sourceSize": {"w": 3, "h": 4}, "pivot": {"x": 0.5, "y": 1}}],
    "animations": {"all": ["a"]}, "meta": {"image": "atlas.png", "size": {"w": 16, "h": 4}}}"#;

#[test]
fn a_hash_keeps_its_order_and_repeated_keys_after_a_byte_order_mark() {
    let opened = opened(&format!("\u{feff}{}", exported("10,2,2,1", &[])));
    assert_eq!((numbers(&opened), opened.spec.clip.fps), (vec![0, 1, 2, 3], Some(Rate::whole(20))));
}

#[test]
fn tags_keep_their_durations_direction_and_repeat() {
    let frame = |x: usize| format!("{{{}}}", at(x, &format!(r#", "duration": {}"#, 20 + x * 10)));
    let frames = format!("[{}]", [0, 1, 2].map(frame).join(","));
    let played = |tag: &str| {
        let meta = format!(r#", "frameTags": [{{"name": "t", "from": 0, "to": 2, {tag}}}]"#);
        let opened = opened(&document(&frames, &meta));
        let clip = clip(&opened, "t");
        (millis(clip), clip.settings().repeat, clip.steps())
    };
    assert_eq!(played(r#""direction": "reverse""#), (vec![40, 30, 20], Repeat::Loop, None));
    assert_eq!(played(r#""repeat": "1""#), (vec![20, 30, 40], Repeat::Once, Some(3)));
    assert_eq!(played(r#""repeat": 2"#), (vec![20, 30, 40], Repeat::Loop, Some(6)));
    let there_and_back = played(r#""direction": "pingpong", "repeat": "2""#);
    assert_eq!(there_and_back, (vec![20, 30, 40, 30], Repeat::PingPong, Some(5)));
    let one_pass = played(r#""direction": "pingpong_reverse", "repeat": "1""#);
    assert_eq!(one_pass, (vec![40, 30, 20, 30], Repeat::PingPong, Some(3)));
}

#[test]
fn tags_of_several_sprites_are_placed_by_their_frames_names() {
    let names = "Bird_Fly:0,Bird_Fly:1,Frog_Sit:0,Frog_Hop:0,Frog_Hop:1";
    let by_tag = opened(&exported(names, &["Bird_Fly 0 1", "Frog_Sit 0 0", "Frog_Hop 1 2"]));
    let expected = [("Bird_Fly", vec![0, 1]), ("Frog_Sit", vec![2]), ("Frog_Hop", vec![3, 4])];
    assert_eq!(clips(&by_tag), expected);

    let names = "bird idle 0,bird idle 1,frog idle 0,frog idle 1";
    let shared_name = opened(&exported(names, &["idle 0 1", "idle 0 1"]));
    assert_eq!(clips(&shared_name), [("idle", vec![0, 1]), ("idle 2", vec![2, 3])]);

    let one_sprite = opened(&exported("a 0,a 1,a 0,a 1", &["idle 0 1", "walk 2 3"]));
    assert_eq!(clips(&one_sprite), [("idle", vec![0, 1]), ("walk", vec![2, 3])]);
}

#[test]
fn tags_that_cant_be_placed_are_refused() {
    let folder = with_page();
    for names in ["bird 0.ase,bird 1.ase,frog 0.ase,frog 1.ase", "0,1,0,1"] {
        folder.write("a.json", exported(names, &["fly 0 1", "hop 0 1"]));
        assert_refused(&folder, "a.json", "a.json: it holds several sprites");
    }
    folder.write("a.json", exported("a 0,a 1", &["fly 1 2"]));
    assert_refused(&folder, "a.json", "a.json: the tag \"fly\" is on frames 1 to 2 of 2");
}

#[test]
fn a_turned_and_trimmed_frame_is_rebuilt_on_its_source_canvas() {
    let opened = opened(TURNED);
    // A clockwise turn takes the top left texel to the top right.
    let expected = [
        [CLEAR, texel(7, 1), texel(7, 2)],
        [CLEAR, texel(6, 1), texel(6, 2)],
        [CLEAR, texel(5, 1), texel(5, 2)],
        [CLEAR; 3],
    ];
    assert_eq!(texels(&opened), [expected.as_flattened()]);
    assert_eq!(opened.material().pivot, [0.5, 0.0]);
}

#[test]
fn canvases_that_differ_are_centred_on_the_largest_or_meet_at_their_pivots() {
    let dot_of_small = |pivot: &str| {
        let large = at(0, &format!(r#", "sourceSize": {{"w": 5, "h": 3}}{pivot}"#));
        let json =
            document(&format!(r#"{{"large": {{{large}}}, "small": {{{}}}}}"#, at(1, pivot)), "");
        let small = frames(&opened(&json)).remove(1);
        assert_eq!(small.size(), Size::new(5, 3));
        small.pixels().iter().position(|&it| it != CLEAR).map(|at| (at % 5, at / 5))
    };
    assert_eq!(dot_of_small(""), Some((2, 1)));
    assert_eq!(dot_of_small(r#", "anchor": {"x": 0, "y": 1}"#), Some((0, 2)));
}

#[test]
fn a_packers_frames_are_put_in_order_and_each_series_is_a_clip() {
    let opened = opened(&document(&hash("run/10.png,sky.png,run/9.png,run/11.png", ""), ""));
    assert_eq!(
        (numbers(&opened), clips(&opened)),
        (vec![2, 0, 3, 1], vec![("run", vec![0, 1, 2])])
    );
}

#[test]
fn animations_may_span_pages() {
    let folder = with_page();
    folder.png("other.png", &Image::from_fn(Size::new(1, 1), |_, _| texel(77, 0)));
    let page = |image, name| format!(r#"{{"image": "{image}", "frames": {}}}"#, hash(name, ""));
    let pages = [page("other.png", "f2"), page("atlas.png", "f1")].join(",");
    let phaser = folder.write("phaser.json", format!(r#"{{"textures": [{pages}]}}"#));
    assert_eq!(numbers(&sequence(phaser)), [0, 77]);

    folder.write("1.json", document(&hash("b", ""), "").replace("atlas.png", "other.png"));
    let first = document(&hash("a", ""), r#", "related_multi_packs": ["1.json"]"#);
    let first = first.replacen('{', r#"{"animations": {"go": ["b", "a", "b"]},"#, 1);
    let pixi = sequence(folder.write("0.json", &first));
    assert_eq!((numbers(&pixi), clips(&pixi)), (vec![0, 77], vec![("go", vec![1, 0, 1])]));
    assert_eq!(kineo::open(folder.path("0.json")).unwrap().files.len(), 4);

    folder.write("0.json", first.replace(r#""a", "b""#, r#""c""#));
    assert_refused(&folder, "0.json", "0.json: the animation \"go\" has \"c\"");
}

#[test]
fn the_image_is_found_beside_the_json_whatever_machine_wrote_its_path() {
    let folder = with_page();
    for named in [r"G:\\Art\\atlas.png", "/home/someone/atlas.png", "examples/atlas.png"] {
        let path = folder.write("a.json", TURNED.replace("atlas.png", named));
        assert_eq!(kineo::open(path).unwrap().files[1], folder.path("atlas.png"));
    }
    sequence(folder.write("data/a.json", TURNED.replace("atlas.png", r"..\\atlas.png")));
    sequence(folder.write("atlas.json", TURNED.replace("atlas.png", "its_old_name.png")));
}

#[test]
fn a_missing_or_resized_image_and_broken_json_are_named() {
    let folder = with_page();
    for (json, start) in [
        (&TURNED[..99], "a.json: the JSON is truncated"),
        (r#"{"name": "a package"}"#, "a.json: it has no `frames`"),
        (&document("[]", ""), "a.json: it has no frames"),
        (&TURNED.replace(r#""x": 5"#, r#""x": 14"#), "a.json: the frame \"a\" lies outside"),
        (&TURNED.replace(r#"16, "h": 4"#, r#"8, "h": 2"#), "atlas.png: it is 16x4, and a.json"),
    ] {
        folder.write("a.json", json);
        assert_refused(&folder, "a.json", start);
    }
    fs::remove_file(folder.path("atlas.png")).unwrap();
    assert_refused(&folder, "a.json", "a.json: its image atlas.png is missing");
}
