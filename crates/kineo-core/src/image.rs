//! An 8-bit RGBA picture in memory, and its size.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// A width and a height in pixels, written `1920x1080`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl Size {
    /// The longest side of a picture. Strips of frames can be very long.
    pub const MAX_SIDE: u32 = 65_535;
    /// The most pixels in a picture: 16384², which is 1 GiB.
    pub const MAX_AREA: usize = 1 << 28;

    /// A size of `width` by `height`.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// This size, if a picture may have it.
    pub fn checked(self) -> Result<Self> {
        if self.area() == 0 {
            Err(Error::new(format!("{self} has no pixels; both sides must be at least 1")))
        } else if self.width.max(self.height) > Self::MAX_SIDE || self.area() > Self::MAX_AREA {
            Err(Error::new(format!(
                "{self} is past the limit of {} pixels a side and 16384x16384 in all; make it smaller",
                Self::MAX_SIDE
            )))
        } else {
            Ok(self)
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `256x128`, or `256` for a square.
    fn from_str(text: &str) -> Result<Self> {
        let square = || text.trim().parse().ok().map(|side| [side, side]);
        let [width, height] = parse_pair(text).or_else(square).ok_or_else(|| {
            Error::new(format!("{text:?} is not a size; write WIDTHxHEIGHT, such as 256x256"))
        })?;
        Self::new(width, height).checked()
    }
}

/// Reads two whole numbers as people type them: `8x4`, `8 X 4`, `8×4` or `8*4`.
pub(crate) fn parse_pair(text: &str) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(['x', 'X', '×', '*'])?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

/// A picture of 8-bit RGBA pixels, top row first. Alpha is straight unless its owner says otherwise.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: Size,
    bytes: Vec<u8>,
}

impl Image {
    /// Wraps `bytes`, which hold four for each pixel.
    pub fn new(size: Size, bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() != size.checked()?.area() * 4 {
            return Err(Error::new(format!("{} bytes are not {size} RGBA pixels", bytes.len())));
        }
        Ok(Self { size, bytes })
    }

    /// A picture of transparent black.
    ///
    /// # Panics
    /// If [`Size::checked`] refuses `size`.
    pub fn transparent(size: Size) -> Self {
        assert_eq!(size.checked(), Ok(size));
        Self { size, bytes: vec![0; size.area() * 4] }
    }

    /// A picture whose pixel at (x, y) is `pixel(x, y)`. Panics as [`Image::transparent`] does.
    pub fn from_fn(size: Size, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let mut image = Self::transparent(size);
        for y in 0..size.height {
            for (x, target) in (0..).zip(image.row_mut(y)) {
                *target = pixel(x, y);
            }
        }
        image
    }

    /// The size in pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// All pixels as bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Gives up the bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// All pixels, in reading order.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.bytes.as_chunks().0
    }

    /// All pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.bytes.as_chunks_mut().0
    }

    /// Row `y`, from the top.
    #[inline]
    pub fn row(&self, y: u32) -> &[[u8; 4]] {
        let width = self.size.width as usize;
        &self.pixels()[y as usize * width..][..width]
    }

    /// Row `y`, to change.
    #[inline]
    pub fn row_mut(&mut self, y: u32) -> &mut [[u8; 4]] {
        let width = self.size.width as usize;
        &mut self.pixels_mut()[y as usize * width..][..width]
    }

    /// The pixel at (x, y).
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.row(y)[x as usize]
    }

    /// The rows of the rectangle of `size` whose top left is `origin`, which must lie inside.
    pub fn rows_of(&self, origin: [u32; 2], size: Size) -> impl Iterator<Item = &[[u8; 4]]> {
        let [left, top] = origin;
        (top..top + size.height).map(move |y| &self.row(y)[left as usize..][..size.width as usize])
    }

    /// A copy of the rectangle of `size` whose top left is `origin`, which must lie inside.
    pub fn crop(&self, origin: [u32; 2], size: Size) -> Self {
        let mut bytes = Vec::with_capacity(size.area() * 4);
        for row in self.rows_of(origin, size) {
            bytes.extend_from_slice(row.as_flattened());
        }
        Self { size, bytes }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({})", self.size)
    }
}
