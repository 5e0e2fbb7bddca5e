//! What a frame shows of its neighbour, when the whole sheet is mipped and filtered bilinearly.
//!
//! A sample on a cell's edge weighs some texels outside it. The error is how far they move it from
//! what it would be if they repeated the cell's own edge, as perfect padding does.

use std::ops::Range;

use rayon::prelude::*;

use super::edge::Edge;
use super::finding::frames_text;
use super::survey::{Survey, median};
use super::{Finding, Kind, Mark, Mend, Severity};

/// The faintest bleed that is reported, in 8-bit steps.
const VISIBLE: f32 = 12.0;
/// The faintest that is a fault.
const CLEAR: f32 = 16.0;
/// Frames that fill their cells always bleed a little. This, along a whole edge, is a clear line.
const VISIBLE_WHEN_FILLED: f32 = 16.0;
/// And this, in most of them, is a fault.
const GLARING_WHEN_FILLED: f32 = 64.0;
/// The padding that is enough for any sheet: past a gutter this wide, nothing counts.
const AMPLE_PADDING: u32 = 8;

/// What comes in over one edge, at the mip level where that is most.
struct Leak<'a> {
    /// The side of the neighbour that it comes from.
    source: Edge<'a>,
    level: u32,
    error: f32,
    span: Range<u32>,
}

pub(super) fn find(survey: &Survey) -> Option<Finding> {
    if !survey.is_filtered {
        return None;
    }
    let edges = survey.played.par_iter().flat_map_iter(|&cell| Edge::all_of(survey.sheet, cell));
    let leaks: Vec<Leak> = edges.filter_map(|edge| leak(survey, edge)).collect();
    let worst = leaks.iter().max_by(|one, other| one.error.total_cmp(&other.error))?;
    let mark = |leak: &Leak| Mark {
        cell: leak.source.cell,
        edge: Some((leak.source.side, leak.span.clone())),
    };
    let marks: Vec<Mark> = leaks.iter().map(mark).collect();
    let message = format!(
        "content in {} bleeds into the next cell: up to {:.0}/255 at mip {}, from the {} of frame {}",
        frames_text(&marks),
        worst.error,
        worst.level,
        worst.source.side,
        worst.source.cell,
    );
    let is_fault = if survey.is_filled { is_glaring(survey, &leaks) } else { worst.error >= CLEAR };
    let severity = Severity::fault_if(is_fault);
    let mend = Some(Mend { pad: Some(padding(survey)), ..Mend::default() });
    Some(Finding { kind: Kind::Bleed, severity, marks, figure: worst.error, message, mend })
}

/// The padding that keeps this sheet's frames apart.
pub(super) fn padding(survey: &Survey) -> u32 {
    let texel = 1 << survey.deepest_mip();
    // A sample reaches a mip texel and a half where cells don't start on one.
    (2 * texel).min(AMPLE_PADDING).max(texel)
}

fn is_glaring(survey: &Survey, leaks: &[Leak]) -> bool {
    let mut worst = vec![0.0_f32; survey.cells.len()];
    // Sky above ground is in the nature of video, so rows count only where there are no columns.
    let axis = usize::from(survey.sheet.grid().columns == 1);
    for leak in leaks.iter().filter(|leak| leak.source.side.axis() == axis) {
        let worst = &mut worst[leak.source.cell as usize];
        *worst = worst.max(leak.error);
    }
    median(survey.drawn().map(|cell| worst[cell as usize])) >= GLARING_WHEN_FILLED
}

fn leak<'a>(survey: &Survey, edge: Edge<'a>) -> Option<Leak<'a>> {
    let source = edge.facing().filter(|source| !survey.is_empty(source.cell))?;
    let is_padded = survey.sheet.grid().spacing[edge.side.axis()] >= AMPLE_PADDING;
    let reach = if is_padded { AMPLE_PADDING } else { (3_u32 << survey.deepest_mip()).div_ceil(2) };
    let lines: Vec<(u32, Vec<[f32; 4]>)> =
        (1..=reach).filter_map(|out| Some((out, foreign_line(survey, edge, out)?))).collect();
    if lines.is_empty() {
        return None;
    }
    let visible = if survey.is_filled { VISIBLE_WHEN_FILLED } else { VISIBLE };
    let at_level = |level: u32| {
        let errors = errors_along(survey, edge, &lines, level);
        let error = match survey.is_filled {
            true => errors.iter().sum::<f32>() / errors.len() as f32,
            false => errors.iter().copied().fold(0.0, f32::max),
        };
        let first = errors.iter().position(|&error| error >= visible)? as u32;
        let last = errors.iter().rposition(|&error| error >= visible)? as u32;
        let span = first << level..((last + 1) << level).min(edge.length);
        (error >= visible).then_some(Leak { source, level, error, span })
    };
    let leaks = (0..=survey.deepest_mip()).rev().filter_map(at_level);
    leaks.max_by(|one, other| one.error.total_cmp(&other.error))
}

/// How the line `out` texels outside differs from the edge itself, unless it doesn't.
fn foreign_line(survey: &Survey, edge: Edge, out: u32) -> Option<Vec<[f32; 4]>> {
    let pairs = || edge.texels(0).zip(edge.texels(out.cast_signed()));
    // Fading into a clear gutter shows nothing foreign, but a tile shows a seam even beside black.
    let is_foreign = |(own, other): ([u8; 4], [u8; 4])| {
        own != other && (survey.is_filled && other[3] > 0 || survey.ink(other) > 0)
    };
    let difference = |pair @ (own, other)| match is_foreign(pair) {
        true => {
            let (own, other) = (survey.shown(own), survey.shown(other));
            std::array::from_fn(|channel| f32::from(other[channel]) - f32::from(own[channel]))
        }
        false => [0.0; 4],
    };
    pairs().any(is_foreign).then(|| pairs().map(difference).collect())
}

/// The error of a sample on the edge, at each texel of a mip level along it.
fn errors_along(
    survey: &Survey,
    edge: Edge,
    lines: &[(u32, Vec<[f32; 4]>)],
    level: u32,
) -> Vec<f32> {
    let texel = 1_usize << level;
    let mut sums = vec![[0.0_f32; 4]; (edge.length as usize).div_ceil(texel)];
    for (out, line) in lines {
        let weight = weight(edge, *out, level) / texel as f32;
        if weight == 0.0 {
            continue;
        }
        for (sum, part) in sums.iter_mut().zip(line.chunks(texel)) {
            for difference in part {
                *sum = std::array::from_fn(|channel| sum[channel] + weight * difference[channel]);
            }
        }
    }
    let largest =
        |sum: [f32; 4]| sum[..survey.channels()].iter().fold(0.0, |most, it| it.abs().max(most));
    sums.into_iter().map(largest).collect()
}

/// The share that the line `out` texels outside has in a sample on the edge.
fn weight(edge: Edge, out: u32, level: u32) -> f32 {
    let (texel, outward) = ((1 << level) as f32, edge.side.outward() as f32);
    let centre = edge.line() as f32 + 0.5;
    let sample = (centre + 0.5 * outward) / texel;
    let mip_centre = ((centre + out as f32 * outward) / texel).floor() + 0.5;
    (1.0 - (mip_centre - sample).abs()).max(0.0) / texel
}
