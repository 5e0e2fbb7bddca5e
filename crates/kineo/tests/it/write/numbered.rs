//! Folders of numbered PNGs.

use std::fs;
use std::path::Path;

use kineo::write::{self, Error, Report};

use super::decode::still;
use super::{counter, even, listing, plain};

fn save(frames: u64, folder: &Path) -> Result<Report, Error> {
    write::save(&mut counter(even(60, frames)), folder)
}

#[test]
fn a_plain_sort_keeps_the_order_even_past_9999() {
    for (frames, first) in [(12, "frame_0000.png"), (10_001, "frame_00000.png")] {
        let folder = tempfile::tempdir().unwrap();
        save(frames, folder.path()).unwrap();
        let names = listing(folder.path());
        assert_eq!((names.len() as u64, names[0].as_str()), (frames, first));
        for index in [0, 2, 10, frames as usize - 1] {
            assert_eq!(still(&folder.path().join(&names[index])), plain([index as u8, 0, 0, 255]));
        }
    }
}

#[test]
fn a_shorter_run_removes_its_own_earlier_frames_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    save(5, folder.path()).unwrap();
    fs::write(at("notes.txt"), "mine").unwrap();
    fs::write(at("frame_0050.png"), "mine").unwrap();
    fs::copy(at("frame_0001.png"), at("frame_0060.png")).unwrap();
    write::save(&mut counter(even(1, 1)), at("frame_0070.png")).unwrap();

    save(2, folder.path()).unwrap();
    let frames = [0, 1, 50, 60, 70].map(|number| format!("frame_{number:04}.png"));
    assert_eq!(listing(folder.path()), [&frames[..], &["notes.txt".into()]].concat());
}

#[test]
fn a_frame_that_someone_made_or_edited_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame_0001.png");
    save(2, folder.path()).unwrap();
    // As from an editor that keeps the comment: the same end after other pixels.
    let mut edited = fs::read(&path).unwrap();
    edited[45] ^= 1;

    for theirs in [edited, write::encode_png(&plain([7; 4])), Vec::new()] {
        fs::write(&path, &theirs).unwrap();
        let error = save(3, folder.path()).unwrap_err().to_string();
        assert!(error.contains("frame_0001.png") && error.contains("another folder"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), theirs);
        assert_eq!(listing(folder.path()), ["frame_0000.png", "frame_0001.png"]);
    }
}
