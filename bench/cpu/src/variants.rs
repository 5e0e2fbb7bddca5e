//! The workloads again, with each setting that takes another path through the renderer.

use kineo_core::*;
use kineo_cpu::CpuRenderer;

use crate::WORKLOADS;

struct Variant {
    name: &'static str,
    change: fn(&mut Settings),
}

struct Settings {
    view: View,
    material: Material,
    interpolation: Interpolation,
}

const VARIANTS: &[Variant] = &[
    Variant { name: "Defaults", change: |_| () },
    Variant { name: "Linear colour", change: |it| it.view.color_space = ColorSpace::Linear },
    Variant { name: "Nearest", change: |it| it.material.filter = Filter::Nearest },
    Variant { name: "Trilinear", change: |it| it.material.filter = Filter::Trilinear },
    Variant { name: "Tiled 2×2", change: |it| it.material.tiling = [2.0; 2] },
    Variant { name: "Depth write", change: |it| it.material.depth_write = true },
    Variant { name: "Slanted, in perspective and fog", change: |it| workload::slant(&mut it.view) },
    Variant { name: "Cross-fade", change: |it| it.interpolation = Interpolation::Crossfade },
    Variant { name: "Motion", change: |it| it.interpolation = Interpolation::Motion },
];

/// Vectors at half the sheet's size that swirl each cell by up to 4% of its side.
fn swirls(sheet: &Sheet) -> Result<Motion> {
    let (size, cell) = (sheet.image().size(), sheet.cell_size());
    let wave =
        |texel: u32, side: u32| (127.5 + 127.0 * (texel as f32 / side as f32 * 12.0).sin()) as u8;
    let half = Size::new(size.width.div_ceil(2), size.height.div_ceil(2));
    let vectors = Image::from_fn(half, |x, y| [wave(y, cell.height), wave(x, cell.width), 0, 255]);
    Motion::new(vectors, sheet, 0.04)
}

pub fn run(sheet: &Sheet, frames: u64) -> Result<()> {
    let heads = WORKLOADS.map(|(count, pixels)| format!("{count} × {pixels} px"));
    println!("| Setting | {} |\n|---|---|---|", heads.join(" | "));
    for variant in VARIANTS {
        print!("| {} |", variant.name);
        for (count, pixels) in WORKLOADS {
            let material = Material::default();
            let mut scene = workload::scene(workload::flipbook(sheet, material), count, pixels);
            let mut settings =
                Settings { view: *scene.view(), material, interpolation: Interpolation::None };
            (variant.change)(&mut settings);
            let Settings { view, material, interpolation } = settings;
            let flipbook = workload::flipbook(sheet, material).with_motion(swirls(sheet)?)?;
            scene.set_view(view)?;
            scene.set_flipbook(FlipbookId(0), flipbook.with_interpolation(interpolation)?)?;

            let (mut kineo, mut picture) = (CpuRenderer::new(), Image::transparent(view.size));
            let mut draw = |time| kineo.render_into(&scene, time, &mut picture);
            print!(" {:.1} |", workload::median_millis(frames, [&mut draw])[0]);
        }
        println!();
    }
    Ok(())
}
