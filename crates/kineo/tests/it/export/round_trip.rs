//! Kineo's Unity reader gives back the flipbook that was exported.

use std::fs;
use std::path::PathBuf;

use kineo::read::Options;
use kineo::{Clip, ClipSettings, Color, Flipbook, Pace, Rate, Repeat, Target, Time};

use super::cases::cases;
use super::export;
use crate::folder::{Folder, cells, flipbook};

const UNITY: [Target; 2] = [Target::UnityBuiltin, Target::UnityUrp];

fn opened(material: PathBuf) -> Flipbook {
    flipbook(material, &Options::default()).flipbook
}

/// Each step's cell, and when it ends.
fn timeline(clip: &Clip) -> (Vec<(u32, Time)>, Option<u64>) {
    let end = |key: &kineo::Key| clip.unit_rate().time_of((key.start + key.length).into());
    (clip.keys().iter().map(|key| (key.cell, end(key))).collect(), clip.steps())
}

#[test]
fn every_case_comes_back() {
    let folder = Folder::new();
    for (case, target) in cases(&folder).iter().flat_map(|case| UNITY.map(|it| (case, it))) {
        let output = folder.path(&format!("{target}/{}", case.name));
        let entry = export(&case.file, target, &output).entry;
        let (back, first, name) = (opened(output.join(entry)), &case.flipbook, case.name);
        assert_eq!(back.material(), first.material(), "{name}");
        assert_eq!(timeline(back.main_clip()), timeline(first.main_clip()), "{name}");
        assert_eq!(back.interpolation(), first.interpolation(), "{name}");
        assert_eq!(back.sheet().alpha(), first.sheet().alpha(), "{name}");
        let strength = |flipbook: &Flipbook| flipbook.motion().map(|motion| motion.strength());
        assert_eq!(strength(&back), strength(first), "{name}");
        for cell in cells(first.main_clip()) {
            let seen = |it: &Flipbook| it.sheet().mips(cell, Default::default()).next();
            assert_eq!(seen(&back), seen(first), "{name}, cell {cell}");
        }
    }
}

#[test]
fn random_clips_come_back() {
    let folder = Folder::new();
    for seed in 0..40 {
        let clip = kineo_testing::random_clip(&mut fastrand::Rng::with_seed(seed), 8);
        let ClipSettings { cells, start, pace, repeat, reverse, plays, .. } = clip.settings();
        let mut keys = format!("cells = {cells:?}\nrepeat = '{repeat}'\nreverse = {reverse}\n");
        keys.extend(start.map(|start| format!("start = {start}\n")));
        keys.extend(plays.map(|plays| format!("plays = {plays}\n")));
        keys += &match pace {
            Pace::Fps(rate) => format!("fps = '{rate}'"),
            Pace::Durations(times) => {
                format!(
                    "durations = {:?}",
                    Vec::from_iter(times.iter().map(|it| it.seconds() * 1e3))
                )
            }
        };
        export(&folder.flipbook_file(&keys), UNITY[seed as usize % 2], &folder.path("out"));
        assert_eq!(
            timeline(opened(folder.path("out/a.mat")).main_clip()),
            timeline(&clip),
            "{keys}"
        );
    }
}

#[test]
fn long_loops_come_back() {
    let folder = Folder::new();
    image::RgbaImage::from_pixel(128, 128, [200; 4].into()).save(folder.path("a.png")).unwrap();
    for frames in [256, 257, 1024, 4096] {
        let keys = format!("version = 1\nsheet = 'a.png'\ngrid = '64x64'\nframes = {frames}");
        export(&folder.write("a.kineo.toml", keys), Target::UnityUrp, &folder.path("out"));
        assert_eq!(cells(opened(folder.path("out/a.mat")).main_clip()), Vec::from_iter(0..frames));
    }
}

fn edit(path: PathBuf, old: &str, new: &str) {
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "{old}");
    fs::write(path, text.replace(old, new)).unwrap();
}

#[test]
fn a_plain_loop_comes_from_the_shaders_own_code() {
    for (target, shader) in UNITY.into_iter().zip(["KineoFlipbook", "KineoFlipbookURP"]) {
        let folder = Folder::new();
        export(&folder.flipbook_file("frames = 3"), target, &folder.path("out"));
        edit(folder.path(&format!("out/{shader}.shader")), "_FirstCell + frame", "4.0 + frame");
        assert_eq!(cells(opened(folder.path("out/a.mat")).main_clip()), [4, 5, 6]);
    }
}

#[test]
fn the_materials_values_win() {
    let folder = Folder::new();
    let keys = "cells = [5, 0, 2]\ndurations = [100, 200, 300]\ncolor_space = 'linear'";
    export(&folder.flipbook_file(keys), Target::UnityBuiltin, &folder.path("out"));
    let material = folder.path("out/a.mat");
    edit(material.clone(), "_Speed: 5", "_Speed: 10");
    edit(material.clone(), "_RepeatMode: 0", "_RepeatMode: 2");
    edit(material.clone(), "_Color: {r: 1,", "_Color: {r: 0.5,");
    let back = opened(material.clone());
    let ClipSettings { pace, repeat, .. } = back.main_clip().settings().clone();
    assert_eq!(pace, Pace::Durations([50, 100, 150].map(Time::from_millis).into()));
    assert_eq!((repeat, back.material().tint), (Repeat::PingPong, Color([0.5, 1.0, 1.0, 1.0])));
    assert_eq!(back.material().color_space, kineo::ColorSpace::Linear);

    edit(material.clone(), "KINEO_LIST", "");
    edit(material.clone(), "_Frames: 3", "_Frames: 0");
    let all = opened(material).main_clip().settings().clone();
    assert_eq!((all.cells.len(), all.pace), (8, Pace::Fps(Rate::whole(10))));
}
