//! Fits a model to pick the right one of each set of rivals: softmax loss, by AdamW.

use fastrand::Rng;
use kineo_detect::fitting::{Model, Unit, normalize};
use rayon::prelude::*;

/// Hidden units in each of the networks that are fitted apart and then averaged. Where they
/// disagree the average is unsure, which is what keeps confidence honest on new kinds of sheet.
const HIDDEN: usize = 16;
const NETWORKS: u64 = 4;
const EPOCHS: usize = 24;
const BATCH: usize = 32;
const STEP: f32 = 0.006;
const DECAY: f32 = 0.06;

/// Rivals, of which the first is right.
pub struct Lesson {
    /// For each, a score to add to the model's, and the evidence.
    pub rivals: Vec<(f32, Vec<f32>)>,
}

/// A row of weights for each input, then one of biases, then one of gains.
type Weights = Vec<[f32; HIDDEN]>;

pub fn fit(mut lessons: Vec<Lesson>) -> Model {
    let scales = standardize(&mut lessons);
    let networks: Vec<Weights> =
        (0..NETWORKS).into_par_iter().map(|seed| fit_one(&lessons, scales.len(), seed)).collect();
    let inputs = scales.len();
    let unit_of = |network: &Weights, unit: usize| {
        let weights: Vec<f32> =
            network.iter().zip(&scales).map(|(row, (_, spread))| row[unit] / spread).collect();
        let shift: f32 = weights.iter().zip(&scales).map(|(weight, (mean, _))| weight * mean).sum();
        Unit {
            gain: network[inputs + 1][unit] / NETWORKS as f32,
            bias: network[inputs][unit] - shift,
            weights,
        }
    };
    Model(
        networks
            .iter()
            .flat_map(|network| (0..HIDDEN).map(|unit| unit_of(network, unit)))
            .collect(),
    )
}

/// Gives each input a mean of 0 and a spread of 1, and returns the mean and spread that it had.
fn standardize(lessons: &mut [Lesson]) -> Vec<(f32, f32)> {
    // The right rival and one wrong one, so that the many absurd ones don't set the scale.
    let rows: Vec<&Vec<f32>> = lessons
        .iter()
        .flat_map(|lesson| lesson.rivals.iter().take(2))
        .map(|(_, row)| row)
        .collect();
    let scale_of = |input: usize| {
        let mean = rows.iter().map(|row| row[input]).sum::<f32>() / rows.len() as f32;
        let variance =
            rows.iter().map(|row| (row[input] - mean).powi(2)).sum::<f32>() / rows.len() as f32;
        (mean, variance.sqrt().max(0.05))
    };
    let scales: Vec<(f32, f32)> = (0..rows[0].len()).map(scale_of).collect();
    for (_, row) in lessons.iter_mut().flat_map(|lesson| &mut lesson.rivals) {
        row.iter_mut()
            .zip(&scales)
            .for_each(|(value, (mean, spread))| *value = (*value - mean) / spread);
    }
    scales
}

fn fit_one(lessons: &[Lesson], inputs: usize, seed: u64) -> Weights {
    let mut rng = Rng::with_seed(seed);
    let mut weights: Weights =
        (0..inputs + 2).map(|_| [(); HIDDEN].map(|()| (rng.f32() - 0.5) * 0.3)).collect();
    let mut moments = vec![[0.0f32; 2]; weights.len() * HIDDEN];
    let steps = EPOCHS * lessons.len() / BATCH;
    for step in 0..steps {
        let mut slopes = vec![[0.0; HIDDEN]; weights.len()];
        for _ in 0..BATCH {
            add_slopes(&weights, &lessons[rng.usize(..lessons.len())], &mut slopes);
        }
        let rate = STEP * (1.0 - step as f32 / steps as f32) * (step as f32 / 100.0).min(1.0);
        let pairs = weights.as_flattened_mut().iter_mut().zip(slopes.as_flattened());
        for ((weight, slope), [first, second]) in pairs.zip(&mut moments) {
            *first += 0.1 * (slope - *first);
            *second += 0.01 * (slope * slope - *second);
            *weight -= rate * (*first / (second.sqrt() + 1e-4) + DECAY * *weight);
        }
    }
    weights
}

fn add_slopes(weights: &Weights, lesson: &Lesson, slopes: &mut Weights) {
    let inputs = weights.len() - 2;
    let gains = weights[inputs + 1];
    let levels_of = |evidence: &[f32]| {
        let mut levels = weights[inputs];
        for (row, value) in weights.iter().zip(evidence) {
            levels.iter_mut().zip(row).for_each(|(level, weight)| *level += weight * value);
        }
        levels.map(|level| level.max(0.0))
    };
    let levels: Vec<[f32; HIDDEN]> =
        lesson.rivals.iter().map(|(_, evidence)| levels_of(evidence)).collect();
    let score = |(levels, (start, _)): (&[f32; HIDDEN], &(f32, _))| {
        start + levels.iter().zip(gains).map(|(a, b)| a * b).sum::<f32>()
    };
    let mut scores: Vec<f32> = levels.iter().zip(&lesson.rivals).map(score).collect();
    normalize(&mut scores);

    for (rival, (levels, (_, evidence))) in levels.iter().zip(&lesson.rivals).enumerate() {
        let error = scores[rival].exp() - f32::from(rival == 0);
        if error.abs() < 1e-4 {
            continue;
        }
        let errors: [f32; HIDDEN] =
            std::array::from_fn(|unit| if levels[unit] > 0.0 { error * gains[unit] } else { 0.0 });
        for (row, value) in slopes.iter_mut().zip(evidence.iter().chain(&[1.0])) {
            row.iter_mut().zip(errors).for_each(|(slope, error)| *slope += error * value);
        }
        slopes[inputs + 1]
            .iter_mut()
            .zip(levels)
            .for_each(|(slope, level)| *slope += error * level);
    }
}
