//! Outputs appear whole or not at all.

use std::fs;
use std::path::Path;

use kineo::write::{self, Format, Staged};

use super::decode::still;
use super::{carry_on, counter, even, listing, plain};

#[test]
fn the_name_picks_the_format() {
    for (name, format) in [
        ("a.GIF", Format::Gif),
        ("a.b.apng", Format::Apng),
        ("a.WebP", Format::WebP),
        ("a.png", Format::Png),
        ("a.mp4", Format::Mp4),
        ("a.webm", Format::WebM),
        ("a.gif/", Format::Numbered),
        (".", Format::Numbered),
        ("-", Format::Raw),
    ] {
        assert_eq!(Format::from_path(Path::new(name)).unwrap(), format);
    }
    let error = Format::from_path(Path::new("a.avi")).unwrap_err().to_string();
    assert!(error.starts_with("a.avi: ") && error.contains(".mp4"), "{error}");
}

#[test]
fn several_frames_to_a_png_point_to_apng_and_leave_the_earlier_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    write::save(&mut counter(even(10, 1)), &path).unwrap();
    let error = write::save(&mut counter(even(10, 2)), &path).unwrap_err().to_string();
    assert!(error.contains(".apng"), "{error}");
    assert_eq!(still(&path), plain([0, 0, 0, 255]));
}

#[test]
fn staged_outputs_appear_together_with_their_missing_folders() {
    let folder = tempfile::tempdir().unwrap();
    let [gif, notes] = ["deep/er/a.gif", "deep/a.txt"].map(|name| folder.path().join(name));
    let (staged, _) = write::stage(&mut counter(even(10, 2)), &gif, Format::Gif, carry_on).unwrap();
    let outputs = [staged, Staged::bytes(&notes, "notes").unwrap()];
    assert!(!folder.path().join("deep").exists());

    Staged::commit_all(outputs).unwrap();
    assert!(fs::read(gif).unwrap().starts_with(b"GIF89a"));
    assert_eq!(fs::read(notes).unwrap(), b"notes");
    assert_eq!(listing(folder.path()), ["deep"]);
}

#[test]
fn if_one_output_is_blocked_none_appears() {
    let folder = tempfile::tempdir().unwrap();
    let outputs = ["a", "b"].map(|name| Staged::bytes(&folder.path().join(name), name).unwrap());
    fs::create_dir(folder.path().join("b")).unwrap();
    assert!(Staged::commit_all(outputs).unwrap_err().to_string().contains("in the way"));
    assert_eq!(listing(folder.path()), ["b"]);
}

#[test]
fn a_file_where_a_folder_should_be_is_named_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("notes");
    fs::write(&file, "mine").unwrap();
    for name in ["notes/", "notes/a.gif"] {
        let error = write::save(&mut counter(even(10, 2)), folder.path().join(name)).unwrap_err();
        assert!(error.to_string().contains("notes is in the way"), "{error}");
    }
    assert_eq!(fs::read(file).unwrap(), b"mine");
    assert_eq!(listing(folder.path()), ["notes"]);
}

#[cfg(unix)]
#[test]
fn new_outputs_have_ordinary_permissions_and_replaced_ones_keep_theirs() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    let mode = |name| at(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::write(at("file"), "").unwrap();
    fs::create_dir(at("folder")).unwrap();
    for name in super::OUTPUTS {
        write::save(&mut counter(even(10, 2)), at(name)).unwrap();
        assert_eq!(mode(name), mode(if at(name).is_dir() { "folder" } else { "file" }), "{name}");
    }
    fs::set_permissions(at("a.gif"), fs::Permissions::from_mode(0o600)).unwrap();
    write::save(&mut counter(even(10, 3)), at("a.gif")).unwrap();
    assert_eq!(mode("a.gif"), 0o600);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [link, real] = ["link.gif", "real.gif"].map(|name| folder.path().join(name));
    fs::write(&real, "earlier").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    write::save(&mut counter(even(10, 2)), &link).unwrap();
    assert!(link.is_symlink() && fs::read(real).unwrap().starts_with(b"GIF89a"));
}
