//! Exports are run by their real consumers, and held to Kineo's own renderer.

mod cases;
mod folders;
mod godot;
mod hlsl;
mod round_trip;
mod unity;
mod vulkan;
mod web;

use std::path::{Path, PathBuf};
use std::process::Command;

use kineo::read::Options;
use kineo::{Export, Exported, Failure, Target};

fn try_export(
    input: &Path,
    target: Target,
    output: &Path,
    force: bool,
) -> Result<Exported, Failure> {
    let export = Export { target, output: output.to_owned(), name: None, force };
    export.run(&kineo::open(input)?, &Options::default())
}

fn export(input: &Path, target: Target, output: &Path) -> Exported {
    try_export(input, target, output, false).unwrap()
}

/// A program that `scripts/engines` has fetched.
fn engine(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/engines").join(name);
    assert!(path.exists(), "{name} is missing; run scripts/engines");
    path
}

/// All that a command which must succeed prints.
#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {text}");
    text
}
