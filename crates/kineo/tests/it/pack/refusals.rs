//! Bad input is named, and nothing is written.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use kineo::read::Options;
use kineo::write::encode_png;
use kineo::{Pack, Size};

use super::{every, numbered, plain, trimmed};
use crate::folder::{Folder, flags, noise};

/// Every file under `folder`, with its bytes.
fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let of_path = |path: PathBuf| {
        let within = if path.is_dir() { contents(&path) } else { Vec::new() };
        within.into_iter().chain([(path.clone(), fs::read(path).unwrap_or_default())])
    };
    paths.into_iter().flat_map(of_path).collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, input: &str, options: &Options, pack: Pack, expected: &str) {
    let before = contents(&folder.path(""));
    let refusal = folder.try_pack(input, options, pack).unwrap_err();
    assert!(refusal.contains(expected), "{refusal}");
    assert!(contents(&folder.path("")) == before);
}

fn to(output: &str) -> Pack {
    Pack { output: output.into(), ..Pack::default() }
}

#[test]
fn a_missing_odd_or_cut_off_frame_is_named_and_the_earlier_output_stays() {
    let (folder, none) = (Folder::new(), Options::default());
    folder.frames((0..30).map(|_| noise(Size::new(32, 32))));
    folder.pack("frames", Pack::default());
    fs::remove_file(folder.path("frames/f20.png")).unwrap();
    assert_refused(&folder, "frames", &none, Pack::default(), "f20.png");
    folder.png("frames/f20.png", &plain(5, [9; 4]));
    assert_refused(&folder, "frames", &none, Pack::default(), "f20.png: this frame is 5x5");
    folder.write("frames/f20.png", &encode_png(&noise(Size::new(32, 32)))[..900]);
    assert_refused(&folder, "frames", &none, to("new/deep.png"), "f20.png: the image is truncated");
}

#[test]
fn an_input_is_never_replaced() {
    let (folder, none) = (Folder::new(), Options::default());
    let forced = |output| Pack { force: true, ..to(output) };
    folder.frames(numbered(3));
    folder.pack("frames", Pack::default());
    assert_refused(&folder, "frames", &none, forced("frames/f2.png"), "would replace an input");
    assert_refused(
        &folder,
        "out.png",
        &none,
        forced("frames/../out.png"),
        "would replace an input",
    );
    assert_refused(
        &folder,
        "out.png",
        &none,
        forced("out.tga"),
        "out.kineo.toml: this would replace",
    );
}

#[test]
fn a_persons_sheet_or_its_flipbook_file_takes_force() {
    let (folder, none) = (Folder::new(), Options::default());
    folder.frames(numbered(3));
    assert_refused(&folder, "frames", &none, to("sheet.png"), "--force");
    folder.write("sheet.kineo.toml", "version = 1\nsheet = 'sheet.png'\ngrid = '4x2'\nfps = 7");
    assert_refused(&folder, "frames", &none, to("sheet.png"), "--force");
    assert_refused(&folder, "frames", &none, to("sheet.tga"), "this describes sheet.png");
    let packed = folder.pack("frames", Pack { force: true, ..to("sheet.png") });
    assert_eq!((packed.main_clip().keys().len(), packed.main_clip().mean_fps()), (3, 7.0));
}

#[test]
fn flags_that_do_not_suit_the_input_are_named() {
    let folder = Folder::new();
    folder.frames(numbered(3));
    assert_refused(&folder, "frames", &Options::default(), every(4), "--every: 4 is more");
    assert_refused(&folder, "frames", &flags(&[("tiling", "2")]), trimmed(), "--trim: ");
}

#[test]
fn cancelling_at_any_step_leaves_nothing() {
    let (folder, options) = (Folder::new(), Options::default());
    folder.frames(numbered(3));
    let (input, before) =
        (options.open(folder.path("frames")).unwrap(), contents(&folder.path("")));
    let pack = Pack { output: folder.path("out.png"), ..trimmed() };
    for last in 1..=7 {
        let outcome = pack.run(&input, &options, |progress| {
            assert_eq!(progress.total, 7);
            if progress.done == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert_eq!(outcome.unwrap_err().to_string(), "cancelled");
        assert!(contents(&folder.path("")) == before);
    }
}
