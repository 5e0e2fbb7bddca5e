//! Times Kineo's CPU renderer beside vello_cpu, on the same scenes and threads.

mod variants;
mod vello;

use std::error::Error;

use clap::Parser;
use kineo_core::{Image, Material, Renderer};
use kineo_cpu::CpuRenderer;
use kineo_wgpu::HeadlessRenderer;

use vello::Vello;

/// Sprites, and their size in pixels.
const WORKLOADS: [(usize, f32); 2] = [(2_000, 128.0), (100_000, 8.0)];

/// Times Kineo's CPU renderer beside vello_cpu at 1080p. RAYON_NUM_THREADS sets the threads of both.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    sheet: workload::SheetFlags,
    /// Frames to time
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
    /// Time Kineo alone, with each setting that takes another path through it
    #[arg(long)]
    variants: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Arguments { sheet, frames, variants } = Arguments::parse();
    let ((sheet, description), threads) = (sheet.open()?, rayon::current_num_threads());
    println!("{description}; {threads} threads; median ms a frame\n");
    if variants {
        return Ok(variants::run(&sheet, frames)?);
    }
    println!("| CPU | Peer | Its time | Kineo's | Ratio | Agreement |\n|---|---|---|---|---|---|");
    let (mut kineo, mut picture) = (CpuRenderer::new(), Image::transparent(workload::SIZE));
    let scenes = WORKLOADS.map(|(count, pixels)| {
        let scene = workload::scene(workload::flipbook(&sheet, Material::default()), count, pixels);
        (format!("{count} × {pixels} px"), scene)
    });
    for (name, scene) in &scenes {
        let mut vello = Vello::new(scene, threads);
        let mut ours = |time| kineo.render_into(scene, time, &mut picture);
        let times = workload::median_millis(frames, [&mut |time| vello.draw(time), &mut ours]);
        println!(
            "| {name} | vello_cpu | {} |",
            workload::compared(times, [vello.bytes(), picture.bytes()])
        );
    }
    let (mut gpu, mut drawn) = (HeadlessRenderer::new()?, Image::transparent(workload::SIZE));
    for (name, mut scene) in scenes {
        let mut view = *scene.view();
        workload::slant(&mut view);
        scene.set_view(view)?;
        let mut theirs =
            |time| drawn = gpu.render(&scene, time).expect("the scene is within its limits");
        let mut ours = |time| kineo.render_into(&scene, time, &mut picture);
        let times = workload::median_millis(frames, [&mut theirs, &mut ours]);
        let cells = workload::compared(times, [drawn.bytes(), picture.bytes()]);
        println!("| {name}, in perspective and fog | Kineo on {} | {cells} |", gpu.adapter_name());
    }
    Ok(())
}
