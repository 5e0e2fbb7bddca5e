//! The motion sheet: baked from the frames, or carried over from the input's own.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use kineo_core::{Image, Motion, Size};
use kineo_motion::{Baker, Errors, Vectors, strength_for};
use rayon::prelude::*;

use super::frames::{Frames, Shape};
use super::paint;
use super::runs::Run;
use crate::Failure;
use crate::tools::{self, Enlarge, Layout, Moment, Texels};

/// As near to no motion as 8 bits come.
const STILL: [u8; 4] = [128, 128, 0, 255];

/// The motion sheet that was written.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedMotion {
    /// Its file.
    pub path: PathBuf,
    /// The size of that.
    pub bytes: u64,
    /// How many cells a channel of 0 or 255 stands for.
    pub strength: f32,
    /// Whether the vectors are new, and not the input's own.
    pub is_baked: bool,
    /// How well the dropped frames are rebuilt, if there were any.
    pub errors: Option<Errors>,
}

/// Where the vectors come from.
pub(super) enum Origin {
    Baked(Vec<Run>),
    Carried(Motion),
}

/// A motion sheet, ready to be written.
pub(super) struct Painted {
    pub sheet: Image,
    pub strength: f32,
    pub errors: Option<Errors>,
}

/// `fire.png` has `fire_motion.png`.
pub(super) fn motion_path(sheet: &Path) -> PathBuf {
    let (stem, extension) = (sheet.file_stem(), sheet.extension());
    let parts = [stem.unwrap_or_default(), "_motion.".as_ref(), extension.unwrap_or_default()];
    sheet.with_file_name(OsString::from_iter(parts))
}

impl Origin {
    /// How many steps [`Origin::paint`] takes for a sheet of so many `frames`.
    pub(super) fn steps(&self, frames: usize) -> usize {
        match self {
            Self::Baked(runs) => runs.iter().flat_map(Run::shots).count(),
            Self::Carried(_) => frames,
        }
    }

    /// The vectors of the sheet whose cells hold `shots`.
    pub(super) fn paint(
        &self,
        frames: &Frames,
        shots: &[u32],
        layout: &Layout,
    ) -> Result<Painted, Failure> {
        match self {
            Self::Baked(runs) => {
                let (vectors, errors) = bake(runs, frames)?;
                let (cells, vectors): (Vec<u32>, Vec<Vectors>) = vectors.into_iter().unzip();
                let strength = strength_for(&vectors);
                let cell = |place: usize| Ok((cells[place], vectors[place].to_cell(strength)));
                let painted = lay(cells.len(), cell, strength, [1.0; 2], layout)?;
                Ok(Painted { errors, ..painted })
            }
            Self::Carried(motion) => {
                let (whole, texels, enlarge) =
                    (frames.footage.size(), Texels::Data, Enlarge::Smooth);
                let shape = Shape { texels, enlarge, ..frames.shape };
                let cell = |place: usize| {
                    let own = motion.sheet().cell(shots[place]);
                    frames.steps.take()?;
                    Ok((place as u32, shape.apply(tools::resample(&own, whole, texels, enlarge))))
                };
                lay(shots.len(), cell, motion.strength(), ratio(whole, shape.window.size), layout)
            }
        }
    }
}

/// The vectors of each cell that a run has, and the mean errors over all dropped frames.
fn bake(
    runs: &[Run],
    frames: &Frames,
) -> Result<(BTreeMap<u32, Vectors>, Option<Errors>), Failure> {
    let (mut vectors, mut weighed) = (BTreeMap::new(), Vec::new());
    for run in runs {
        let (moments, is_key): (Vec<Moment>, Vec<bool>) =
            run.shots().map(|(shot, is_key)| (frames.script.shot(shot), is_key)).unzip();
        let mut baker = Baker::new();
        let prepare = |place: usize, frame| (frames.shape.picture(&frame), is_key[place]);
        frames.stream(&moments, prepare, |(picture, is_key)| baker.push(picture, is_key))?;
        let baked = baker.finish(run.loops);
        for (cell, field) in run.cells().zip(baked.vectors) {
            vectors.entry(cell).or_insert(field);
        }
        let dropped = (moments.len() - run.intervals.len()) as f32;
        weighed.extend(baked.errors.map(|errors| (errors, dropped)));
    }
    let dropped: f32 = weighed.iter().map(|(_, dropped)| dropped).sum();
    let mean = |of: fn(&Errors) -> f32| {
        weighed.iter().map(|(errors, weight)| of(errors) * weight).sum::<f32>() / dropped
    };
    let errors = (dropped > 0.0)
        .then(|| Errors { motion: mean(|it| it.motion), crossfade: mean(|it| it.crossfade) });
    Ok((vectors, errors))
}

/// Lays out the `count` cells that `numbered` gives, with their edges carried into the padding.
///
/// Their `strength` counts in a rectangle that is `scale` times the frame, across and down. One
/// strength must serve both axes, so the axis that grows less has its channel scaled down.
fn lay(
    count: usize,
    numbered: impl Fn(usize) -> Result<(u32, Image), Failure> + Sync,
    strength: f32,
    scale: [f32; 2],
    layout: &Layout,
) -> Result<Painted, Failure> {
    let in_cell = ratio(layout.frame, layout.cell);
    let scale = [0, 1].map(|axis| scale[axis] * in_cell[axis]);
    let most = scale[0].max(scale[1]);
    let sheet = Mutex::new(Image::from_fn(layout.sheet, |_, _| STILL));
    (0..count).into_par_iter().try_for_each(|place| {
        let (number, mut cell) = numbered(place)?;
        for texel in cell.pixels_mut() {
            for (channel, scale) in texel.iter_mut().zip(scale) {
                *channel = ((f32::from(*channel) - 127.5) * (scale / most) + 128.0) as u8;
            }
        }
        let slot = layout.slot(number);
        paint::fill(&sheet, &slot, &tools::pad(cell, &slot, [[0; 2]; 2], Texels::Data));
        Ok::<(), Failure>(())
    })?;
    let sheet = sheet.into_inner().expect(paint::UNPOISONED);
    Ok(Painted { sheet, strength: strength * most, errors: None })
}

fn ratio(one: Size, other: Size) -> [f32; 2] {
    [one.width as f32 / other.width as f32, one.height as f32 / other.height as f32]
}
