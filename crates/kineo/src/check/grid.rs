//! What is wrong with the grid itself: it doesn't divide, it is a guess, or the name gives another.

use kineo_core::Grid;

use super::survey::Survey;
use super::{Finding, Kind, Mend, Severity};
use crate::read::GridChoice;

fn of_sheet(kind: Kind, figure: f32, message: String) -> Finding {
    let (marks, mend) = (Vec::new(), Some(Mend::default()));
    Finding { kind, severity: Severity::Advice, marks, figure, message, mend }
}

/// Cells of a fractional size. A shader filters them well enough, but point-sampled frames shake.
pub(super) fn uneven(survey: &Survey) -> Option<Finding> {
    let (sheet, [width, height]) = (survey.sheet, survey.sheet.exact_cell_size());
    let (grid, size) = (sheet.grid(), sheet.image().size());
    let left_over = [(width, grid.columns), (height, grid.rows)]
        .map(|(length, count)| (length.fract() * count as f32).round());
    let figure = left_over[0].max(left_over[1]);
    let [width, height] = [width, height].map(|length| (length * 100.0).round() / 100.0);
    let message = format!(
        "the {grid} grid doesn't divide {size}: cells are {width}x{height} texels, so frames drift \
         where an engine cuts whole texels"
    );
    let severity = Severity::fault_if(!survey.is_filtered);
    (figure > 0.0).then(|| Finding { severity, ..of_sheet(Kind::UnevenGrid, figure, message) })
}

/// A grid that the pixels don't settle. `assumed` is the one that was checked.
pub(super) fn unsure(choice: &GridChoice, assumed: Grid) -> Option<Finding> {
    let doubt = choice.require_confident(|grid| format!("--grid {grid}")).err()?;
    let message = format!("{doubt}; it was checked as {assumed}");
    let finding = of_sheet(Kind::UnsureGrid, choice.likely.len() as f32, message);
    Some(Finding { mend: finding.mend.filter(|_| !choice.likely.is_empty()), ..finding })
}

/// A name that claims one grid, on pixels that have another.
pub(super) fn wrong_name(claimed: Grid, found: Grid) -> Finding {
    let message = format!("the name stands for a grid of {claimed}, but the pixels show {found}");
    of_sheet(Kind::WrongName, claimed.cells() as f32, message)
}
