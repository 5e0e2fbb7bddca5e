//! An image together with its grid.

use crate::choice::choice;
use crate::grid::Cut;
use crate::{ColorSpace, Error, Grid, Image, Result, Size, mips};

choice! {
    /// How an image stores colour.
    Alpha {
        /// Apart from alpha, as most programs save it.
        #[default]
        Straight = "straight",
        /// Already multiplied by alpha.
        Premultiplied = "premultiplied",
    }
}

/// An image cut into cells. It keeps the texels as they were stored.
///
/// Every cell has a *cut-out*: a rectangle of whole texels, of one size for all cells, which starts
/// at the texel nearest to the exact cell's corner. Methods panic on a cell that the grid lacks.
#[derive(Clone, Debug)]
pub struct Sheet {
    image: Image,
    grid: Grid,
    alpha: Alpha,
    cuts: [Cut; 2],
}

impl Sheet {
    /// In an opaque sheet, a cell with no channel above this is empty: compression leaves such noise.
    const BLACK_NOISE: u8 = 2;

    /// Cuts `image`, which has straight alpha, by `grid`.
    pub fn new(image: Image, grid: Grid) -> Result<Self> {
        Ok(Self { cuts: grid.cuts(image.size())?, image, grid, alpha: Alpha::Straight })
    }

    /// Cuts `image` at the same shares of its sides, as a shader does with one set of coordinates.
    ///
    /// It must have this sheet's shape, or else whole cells: any other size is some other grid's.
    pub(crate) fn cut_alike(&self, image: Image) -> Result<Self> {
        let (own, size, grid) = (self.image.size(), image.size(), self.grid);
        let (old, new) = ([own.width, own.height], [size.width, size.height]);
        let cuts = [0, 1].map(|axis| self.cuts[axis].scaled(old[axis], new[axis]));
        // Scaling may round a side by up to a texel.
        let is_same_shape = (new[0] * old[1]).abs_diff(new[1] * old[0]) < old[0].max(old[1]);
        if !cuts.iter().all(|cut| cut.whole_length() > 0 && (is_same_shape || cut.is_whole())) {
            return Err(Error::new(format!(
                "its {size} pixels don't fit the {grid} grid of the {own} sheet; \
                 give an image of that shape, with the same cells"
            )));
        }
        let scaled = |texels: [u32; 2]| {
            [0, 1].map(|axis| {
                (u64::from(texels[axis]) * u64::from(new[axis]) / u64::from(old[axis])) as u32
            })
        };
        let grid = Grid { margin: scaled(grid.margin), spacing: scaled(grid.spacing), ..grid };
        Ok(Self { image, grid, alpha: Alpha::Straight, cuts })
    }

    /// The same sheet, with its texels taken as stored in the given way.
    pub fn with_alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// The whole image, as stored.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The grid.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// How the image stores colour.
    pub fn alpha(&self) -> Alpha {
        self.alpha
    }

    /// The size of every cut-out.
    pub fn cell_size(&self) -> Size {
        Size::new(self.cuts[0].whole_length(), self.cuts[1].whole_length())
    }

    /// The size of a cell as a shader sees it, which may be fractional.
    pub fn exact_cell_size(&self) -> [f32; 2] {
        self.cuts.map(Cut::exact_length)
    }

    /// The top left of a cut-out in the image.
    pub fn cell_origin(&self, cell: u32) -> [u32; 2] {
        self.starts(cell).map(|(origin, _)| origin)
    }

    /// The exact cell's top left, in texels from its cut-out's: at most 0.5 either way.
    pub fn cell_shift(&self, cell: u32) -> [f32; 2] {
        self.starts(cell).map(|(_, shift)| shift)
    }

    fn starts(&self, cell: u32) -> [(u32, f32); 2] {
        assert!(cell < self.grid.cells(), "a {} grid has no cell {cell}", self.grid);
        [self.cuts[0].start(cell % self.grid.columns), self.cuts[1].start(cell / self.grid.columns)]
    }

    /// The rows of a cut-out, as stored.
    pub fn cell_rows(&self, cell: u32) -> impl Iterator<Item = &[[u8; 4]]> {
        self.image.rows_of(self.cell_origin(cell), self.cell_size())
    }

    /// A copy of a cut-out, as stored.
    pub fn cell(&self, cell: u32) -> Image {
        self.image.crop(self.cell_origin(cell), self.cell_size())
    }

    /// Whether every cut-out has full alpha throughout.
    pub fn is_opaque(&self) -> bool {
        (0..self.grid.cells()).all(|cell| self.all_texels(cell, |texel| texel[3] == 255))
    }

    /// How many cells come before the trailing empty ones; at least 1.
    ///
    /// A cell is empty if all its alpha is 0, or if it is black in an opaque sheet.
    pub fn used_cells(&self) -> u32 {
        self.last_used(0..self.grid.cells()).map_or(1, |last| last + 1)
    }

    /// The last of `cells` that isn't empty, in the sense of [`Sheet::used_cells`].
    pub fn last_used(&self, mut cells: std::ops::Range<u32>) -> Option<u32> {
        let is_opaque = std::cell::LazyCell::new(|| self.is_opaque());
        let is_clear = |texel: [u8; 4]| match self.alpha {
            Alpha::Straight => texel[3] == 0,
            // Premultiplied colour with no alpha is a glow.
            Alpha::Premultiplied => texel == [0; 4],
        };
        let is_black =
            |[red, green, blue, _]: [u8; 4]| red.max(green).max(blue) <= Self::BLACK_NOISE;
        let is_empty = |&cell: &u32| {
            self.all_texels(cell, is_clear) || self.all_texels(cell, is_black) && *is_opaque
        };
        cells.rfind(|cell| !is_empty(cell))
    }

    fn all_texels(&self, cell: u32, holds: impl Fn([u8; 4]) -> bool) -> bool {
        // No early exit within a row, so that the row is vectorised.
        self.cell_rows(cell).all(|row| row.iter().fold(true, |all, &texel| all & holds(texel)))
    }

    /// The number of mip levels of a cell, down to one texel.
    pub fn mip_levels(&self) -> u32 {
        let size = self.cell_size();
        size.width.max(size.height).ilog2() + 1
    }

    /// The size of a cut-out at a mip level.
    pub fn mip_size(&self, level: u32) -> Size {
        mips::size_at(self.cell_size(), level)
    }

    /// The mip levels of one cell, largest first, each made when it is asked for.
    ///
    /// They are premultiplied in `space` and box-filtered from the cut-out alone. Linear colour is
    /// stored sRGB-encoded, as an sRGB texture holds it.
    pub fn mips(&self, cell: u32, space: ColorSpace) -> impl Iterator<Item = Image> {
        let mut previous: Option<Image> = None;
        (0..self.mip_levels()).map(move |_| {
            let level = match &previous {
                Some(larger) => mips::halve(larger, space),
                None if self.alpha == Alpha::Premultiplied => self.cell(cell),
                None => mips::premultiply(self.cell(cell), space),
            };
            previous.insert(level).clone()
        })
    }
}
