//! Bakes a clip's motion vectors as its frames stream by, a few intervals at a time.

use rayon::prelude::*;

use crate::field::Field;
use crate::fit::{self, Key, Side};
use crate::interval::Interval;
use crate::picture::Picture;
use crate::vectors::Vectors;

/// Intervals that are gathered before they are fitted together.
const BATCH: usize = 6;
/// Keys at the end of a batch that are fitted again with the next, once what follows is known.
const OVERLAP: usize = 2;
/// Steps for each key in each batch.
const SWEEPS: usize = 8;
/// How many times the error of the steps around it a step may have before it counts as a cut.
const CUT: f32 = 1.5;

/// Takes one clip's frames in order, and gives a field of vectors for each that is a key.
#[derive(Default)]
pub struct Baker {
    /// Each key, until it is done with. The first two stay, for a loop to close on.
    pictures: Vec<Option<Picture>>,
    fields: Vec<Field>,
    /// The interval after each key, likewise.
    intervals: Vec<Option<Interval>>,
    /// For each interval, the error between each of its frames and the next.
    steps: Vec<Vec<f32>>,
    /// The dropped frames after each key that has no interval yet.
    waiting: Vec<Vec<Picture>>,
    /// The errors of each dropped frame that is done with.
    errors: Vec<Errors>,
}

/// A clip's motion.
#[derive(Clone, Debug)]
pub struct Baked {
    /// One for each key.
    pub vectors: Vec<Vectors>,
    /// The mean over the dropped frames between keys, if there were any.
    pub errors: Option<Errors>,
}

/// Mean squared errors of rebuilt frames, over premultiplied channels from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Errors {
    /// With the vectors, before they are rounded to 8 bits.
    pub motion: f32,
    /// With a plain cross-fade.
    pub crossfade: f32,
}

impl Baker {
    /// A baker that has had no frame yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next frame, which is the size of the others. The first is a key whatever is said.
    pub fn push(&mut self, picture: Picture, is_key: bool) {
        if let Some(dropped) = self.waiting.last_mut().filter(|_| !is_key) {
            return dropped.push(picture);
        }
        self.fields.push(Field::still(picture.size()));
        self.pictures.push(Some(picture));
        self.waiting.push(Vec::new());
        if self.waiting.len() > BATCH {
            self.fit_waiting(BATCH);
            let done = self.intervals.len() - OVERLAP;
            (1..done).for_each(|interval| self.retire(interval));
            self.pictures[2..done].fill(None);
        }
    }

    /// Ends the clip. If it `loops`, its last interval leads back to its first key.
    pub fn finish(mut self, loops: bool) -> Baked {
        self.fit_waiting(self.waiting.len().saturating_sub(usize::from(!loops)));
        (0..self.intervals.len()).for_each(|interval| self.retire(interval));
        let mean = |of: fn(&Errors) -> f32| {
            self.errors.iter().map(of).sum::<f32>() / self.errors.len() as f32
        };
        let errors = (!self.errors.is_empty())
            .then(|| Errors { motion: mean(|it| it.motion), crossfade: mean(|it| it.crossfade) });
        Baked { vectors: self.fields.into_iter().map(Vectors).collect(), errors }
    }

    fn key(&self, index: usize) -> Key<'_> {
        let index = index % self.fields.len();
        let picture =
            self.pictures[index].as_ref().expect("a key stays while an interval needs it");
        Key { picture, field: &self.fields[index] }
    }

    /// Measures the next `count` intervals, and fits the keys at their ends.
    fn fit_waiting(&mut self, count: usize) {
        let (first, keys) = (self.intervals.len(), self.fields.len());
        let waiting: Vec<Vec<Picture>> = self.waiting.drain(..count).collect();
        let measure = |(at, dropped): (usize, _)| {
            Interval::new(self.key(first + at).picture, dropped, self.key(first + at + 1).picture)
        };
        let (intervals, travels): (Vec<_>, Vec<_>) =
            waiting.into_par_iter().enumerate().map(measure).unzip();
        self.steps.extend(intervals.iter().map(|interval| interval.steps.clone()));
        self.intervals.extend(intervals.into_iter().map(Some));

        // A key starts from the mean of what its two intervals say.
        let mut weights: Vec<f32> =
            (0..keys).map(|key| f32::from(first > 0 && key <= first)).collect();
        for (interval, travel) in (first..).zip(travels) {
            let weight = self.weight_of(interval);
            for (key, field) in [interval, (interval + 1) % keys].into_iter().zip(travel) {
                weights[key] += weight;
                self.fields[key].mix_in(&field, weight / weights[key].max(1.0));
            }
        }

        let mut active: Vec<usize> = ((first + 1).saturating_sub(OVERLAP)..=first + count)
            .map(|key| key % keys.max(1))
            .collect();
        active.truncate(keys);
        // Neighbours take turns, since each answers for the other's error.
        for turn in 0..2 * SWEEPS {
            let keys = active.par_iter().skip(turn % 2).step_by(2);
            let improved: Vec<_> =
                keys.map(|&key| (key, fit::improved(self.key(key), &self.sides_of(key)))).collect();
            improved.into_iter().for_each(|(key, field)| self.fields[key] = field);
        }
    }

    fn sides_of(&self, key: usize) -> Vec<Side<'_>> {
        let before = (key + self.fields.len() - 1) % self.fields.len();
        let side = |(interval, other, is_after): (usize, usize, bool)| {
            let targets = &self.intervals.get(interval)?.as_ref()?.targets;
            Some(Side {
                other: self.key(other),
                targets,
                is_after,
                weight: self.weight_of(interval),
            })
        };
        [(before, before, false), (key, key + 1, true)].into_iter().filter_map(side).collect()
    }

    /// A hard cut has no motion to find, and mustn't spoil the vectors that it shares with its
    /// neighbours. The seam of a clip that isn't a true loop is the usual one.
    fn weight_of(&self, interval: usize) -> f32 {
        let greatest = |other: usize| self.steps.get(other)?.iter().copied().reduce(f32::max);
        let mut own = self.steps[interval].clone();
        own.sort_by(f32::total_cmp);
        let worst = own.pop().unwrap_or(0.0);
        let before = interval.checked_sub(1).and_then(greatest);
        // An explosion starts as abruptly as a cut, so the seam is judged by its calmer side.
        let usual = match interval + 1 == self.fields.len() {
            true => before.into_iter().chain(greatest(0)).reduce(f32::min),
            false => {
                [before, own.pop(), greatest(interval + 1)].into_iter().flatten().reduce(f32::max)
            }
        };
        (CUT * usual.unwrap_or(worst) / worst).min(1.0).powi(2).max(0.001)
    }

    /// Scores an interval whose keys won't change again, and frees its frames.
    fn retire(&mut self, interval: usize) {
        let Some(Interval { targets, .. }) = self.intervals[interval].take() else { return };
        let ends = [self.key(interval), self.key(interval + 1)];
        let errors = targets.par_iter().filter(|target| target.is_dropped).map(|target| {
            let error =
                |strength| fit::drawn(ends, target.share, strength).error_from(&target.picture);
            Errors { motion: error(1.0), crossfade: error(0.0) }
        });
        let errors: Vec<Errors> = errors.collect();
        self.errors.extend(errors);
    }
}
