//! Lists of cells, written as numbers and inclusive ranges: `[0, "4-9"]`.

use std::fmt;

use toml::de::DeValue;

use super::value::{self, Value};
use crate::{Clip, Error, Result};

/// The cells of a clip, with ranges spelled out. A range may descend.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells(pub Vec<u32>);

impl Value for Cells {
    fn read(value: &DeValue) -> Result<Self> {
        let ranges = value::items(value, |item| {
            let advice = "cell numbers and ranges, as in [0, \"4-9\"]";
            ends(item).ok_or_else(|| value::expected(advice, item))
        })?;
        let count = ranges.iter().map(|&(first, last)| u64::from(first.abs_diff(last)) + 1);
        let (count, most) = (count.sum::<u64>(), Clip::MAX_FRAMES as u64);
        if !(1..=most).contains(&count) {
            return Err(Error::new(format!("there are {count}; list from 1 to {most}")));
        }
        let spell_out = |(first, last): (u32, u32)| {
            let steps = 0..=first.abs_diff(last);
            steps.map(move |step| if first < last { first + step } else { first - step })
        };
        Ok(Self(ranges.into_iter().flat_map(spell_out).collect()))
    }

    fn to_toml(&self) -> String {
        value::list(self.items().map(|item| if item.contains('-') { item.to_toml() } else { item }))
    }
}

impl Cells {
    /// Numbers, and a range for each three or more that run up or down.
    fn items(&self) -> impl Iterator<Item = String> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let first = *rest.first()?;
            let run = |step| {
                let follows = |pair: &&[u32; 2]| pair[0].checked_add_signed(step) == Some(pair[1]);
                1 + rest.array_windows().take_while(follows).count()
            };
            let length = Some(run(1).max(run(-1))).filter(|&length| length > 2).unwrap_or(1);
            let last = rest[length - 1];
            rest = &rest[length..];
            Some(if length > 1 { format!("{first}-{last}") } else { first.to_string() })
        })
    }
}

impl fmt::Display for Cells {
    /// Writes `0,4-9`, as a flag takes it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.items().collect::<Vec<_>>().join(","))
    }
}

/// The first and last cells of a number or a range. Word processors turn a hyphen into an en dash.
fn ends(item: &DeValue) -> Option<(u32, u32)> {
    match item.as_str().and_then(|range| range.split_once(['-', '–'])) {
        Some((first, last)) => Some((first.trim().parse().ok()?, last.trim().parse().ok()?)),
        None => u32::read(item).ok().map(|cell| (cell, cell)),
    }
}
