//! The transport and the views.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use kineo::Time;

use crate::window::Window;

#[test]
fn it_plays_at_once_and_asks_for_no_frame_while_paused() {
    let mut window = Window::with(&[], "sheet.png");
    let before = window.viewer().time();
    window.harness.run_steps(5);
    assert_eq!(window.viewer().time() - before, Time::from_millis(100));
    window.press(Key::Space);
    let paused = window.viewer().time();
    // This panics if the interface goes on asking for frames.
    window.harness.run_steps(30);
    window.harness.run();
    assert_eq!(window.viewer().time(), paused);
}

#[test]
fn steps_cells_clips_and_findings_lead_to_their_frames() {
    let mut window = Window::new();
    window.press(Key::ArrowRight);
    assert!(window.shows("0.100 / 0.800 s  cell 1"));
    window.click("First frame");
    window.click("Previous frame");
    assert!(window.shows("cell 7"));
    let cells =
        window.harness.get_by_role_and_label(eframe::egui::accesskit::Role::Image, "Cells").rect();
    let point = cells.lerp_inside([0.375, 0.75]);
    window.harness.hover_at(point);
    window.harness.drag_at(point);
    window.harness.drop_at(point);
    window.settle();
    assert!(window.shows("cell 5"));
    window.click("run");
    assert!(window.shows("0.000 / 0.400 s  cell 4"));
    window.harness.get_by_label_contains("empty: ").click();
    window.settle();
    assert!(window.shows("0.200 / 0.400 s  cell 6"));
}

#[test]
fn every_way_of_looking_leaves_the_flipbook_unedited() {
    let mut window = Window::new();
    window.choose("Channel", "Alpha");
    window.choose("Mip level", "Mip 5");
    window.choose("Background", "Colour");
    ["Onion", "Split", "1:1", "3D"].into_iter().for_each(|name| window.click(name));
    window.choose("Fog", "Exp2 fog");
    window.choose("Scene's colour space", "Linear colour");
    window.click("How it works");
    window.click("5. Rows");
    assert!(window.shows("v -= floor(t * speed) / rows") && window.shows("unity_DeltaTime"));
    assert!(!window.shows("edited"));
}

#[test]
fn a_scene_opens_in_space() {
    let scene = "version = 1\nsize = '64x64'\nduration = 3\ncamera.fov = 40\n\
                 flipbooks.a = { sheet = 'sheet.png', grid = '4x2' }\n\
                 [[sprites]]\nflipbook = 'a'\nposition = [0, 0, 0]\nsize = [1, 1]";
    let window = Window::with(&[("scene.toml", scene.as_bytes())], "scene.toml");
    assert!(window.shows("Reset view") && window.shows("/ 3.000 s"));
}
