//! Bad input gets one line that names the file or flag, and an earlier output stays as it was.

use crate::desk::{Desk, assert_refused};

#[track_caller]
fn assert_render_refused(desk: &Desk, arguments: &str, code: i32, expected: &str) {
    desk.write("out.gif", "earlier");
    let before = desk.names();
    assert_refused(&desk.run(&format!("render {arguments} -o out.gif")), code, expected);
    assert_eq!((desk.read("out.gif"), desk.names()), (b"earlier".into(), before));
}

#[test]
fn a_file_that_is_missing_cut_short_or_no_image_is_named() {
    let desk = Desk::new();
    let whole = desk.read("fire_4x1.png");
    desk.write("half.png", &whole[..whole.len() - 20]);
    desk.write("notes.png", "Remember to export the fire at half size.\n");
    desk.write("empty.png", "");
    desk.write("lost.toml", "version = 1\nsheet = 'gone.png'\ngrid = '2x2'");
    desk.write("wide.toml", b"\xff\xfev\0e\0r\0");
    for (input, expected) in [
        ("gone.png", "there is no such file; check the path"),
        ("half.png", "the image is truncated or damaged; save or copy it again"),
        ("notes.png", "this is not an image; give one in PNG"),
        ("empty.png", "the file is empty"),
        ("lost.toml", "line 2: sheet: gone.png: there is no such file"),
        ("wide.toml", "it isn't UTF-8 text; save it as UTF-8"),
    ] {
        assert_render_refused(&desk, input, 1, &format!("{input}: {expected}"));
    }
}

#[test]
fn a_value_that_nothing_could_use_is_wrong_usage() {
    let desk = Desk::new();
    for (flag, expected) in [
        ("--grid 0x4", "--grid: 0x4 is not a usable grid"),
        ("--grid 8", "--grid: \"8\" is not a grid; write COLUMNSxROWS"),
        ("--fps 0", "--fps: 0 is not a usable rate"),
        ("--fps NaN", "--fps: NaN is not a usable rate"),
        ("--fps -5", "--fps: -5 is not a usable rate"),
        ("--rate 0", "--rate: 0 is not a usable rate"),
        ("--rate NaN", "--rate: NaN is not a usable rate"),
        ("--duration 0", "--duration: it must be more than 0"),
        ("--scale NaN", "--scale: \"NaN\" is not a factor"),
        ("--size 0x0", "--size: 0x0 has no pixels"),
        ("--background mauve", "--background: \"mauve\" is not a colour"),
        ("--time 1", "--time: it picks the moment of a still"),
        ("-o still.png", "still.png is a still; give --time, or write still.apng"),
        ("-o out.avi", "out.avi: can't tell the format"),
    ] {
        assert_render_refused(&desk, &format!("fire_4x1.png {flag}"), 2, expected);
    }
}

#[test]
fn a_flag_that_does_not_suit_the_input_is_named_with_it() {
    let desk = Desk::new();
    for (input, flag, expected) in [
        ("fire_4x1.png", "--grid 17x1", "--grid: 17x1 is finer than the image's 16x4 pixels"),
        ("fire_4x1.png", "--frames 0", "--frames: 0 can't be played on a 4x1 grid"),
        ("fire_4x1.png", "--scale 1e9", "--scale: "),
        ("fire_4x1.png", "--duration 1e9", "--duration: an output holds at most"),
        ("scene.toml", "--grid 2x2", "--grid: this is for a flipbook, and the input is a scene"),
    ] {
        assert_render_refused(
            &desk,
            &format!("{input} {flag}"),
            1,
            &format!("{input}: {expected}"),
        );
    }
}

#[test]
fn a_fault_in_a_file_is_named_with_its_line() {
    let desk = Desk::new();
    for (text, expected) in [
        ("version = 1\ngird = '4x1'", "line 2: gird: unknown key; the nearest known key is `grid`"),
        ("version = 1\n\"a\\nb\" = 1", "line 2: a b: unknown key"),
        ("version = 2\nwarp = 9", "line 1: version: this is a version 2 file, from a newer Kineo"),
        ("[flipbooks.a]\nfile = 'scene.toml'", "line 2: flipbooks.a.file: scene.toml is a scene"),
    ] {
        desk.write("bad.toml", text);
        assert_render_refused(&desk, "bad.toml", 1, &format!("bad.toml: {expected}"));
    }
}

#[test]
fn an_unsure_grid_is_refused_with_the_flag_to_use() {
    let desk = Desk::new();
    let input = desk.doubtful_sheet();
    let doubt = "the grid isn't certain; give its columns and rows, probably";
    assert_render_refused(&desk, input, 1, &format!("{input}: {doubt} --grid "));
    assert_render_refused(
        &desk,
        &format!("{input} --row 9"),
        1,
        &format!("{input}: --grid: {doubt}"),
    );
}

/// Other systems have graphics interfaces that can't be hidden.
#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn no_gpu_adapter_points_to_the_cpu() {
    let desk = Desk::new();
    let mut command = desk.command("render scene.toml --backend gpu -o out.gif");
    let no_driver = desk.path("no-driver.json");
    let output = command
        .env("VK_DRIVER_FILES", &no_driver)
        .env("VK_ICD_FILENAMES", &no_driver)
        .output()
        .unwrap();
    assert_refused(&output, 1, "scene.toml: --backend: ");
    assert!(crate::desk::notes(&output).contains("cpu"));
}

#[test]
#[cfg(feature = "gpu")]
fn a_cell_past_the_texture_limit_points_to_the_cpu() {
    let desk = Desk::new();
    desk.numbered_sheet("long.png", [16_000, 1], 1);
    let output = desk.run("render long.png --grid 1x1 --scale 0.01 --backend gpu -o out.gif");
    assert_refused(&output, 1, "long.png: ");
    assert!(crate::desk::notes(&output).contains("cpu"));
}
