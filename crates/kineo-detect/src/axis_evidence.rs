//! What speaks for and against one split of one axis.

use kineo_core::Size;

use crate::ground::Ground;
use crate::profile::Profile;
use crate::split::Split;
use crate::stats::{deviation, log_ratio, mean, nearest, quantile, share};

/// The numbers that the axis model weighs. Changing them calls for fitting it again.
pub(crate) fn gather(
    profile: &Profile,
    split: Split,
    ground: &Ground,
    size: Size,
    axis: usize,
) -> Vec<f32> {
    let mut evidence = vec![axis as f32, ground.share, ground.is_clear().into()];
    evidence.extend(habits(split, [size.height, size.width][axis]));
    evidence.extend(profile.echoes.iter().flat_map(|echo| echo.evidence(split.pitch())));
    evidence.extend(placement(&profile.ink, split));
    evidence.extend(gutters(&profile.sliced, split));
    evidence.extend(gutters(&profile.sliced_lines, split));
    evidence.extend(seams(&profile.step, split));
    evidence.extend(seams(&profile.sharp_lines, split));
    evidence.extend([&profile.ink, &profile.step].map(|values| regularity(values, split)));
    evidence
}

/// How like the sheets that people make it is, whatever the pixels.
fn habits(split: Split, other_side: u32) -> [f32; 12] {
    let (count, cell) = (split.count, split.cell());
    let whole = |holds: bool| f32::from(split.is_whole() && holds);
    [
        (count == 1).into(),
        (count == 2).into(),
        (count as f32).ln(),
        count.is_power_of_two().into(),
        cell.ln(),
        (cell / other_side as f32).ln(),
        whole(true),
        whole((cell as u32).is_power_of_two()),
        whole((cell as u32).is_multiple_of(8)),
        whole(other_side.is_multiple_of(cell as u32)),
        (split.margin + split.spacing > 0).into(),
        (split.length.is_power_of_two() || split.length == other_side).into(),
    ]
}

/// The boundaries that a cut may have meant: both sides of any spacing, or of a fractional position.
fn at_cut(values: &[f32], split: Split, index: u32) -> [f32; 2] {
    let start = split.start(index);
    [(start - split.spacing as f32).floor(), start.ceil()]
        .map(|at| values[(at as usize).min(values.len() - 1)])
}

/// The mean of `values` at one `phase`, from 0 to 1, of every cell.
fn folded(values: &[f32], split: Split, phase: f32) -> f32 {
    let at = |index| nearest(split.start(index) + phase * split.cell()).min(values.len() - 1);
    mean((0..split.used).map(|index| values[at(index)]))
}

/// [`folded`] at the cuts that would split each cell again in two, three or five.
fn at_finer_cuts(values: &[f32], split: Split) -> [f32; 3] {
    [2, 3, 5]
        .map(|parts| mean((1..parts).map(|part| folded(values, split, part as f32 / parts as f32))))
}

/// Whether cuts slice less than other boundaries would, and whether finer ones would do as well.
fn gutters(sliced: &[f32], split: Split) -> [f32; 7] {
    let sliced = &sliced[..split.end()];
    let usual = mean(sliced.iter().copied());
    let floor = 0.01 * usual + 1e-6;
    let in_cells: Vec<f32> =
        (0..split.used).map(|index| mean(sliced[split.span(index)].iter().copied())).collect();
    let cuts: Vec<f32> =
        (1..split.used).map(|index| at_cut(sliced, split, index)).map(|[a, b]| a.min(b)).collect();
    let local: Vec<f32> = cuts
        .iter()
        .zip(in_cells.array_windows())
        .map(|(&cut, [a, b])| log_ratio(cut, (a + b) / 2.0, floor))
        .collect();
    let middles = (4..=12).map(|step| folded(sliced, split, step as f32 / 16.0));
    let ends = sliced.get(1).map_or(0.0, |first| first.max(sliced[sliced.len() - 1]));
    [
        if cuts.is_empty() { 0.0 } else { log_ratio(mean(cuts.iter().copied()), usual, floor) },
        mean(local.iter().copied()),
        quantile(&local, 1.0),
        share(cuts.iter().map(|&cut| cut == 0.0)),
        log_ratio(at_finer_cuts(sliced, split).into_iter().fold(f32::MAX, f32::min), usual, floor),
        log_ratio(middles.fold(f32::MAX, f32::min), usual, floor),
        log_ratio(ends, usual, floor),
    ]
}

/// Whether the picture jumps at cuts, as between opaque frames, and whether it does at finer ones.
fn seams(steps: &[f32], split: Split) -> [f32; 6] {
    let steps = &steps[..split.end()];
    let usual = mean(steps.iter().copied());
    let floor = 0.1 * usual + 1e-4;
    let cuts: Vec<f32> =
        (1..split.used).map(|index| at_cut(steps, split, index)).map(|[a, b]| a.max(b)).collect();
    let local: Vec<f32> = (1..)
        .zip(&cuts)
        .map(|(index, &cut)| {
            let (before, after) = (split.span(index - 1), split.span(index));
            let beside = before.rev().skip(1).take(4).chain(after.skip(2).take(4));
            log_ratio(cut, beside.map(|at| steps[at]).fold(0.0, f32::max), floor)
        })
        .collect();
    let inner = |index| {
        let cell = &steps[split.span(index)];
        cell.iter().skip(2).take(cell.len().saturating_sub(3)).copied().fold(0.0, f32::max)
    };
    let at_cuts = if cuts.is_empty() { usual } else { mean(cuts.iter().copied()) };
    [
        log_ratio(at_cuts, usual, floor),
        log_ratio(at_cuts, mean((0..split.used).map(inner)), floor),
        mean(local.iter().copied()),
        quantile(&local, 0.15),
        quantile(&cuts, 0.5),
        log_ratio(at_finer_cuts(steps, split).into_iter().fold(0.0, f32::max), usual, floor),
    ]
}

/// Whether each strip of cells holds one thing, in one place.
fn placement(ink: &[f32], split: Split) -> [f32; 8] {
    let strips: Vec<&[f32]> = (0..split.count).map(|index| &ink[split.span(index)]).collect();
    let masses: Vec<f32> = strips.iter().map(|strip| strip.iter().sum()).collect();
    let usual = mean(masses.iter().copied());
    let used: Vec<_> =
        strips.iter().zip(&masses).filter(|&(_, &mass)| mass > 0.002 * usual).collect();
    let centers: Vec<f32> = used
        .iter()
        .map(|&(strip, mass)| {
            let moment: f32 = (0..).zip(*strip).map(|(at, ink)| (at as f32 + 0.5) * ink).sum();
            moment / mass / strip.len() as f32 - 0.5
        })
        .collect();
    let moves: Vec<f32> = centers.array_windows().map(|[a, b]| b - a).collect();
    let last_used =
        masses.iter().rposition(|&mass| mass > 0.002 * usual).map_or(0, |last| last + 1);
    [
        (last_used - used.len()) as f32 / split.count as f32,
        1.0 - last_used as f32 / split.count as f32,
        deviation(&masses) / (usual + 1e-6),
        mean(centers.iter().map(|center| center.abs())).sqrt(),
        deviation(&centers).sqrt(),
        mean(moves.iter().map(|step| step.abs())).sqrt(),
        moves.iter().sum::<f32>().abs().sqrt(),
        mean(used.iter().map(|(strip, _)| deepest_valley(strip))),
    ]
}

/// How far, from 0 to 1, a strip falls between two rises, as a share of its peak.
fn deepest_valley(strip: &[f32]) -> f32 {
    let (top, peak) =
        strip.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0));
    let fall =
        |(highest, deepest): (f32, f32), &ink: &f32| (highest.max(ink), deepest.max(highest - ink));
    let (before, after) =
        (strip[..top].iter().fold((0.0, 0.0), fall), strip[top..].iter().rfold((0.0, 0.0), fall));
    before.1.max(after.1) / (peak + 1e-9)
}

/// The share of the variance of `values` that repeats in every cell, less what chance would give.
fn regularity(values: &[f32], split: Split) -> f32 {
    if split.used == 1 {
        return 0.0;
    }
    let phases = (split.cell() as u32).min(32);
    let pattern: Vec<f32> =
        (0..phases).map(|phase| folded(values, split, phase as f32 / phases as f32)).collect();
    let (explained, chance) = (
        (deviation(&pattern) / (deviation(&values[..split.end()]) + 1e-6)).powi(2),
        1.0 / split.used as f32,
    );
    (explained.min(1.0) - chance) / (1.0 - chance)
}
