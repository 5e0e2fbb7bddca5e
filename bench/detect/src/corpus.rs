//! Folders of sheets whose grids are known.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use image::{ImageReader, RgbaImage};
use kineo_core::{Grid, Image, Size};

use crate::Result;

/// A row of a folder's `truth.tsv`.
pub struct Entry {
    pub path: PathBuf,
    pub grid: Grid,
    pub kind: String,
}

/// Reads each folder's `truth.tsv`. It has the columns `file`, `cols`, `rows` and `kind`, and may
/// have `margin` and `spacing`.
pub fn entries(folders: &[PathBuf]) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for folder in folders {
        let text = std::fs::read_to_string(folder.join("truth.tsv"))?;
        let mut lines = text.lines().map(|line| line.split('\t'));
        let heads: Vec<&str> = lines.next().into_iter().flatten().collect();
        for line in lines {
            let row: HashMap<&str, &str> = heads.iter().copied().zip(line).collect();
            let field = |head: &str| row.get(head).copied().unwrap_or_default();
            let gap = |head: &str| [field(head).parse().unwrap_or(0); 2];
            let grid = Grid::new(field("cols").parse()?, field("rows").parse()?);
            let grid = Grid { margin: gap("margin"), spacing: gap("spacing"), ..grid };
            entries.push(Entry {
                path: folder.join(field("file")),
                grid,
                kind: field("kind").to_owned(),
            });
        }
    }
    Ok(entries)
}

pub fn open(path: &Path) -> Result<RgbaImage> {
    Ok(ImageReader::open(path)?.with_guessed_format()?.decode()?.into_rgba8())
}

pub fn to_kineo(image: RgbaImage) -> Result<Image> {
    Ok(Image::new(Size::new(image.width(), image.height()), image.into_raw())?)
}
