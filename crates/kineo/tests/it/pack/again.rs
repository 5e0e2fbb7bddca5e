//! A second run replaces its own work, and keeps a person's.

use std::fs;

use kineo::read::Options;
use kineo::tools::Fit;
use kineo::{Color, Pace, Pack, Rate, Repeat, Time};

use super::{FILE, every, fitted, numbered, played, square, trimmed};
use crate::folder::{Folder, flags};

/// A folder in which twelve frames have been packed.
fn packed_once(pack: Pack) -> Folder {
    let folder = Folder::new();
    folder.frames(numbered(12));
    folder.pack("frames", pack);
    folder
}

impl Folder {
    #[track_caller]
    fn edit(&self, old: &str, new: &str) {
        assert!(self.text().contains(old), "{}", self.text());
        self.write(FILE, self.text().replacen(old, new, 1));
    }

    fn append(&self, more: &str) {
        self.write(FILE, self.text() + more);
    }
}

#[test]
fn the_same_run_writes_the_same_bytes() {
    let folder = packed_once(every(2));
    folder.append("# Mine.\ntint = '#ff8000'\n");
    folder.pack("frames", every(2));
    let first = (folder.text(), fs::read(folder.path("out.png")).unwrap());
    folder.pack("frames", every(2));
    assert_eq!((folder.text(), fs::read(folder.path("out.png")).unwrap()), first);
}

#[test]
fn what_an_earlier_run_stated_does_not_linger() {
    let (plain, folder) = (packed_once(Pack::default()), packed_once(Pack::default()));
    let busy = Pack { every: every(5).every, ..fitted(Fit::Native, 3) };
    folder.pack_with("frames", &flags(&[("repeat", "once"), ("fps", "12")]), busy);
    folder.pack("frames", Pack::default());
    assert_eq!(folder.text(), plain.text());
}

#[test]
fn edits_and_comments_stay_while_the_grid_changes() {
    let folder = packed_once(fitted(Fit::Native, 1));
    folder.edit("version", "# Act 2.\nversion");
    folder.edit("fps = 30", "fps = 24.0 # Film.");
    folder.edit("margin = [1, 1]", "# Ask Ann.\nmargin = [1, 1] # Mips.");
    folder.edit("frames = 12", "frames = 12 # All.");
    folder.append(
        "tint = '#ff8000'\n\n# The end.\n[clips.end]\ncells = [\n  10, # Nearly.\n  11,\n]\n",
    );
    folder.frames(numbered(16));
    let summary = folder.try_pack("frames", &Options::default(), Pack::default()).unwrap();
    assert_eq!(summary.kept, ["fps", "tint", "clips.end"]);

    let text = folder.text();
    let kept =
        ["# Act 2.\nversion", "fps = 24.0 # Film.", "frames = 16 # All.", "# Ask Ann.\n# Mips."];
    for kept in
        kept.into_iter().chain(["tint = '#ff8000'", "# The end.\n[clips.end]", "10, # Nearly."])
    {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }
    assert!(text.contains("grid = \"4x4\"") && !text.contains("margin"), "{text}");
}

#[test]
fn a_flag_wins_over_an_edit() {
    let folder = packed_once(Pack::default());
    folder.edit("fps = 30", &format!("durations = {:?}", [50; 12]));
    assert_eq!(folder.pack("frames", Pack::default()).main_clip().cycle(), Time::from_millis(600));
    let packed = folder.pack_with("frames", &flags(&[("fps", "8")]), Pack::default());
    assert_eq!(packed.main_clip().settings().pace, Pace::Fps(Rate::whole(8)));
}

#[test]
fn a_deleted_key_or_renamed_clip_does_not_come_back() {
    let folder = Folder::new();
    folder.flipbook_file("repeat = 'once'\n[clips.tag]\ncells = [1, 2]\nfps = 5");
    folder.pack("a.toml", Pack::default());
    folder.edit("repeat = \"once\"\n", "");
    folder.edit("clips.tag", "clips.run");
    for _ in 0..2 {
        let packed = folder.pack("a.toml", Pack::default());
        assert_eq!(packed.main_clip().settings().repeat, Repeat::Loop);
        assert_eq!(Vec::from_iter(packed.named_clips().map(|(name, _)| name)), ["run"]);
    }
}

#[test]
fn a_persons_timing_and_clips_follow_when_frames_are_dropped() {
    let folder = packed_once(Pack::default());
    folder.edit("fps = 30", "fps = 24");
    folder.append("markers = { boom = [9] }\nclips.end = { cells = ['6-11'], start = 2 }\n");
    for _ in 0..2 {
        let packed = folder.pack("frames", every(2));
        assert_eq!(packed.main_clip().cycle(), Time::from_millis(500));
        assert_eq!(packed.main_clip().settings().markers["boom"], [4]);
        assert_eq!(played(&packed, Some("end")), [8, 10, 6]);
        assert_eq!(packed.clips()[1].cycle(), Time::from_millis(250));
    }
    let whole = folder.pack("frames", Pack::default());
    assert_eq!(
        (played(&whole, None).len(), whole.main_clip().cycle()),
        (12, Time::from_millis(500))
    );
    assert_eq!(played(&whole, Some("end")), [8, 10, 6]);
}

#[test]
fn a_persons_pivot_stays_on_its_point_when_the_trim_changes() {
    let folder = Folder::new();
    folder.frames([square([4, 8], [255; 4])]);
    folder.pack("frames", Pack::default());
    folder.append("pivot = [0.5, 0.25]\n");
    for (pack, pivot) in
        [(trimmed(), [1.0, 0.0]), (trimmed(), [1.0, 0.0]), (Pack::default(), [0.5, 0.25])]
    {
        assert_eq!(folder.pack("frames", pack).material().pivot, pivot);
    }
}

#[test]
fn a_file_saved_by_notepad_keeps_its_keys_and_line_ends() {
    let folder = packed_once(Pack::default());
    folder.write(FILE, format!("\u{feff}{}tint = 'black'", folder.text().replace('\n', "\r\n")));
    assert_eq!(folder.pack("frames", every(2)).material().tint, Color::BLACK);
    assert!(folder.text().contains("fps = 15\r\n"), "{}", folder.text());
    assert_eq!(folder.text().matches('\n').count(), folder.text().matches("\r\n").count());
}

#[test]
fn a_file_written_anew_keeps_all_but_its_cut() {
    let folder = packed_once(Pack::default());
    folder.write(
        FILE,
        "version = 1\nsheet = 'out.png'\ngrid = '2x1'\nframes = 2\nmargin = 1\nfps = 7",
    );
    let packed = folder.pack("frames", Pack::default());
    assert_eq!(played(&packed, None), Vec::from_iter(0..12));
    assert_eq!(packed.main_clip().mean_fps(), 7.0);
}

#[test]
fn edits_that_cannot_be_kept_stop_it_until_it_is_forced() {
    for (edit, cause) in [("[clips.a]\ncells = [99]\n", "clips.a.cells"), ("tnit = 1\n", "tnit")] {
        let folder = packed_once(Pack::default());
        folder.append(edit);
        let text = folder.text();
        let refusal = folder.try_pack("frames", &Options::default(), Pack::default()).unwrap_err();
        let line = text.lines().count();
        assert!(refusal.starts_with(&format!("{FILE}: line {line}: {cause}")), "{refusal}");
        assert!(refusal.ends_with("--force") && folder.text() == text);
        folder.pack("frames", Pack { force: true, ..Pack::default() });
        assert!(!folder.text().contains(edit));
    }
}

#[test]
fn its_own_sheet_among_the_frames_is_not_one_of_them() {
    let folder = Folder::new();
    folder.frames(numbered(5));
    for _ in 0..2 {
        let packed =
            folder.pack("frames", Pack { output: "frames/f6.png".into(), ..Pack::default() });
        assert_eq!(played(&packed, None), [0, 1, 2, 3, 4]);
    }
}
