//! Content that a cell's edge cuts through, which shows as a straight line in mid-air.
//!
//! Touching isn't cutting. A shape that ends at the edge narrows toward it or has its outline there,
//! and one that stands on the bottom edge does so frame after frame.

use std::ops::Range;

use super::edge::{Edge, Side};
use super::finding::frames_text;
use super::survey::{Survey, contrast};
use super::{Finding, Kind, Mark, Severity};

/// The faintest line that catches the eye, in 8-bit steps.
const VISIBLE: u8 = 32;
/// The ink on the edge is compared with that this many texels further in.
const DEPTH: u32 = 3;
/// A disc that only touches the edge keeps at most half its width over that depth.
const LEAST_KEPT: f32 = 0.55;
/// Texels that differ by no more than this are one surface.
const ALIKE: u8 = 24;

/// A stretch of an edge that runs through content.
struct Slice<'a> {
    edge: Edge<'a>,
    span: Range<u32>,
    /// Its mean ink.
    strength: f32,
    /// Whether the rest of the content lies in the next cell.
    spills: bool,
    /// Whether the frames are drawn up to this side as a rule.
    may_be_meant: bool,
}

pub(super) fn find(survey: &Survey) -> Option<Finding> {
    if survey.is_single() || survey.is_filled {
        return None;
    }
    let slices: Vec<Slice> = Side::ALL.iter().flat_map(|&side| slices_on(survey, side)).collect();
    let length = |slice: &Slice| slice.span.len() as f32;
    let weight = |slice: &Slice| slice.strength * length(slice);
    let worst = slices.iter().max_by(|one, other| weight(one).total_cmp(&weight(other)))?;
    let mark = |slice: &Slice| Mark {
        cell: slice.edge.cell,
        edge: Some((slice.edge.side, slice.span.clone())),
    };
    let marks: Vec<Mark> = slices.iter().map(mark).collect();
    let advice = if worst.spills {
        "it goes on in the next cell, so check the grid"
    } else {
        "draw or render it with more room"
    };
    let message = format!(
        "the cell's edge cuts content in {}: a line of {:.0}/255, {} texels long, at the {} of \
         frame {}; {advice}",
        frames_text(&marks),
        worst.strength,
        length(worst),
        worst.edge.side,
        worst.edge.cell,
    );
    // Between gutters, frames were often trimmed to their content, flat sides and all.
    let is_trimmed = survey.sheet.grid().spacing != [0; 2];
    let severity = Severity::fault_if(!is_trimmed && slices.iter().any(|it| !it.may_be_meant));
    Some(Finding { kind: Kind::Cut, severity, marks, figure: worst.strength, message, mend: None })
}

fn slices_on<'a>(survey: &Survey<'a>, side: Side) -> Vec<Slice<'a>> {
    let edges: Vec<Edge> = survey.drawn().map(|cell| Edge::new(survey.sheet, cell, side)).collect();
    let touching = edges.iter().filter(|&&edge| survey.coverage(edge) > 0.0).count();
    let lowest = |edge: &Edge| survey.cell(edge.cell).bounds.map_or(0, |[_, rows]| rows[1]);
    let standing = edges.iter().filter(|edge| lowest(edge) + DEPTH >= edge.breadth).count();
    let is_ground = side == Side::Bottom && standing * 2 >= edges.len();
    // Pixel art is drawn right up to its edges, and so a cut in it is only clear if it spills.
    let is_meant =
        is_ground || !survey.is_filtered && (side == Side::Bottom || touching * 4 > edges.len());
    let slices = edges.into_iter().filter_map(|edge| slice(survey, edge, is_meant));
    slices.filter(|slice| !is_meant || slice.spills).collect()
}

fn slice<'a>(survey: &Survey, edge: Edge<'a>, may_be_meant: bool) -> Option<Slice<'a>> {
    let depth = DEPTH.min(edge.breadth / 2).cast_signed();
    let inks = |out| edge.texels(out).map(|texel| survey.ink(texel)).collect::<Vec<u8>>();
    let outer = inks(0);
    let span = longest_run(outer.iter().map(|&ink| ink >= VISIBLE));
    let shortest = if survey.is_filtered { edge.length / 16 } else { edge.length / 4 };
    let is_block = !survey.is_filtered && span.len() == outer.len();
    if span.len() < shortest.max(4) as usize || is_block {
        return None;
    }
    let total = |inks: &[u8]| inks.iter().map(|&ink| f32::from(ink)).sum::<f32>();
    // Whether most of the span has its like in another line.
    let goes_on = |out| {
        let pairs = edge.texels(0).zip(edge.texels(out)).take(span.end).skip(span.start);
        let is_alike = |&(a, b): &_| contrast(survey.shown(a), survey.shown(b), 4) <= ALIKE;
        pairs.filter(is_alike).count() * 3 >= span.len() * 2
    };
    let narrows = total(&outer) < LEAST_KEPT * total(&inks(-depth));
    let is_outline = !survey.is_filtered && !goes_on(-depth);
    let has_no_gutter = survey.sheet.grid().spacing[edge.side.axis()] == 0;
    (!narrows && !is_outline).then(|| Slice {
        edge,
        strength: total(&outer[span.clone()]) / span.len() as f32,
        spills: has_no_gutter && edge.facing().is_some() && goes_on(1),
        may_be_meant,
        span: span.start as u32..span.end as u32,
    })
}

fn longest_run(flags: impl Iterator<Item = bool>) -> Range<usize> {
    let (mut longest, mut start) = (0..0, 0);
    for (index, flag) in flags.enumerate() {
        if !flag {
            start = index + 1;
        } else if index + 1 - start > longest.len() {
            longest = start..index + 1;
        }
    }
    longest
}
