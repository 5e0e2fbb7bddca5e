//! Margin and spacing: plain strips around and between cells.
//!
//! Frames on clear ground have plain strips anyway, and a figure that travels looks like a wider
//! pitch. So gaps are taken only where cells are full to their edges, or frames clearly need them.

use kineo_core::Grid;

use crate::profile::Profile;
use crate::split::Split;
use crate::stats::{mean, quantile};

/// The widest margin or spacing that is looked for, in texels.
const WIDEST: u32 = 32;

/// The split into `count` cells that one axis alone speaks for.
pub(crate) fn best_split(profile: &Profile, count: u32) -> Split {
    let even = Split::even(profile, count);
    let gains = gapped(profile, count).map(|split| (split, gain(profile, split)));
    gains
        .filter(|&(_, gain)| gain > 0.0)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(even, |(split, _)| split)
}

/// `grid` with the margin and spacing that both axes bear out.
pub(crate) fn with_gaps(profiles: &[Profile; 2], grid: Grid, is_on_clear: bool) -> Grid {
    let counts = [grid.columns, grid.rows];
    let even = [0, 1].map(|axis| Split::even(&profiles[axis], counts[axis]));
    let best = [0, 1].map(|axis| best_split(&profiles[axis], counts[axis]));
    let cut_axes = || (0..2).filter(|&axis| counts[axis] > 1);

    // Tools give both axes the same gaps.
    let on_both = |like: Split| {
        let splits =
            even.map(|split| Split { margin: like.margin, spacing: like.spacing, ..split });
        [0, 1]
            .map(|axis| if fits(&profiles[axis], splits[axis]) { splits[axis] } else { even[axis] })
    };
    let gains =
        |splits: [Split; 2]| cut_axes().map(move |axis| gain(&profiles[axis], splits[axis]));
    let shared = cut_axes()
        .flat_map(|axis| gapped(&profiles[axis], counts[axis]).map(on_both))
        .filter(|&splits| gains(splits).all(|gain| gain > 0.0))
        .max_by(|&a, &b| gains(a).sum::<f32>().total_cmp(&gains(b).sum()));

    let is_full =
        |splits: &[Split; 2]| cut_axes().all(|axis| is_framed(&profiles[axis], splits[axis]));
    let is_needed = |splits: &[Split; 2]| {
        let is_square = |[across, down]: [Split; 2]| across.cell() == down.cell();
        let is_sliced = cut_axes().any(|axis| worst_slice(&profiles[axis], even[axis]) > 0.0);
        let is_for_engines = even.iter().all(|split| split.length.is_power_of_two());
        let is_borne_out = cut_axes().count() == 2
            || !even.iter().all(|split| split.is_whole())
            || is_square(*splits);
        !is_for_engines && (is_sliced || is_borne_out)
    };
    // Clear padding all round each cell is part of its frame, and so is a tile's border.
    let are_tiles =
        even.iter().all(|split| split.is_whole() && (split.cell() as u32).is_power_of_two());
    let is_padding = |splits: &[Split; 2]| {
        (is_on_clear || are_tiles)
            && cut_axes().all(|axis| splits[axis].spacing == 2 * splits[axis].margin)
    };
    let chosen =
        shared.filter(|splits| is_full(splits) || is_needed(splits)).or(Some(best).filter(is_full));
    let splits = chosen.filter(|splits| !is_padding(splits)).unwrap_or(even);
    Grid {
        margin: splits.map(|split| split.margin),
        spacing: splits.map(|split| split.spacing),
        ..grid
    }
}

/// Every split into `count` whole cells whose gaps are plain.
fn gapped(profile: &Profile, count: u32) -> impl Iterator<Item = Split> {
    let even = Split::even(profile, count);
    let widest = if count == 1 { 0 } else { WIDEST.min(even.length / count / 3) };
    let margins = (0..=widest).take_while(|&margin| has_margin(profile, margin));
    let splits = margins
        .flat_map(move |margin| (0..=widest).map(move |spacing| Split { margin, spacing, ..even }));
    splits.filter(move |&split| split != even && fits(profile, split))
}

fn fits(profile: &Profile, split: Split) -> bool {
    2 * split.margin + split.count * (split.spacing + 1) <= split.length + split.spacing
        && split.is_whole()
        && has_margin(profile, split.margin)
        && split.spacings().flatten().all(|at| profile.is_plain[at])
}

fn has_margin(profile: &Profile, margin: u32) -> bool {
    let plain = profile.is_plain.iter();
    plain.clone().zip(plain.rev()).take(margin as usize).all(|(&first, &last)| first && last)
}

/// Whether cells are full right up to their gaps, as tiles and video frames are.
fn is_framed(profile: &Profile, split: Split) -> bool {
    let edges = split.spacings().flat_map(|gap| [gap.start, gap.end]);
    let changes: Vec<f32> = edges.map(|at| profile.changed_lines[at]).collect();
    split.spacing > 0 && quantile(&changes, 0.25) > 0.7
}

/// The greatest share of lines that a cut slices.
fn worst_slice(profile: &Profile, split: Split) -> f32 {
    let is_cut = split.spacing == 0;
    split.spacings().filter(|_| is_cut).map(|gap| profile.sliced_lines[gap.end]).fold(0.0, f32::max)
}

/// How much better `split` suits than even cells do, in units of correlation.
fn gain(profile: &Profile, split: Split) -> f32 {
    let merit = |split: Split| {
        // A wrong pitch drifts further with each cell.
        let shifts = (1..split.count.min(4)).map(|cells| (cells as f32 * split.pitch()).round());
        let likeness =
            mean(shifts.map(|shift| profile.echoes.iter().map(|echo| echo.at(shift)).sum()));
        let cost = match split.margin + split.spacing {
            0 if split.is_whole() => 0.0,
            0 => 0.15,
            _ if is_framed(profile, split) => -0.5,
            // Of those with one pitch, the narrowest loses nothing.
            width => 0.25 + 0.001 * width as f32,
        };
        likeness - cost - worst_slice(profile, split).min(0.2)
    };
    merit(split) - merit(Split::even(profile, split.count))
}
