//! What is guessed for a bare image, and how sure the grid is.

use std::fmt;
use std::path::Path;

use kineo_core::file::FlipbookSpec;
use kineo_core::{Error, Filter, Grid, Image, Result};
use kineo_detect::Guess;

use super::is_pixel_art;

/// Where a flipbook's grid came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridSource {
    /// The caller's options.
    Option,
    /// A flipbook or scene file.
    File,
    /// The image's name, which its pixels bear out.
    Name,
    /// The image alone.
    Pixels,
}

impl fmt::Display for GridSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Option => "option",
            Self::File => "file",
            Self::Name => "name",
            Self::Pixels => "pixels",
        })
    }
}

/// Where a flipbook's grid came from, and how sure that is.
#[derive(Clone, Debug, PartialEq)]
pub struct GridChoice {
    /// Where it came from.
    pub source: GridSource,
    /// Whether it is sure enough to write files by.
    pub confident: bool,
    /// The grids that detection came up with, best first. Empty if the grid was stated.
    pub likely: Vec<Guess>,
    /// The grid that the image's name claims, if its pixels say otherwise.
    pub contradicted_name: Option<Grid>,
}

impl GridChoice {
    pub(super) fn stated(source: GridSource) -> Self {
        Self { source, confident: true, likely: Vec::new(), contradicted_name: None }
    }

    /// The chance that the grid is right, from 0 to 1. A stated one is taken as certain.
    pub fn confidence(&self) -> f32 {
        self.likely.first().map_or(1.0, |best| best.probability)
    }

    /// Fails if the grid is in doubt, with the likely ones, each as `spelled` shows how to give it.
    pub fn require_confident(&self, spelled: impl Fn(Grid) -> String) -> Result<()> {
        if self.confident {
            return Ok(());
        }
        let offer =
            |guess: &Guess| format!("{} ({:.0}%)", spelled(guess.grid), 100.0 * guess.probability);
        let likely: Vec<String> = self.likely.iter().map(offer).collect();
        let advice = format!("give its columns and rows, probably {}", likely.join(" or "));
        Err(Error::new(format!("the grid isn't certain; {advice}")))
    }
}

impl fmt::Display for GridChoice {
    /// Says where the grid came from, and for a detected one what else was found.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from the {}", self.source)?;
        let Some(best) = self.likely.first() else { return Ok(()) };
        for (key, [x, y]) in [("margin", best.grid.margin), ("spacing", best.grid.spacing)] {
            if [x, y] != [0, 0] {
                write!(f, ", with {key} {x},{y}")?;
            }
        }
        self.contradicted_name.map_or(Ok(()), |named| write!(f, ", though the name says {named}"))
    }
}

/// Fills in the filter and the grid that `spec` lacks. Returns how the grid was guessed, if it was.
pub(super) fn fill_in(spec: &mut FlipbookSpec, path: &Path, image: &Image) -> Option<GridChoice> {
    if spec.look.filter.is_none() && is_pixel_art(image) {
        spec.look.filter = Some(Filter::Nearest);
    }
    if spec.cut.grid.is_some() {
        return None;
    }
    let found =
        kineo_detect::detect(image, &path.file_stem().unwrap_or_default().to_string_lossy());
    let Grid { columns, rows, margin, spacing } = found.best.grid;
    spec.cut.grid = Some(Grid::new(columns, rows));
    if spec.cut.margin.is_none() && spec.cut.spacing.is_none() {
        let stated = |gap: [u32; 2]| (gap != [0; 2]).then_some(gap);
        (spec.cut.margin, spec.cut.spacing) = (stated(margin), stated(spacing));
    }
    Some(GridChoice {
        source: if found.best.is_named { GridSource::Name } else { GridSource::Pixels },
        confident: found.is_confident(),
        contradicted_name: found.contradicted_name,
        likely: [found.best].into_iter().chain(found.runners_up).collect(),
    })
}
