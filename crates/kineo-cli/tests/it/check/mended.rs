//! Each command that `check` gives does mend, and `pack --pad 8` leaves nothing to mend.

use kineo::Image;
use kineo::write::encode_png;

use super::planted::{
    clean, drifting, flat_colors, near_the_edge, on_hidden, over_black, premultiplied, tiny,
};
use super::{Disc, Verdict, discs, sheet_of, with_frame_5};
use crate::desk::Desk;

/// Runs the command that `check` gives for `kind`, and returns its output's name.
#[track_caller]
fn mend(desk: &Desk, verdict: &Verdict, kind: &str) -> String {
    let command = verdict.finding(kind)["mend"].as_str().unwrap();
    desk.succeed(command.strip_prefix("kineo ").unwrap());
    command.rsplit(' ').next().unwrap().to_owned()
}

#[track_caller]
fn assert_mended(image: &Image, flags: &str, kind: &str) {
    let desk = Desk::new();
    desk.write("a.png", encode_png(image));
    let verdict = desk.check(format!("a.png --grid 4x4 {flags}").trim());
    desk.check(&mend(&desk, &verdict, kind)).assert_quiet();
}

#[test]
fn bleeding_is_mended() {
    assert_mended(&near_the_edge(), "", "bleed");
    assert_mended(&over_black(near_the_edge()), "--blend additive", "bleed");
    assert_mended(&flat_colors(512), "--repeat once", "bleed");
}

#[test]
fn a_halo_is_mended() {
    assert_mended(&on_hidden([255, 0, 255]), "", "halo");
    assert_mended(&premultiplied(), "", "halo");
}

#[test]
fn an_uneven_grid_is_mended() {
    assert_mended(&clean(514), "", "uneven-grid");
    assert_mended(&clean(514), "--filter nearest", "uneven-grid");
}

#[test]
fn empty_and_duplicate_frames_are_mended() {
    assert_mended(&with_frame_5(Disc::NONE), "", "empty");
    assert_mended(&with_frame_5(Disc::NONE), "--frames 16 --fps 24", "empty");
    assert_mended(&with_frame_5(Disc::orbiting(4)), "", "duplicate");
}

#[test]
fn frames_that_go_take_their_durations_and_leave_markers_in_place() {
    let desk = Desk::new();
    desk.write("a.png", encode_png(&with_frame_5(Disc::NONE)));
    let durations: Vec<u32> = (20..36).collect();
    let keys = format!("durations = {durations:?}\nstart = 15\nmarkers = {{ hit = [2, 15] }}");
    desk.write("a.kineo.toml", format!("version = 1\nsheet = 'a.png'\ngrid = '4x4'\n{keys}"));
    let mended = mend(&desk, &desk.check("a.png"), "empty");
    desk.check(&mended).assert_quiet();
    let keys = String::from_utf8(desk.read("a_mended.kineo.toml")).unwrap();
    for expected in ["23, 24, 26, 27", "start = 14", "hit = [2, 14]"] {
        assert!(keys.contains(expected), "{keys}");
    }
}

#[test]
fn a_jump_is_mended() {
    assert_mended(&drifting(), "", "loop-jump");
}

#[test]
fn waste_is_mended() {
    assert_mended(&tiny(), "", "waste");
    let few = discs(|frame| if frame < 4 { Disc::orbiting(frame * 4) } else { Disc::NONE });
    assert_mended(&few, "", "waste");
}

#[test]
fn a_wrong_name_is_put_right() {
    let desk = Desk::new();
    desk.write("a_3x5.png", encode_png(&clean(480)));
    assert_eq!(mend(&desk, &desk.check("a_3x5.png"), "wrong-name"), "a_4x4_mended.png");
    desk.check("a_4x4_mended.png").assert_quiet();
}

#[test]
fn any_one_command_mends_every_fault() {
    let image = discs(|frame| match frame {
        2 => Disc::NONE,
        5 => Disc { centre: [0.74, 0.5], hidden: Some([0; 3]), ..Disc::orbiting(5) },
        10 => Disc::orbiting(9),
        _ => Disc::orbiting(frame),
    });
    let desk = Desk::new();
    desk.write("a.png", encode_png(&image));
    let verdict = desk.check("a.png --grid 4x4");
    assert_eq!(verdict.kinds(), ["bleed", "halo", "empty", "duplicate"]);
    assert!(desk.check(&mend(&desk, &verdict, "halo")).passed);
    desk.check(&mend(&desk, &verdict, "duplicate")).assert_quiet();
}

#[test]
fn what_pack_pads_by_8_has_no_bleeding_or_halo() {
    let haze = sheet_of(256, |frame, [x, _]| [frame as u8 * 16, (x * 255.0) as u8, 40, 200]);
    let cut = discs(|frame| Disc { radius: 0.6, hidden: Some([0; 3]), ..Disc::orbiting(frame) });
    let sheets = [near_the_edge(), on_hidden([255; 3]), flat_colors(256), clean(130), haze, cut];
    for (index, image) in sheets.iter().enumerate() {
        let desk = Desk::new();
        desk.write("a.png", encode_png(image));
        for flags in ["", "--trim", "--size 300", "--pot", "--layout 7x3"] {
            let keys = "--grid 4x4 --filter linear";
            desk.succeed(format!("pack a.png {keys} --pad 8 -o b.png {flags}").trim());
            let verdict = desk.check("b.png");
            let is_clean = !verdict.kinds().iter().any(|kind| matches!(*kind, "bleed" | "halo"));
            assert!(is_clean, "sheet {index} {flags}: {:?}", verdict.findings);
        }
    }
}
