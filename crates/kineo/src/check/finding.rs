//! One thing that is wrong with a sheet: what, how badly, where, and how to mend it.

use std::fmt;
use std::ops::Range;

use kineo_core::file::Cells;

use super::{Mend, Side};

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A cell's edge cuts through content.
    Cut,
    /// Filtering or a mip shows a frame in its neighbour.
    Bleed,
    /// Filtering draws the colour of transparent texels round the content.
    Halo,
    /// The grid doesn't divide the sheet.
    UnevenGrid,
    /// A blank frame flashes.
    Empty,
    /// A frame is a copy of another.
    Duplicate,
    /// The last frame doesn't lead into the first.
    LoopJump,
    /// The file's name claims a grid that the pixels don't have.
    WrongName,
    /// Most of the sheet is never seen.
    Waste,
    /// The grid is a guess.
    UnsureGrid,
    /// A material cuts its texture by a grid that the pixels don't have.
    WrongGrid,
    /// A shader's UVs grow for as long as the game runs.
    UnboundedUv,
}

impl Kind {
    /// What a finding's figure counts.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Cut | Self::Bleed | Self::Halo => "8-bit steps",
            Self::UnevenGrid => "texels",
            Self::Empty | Self::Duplicate => "frames",
            Self::LoopJump => "times the usual step",
            Self::WrongName | Self::WrongGrid => "cells",
            Self::UnboundedUv => "seconds",
            Self::Waste => "percent",
            Self::UnsureGrid => "grids",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cut => "cut",
            Self::Bleed => "bleed",
            Self::Halo => "halo",
            Self::UnevenGrid => "uneven-grid",
            Self::Empty => "empty",
            Self::Duplicate => "duplicate",
            Self::LoopJump => "loop-jump",
            Self::WrongName => "wrong-name",
            Self::Waste => "waste",
            Self::UnsureGrid => "unsure-grid",
            Self::WrongGrid => "wrong-grid",
            Self::UnboundedUv => "unbounded-uv",
        })
    }
}

/// How much a finding matters. Faults sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It will look wrong, and fails the check.
    Fault,
    /// It may be meant, or only costs memory.
    Advice,
}

impl Severity {
    pub(super) fn fault_if(is_fault: bool) -> Self {
        if is_fault { Self::Fault } else { Self::Advice }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Fault => "fault",
            Self::Advice => "advice",
        })
    }
}

/// A place on the sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The cell.
    pub cell: u32,
    /// A stretch of one of its edges, in texels from the cell's top or left; or else all the cell.
    pub edge: Option<(Side, Range<u32>)>,
}

impl Mark {
    pub(super) fn whole(cell: u32) -> Self {
        Self { cell, edge: None }
    }
}

/// One kind of trouble, in all the frames that have it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What is wrong.
    pub kind: Kind,
    /// Whether it fails the check.
    pub severity: Severity,
    /// Where it is. With none, it is in the sheet as a whole.
    pub marks: Vec<Mark>,
    /// How bad it is at its worst, in [`Kind::unit`].
    pub figure: f32,
    /// One line for a person, with the frames and the figure.
    pub message: String,
    /// What mends it, if a command can.
    pub mend: Option<Mend>,
}

impl Finding {
    /// The cells that have it, in order.
    pub fn frames(&self) -> Vec<u32> {
        cells_of(&self.marks)
    }
}

fn cells_of(marks: &[Mark]) -> Vec<u32> {
    let mut cells: Vec<u32> = marks.iter().map(|mark| mark.cell).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// `frame 3` or `frames 3,5-9`. A long list is cut short.
pub(super) fn frames_text(marks: &[Mark]) -> String {
    const MOST_ITEMS: usize = 8;
    let cells = cells_of(marks);
    let (count, list) = (cells.len(), Cells(cells).to_string());
    match list.match_indices(',').nth(MOST_ITEMS - 1) {
        Some((end, _)) => format!("{count} frames ({},...)", &list[..end]),
        None if count == 1 => format!("frame {list}"),
        None => format!("frames {list}"),
    }
}
