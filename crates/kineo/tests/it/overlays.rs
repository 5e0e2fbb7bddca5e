//! Options over a file: they win, and what would contradict them gives way.

use kineo::read::{GridSource, Options, Part};
use kineo::{Clip, Image, Pace, Size, Time};

use crate::folder::{Folder, cells, flags, flipbook};

fn clip(keys: &str, options: &Options) -> Clip {
    flipbook(Folder::new().flipbook_file(keys), options).flipbook.main_clip().clone()
}

fn picking(part: Part, keys: &[(&str, &str)]) -> Options {
    Options { part: Some(part), ..flags(keys) }
}

#[test]
fn fps_and_durations_displace_each_other() {
    assert_eq!(clip("frames = 2\ndurations = [10, 20]", &flags(&[("fps", "5")])).mean_fps(), 5.0);
    let timed = clip("frames = 2\nfps = 5", &flags(&[("durations", "10,20")]));
    assert_eq!(timed.cycle(), Time::from_millis(30));
}

#[test]
fn frames_and_cells_displace_each_other() {
    assert_eq!(cells(&clip("cells = [7, 6]", &flags(&[("frames", "3")]))), [0, 1, 2]);
    assert_eq!(cells(&clip("frames = 3", &flags(&[("cells", "7,2-0")]))), [7, 2, 1, 0]);
}

#[test]
fn repeat_and_plays_displace_each_other_where_they_clash() {
    assert_eq!(clip("plays = 3", &flags(&[("repeat", "once")])).steps(), Some(8));
    assert_eq!(clip("repeat = 'once'", &flags(&[("plays", "3")])).steps(), Some(24));
}

#[test]
fn durations_markers_and_start_stay_with_their_cells() {
    let keys = "cells = [4, 5, 6]\ndurations = [10, 20, 30]\nstart = 1\nmarkers = { hit = [0, 2] }";
    let clip = clip(keys, &flags(&[("cells", "6,5")]));
    assert_eq!(clip.settings().pace, Pace::Durations([30, 20].map(Time::from_millis).into()));
    assert_eq!(clip.settings().markers["hit"], [0]);
    assert_eq!(cells(&clip), [5, 6]);
}

#[test]
fn another_grid_voids_what_was_counted_in_the_old_one() {
    let file = Folder::new();
    let path = file.flipbook_file("frames = 7\nstart = 6\nfps = 9\n[clips.last]\ncells = [7]");
    let opened = flipbook(path, &flags(&[("grid", "2x2")]));
    let clip = opened.flipbook.main_clip();
    assert_eq!((cells(clip), clip.mean_fps()), (vec![0, 1, 2, 3], 9.0));
    assert_eq!(opened.grid.source, GridSource::Option);
}

#[test]
fn options_act_on_the_clip_that_is_picked() {
    let keys = "frames = 2\n[clips.run]\ncells = ['4-6']\nfps = 10";
    let run = clip(keys, &picking(Part::Clip("run".into()), &[("fps", "20"), ("reverse", "true")]));
    assert_eq!((cells(&run), run.mean_fps()), (vec![6, 5, 4], 20.0));
}

#[test]
fn a_row_plays_without_its_empty_end_unless_frames_counts_it() {
    let folder = Folder::new();
    let ragged =
        Image::from_fn(Size::new(8, 3), |x, y| [9, 9, 9, if y == 1 && x > 3 { 0 } else { 255 }]);
    let path = folder.png("hero.png", &ragged);
    folder.write("hero.kineo.toml", "sheet = 'hero.png'\ngrid = '4x3'");
    let row = |keys| flipbook(path.clone(), &picking(Part::Row(1), keys));
    assert_eq!((cells(row(&[]).flipbook.main_clip()), row(&[]).empty_cells), (vec![4, 5], 2));
    assert_eq!(cells(row(&[("frames", "3")]).flipbook.main_clip()), [4, 5, 6]);
}

#[test]
fn an_error_is_laid_on_the_option_or_line_that_caused_it() {
    let folder = Folder::new();
    folder.flipbook_file("[clips.run]\ncells = [9]");
    for (options, expected) in [
        (flags(&[("cells", "8")]), "--cells: a 4x2 grid has no cell 8"),
        (
            picking(Part::Clip("run".into()), &[]),
            "line 5: clips.run.cells: a 4x2 grid has no cell 9",
        ),
        (
            picking(Part::Clip("rum".into()), &[]),
            "--clip: there is no clip \"rum\"; use one of run",
        ),
        (picking(Part::Row(2), &[]), "--row: a 4x2 grid has no row 2"),
    ] {
        let message = folder.refusal("a.toml", &options);
        assert!(message.starts_with(&format!("a.toml: {expected}")), "{message}");
    }
}
