//! 100,000 runners in one batch, each with its own start, speed and tint.

use bevy::prelude::*;
use bevy_kineo::{BatchSprite, FlipbookBatch, KineoPlugin};

fn main() {
    App::new().add_plugins((DefaultPlugins, KineoPlugin)).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    let (mut crowd, run) =
        (FlipbookBatch::new_2d(assets.load("hero.kineo.toml")), std::sync::Arc::<str>::from("run"));
    for _ in 0..100_000 {
        let place = (vec2(fastrand::f32(), fastrand::f32()) - 0.5) * vec2(3840.0, 2160.0);
        // Those lower down stand in front.
        let sprite = BatchSprite::new(place.extend(-place.y / 10.0), Vec2::splat(32.0));
        crowd.add(BatchSprite {
            clip: Some(run.clone()),
            age: fastrand::f32(),
            speed: 0.7 + 0.6 * fastrand::f32(),
            tint: Color::hsl(360.0 * fastrand::f32(), 0.6, 0.85),
            ..sprite
        });
    }
    commands.spawn(crowd);
}
