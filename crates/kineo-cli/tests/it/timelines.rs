//! What plays, from a sheet and flags all the way to frames.

use kineo::write::encode_png;
use kineo::{Image, Size};

use crate::desk::{CELL, Desk, notes};

const BACKENDS: &[&str] = if cfg!(feature = "gpu") { &["cpu", "gpu"] } else { &["cpu"] };

/// The cell that each raw frame shows.
fn played(desk: &Desk, arguments: &str) -> Vec<u8> {
    let frames = desk.succeed(&format!("render {arguments} -o -")).stdout;
    frames.chunks((CELL * CELL * 4) as usize).map(|frame| frame[0]).collect()
}

#[test]
fn five_frames_on_3x2_have_no_blank_and_the_summary_says_so() {
    let desk = Desk::new();
    desk.numbered_sheet("five.png", [3, 2], 5);
    assert_eq!(played(&desk, "five.png --grid 3x2"), [0, 1, 2, 3, 4]);
    let output = desk.succeed("render five.png --grid 3x2 -o five.gif");
    assert!(notes(&output).contains("dropped 1 empty cell"));
    assert_eq!(played(&desk, "five.png --grid 3x2 --frames 6").len(), 6);
}

#[test]
fn every_grid_plays_in_reading_order() {
    let desk = Desk::new();
    for [columns, rows] in [[3, 3], [7, 7], [8, 6]] {
        desk.numbered_sheet("grid.png", [columns, rows], columns * rows);
        let cells = played(&desk, &format!("grid.png --grid {columns}x{rows}"));
        assert!(cells.into_iter().eq(0..(columns * rows) as u8));
    }
}

#[test]
fn ping_pong_does_not_double_its_ends() {
    assert_eq!(played(&Desk::new(), "fire_4x1.png --repeat ping-pong"), [0, 1, 2, 3, 2, 1]);
}

#[test]
fn a_one_shot_gives_its_last_frame_its_share_and_holds() {
    let (desk, once) = (Desk::new(), "fire_4x1.png --repeat once --fps 10 --rate 20");
    assert_eq!(played(&desk, once), [0, 0, 1, 1, 2, 2, 3, 3]);
    assert_eq!(played(&desk, &format!("{once} --duration 0.5")), [0, 0, 1, 1, 2, 2, 3, 3, 3, 3]);
}

#[test]
fn a_row_or_a_clip_picks_a_part() {
    let desk = Desk::new();
    desk.numbered_sheet("hero.png", [3, 3], 8);
    desk.write("hero.kineo.toml", "sheet = 'hero.png'\ngrid = '3x3'\nclips.run.cells = ['3-5']");
    assert_eq!(played(&desk, "hero.png --row 2"), [6, 7]);
    assert_eq!(played(&desk, "hero.png --clip run --reverse"), [5, 4, 3]);
}

#[test]
fn a_scene_has_a_frame_at_each_multiple_of_the_rate_before_its_duration() {
    let desk = Desk::new();
    for backend in BACKENDS {
        let scene = format!("scene.toml --backend {backend}");
        assert_eq!(played(&desk, &format!("{scene} --duration 0.1 --rate 60")), [0, 0, 1, 1, 2, 2]);
        assert_eq!(played(&desk, &format!("{scene} --time 31536000.1")), [3]);
    }
}

#[test]
fn a_1024_sheet_cut_5x5_is_copied_texel_for_texel_with_no_drift() {
    let desk = Desk::new();
    // Every alpha occurs, 0 too, under colour that premultiplying would lose.
    let sheet =
        Image::from_fn(Size::new(1024, 1024), |x, y| [x, y, x / 7 + y / 5, x + y].map(|n| n as u8));
    desk.write("boom.png", encode_png(&sheet));
    let starts = [0, 205, 410, 614, 819];
    let cut = |cell: usize| sheet.crop([starts[cell % 5], starts[cell / 5]], Size::new(204, 204));
    let expected: Vec<u8> = (0..25).flat_map(|cell| cut(cell).into_bytes()).collect();
    for backend in BACKENDS {
        let output = desk.succeed(&format!("render boom.png --grid 5x5 --backend {backend} -o -"));
        assert!(output.stdout == expected, "{backend}");
    }
}
