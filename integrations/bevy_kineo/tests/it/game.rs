//! A headless game on a scratch folder of assets, whose clock the test turns.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::asset::{AssetLoadFailedEvent, LoadState};
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::time::TimeUpdateStrategy;
use bevy_kineo::kineo_core::{self as core, Renderer};
use bevy_kineo::{Flipbook, FlipbookEvent, Happening, KineoPlugin};
use tempfile::TempDir;

/// The side of the picture, in pixels and in the units of its flat camera.
pub(crate) const SIDE: u32 = 128;
const BACKGROUND: [u8; 4] = [32, 48, 64, 255];
pub(crate) const BALLS: &[u8] =
    include_bytes!("../../../../crates/kineo/tests/conformance/sheet_4x4.png");

pub(crate) struct Game {
    pub app: App,
    pub camera: Entity,
    target: Handle<Image>,
    folder: TempDir,
    heard: Arc<Mutex<Vec<Happening>>>,
    pub failures: Arc<Mutex<Vec<String>>>,
}

impl Game {
    /// A 3D game has Kineo's default camera.
    pub(crate) fn new(is_3d: bool) -> Self {
        Self::start(is_3d, false)
    }

    /// A 2D game that reloads its files. It may do so at any moment after one is written.
    pub(crate) fn watching() -> Self {
        Self::start(false, true)
    }

    fn start(is_3d: bool, watches: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("balls #1.png"), BALLS).unwrap();
        let file_path = folder.path().to_str().unwrap().to_owned();
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: bevy::window::ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(AssetPlugin { file_path, watch_for_changes_override: Some(watches), ..default() })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        let [red, green, blue, _] = BACKGROUND;
        app.add_plugins((plugins, KineoPlugin))
            .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        let (heard, failures) = (Arc::<Mutex<Vec<_>>>::default(), Arc::<Mutex<Vec<_>>>::default());
        let (ear, log) = (heard.clone(), failures.clone());
        app.add_observer(move |event: On<FlipbookEvent>| {
            ear.lock().unwrap().push(event.happening.clone())
        });
        app.add_systems(
            Update,
            move |mut failed: MessageReader<AssetLoadFailedEvent<Flipbook>>| {
                log.lock().unwrap().extend(failed.read().map(|event| event.error.to_string()));
            },
        );
        app.finish();
        app.cleanup();

        let mut target = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().add_asset(target);
        let shared = (
            RenderTarget::from(target.clone()),
            Msaa::Off,
            Tonemapping::None,
            DebandDither::Disabled,
        );
        let mut camera = app.world_mut().spawn((shared, Transform::from_xyz(0.0, 0.0, 5.0)));
        if is_3d {
            camera.insert((
                Camera3d::default(),
                Projection::Perspective(PerspectiveProjection {
                    fov: 60f32.to_radians(),
                    ..default()
                }),
            ));
        } else {
            let flat = OrthographicProjection {
                scaling_mode: ScalingMode::WindowSize,
                ..OrthographicProjection::default_2d()
            };
            camera.insert((Camera2d, Projection::Orthographic(flat)));
        }
        let camera = camera.id();
        app.update();
        Self { app, camera, target, folder, heard, failures }
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// Writes a flipbook file. Its `keys` begin on line 4.
    pub(crate) fn write(&self, name: &str, keys: &str) {
        let text = format!("version = 1\nsheet = 'balls #1.png'\ngrid = '4x4'\n{keys}");
        std::fs::write(self.folder.path().join(format!("{name}.kineo.toml")), text).unwrap();
    }

    /// Runs frames in which no time passes until `holds`. The limit only turns a hang into a failure.
    #[track_caller]
    pub(crate) fn until(&mut self, holds: impl Fn(&mut Self) -> bool) {
        let has_held = (0..6000).any(|_| {
            self.app.update();
            holds(self) || {
                std::thread::sleep(Duration::from_millis(10));
                false
            }
        });
        assert!(has_held, "it never came about");
        self.app.update();
    }

    pub(crate) fn load(&mut self, name: &str, keys: &str) -> Handle<Flipbook> {
        self.write(name, keys);
        let handle = self.world().load_asset(format!("{name}.kineo.toml"));
        self.until(|game| {
            matches!(
                game.world().resource::<AssetServer>().load_state(&handle),
                LoadState::Loaded | LoadState::Failed(_)
            )
        });
        handle
    }

    pub(crate) fn data(&mut self, handle: &Handle<Flipbook>) -> core::Flipbook {
        self.world().resource::<Assets<Flipbook>>().get(handle).unwrap().data().unwrap().clone()
    }

    /// One frame that lasts `seconds`, after one that takes up any changes.
    pub(crate) fn pass(&mut self, seconds: f64) {
        for length in [0.0, seconds] {
            self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
                length,
            )));
            // Fixed steps would have a year to catch up on.
            self.world().resource_mut::<Time<Fixed>>().set_timestep(Duration::from_secs(1 << 40));
            self.app.update();
        }
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    pub(crate) fn heard(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.heard.lock().unwrap())
    }

    pub(crate) fn picture(&mut self) -> core::Image {
        // New assets take a few frames to reach the GPU.
        (0..4).for_each(|_| self.app.update());
        let (bytes, readback) =
            (Arc::new(Mutex::new(None)), Readback::texture(self.target.clone()));
        let slot = bytes.clone();
        let keep =
            move |event: On<ReadbackComplete>| *slot.lock().unwrap() = Some(event.data.clone());
        let reader = self.world().spawn(readback).observe(keep).id();
        self.until(|_| bytes.lock().unwrap().is_some());
        self.world().despawn(reader);
        let bytes = bytes.lock().unwrap().take().unwrap();
        core::Image::new(core::Size::new(SIDE, SIDE), bytes).unwrap()
    }

    /// Holds the picture to what Kineo draws of `scene` at `seconds`.
    #[track_caller]
    pub(crate) fn assert_shows(&mut self, name: &str, scene: &core::Scene, seconds: f64) {
        let expected =
            core::ReferenceRenderer.render(scene, core::Time::from_seconds(seconds).unwrap());
        kineo_testing::assert_matches(
            &format!("bevy-{name}-{seconds}"),
            &self.picture(),
            &expected.unwrap(),
        );
    }
}

/// An empty scene, as a [`Game`] sees it.
pub(crate) fn scene(is_3d: bool) -> core::Scene {
    let size = core::Size::new(SIDE, SIDE);
    let view = if is_3d { core::View::new(size, default()) } else { core::View::flat(size) };
    let background = core::Color::from_bytes(BACKGROUND);
    core::Scene::new(core::View { background, color_space: core::ColorSpace::Linear, ..view })
        .unwrap()
}

/// A flat scene of `flipbook` alone, at its own size.
pub(crate) fn alone(flipbook: core::Flipbook, clip: Option<&str>) -> core::Scene {
    let mut scene = scene(false);
    let sprite = core::Sprite::new(scene.add_flipbook(flipbook), [0.0; 3], [48.0; 2]);
    scene.add(core::Sprite { clip: clip.map(Box::from), ..sprite }).unwrap();
    scene
}
