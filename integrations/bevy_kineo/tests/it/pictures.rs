//! Players draw what Kineo's own renderer does.

use bevy::prelude::*;
use bevy_kineo::kineo_core::{self as core, Sprite};
use bevy_kineo::{Flipbook, FlipbookPlayer, Grid, Quad3d};

use crate::game::{Game, alone, scene};

pub(crate) const YEAR: f64 = 31_536_000.0;
const KEYS: [&str; 9] = [
    "start = 12\ntiling = [2, 1.5]\noffset = [0.25, -0.5]\nwrap = 'sheet'",
    "fps = 8\ntint = [1.0, 0.9, 0.8, 0.9]\ndepth_write = true",
    "blend = 'additive'\nrepeat = 'ping-pong'",
    "interpolation = 'crossfade'\nfps = 7",
    "motion = { sheet = 'balls #1.png', strength = 0.1 }\nfps = 7",
    "filter = 'trilinear'\ntiling = [2, 2]",
    "repeat = 'once'\npivot = [0.25, 0.5]",
    "cells = [5, 9, 2]\ndurations = [100, 33, 250]\nfilter = 'nearest'",
    "fps = '30000/1001'\ntwo_sided = false",
];

fn assert_plays_every_key(is_3d: bool) {
    let (mut game, mut scene) = (Game::new(is_3d), scene(is_3d));
    let handles: Vec<_> =
        KEYS.iter().enumerate().map(|(at, keys)| game.load(&at.to_string(), keys)).collect();
    let (stride, side) = if is_3d { (1.7, 1.5) } else { (42.0, 32.0) };
    for (at, handle) in handles.into_iter().enumerate() {
        let position = [
            (at % 3) as f32 * stride - stride,
            (at / 3) as f32 * stride - stride,
            -0.1 * at as f32,
        ];
        let (speed, delay, turn) =
            (1.0 + 0.25 * (at % 2) as f64, 0.05 * at as f64, if is_3d { 10.0 } else { 0.0 });
        let sprite = Sprite::new(scene.add_flipbook(game.data(&handle)), position, [side; 2]);
        let (tint, rotation) = (core::Color([1.0, 0.8, 0.6, 0.9]), [0.0, turn, 0.0]);
        scene
            .add(Sprite {
                tint,
                rotation,
                speed,
                delay: core::Time::from_seconds(delay).unwrap(),
                ..sprite
            })
            .unwrap();

        let player = FlipbookPlayer::new(handle)
            .with_age(-delay * speed)
            .with_speed(speed)
            .with_tint(Color::srgba(1.0, 0.8, 0.6, 0.9));
        let place = Transform::from_translation(position.into())
            .with_rotation(Quat::from_rotation_y(f32::to_radians(turn)));
        match is_3d {
            true => game.world().spawn((player, place, Quad3d { height: side })),
            false => game.world().spawn((player, place.with_scale(Vec3::splat(side / 48.0)))),
        };
    }
    let mut now = 0.0;
    for time in [0.0, 0.1, 0.75, 3599.99, 3600.01, YEAR + 0.25] {
        game.pass(time - std::mem::replace(&mut now, time));
        game.assert_shows(if is_3d { "3d" } else { "2d" }, &scene, time);
    }
}

#[test]
fn every_key_plays_in_2d() {
    assert_plays_every_key(false);
}

#[test]
fn every_key_plays_in_3d() {
    assert_plays_every_key(true);
}

#[test]
fn fog_covers_a_mesh_and_fades_added_light() {
    // Bevy's fog goes by distance and Kineo's by depth, which agree in a narrow view.
    let (mut game, mut scene) = (Game::new(true), scene(true));
    let camera = core::Camera {
        position: [0.0, 0.0, 50.0],
        projection: core::Projection::Perspective { fov: 5.0 },
        ..default()
    };
    let fog = core::Fog {
        mode: core::FogMode::Exp { density: 0.015 },
        color: core::Color([0.7, 0.6, 0.2, 1.0]),
    };
    scene.set_view(core::View { camera, fog: Some(fog), ..*scene.view() }).unwrap();
    let camera = game.camera;
    game.world().entity_mut(camera).insert((
        Transform::from_xyz(0.0, 0.0, 50.0),
        Projection::Perspective(PerspectiveProjection { fov: 5f32.to_radians(), ..default() }),
        DistanceFog {
            color: Color::srgb(0.7, 0.6, 0.2),
            falloff: FogFalloff::Exponential { density: 0.015 },
            ..default()
        },
    ));
    for (x, blend) in [(-1.0, "alpha"), (1.0, "additive")] {
        let handle = game.load(blend, &format!("blend = '{blend}'"));
        let sprite = Sprite::new(scene.add_flipbook(game.data(&handle)), [x, 0.0, 0.0], [2.0, 3.0]);
        scene.add(sprite).unwrap();
        let mesh = Mesh3d(game.world().add_asset(Rectangle::new(2.0, 3.0)));
        game.world().spawn((FlipbookPlayer::new(handle), mesh, Transform::from_xyz(x, 0.0, 0.0)));
    }
    game.assert_shows("fog", &scene, 0.0);
}

#[test]
fn an_image_and_a_grid_make_a_flipbook() {
    let mut game = Game::new(false);
    let from_file = game.load("same", "");
    let image = game.world().load_asset::<Image>(std::path::PathBuf::from("balls #1.png"));
    let handle = game.world().add_asset(Flipbook::from_image(image, Grid::new(4, 4)));
    let entity = game.world().spawn(FlipbookPlayer::new(handle)).id();
    game.until(|game| game.world().entity(entity).contains::<Mesh2d>());
    game.pass(0.2);
    let scene = alone(game.data(&from_file), None);
    game.assert_shows("image", &scene, 0.2);
}
