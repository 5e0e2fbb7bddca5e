//! Playing, pausing and seeking, and the events that come of them.

use bevy::prelude::*;
use bevy_kineo::Happening::{Ended, Failed, Looped, Marker};
use bevy_kineo::{FlipbookEvents, FlipbookPlayer};

use crate::game::{Game, alone};

const CLIPS: &str =
    "fps = 10\n[clips.run]\ncells = ['8-11']\nplays = 3\nmarkers = { left = [0], right = [2] }";

fn player(game: &mut Game, entity: Entity) -> Mut<'_, FlipbookPlayer> {
    game.world().get_mut(entity).unwrap()
}

#[test]
fn pause_seek_speed_and_virtual_time_move_the_picture() {
    let mut game = Game::new(false);
    let handle = game.load("hero", CLIPS);
    let (main, run) = (alone(game.data(&handle), None), alone(game.data(&handle), Some("run")));
    game.pass(7.0);
    let hero = game.world().spawn(FlipbookPlayer::new(handle)).id();
    game.pass(0.35);
    player(&mut game, hero).pause();
    game.pass(5.0);
    game.assert_shows("paused", &main, 0.35);
    player(&mut game, hero).resume();
    player(&mut game, hero).speed = 2.0;
    game.pass(0.2);
    game.assert_shows("faster", &main, 0.75);
    player(&mut game, hero).seek(1.25);
    game.world().resource_mut::<Time<Virtual>>().pause();
    game.pass(3.0);
    game.assert_shows("sought", &main, 1.25);
    player(&mut game, hero).play(Some("run"));
    game.assert_shows("switched", &run, 0.0);
    game.world().entity_mut(hero).remove::<FlipbookPlayer>();
    game.assert_shows("removed", &crate::game::scene(false), 0.0);
    assert_eq!(game.heard(), []);
}

#[test]
fn a_long_frame_loses_no_event() {
    let mut game = Game::new(false);
    let handle = game.load("hero", CLIPS);
    let hero =
        game.world().spawn((FlipbookPlayer::new(handle).with_clip("run"), FlipbookEvents)).id();
    let [left, right] = ["left", "right"].map(|name| Marker(name.into()));
    let cycle = [left, right, Looped];
    let expected = [&cycle[..], &cycle, &cycle[..2], &[Ended]].concat();
    game.pass(60.0);
    assert_eq!(game.heard(), expected);
    player(&mut game, hero).play(Some("run"));
    (0..30).for_each(|_| game.pass(0.05));
    assert_eq!(game.heard(), expected);
}

#[test]
fn an_unknown_clip_lists_the_known_ones() {
    let mut game = Game::new(false);
    let handle = game.load("hero", CLIPS);
    game.world().spawn(FlipbookPlayer::new(handle).with_clip("walk").with_speed(f64::NAN));
    game.pass(1.0);
    let [Failed(error)] = &game.heard()[..] else { panic!("not one failure") };
    assert_eq!(error.message, "there is no clip \"walk\"; use one of run");
}
