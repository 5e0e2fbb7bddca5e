//! What speaks for and against a whole grid: above all, whether its cells read as an animation.

use crate::split::Split;
use crate::stats::{deviation, log_ratio, mean, quantile, share};
use crate::thumbnail::{SIDE, Summary, Thumbnail};

/// Only the top left of a grid with more columns or rows is looked at.
const MOST_ALONG: u32 = 20;

/// The numbers that the grid model weighs. Changing them calls for fitting it again.
pub(crate) fn gather(thumbnail: &Thumbnail, splits: [Split; 2]) -> Vec<f32> {
    let [columns, rows] = splits.map(|split| split.count.min(MOST_ALONG));
    let cells: Vec<Summary> = (0..rows * columns)
        .map(|cell| thumbnail.summary(splits, [cell % columns, cell / columns]))
        .collect();
    let masses: Vec<f32> = cells.iter().map(|cell| cell.ink.iter().sum()).collect();
    let faintest = 0.002 * mean(masses.iter().copied());
    let used: Vec<Option<&Summary>> =
        cells.iter().zip(&masses).map(|(cell, &mass)| (mass > faintest).then_some(cell)).collect();

    let mut evidence = shape(splits).to_vec();
    evidence.extend(blanks(&used, columns as usize));
    evidence.extend(likeness(&used, 1));
    evidence.extend(likeness(&used, columns as usize));
    evidence.extend(likeness(&used, used.len() / 2));
    evidence.extend(contents(&used));
    evidence
}

fn shape(splits @ [across, down]: [Split; 2]) -> [f32; 9] {
    let aspect = (across.cell() / down.cell()).ln();
    let both = |holds: fn(&Split) -> bool| share(splits.iter().map(holds));
    [
        aspect,
        aspect.abs(),
        ((across.cell() - down.cell()).abs() < 1.0).into(),
        (across.count == down.count).into(),
        ((across.count * down.count) as f32).ln(),
        (across.count * down.count == 1).into(),
        both(|split| split.count == 1),
        both(|split| split.is_whole()),
        both(|split| split.margin + split.spacing > 0),
    ]
}

/// Empty cells are usual at the end of a sheet or of a row, and rare before a used one.
fn blanks(cells: &[Option<&Summary>], columns: usize) -> [f32; 3] {
    let holes = cells
        .chunks(columns)
        .flat_map(|row| row.array_windows().map(|[a, b]| a.is_none() && b.is_some()));
    [
        share(cells.iter().map(Option::is_none)),
        share(holes).sqrt(),
        share(cells.chunks(columns).map(|row| row.iter().all(Option::is_none))),
    ]
}

/// How much used cells resemble those `step` further on.
fn likeness(cells: &[Option<&Summary>], step: usize) -> [f32; 5] {
    let pairs: Vec<_> = cells
        .iter()
        .zip(&cells[step..])
        .filter(|_| step > 0)
        .filter_map(|(a, b)| a.zip(*b))
        .collect();
    let correlations: Vec<f32> =
        pairs.iter().map(|(a, b)| correlation(&a.values, &b.values)).collect();
    let difference = |(a, b): &(&Summary, &Summary)| {
        mean(a.values.iter().zip(b.values).map(|(a, b)| (a - b).abs()))
    };
    let overlap = |(a, b): &(&Summary, &Summary)| {
        let parts = || a.ink.iter().zip(b.ink);
        parts().map(|(a, b)| a.min(b)).sum::<f32>() / parts().map(|(a, b)| a.max(b)).sum::<f32>()
    };
    [
        mean(correlations.iter().copied()),
        quantile(&correlations, 0.1),
        -(1.01 - quantile(&correlations, 0.5)).ln(),
        mean(pairs.iter().map(overlap)),
        // Tiles of a texture are all the same, and frames aren't.
        log_ratio(mean(pairs.iter().map(difference)), 1.0, 0.001),
    ]
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let [mean_a, mean_b] = [a, b].map(|values| mean(values.iter().copied()));
    mean(a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)))
        / (deviation(a) * deviation(b) + 1e-6)
}

/// Whether cells are filled alike, and from the middle.
fn contents(cells: &[Option<&Summary>]) -> [f32; 6] {
    let used = || cells.iter().flatten();
    let masses: Vec<f32> = used().map(|cell| cell.ink.iter().sum()).collect();
    let weighed = |weight: fn(f32, f32) -> f32| -> Vec<f32> {
        let place = |index: usize| (index as f32 + 0.5) / SIDE as f32 - 0.5;
        let sum = |cell: &Summary| -> f32 {
            cell.ink
                .iter()
                .enumerate()
                .map(|(part, ink)| ink * weight(place(part % SIDE), place(part / SIDE)))
                .sum()
        };
        used().zip(&masses).map(|(cell, mass)| sum(cell) / mass).collect()
    };
    let at_rim = weighed(|x, y| f32::from(x.abs().max(y.abs()) > 0.4));
    [
        log_ratio(quantile(&masses, 0.1), quantile(&masses, 0.9), 0.01),
        deviation(&weighed(|x, _| x)).sqrt(),
        deviation(&weighed(|_, y| y)).sqrt(),
        mean(at_rim.iter().copied()),
        quantile(&at_rim, 0.9),
        mean(weighed(|x, y| f32::from(x.abs().max(y.abs()) < 0.25))),
    ]
}
