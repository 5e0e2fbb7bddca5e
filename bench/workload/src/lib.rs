//! The scenes that Kineo and its peers draw in the benchmarks, and how a frame is timed.

use std::time::Instant;

use fastrand::Rng;
use kineo_core::*;

/// The size of every picture.
pub const SIZE: Size = Size::new(1920, 1080);

/// A 1024² sheet of 8×8 lumpy puffs, with 35% of its texels visible and none opaque.
pub fn generated_sheet() -> Sheet {
    let image = Image::from_fn(Size::new(1024, 1024), |x, y| {
        let phase = (y / 128 * 8 + x / 128) as f32 / 64.0 * std::f32::consts::TAU;
        let [across, down] = [x, y].map(|texel| (texel % 128) as f32 / 64.0 - 0.992);
        let angle = down.atan2(across);
        let radius =
            0.668 + 0.06 * (3.0 * angle + phase).sin() + 0.04 * (7.0 * angle - phase).sin();
        let density = (1.0 - across.hypot(down) / radius).max(0.0).sqrt();
        let grain = 0.85 + 0.15 * (across * 23.0 + phase).sin() * (down * 19.0).cos();
        Color([grain, grain * density, 0.4 * density, 0.9 * density]).to_bytes()
    });
    Sheet::new(image, Grid::new(8, 8)).expect("the grid fits")
}

/// A loop of all of `sheet`'s cells.
pub fn flipbook(sheet: &Sheet, material: Material) -> Flipbook {
    let clip = Clip::new(ClipSettings::of(0..sheet.used_cells())).expect("there is a cell");
    Flipbook::new(sheet.clone(), material, clip).expect("the cells are the sheet's")
}

/// `count` sprites of about `pixels` a side, all on screen, in a view where a unit is a pixel.
///
/// Each has its own rotation, scale (0.75 to 1.25), start and rate.
pub fn scene(flipbook: Flipbook, count: usize, pixels: f32) -> Scene {
    let background = Color([0.125, 0.125, 0.125, 1.0]);
    let mut scene = Scene::new(View { background, ..View::flat(SIZE) }).expect("the view is valid");
    let id = scene.add_flipbook(flipbook);
    let mut rng = Rng::with_seed(1);
    for _ in 0..count {
        let side = pixels * (0.75 + 0.5 * rng.f32());
        let room = |length: u32| length as f32 - side * std::f32::consts::SQRT_2;
        let [x, y] = [SIZE.width, SIZE.height].map(|length| (rng.f32() - 0.5) * room(length));
        let sprite = Sprite {
            rotation: [0.0, 0.0, 360.0 * rng.f32()],
            delay: Time::from_millis(rng.i64(0..2000)),
            speed: f64::from(rng.u32(500..1500)) / 1000.0,
            ..Sprite::new(id, [x, y, 0.0], [side; 2])
        };
        scene.add(sprite).expect("the sprite is valid");
    }
    scene
}

/// The median milliseconds that each of `drawers` takes for a frame, over `frames` frames at 60 a
/// second. They take turns, so that a busy machine slows them alike, after one untimed frame each.
pub fn median_millis<const N: usize>(
    frames: u64,
    mut drawers: [&mut dyn FnMut(Time); N],
) -> [f64; N] {
    let mut times = [const { Vec::new() }; N];
    for frame in 0..=frames {
        for (draw, times) in drawers.iter_mut().zip(&mut times) {
            let start = Instant::now();
            draw(Rate::whole(60).time_of(frame));
            times.extend((frame > 0).then(|| start.elapsed().as_secs_f64() * 1000.0));
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}
