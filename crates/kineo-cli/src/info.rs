//! `kineo info`: how an input plays, for a person or as JSON.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use kineo::file::Cells;
use kineo::read::{Content, Guess, OpenedFlipbook, OpenedScene, OpenedSequence};
use kineo::{Clip, Input, Interpolation, Material};
use serde_json::{Map, Value, json};

use crate::flipbook_flags::FlipbookFlags;
use crate::print::{self, counted, rounded};
use crate::unity;

/// Show how an input is cut and played
#[derive(Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub(crate) struct Arguments {
    /// Sheets, flipbook or scene files, folders or patterns of frames, animations, videos, Aseprite
    /// files, atlases' JSON or Unity materials
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Take the inputs as the frames of one animation, as the other commands do
    #[arg(long)]
    sequence: bool,
    #[command(flatten)]
    flipbook: FlipbookFlags,
}

const EXAMPLES: &str = "Examples:
  kineo info fire.png
  kineo info hero.png --clip run --json
  kineo info frames/ hero.aseprite clip.mp4
  kineo info Assets/Materials/Fire.mat
  kineo info textures/*.png --json";

impl Arguments {
    /// Goes on past an input that fails.
    pub(crate) fn run(self) -> ExitCode {
        let mut code = ExitCode::SUCCESS;
        for paths in self.inputs.chunks(if self.sequence { self.inputs.len() } else { 1 }) {
            let text = match self.flipbook.0.open_all(paths) {
                Ok(input) if self.json => input_json(&input).to_string(),
                Ok(input) => input_text(&input),
                Err(failure) => {
                    code = print::failure(&failure);
                    continue;
                }
            };
            match print::output(text + "\n") {
                Ok(true) => {}
                Ok(false) => break,
                Err(code) => return code,
            }
        }
        code
    }
}

fn input_json(input: &Input) -> Value {
    let mut object = match &input.content {
        Content::Flipbook(opened) => flipbook_json(opened),
        Content::Sequence(opened) => sequence_json(opened),
        Content::Scene(opened) => scene_json(opened),
    };
    object["file"] = input.path.to_string_lossy().into();
    object
}

fn scene_json(opened: &OpenedScene) -> Value {
    let size = opened.scene.view().size;
    let flipbooks = opened.flipbooks.iter().map(|(name, it)| (name.clone(), flipbook_json(it)));
    json!({
        "kind": "scene",
        "width": size.width,
        "height": size.height,
        "duration": opened.duration.seconds(),
        "sprites": opened.scene.sprites().len(),
        "flipbooks": flipbooks.collect::<Map<_, _>>(),
    })
}

fn flipbook_json(opened: &OpenedFlipbook) -> Value {
    let (flipbook, sheet) = (&opened.flipbook, opened.flipbook.sheet());
    let (grid, size, cell) = (sheet.grid(), sheet.image().size(), sheet.cell_size());
    let mut object = json!({
        "kind": "flipbook",
        "sheet": opened.spec.cut.sheet.as_ref().map(|path| path.to_string_lossy()),
        "width": size.width,
        "height": size.height,
        "columns": grid.columns,
        "rows": grid.rows,
        "margin": grid.margin,
        "spacing": grid.spacing,
        "cell_width": cell.width,
        "cell_height": cell.height,
        "grid_source": opened.grid.source.to_string(),
        "confident": opened.grid.confident,
        "confidence": rounded(opened.grid.confidence().into()),
        "likely_grids": opened.grid.likely.iter().map(guess_json).collect::<Vec<_>>(),
        "empty_cells": opened.empty_cells,
        "interpolation": flipbook.interpolation().to_string(),
        "motion": flipbook.motion().map(|motion| json!({
            "sheet": opened.spec.motion.sheet.as_ref().map(|path| path.to_string_lossy()),
            "width": motion.sheet().image().size().width,
            "height": motion.sheet().image().size().height,
            "strength": motion.strength().to_string().parse::<f64>().ok(),
        })),
    });
    if let Some(material) = &opened.unity {
        object["unity"] = unity::json(material);
    }
    clip_json(flipbook.main_clip(), look_json(flipbook.material(), flipbook.named_clips(), object))
}

/// A sequence is described as one row of cells.
fn sequence_json(opened: &OpenedSequence) -> Value {
    let size = opened.footage.size();
    let object = json!({
        "kind": "sequence",
        "format": opened.format.to_string(),
        "width": size.width,
        "height": size.height,
        "columns": opened.footage.count(),
        "rows": 1,
        "cell_width": size.width,
        "cell_height": size.height,
        "grid_source": "file",
        "confident": true,
        "interpolation": opened.interpolation().to_string(),
        "left_out": opened.left_out.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
    });
    clip_json(opened.main_clip(), look_json(opened.material(), opened.named_clips(), object))
}

/// Adds a flipbook's look and named clips to `object`.
fn look_json<'a>(
    material: &Material,
    clips: impl Iterator<Item = (&'a str, &'a Clip)>,
    mut object: Value,
) -> Value {
    object["filter"] = json!(material.filter.to_string());
    object["blend"] = json!(material.blend.to_string());
    object["pivot"] = material.pivot.iter().map(|&along| rounded(along.into())).collect();
    object["clips"] = clips.map(|(name, clip)| (name, clip_json(clip, json!({})))).collect();
    object
}

/// Adds a clip's fields to `object`.
fn clip_json(clip: &Clip, mut object: Value) -> Value {
    let settings = clip.settings();
    let millis = |units: u32| f64::from(units) * 1000.0 / clip.unit_rate().per_second();
    object["frames"] = json!(settings.cells.len());
    object["fps"] = json!(clip.mean_fps());
    object["cells"] = clip.keys().iter().map(|key| key.cell).collect();
    object["durations"] = clip.keys().iter().map(|key| rounded(millis(key.length))).collect();
    object["duration"] = json!(clip.cycle().seconds());
    object["repeat"] = json!(settings.repeat.to_string());
    object["plays"] = json!(settings.plays);
    object["markers"] = json!(settings.markers);
    object
}

fn input_text(input: &Input) -> String {
    let rows = match &input.content {
        Content::Flipbook(opened) => flipbook_rows(opened),
        Content::Sequence(opened) => sequence_rows(opened),
        Content::Scene(opened) => scene_rows(opened),
    };
    let rows = rows.iter().map(|(label, text)| format!("\n  {label:<9} {text}"));
    format!("{}{}", input.path.display(), rows.collect::<String>())
}

fn scene_rows(opened: &OpenedScene) -> Vec<(&'static str, String)> {
    let (size, seconds) = (opened.scene.view().size, rounded(opened.duration.seconds()));
    let sprites = counted(opened.scene.sprites().len() as u64, "sprite");
    let flipbooks = opened.flipbooks.iter().map(|(name, opened)| {
        let (grid, clip) = (opened.flipbook.sheet().grid(), opened.flipbook.main_clip());
        ("flipbook", format!("{name:?}: {grid}, {}", clip_text(clip)))
    });
    [("scene", format!("{size}, {sprites}, {seconds} s"))].into_iter().chain(flipbooks).collect()
}

fn guess_json(guess: &Guess) -> Value {
    json!({ "grid": guess.grid.to_string(), "probability": rounded(guess.probability.into()) })
}

fn flipbook_rows(opened: &OpenedFlipbook) -> Vec<(&'static str, String)> {
    let (flipbook, sheet) = (&opened.flipbook, opened.flipbook.sheet());
    let source = match opened.grid.require_confident(|grid| format!("--grid {grid}")) {
        Ok(()) => opened.grid.to_string(),
        Err(doubt) => format!("but {doubt}"),
    };
    let mut rows = vec![
        ("sheet", format!("{}, in cells of {}", sheet.image().size(), sheet.cell_size())),
        ("grid", format!("{}, {source}", sheet.grid())),
        look_row(flipbook.material(), flipbook.interpolation()),
        ("plays", clip_text(flipbook.main_clip())),
    ];
    if let Some((motion, path)) = flipbook.motion().zip(opened.spec.motion.sheet.as_ref()) {
        let (size, strength) = (motion.sheet().image().size(), motion.strength());
        rows.push(("motion", format!("{}, {size}, strength {strength}", path.display())));
    }
    if opened.empty_cells > 0 {
        rows.push(("dropped", format!("{} at the end", counted(opened.empty_cells, "empty cell"))));
    }
    rows.extend(flipbook.named_clips().map(clip_row));
    rows.extend(opened.unity.iter().flat_map(|material| unity::rows(material, opened)));
    rows
}

fn sequence_rows(opened: &OpenedSequence) -> Vec<(&'static str, String)> {
    let (frames, size) = (counted(opened.footage.count(), "frame"), opened.footage.size());
    let mut rows = vec![
        ("sequence", format!("{frames} of {size}")),
        ("format", opened.format.to_string()),
        look_row(opened.material(), opened.interpolation()),
        ("plays", clip_text(opened.main_clip())),
    ];
    if !opened.left_out.is_empty() {
        rows.push(("left out", left_out(opened)));
    }
    rows.extend(opened.named_clips().map(clip_row));
    rows
}

/// Names the files that might have been taken for frames.
pub(crate) fn left_out(opened: &OpenedSequence) -> String {
    const MOST_NAMED: usize = 5;
    let names = opened.left_out.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy()));
    let names = names.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    let more = if opened.left_out.len() > MOST_NAMED { " and more" } else { "" };
    format!("{names}{more} (not part of the sequence)")
}

fn look_row(material: &Material, interpolation: Interpolation) -> (&'static str, String) {
    let between = match interpolation {
        Interpolation::None => String::new(),
        other => format!(", {other} between frames"),
    };
    ("look", format!("{} filter, {} blend{between}", material.filter, material.blend))
}

fn clip_row((name, clip): (&str, &Clip)) -> (&'static str, String) {
    ("clip", format!("{name:?}: {}", clip_text(clip)))
}

fn clip_text(clip: &Clip) -> String {
    let frames = counted(clip.settings().cells.len() as u64, "frame");
    let (fps, seconds) = (rounded(clip.mean_fps()), rounded(clip.cycle().seconds()));
    let cells = Cells(clip.keys().iter().map(|key| key.cell).collect());
    format!("{frames} at {fps} fps, {}, {seconds} s, cells {cells}", clip.settings().repeat)
}
