//! A mottled disc under motions that are known exactly.

use glam::{Affine2, Vec2};
use kineo_core::{Alpha, Color, Image, Size};
use kineo_motion::Picture;

/// Not square, so that a mix-up of the axes shows.
pub(crate) const SIZE: Size = Size::new(96, 80);
pub(crate) const CENTER: Vec2 = Vec2::new(47.5, 39.5);

/// Where each point of the disc is at a time, in texels about the centre, with y down.
pub(crate) type Motion = fn(f32) -> Affine2;

pub(crate) const TRANSLATION: Motion =
    |time| Affine2::from_translation(Vec2::new(1.0, -0.5) * (time - 8.0));
pub(crate) const ROTATION: Motion = |time| Affine2::from_angle(0.03 * time);
pub(crate) const GROWTH: Motion =
    |time| Affine2::from_scale(Vec2::splat(0.75 * 1.03f32.powf(time)));

pub(crate) fn frame(motion: Motion, time: f32) -> Picture {
    let back = motion(time).inverse();
    let image = Image::from_fn(SIZE, |x, y| {
        let at = back.transform_point2(Vec2::new(x as f32, y as f32) - CENTER);
        let mottle = |turn: f32| {
            let wave = |index: i32| {
                let direction = Vec2::from_angle(turn + 2.4 * index as f32);
                (at.dot(direction) * 0.12 * 1.35f32.powi(index) + index as f32).sin()
            };
            0.5 + 0.1 * (0..6).map(wave).sum::<f32>()
        };
        Color([mottle(0.0), mottle(1.0), mottle(2.0), (28.0 - at.length()) / 6.0]).to_bytes()
    });
    Picture::new(&image, Alpha::Straight)
}

pub(crate) fn plain(size: Size, color: [u8; 4]) -> Picture {
    Picture::new(&Image::from_fn(size, |_, _| color), Alpha::Straight)
}
