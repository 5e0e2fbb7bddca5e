//! Weighs evidence into a score, by a network with one hidden layer.

use std::fmt;
use std::num::ParseFloatError;
use std::str::FromStr;

/// One hidden unit. It adds `gain · max(0, bias + weights · evidence)` to the score.
#[derive(Clone, Debug)]
pub struct Unit {
    /// Its share of the score.
    pub gain: f32,
    /// Its level with no evidence.
    pub bias: f32,
    /// One for each number of the evidence.
    pub weights: Vec<f32>,
}

/// Scores rivals, as logarithms of odds. As text, it has a line for each unit: gain, bias, weights.
#[derive(Clone, Debug, Default)]
pub struct Model(pub Vec<Unit>);

impl Model {
    /// The score of one candidate.
    pub fn score(&self, evidence: &[f32]) -> f32 {
        let level =
            |unit: &Unit| unit.weights.iter().zip(evidence).map(|(a, b)| a * b).sum::<f32>();
        self.0.iter().map(|unit| unit.gain * (unit.bias + level(unit)).max(0.0)).sum()
    }
}

/// Turns rivals' scores into logarithms of probabilities.
pub fn normalize(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let total = best + scores.iter().map(|score| (score - best).exp()).sum::<f32>().ln();
    scores.iter_mut().for_each(|score| *score -= total);
}

impl FromStr for Model {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let unit = |line: &str| {
            let mut numbers = line.split(' ').map(str::parse);
            let mut next = || numbers.next().unwrap_or(Ok(0.0));
            Ok(Unit { gain: next()?, bias: next()?, weights: numbers.collect::<Result<_, _>>()? })
        };
        text.lines().map(unit).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|unit| {
            write!(f, "{:.4} {:.4}", unit.gain, unit.bias)?;
            unit.weights.iter().try_for_each(|weight| write!(f, " {weight:.4}"))?;
            writeln!(f)
        })
    }
}
