//! Godot imports the export and draws it, with OpenGL and with Vulkan.

use std::process::Command;

use kineo::read::read_image;
use kineo::{ColorSpace, Image, Target};
use serde_json::{Value, json};

use super::cases::{Case, TIMES, assert_faultless, cases};
use super::{engine, export, printed};
use crate::folder::Folder;

/// The seconds after which `TIME` wraps in these projects.
const ROLLOVER: f64 = 5.0;
/// Frames that Godot draws for each second of its clock.
const RATE: u32 = 10;

struct Project {
    folder: Folder,
    cases: Vec<Case>,
}

impl Project {
    fn new() -> Self {
        let folder = Folder::new();
        let settings =
            format!("config_version=5\n[rendering]\nlimits/time/time_rollover_secs={ROLLOVER}\n");
        folder.write("game/project.godot", settings);
        folder.write("game/shots.gd", include_str!("shots.gd"));
        Self { cases: cases(&folder), folder }
    }

    fn case(&self, name: &str) -> &Case {
        self.cases.iter().find(|case| case.name == name).unwrap()
    }

    /// Exports `case`, and returns a job that draws its file that ends in `suffix`.
    fn job(&self, case: &Case, suffix: &str, count: usize) -> Value {
        let exported = export(&case.file, Target::Godot, &self.folder.path("game/art/some folder"));
        json!({
            "path": format!("res://art/some folder/{}_{suffix}", case.name),
            "shot": format!("{}_{suffix}", case.name),
            "size": [case.size.width, case.size.height],
            "frame": exported.slots.frame,
            "pivot": case.flipbook.material().pivot,
            "count": count,
        })
    }

    fn godot(&self, arguments: &[&str]) {
        let mut command = Command::new("xvfb-run");
        command.arg("-a").arg(engine("godot")).arg("--path").arg(self.folder.path("game"));
        command.args(["--audio-driver", "Dummy", "--resolution", "64x64"]).args(arguments);
        let log = printed(command.env("HOME", self.folder.path("home")));
        // Godot exits with 0 after any of these.
        assert!(!log.contains("ERROR"), "{log}");
    }

    /// Each job's pictures.
    fn draw(&self, method: &str, jobs: &[Value]) -> Vec<Vec<Image>> {
        self.folder.write("game/jobs.json", json!(jobs).to_string());
        self.godot(&["--headless", "--import"]);
        self.godot(&[
            "--rendering-method",
            method,
            "--fixed-fps",
            &RATE.to_string(),
            "-s",
            "shots.gd",
        ]);
        let shots = |job: &Value| {
            let path = |index| format!("game/{}_{index}.png", job["shot"].as_str().unwrap());
            let indices = 0..job["count"].as_u64().unwrap();
            indices.map(|index| read_image(&self.folder.path(&path(index))).unwrap()).collect()
        };
        jobs.iter().map(shots).collect()
    }
}

fn assert_draws_every_case(method: &str, scene: &str, space: ColorSpace) {
    let mut project = Project::new();
    // Godot averages a mipmap's stored values, which darkens hard edges in linear light.
    project.cases.retain(|it| {
        space == ColorSpace::Gamma || it.size.width >= it.flipbook.sheet().cell_size().width
    });
    let mut jobs: Vec<_> =
        project.cases.iter().map(|it| project.job(it, scene, TIMES.len())).collect();
    jobs.iter_mut().for_each(|job| job["ages"] = json!(TIMES));
    let drawn = project.draw(method, &jobs);
    assert_faultless(project.cases.iter().zip(&drawn).flat_map(|(case, shots)| {
        shots.iter().zip(TIMES).map(move |(shot, time)| case.fault(shot, time, space))
    }));
}

#[test]
fn draws_every_case_in_2d() {
    assert_draws_every_case("gl_compatibility", "2d.tscn", ColorSpace::Gamma);
}

#[test]
fn draws_every_case_in_3d() {
    assert_draws_every_case("forward_plus", "3d.tscn", ColorSpace::Linear);
}

/// The cell of the numbered sheet that each picture shows.
fn cells(case: &Case, shots: &[Image]) -> Vec<u32> {
    let sheet = case.flipbook.sheet();
    let distance = |shot: &Image, cell| -> u32 {
        (0..3)
            .map(|at| {
                u32::from(shot.pixel(24, 24)[at].abs_diff(sheet.cell(cell).pixel(24, 24)[at]))
            })
            .sum()
    };
    shots.iter().map(|shot| (0..49).min_by_key(|&cell| distance(shot, cell)).unwrap()).collect()
}

#[test]
fn scenes_frames_and_particles_play_with_no_script() {
    let project = Project::new();
    let [looped, stopped, listed] = ["numbered", "ping_pong", "listed"].map(|it| project.case(it));
    let mut jobs = [
        project.job(looped, "2d.tscn", 60),
        project.job(stopped, "2d.tscn", 22),
        project.job(stopped, "3d.tscn", 22),
        project.job(listed, "frames.tres", 10),
        project.job(project.case("spaced"), "preview.tscn", 1),
        project.job(looped, "2d.tscn", 9),
    ];
    jobs[0]["rollover"] = json!(ROLLOVER);
    (jobs[5]["lifetime"], jobs[5]["shot"]) = (json!(1.0), json!("particle"));
    let drawn = project.draw("gl_compatibility", &jobs);
    let shown: Vec<Vec<u32>> = [0, 1, 2, 3, 5].map(|job| cells(looped, &drawn[job])).into();

    // 30 frames a second become 3 loops of 49 in the 5 seconds, so no step is out of line.
    let steps = |cells: &[u32]| {
        Vec::from_iter(cells.array_windows().map(|[one, next]| (next + 49 - one) % 49))
    };
    assert!(steps(&shown[0]).iter().all(|step| (2..=3).contains(step)), "{:?}", shown[0]);
    // A clip that ends begins with its scene, however late that is, and then holds.
    for mut cells in [shown[1].clone(), shown[2].clone()] {
        cells.dedup();
        assert_eq!(cells, [0, 1, 2, 3, 2, 1, 0, 1, 2, 3, 2, 1, 0, 1, 2, 3]);
    }
    assert!(shown[3].starts_with(&[40, 2]), "{:?}", shown[3]);
    let millis = std::fs::read_to_string(project.folder.path("game/millis.json")).unwrap();
    assert_eq!(millis, "[100,33,250,67,20]");
    // The whole clip fits the particle's second.
    assert!(steps(&shown[4][2..]).iter().all(|step| (4..=5).contains(step)), "{:?}", shown[4]);
}

#[test]
fn names_stay_text() {
    const CLIP: &str = "a \"b\"\\ ]\n[node 火 &: #";
    let project = Project::new();
    let keys = format!(
        "version = 1\nsheet = '7x7.png'\ngrid = '7x7'\n[clips.{}]\ncells = [9, 9]",
        json!(CLIP)
    );
    let file = project.folder.write("it's [火] #1; a=b.toml", keys);
    let case = Case {
        name: "it's [火] #1; a=b",
        file,
        flipbook: project.cases[0].flipbook.clone(),
        ..project.cases[0]
    };
    let mut jobs = [project.job(&case, "frames.tres", 1), project.job(&case, "preview.tscn", 1)];
    jobs[0]["clip"] = json!(CLIP);
    assert_eq!(cells(&case, &project.draw("gl_compatibility", &jobs)[0]), [9]);
}
