//! Boxes and text on an opaque picture.

use kineo_core::{Image, Size};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

/// Left, top, right and bottom, in pixels. The last two lie just outside.
pub(super) type Rect = [i32; 4];

/// A size and weight of text.
#[derive(Clone, Copy)]
pub(super) struct Font(FontWeight, RasterHeight);

impl Font {
    pub(super) const PLAIN: Self = Self(FontWeight::Regular, RasterHeight::Size16);
    pub(super) const BOLD: Self = Self(FontWeight::Bold, RasterHeight::Size16);
    pub(super) const TITLE: Self = Self(FontWeight::Bold, RasterHeight::Size24);

    /// The pixels from one character to the next.
    pub(super) fn advance(self) -> i32 {
        get_raster_width(self.0, self.1) as i32
    }

    pub(super) fn width(self, text: &str) -> i32 {
        text.chars().count() as i32 * self.advance()
    }

    pub(super) fn height(self) -> i32 {
        self.1.val() as i32
    }
}

/// A picture being drawn. What falls outside it is dropped.
pub(super) struct Canvas(pub Image);

impl Canvas {
    pub(super) fn new(size: Size, color: [u8; 4]) -> Self {
        Self(Image::from_fn(size, |_, _| color))
    }

    /// Lays a colour with straight alpha over one pixel.
    pub(super) fn blend(&mut self, x: i32, y: i32, color: [u8; 4]) {
        let Size { width, height } = self.0.size();
        if x.cast_unsigned() >= width || y.cast_unsigned() >= height {
            return;
        }
        let (pixel, alpha) =
            (&mut self.0.row_mut(y.cast_unsigned())[x as usize], u32::from(color[3]));
        for (under, over) in pixel[..3].iter_mut().zip(color) {
            *under =
                ((u32::from(over) * alpha + u32::from(*under) * (255 - alpha) + 127) / 255) as u8;
        }
    }

    pub(super) fn fill(&mut self, [left, top, right, bottom]: Rect, color: [u8; 4]) {
        (top..bottom).for_each(|y| (left..right).for_each(|x| self.blend(x, y, color)));
    }

    /// Draws a line one pixel wide, just inside `rect`.
    pub(super) fn outline(&mut self, [left, top, right, bottom]: Rect, color: [u8; 4]) {
        self.fill([left, top, right, top + 1], color);
        self.fill([left, bottom - 1, right, bottom], color);
        self.fill([left, top + 1, left + 1, bottom - 1], color);
        self.fill([right - 1, top + 1, right, bottom - 1], color);
    }

    /// Writes one line from its top left. A character that the font lacks becomes `?`.
    pub(super) fn text(&mut self, [left, top]: [i32; 2], text: &str, font: Font, color: [u8; 4]) {
        let [red, green, blue, _] = color;
        let glyph = |character| get_raster(character, font.0, font.1);
        for (index, glyph) in (0..).zip(text.chars().filter_map(|it| glyph(it).or(glyph('?')))) {
            for (y, row) in (top..).zip(glyph.rows()) {
                for (x, &alpha) in (left + index * font.advance()..).zip(row) {
                    self.blend(x, y, [red, green, blue, alpha]);
                }
            }
        }
    }

    /// Writes `text` on a box of its own, and returns where the box ends on the right.
    pub(super) fn label(&mut self, [left, top]: [i32; 2], text: &str, colors: [[u8; 4]; 2]) -> i32 {
        let right = left + label_width(text);
        self.fill([left, top, right, top + Font::BOLD.height()], colors[1]);
        self.text([left + LABEL_MARGIN, top], text, Font::BOLD, colors[0]);
        right
    }
}

const LABEL_MARGIN: i32 = 3;

pub(super) fn label_width(text: &str) -> i32 {
    Font::BOLD.width(text) + 2 * LABEL_MARGIN
}
