//! Frames that are a file each: in a folder, a pattern or a list.

use std::fs;

use kineo::read::Options;
use kineo::write::encode_png;
use kineo::{Filter, Image, Size};

use super::{as_sequence, assert_refused, numbered, numbers, sequence};
use crate::folder::{Folder, cells, flags, noise, scene};

/// A folder whose `in/` has a frame for each number, named as `name` has it.
fn with_frames(numbers: impl IntoIterator<Item = u8>, name: impl Fn(u8) -> String) -> Folder {
    let folder = Folder::new();
    add_frames(&folder, numbers, name);
    folder
}

fn add_frames(folder: &Folder, numbers: impl IntoIterator<Item = u8>, name: impl Fn(u8) -> String) {
    for number in numbers {
        folder.png(&format!("in/{}", name(number)), &numbered(number));
    }
}

fn plain(number: u8) -> String {
    format!("f{number}.png")
}

fn listed(folder: &Folder, names: &str) -> Result<Vec<u8>, String> {
    let paths: Vec<_> = names.split(' ').map(|name| folder.path(&format!("in/{name}"))).collect();
    let input = Options::default().open_all(&paths).map_err(|failure| failure.to_string())?;
    Ok(numbers(&as_sequence(input.content)))
}

#[test]
fn frames_play_in_natural_order_however_they_are_named() {
    let names: [fn(u8) -> String; 7] = [
        plain,
        |number| format!("{number:04}.PNG"),
        |number| format!("Attack ({number}).png"),
        |number| format!("shot010_v2.{number:03}.png"),
        |number| format!("火{number}_512px.png"),
        |number| format!("frame_{number:02}_delay-0.{}s.png", number % 3 + 1),
        |number| format!("{}{number}.png", if number % 2 == 0 { "Run" } else { "run" }),
    ];
    for name in names {
        let folder = with_frames(1..=12, name);
        assert_eq!(numbers(&sequence(folder.path("in"))), Vec::from_iter(1..=12), "{}", name(1));
    }
}

#[test]
fn a_gap_is_named_and_a_regular_step_is_no_gap() {
    let folder = with_frames((1..=64).filter(|&number| number != 20), plain);
    assert_refused(&folder, "in", "in/f20.png: this frame is missing;");
    assert_refused(&folder, "in/f*.png", "in/f20.png: this frame is missing;");

    let folder = with_frames([0, 2, 4, 6], |number| format!("f_{number:03}.png"));
    assert_eq!(numbers(&sequence(folder.path("in"))), [0, 2, 4, 6]);
    folder.png("in/f_012.png", &numbered(12));
    assert_refused(&folder, "in", "in/f_008.png: this frame is missing, with 1 more;");
}

#[test]
fn the_frame_of_another_size_is_named_even_if_it_is_the_first() {
    let folder = with_frames(1..=4, plain);
    folder.png("in/f1.png", &noise(Size::new(4, 5)));
    assert_refused(&folder, "in", "in/f1.png: this frame is 4x5, and others are 4x4;");
}

#[test]
fn a_cut_off_or_empty_frame_is_named() {
    let (folder, whole) = (with_frames(1..=40, plain), encode_png(&noise(Size::new(4, 4))));
    folder.write("in/f2.png", &whole[..whole.len() - 30]);
    assert_refused(&folder, "in", "in/f2.png: the image is truncated");
    folder.write("in/f2.png", "");
    assert_refused(&folder, "in", "in/f2.png: the file is empty");
}

#[test]
fn two_sequences_are_both_named_and_a_pattern_picks_one() {
    for [one, other] in [["color_@", "normal_@"], ["f@", "f@_n"], ["take1_@", "take2_@"]] {
        let name = |stem: &'static str| move |it: u8| stem.replace('@', &it.to_string()) + ".png";
        let folder = with_frames(1..=3, name(one));
        add_frames(&folder, 1..=3, name(other));
        let refusal = folder.refusal("in", &Options::default());
        let patterns = [one, other].map(|stem| stem.replace('@', "#") + ".png");
        assert!(patterns.iter().all(|pattern| refusal.contains(pattern)), "{refusal}");
        assert_eq!(numbers(&sequence(folder.path("in").join(&patterns[0]))), [1, 2, 3]);
    }
}

#[test]
fn interleaved_sequences_are_refused_in_a_pattern_too() {
    let folder = with_frames(1..=3, plain);
    add_frames(&folder, 1..=3, |number| format!("f{number}_n.png"));
    assert_refused(&folder, "in/f*.png", "in/f*.png: there are 2 sequences");

    let folder = with_frames(1..=3, plain);
    add_frames(&folder, 1..=3, |number| format!("f{number}.tga"));
    assert_refused(&folder, "in", "in/f1.png: f1.tga has the same number");
}

#[test]
fn stray_files_and_earlier_outputs_are_passed_over() {
    let folder = with_frames(1..=3, plain);
    for name in ["Thumbs.db", ".DS_Store", "._f1.png", "._f2.png", "f1.png.meta", "old/f9.png"] {
        folder.write(&format!("in/{name}"), "junk");
    }
    let input = kineo::open(folder.path("in")).unwrap();
    for output in ["out1.gif", "out2.gif", "f4.webp", "out.apng", ""] {
        input.save(folder.path(&format!("in/{output}"))).unwrap();
    }
    folder.png("in/f5.png", &noise(Size::new(8, 8)));
    folder.write("in/f5.kineo.toml", "sheet = 'f5.png'\ngrid = '2x2'");
    let preview = folder.png("in/preview.png", &noise(Size::new(9, 9)));

    let opened = sequence(folder.path("in"));
    assert_eq!((numbers(&opened), opened.left_out), (vec![1, 2, 3], vec![preview]));
}

#[test]
fn unnumbered_frames_play_by_name_and_copies_follow_their_original() {
    let folder = with_frames(0..3, |number| format!("{}.png", ["a", "B", "c"][number as usize]));
    assert_eq!(numbers(&sequence(folder.path("in"))), [0, 1, 2]);

    let folder = with_frames(2..=3, |number| format!("walk ({number}).png"));
    folder.png("in/walk.png", &numbered(1));
    assert_eq!(numbers(&sequence(folder.path("in"))), [1, 2, 3]);
}

fn with_names(names: &[&str]) -> Folder {
    with_frames(0..names.len() as u8, |number| format!("{}.png", names[usize::from(number)]))
}

#[test]
fn frames_may_have_their_own_words_after_the_number() {
    for names in [
        ["01_idle", "02_run", "03_jump", "04_run"],
        ["a_0000_Layer-4", "a_0001_Layer-3", "a_0002_Layer-2-copy", "a_0003_Background"],
        ["f8", "f9", "f10", "f11_final"],
        ["f8", "f9 fixed", "f10", "f11"],
    ] {
        assert_eq!(numbers(&sequence(with_names(&names).path("in"))), [0, 1, 2, 3], "{names:?}");
    }
    for stray in ["f_4x4", "f_3 - Copy", "f_2048 preview"] {
        let folder = with_names(&["f_1", "f_2", "f_3", stray]);
        assert_eq!(numbers(&sequence(folder.path("in"))), [0, 1, 2], "{stray}");
    }
    let folder = with_names(&["1_idle", "2_run", "4_run", "5_fall"]);
    assert_refused(&folder, "in", "in/3_run.png: this frame is missing;");
}

#[test]
fn times_of_day_order_frames_and_have_no_gaps() {
    for names in [
        ["IMG_20240105_095958", "IMG_20240105_100003", "IMG_20240105_100041"],
        ["2024-01-05 at 9.59.58", "2024-01-05 at 10.00.03", "2024-01-05 at 10.00.58"],
        ["20240105095958", "20240105100003", "20240105100041"],
    ] {
        assert_eq!(numbers(&sequence(with_names(&names).path("in"))), [0, 1, 2], "{names:?}");
    }
    for date in ["20240105_00", "20240105_101558_"] {
        let folder = with_frames([1, 2, 4], |number| format!("{date}{number:04}.png"));
        assert_refused(&folder, "in", &format!("in/{date}0003.png: this frame is missing;"));
    }
}

#[test]
fn a_folder_with_an_atlas_points_to_its_json() {
    let folder = with_names(&["hero"]);
    assert_eq!(numbers(&sequence(folder.path("in"))), [0]);
    folder.write("in/hero.json", "{}");
    assert_refused(&folder, "in", "in: this folder has an atlas, not frames; give in/hero.json");
}

#[test]
fn every_style_of_pattern_matches() {
    let folder = with_frames(8..=11, |number| format!("f_{number:04}.png"));
    folder.png("in/g_0012.png", &numbered(12));
    for pattern in ["f_*.png", "f_????.png", "f_%04d.png", "f_%d.png", "f_####.png", "f_$F4.png"] {
        assert_eq!(numbers(&sequence(folder.path("in").join(pattern))), [8, 9, 10, 11]);
    }
    assert_refused(&folder, "in/h_*.png", "in/h_*.png: no still image matches");
}

#[test]
fn a_list_from_a_shell_is_sorted_and_one_by_hand_is_kept() {
    let folder = with_frames(8..=11, plain);
    folder.write("in/Thumbs.db", "junk");
    let from_shell = "Thumbs.db f10.png f11.png f8.png f9.png";
    assert_eq!(listed(&folder, from_shell), Ok(vec![8, 9, 10, 11]));
    assert_eq!(listed(&folder, "f9.png f8.png f11.png"), Ok(vec![9, 8, 11]));
    assert_eq!(listed(&folder, "f8.png f8.png f9.png"), Ok(vec![8, 8, 9]));
    assert!(listed(&folder, "f11.png f8.png f9.png").unwrap_err().contains("f10.png: this frame"));
    assert!(listed(&folder, "f8.png typo.png").unwrap_err().contains("typo.png: there is no"));
    assert!(listed(&folder, "f8.png Thumbs.db").unwrap_err().contains("several inputs must be"));
}

#[test]
fn a_folder_with_no_frames_says_so() {
    let folder = Folder::new();
    fs::create_dir(folder.path("in")).unwrap();
    assert_refused(&folder, "in", "in: this folder has no frames");
}

#[test]
fn pixel_art_gets_nearest_though_most_frames_are_blank() {
    let folder = Folder::new();
    let filter_with = |odd: Image| {
        for number in 0..8 {
            let blank = Image::transparent(odd.size());
            folder.png(&format!("in/{number}.png"), if number == 1 { &odd } else { &blank });
        }
        sequence(folder.path("in")).material().filter
    };
    let checks = |x, y| [if (x + y) % 2 == 0 { 255 } else { 0 }, 0, 0, 255];
    assert_eq!(filter_with(Image::from_fn(Size::new(32, 32), checks)), Filter::Nearest);
    assert_eq!(filter_with(noise(Size::new(32, 32))), Filter::Linear);
}

#[test]
fn keys_act_on_frames_but_those_that_cut_a_sheet_are_refused() {
    let folder = with_frames(0..4, plain);
    let options = flags(&[("cells", "3-1"), ("fps", "12")]);
    let opened = as_sequence(options.open(folder.path("in")).unwrap().content);
    assert_eq!((cells(opened.main_clip()), opened.main_clip().mean_fps()), (vec![3, 2, 1], 12.0));

    let refusal = |key, value| folder.refusal("in", &flags(&[(key, value)]));
    assert!(refusal("grid", "2x2").starts_with("in: --grid: this is for a sheet"));
    assert_eq!(refusal("cells", "4"), "in: --cells: there is no frame 4; use 0 to 3");
    assert_eq!(refusal("frames", "5"), "in: --frames: the input has 4; give 1 to 4");
}

#[test]
fn a_scene_plays_a_folder_with_its_last_frame_blank() {
    let folder = with_frames(0..4, plain);
    folder.png("in/f4.png", &Image::transparent(Size::new(4, 4)));
    let text = "size = '4x4'\ncamera.height = 1\nflipbooks.a = { file = 'in', fps = 5 }\n\
                [[sprites]]\nflipbook = 'a'\nposition = [0, 0, 0]\nsize = [1, 1]";
    let opened = scene(folder.write("scene.toml", text));
    let flipbook = &opened.flipbooks[0].1.flipbook;
    assert_eq!(
        (cells(flipbook.main_clip()), opened.duration.seconds()),
        (vec![0, 1, 2, 3, 4], 1.0)
    );
    assert_eq!(flipbook.sheet().cell(3), numbered(3));
    assert_eq!(kineo::open(folder.path("scene.toml")).unwrap().files.len(), 6);
}
