//! How long frames last, and how often they play.

use kineo::write::{self, Plays, Timing};
use kineo::{Rate, Time};

use super::decode::round_trip;
use super::{ANIMATED, counter, even, listing, millis, times};

#[test]
fn sixty_four_frames_at_30_fps_last_2133_ms_and_never_drift() {
    for (extension, unit) in [("gif", 10.0), ("apng", 0.001), ("webp", 1.0)] {
        let decoded = round_trip(counter(even(30, 64)), extension);
        assert_eq!(decoded.indices(), Vec::from_iter(0..64), "{extension}");
        let mut now = 0.0;
        for (shown, delay) in (1..).zip(&decoded.delays) {
            now += delay;
            assert!((now - f64::from(shown) * 1000.0 / 30.0).abs() <= unit / 2.0, "{extension}");
        }
    }
}

#[test]
fn a_60_fps_gif_drops_frames_and_keeps_its_length() {
    let decoded = round_trip(counter(even(60, 120)), "gif");
    assert_eq!(decoded.delays, [20.0; 100]);
    assert_eq!(decoded.report.dropped, 20);
    for (shot, index) in (0..).zip(decoded.indices()) {
        let middle = (f64::from(shot) + 0.5) * 0.02;
        assert!((f64::from(index) + 0.5 - middle * 60.0).abs() <= 0.5 + 1e-9, "shot {shot}");
    }
}

#[test]
fn apng_and_webp_keep_60_fps_but_no_delay_that_browsers_stretch() {
    for extension in ["apng", "webp"] {
        assert_eq!(round_trip(counter(even(60, 60)), extension).images.len(), 60);
        let fast = round_trip(counter(even(200, 200)), extension);
        assert!(fast.delays.iter().all(|&delay| delay > 10.0), "{extension}");
        assert_eq!(fast.millis(), 1000.0);
    }
}

#[test]
fn apng_holds_a_fractional_rate_exactly() {
    let timing = Timing::even(Rate::new(30_000, 1001).unwrap(), 30).unwrap();
    assert!((round_trip(counter(timing), "apng").millis() - 1001.0).abs() < 0.001);
}

#[test]
fn uneven_frames_keep_their_lengths() {
    for extension in ANIMATED {
        let decoded = round_trip(counter(millis(&[100, 20, 750, 40])), extension);
        assert_eq!(decoded.delays, [100.0, 20.0, 750.0, 40.0], "{extension}");
    }
}

#[test]
fn a_duration_cuts_the_last_frame_short() {
    let timing = Timing::lasting(Rate::whole(10), Time::from_millis(250)).unwrap();
    for extension in ANIMATED {
        assert_eq!(round_trip(counter(timing.clone()), extension).delays, [100.0, 100.0, 50.0]);
    }
}

#[test]
fn a_frame_too_long_for_the_delay_field_is_repeated() {
    for extension in ANIMATED {
        let decoded = round_trip(counter(millis(&[20_000_010, 30])), extension);
        assert!(decoded.images.len() > 2, "{extension}");
        assert_eq!(decoded.millis().round(), 20_000_040.0, "{extension}");
        assert_eq!(decoded.indices().iter().filter(|&&index| index == 1).count(), 1);
    }
}

#[test]
fn animations_loop_unless_their_plays_are_counted() {
    assert_eq!(even(10, 3).plays(), Plays::Forever);
    for extension in ANIMATED {
        for plays in [Plays::Forever, Plays::ONCE, times(2), times(3), times(65_535)] {
            let decoded = round_trip(counter(even(10, 3).with_plays(plays)), extension);
            assert_eq!((decoded.plays, decoded.indices()), (plays, vec![0, 1, 2]), "{extension}");
        }
    }
}

#[test]
fn more_plays_than_a_format_can_hold_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.gif", "a.webp", "a.mp4"] {
        let mut frames = counter(even(10, 3).with_plays(times(1_000_000)));
        let error = write::save(&mut frames, folder.path().join(name)).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("1000000 plays"), "{error}");
    }
    assert!(listing(folder.path()).is_empty());
}

#[test]
fn an_animation_that_stops_ends_on_its_last_frame_however_fast() {
    for frames in 1..20 {
        let decoded = round_trip(counter(even(120, frames).with_plays(Plays::ONCE)), "gif");
        assert_eq!(decoded.indices().last(), Some(&(frames as u8 - 1)));
    }
}

#[test]
fn no_frames_and_absurdly_many_are_refused() {
    let rate = Rate::whole(30);
    assert!(Timing::even(rate, 0).is_err());
    assert!(Timing::even(rate, u64::MAX).is_err());
    assert!(Timing::lasting(rate, Time::ZERO).is_err());
    assert!(Timing::lasting(rate, Time::MAX).is_err());
    assert!(Timing::uneven(rate, [1, 0]).is_err());
    assert!(Timing::uneven(rate, [u64::MAX; 3]).is_err());
}
