use kineo_core::{Clock, Time};

#[test]
fn it_gives_unitys_four_vectors() {
    let mut clock = Clock::default();
    clock.set(Time::from_millis(7750));
    clock.advance(Time::from_millis(250));
    assert_eq!(clock.time(), [0.4, 8.0, 16.0, 24.0]);
    assert_eq!(clock.sin_time(), [1.0f64, 2.0, 4.0, 8.0].map(|angle| angle.sin() as f32));
    assert_eq!(clock.cos_time(), [1.0f64, 2.0, 4.0, 8.0].map(|angle| angle.cos() as f32));
    assert_eq!(clock.delta_time(), [0.25, 4.0, 0.25, 4.0]);

    clock.advance(Time::from_millis(1500));
    assert_eq!(clock.delta_time(), [1.5, 1.0 / 1.5, 0.5, 2.0]);
}

#[test]
fn a_paused_clock_moves_only_by_steps() {
    let mut clock = Clock::default();
    clock.set_paused(true);
    clock.advance(Time::from_millis(500));
    assert_eq!((clock.now(), clock.delta_time()), (Time::ZERO, [0.0; 4]));
    clock.step(Time::from_millis(40));
    assert_eq!(clock.now(), Time::from_millis(40));
}

#[test]
fn a_slow_clock_loses_no_ticks() {
    let mut clock = Clock::default();
    clock.set_scale(0.125).unwrap();
    (0..800).for_each(|_| clock.advance(Time::from_ticks(1)));
    assert_eq!(clock.now(), Time::from_ticks(100));
    assert!(clock.set_scale(f64::NAN).is_err());
}
