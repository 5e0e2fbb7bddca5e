//! A scratch folder in which `kineo` is run.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use kineo::write::encode_png;
use kineo::{Image, Size};
use tempfile::TempDir;

/// The side of a cell of [`Desk::numbered_sheet`].
pub(crate) const CELL: u32 = 4;

pub(crate) struct Desk(TempDir);

impl Desk {
    /// It starts with `fire_4x1.png`, and `scene.toml`, which shows it.
    pub(crate) fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.numbered_sheet("fire_4x1.png", [4, 1], 4);
        desk.write(
            "scene.toml",
            "version = 1\nsize = '4x4'\ncamera.height = 1\nflipbooks.fire.file = 'fire_4x1.png'\n\
             [[sprites]]\nflipbook = 'fire'\nposition = [0, 0, 0]\nsize = [1, 1]",
        );
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, hidden ones too.
    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<String> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A sheet whose first `frames` cells have their number as their red, and the rest nothing.
    pub(crate) fn numbered_sheet(&self, name: &str, [columns, rows]: [u32; 2], frames: u32) {
        let sheet = Image::from_fn(Size::new(columns * CELL, rows * CELL), |x, y| {
            let cell = y / CELL * columns + x / CELL;
            if cell < frames { [cell as u8, 99, 99, 255] } else { [0; 4] }
        });
        self.write(name, encode_png(&sheet));
    }

    /// Writes a sheet whose name gives two grids and whose pixels favour neither. Returns its name.
    pub(crate) fn doubtful_sheet(&self) -> &'static str {
        let name = "either_4x2_2x4.png";
        self.numbered_sheet(name, [4, 4], 0);
        name
    }

    /// `kineo` with `arguments`, which are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kineo"));
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    #[track_caller]
    pub(crate) fn succeed(&self, arguments: &str) -> Output {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments}: {}", notes(&output));
        output
    }
}

/// What was written to standard error.
pub(crate) fn notes(output: &Output) -> &str {
    str::from_utf8(&output.stderr).unwrap()
}

/// Holds a run to its exit code, and to one line of error that begins as `expected`.
#[track_caller]
pub(crate) fn assert_refused(output: &Output, code: i32, expected: &str) {
    let notes = notes(output);
    assert!(notes.starts_with(&format!("error: {expected}")), "{notes}");
    assert_eq!((output.status.code(), notes.lines().count()), (Some(code), 1), "{notes}");
    assert!(output.stdout.is_empty());
}
