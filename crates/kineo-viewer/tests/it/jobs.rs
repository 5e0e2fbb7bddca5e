//! Rendering, packing and exporting from the window.

use crate::window::Window;

#[test]
fn a_render_has_the_edits_and_shows_its_command() {
    let mut window = Window::new();
    window.click("run");
    window.enter("Frames a second", "20");
    window.click("Render…");
    assert!(window.shows("sheet.png --clip run --fps 20 -o "));
    window.click("Start");
    assert!(window.shows("Wrote 4 frames of 32x32"));
    let written = kineo::open(window.path("sheet_preview.gif")).unwrap();
    assert_eq!(written.content.main_clip().unwrap().mean_fps(), 20.0);
}

#[test]
fn a_baked_sheet_can_be_opened_and_exported() {
    let mut window = Window::new();
    window.click("Pack…");
    window.enter("Keep one in", "2");
    window.click("Motion vectors");
    assert!(window.shows("--every 2 --motion -o "));
    window.click("Start");
    window.click("Open result");
    assert!(window.flipbook().motion().is_some());
    window.click("Vectors");
    window.click("Export…");
    window.choose("Engine", "web");
    window.click("Start");
    assert!(window.path("sheet_packed_export/index.html").is_file());
}

#[test]
fn a_cancelled_job_writes_nothing() {
    let mut window = Window::new();
    window.enter("Frames a second", "0.01");
    window.click("Render…");
    window.enter("Size", "2048");
    window.enter("Output rate", "50");
    window.widget("Start").click();
    window.harness.run_steps(3);
    window.click("Cancel");
    assert!(window.shows("Cancelled"));
    assert_eq!(std::fs::read_dir(window.path("")).unwrap().count(), 2);
}
