//! The workloads again, with each setting that takes another path through the renderer.

use kineo_core::*;
use kineo_cpu::CpuRenderer;

use crate::WORKLOADS;

struct Variant {
    name: &'static str,
    change: fn(&mut View, &mut Material),
}

const VARIANTS: &[Variant] = &[
    Variant { name: "Defaults", change: |_, _| () },
    Variant { name: "Linear colour", change: |view, _| view.color_space = ColorSpace::Linear },
    Variant { name: "Nearest", change: |_, material| material.filter = Filter::Nearest },
    Variant { name: "Trilinear", change: |_, material| material.filter = Filter::Trilinear },
    Variant { name: "Tiled 2×2", change: |_, material| material.tiling = [2.0; 2] },
    Variant { name: "Depth write", change: |_, material| material.depth_write = true },
    Variant { name: "Slanted, in perspective and fog", change: |view, _| slant(view) },
];

fn slant(view: &mut View) {
    view.camera = Camera { position: [0.0, -300.0, 1000.0], far: 5000.0, ..Camera::default() };
    view.fog = Some(Fog { mode: FogMode::Exp2 { density: 0.0006 }, color: view.background });
}

pub fn run(sheet: &Sheet, frames: u64) -> Result<()> {
    let heads = WORKLOADS.map(|(count, pixels)| format!("{count} × {pixels} px"));
    println!("| Setting | {} |\n|---|---|---|", heads.join(" | "));
    for variant in VARIANTS {
        print!("| {} |", variant.name);
        for (count, pixels) in WORKLOADS {
            let mut material = Material::default();
            let mut scene = workload::scene(workload::flipbook(sheet, material), count, pixels);
            let mut view = *scene.view();
            (variant.change)(&mut view, &mut material);
            scene.set_view(view)?;
            scene.set_flipbook(FlipbookId(0), workload::flipbook(sheet, material))?;

            let (mut kineo, mut picture) = (CpuRenderer::new(), Image::transparent(view.size));
            let mut draw = |time| kineo.render_into(&scene, time, &mut picture);
            print!(" {:.1} |", workload::median_millis(frames, [&mut draw])[0]);
        }
        println!();
    }
    Ok(())
}
