//! The manual's commands run as they are written, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::desk::{Desk, notes};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let folders =
        ["", "docs", "docs/export"].map(|folder| fs::read_dir(root().join(folder)).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The files that a reader is taken to have.
fn readers_files() -> Desk {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("samples")).unwrap();
    for name in ["fire.png", "fire.kineo.toml", "torches.toml"] {
        fs::copy(root().join("samples").join(name), desk.path("samples").join(name)).unwrap();
    }
    desk.write("hero.aseprite", include_bytes!("hero.aseprite"));
    desk.numbered_sheet("hero.png", [8, 4], 32);
    for arguments in [
        "pack samples/fire.png --cell 32 --motion -o fire.png",
        "pack fire.png --every 4 -o small.png",
        "pack fire.png --pad 8 -o textures/fire.png",
        "render fire.png --interpolation none -o frames/ -o renders/ -o normals/ -o walk.gif -o smoke.mp4",
        "export fire.png --interpolation none --to unity-builtin --name Fire -o Assets/Materials",
    ] {
        desk.succeed(arguments);
    }
    for name in ["smoke.png", "whatever.png", "sparks.jpg"] {
        fs::copy(desk.path("textures/fire.png"), desk.path(name)).unwrap();
    }
    fs::copy(desk.path("Assets/Materials/KineoFlipbook.shader"), desk.path("Flipbook.shader"))
        .unwrap();
    desk
}

#[test]
fn every_command_runs() {
    let (files, pages) = (readers_files(), pages());
    let lines = pages.iter().flat_map(|(_, text)| text.lines());
    // A window never ends, and has tests of its own.
    let commands =
        lines.filter(|line| line.starts_with("kineo ") && !line.starts_with("kineo play"));
    let commands: std::collections::BTreeSet<_> =
        commands.filter_map(|line| line.split(" # ").next()).map(str::trim).collect();
    assert!(commands.len() > 30);
    for line in commands {
        let scratch = tempfile::tempdir().unwrap();
        assert!(
            Command::new("cp")
                .arg("-R")
                .arg(files.path("."))
                .arg(scratch.path())
                .status()
                .unwrap()
                .success()
        );
        if line.contains("smoke.mp4 --loop") {
            fs::remove_file(scratch.path().join("smoke.png")).unwrap();
        }
        let script = line.replacen("kineo", "\"$0\"", 1);
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_kineo")])
            .current_dir(&scratch)
            .output()
            .unwrap();
        // `check` exits with 1 when it finds a fault, which is no error.
        let has_findings = line.starts_with("kineo check") && output.status.code() == Some(1);
        assert!(
            (output.status.success() || has_findings) && !notes(&output).contains("error"),
            "{line}: {}",
            notes(&output)
        );
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    for (page, text) in pages() {
        for link in text.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|it| it.starts_with('#') && anchor(it) == heading)
            };
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{}: {link}",
                page.display()
            );
        }
    }
}
