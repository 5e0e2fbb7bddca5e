//! Times, rates, sizes, colours and words, as people type them.

use kineo_core::{Color, Grid, Rate, Repeat, Size, Time};
use proptest::prelude::*;

#[test]
fn rates_are_the_fractions_that_were_written() {
    let read = |text: &str| text.parse().map(|rate: Rate| (rate.numerator(), rate.denominator()));
    assert_eq!(read("21.7"), Ok((217, 10)));
    assert_eq!(read("30000 / 1001"), Ok((30_000, 1001)));
    assert_eq!(read("29.97"), Ok((2997, 100)));
    for text in ["0", "-1", "NaN", "inf", "1/0", "", "fast"] {
        assert!(read(text).is_err(), "{text}");
    }
}

#[test]
fn grids_and_sizes_are_read_as_typed() {
    for text in ["8x4", "8 X 4", "8×4", " 8*4 "] {
        assert_eq!(text.parse(), Ok(Grid::new(8, 4)));
    }
    for text in ["0x4", "8", "8x", "-8x4", "70000x70000"] {
        assert!(text.parse::<Grid>().is_err(), "{text}");
    }
    assert_eq!("256".parse(), Ok(Size::new(256, 256)));
    assert!("16385x16385".parse::<Size>().is_err());
}

#[test]
fn colours_are_read_as_typed() {
    let read = |text: &str| text.parse().map(Color::to_bytes);
    assert_eq!(read("#20A0ff"), Ok([0x20, 0xa0, 0xff, 255]));
    assert_eq!(read("20a0ff80"), Ok([0x20, 0xa0, 0xff, 0x80]));
    assert_eq!(read("#f80"), Ok([0xff, 0x88, 0, 255]));
    assert!(read("#20a0f").is_err() && read("#+0a0ff").is_err() && read("#火火").is_err());
}

#[test]
fn a_wrong_word_lists_the_right_ones() {
    assert_eq!("PingPong".parse(), Ok(Repeat::PingPong));
    let error = "bounce".parse::<Repeat>().unwrap_err();
    assert!(error.message.contains("loop, once, ping-pong"), "{error}");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn rates_and_colours_read_back_as_written(top in 1..100_000u64, bottom in 1..1000u64, rgba: [u8; 4]) {
        let (rate, color) = (Rate::new(top, bottom).unwrap(), Color::from_bytes(rgba));
        prop_assert_eq!(rate.to_string().parse(), Ok(rate));
        prop_assert_eq!(color.to_string().parse(), Ok(color));
    }

    #[test]
    fn a_frame_counts_from_its_first_tick(top in 1..100_000u64, bottom in 1..1000u64, frame in 0..1_000_000u64) {
        let rate = Rate::new(top, bottom).unwrap();
        let start = rate.time_of(frame);
        prop_assert_eq!(rate.frames_before(start), frame);
        prop_assert_eq!(rate.frames_before(start + Time::from_ticks(1)), frame + 1);
    }
}
