//! Generates the sample fire: `cargo run --release -p kineo --example fire -- samples/fire.png`.
//!
//! Hot gas rises through a volume, stirred by eddies, and glows in a thin sheet where it meets the
//! air. The eddies repeat every cycle and the gas leaves within one, so after a cycle of warming up
//! the animation loops with no cross-fade. Lengths are in texels, y is up, and time is in frames.

use std::error::Error;
use std::f32::consts::TAU;
use std::ops::{Add, Mul};

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3A, Vec4, vec2, vec3, vec3a};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

const CELL: usize = 128;
const COLUMNS: usize = 8;
const FRAMES: usize = 64;
/// Clear texels at each edge of a cell.
const BORDER: f32 = 6.0;
/// The middle of the fuel.
const HEARTH: Vec3A = vec3a(64.0, 22.0, 64.0);
/// Gas is simulated this far from the flame's axis.
const REACH: f32 = 46.0;
/// The heat at the flame's surface, where the fuel's is 1. Cooler gas is smoke.
const IGNITION: f32 = 0.2;

fn main() -> Result<(), Box<dyn Error>> {
    let path =
        std::env::args_os().nth(1).ok_or("name the PNG to write, such as samples/fire.png")?;
    let mut rng = Rng::with_seed(7);
    let eddies = eddies(&mut rng);
    let embers: Vec<Ember> = (0..16).map(|_| Ember::new(&mut rng)).collect();

    let side = (CELL * COLUMNS) as u32;
    let mut sheet = RgbaImage::new(side, side);
    let mut heat = Volume::<f32, CELL>::from_fn(|_| 0.0);
    for step in 0..2 * FRAMES {
        let frame = step % FRAMES;
        let phase = frame as f32 / FRAMES as f32;
        heat = Volume::from_fn(|p| next_heat(&heat, &eddies, p, phase));
        if step < FRAMES {
            continue;
        }
        let texels: Vec<_> = (0..CELL * CELL)
            .into_par_iter()
            .map(|i| texel(&heat, &embers, i % CELL, i / CELL, phase))
            .collect();
        for (i, texel) in texels.into_iter().enumerate() {
            let (x, y) = (frame % COLUMNS * CELL + i % CELL, frame / COLUMNS * CELL + i / CELL);
            sheet.put_pixel(x as u32, y as u32, texel);
        }
    }
    Ok(sheet.save(path)?)
}

/// A cube of `N` values a side that repeats in every direction. `N` is a power of two.
struct Volume<T, const N: usize>(Vec<T>);

impl<T: Copy + Send + Add<Output = T> + Mul<f32, Output = T>, const N: usize> Volume<T, N> {
    fn from_fn(value: impl Fn(Vec3A) -> T + Sync) -> Self {
        // z varies fastest, because rays run along it.
        let at = |i: usize| value(vec3a((i / N % N) as f32, (i / N / N) as f32, (i % N) as f32));
        Self((0..N * N * N).into_par_iter().map(at).collect())
    }

    #[inline(always)]
    fn sample(&self, p: Vec3A) -> T {
        let corner = p.floor();
        let (i, t) = (corner.as_ivec3(), p - corner);
        let wrap = |i: i32| i as usize % N;
        let mix = |a: T, b: T, t: f32| a * (1.0 - t) + b * t;
        let at = |x, y, z| self.0[(wrap(y) * N + wrap(x)) * N + wrap(z)];
        let line = |x, y| mix(at(x, y, i.z), at(x, y, i.z + 1), t.z);
        let plane = |y| mix(line(i.x, y), line(i.x + 1, y), t.x);
        mix(plane(i.y), plane(i.y + 1), t.y)
    }
}

const EDDY_TILE: usize = 32;
type Eddies = Volume<Vec3A, EDDY_TILE>;

/// A swirling flow of about unit speed. Each wave moves gas across its own direction, so the sum
/// folds the gas without compressing it.
fn eddies(rng: &mut Rng) -> Eddies {
    let mut random = || vec3a(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
    let waves: Vec<_> = (0..64)
        .map(|_| {
            let cycles = (random().normalize() * (4.0 + 1.5 * random().x)).round();
            (cycles * TAU / EDDY_TILE as f32, cycles.cross(random()).normalize(), random().x * TAU)
        })
        .collect();
    Volume::from_fn(|p| {
        waves.iter().map(|&(wave, push, shift)| push * (wave.dot(p) + shift).sin()).sum::<Vec3A>()
            / 5.0
    })
}

/// The heat at `p`, one frame after `heat`. `phase` runs from 0 to 1 over the cycle.
fn next_heat(heat: &Volume<f32, CELL>, eddies: &Eddies, p: Vec3A, phase: f32) -> f32 {
    let offset = p - HEARTH;
    let radial = offset.with_y(0.0);
    if radial.length_squared() > REACH * REACH || p.y < BORDER {
        return 0.0;
    }
    // Eddies speed up and lengthen as they climb. Each layer drifts by whole tiles in a cycle.
    let climb = p.with_y(12.0 * (p.y + 12.0).sqrt());
    let layer =
        |tile: f32, drift: Vec3A| eddies.sample((climb / tile - drift * phase) * EDDY_TILE as f32);
    let sway = layer(150.0, vec3a(0.0, 1.0, 0.0));
    let licks = layer(90.0, vec3a(0.0, 1.0, 0.0));
    let ripples = layer(48.0, vec3a(0.0, 2.0, 1.0));

    let height = p.y / CELL as f32;
    let rise = Vec3A::Y * (1.4 + 2.6 * height);
    let draught = radial * -0.022 * smoothstep(0.1, 0.3, height) * (1.1 - height);
    let stir = (sway * 0.8 + licks * 0.8 + ripples * 0.75)
        * vec3a(0.72, 1.25, 0.72)
        * (0.5 + 0.8 * height);
    // Gas cools faster near the top and sides, so tongues burn out before they reach the border.
    let exposed = 0.1 * smoothstep(0.62, 1.0, height)
        + 0.05 * height * smoothstep(12.0, 36.0, radial.length());
    // Pockets of cold air pinch the tongues off.
    let cooling =
        0.027 + exposed + 0.12 * height * smoothstep(0.2, -0.8, licks.y + 0.5 * ripples.z);
    let carried = heat.sample(p - rise - draught - stir) * (1.0 - cooling);

    let bed = smoothstep(1.0, 0.35, (offset / vec3a(41.0, 16.0, 24.0)).length());
    let fuel = bed * (0.58 + 0.6 * licks.y + 0.25 * ripples.y).clamp(0.26, 1.25);
    carried.max(fuel)
}

/// A spark that leaves the flame once a cycle.
struct Ember {
    birth: f32,
    from: Vec2,
    drift: f32,
    wobble: f32,
}

impl Ember {
    fn new(rng: &mut Rng) -> Self {
        let side = rng.f32() * 2.0 - 1.0;
        let from = vec2(HEARTH.x + 22.0 * side, 32.0 + 20.0 * rng.f32());
        Self { birth: rng.f32(), from, drift: 16.0 * side, wobble: rng.f32() * TAU }
    }

    fn light(&self, p: Vec2, phase: f32) -> f32 {
        let age = (phase - self.birth).rem_euclid(1.0) * 2.0;
        if age > 1.0 {
            return 0.0;
        }
        let path = vec2(
            self.drift * age + 5.0 * (6.0 * age + self.wobble).sin() * age,
            age * (55.0 + 22.0 * age),
        );
        let streak = (p - self.from - path) / vec2(0.55, 1.5);
        3.5 * age * (1.0 - age) * smoothstep(1.6, 0.0, streak.length())
    }
}

/// The straight-alpha texel at `x`, `y` from a cell's top left, from four rays.
fn texel(heat: &Volume<f32, CELL>, embers: &[Ember], x: usize, y: usize, phase: f32) -> Rgba<u8> {
    let centre = vec2(x as f32 + 0.5, (CELL - y) as f32 - 0.5);
    let inset = centre.min(CELL as f32 - centre).min_element();
    // A rotated grid, staggered in depth so that the steps along the rays leave no bands.
    let rays =
        [vec3(-1.0, -3.0, 0.0), vec3(3.0, -1.0, 4.0), vec3(1.0, 3.0, 2.0), vec3(-3.0, 1.0, 6.0)];
    let mean = rays
        .iter()
        .map(|&ray| trace(heat, embers, centre.extend(0.0) + ray / 8.0, phase))
        .sum::<Vec4>()
        / 4.0;
    let alpha = mean.w * smoothstep(BORDER, BORDER + 4.0, inset);
    // Clear texels take the colour of the flame's edge, so that filtering leaves no dark halo.
    let color = if alpha * 255.0 < 0.5 { flame_color(0.0) } else { mean.truncate() / mean.w };
    Rgba(color.extend(alpha).to_array().map(|channel| (channel * 255.0).round() as u8))
}

/// The premultiplied colour seen through the volume at `p`.
fn trace(heat: &Volume<f32, CELL>, embers: &[Ember], p: Vec3, phase: f32) -> Vec4 {
    let half_depth = (REACH * REACH - (p.x - HEARTH.x).powi(2)).max(0.0).sqrt() as i32;
    let (mut light, mut smoke, mut clear) = (0.0, 0.0, 1.0);
    for z in -half_depth..half_depth {
        let heat = heat.sample(vec3a(p.x, p.y, HEARTH.z + p.z + z as f32));
        if heat > IGNITION {
            let sheet = smoothstep(IGNITION, IGNITION + 0.025, heat)
                * smoothstep(IGNITION + 0.13, IGNITION + 0.03, heat);
            light += clear * (0.095 * sheet + 0.165 * (heat - IGNITION));
            clear *= 0.975;
        } else {
            smoke += smoothstep(0.3 * IGNITION, IGNITION, heat);
        }
    }
    light *= (1.25 - 0.6 * p.y / CELL as f32) * smoothstep(124.0, 100.0, p.y);
    // The gas takes a moment to catch, which softens the flame's foot.
    light *= smoothstep(-14.0, 4.0, p.y - HEARTH.y - 0.007 * (p.x - HEARTH.x).powi(2));
    light += embers.iter().map(|ember| ember.light(p.truncate(), phase)).sum::<f32>();

    let flame = flame_color(light).extend(1.0) * (1.0 - (-3.6 * light).exp());
    let haze = (1.0 - (-0.016 * smoke).exp()) * smoothstep(124.0, 96.0, p.y);
    let haze_color = flame_color(0.0).lerp(vec3(0.32, 0.25, 0.23), smoothstep(55.0, 110.0, p.y));
    flame + haze_color.extend(1.0) * haze * (1.0 - flame.w)
}

/// Deep red through orange to yellow-white, in sRGB: each channel saturates in turn, as on film.
fn flame_color(light: f32) -> Vec3 {
    let exposure = vec3(1.2 + 5.0 * light, 0.09 + light.powf(1.45), 0.01 + 0.14 * light.powf(2.8));
    1.0 - (-exposure).exp()
}

/// Eases from 0 at `from` to 1 at `to`, in either direction.
fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
