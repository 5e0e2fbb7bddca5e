//! A character who stands and runs by turns, and leaves a flame at each footstep.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_kineo::{FlipbookEvent, FlipbookEvents, FlipbookPlayer, Happening, KineoPlugin};

/// Pixels a second.
const RUNNING_SPEED: f32 = 240.0;

#[derive(Component)]
struct Hero;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, KineoPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (switch.run_if(on_timer(Duration::from_secs(2))), run))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    let player = FlipbookPlayer::new(assets.load("hero.kineo.toml")).with_clip("run");
    let place = Transform::from_xyz(-240.0, -80.0, 1.0).with_scale(Vec3::splat(5.0));
    commands.spawn((Hero, player, place, FlipbookEvents)).observe(footstep);
}

fn switch(hero: Single<(&mut FlipbookPlayer, &mut Transform), With<Hero>>) {
    let (mut player, mut transform) = hero.into_inner();
    if player.clip().is_some() {
        player.play(None);
    } else {
        player.play(Some("run"));
        transform.scale.x *= -1.0;
    }
}

fn run(hero: Single<(&FlipbookPlayer, &mut Transform), With<Hero>>, time: Res<Time>) {
    let (player, mut transform) = hero.into_inner();
    if player.clip().is_some() {
        transform.translation.x += transform.scale.x.signum() * RUNNING_SPEED * time.delta_secs();
    }
}

fn footstep(
    event: On<FlipbookEvent>,
    hero: Single<&Transform, With<Hero>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) {
    if matches!(&event.happening, Happening::Marker(name) if name == "footstep") {
        let place =
            Transform::from_xyz(hero.translation.x, -60.0, 0.0).with_scale(Vec3::splat(0.2));
        let flame = FlipbookPlayer::new(assets.load("fire.kineo.toml"));
        commands.spawn((flame, place, FlipbookEvents)).observe(
            |event: On<FlipbookEvent>, mut commands: Commands| {
                commands.entity(event.entity).try_despawn();
            },
        );
    }
}
