//! Reloading, bad files, and unsaved changes.

use std::fs;

use eframe::egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use kineo::Time;

use crate::window::{KEYS, Window};

#[test]
fn a_reload_keeps_the_time_and_the_edits_and_a_bad_file_keeps_the_picture() {
    let mut window = Window::new();
    window.press(Key::ArrowRight);
    window.click("Reverse");
    fs::write(window.path("sheet.kineo.toml"), &KEYS[..45]).unwrap();
    window.until(|window| window.shows("sheet.kineo.toml: line 4"));
    assert_eq!(window.flipbook().main_clip().mean_fps(), 10.0);

    fs::write(window.path("sheet.kineo.toml"), KEYS.replace("10", "5")).unwrap();
    window
        .until(|window| !window.shows("line 4") && window.flipbook().main_clip().mean_fps() == 5.0);
    assert!(window.flipbook().main_clip().settings().reverse);
    assert_eq!(window.viewer().time(), Time::from_millis(100));
}

#[test]
fn an_input_that_cannot_be_opened_leaves_the_last_one_playing() {
    let mut window = Window::new();
    let broken = window.path("broken.png");
    fs::write(&broken, &fs::read(window.path("sheet.png")).unwrap()[..90]).unwrap();
    window.viewer().open(vec![broken]);
    window.settle();
    assert!(window.shows("broken.png: ") && window.shows("cell 0"));
}

#[test]
fn opening_and_closing_ask_about_unsaved_changes() {
    let mut window = Window::new();
    window.click("Reverse");
    window
        .harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    window.harness.step();
    let commands = &window.harness.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::CancelClose));
    window.settle();
    window.click("Keep editing");
    assert!(window.flipbook().main_clip().settings().reverse);

    let file = window.path("sheet.kineo.toml");
    window.viewer().open(vec![file.clone()]);
    window.settle();
    window.click("Save changes");
    assert!(fs::read_to_string(file).unwrap().contains("reverse = true"));
    assert!(window.shows("sheet.kineo.toml") && !window.shows("edited"));
}
