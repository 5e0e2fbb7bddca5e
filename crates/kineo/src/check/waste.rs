//! Area that takes memory and never shows: empty cells, and rims that every frame leaves clear.

use super::survey::Survey;
use super::{Finding, Kind, Mend, Severity, bleed};

/// Effects need room to move, so rims are waste only when they leave less than this share in use.
const LEAST_USED: f32 = 0.2;
/// Spare cells are waste when no more than this share of cells is in use.
const LEAST_CELLS_USED: f32 = 0.5;
/// Fewer texels than this aren't worth a repack.
const LEAST_SAVING: f32 = 128.0 * 128.0;

pub(super) fn find(survey: &Survey) -> Option<Finding> {
    let join = |one: [[u32; 2]; 2], other: [[u32; 2]; 2]| {
        [0, 1].map(|axis| [one[axis][0].min(other[axis][0]), one[axis][1].max(other[axis][1])])
    };
    let bounds = survey.cells.iter().filter_map(|cell| cell.bounds).reduce(join)?;
    let [width, height] = bounds.map(|[first, last]| last - first + 1);
    let (cell, cells) = (survey.sheet.cell_size(), survey.cells.len() as u32);
    let is_spare =
        |&cell: &u32| survey.is_empty(cell) && survey.played.binary_search(&cell).is_err();
    // Blanks among the frames keep rows apart, so only those at the end are spare.
    let spare = (0..cells).rev().take_while(is_spare).count();
    let cells_used = 1.0 - spare as f32 / cells as f32;
    // Only transparency can be trimmed.
    let can_trim = survey.backdrop[3] == 0 && !survey.is_single();
    let cell_used = if can_trim { (width * height) as f32 / cell.area() as f32 } else { 1.0 };
    let wasted = 1.0 - cells_used * cell_used;
    if wasted * (survey.sheet.image().size().area() as f32) < LEAST_SAVING {
        return None;
    }
    let mut mend = Mend { rearranges: true, ..Mend::default() };
    let cause = if cell_used < LEAST_USED {
        (mend.trim, mend.pad) = (true, survey.is_filtered.then(|| bleed::padding(survey)));
        format!("every frame fits in {width}x{height} of its {cell} cell")
    } else if cells_used <= LEAST_CELLS_USED {
        format!("the last {spare} of its {cells} cells are unused")
    } else {
        return None;
    };
    let figure = 100.0 * if mend.trim { wasted } else { 1.0 - cells_used };
    let message = format!("{:.0}% of the sheet's area is wasted: {cause}", figure.floor());
    let (severity, mend) = (Severity::Advice, Some(mend));
    Some(Finding { kind: Kind::Waste, severity, marks: Vec::new(), figure, message, mend })
}
