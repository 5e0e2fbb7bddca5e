//! An image summed up along one axis, from a sample of the lines that run that way.

use kineo_core::Image;

use crate::echo::Echo;
use crate::ground::{FAINT, Ground, Tone, spread};

const LINES: u32 = 384;
const ECHO_LINES: u32 = 96;

/// Each list has a number for every position. Those about a *boundary* describe the one between
/// that position and the one before it.
pub(crate) struct Profile {
    /// The mean ink, with faint ink raised.
    pub(crate) ink: Vec<f32>,
    /// The mean ink that carries on across the boundary: what a cut there would slice.
    pub(crate) sliced: Vec<f32>,
    /// The share of lines on which any does.
    pub(crate) sliced_lines: Vec<f32>,
    /// The mean change of value across the boundary.
    pub(crate) step: Vec<f32>,
    /// The share of lines on which there is any, beyond noise.
    pub(crate) changed_lines: Vec<f32>,
    /// The share of lines on which it is greater than at the boundaries either side.
    pub(crate) sharp_lines: Vec<f32>,
    /// Whether all lines have nearly one value there, as in a margin.
    pub(crate) is_plain: Vec<bool>,
    /// The length before a plain end of ground.
    pub(crate) drawn_length: u32,
    /// How values, the amount of detail, and the exact detail come round again.
    pub(crate) echoes: [Echo; 3],
}

impl Profile {
    /// The profile along x if `axis` is 0, and along y if it is 1.
    pub(crate) fn new(image: &Image, ground: &Ground, axis: usize) -> Self {
        let lines = lines_of(image, ground, axis);
        let length = lines[0].len();
        let [mut ink, mut sliced, mut sliced_lines, mut step, mut changed_lines, mut sharp_lines] =
            [(); 6].map(|()| vec![0.0; length]);
        let mut ranges = vec![(u8::MAX, 0); length];
        let share = (lines.len() as f32).recip();
        let raised: [f32; 256] = std::array::from_fn(|byte| (byte as f32 / 255.0).sqrt() * share);
        let noise = ground.noise();
        for line in &lines {
            for ((ink, (least, most)), tone) in ink.iter_mut().zip(&mut ranges).zip(line) {
                *ink += raised[usize::from(tone.ink)];
                (*least, *most) = (tone.value.min(*least), tone.value.max(*most));
            }
            for (at, [before, after]) in (1..).zip(line.array_windows()) {
                let shared = before.ink.min(after.ink);
                sliced[at] += raised[usize::from(shared)];
                sliced_lines[at] += if shared > FAINT { share } else { 0.0 };
                let change = before.value.abs_diff(after.value);
                step[at] += raised[usize::from(change)];
                changed_lines[at] += if change > noise { share } else { 0.0 };
            }
            for (sharp, [a, b, c, d]) in sharp_lines.iter_mut().skip(2).zip(line.array_windows()) {
                let beside = a.value.abs_diff(b.value).max(c.value.abs_diff(d.value));
                *sharp += if b.value.abs_diff(c.value) > beside { share } else { 0.0 };
            }
        }
        let is_plain: Vec<bool> =
            ranges.iter().map(|&(least, most)| most - least <= noise).collect();
        let is_drawn = |&at: &usize| !is_plain[at] || lines[0][at].ink > noise;
        let drawn_length = (0..length).rfind(is_drawn).map_or(0, |last| last as u32 + 1);
        Self {
            drawn_length,
            ink,
            sliced,
            sliced_lines,
            step,
            changed_lines,
            sharp_lines,
            is_plain,
            echoes: echoes_of(&lines),
        }
    }

    pub(crate) fn length(&self) -> u32 {
        self.ink.len() as u32
    }
}

fn lines_of(image: &Image, ground: &Ground, axis: usize) -> Vec<Vec<Tone>> {
    let size = image.size();
    if axis == 0 {
        let row = |y| image.row(y).iter().map(|&texel| ground.tone(texel)).collect();
        return spread(size.height, LINES).into_iter().map(row).collect();
    }
    let xs = spread(size.width, LINES);
    let mut columns = vec![Vec::with_capacity(size.height as usize); xs.len()];
    for row in (0..size.height).map(|y| image.row(y)) {
        for (column, &x) in columns.iter_mut().zip(&xs) {
            column.push(ground.tone(row[x as usize]));
        }
    }
    columns
}

fn echoes_of(lines: &[Vec<Tone>]) -> [Echo; 3] {
    let chosen = spread(lines.len() as u32, ECHO_LINES);
    let signal = |of: fn(f32, f32) -> f32| {
        let signal_of = |line: &[Tone]| {
            let before = line[..1].iter().chain(line);
            before
                .zip(line)
                .map(|(before, tone)| of(before.value.into(), tone.value.into()))
                .collect()
        };
        chosen.iter().map(|&index| signal_of(&lines[index as usize])).collect()
    };
    Echo::of_each([
        signal(|_, value| value),
        signal(|before, value| (value - before).abs().sqrt()),
        signal(|before, value| (value - before).abs().sqrt().copysign(value - before)),
    ])
}
