//! The packed flipbook plays as its input did.

use kineo::read::{Options, Part};
use kineo::tools::Fit;
use kineo::{Flipbook, Grid, Image, Pace, Pack, Rate, Size};

use super::{every, fitted, numbered, played};
use crate::folder::{Folder, flags, flipbook};

/// A folder with `a.toml`, which plays a 4x3 sheet of numbered cells by `keys`.
fn twelve(keys: &str) -> (Folder, Flipbook) {
    let folder = Folder::new();
    folder.png(
        "a.png",
        &Image::from_fn(Size::new(16, 12), |x, y| [(y / 4 * 4 + x / 4) as u8, 99, 99, 255]),
    );
    let file =
        folder.write("a.toml", format!("version = 1\nsheet = 'a.png'\ngrid = '4x3'\n{keys}"));
    let input = flipbook(file, &Options::default()).flipbook;
    (folder, input)
}

#[test]
fn frames_go_in_natural_order_and_the_file_states_its_choices() {
    let folder = Folder::new();
    folder.frames(numbered(11));
    assert_eq!(played(&folder.pack("frames", Pack::default()), None), Vec::from_iter(0..11));
    let stated = "version = 1\nsheet = \"out.png\"\ngrid = \"4x3\"\nframes = 11\nfps = 30\nfilter = \"linear\"\n";
    assert!(folder.text().starts_with(stated), "{}", folder.text());
}

#[test]
fn a_grid_that_does_not_divide_gives_frames_of_one_size_with_no_drift() {
    let folder = Folder::new();
    let number = |at: u32| (0..5).rposition(|index| at >= (index * 2048 + 5) / 10).unwrap() as u8;
    folder.png(
        "big.png",
        &Image::from_fn(Size::new(1024, 1024), |x, y| [number(y) * 5 + number(x), 9, 9, 255]),
    );
    let packed = folder.pack_with("big.png", &flags(&[("grid", "5x5")]), Pack::default());
    assert_eq!(packed.sheet().image().size(), Size::new(1020, 1020));
    for cell in 0..25 {
        assert!(packed.sheet().cell(cell).pixels().iter().all(|texel| u32::from(texel[0]) == cell));
    }
}

#[test]
fn timing_look_and_clips_come_through() {
    let (folder, input) = twelve(
        "cells = [2, 3, 3, 7]\ndurations = [10, 20, 30, 40]\nstart = 1\nrepeat = 'ping-pong'\nplays = 1.5\n\
         tint = '#ff8000'\nblend = 'additive'\npivot = [0.5, 0]\n\
         [clips.'wa lk']\ncells = ['11-9']\nfps = 7\nmarkers = { step = [1] }",
    );
    let packed = folder.pack("a.toml", fitted(Fit::Native, 2));
    assert_eq!((packed.material(), packed.sheet().grid().cells()), (input.material(), 6));
    for name in [None, Some("wa lk")] {
        assert_eq!(played(&packed, name), played(&input, name));
        let [mut before, after] =
            [&input, &packed].map(|it| it.clip(name).unwrap().settings().clone());
        before.cells.clone_from(&after.cells);
        assert_eq!(before, after);
    }
}

#[test]
fn a_part_is_packed_alone_and_in_its_order() {
    let (folder, _) = twelve("[clips.back]\ncells = ['11-9']\n[clips.other]\ncells = [0]");
    for (part, numbers) in
        [(Part::Clip("back".into()), &[11, 10, 9][..]), (Part::Row(1), &[4, 5, 6, 7])]
    {
        let packed = folder.pack_with(
            "a.toml",
            &Options { part: Some(part), ..Options::default() },
            Pack::default(),
        );
        assert_eq!((&played(&packed, None)[..], packed.clips().len()), (numbers, 1));
        assert!(folder.text().contains(&format!("frames = {}\n", numbers.len())));
    }
}

#[test]
fn dropping_frames_keeps_the_length_exactly() {
    let uneven = "durations = [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 121]";
    for keys in
        ["", "fps = '30000/1001'", "repeat = 'ping-pong'", "repeat = 'once'\nstart = 6", uneven]
    {
        let (folder, input) = twelve(keys);
        for step in [2, 5, 7, 12] {
            let packed = folder.pack("a.toml", every(step));
            assert_eq!(
                packed.main_clip().cycle(),
                input.main_clip().cycle(),
                "{keys}, every {step}"
            );
            assert_eq!(packed.main_clip().settings().cells.len() as u32, 12_u32.div_ceil(step));
        }
    }
}

#[test]
fn clips_markers_and_the_start_follow_the_kept_frames() {
    let (folder, input) = twelve(
        "start = 7\nmarkers = { boom = [3, 4, 11] }\n\
         [clips.run]\ncells = ['2-9']\nmarkers = { step = [0, 7] }\n[clips.still]\ncells = [4]",
    );
    let packed = folder.pack("a.toml", every(3));
    assert_eq!(played(&packed, None), [6, 9, 0, 3]);
    assert_eq!(packed.main_clip().settings().pace, Pace::Fps(Rate::whole(10)));
    assert_eq!(packed.main_clip().settings().markers["boom"], [1, 3]);
    assert_eq!(played(&packed, Some("run")), [3, 6, 9]);
    assert_eq!(packed.clips()[1].settings().markers["step"], [0, 2]);
    assert_eq!(played(&packed, Some("still")), [4]);
    assert!(
        packed.clips().iter().zip(input.clips()).all(|(one, other)| one.cycle() == other.cycle())
    );
}

#[test]
fn a_flipbook_that_shows_its_neighbours_keeps_its_grid() {
    let (folder, _) = twelve("frames = 2\nwrap = 'sheet'\ntiling = [2, 2]");
    let packed = folder.pack("a.toml", Pack::default());
    assert_eq!((packed.sheet().grid(), played(&packed, None)), (Grid::new(4, 3), vec![0, 1]));
    assert_eq!(packed.sheet().cell(5).pixel(0, 0)[0], 5);
}
