//! Finds the grid of a sprite sheet from its pixels.
//!
//! Each axis is measured for gutters, seams and repetition, and a small fitted model shortlists its
//! counts of cells. A second model then judges whole grids, mostly by whether neighbouring cells
//! resemble each other. The result is a probability for each, which a file's name can only tilt.

mod axis_evidence;
mod echo;
mod gaps;
mod grid_evidence;
mod ground;
mod model;
mod name;
mod profile;
mod split;
mod stats;
mod survey;
mod thumbnail;

/// What fitting the models needs. It changes with them, and is not a stable interface.
#[doc(hidden)]
pub mod fitting {
    pub use crate::model::{Model, Unit, normalize};
    pub use crate::survey::Survey;
}

use std::sync::LazyLock;

use kineo_core::{Grid, Image, Size};

use model::Model;
use survey::Survey;

const RUNNERS_UP: usize = 3;
/// The most chance that a grid has if it may be lettering.
const LETTERING_CHANCE: f32 = 0.8;

static MODELS: LazyLock<[Model; 2]> = LazyLock::new(|| {
    [include_str!("../models/axis.txt"), include_str!("../models/grid.txt")]
        .map(|text| text.parse().expect("the fitting tool wrote it"))
});

/// A grid that an image may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// The grid, with any margin and spacing. A picture that is no sheet is 1×1.
    pub grid: Grid,
    /// The chance that its columns and rows are right, from 0 to 1.
    pub probability: f32,
    /// Whether the file's name stands for it.
    pub is_named: bool,
}

/// What [`detect`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    /// The likeliest grid.
    pub best: Guess,
    /// The next likeliest, best first: up to three, and none with a negligible chance.
    pub runners_up: Vec<Guess>,
    /// What the name seems to say, if that isn't the best grid.
    pub contradicted_name: Option<Grid>,
}

impl Detection {
    /// The probability from which a grid is used without asking.
    pub const CONFIDENT: f32 = 0.97;

    /// Whether the best grid is safe to use without asking.
    pub fn is_confident(&self) -> bool {
        self.best.probability >= Self::CONFIDENT
    }
}

/// Finds the grid of `image`. Its file's `name`, which may be empty, is a hint that the pixels must
/// bear out: it may give the grid, the cell size, or a lie.
pub fn detect(image: &Image, name: &str) -> Detection {
    let [axis_model, grid_model] = &*MODELS;
    let hints = name::hints(name, image.size());
    let named: Vec<Grid> = hints.iter().map(|hint| hint.grid).collect();
    let survey = Survey::new(image, &named);
    let candidates = survey.grids(axis_model);

    let weight_of = |grid: Grid| {
        let matching = hints.iter().filter(|hint| hint.grid == grid);
        matching.map(|hint| hint.weight).fold(0.0, f32::max)
    };
    let score = |(grid, evidence): &(Grid, Vec<f32>)| {
        let by_pixels = match survey.is_blank() {
            true => {
                if grid.cells() == 1 || weight_of(*grid) > 0.0 {
                    0.0
                } else {
                    f32::MIN
                }
            }
            false => evidence[0] + grid_model.score(&evidence[1..]),
        };
        by_pixels + weight_of(*grid)
    };
    let mut scores: Vec<f32> = candidates.iter().map(score).collect();
    model::normalize(&mut scores);
    let mut guesses: Vec<Guess> = (candidates.iter().zip(scores))
        .map(|(&(grid, _), score)| Guess {
            grid,
            probability: score.exp(),
            is_named: weight_of(grid) > 0.0,
        })
        .collect();
    guesses.sort_by(|a, b| b.probability.total_cmp(&a.probability));

    guesses
        .iter_mut()
        .take(1 + RUNNERS_UP)
        .for_each(|guess| guess.grid = survey.with_gaps(guess.grid));

    let mut best = guesses[0];
    if !best.is_named && may_be_lettering(best.grid, image.size()) {
        best.probability = best.probability.min(LETTERING_CHANCE);
    }
    Detection {
        best,
        runners_up: guesses[1..]
            .iter()
            .take(RUNNERS_UP)
            .filter(|guess| guess.probability >= 0.001)
            .copied()
            .collect(),
        contradicted_name: guesses
            .iter()
            .find(|guess| guess.is_named && !best.is_named)
            .map(|guess| guess.grid),
    }
}

/// A few evenly set letters look like a few frames. But a short sheet's cells divide it, unless it
/// was scaled to a power of two.
fn may_be_lettering(grid: Grid, size: Size) -> bool {
    let is_uneven = |axis: usize, length: u32, count: u32| {
        let pitches = length + grid.spacing[axis] - 2 * grid.margin[axis];
        !pitches.is_multiple_of(count) && !length.is_power_of_two()
    };
    grid.cells() < 10
        && (is_uneven(0, size.width, grid.columns) || is_uneven(1, size.height, grid.rows))
}
