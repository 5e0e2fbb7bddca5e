//! Motion vectors as engines store them: 8 bits of red and green, and one strength for a sheet.

use glam::Vec2;
use kineo_core::Image;

use crate::field::Field;

/// The motion of each texel of a key, over one interval.
#[derive(Clone, Debug)]
pub struct Vectors(pub(crate) Field);

/// From the stored vectors' +G, which is up, to a picture's y, which is down.
const FLIP: Vec2 = Vec2::new(1.0, -1.0);
/// In cells. Still frames get it too, where a strength of 0 would look like a mistake.
const LEAST_STRENGTH: f32 = 1e-4;

impl Vectors {
    /// Those of one cell of a motion sheet.
    pub fn from_cell(cell: &Image, strength: f32) -> Self {
        let sides = Vec2::new(cell.size().width as f32, cell.size().height as f32);
        Self(Field::from_fn(cell.size(), |at| {
            let [red, green, ..] = cell.pixel(at.x as u32, at.y as u32);
            (Vec2::new(red.into(), green.into()) / 127.5 - 1.0) * FLIP * strength * sides
        }))
    }

    /// As a cell of a motion sheet. A vector that is longer than `strength` is cut short.
    pub fn to_cell(&self, strength: f32) -> Image {
        let scale = FLIP * 127.5 / (self.0.sides() * strength);
        Image::from_fn(self.0.size, |x, y| {
            let stored = self.0.at(x as usize, y as usize) * scale + 128.0;
            [stored.x as u8, stored.y as u8, 0, u8::MAX]
        })
    }
}

/// The strength that loses least: a greater one rounds every vector more coarsely, and a lesser
/// one cuts the longest short.
pub fn strength_for(all: &[Vectors]) -> f32 {
    const STEPS: usize = 256;
    let lengths = || {
        let fields = all.iter().map(|Vectors(field)| field);
        fields.flat_map(|field| {
            field.vectors.iter().flat_map(|vector| (vector.abs() / field.sides()).to_array())
        })
    };
    let step = lengths().fold(LEAST_STRENGTH, f32::max) / STEPS as f32;
    let mut counts = [0.0; STEPS + 1];
    lengths().for_each(|length| counts[((length / step).ceil() as usize).min(STEPS)] += 1.0);
    let loss = |strength: usize| -> f64 {
        let rounding = (strength as f64 / 127.5).powi(2) / 12.0;
        let each = |(length, count): (usize, &f64)| {
            count * (rounding + (length.saturating_sub(strength) as f64).powi(2))
        };
        counts.iter().enumerate().map(each).sum()
    };
    let best = (1..=STEPS).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(STEPS);
    // Four decimals, so that it reads well in a file and can be typed into an engine.
    (best as f32 * step / LEAST_STRENGTH).ceil().max(1.0) / LEAST_STRENGTH.recip().round()
}
