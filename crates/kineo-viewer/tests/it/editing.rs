//! The inspector, undo and saving.

use std::fs;

use kineo::write::encode_png;
use kineo::{Blend, Grid, Image, Repeat, Size};

use crate::window::{KEYS, Window};

#[test]
fn edits_are_live_and_can_be_undone() {
    let mut window = Window::new();
    window.enter("Frames a second", "24");
    window.choose("Blend", "additive");
    assert_eq!(window.flipbook().material().blend, Blend::Additive);
    window.click("Undo");
    assert_eq!(
        (window.flipbook().material().blend, window.flipbook().main_clip().mean_fps()),
        (Blend::Alpha, 24.0)
    );
    window.click("Undo");
    assert!(!window.shows("edited"));
    window.click("Redo");
    assert_eq!(window.flipbook().main_clip().mean_fps(), 24.0);
}

#[test]
fn saving_changes_only_the_edited_keys() {
    let mut window = Window::new();
    window.enter("Frames a second", "12.5");
    window.click("run");
    window.choose("Repeat", "once");
    window.enter("Markers", "step = [1]");
    window.click("Save");
    let expected = KEYS.replace("10 #", "12.5 #") + "repeat = \"once\"\nmarkers = { step = [1] }\n";
    assert_eq!(fs::read_to_string(window.path("sheet.kineo.toml")).unwrap(), expected);
    assert_eq!(window.flipbook().clip(Some("run")).unwrap().settings().repeat, Repeat::Once);
    assert!(!window.shows("edited"));
}

#[test]
fn a_bad_value_is_explained_and_never_saved() {
    let mut window = Window::new();
    window.enter("Durations", "fast");
    assert!(window.shows("give a number") && !window.shows("edited"));
    window.enter("Durations", "10,20");
    assert!(window.shows("there are 2 for 8 frames"));
    window.click("Save");
    assert_eq!(fs::read_to_string(window.path("sheet.kineo.toml")).unwrap(), KEYS);
    assert_eq!(window.flipbook().main_clip().mean_fps(), 10.0);
}

#[test]
fn a_likely_grid_is_one_click_and_is_saved() {
    let (name, blank) = ("either_4x2_2x4.png", encode_png(&Image::transparent(Size::new(16, 16))));
    let mut window = Window::with(&[(name, &blank)], name);
    egui_kittest::kittest::Queryable::get_by_label_contains(&window.harness, "2x4 (").click();
    window.settle();
    assert_eq!(window.flipbook().sheet().grid(), Grid::new(2, 4));
    window.click("Save");
    let saved = fs::read_to_string(window.path("either_4x2_2x4.kineo.toml")).unwrap();
    assert!(saved.contains(&format!("sheet = \"{name}\"\ngrid = \"2x4\"")), "{saved}");
    assert!(!window.shows("Which grid?"));
}

#[test]
fn a_unity_property_runs_through_the_importer() {
    let mut window = Window::new();
    let input = kineo::open(window.path("sheet.png")).unwrap();
    let export = kineo::Export {
        target: kineo::Target::UnityUrp,
        output: window.path("unity"),
        name: None,
        force: false,
    };
    export.run(&input, &Default::default()).unwrap();
    let material = window.path("unity/sheet.mat");
    window.viewer().open(vec![material]);
    window.settle();
    window.enter("_Sequence z", "5");
    assert_eq!(window.flipbook().main_clip().mean_fps(), 20.0);
}
