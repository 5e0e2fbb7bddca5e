//! The two classic flipbook materials, on quads and on other meshes, in fog.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_kineo::{FlipbookPlayer, KineoPlugin, Quad3d};

const NIGHT: Color = Color::srgb(0.11, 0.12, 0.16);

fn main() {
    App::new()
        .insert_resource(ClearColor(NIGHT))
        .add_plugins((DefaultPlugins, KineoPlugin))
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>, mut meshes: ResMut<Assets<Mesh>>) {
    commands.spawn((
        Camera3d::default(),
        Tonemapping::Linear,
        Transform::from_xyz(0.0, 1.2, 5.0).looking_at(Vec3::ZERO, Vec3::Y),
        DistanceFog {
            color: NIGHT,
            falloff: FogFalloff::Linear { start: 3.0, end: 20.0 },
            ..default()
        },
    ));
    for (x, file) in [(-1.8, "built_in.kineo.toml"), (1.8, "universal.kineo.toml")] {
        for row in 0..7 {
            let player = FlipbookPlayer::new(assets.load(file)).with_age(0.37 * f64::from(row));
            commands.spawn((
                player,
                Quad3d { height: 1.6 },
                Transform::from_xyz(x, 0.0, -2.5 * row as f32),
            ));
        }
    }
    let (cube, turned) = (meshes.add(Cuboid::from_length(0.9)), Quat::from_rotation_y(0.7));
    commands.spawn((
        FlipbookPlayer::new(assets.load("built_in.kineo.toml")),
        Mesh3d(cube),
        Transform::from_rotation(turned),
    ));
}
