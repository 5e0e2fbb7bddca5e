//! Finds what will look wrong when an engine plays a sheet.
//!
//! An engine knows nothing of cells: it filters and mips the whole image, with straight alpha. The
//! measures here work out the error that this makes, in 8-bit steps.
//!
//! ```
//! # let sheet = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/fire.png");
//! let fire = kineo::open(sheet)?;
//! let kineo::read::Content::Flipbook(opened) = &fire.content else { unreachable!() };
//! assert_eq!(kineo::check::findings(&opened.flipbook), []);
//! # Ok::<(), kineo::Failure>(())
//! ```
//!
//! [`findings`] and [`picture`] know no files. A [`Check`] opens those that [`sheets_in`] lists.

mod bleed;
mod canvas;
mod cut;
mod duplicate;
mod edge;
mod empty;
mod files;
mod finding;
mod grid;
mod halo;
mod jump;
mod mend;
mod picture;
mod runs;
mod survey;
mod unity;
mod walk;
mod waste;

use kineo_core::{Filter, Flipbook};

pub use edge::Side;
pub use files::{Check, Checked, findings_in_opened};
pub use finding::{Finding, Kind, Mark, Severity};
pub use mend::Mend;
pub use picture::picture;
pub use walk::sheets_in;

use survey::Survey;

/// All that is wrong with `flipbook`, faults first.
pub fn findings(flipbook: &Flipbook) -> Vec<Finding> {
    measure(&Survey::new(flipbook, flipbook.material().filter != Filter::Nearest))
}

fn measure(survey: &Survey) -> Vec<Finding> {
    let runs = runs::of(survey);
    let found = [
        cut::find(survey),
        bleed::find(survey),
        halo::find(survey),
        grid::uneven(survey),
        empty::find(survey, &runs),
        duplicate::find(survey, &runs),
        waste::find(survey),
    ];
    let jumps = runs.iter().filter_map(|run| jump::find(survey, run));
    let mut findings: Vec<Finding> = found.into_iter().flatten().chain(jumps).collect();
    findings.sort_by_key(|finding| finding.severity);
    findings
}
