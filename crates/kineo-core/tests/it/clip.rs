use kineo_core::{Clip, ClipSettings, Pace, Rate, Repeat, Time};
use proptest::prelude::*;

const YEAR: i64 = 31_536_000;

fn four(repeat: Repeat) -> ClipSettings {
    ClipSettings { repeat, ..ClipSettings::of(0..4) }
}

fn millis(durations: &[i64]) -> Pace {
    Pace::Durations(durations.iter().copied().map(Time::from_millis).collect())
}

fn cell_at(clip: &Clip, age: Time) -> Option<u32> {
    clip.frame_at(age).map(|frame| frame.cell)
}

/// The cell at the first tick of each of ten frames at 30 a second.
fn timeline(settings: ClipSettings) -> String {
    let clip = Clip::new(settings).unwrap();
    (0..10)
        .map(|frame| cell_at(&clip, Rate::whole(30).time_of(frame)).unwrap().to_string())
        .collect()
}

#[test]
fn repeats_play_in_order() {
    assert_eq!(timeline(four(Repeat::Loop)), "0123012301");
    assert_eq!(timeline(four(Repeat::Once)), "0123333333");
    assert_eq!(timeline(four(Repeat::PingPong)), "0123210123");
    assert_eq!(timeline(ClipSettings::of([7, 2, 2])), "7227227227");
}

#[test]
fn short_ping_pongs_double_nothing() {
    let of =
        |cells, plays| ClipSettings { repeat: Repeat::PingPong, plays, ..ClipSettings::of(cells) };
    assert_eq!(timeline(of(0..2, None)), "0101010101");
    assert_eq!(timeline(of(5..6, None)), "5555555555");
    assert_eq!(timeline(of(5..6, Some(0.5))), "5555555555");
}

#[test]
fn start_indexes_the_list_as_written() {
    let from_one =
        |repeat, reverse| timeline(ClipSettings { start: Some(1), reverse, ..four(repeat) });
    assert_eq!(timeline(ClipSettings { reverse: true, ..four(Repeat::Loop) }), "3210321032");
    assert_eq!(from_one(Repeat::Loop, false), "1230123012");
    assert_eq!(from_one(Repeat::Loop, true), "1032103210");
    assert_eq!(from_one(Repeat::Once, false), "1233333333");
    assert_eq!(from_one(Repeat::Once, true), "1000000000");
    assert_eq!(from_one(Repeat::PingPong, false), "1232101232");
}

#[test]
fn plays_end_in_a_hold() {
    let played = |repeat, plays| timeline(ClipSettings { plays: Some(plays), ..four(repeat) });
    assert_eq!(played(Repeat::Loop, 2.0), "0123012333");
    assert_eq!(played(Repeat::PingPong, 0.5), "0123333333");
    assert_eq!(played(Repeat::PingPong, 1.0), "0123210000");
    assert_eq!(played(Repeat::PingPong, 1.5), "0123210123");
}

#[test]
fn a_tenth_of_a_second_at_30_is_frame_3() {
    let clip = Clip::new(ClipSettings::of(0..16)).unwrap();
    assert_eq!(cell_at(&clip, Time::from_seconds(0.1).unwrap()), Some(3));
    assert_eq!(cell_at(&clip, Time::from_ticks(35_999)), Some(2));
}

#[test]
fn a_one_shot_is_hidden_then_gives_its_last_frame_a_share_then_holds() {
    let clip =
        Clip::new(ClipSettings { pace: millis(&[10, 20, 30, 40]), ..four(Repeat::Once) }).unwrap();
    let cells =
        [-1, 0, 9, 10, 59, 60, 100, 1000 * YEAR].map(|age| cell_at(&clip, Time::from_millis(age)));
    assert_eq!(cells, [None, Some(0), Some(0), Some(1), Some(2), Some(3), Some(3), Some(3)]);
    assert_eq!(clip.end(), Some(Time::from_millis(100)));
    assert_eq!(clip.frame_at(Time::from_millis(70)).unwrap().next, 3);
}

#[test]
fn durations_follow_their_cells_in_reverse() {
    let pace = millis(&[10, 20, 30, 40]);
    let clip = Clip::new(ClipSettings { pace, reverse: true, ..four(Repeat::PingPong) }).unwrap();
    let keys: Vec<_> = clip.keys().iter().map(|key| (key.cell, key.length)).collect();
    assert_eq!(keys, [(3, 4), (2, 3), (1, 2), (0, 1), (1, 2), (2, 3)]);
    assert_eq!((clip.cycle(), clip.mean_fps()), (Time::from_millis(150), 40.0));

    let frame = clip.frame_at(Time::from_millis(10)).unwrap();
    assert_eq!((frame.cell, frame.next, frame.blend), (3, 2, 0.25));
}

#[test]
fn markers_are_heard_once_each_however_time_is_cut() {
    let markers = [("step".to_owned(), vec![0, 2]), ("turn".to_owned(), vec![3])].into();
    let clip =
        Clip::new(ClipSettings { markers, plays: Some(2.0), ..four(Repeat::PingPong) }).unwrap();
    let expected = ["step", "step", "turn", "step", "step", "step", "turn", "step", "step"];
    for stride in [1, 7, 100, 5000] {
        let spans = (-200..5000)
            .step_by(stride)
            .map(|from| [from, from + stride as i64].map(Time::from_millis));
        let heard: Vec<&str> = spans.flat_map(|[from, to]| clip.markers_in(from..to)).collect();
        assert_eq!(heard, expected, "{stride} ms at a time");
    }
}

#[test]
fn unusable_settings_name_their_key() {
    let key_of = |settings| Clip::new(settings).unwrap_err().key.join(".");
    let plain = || four(Repeat::Loop);
    assert_eq!(key_of(ClipSettings::of([])), "cells");
    assert_eq!(key_of(ClipSettings { start: Some(4), ..plain() }), "start");
    assert_eq!(key_of(ClipSettings { pace: millis(&[10]), ..plain() }), "durations");
    assert_eq!(key_of(ClipSettings { pace: millis(&[10, 0, 10, 10]), ..plain() }), "durations");
    assert_eq!(
        key_of(ClipSettings { markers: [("hit".into(), vec![4])].into(), ..plain() }),
        "markers.hit"
    );
    for (repeat, plays) in [
        (Repeat::Loop, 1.5),
        (Repeat::Loop, 0.0),
        (Repeat::PingPong, f64::NAN),
        (Repeat::Once, 2.0),
    ] {
        assert_eq!(key_of(ClipSettings { plays: Some(plays), ..four(repeat) }), "plays");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// Against plain integer division, a tick either side of a frame's start, up to 50 years either way.
    #[test]
    fn every_frame_begins_on_its_exact_tick(
        cells in 1..300u32,
        rate in (1..60_000u64, 1..1002u64),
        speed in (1..40u32, 1..11u32),
        delay in -1_000_000..1_000_000i64,
        seconds in prop_oneof![-10..10i64, Just(YEAR), -50 * YEAR..50 * YEAR],
    ) {
        let pace = Pace::Fps(Rate::new(rate.0, rate.1).unwrap());
        let clip = Clip::new(ClipSettings { pace, ..ClipSettings::of(0..cells) }).unwrap();
        let playhead = clip.playhead(Time::from_ticks(delay), f64::from(speed.0) / f64::from(speed.1)).unwrap();
        let frames = i128::from(rate.0) * i128::from(speed.0);
        let ticks = i128::from(rate.1) * i128::from(speed.1) * i128::from(Time::TICKS_PER_SECOND);
        let first = i128::from(seconds * Time::TICKS_PER_SECOND) * frames / ticks;
        for frame in first..first + 20 {
            let start = (frame * ticks).div_euclid(frames);
            for age in start - 1..=start + 1 {
                let expected = (age * frames).div_euclid(ticks).rem_euclid(cells.into()) as u32;
                let shown = clip.table().frame(&playhead, Time::from_ticks(age as i64 + delay));
                prop_assert_eq!(shown.unwrap().cell, expected, "at age {}", age);
            }
        }
    }

    #[test]
    fn uneven_frames_get_their_full_share_a_year_on(durations in prop::collection::vec(1..500i64, 1..12)) {
        let cells = ClipSettings::of(0..durations.len() as u32);
        let clip = Clip::new(ClipSettings { pace: millis(&durations), ..cells }).unwrap();
        let cycle: i64 = durations.iter().sum();
        let mut start = Time::from_millis(YEAR * 1000 / cycle * cycle);
        for (cell, &duration) in (0..).zip(&durations) {
            let end = start + Time::from_millis(duration);
            prop_assert_eq!(cell_at(&clip, start), Some(cell));
            prop_assert_eq!(cell_at(&clip, end - Time::from_ticks(1)), Some(cell));
            start = end;
        }
    }
}
