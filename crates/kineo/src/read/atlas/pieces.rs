//! Rebuilds an atlas's frames: turned upright, untrimmed, and on one canvas with their pivots together.

use kineo_core::{Error, Image, Result, Size};

use super::json::{self, Extent, Frame, Point, Rectangle};
use crate::Failure;
use crate::read::footage::Separate;
use crate::read::paint;

/// One frame in an atlas.
pub(super) struct Piece {
    pub name: String,
    pub millis: Option<f64>,
    page: usize,
    /// Its top left in the page.
    origin: [u32; 2],
    /// When upright.
    size: Size,
    /// Whether it is stored a quarter turn clockwise.
    is_turned: bool,
    /// The sides of the canvas that it was trimmed from, and its place there.
    source: [f64; 2],
    offset: [f64; 2],
    pivot: Option<[f64; 2]>,
}

impl Piece {
    pub(super) fn new(key: String, frame: &Frame, page: usize, page_size: Size) -> Result<Self> {
        let name = frame.filename.as_ref().filter(|_| key.is_empty()).map_or(key, json::text_of);
        let (Rectangle { x, y, w, h }, is_turned) = (frame.frame, frame.rotated == Some(true));
        let [x, y, w, h] = [x, y, w, h].map(f64::round);
        let (across, down) = if is_turned { (h, w) } else { (w, h) };
        let is_inside = x + across <= page_size.width.into() && y + down <= page_size.height.into();
        if !is_inside || x.min(y).min(w).min(h) < 0.0 {
            let cause = format!("the frame {name:?} lies outside the {page_size} image");
            return Err(Error::new(format!("{cause}; export both files again")));
        }
        let Extent { w: source_w, h: source_h } = frame.source_size.unwrap_or(Extent { w, h });
        let pair = |Point { x, y }| [x, y];
        Ok(Self {
            name,
            millis: frame.duration,
            page,
            origin: [x as u32, y as u32],
            size: Size::new(w as u32, h as u32),
            is_turned,
            source: [source_w, source_h].map(f64::round),
            offset: frame.sprite_source_size.map_or([0.0; 2], pair),
            pivot: frame.pivot.or(frame.anchor).map(pair),
        })
    }

    /// Texels from its source canvas's top left to its pivot.
    fn reach(&self, axis: usize) -> f64 {
        self.pivot.map_or(0.5, |pivot| pivot[axis]) * self.source[axis]
    }

    fn upright(&self, page: &Image) -> Image {
        let [left, top] = self.origin;
        match self.is_turned {
            true => Image::from_fn(self.size, |x, y| {
                page.pixel(left + self.size.height - 1 - y, top + x)
            }),
            false => page.crop(self.origin, self.size),
        }
    }
}

pub(super) struct Atlas {
    /// The canvas that holds every frame's own.
    pub size: Size,
    /// In cell units, if any frame states one.
    pub pivot: Option<[f32; 2]>,
    /// Where on the canvas the pivots meet.
    meeting: [f64; 2],
    pages: Vec<Image>,
    pieces: Vec<Piece>,
}

impl Atlas {
    pub(super) fn new(pages: Vec<Image>, pieces: Vec<Piece>) -> Self {
        let most = |of: &dyn Fn(&Piece) -> f64| pieces.iter().map(of).fold(f64::MIN, f64::max);
        let meeting = [0, 1].map(|axis| most(&|piece| piece.reach(axis)));
        let [width, height] =
            [0, 1].map(|axis| most(&|piece| corner(piece, meeting, axis) + piece.source[axis]));
        let pivot = [meeting[0] / width, 1.0 - meeting[1] / height].map(|along| along as f32);
        let pivot = pieces.iter().any(|piece| piece.pivot.is_some()).then_some(pivot);
        Self { size: Size::new(width as u32, height as u32), pivot, meeting, pages, pieces }
    }
}

/// Where a piece's source canvas starts on the common one.
fn corner(piece: &Piece, meeting: [f64; 2], axis: usize) -> f64 {
    /// Pivots are written with a few decimals, which mustn't cost a whole texel.
    const ROUNDING: f64 = 0.01;
    (meeting[axis] - piece.reach(axis) + ROUNDING).floor()
}

impl Separate for Atlas {
    fn frame(&self, index: u32) -> Result<Image, Failure> {
        let (piece, mut canvas) = (&self.pieces[index as usize], Image::transparent(self.size));
        if piece.size.area() > 0 {
            let place = |axis| (corner(piece, self.meeting, axis) + piece.offset[axis]).round();
            let upright = piece.upright(&self.pages[piece.page]);
            paint::paint(&mut canvas, &upright, [0, 1].map(|it| place(it) as i32), paint::replace);
        }
        Ok(canvas)
    }
}
