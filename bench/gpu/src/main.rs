//! Times Kineo's GPU renderer beside plain instanced quads, on the same scenes and device.

mod quads;
mod stage;

use std::error::Error;

use clap::Parser;
use kineo_core::{Camera, Image, Material, Projection, Scene, Sheet, Time, View};
use kineo_wgpu::{SpriteRenderer, Target};

use quads::Quads;
use stage::Stage;

/// Sprites, and their size in pixels.
const WORKLOADS: [(usize, f32); 3] = [(2_000, 128.0), (100_000, 8.0), (1_000_000, 8.0)];

/// Times Kineo's GPU renderer beside plain instanced quads at 1080p.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    sheet: workload::SheetFlags,
    /// Frames to time
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (Arguments { sheet, frames }, stage) = (Arguments::parse(), Stage::new()?);
    let adapter = stage.device.adapter_info();
    println!("{}, {}, {}; median ms a frame", adapter.name, adapter.backend, adapter.driver_info);
    if adapter.device_type == kineo_wgpu::wgpu::DeviceType::Cpu {
        println!("This is a software rasteriser, so there is no GPU to time.");
        return Ok(());
    }
    let (sheet, description) = sheet.open()?;
    for (title, sheet) in [(description.as_str(), &sheet), ("All visible", &veiled(&sheet)?)] {
        println!("\n| {title} | Plain quads | Kineo | Ratio | Agreement |");
        println!("|---|---|---|---|---|");
        for (count, pixels) in WORKLOADS {
            let scene =
                workload::scene(workload::flipbook(sheet, Material::default()), count, pixels);
            println!("| {count} × {pixels} px | {} |", compare(&stage, &scene, frames));
        }
    }
    let scene = workload::scene(workload::flipbook(&sheet, Material::default()), 100_000, 8.0);
    println!("\n| 100000 × 8 px, in perspective | Kineo |\n|---|---|");
    for (name, eye_at) in CAMERAS {
        let (mut renderer, mut scene) = (renderer(&stage), scene.clone());
        let mut draw = |time: Time| {
            look_from(&mut scene, eye_at(time.seconds() as f32));
            draw(&stage, &mut renderer, &scene, time);
        };
        println!("| {name} | {:.2} |", workload::median_millis(frames, [&mut draw])[0]);
    }
    Ok(())
}

/// A row of the table, from the peer's time on.
fn compare(stage: &Stage, scene: &Scene, frames: u64) -> String {
    let (quads, mut renderer) = (Quads::new(stage, scene), renderer(stage));
    let mut theirs = |time| quads.frame(stage, time);
    let mut ours = |time| draw(stage, &mut renderer, scene, time);
    let times = workload::median_millis(frames, [&mut theirs, &mut ours]);

    let time = Time::from_millis(2345);
    theirs(time);
    let expected = stage.picture();
    ours(time);
    workload::compared(times, [&expected, &stage.picture()])
}

fn renderer(stage: &Stage) -> SpriteRenderer {
    SpriteRenderer::new(&stage.device, &stage.queue, Target::new(stage::FORMAT))
}

fn draw(stage: &Stage, renderer: &mut SpriteRenderer, scene: &Scene, time: Time) {
    let mut encoder = stage.encoder();
    renderer.prepare(&mut encoder, scene, time).expect("the scene is within the default limits");
    stage.finish(encoder, |pass| renderer.draw(pass));
}

/// `sheet` with no clear texel, so that Kineo can trim nothing from its quads.
fn veiled(sheet: &Sheet) -> kineo_core::Result<Sheet> {
    let image = Image::from_fn(sheet.image().size(), |x, y| {
        let [red, green, blue, alpha] = sheet.image().pixel(x, y);
        [red, green, blue, alpha.max(8)]
    });
    Sheet::new(image, sheet.grid())
}

/// The eye's x, and the x that it looks at, after so many seconds.
type Path = fn(f32) -> [f32; 2];

const CAMERAS: [(&str, Path); 4] = [
    ("Facing the sprites, still", |_| [0.0, 0.0]),
    ("Facing the sprites, moving", |seconds| [10.0 * seconds; 2]),
    ("At a slant, still", |_| [100.0, 0.0]),
    ("At a slant, moving", |seconds| [100.0 + 10.0 * seconds, 0.0]),
];

/// Sets a camera in perspective from which a unit is still about a pixel.
fn look_from(scene: &mut Scene, [eye, aim]: [f32; 2]) {
    let camera = Camera {
        position: [eye, 0.0, workload::SIZE.height as f32 / 2.0 / 30f32.to_radians().tan()],
        look_at: [aim, 0.0, 0.0],
        projection: Projection::Perspective { fov: 60.0 },
        far: 5000.0,
        ..Camera::default()
    };
    scene.set_view(View { camera, ..*scene.view() }).expect("the camera is valid");
}
