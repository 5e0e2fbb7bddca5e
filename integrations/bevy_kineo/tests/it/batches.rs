//! Batches draw what Kineo's own renderer does, as sprites come and go.

use bevy::prelude::*;
use bevy_kineo::kineo_core::{self as core, Sprite};
use bevy_kineo::{BatchSprite, Billboard, FlipbookBatch};

use crate::game::{Game, scene};
use crate::pictures::YEAR;

/// The same sprite for both, which overlaps others at other depths.
fn twins(random: &mut fastrand::Rng, is_3d: bool, since: f64) -> (BatchSprite, Sprite) {
    let reach = if is_3d { 2.0 } else { 50.0 };
    let position =
        (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * vec3(reach, reach, 1.0);
    let (size, degrees, age) =
        (Vec2::splat(reach * 0.8), 360.0 * random.f32(), f32::from(random.u8(..8)) / 8.0);
    let billboard = Billboard::ALL[random.usize(..3)];
    let delay = core::Time::from_seconds(since - f64::from(age)).unwrap();
    (
        BatchSprite {
            rotation: Quat::from_rotation_z(degrees.to_radians()),
            billboard,
            age,
            ..BatchSprite::new(position, size)
        },
        Sprite {
            rotation: [0.0, 0.0, degrees],
            billboard,
            delay,
            ..Sprite::new(core::FlipbookId(0), position.into(), size.into())
        },
    )
}

fn assert_follows_changes(is_3d: bool) {
    let (mut game, mut scene, mut random) =
        (Game::new(is_3d), scene(is_3d), fastrand::Rng::with_seed(3));
    let handle = game.load("balls", "fps = 7");
    scene.add_flipbook(game.data(&handle));
    let entity = game
        .world()
        .spawn(if is_3d { FlipbookBatch::new_3d(handle) } else { FlipbookBatch::new_2d(handle) })
        .id();
    let (mut ids, mut now) = (Vec::new(), 0.0);
    // It grows, reuses slots, and grows again.
    for (removed, added, seconds) in [(0, 0, 0.5), (0, 6, 0.3), (3, 2, 0.3), (1, 9, YEAR)] {
        let mut batch = game.world().get_mut::<FlipbookBatch>(entity).unwrap();
        ids.drain(..removed)
            .for_each(|id| assert!(batch.remove(id).is_some() && batch.remove(id).is_none()));
        let mut index = 0..;
        scene.retain(|_| index.next() >= Some(removed));
        for (own, kineos) in (0..added).map(|_| twins(&mut random, is_3d, now)) {
            ids.push(batch.add(own));
            scene.add(kineos).unwrap();
        }
        game.pass(seconds);
        now += seconds;
        game.assert_shows("batch", &scene, now);
    }
    if is_3d {
        let (camera, position) = (game.camera, vec3(2.0, 2.0, -4.0));
        game.world()
            .entity_mut(camera)
            .insert(Transform::from_translation(position).looking_at(Vec3::ZERO, Vec3::Y));
        scene
            .set_view(core::View {
                camera: core::Camera { position: position.into(), ..default() },
                ..*scene.view()
            })
            .unwrap();
        game.assert_shows("behind", &scene, now);
    }
}

#[test]
fn a_2d_batch_follows_its_changes() {
    assert_follows_changes(false);
}

#[test]
fn a_3d_batch_follows_its_changes_and_the_camera() {
    assert_follows_changes(true);
}

#[test]
fn a_sprite_that_expires_goes_when_its_clip_ends() {
    let mut game = Game::new(false);
    let mut batch = FlipbookBatch::new_2d(game.load("once", "repeat = 'once'\nfps = 16"));
    let sprite = BatchSprite { expires: true, ..BatchSprite::new(Vec3::ZERO, Vec2::splat(48.0)) };
    let ids = [sprite.clone(), sprite].map(|sprite| batch.add(sprite));
    let entity = game.world().spawn(batch).id();
    game.pass(0.9);
    game.world().get_mut::<FlipbookBatch>(entity).unwrap().get_mut(ids[1]).unwrap().speed = 0.5;
    for (seconds, left) in [(0.05, 2), (0.05, 1), (1.0, 0)] {
        game.pass(seconds);
        assert_eq!(game.world().get::<FlipbookBatch>(entity).unwrap().len(), left);
    }
    game.assert_shows("expired", &scene(false), 0.0);
}
