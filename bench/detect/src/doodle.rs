//! Frames of plain shapes, like those of placeholder art and test sheets.

use fastrand::Rng;
use image::{Rgba, RgbaImage};

use crate::remix::chance;

/// A disc or a square that may grow, circle and change colour, on a clear or a coloured ground.
pub fn frames(rng: &mut Rng) -> Vec<RgbaImage> {
    let sides = [8, 10, 16, 16, 20, 24, 32, 32, 40, 48, 64, 64, 100, 128];
    let width = sides[rng.usize(..sides.len())];
    let height = if chance(rng, 0.8) { width } else { (width * rng.u32(3..7) / 4).max(8) };
    let count = [rng.u32(3..10), rng.u32(6..65), 16][rng.usize(..3)];
    let mut maybe = |amount: f32| if rng.bool() { amount * rng.f32() } else { 0.0 };
    let (orbit, growth, softness, slide) = (maybe(0.25), maybe(0.8), maybe(1.0), maybe(0.4));
    let (radius, is_square) = ((0.15 + 0.35 * rng.f32()) * (1.0 - orbit - slide), chance(rng, 0.3));
    let (is_tiled, is_bare, changes_color) = (chance(rng, 0.35), chance(rng, 0.3), rng.bool());
    let is_alike = orbit + growth + slide < 0.05;
    let mut color = random_color(rng);
    (0..count)
        .map(|index| {
            let time = index as f32 / count as f32;
            let (sine, cosine) = (time * std::f32::consts::TAU).sin_cos();
            let center = [orbit * cosine + slide * (time - 0.5), orbit * sine];
            let ground = if is_tiled { random_color(rng) } else { [0; 4] };
            if changes_color || is_alike {
                color = random_color(rng);
            }
            RgbaImage::from_fn(width, height, |x, y| {
                let across = ((x as f32 + 0.5) / width as f32 - 0.5 - center[0]).abs();
                let down = ((y as f32 + 0.5) / height as f32 - 0.5 - center[1]).abs();
                let distance = if is_square { across.max(down) } else { across.hypot(down) };
                let depth = 1.0 - distance / (radius * (1.0 - growth * (1.0 - time))).max(0.1);
                let opacity = (depth / (softness + 0.01)).clamp(0.0, 1.0);
                match is_tiled {
                    true if is_bare || opacity < 0.5 => Rgba(ground),
                    true => Rgba(color),
                    false => Rgba([color[0], color[1], color[2], (opacity * 255.0) as u8]),
                }
            })
        })
        .collect()
}

fn random_color(rng: &mut Rng) -> [u8; 4] {
    [rng.u8(..), rng.u8(..), rng.u8(..), 255]
}
