//! What `kineo info` adds for a Unity material.

use kineo::read::{OpenedFlipbook, UnityMaterial};
use serde_json::{Value, json};

use crate::print::rounded;

pub(crate) fn rows(
    material: &UnityMaterial,
    opened: &OpenedFlipbook,
) -> Vec<(&'static str, String)> {
    let (look, sheet) = (opened.flipbook.material(), opened.flipbook.sheet());
    let image = opened.spec.cut.sheet.clone().unwrap_or_default();
    let state = [
        format!("{} colour space", look.color_space),
        format!("tint {}", look.tint.0.map(|it| rounded(it.into()).to_string()).join(",")),
        if look.depth_write { "writes depth" } else { "doesn't write depth" }.to_owned(),
        if look.two_sided { "two-sided" } else { "front only" }.to_owned(),
    ];
    let mut rows = vec![
        ("shader", format!("{:?} in {}", material.shader_name, material.shader.display())),
        ("texture", format!("{} is {}", material.texture, image.display())),
        ("material", state.join(", ")),
    ];
    let speed = material.speed().map(|speed| speed.to_string());
    let drift = material.drift(sheet.image().size()).map(|drift| drift.to_string());
    let notes = material.surprises.iter().cloned().chain(speed).chain(drift);
    rows.extend(notes.map(|note| ("note", note)));
    rows.extend(material.not_drawn.iter().map(|it| ("not drawn", format!("the shader {it}"))));
    rows.into_iter().map(|(label, text)| (label, text.replace(char::is_control, " "))).collect()
}

pub(crate) fn json(material: &UnityMaterial) -> Value {
    let (look, speed) = (&material.spec.look, material.speed());
    let numbers = |all: &[f32]| all.iter().map(|&it| rounded(it.into())).collect::<Value>();
    let notes = material.surprises.iter().cloned().chain(speed.iter().map(ToString::to_string));
    json!({
        "shader": material.shader.to_string_lossy(),
        "shader_name": material.shader_name,
        "texture": material.texture,
        "speed_property": speed.as_ref().map(|speed| &speed.property),
        "tint": numbers(&look.tint.map_or([1.0; 4], |tint| tint.0)),
        "tiling": numbers(&look.tiling.unwrap_or([1.0; 2])),
        "offset": numbers(&look.offset.unwrap_or_default()),
        "color_space": look.color_space.unwrap_or_default().to_string(),
        "depth_write": look.depth_write,
        "two_sided": look.two_sided,
        "notes": notes.collect::<Value>(),
        "not_drawn": material.not_drawn,
    })
}
