//! Folders, bad files, what is printed, and the report picture.

use std::fs;

use kineo::read::read_image;
use kineo::write::encode_png;
use serde_json::Value;

use super::planted::{clean, drifting, near_the_edge};
use crate::desk::{Desk, assert_refused, notes};

fn add_sheet(desk: &Desk, stem: &str, image: &kineo::Image) {
    let path = desk.path(stem);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let name = path.file_name().unwrap().display();
    desk.write(&format!("{stem}.png"), encode_png(image));
    let keys = format!("version = 1\nsheet = '{name}.png'\ngrid = '4x4'");
    desk.write(&format!("{stem}.kineo.toml"), keys);
}

/// Each file that was reported, and whether it passed.
fn listed(desk: &Desk, paths: &str) -> Vec<(String, bool)> {
    let output = desk.run(&format!("check {paths} --json"));
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    let objects = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    objects.map(|it| (it["file"].as_str().unwrap().replace('\\', "/"), it["ok"] == true)).collect()
}

#[test]
fn a_fine_sheet_prints_nothing_but_the_summary() {
    let desk = Desk::new();
    add_sheet(&desk, "a", &clean(256));
    let output = desk.succeed("check a.png");
    assert_eq!((&output.stdout[..], notes(&output)), (&b""[..], "checked 1 sheet: 1 fine\n"));
}

#[test]
fn a_finding_has_its_frame_figure_and_command() {
    let desk = Desk::new();
    add_sheet(&desk, "a", &near_the_edge());
    let text = String::from_utf8(desk.run("check a.png").stdout).unwrap();
    let [file, finding, mend] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert_eq!(file, "a.png");
    assert!(finding.starts_with("  fault   bleed: content in frame 5") && finding.contains("/255"));
    assert_eq!(mend.trim(), "mend: kineo pack a.png --layout 4x4 --pad 8 -o a_mended.png");
}

#[test]
fn a_folder_gives_each_sheet_once_and_goes_on_past_a_bad_file() {
    let desk = Desk::new();
    add_sheet(&desk, "art/a", &clean(256));
    add_sheet(&desk, "art/deep/c", &drifting());
    add_sheet(&desk, "art/.cache/hidden", &near_the_edge());
    desk.write("art/b.png", &desk.read("art/a.png")[..200]);
    desk.write("art/other.png", desk.read("art/a.png"));
    desk.write("art/z.kineo.toml", "version = 1\nsheet = 'other.png'\ngrid = '4x4'");
    for stray in ["Thumbs.db", ".DS_Store", "._a.png", "a.png.meta", "Cargo.toml", "notes.txt"] {
        desk.write(&format!("art/{stray}"), "stray");
    }
    let expected = [
        ("art/a.png", true),
        ("art/b.png", false),
        ("art/deep/c.png", true),
        ("art/z.kineo.toml", true),
    ];
    assert_eq!(
        listed(&desk, "art art/a.png art/deep"),
        expected.map(|(it, ok)| (it.to_owned(), ok))
    );

    let output = desk.run("check art");
    assert_eq!(output.status.code(), Some(1));
    let [error, summary] = notes(&output).lines().collect::<Vec<_>>()[..] else { panic!() };
    assert!(error.contains("b.png: the image is truncated"), "{error}");
    assert_eq!(summary, "checked 4 sheets: 1 with advice, 2 fine, 1 unreadable");
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_never_round_a_loop() {
    let desk = Desk::new();
    add_sheet(&desk, "art/a", &clean(128));
    add_sheet(&desk, "elsewhere/b", &clean(128));
    for (target, link) in
        [(".", "again"), ("../elsewhere", "more"), ("a.png", "same.png"), ("gone", "x")]
    {
        std::os::unix::fs::symlink(target, desk.path("art").join(link)).unwrap();
    }
    assert_eq!(listed(&desk, "art"), [("art/a.png".into(), true), ("art/more/b.png".into(), true)]);
}

#[test]
fn a_path_that_is_missing_or_no_image_is_named() {
    let desk = Desk::new();
    desk.write("notes.txt", "some words that are no picture at all");
    assert_refused(&desk.run("check gone.png"), 1, "gone.png: there is no such file");
    assert_refused(&desk.run("check notes.txt"), 1, "notes.txt: ");
}

#[test]
fn a_scene_has_each_of_its_flipbooks_checked() {
    let report: Value =
        serde_json::from_slice(&Desk::new().run("check scene.toml --json").stdout).unwrap();
    assert_eq!((&report["flipbook"], &report["columns"]), (&"fire".into(), &4.into()));
}

#[test]
fn the_picture_marks_the_edge_that_bleeds() {
    let desk = Desk::new();
    add_sheet(&desk, "a", &near_the_edge());
    add_sheet(&desk, "b", &clean(512));
    // The sheet is doubled, and lies below the title.
    let at_right_of_frame_5 = |sheet: &str| {
        desk.run(&format!("check {sheet} -o report.png"));
        read_image(&desk.path("report.png")).unwrap().pixel(24 + 510, 84 + 384)
    };
    let [[red, _, blue, _], [grey, _, same, _]] = ["a.png", "b.png"].map(at_right_of_frame_5);
    assert!(red > 200 && blue < 100 && grey == same);
}

#[test]
fn the_picture_is_of_one_sheet_and_replaces_none() {
    let desk = Desk::new();
    add_sheet(&desk, "a", &clean(128));
    add_sheet(&desk, "b", &clean(128));
    let (names, sheet) = (desk.names(), desk.read("a.png"));
    assert_refused(
        &desk.run("check a.kineo.toml -o ./a.png"),
        1,
        "./a.png: this would replace an input",
    );
    assert_refused(
        &desk.run("check b.png -o a.png"),
        1,
        "a.png: this is the sheet of a.kineo.toml",
    );
    assert_refused(&desk.run("check a.png b.png -o r.png"), 2, "--output: it shows one sheet");
    assert_refused(&desk.run("check a.png -o r.gif"), 2, "--output: the report is a picture");
    assert_eq!((desk.names(), desk.read("a.png")), (names, sheet));
}
