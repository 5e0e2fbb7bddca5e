//! A clip's shader and material, in 2D or in 3D.

use kineo_core::{Blend, Filter, Wrap};

use super::text::{external, tuple};
use crate::export::Shipment;
use crate::export::folder::File;
use crate::export::playing::Playing;
use crate::export::template::filled;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Canvas,
    Spatial,
}

impl Space {
    fn suffix(self) -> &'static str {
        if self == Self::Canvas { "2d" } else { "3d" }
    }
}

/// Godot has no keywords, so there is a shader for each set of features. Clips differ only by a list.
pub(super) fn shader_name(shipment: &Shipment, playing: &Playing, space: Space) -> String {
    let listed = if playing.list.is_some() { "_listed" } else { "" };
    format!("{}{listed}_{}.gdshader", shipment.stem(), space.suffix())
}

pub(super) fn shader(shipment: &Shipment, playing: &Playing, space: Space) -> String {
    let (material, mut features) = (shipment.flipbook.material(), shipment.features(playing));
    features.extend((material.filter == Filter::Nearest).then_some("KINEO_NEAREST"));
    let blend = match material.blend {
        Blend::Additive => "blend_add",
        Blend::Alpha if shipment.outshines_alpha() => "blend_premul_alpha",
        Blend::Alpha => "blend_mix",
    };
    let mut modes = vec!["unshaded", blend];
    if space == Space::Spatial {
        modes.push(if material.depth_write { "depth_draw_always" } else { "depth_draw_never" });
        modes.push(if material.two_sided { "cull_disabled" } else { "cull_back" });
        // Godot's fog would add its own colour over the whole quad.
        modes.extend((material.blend == Blend::Additive).then_some("fog_disabled"));
    }
    let cover = "float cover = max(max(color.r, color.g), max(color.b, max(color.a, 0.00001)));";
    let output: &[&str] = match (space, blend) {
        (Space::Canvas, "blend_premul_alpha") => &["COLOR = color;"],
        (Space::Canvas, _) => &[cover, "COLOR = vec4(color.rgb / cover, cover);"],
        (Space::Spatial, "blend_premul_alpha") => &[
            cover,
            "ALBEDO = color.rgb / cover;",
            "PREMUL_ALPHA_FACTOR = cover;",
            "ALPHA = color.a;",
        ],
        (Space::Spatial, _) => &[cover, "ALBEDO = color.rgb / cover;", "ALPHA = cover;"],
    };

    let filter = if material.filter == Filter::Nearest { "nearest" } else { "linear_mipmap" };
    let sampling = format!("filter_{filter}, repeat_disable");
    let mut declarations: String = features.iter().map(|it| format!("#define {it}\n")).collect();
    declarations += &format!("uniform sampler2D sheet : source_color, {sampling};");
    if shipment.flipbook.motion_in_use().is_some() {
        declarations += &format!("\nuniform sampler2D motion_sheet : {sampling};");
    }
    filled(
        include_str!("flipbook.gdshader"),
        &[
            ("type", &if space == Space::Canvas { "canvas_item" } else { "spatial" }),
            ("modes", &modes.join(", ")),
            ("declarations", &declarations),
            ("output", &format!("    {}", output.join("\n    "))),
        ],
    )
}

pub(super) fn material(shipment: &Shipment, playing: &Playing, space: Space) -> File {
    let (look, slots) = (shipment.flipbook.material(), &shipment.textures.slots);
    let textures = [
        Some(("sheet", shipment.stem().to_owned())),
        shipment.flipbook.motion_in_use().map(|_| ("motion_sheet", shipment.motion_stem.clone())),
        playing.list.as_ref().map(|_| ("list", playing.list_stem())),
    ];
    let mut text = "[gd_resource type=\"ShaderMaterial\" format=3]\n\n".to_owned();
    text += &external("Shader", &shader_name(shipment, playing, space), "shader");
    let mut parameters = Vec::new();
    for (name, stem) in textures.into_iter().flatten() {
        text += &external("Texture2D", &format!("{stem}.png"), name);
        parameters.push((name, format!("ExtResource(\"{name}\")")));
    }
    parameters.extend(playing.uniforms().map(|(name, value)| match name {
        "reverse" => (name, (value > 0.0).to_string()),
        "repeat_mode" => (name, value.to_string()),
        _ => (name, format!("{value:?}")),
    }));
    parameters.extend([
        ("speed", format!("{:?}", playing.speed())),
        ("tint", tuple("Color", &look.tint.0)),
        ("tiling", tuple("Vector2", &look.tiling)),
        ("offset", tuple("Vector2", &look.offset)),
        ("wrap_sheet", (look.wrap == Wrap::Sheet).to_string()),
        ("motion_strength", format!("{:?}", shipment.motion_strength())),
        ("grid", tuple("Vector2", &slots.counts.map(|count| count as f32))),
        ("padding", tuple("Vector4", &slots.padding())),
        ("mip_limit", format!("{}.0", slots.mip_limit)),
        ("premultiplied", shipment.is_premultiplied().to_string()),
    ]);
    // Each instance of a one-shot has an age of its own.
    let is_local = playing.clip.end().is_some();
    text += &format!("\n[resource]\nresource_local_to_scene = {is_local}\n");
    text += "shader = ExtResource(\"shader\")\n";
    text.extend(
        parameters.iter().map(|(name, value)| format!("shader_parameter/{name} = {value}\n")),
    );
    File::text(format!("{}_{}.tres", playing.stem, space.suffix()), text)
}
