//! What is guessed for a bare image, and how sure the grid is.

use std::fmt;
use std::path::Path;

use kineo_core::file::FlipbookSpec;
use kineo_core::{Error, Filter, Grid, Image, Result};

use super::{is_pixel_art, name};

/// Where a flipbook's grid came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridSource {
    /// The caller's options.
    Option,
    /// A flipbook or scene file.
    File,
    /// The image's name.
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridChoice {
    /// Where it came from.
    pub source: GridSource,
    /// Whether it is sure enough to write files by.
    pub confident: bool,
    /// The grids that a guess came up with, best first. With none, the image is one cell.
    pub likely: Vec<Grid>,
}

impl GridChoice {
    pub(super) fn stated(source: GridSource) -> Self {
        Self { source, confident: true, likely: Vec::new() }
    }

    /// Fails if the grid is in doubt, with the likely ones, each as `spelled` shows how to give it.
    pub fn require_confident(&self, spelled: impl Fn(Grid) -> String) -> Result<()> {
        let likely: Vec<String> = self.likely.iter().map(|&grid| spelled(grid)).collect();
        let advice = match &likely[..] {
            _ if self.confident => return Ok(()),
            [] => format!("as in {}", spelled(Grid::new(8, 8))),
            likely => format!("probably {}", likely.join(" or ")),
        };
        Err(Error::new(format!("the grid isn't certain; give its columns and rows, {advice}")))
    }
}

/// Fills in the filter and the grid that `spec` lacks. Returns how the grid was guessed, if it was.
pub(super) fn fill_in(spec: &mut FlipbookSpec, path: &Path, image: &Image) -> Option<GridChoice> {
    if spec.look.filter.is_none() && is_pixel_art(image) {
        spec.look.filter = Some(Filter::Nearest);
    }
    spec.cut.grid.is_none().then(|| {
        let unknown = GridChoice { source: GridSource::Pixels, confident: false, likely: vec![] };
        let choice = name::read(path, image.size()).unwrap_or(unknown);
        spec.cut.grid = Some(choice.likely.first().copied().unwrap_or(Grid::new(1, 1)));
        choice
    })
}
