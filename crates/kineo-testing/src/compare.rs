//! Holds a picture to the one expected, and shows the difference if it fails.

use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;

use kineo_core::{Image, ReferenceRenderer, Renderer, Size};

use crate::random_scene;

/// The most that a channel of a matching pixel may differ, of 255.
const TOLERANCE: u8 = 4;
/// The least share of pixels that must match. The others are ties at edges and between mip levels.
const MATCHING_SHARE: f64 = 0.997;

/// Panics unless 99.7% of pixels are within 4/255 on every channel. Colour counts by its alpha.
///
/// On failure it saves the expected picture, the drawn one and their difference, side by side.
#[track_caller]
pub fn assert_matches(name: &str, drawn: &Image, expected: &Image) {
    assert_eq!(drawn.size(), expected.size(), "{name}");
    let pairs = drawn.pixels().iter().zip(expected.pixels());
    let wrong = pairs.filter(|&(&a, &b)| difference(a, b) > TOLERANCE).count();
    let all = drawn.size().area();
    if wrong as f64 > all as f64 * (1.0 - MATCHING_SHARE) {
        let panels = save_panels(name, drawn, expected);
        panic!("{name}: {wrong} of {all} pixels differ; see {}", panels.display());
    }
}

/// Holds `renderer` to the reference on the random scene of each seed.
#[track_caller]
pub fn assert_matches_reference(name: &str, renderer: &mut dyn Renderer, seeds: Range<u64>) {
    for seed in seeds {
        let (scene, time) = random_scene(seed);
        let expected = ReferenceRenderer.render(&scene, time).unwrap();
        assert_matches(
            &format!("{name}-{seed}"),
            &renderer.render(&scene, time).unwrap(),
            &expected,
        );
    }
}

fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    let seen = |pixel: [u8; 4], channel: usize| {
        ((u32::from(pixel[channel]) * u32::from(pixel[3]) + 127) / 255) as u8
    };
    (0..3)
        .map(|channel| seen(a, channel).abs_diff(seen(b, channel)))
        .fold(a[3].abs_diff(b[3]), u8::max)
}

fn save_panels(name: &str, drawn: &Image, expected: &Image) -> PathBuf {
    let Size { width, height } = drawn.size();
    let panels = Image::from_fn(Size::new(3 * width, height), |x, y| {
        let (expected, drawn) = (expected.pixel(x % width, y), drawn.pixel(x % width, y));
        match (x / width, difference(drawn, expected)) {
            (0, _) => expected,
            (1, _) => drawn,
            (_, error) if error > TOLERANCE => [255, 0, 0, 255],
            (_, error) => [40 * error, 40 * error, 40 * error, 255],
        }
    });
    let path = std::env::temp_dir().join(format!("kineo-{name}.png"));
    let mut encoder = png::Encoder::new(File::create(&path).unwrap(), 3 * width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(panels.bytes()).unwrap();
    path
}
