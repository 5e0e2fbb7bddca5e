//! Bad files, and files that change.

use bevy_kineo::{FlipbookEvents, FlipbookPlayer};

use crate::game::{Game, alone};

#[test]
fn a_bad_file_names_itself_and_its_line() {
    let mut game = Game::new(false);
    for (name, keys) in [
        ("typo", "fsp = 3"),
        ("range", "cells = [99]"),
        ("lost", "motion = { sheet = 'no.png', strength = 1 }"),
    ] {
        let handle = game.load(name, keys);
        game.world().spawn(FlipbookPlayer::new(handle));
        game.pass(1.0);
        let failure = game.failures.lock().unwrap().pop().unwrap();
        assert!(
            failure.contains(&format!("{name}.kineo.toml")) && failure.contains("line 4"),
            "{failure}"
        );
    }
}

#[test]
fn a_saved_file_plays_at_once_even_with_fewer_frames_and_clips() {
    let mut game = Game::watching();
    let handle = game.load("hero", "[clips.run]\ncells = ['8-15']");
    game.world().spawn((FlipbookPlayer::new(handle.clone()).with_clip("run"), FlipbookEvents));
    game.pass(0.25);
    game.write("hero", "frames = 3");
    game.until(|game| game.data(&handle).clips().len() == 1);
    let scene = alone(game.data(&handle), None);
    game.assert_shows("reloaded", &scene, 0.25);

    game.write("hero", "frames = ");
    game.until(|game| !game.failures.lock().unwrap().is_empty());
    game.pass(0.1);
    game.assert_shows("last good", &scene, 0.35);
}
