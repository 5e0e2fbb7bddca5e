//! Finds the one rectangle that holds what shows in every frame, and moves a pivot into it.

use kineo_core::{Image, Size};

/// A rectangle of texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// Its top left, as [x, y].
    pub origin: [u32; 2],
    /// Its size.
    pub size: Size,
}

impl Rect {
    /// All of a picture of `size`.
    pub fn whole(size: Size) -> Self {
        Self { origin: [0; 2], size }
    }

    fn between([left, top]: [u32; 2], [right, bottom]: [u32; 2]) -> Self {
        Self { origin: [left, top], size: Size::new(right - left, bottom - top) }
    }

    /// Just past its bottom right.
    fn end(self) -> [u32; 2] {
        [self.origin[0] + self.size.width, self.origin[1] + self.size.height]
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::between(
            [0, 1].map(|axis| self.origin[axis].min(other.origin[axis])),
            [0, 1].map(|axis| self.end()[axis].max(other.end()[axis])),
        )
    }

    /// Which of its sides lie on those of a `frame`: [left, right] and [top, bottom].
    pub fn touches(self, frame: Size) -> [[bool; 2]; 2] {
        let ends = Self::whole(frame).end();
        [0, 1].map(|axis| [self.origin[axis] == 0, self.end()[axis] == ends[axis]])
    }

    /// The share of a `frame`'s area that lies outside this rectangle, from 0 to 1.
    pub fn area_saved(self, frame: Size) -> f64 {
        1.0 - self.size.area() as f64 / frame.area() as f64
    }

    /// A `pivot` in units of the whole `frame`, with v up, as the same point in this rectangle's.
    pub fn pivot_within(self, frame: Size, pivot: [f32; 2]) -> [f32; 2] {
        let spans = self.spans(frame);
        [0, 1].map(|axis| ((f64::from(pivot[axis]) - spans[axis].0) / spans[axis].1) as f32)
    }

    /// The inverse of [`Rect::pivot_within`].
    pub fn pivot_without(self, frame: Size, pivot: [f32; 2]) -> [f32; 2] {
        let spans = self.spans(frame);
        [0, 1].map(|axis| (f64::from(pivot[axis]) * spans[axis].1 + spans[axis].0) as f32)
    }

    /// Its start and length along u and v, in units of `frame`.
    fn spans(self, frame: Size) -> [(f64, f64); 2] {
        let ([left, top], Size { width, height }) = (self.origin.map(f64::from), self.size);
        let [width, height, across, down] =
            [width, height, frame.width, frame.height].map(f64::from);
        [(left / across, width / across), ((down - top - height) / down, height / down)]
    }
}

/// The smallest rectangle that holds every texel that `shows`, if there is one.
pub fn bounds(frame: &Image, shows: impl Fn([u8; 4]) -> bool) -> Option<Rect> {
    let of_row = |y: u32| {
        let row = frame.row(y);
        let left = row.iter().position(|&texel| shows(texel))?;
        let right = row.iter().rposition(|&texel| shows(texel))?;
        Some(Rect::between([left as u32, y], [right as u32 + 1, y + 1]))
    };
    (0..frame.size().height).filter_map(of_row).reduce(Rect::union)
}
