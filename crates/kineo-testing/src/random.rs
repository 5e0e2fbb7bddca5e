//! Seeded scenes that between them use every setting.

use fastrand::Rng;
use kineo_core::*;

/// A small scene, and a time at which to draw it.
pub fn random_scene(seed: u64) -> (Scene, Time) {
    let rng = &mut Rng::with_seed(seed);
    let mut scene = Scene::new(random_view(rng)).unwrap();
    let flipbooks: Vec<_> =
        (0..rng.u32(1..4)).map(|_| scene.add_flipbook(random_flipbook(rng))).collect();
    // Scenes with no tilt are the commonest in use, and renderers have paths of their own for them.
    let tilt = if rng.bool() { 0.0 } else { 180.0 };
    for _ in 0..rng.u32(1..12) {
        let scale = pick(rng, &[0.1, 0.4, 1.0, 2.0, 4.0]);
        let size =
            [(); 2].map(|()| scale * between(rng, 0.6, 1.4) * if rarely(rng) { -1.0 } else { 1.0 });
        let sprite = Sprite {
            clip: rarely(rng).then(|| "other".into()),
            rotation: [tilt, tilt, 180.0].map(|most| between(rng, -most, most)),
            tint: random_tint(rng),
            delay: Time::from_millis(rng.i64(-2000..2000)),
            speed: pick(rng, &[1.0, 1.0, 0.0, 0.37, 2.5]),
            billboard: if rng.bool() { Billboard::None } else { pick(rng, Billboard::ALL) },
            ..Sprite::new(pick(rng, &flipbooks), point(rng, 2.0), size)
        };
        scene.add(sprite).unwrap();
    }
    let year = if rarely(rng) { 31_536_000_000 } else { 0 };
    (scene, Time::from_millis(year + rng.i64(0..4000)))
}

/// A clip of some of the first `cells` cells.
pub fn random_clip(rng: &mut Rng, cells: u32) -> Clip {
    let count = rng.usize(1..9);
    let rates = ["30", "24", "21.7", "30000/1001", "0.5", "7"];
    let pace = if rng.bool() {
        Pace::Fps(pick(rng, &rates).parse().unwrap())
    } else {
        Pace::Durations((0..count).map(|_| Time::from_millis(rng.i64(1..300))).collect())
    };
    let repeat = pick(rng, Repeat::ALL);
    let plays = match repeat {
        Repeat::Once => None,
        Repeat::Loop => pick(rng, &[None, None, Some(1.0), Some(3.0)]),
        Repeat::PingPong => pick(rng, &[None, None, Some(0.5), Some(1.0), Some(2.5)]),
    };
    let (start, reverse) = (rng.bool().then(|| rng.usize(..count)), rng.bool());
    // Motion vectors only join cells that follow one another.
    let run = rng.bool().then(|| rng.u32(..cells));
    let cell = |frame| run.map_or_else(|| rng.u32(..cells), |first| (first + frame) % cells);
    let cells = ClipSettings::of((0..count as u32).map(cell));
    Clip::new(ClipSettings { start, pace, repeat, reverse, plays, ..cells }).unwrap()
}

fn random_view(rng: &mut Rng) -> View {
    let mut camera = if rng.bool() { Camera::default() } else { Camera::orthographic(5.0) };
    if rng.bool() {
        (camera.position, camera.look_at) = (point(rng, 4.0), point(rng, 1.0));
    }
    if rarely(rng) {
        (camera.near, camera.far) = (between(rng, 2.0, 4.0), between(rng, 5.0, 7.0));
    }
    let density = between(rng, 0.05, 0.3);
    let modes = [
        FogMode::Linear { start: 2.0, end: 7.0 },
        FogMode::Exp { density },
        FogMode::Exp2 { density },
    ];
    let fog = Fog { mode: pick(rng, &modes), color: Color([rng.f32(), rng.f32(), rng.f32(), 1.0]) };
    View {
        size: Size::new(rng.u32(150..330), rng.u32(90..150)),
        background: Color([rng.f32(), rng.f32(), rng.f32(), pick(rng, &[1.0, 1.0, 0.5, 0.0])]),
        color_space: pick(rng, ColorSpace::ALL),
        fog: rng.bool().then_some(fog),
        camera,
    }
}

fn random_flipbook(rng: &mut Rng) -> Flipbook {
    let sheet = random_sheet(rng);
    let mut material = Material {
        tint: random_tint(rng),
        wrap: pick(rng, Wrap::ALL),
        blend: if rarely(rng) { Blend::Additive } else { Blend::Alpha },
        filter: if rng.bool() { Filter::Linear } else { pick(rng, Filter::ALL) },
        depth_write: rarely(rng),
        two_sided: !rarely(rng),
        ..Material::default()
    };
    if rarely(rng) {
        material.pivot = [rng.f32(), rng.f32()];
    }
    if rng.u32(..3) == 0 {
        material.tiling = [(); 2].map(|()| pick(rng, &[1.0, -1.0, 0.5, 2.0, -2.5]));
        material.offset = [(); 2].map(|()| pick(rng, &[0.0, 1.0, 0.25, -3.5]));
    }
    let [main, other] = [(); 2].map(|()| random_clip(rng, sheet.grid().cells()));
    let motion = random_motion(rng, &sheet);
    // Stepped scenes have shaders of their own, so half of all flipbooks are stepped.
    let interpolation =
        pick(rng, &[Interpolation::Crossfade, Interpolation::Motion, Interpolation::Motion]);
    let interpolation = if rng.bool() { interpolation } else { Interpolation::None };
    Flipbook::new(sheet, material, main)
        .and_then(|book| book.with_clip("other", other))
        .and_then(|book| book.with_motion(motion)?.with_interpolation(interpolation))
        .unwrap()
}

/// Swirls with an alpha of noise, at the size of `colors` or another.
pub(crate) fn random_motion(rng: &mut Rng, colors: &Sheet) -> Motion {
    let (own, cell, grid) = (colors.image().size(), colors.cell_size(), colors.grid());
    let can_shrink = cell.width.min(cell.height) >= 5;
    let scale = if can_shrink { pick(rng, &[1.0, 0.5, 0.37, 2.0]) } else { 1.0 };
    let [width, height] = [own.width, own.height].map(|side| (side as f32 * scale).round() as u32);
    let (phase, strength) = (between(rng, 0.0, 6.0), pick(rng, &[0.03, 0.1, 0.2]));
    let vectors = Image::from_fn(Size::new(width, height), |x, y| {
        let across = (x * grid.columns) as f32 / width as f32;
        let down = (y * grid.rows) as f32 / height as f32;
        let wave = |angle: f32| (127.5 + 127.0 * (angle + phase).sin()) as u8;
        [wave(across + 2.0 * down), wave(2.5 * across - down), 0, rng.u8(..)]
    });
    Motion::new(vectors, colors, strength).unwrap()
}

/// Cells of rippled colour, each either full to its edges or a soft blob on clear ground.
fn random_sheet(rng: &mut Rng) -> Sheet {
    let mut grid = Grid::new(rng.u32(1..5), rng.u32(1..4));
    if rarely(rng) {
        (grid.margin, grid.spacing) = ([rng.u32(..3), rng.u32(..3)], [rng.u32(..3), rng.u32(..3)]);
    }
    let [width, height] = [(0, grid.columns), (1, grid.rows)].map(|(axis, count)| {
        let cells = count * pick(rng, &[1, 5, 16, 23, 32, 64])
            + if rarely(rng) { rng.u32(..count) } else { 0 };
        cells + 2 * grid.margin[axis] + (count - 1) * grid.spacing[axis]
    });
    let blobs: Vec<[f32; 4]> = (0..grid.cells())
        .map(|_| {
            [between(rng, 0.3, 0.7), between(rng, 0.3, 0.7), pick(rng, &[0.2, 0.4, 9.0]), rng.f32()]
        })
        .collect();
    let alpha = if rarely(rng) { Alpha::Premultiplied } else { Alpha::Straight };
    let image = Image::from_fn(Size::new(width, height), |x, y| {
        let across = (x as f32 + 0.5) * grid.columns as f32 / width as f32;
        let down = (y as f32 + 0.5) * grid.rows as f32 / height as f32;
        let [center_x, center_y, radius, hue] =
            blobs[down as usize * grid.columns as usize + across as usize];
        let distance = (across.fract() - center_x).hypot(down.fract() - center_y);
        let opacity = (2.0 - 2.0 * distance / radius).clamp(0.0, 1.0);
        let ripple = |texel: u32| 0.5 + 0.5 * (texel as f32 * 0.6 + hue * 6.0).sin();
        let color = Color([ripple(x), ripple(y), hue, opacity]);
        match alpha {
            Alpha::Straight => color.to_bytes(),
            Alpha::Premultiplied => Color(color.premultiplied(ColorSpace::Gamma)).to_bytes(),
        }
    });
    Sheet::new(image, grid).unwrap().with_alpha(alpha)
}

fn random_tint(rng: &mut Rng) -> Color {
    if rng.bool() { Color::WHITE } else { Color([(); 4].map(|()| between(rng, 0.3, 1.2))) }
}

fn point(rng: &mut Rng, most: f32) -> [f32; 3] {
    [(); 3].map(|()| between(rng, -most, most))
}

fn between(rng: &mut Rng, least: f32, most: f32) -> f32 {
    least + (most - least) * rng.f32()
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn rarely(rng: &mut Rng) -> bool {
    rng.u32(..5) == 0
}
