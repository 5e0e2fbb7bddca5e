//! Seeded random animations decode to what was written.

use fastrand::Rng;
use kineo::write::{Animation, Plays, Timing};
use kineo::{Image, Rate, Size};

use super::decode::round_trip;
use super::{ANIMATED, counter, times};

const CASES: u64 = 150;

/// Each frame repaints a rectangle of the one before, which may be empty or all of it.
fn random_images(rng: &mut Rng, colours: &[[u8; 4]]) -> Vec<Image> {
    let size = Size::new(rng.u32(1..40), rng.u32(1..40));
    let mut images = vec![Image::from_fn(size, |_, _| colours[rng.usize(..colours.len())])];
    for _ in 0..rng.u32(..6) {
        let [across, down] = [size.width, size.height].map(|side| match rng.u32(..4) {
            0 => 0..side,
            _ => rng.u32(..=side / 2)..rng.u32(..=side),
        });
        let (before, choices) = (images.last().unwrap(), rng.usize(1..=colours.len()));
        let next = Image::from_fn(size, |x, y| match across.contains(&x) && down.contains(&y) {
            true => colours[rng.usize(..choices)],
            false => before.pixel(x, y),
        });
        images.push(next);
    }
    images
}

/// Up to `most` colours, whose alpha is at least `least_alpha`.
fn random_colours(rng: &mut Rng, most: usize, least_alpha: u8) -> Vec<[u8; 4]> {
    let count = [1, 2, 5, 17, most][rng.usize(..5)];
    (0..count).map(|_| [rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(least_alpha..)]).collect()
}

fn assert_exact(seed: u64, extension: &str, colours: impl Fn(&mut Rng) -> Vec<[u8; 4]>) {
    let rng = &mut Rng::with_seed(seed);
    let colours = colours(rng);
    let images = random_images(rng, &colours);
    let lengths: Vec<u64> = images.iter().map(|_| 10 * rng.u64(2..300)).collect();
    let plays = if rng.bool() { Plays::Forever } else { times(rng.u32(1..9)) };
    let timing = super::millis(&lengths).with_plays(plays);

    let decoded = round_trip(Animation::new(images.clone(), timing).unwrap(), extension);
    let delays: Vec<f64> = lengths.iter().map(|&length| length as f64).collect();
    assert_eq!(
        (decoded.images, decoded.delays, decoded.plays),
        (images, delays, plays),
        "{extension}, seed {seed}"
    );
}

#[test]
fn apng_and_webp_are_exact_even_under_alpha_0() {
    for extension in ["apng", "webp"] {
        for seed in 0..CASES {
            assert_exact(seed, extension, |rng| match seed % 3 {
                0 => random_colours(rng, 2000, 255),
                _ => [vec![[9, 8, 7, 0]], random_colours(rng, 2000, 0)].concat(),
            });
        }
    }
}

#[test]
fn a_gif_of_256_colours_or_fewer_is_exact() {
    for seed in 0..CASES {
        assert_exact(seed, "gif", |rng| match seed % 2 {
            0 => random_colours(rng, 256, 255),
            _ => [vec![[0; 4]], random_colours(rng, 255, 255)].concat(),
        });
    }
}

#[test]
fn any_timing_keeps_its_length_and_order_and_shows_each_frame_on_time() {
    for (extension, [unit, shortest]) in
        ANIMATED.into_iter().zip([[10., 20.], [1., 10.], [1., 11.]])
    {
        for seed in 0..CASES {
            let rng = &mut Rng::with_seed(seed);
            let rate = Rate::new(rng.u64(10..3000), rng.u64(1..12)).unwrap();
            let longest = [1, 3, 40][rng.usize(..3)];
            let lengths: Vec<u64> = (0..rng.u32(1..30)).map(|_| rng.u64(1..=longest)).collect();
            let plays = if rng.bool() { Plays::Forever } else { Plays::ONCE };
            let timing = Timing::uneven(rate, lengths).unwrap().with_plays(plays);
            let start = |index: u8| timing.start(index.into()).seconds() * 1000.0;

            let decoded = round_trip(counter(timing.clone()), extension);
            let case = format!("{extension}, seed {seed}");
            let length = timing.length().seconds() * 1000.0;
            let error = (decoded.millis() - length).abs();
            assert!(
                error <= unit / 2.0 + 0.01 || decoded.millis() <= 20.0 && length < 20.0,
                "{case}"
            );
            assert!(decoded.indices().is_sorted_by(|a, b| a < b), "{case}");
            let mut now = 0.0;
            for (index, delay) in decoded.indices().into_iter().zip(decoded.delays) {
                assert!(delay >= shortest, "{case}");
                assert!((start(index) - now).abs() <= 40.0, "{case}: frame {index} at {now}");
                now += delay;
            }
        }
    }
}
