//! Frames, as functions of a place in the cell (−0.5 to 0.5) and a time (0 to 1).

use kineo_core::{Color, Grid, Image, Size};

pub(crate) type Frame = fn([f32; 2], f32) -> [f32; 4];

/// A sheet of `size` with a frame in each cell that `is_used`, by its column and row.
pub(crate) fn ragged_sheet(
    size: &str,
    grid: Grid,
    frame: Frame,
    is_used: impl Fn([u32; 2]) -> bool,
) -> Image {
    let size: Size = size.parse().unwrap();
    Image::from_fn(size, |x, y| {
        let along = |axis: usize, texel: u32, side: u32, count: u32| {
            let (margin, spacing) = (grid.margin[axis] as f32, grid.spacing[axis] as f32);
            let pitch = (side as f32 - 2.0 * margin + spacing) / count as f32;
            let at = texel as f32 + 0.5 - margin;
            let place = at % pitch / (pitch - spacing);
            ((0.0..1.0).contains(&place) && at < pitch * count as f32)
                .then_some(((at / pitch) as u32, place - 0.5))
        };
        match along(0, x, size.width, grid.columns).zip(along(1, y, size.height, grid.rows)) {
            Some(((column, across), (row, down))) if is_used([column, row]) => {
                let time = (row * grid.columns + column) as f32 / grid.cells() as f32;
                Color(frame([across, down], time)).to_bytes()
            }
            _ => [0; 4],
        }
    })
}

pub(crate) fn sheet(size: &str, grid: Grid, frame: Frame) -> Image {
    ragged_sheet(size, grid, frame, |_| true)
}

/// Smooth, irregular noise from 0 to 1.
fn swirl([x, y]: [f32; 2], time: f32) -> f32 {
    let wave = |index: usize| {
        let (sine, cosine) = (index as f32 * 2.4).sin_cos();
        let pitch = 5.0 * 1.37f32.powi(index as i32);
        ((x * cosine + y * sine) * pitch + time * (3.0 + index as f32) + (y * 7.0).sin()).sin()
            / (2.0 + index as f32)
    };
    (0.5 + 0.4 * (0..9).map(wave).sum::<f32>()).clamp(0.0, 1.0)
}

/// A soft puff that grows until it touches its cell's edges.
pub(crate) fn smoke(place @ [x, y]: [f32; 2], time: f32) -> [f32; 4] {
    let noise = swirl(place, time);
    let density = 1.0 - x.hypot(y) / (0.25 + 0.25 * time + 0.15 * noise);
    [noise, noise, noise, 1.5 * density]
}

/// Light on opaque black.
pub(crate) fn fire(place @ [x, y]: [f32; 2], time: f32) -> [f32; 4] {
    let heat = (1.0 - (2.0 * x).hypot(y) / 0.45) * (0.5 + swirl(place, 4.0 * time));
    [2.0 * heat, heat, 0.3 * heat, 1.0]
}

/// An opaque picture that fills its cell.
pub(crate) fn video(place @ [x, y]: [f32; 2], time: f32) -> [f32; 4] {
    [0.2 + 0.7 * swirl(place, time), 0.5 + 0.6 * y, 0.6 - 0.5 * x * swirl([y, x], time), 1.0]
}

/// A hard-edged figure with swinging legs.
pub(crate) fn walker([x, y]: [f32; 2], time: f32) -> [f32; 4] {
    let stride = 0.8 * (time * 40.0).sin() * (y - 0.15);
    match (x, y) {
        _ if x.hypot(y + 0.25) < 0.16 => [1.0, 0.8, 0.6, 1.0],
        (-0.16..0.16, -0.1..0.2) => [0.8, 0.1, 0.1, 1.0],
        (_, 0.2..0.48) if (x.abs() - stride.abs()).abs() < 0.08 => [0.1, 0.2, 0.7, 1.0],
        _ => [0.0; 4],
    }
}
