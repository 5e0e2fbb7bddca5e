//! Times Kineo's CPU renderer beside vello_cpu, on the same scenes and threads.

mod variants;
mod vello;

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use kineo_core::{Grid, Image, Material, Sheet, Size};
use kineo_cpu::CpuRenderer;

use vello::Vello;

/// Sprites, and their size in pixels.
const WORKLOADS: [(usize, f32); 2] = [(2_000, 128.0), (100_000, 8.0)];

/// Times Kineo's CPU renderer beside vello_cpu at 1080p. RAYON_NUM_THREADS sets the threads of both.
#[derive(Parser)]
struct Arguments {
    /// A PNG to draw in place of the generated sheet
    #[arg(long, requires = "grid")]
    sheet: Option<PathBuf>,
    /// Its COLUMNSxROWS
    #[arg(long)]
    grid: Option<Grid>,
    /// Frames to time
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
    /// Time Kineo alone, with each setting that takes another path through it
    #[arg(long)]
    variants: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let sheet = match arguments.sheet.zip(arguments.grid) {
        Some((path, grid)) => {
            let image = image::open(path)?.into_rgba8();
            Sheet::new(
                Image::new(Size::new(image.width(), image.height()), image.into_raw())?,
                grid,
            )?
        }
        None => workload::generated_sheet(),
    };
    let texels = sheet.image().pixels();
    let visible = texels.iter().filter(|texel| texel[3] > 0).count() * 100 / texels.len();
    let (size, threads) = (sheet.image().size(), rayon::current_num_threads());
    println!("{size} sheet, {visible}% visible; {threads} threads; median ms a frame\n");
    if arguments.variants {
        variants::run(&sheet, arguments.frames)?;
    } else {
        compare(&sheet, arguments.frames, threads);
    }
    Ok(())
}

fn compare(sheet: &Sheet, frames: u64, threads: usize) {
    println!(
        "| Workload | vello_cpu | Kineo | Ratio | Mean difference, of 255 |\n|---|---|---|---|---|"
    );
    for (count, pixels) in WORKLOADS {
        let scene = workload::scene(workload::flipbook(sheet, Material::default()), count, pixels);
        let mut vello = Vello::new(&scene, threads);
        let (mut kineo, mut picture) = (CpuRenderer::new(), Image::transparent(workload::SIZE));
        let [theirs, ours] = workload::median_millis(
            frames,
            [&mut |time| vello.draw(time), &mut |time| {
                kineo.render_into(&scene, time, &mut picture)
            }],
        );
        let pairs = picture.bytes().iter().zip(vello.bytes());
        let error: f64 = pairs.map(|(&a, &b)| f64::from(a.abs_diff(b))).sum();
        let (ratio, error) = (theirs / ours, error / picture.bytes().len() as f64);
        println!("| {count} × {pixels} px | {theirs:.1} | {ours:.1} | {ratio:.1}× | {error:.2} |");
    }
}
