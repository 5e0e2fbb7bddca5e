//! The texels along one side of a cell, addressed alike whichever side it is.

use std::fmt;

use kineo_core::Sheet;

/// A side of a cell, as the image is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    pub(super) const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// The axis that crosses this side: 0 for x and 1 for y.
    pub(super) fn axis(self) -> usize {
        usize::from(matches!(self, Self::Top | Self::Bottom))
    }

    /// Which way along that axis leads out of the cell.
    pub(super) fn outward(self) -> i32 {
        if matches!(self, Self::Left | Self::Top) { -1 } else { 1 }
    }

    pub(super) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["left", "right", "top", "bottom"][*self as usize])
    }
}

/// One side of one cell.
#[derive(Clone, Copy)]
pub(super) struct Edge<'a> {
    sheet: &'a Sheet,
    pub cell: u32,
    pub side: Side,
    /// The first of the cell's outermost texels.
    corner: [u32; 2],
    /// Texels along it.
    pub length: u32,
    /// Texels from it to the opposite side.
    pub breadth: u32,
}

impl<'a> Edge<'a> {
    pub(super) fn new(sheet: &'a Sheet, cell: u32, side: Side) -> Self {
        let size = [sheet.cell_size().width, sheet.cell_size().height];
        let (breadth, length) = (size[side.axis()], size[1 - side.axis()]);
        let mut corner = sheet.cell_origin(cell);
        if side.outward() > 0 {
            corner[side.axis()] += breadth - 1;
        }
        Self { sheet, cell, side, corner, length, breadth }
    }

    pub(super) fn all_of(sheet: &'a Sheet, cell: u32) -> [Self; 4] {
        Side::ALL.map(|side| Self::new(sheet, cell, side))
    }

    /// The column or row of the image that holds the cell's outermost texels.
    pub(super) fn line(self) -> u32 {
        self.corner[self.side.axis()]
    }

    /// The stored texels `out` lines outward of the outermost, or inward if it is negative.
    /// Past the image they are those of its last line, as in a clamped texture.
    pub(super) fn texels(self, out: i32) -> impl Iterator<Item = [u8; 4]> + use<'a> {
        let (image, axis) = (self.sheet.image(), self.side.axis());
        let size = [image.size().width, image.size().height];
        let mut first = self.corner;
        first[axis] =
            self.line().saturating_add_signed(out * self.side.outward()).min(size[axis] - 1);
        let start = first[1] as usize * size[0] as usize + first[0] as usize;
        let stride = [size[0] as usize, 1][axis];
        image.pixels()[start..].iter().step_by(stride).take(self.length as usize).copied()
    }

    /// The facing side of the next cell, unless the sheet ends here.
    pub(super) fn facing(self) -> Option<Self> {
        let grid = self.sheet.grid();
        let mut place = [self.cell % grid.columns, self.cell / grid.columns];
        place[self.side.axis()] =
            place[self.side.axis()].checked_add_signed(self.side.outward())?;
        let cell = place[1] * grid.columns + place[0];
        (place[0] < grid.columns && place[1] < grid.rows)
            .then(|| Self::new(self.sheet, cell, self.side.opposite()))
    }
}
