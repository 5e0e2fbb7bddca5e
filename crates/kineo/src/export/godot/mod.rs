//! Shaders, materials, sprite frames and scenes for Godot 4.

mod frames;
mod scenes;
mod shaders;
mod text;

use std::collections::BTreeMap;

use kineo_core::{Blend, ColorSpace, Filter, Image};

use super::folder::File;
use super::template::{KERNEL, filled};
use super::{Bundle, Shipment, those};
use shaders::Space;

pub(super) fn bundle(shipment: &Shipment) -> Bundle {
    let (material, textures) = (shipment.flipbook.material(), &shipment.textures);
    let has_mips = material.filter != Filter::Nearest;
    let mut files = Vec::from(texture(shipment.stem(), &textures.colors, has_mips));
    files.extend(
        textures.vectors.iter().flat_map(|it| texture(&shipment.motion_stem, it, has_mips)),
    );
    let include = filled(include_str!("kineo.gdshaderinc"), &[("kernel", &KERNEL.trim_end())]);
    files.push(File::text("kineo.gdshaderinc", include));
    let mut shaders = BTreeMap::new();
    for playing in &shipment.clips {
        files.extend(playing.list.iter().flat_map(|it| texture(&playing.list_stem(), it, false)));
        for space in [Space::Canvas, Space::Spatial] {
            let name = shaders::shader_name(shipment, playing, space);
            shaders.entry(name).or_insert_with(|| shaders::shader(shipment, playing, space));
            files.push(shaders::material(shipment, playing, space));
        }
    }
    files.extend(shaders.into_iter().map(|(name, code)| File::text(name, code)));
    files.push(frames::sprite_frames(shipment));
    let scenes = scenes::scenes(shipment);
    let entry = scenes[2].name.clone();
    files.extend(scenes);

    let is_long = shipment.clips.iter().any(|it| it.clip.steps() > Some(frames::MOST_STEPS));
    let left_out = those(&[
        (true, "fog in 2D"),
        (material.depth_write, "depth write in 2D"),
        (!material.two_sided, "one-sidedness in 2D"),
        (material.color_space == ColorSpace::Linear, "linear colour in 2D"),
        (material.color_space == ColorSpace::Gamma, "gamma colour in 3D, which is linear"),
        (material.blend == Blend::Additive, "fog on added light in 3D"),
        (is_long, "the count of plays in SpriteFrames"),
    ]);
    Bundle { files, entry, left_out }
}

/// Lossless, and with its clear texels left alone, which Godot's defaults aren't.
fn texture(stem: &str, image: &Image, has_mips: bool) -> [File; 2] {
    let settings = filled(include_str!("texture.import"), &[("mips", &has_mips)]);
    [File::text(format!("{stem}.png.import"), settings), File::png(stem, image)]
}
