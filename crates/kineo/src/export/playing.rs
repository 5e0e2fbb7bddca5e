//! A clip as the kernel's uniforms, and as its list texture where those aren't enough.

use kineo_core::{Clip, ClipSettings, Error, Image, Pace, Repeat, Result, Size};
use num_integer::Integer;

/// A list's texture is one row, with two texels for each frame and one more.
const MOST_LISTED: usize = 8191;
/// The largest number that a texel's three channels hold, and a float too.
const MOST_UNITS: u64 = (1 << 24) - 1;

/// One clip of an export.
pub(super) struct Playing<'a> {
    /// `None` for the main clip.
    pub name: Option<&'a str>,
    /// What its files are named after.
    pub stem: String,
    pub clip: &'a Clip,
    /// Its cells and their times, unless they are a run at an even pace.
    pub list: Option<Image>,
}

impl<'a> Playing<'a> {
    pub(super) fn new(name: Option<&'a str>, stem: String, clip: &'a Clip) -> Result<Self> {
        let ClipSettings { cells, pace, .. } = clip.settings();
        let lengths: Vec<u64> = match pace {
            Pace::Fps(_) => vec![1; cells.len()],
            Pace::Durations(times) => times.iter().map(|it| it.ticks().unsigned_abs()).collect(),
        };
        let is_run = cells.array_windows().all(|&[one, next]| next == one + 1);
        let is_even = lengths.array_windows().all(|[one, next]| one == next);
        let list = (!is_run || !is_even).then(|| list(cells, &lengths)).transpose()?;
        Ok(Self { name, stem, clip, list })
    }

    /// What its list's file is named after.
    pub(super) fn list_stem(&self) -> String {
        format!("{}_list", self.stem)
    }

    /// Frames a second, on average.
    pub(super) fn speed(&self) -> f64 {
        self.clip.mean_fps()
    }

    /// The kernel's uniforms that count or choose, by name. A switch is 0 or 1.
    pub(super) fn uniforms(&self) -> [(&'static str, f64); 6] {
        let ClipSettings { cells, start, repeat, reverse, plays, .. } = self.clip.settings();
        let skipped =
            start.map_or(0, |start| if *reverse { cells.len() - 1 - start } else { start });
        let mode = match repeat {
            Repeat::Loop => 0.0,
            Repeat::Once => 1.0,
            Repeat::PingPong => 2.0,
        };
        [
            ("frames", cells.len() as f64),
            ("first_cell", if self.list.is_some() { 0.0 } else { cells[0].into() }),
            ("skipped_frames", skipped as f64),
            ("repeat_mode", mode),
            ("reverse", u8::from(*reverse).into()),
            ("plays", plays.unwrap_or(0.0)),
        ]
    }
}

fn list(cells: &[u32], lengths: &[u64]) -> Result<Image> {
    let count = cells.len();
    if count > MOST_LISTED {
        return Err(Error::new(format!(
            "a clip lists {count} frames, past a shader's limit of {MOST_LISTED}; split it"
        )));
    }
    let exact = lengths.iter().fold(0, |unit, length| length.gcd(&unit));
    // Rounding each length up adds at most a unit for each frame.
    let unit = exact.max(lengths.iter().sum::<u64>().div_ceil(MOST_UNITS - count as u64));
    let mut numbers = vec![0];
    for (&cell, &length) in cells.iter().zip(lengths) {
        numbers.extend([cell, numbers[numbers.len() - 1] + length.div_ceil(unit) as u32]);
    }
    let texel = |x: u32, _| (numbers[x as usize] << 8 | 255).to_be_bytes();
    Ok(Image::from_fn(Size::new(numbers.len() as u32, 1), texel))
}
