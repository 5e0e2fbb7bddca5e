//! Fits both of detection's models to known sheets, remixes of them, and doodles.

use std::path::Path;

use fastrand::Rng;
use image::RgbaImage;
use kineo_core::Grid;
use kineo_detect::fitting::{Model, Survey};
use rayon::prelude::*;

use crate::corpus::{self, Entry};
use crate::train::{self, Lesson};
use crate::{Result, doodle, remix};

/// A real sheet counts this many times, since only it shows how people really lay sheets out.
const REAL_WEIGHT: usize = 5;

struct Example {
    survey: Survey,
    truth: Grid,
    weight: usize,
}

impl Example {
    fn new((image, truth): (RgbaImage, Grid), weight: usize) -> Result<Self> {
        Ok(Self { survey: Survey::new(&corpus::to_kineo(image)?, &[]), truth, weight })
    }
}

pub fn run(entries: &[Entry], remixes: usize, out: &Path) -> Result<()> {
    let groups = entries
        .par_iter()
        .enumerate()
        .map(|(seed, entry)| examples_of(entry, remixes, seed as u64));
    let examples: Vec<Example> =
        groups.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    eprintln!("Fitting to {} sheets", examples.len());
    let weighted = || {
        examples.par_iter().flat_map_iter(|example| std::iter::repeat_n(example, example.weight))
    };

    let axis_lessons =
        weighted().flat_map_iter(|example| [0, 1].map(|axis| axis_lesson(example, axis))).flatten();
    let axis_model = train::fit(axis_lessons.collect());
    let grid_model =
        train::fit(weighted().filter_map(|example| grid_lesson(example, &axis_model)).collect());
    std::fs::write(out.join("axis.txt"), axis_model.to_string())?;
    std::fs::write(out.join("grid.txt"), grid_model.to_string())?;
    Ok(())
}

fn examples_of(entry: &Entry, remixes: usize, seed: u64) -> Result<Vec<Example>> {
    let rng = &mut Rng::with_seed(seed);
    let image = corpus::open(&entry.path)?;
    let frames = remix::frames_of(&image, entry.grid)?;
    let is_backdrop = |frame: &RgbaImage| {
        frame.width().min(frame.height()) >= 128 && frame.pixels().all(|texel| texel[3] == 255)
    };
    let mut examples = vec![Example::new((image, entry.grid), REAL_WEIGHT)?];
    for _ in (0..remixes).filter(|_| !frames.is_empty()) {
        let sheet = match frames.as_slice() {
            _ if remix::chance(rng, 0.06) => {
                let doodles = doodle::frames(rng);
                remix::remix(rng, &doodles)?
            }
            [picture] if is_backdrop(picture) && remix::chance(rng, 0.1) => {
                remix::wallpaper(rng, picture)?
            }
            [picture] if is_backdrop(picture) && remix::chance(rng, 0.4) => {
                remix::pan(rng, picture)?
            }
            _ => remix::remix(rng, &frames)?,
        };
        examples.push(Example::new(sheet, 1)?);
    }
    Ok(examples)
}

fn axis_lesson(example: &Example, axis: usize) -> Option<Lesson> {
    let truth = [example.truth.columns, example.truth.rows][axis];
    // Far-off counts are many and alike, so a few of them teach as much.
    let is_kept = |count: u32| {
        count <= 2 * truth + 8
            || count.is_multiple_of(truth) && count <= 8 * truth
            || count.is_power_of_two()
            || count % 7 == truth % 7
    };
    lesson(
        example
            .survey
            .counts(axis)
            .filter(|&(count, _)| is_kept(count))
            .map(|(count, evidence)| (count == truth, (0.0, evidence.to_vec()))),
    )
}

fn grid_lesson(example: &Example, axis_model: &Model) -> Option<Lesson> {
    let is_right = |grid| grid == Grid::new(example.truth.columns, example.truth.rows);
    let grids = example.survey.grids(axis_model).into_iter();
    lesson(grids.map(|(grid, evidence)| (is_right(grid), (evidence[0], evidence[1..].to_vec()))))
}

/// A lesson from rivals that are each marked right or wrong, if one of them is right.
fn lesson(marked: impl Iterator<Item = (bool, (f32, Vec<f32>))>) -> Option<Lesson> {
    let (marks, mut rivals): (Vec<bool>, Vec<_>) = marked.unzip();
    rivals.swap(0, marks.iter().position(|&is_right| is_right)?);
    Some(Lesson { rivals })
}
