//! Finds the property that sets the pace, by doubling each number and looking again.

use std::fmt;

use kineo_core::{Clip, Grid};

use crate::eval::Uniforms;
use crate::hlsl::syntax::Program;
use crate::recover::{Recovered, glimpses, recover};
use crate::shaderlab::{Declared, Property};

/// Each try evaluates the shader anew.
const MOST_TRIES: usize = 48;

/// The number that a material's pace follows. It displays as a sentence that says what it counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Speed {
    /// Its name, with a component if it is in a vector: `_Sequence.z`.
    pub property: String,
    /// Its value.
    pub value: f64,
    /// The frames a second that come of it.
    pub fps: f64,
    /// Whether it is a time, so that more is slower.
    is_time: bool,
    grid: Grid,
    frames: usize,
}

impl Speed {
    pub(crate) fn find(
        program: &Program,
        uniforms: &Uniforms,
        properties: &[Property],
        played: &Recovered,
    ) -> Option<Self> {
        let clip = Clip::new(played.clip.clone()).ok()?;
        let (fps, grid, frames) = (clip.mean_fps(), played.grid, clip.keys().len());
        let parts = properties.iter().flat_map(|property| {
            let parts = match property.declared {
                Declared::Float(_) | Declared::Integer(_) => vec![("", 0..4)],
                Declared::Vector(_) => vec![(".x", 0..1), (".y", 1..2), (".z", 2..3), (".w", 3..4)],
                _ => Vec::new(),
            };
            parts.into_iter().map(|(suffix, part)| (&property.name, suffix, part))
        });
        let used = parts.filter(|(name, _, part)| uniforms.numbers[*name][part.start] != 0.0);
        let before = glimpses(program, uniforms, &played.texture).ok()?;
        let tries = used.take(MOST_TRIES).filter_map(|(name, suffix, part)| {
            let (value, mut doubled) = (uniforms.numbers[name][part.start], uniforms.clone());
            doubled.numbers.get_mut(name)?[part].fill(2.0 * value);
            let after = glimpses(program, &doubled, &played.texture).ok()?;
            let is_likely = before.starts_with(&after[1..]) || after.starts_with(&before[1..]);
            (after != before).then(|| (is_likely, format!("{name}{suffix}"), value, doubled))
        });
        let (likely, others): (Vec<_>, Vec<_>) = tries.partition(|&(is_likely, ..)| is_likely);
        likely.into_iter().chain(others).find_map(|(_, property, value, doubled)| {
            let other = recover(program, &doubled).ok()?;
            let is_alike = other.grid == grid && other.clip.cells == played.clip.cells;
            let ratio = Clip::new(other.clip).ok()?.mean_fps() / fps;
            let is_time = is_near(ratio, 0.5);
            (is_alike && (is_time || is_near(ratio, 2.0))).then_some(Self {
                property,
                value,
                fps,
                is_time,
                grid,
                frames,
            })
        })
    }
}

fn is_near(one: f64, other: f64) -> bool {
    (one / other - 1.0).abs() < 1e-4
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { property, value, fps, is_time, grid, frames } = self;
        let each = if *is_time { fps * value.abs() } else { fps / value.abs() };
        let units = [
            (1.0, "frame"),
            (*frames as f64, "cycle"),
            (grid.columns.into(), "row"),
            (grid.rows.into(), "column"),
        ];
        let unit = units.into_iter().find(|&(frames, _)| is_near(each, frames));
        let [each, value, fps] = [each, *value, *fps].map(|it| (it * 1000.0).round() / 1000.0);
        match (unit, is_time) {
            (Some((_, unit)), false) => write!(f, "speed counts {unit}s"),
            (Some((_, unit)), true) => write!(f, "speed is the seconds that a {unit} lasts"),
            (None, false) => write!(f, "speed is multiplied by {each}"),
            (None, true) => write!(f, "speed is the seconds that {each} frames last"),
        }?;
        let plural = if fps == 1.0 { "" } else { "s" };
        write!(f, ", so {fps} frame{plural} a second ({property} = {value})")
    }
}
