//! The scenes that Kineo and its peers draw in the benchmarks, and how a frame is timed.

use std::path::PathBuf;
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

/// The flags that pick a benchmark's sheet.
#[derive(clap::Args)]
pub struct SheetFlags {
    /// A PNG to draw in place of the generated sheet
    #[arg(long, requires = "grid")]
    sheet: Option<PathBuf>,
    /// Its COLUMNSxROWS
    #[arg(long)]
    grid: Option<Grid>,
}

impl SheetFlags {
    /// The sheet, and what it is in words.
    pub fn open(self) -> std::result::Result<(Sheet, String), Box<dyn std::error::Error>> {
        let sheet = match self.sheet.zip(self.grid) {
            Some((path, grid)) => {
                let image = image::open(path)?.into_rgba8();
                Sheet::new(
                    Image::new(Size::new(image.width(), image.height()), image.into_raw())?,
                    grid,
                )?
            }
            None => generated_sheet(),
        };
        let (size, texels) = (sheet.image().size(), sheet.image().pixels());
        let visible = texels.iter().filter(|texel| texel[3] > 0).count() * 100 / texels.len();
        Ok((sheet, format!("{size} sheet, {visible}% visible")))
    }
}

/// Puts the camera at a slant to the sprites, in perspective, with fog.
pub fn slant(view: &mut View) {
    view.camera = Camera { position: [0.0, -300.0, 1000.0], far: 5000.0, ..Camera::default() };
    view.fog = Some(Fog { mode: FogMode::Exp2 { density: 0.0006 }, color: view.background });
}

/// The cells of a table's row for the times of a peer and of Kineo, and the RGBA that each drew.
///
/// # Panics
/// Unless their colours agree to 35 dB, since the work would then not be the same.
pub fn compared([theirs, ours]: [f64; 2], pictures: [&[u8]; 2]) -> String {
    let channels = pictures[0].iter().zip(pictures[1]).enumerate().filter(|(at, _)| at % 4 != 3);
    let error: f64 = channels.map(|(_, (&a, &b))| f64::from(a.abs_diff(b)).powi(2)).sum();
    let decibels = 10.0 * (255.0 * 255.0 * 0.75 * pictures[0].len() as f64 / error).log10();
    assert!(decibels >= 35.0, "the peer drew another picture: {decibels:.1} dB");
    format!("{theirs:.2} | {ours:.2} | {:.1}× | {decibels:.1} dB", theirs / ours)
}
