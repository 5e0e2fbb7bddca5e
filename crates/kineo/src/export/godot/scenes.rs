//! Scenes that play the main clip: one to instance in 2D, one in 3D, and a preview to run.

use kineo_core::Filter;

use super::text::{quoted, tuple};
use crate::export::Shipment;
use crate::export::folder::File;
use crate::export::template::filled;

// Godot's `CanvasItem.TextureFilter`.
const NEAREST: u8 = 1;
const LINEAR_WITH_MIPMAPS: u8 = 4;
const PLAYER: &str = "\n[node name=\"Player\" type=\"AnimationPlayer\" parent=\".\"]\n\
                      libraries = { &\"\": SubResource(\"library\") }\nautoplay = \"play\"\n";

/// The preview is last.
pub(super) fn scenes(shipment: &Shipment) -> [File; 3] {
    let (stem, slots) = (shipment.stem(), &shipment.textures.slots);
    let [width, height] = slots.frame.map(|side| side as f32);
    let [across, down] = [slots.size().width, slots.size().height].map(|side| side as f32);
    // From the pivot to the centre, in frames with y up.
    let [right, up] = shipment.flipbook.material().pivot.map(|pivot| 0.5 - pivot);

    // A clip that ends has to start when its scene does, and engine time can't say when that is.
    let end = shipment.clips[0].clip.end();
    let player = if end.is_some() { PLAYER } else { "" };
    let aging = |property: &str| {
        end.map_or_default(|end| {
            let seconds = format!("{:?}", end.seconds());
            filled(include_str!("aging.tscn"), &[("seconds", &seconds), ("property", &property)])
        })
    };
    let sprite = filled(
        include_str!("sprite.tscn"),
        &[
            ("material", &quoted(&format!("{stem}_2d.tres"))),
            ("sheet", &quoted(&format!("{stem}.png"))),
            // With OpenGL, the node's filter replaces the shader's for a texture that both have.
            (
                "filter",
                &if shipment.flipbook.material().filter == Filter::Nearest {
                    NEAREST
                } else {
                    LINEAR_WITH_MIPMAPS
                },
            ),
            ("scale", &tuple("Vector2", &[width / across, height / down])),
            ("offset", &tuple("Vector2", &[right * across, -up * down])),
            ("resources", &aging("material")),
            ("player", &player),
        ],
    );
    let quad = filled(
        include_str!("quad.tscn"),
        &[
            ("material", &quoted(&format!("{stem}_3d.tres"))),
            ("size", &tuple("Vector2", &[width / height, 1.0])),
            ("offset", &tuple("Vector3", &[right * width / height, up, 0.0])),
            ("resources", &aging("material_override")),
            ("player", &player),
        ],
    );
    let preview = filled(
        include_str!("preview.tscn"),
        &[
            ("scene", &quoted(&format!("{stem}_2d.tscn"))),
            ("center", &tuple("Vector2", &[right * width, -up * height])),
        ],
    );
    [("2d", sprite), ("3d", quad), ("preview", preview)]
        .map(|(kind, text)| File::text(format!("{stem}_{kind}.tscn"), text))
}
