//! Checks files: opens each, adds what its name and grid have to answer for, and saves its picture.

use std::path::{Path, PathBuf};

use kineo_core::{Error, Filter, Flipbook, Grid, Sheet};
use rayon::prelude::*;

use super::survey::Survey;
use super::{Finding, Kind, Mend, Severity, grid, measure, picture, sheets_in, unity};
use crate::Failure;
use crate::read::{self, Content, Input, OpenedFlipbook, Options};
use crate::write::{Staged, encode_png};

/// How to check files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Check {
    /// What is said of every file, over what it says itself.
    pub options: Options,
    /// A PNG to draw the findings in. It holds one flipbook.
    pub picture: Option<PathBuf>,
}

/// The findings in one flipbook.
#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    /// The file that was opened.
    pub path: PathBuf,
    /// The flipbook's name, if that file is a scene.
    pub name: Option<String>,
    /// The grid that it was checked with.
    pub grid: Grid,
    /// Faults first, each with the shell command that mends it, if there is one.
    pub findings: Vec<(Finding, Option<String>)>,
}

impl Checked {
    /// The severity of the worst finding, if there is any.
    pub fn severity(&self) -> Option<Severity> {
        self.findings.iter().map(|(finding, _)| finding.severity).min()
    }
}

impl Check {
    /// Checks the [sheets in](sheets_in) `paths` in parallel, and yields each flipbook or failure in
    /// their order.
    ///
    /// # Errors
    /// If a picture is asked for that isn't a PNG, or not of exactly one file.
    pub fn run(
        &self,
        paths: &[PathBuf],
    ) -> Result<impl Iterator<Item = Result<Checked, Failure>>, Failure> {
        let files = sheets_in(paths);
        if let Some(picture) = &self.picture {
            let usage = |message| Err(Failure::Usage(Error::at("output", message)));
            if !picture.extension().is_some_and(|it| it.eq_ignore_ascii_case("png")) {
                return usage("the report is a picture; give a name that ends in .png".to_owned());
            } else if files.len() != 1 {
                return usage(format!(
                    "it shows one sheet, and there are {}; name one",
                    files.len()
                ));
            }
        }
        let check = |file: PathBuf| match self.file(&file)? {
            // In a folder, an animation is just another stray file.
            none if none.is_empty() && paths.contains(&file) => Err(Failure::in_file(
                &file,
                Error::new("this is not a sheet; `kineo pack` it, and check what that writes"),
            )),
            flipbooks => Ok(flipbooks),
        };
        // Batches keep every thread busy, and still let the first results out early.
        let (mut files, size) = (files.into_iter(), 16 * rayon::current_num_threads());
        let batches = std::iter::from_fn(move || {
            let batch: Vec<_> = files.by_ref().take(size).collect();
            let checked: Vec<_> = batch.into_par_iter().map(|file| check(file?)).collect();
            (!checked.is_empty()).then_some(checked)
        });
        Ok(batches.flatten().flat_map(|file| match file {
            Ok(flipbooks) => flipbooks.into_iter().map(Ok).collect(),
            Err(failure) => vec![Err(failure)],
        }))
    }

    /// Checks a flipbook, or each flipbook of a scene. Frames that aren't on a sheet give nothing.
    pub fn file(&self, path: &Path) -> Result<Vec<Checked>, Failure> {
        let input = self.options.open(path)?;
        let checked = |name, opened: &OpenedFlipbook, findings| Checked {
            path: path.to_owned(),
            name,
            grid: opened.flipbook.sheet().grid(),
            findings,
        };
        match &input.content {
            Content::Flipbook(opened) => {
                let findings = findings_in(opened, self.is_filtered(&input, opened));
                if let Some(output) = &self.picture {
                    save_picture(&input, &opened.flipbook, &findings, output)?;
                }
                Ok(vec![checked(None, opened, self.with_commands(path, opened, findings))])
            }
            Content::Sequence(_) => Ok(Vec::new()),
            Content::Scene(_) if self.picture.is_some() => {
                let advice = "it shows one sheet, and this is a scene; name one of its sheets";
                Err(Failure::unsuited(path, Error::at("output", advice)))
            }
            Content::Scene(scene) => {
                let flipbooks = scene.flipbooks.iter().map(|(name, opened)| {
                    let findings = findings_in_opened(opened).into_iter();
                    checked(Some(name.clone()), opened, findings.map(|it| (it, None)).collect())
                });
                Ok(flipbooks.collect())
            }
        }
    }

    /// Whether an engine will filter it. Hard edges alone make Kineo guess `nearest`, but an artist
    /// picks that only for pixel art.
    fn is_filtered(&self, input: &Input, opened: &OpenedFlipbook) -> bool {
        let is_guess = input.files.len() == 1 && !self.options.keys.has("filter");
        opened.flipbook.material().filter != Filter::Nearest
            || is_guess && is_flat_shapes(opened.flipbook.sheet())
    }

    /// Every command mends all the faults too, so that whichever is run, its sheet is fit for use.
    fn with_commands(
        &self,
        path: &Path,
        opened: &OpenedFlipbook,
        findings: Vec<Finding>,
    ) -> Vec<(Finding, Option<String>)> {
        let grid = opened.flipbook.sheet().grid();
        let mut options = self.options.clone();
        if !opened.grid.confident {
            let (cut, checked) = (&mut options.keys.cut, &opened.spec.cut);
            (cut.grid, cut.margin, cut.spacing) = (checked.grid, checked.margin, checked.spacing);
        }
        let faults = findings.iter().filter(|finding| finding.severity == Severity::Fault);
        let of_faults = faults.filter_map(|it| it.mend.as_ref()).fold(Mend::default(), Mend::with);
        let with_command = |finding: Finding| {
            let mend = finding.mend.as_ref().map(|own| of_faults.clone().with(own));
            (finding, mend.and_then(|mend| mend.command(path, &options, grid)))
        };
        findings.into_iter().map(with_command).collect()
    }
}

/// [`findings`](super::findings), and what its name, grid and material have to answer for.
pub fn findings_in_opened(opened: &OpenedFlipbook) -> Vec<Finding> {
    findings_in(opened, opened.flipbook.material().filter != Filter::Nearest)
}

fn findings_in(opened: &OpenedFlipbook, is_filtered: bool) -> Vec<Finding> {
    let grid = opened.flipbook.sheet().grid();
    let mut findings = measure(&Survey::new(&opened.flipbook, is_filtered));
    findings.extend(opened.grid.contradicted_name.map(|claimed| grid::wrong_name(claimed, grid)));
    if let Some(material) = &opened.unity {
        unity::amend(&mut findings, material, opened.flipbook.sheet());
    }
    if let Some(doubt) = grid::unsure(&opened.grid, grid) {
        // A halo is there whatever the grid. The rest may be the guess's doing.
        for finding in findings.iter_mut().filter(|finding| finding.kind != Kind::Halo) {
            finding.severity = Severity::Advice;
        }
        findings.insert(0, doubt);
        findings.sort_by_key(|finding| finding.severity);
    }
    findings
}

/// Whether frames are large and plainly coloured, where pixel art is small, enlarged or detailed.
fn is_flat_shapes(sheet: &Sheet) -> bool {
    const SMALLEST_CELL: u32 = 48;
    /// Pixel art changes colour at least once in this many visible texels.
    const LONGEST_STROKE: usize = 64;
    let size = sheet.cell_size();
    let pairs = || {
        let rows = (0..sheet.grid().cells()).flat_map(|cell| sheet.cell_rows(cell));
        rows.flat_map(|row| row.array_windows()).filter(|[one, next]| one[3] > 0 && next[3] > 0)
    };
    let is_enlarged = || {
        let image = sheet.image();
        let rows = (1..image.size().height).map(|y| [image.row(y - 1), image.row(y)]);
        let outlined = rows.filter(|[row, _]| row.iter().any(|texel| texel[3] != row[0][3]));
        outlined.clone().filter(|[row, next]| row == next).count() * 2 > outlined.count()
    };
    size.width.min(size.height) >= SMALLEST_CELL
        && !is_enlarged()
        && pairs().filter(|[one, next]| one != next).count() * LONGEST_STROKE < pairs().count()
}

fn save_picture(
    input: &Input,
    flipbook: &Flipbook,
    findings: &[Finding],
    output: &Path,
) -> Result<(), Failure> {
    let refuse =
        |reason| Failure::in_file(output, Error::new(format!("{reason}; choose another name")));
    let existing = output.canonicalize().ok();
    if existing.is_some() && input.files.iter().any(|file| file.canonicalize().ok() == existing) {
        return Err(refuse("this would replace an input".to_owned()));
    }
    if let Some(file) = existing.and_then(|_| read::flipbook_file_of(output)) {
        return Err(refuse(format!("this is the sheet of {}", file.display())));
    }
    let title = input.path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Staged::bytes(output, encode_png(&picture(flipbook, findings, &title)))?.commit()?)
}
