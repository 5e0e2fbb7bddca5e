//! Whole frames of 8-pixel animated sprites at 1080p: Bevy's own with a timer each, players, and a batch.
//!
//! Arguments are counts of sprites. Each way runs in a process of its own, so that its memory is too.

use std::time::{Duration, Instant};

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy_kineo::{BatchSprite, Flipbook, FlipbookBatch, FlipbookPlayer, Grid, KineoPlugin};

const WAYS: [&str; 3] = ["sprites", "players", "batch"];
const SIDE: f32 = 8.0;

#[derive(Component)]
struct Flip(Timer);

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    if let [way, count] = &arguments[..]
        && WAYS.contains(&way.as_str())
    {
        return measure(way, count.parse().expect("a count"));
    }
    let counts =
        if arguments.is_empty() { vec!["100000".into(), "1000000".into()] } else { arguments };
    for (count, way) in counts.iter().flat_map(|count| WAYS.map(|way| (count, way))) {
        let status = std::process::Command::new(std::env::current_exe().unwrap())
            .args([way, count])
            .status();
        assert!(status.unwrap().success());
    }
}

fn flip(time: Res<Time>, mut sprites: Query<(&mut Flip, &mut Sprite)>) {
    for (mut flip, mut sprite) in &mut sprites {
        if flip.0.tick(time.delta()).just_finished()
            && let Some(atlas) = &mut sprite.texture_atlas
        {
            atlas.index = (atlas.index + flip.0.times_finished_this_tick() as usize) % 64;
        }
    }
}

fn spawn(world: &mut World, way: &str, count: usize) {
    let (png, kind) = (include_bytes!("../assets/fire.png"), ImageType::Extension("png"));
    let sheet = Image::from_buffer(
        png,
        kind,
        CompressedImageFormats::NONE,
        true,
        ImageSampler::Default,
        RenderAssetUsages::all(),
    )
    .unwrap();
    let cell = sheet.size() / 8;
    let (image, layout) = (
        world.add_asset(sheet),
        world.add_asset(TextureAtlasLayout::from_grid(cell, 8, 8, None, None)),
    );
    let flipbook = world.add_asset(Flipbook::from_image(image.clone(), Grid::new(8, 8)));
    let (mut batch, mut random) =
        (FlipbookBatch::new_2d(flipbook.clone()), fastrand::Rng::with_seed(1));
    for _ in 0..count {
        let position =
            ((vec2(random.f32(), random.f32()) - 0.5) * vec2(1900.0, 1060.0)).extend(0.0);
        let (rotation, side) =
            (Quat::from_rotation_z(random.f32() * 6.3), SIDE * (0.75 + 0.5 * random.f32()));
        let (index, speed) = (random.usize(..64), 0.5 + random.f32());
        let place =
            Transform { translation: position, rotation, scale: Vec3::splat(side / cell.x as f32) };
        let age = index as f32 / 30.0;
        match way {
            "sprites" => {
                let sprite = Sprite::from_atlas_image(
                    image.clone(),
                    TextureAtlas { layout: layout.clone(), index },
                );
                world.spawn((
                    sprite,
                    place,
                    Flip(Timer::from_seconds(1.0 / (30.0 * speed), TimerMode::Repeating)),
                ));
            }
            "players" => {
                _ = world.spawn((
                    FlipbookPlayer::new(flipbook.clone())
                        .with_age(age.into())
                        .with_speed(speed.into()),
                    place,
                ))
            }
            _ => {
                _ = batch.add(BatchSprite {
                    rotation,
                    age,
                    speed,
                    ..BatchSprite::new(position, Vec2::splat(side))
                })
            }
        }
    }
    world.spawn(batch);
}

fn measure(way: &str, count: usize) {
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: bevy::window::ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::ERROR, ..default() });
    let mut app = App::new();
    app.add_plugins((plugins.disable::<bevy::winit::WinitPlugin>(), KineoPlugin))
        .add_systems(Update, flip);
    // With no window to hold it back, the CPU would run ahead of the GPU.
    let wait = |device: Res<RenderDevice>| _ = device.poll(PollType::wait_indefinitely());
    app.sub_app_mut(RenderApp).add_systems(Render, wait.in_set(RenderSystems::Cleanup));
    app.finish();
    app.cleanup();
    let target = app.world_mut().add_asset(Image::new_target_texture(
        1920,
        1080,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    app.world_mut().spawn((Camera2d, Msaa::Off, RenderTarget::from(target)));
    spawn(app.world_mut(), way, count);

    (0..8).for_each(|_| app.update());
    let (start, mut frames) = (Instant::now(), Vec::new());
    while frames.len() < 7 || start.elapsed() < Duration::from_secs(3) {
        let began = Instant::now();
        app.update();
        frames.push(began.elapsed());
    }
    frames.sort();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    let (median, adapter) =
        (frames[frames.len() / 2], &app.world().resource::<RenderAdapterInfo>().name);
    println!(
        "{count:>8} {way:8} {:9.2} ms a frame, peak memory {peak}, on {adapter}",
        median.as_secs_f64() * 1e3
    );
}
