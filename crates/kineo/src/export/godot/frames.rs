//! A `SpriteFrames` resource, for `AnimatedSprite2D` and `AnimatedSprite3D`.

use std::collections::BTreeSet;

use super::text::{external, quoted, tuple};
use crate::export::Shipment;
use crate::export::folder::File;
use crate::export::names::Stems;
use crate::export::playing::Playing;

/// A clip that stops is written out in full, since Godot can't count plays. A longer one loops.
pub(super) const MOST_STEPS: u64 = 65_536;

pub(super) fn sprite_frames(shipment: &Shipment) -> File {
    let (stem, slots) = (shipment.stem(), &shipment.textures.slots);
    let mut text = "[gd_resource type=\"SpriteFrames\" format=3]\n\n".to_owned();
    text += &external("Texture2D", &format!("{stem}.png"), "sheet");
    let cells = shipment.clips.iter().flat_map(|playing| &playing.clip.settings().cells);
    for &cell in cells.collect::<BTreeSet<_>>() {
        let region = [slots.origin(cell), slots.frame].concat();
        let region = tuple("Rect2", &Vec::from_iter(region.iter().map(|&it| it as f32)));
        text += &format!(
            "\n[sub_resource type=\"AtlasTexture\" id=\"cell_{cell}\"]\n\
             atlas = ExtResource(\"sheet\")\nregion = {region}\nfilter_clip = true\n"
        );
    }
    // The main clip is Godot's default, unless a named one is.
    let mut taken = Stems::default();
    shipment.clips.iter().filter_map(|it| it.name).for_each(|name| _ = taken.claim(name));
    let main = taken.claim("default");
    let animations: Vec<String> =
        shipment.clips.iter().map(|it| animation(it.name.unwrap_or(&main), it)).collect();
    text += &format!("\n[resource]\nanimations = [{}]\n", animations.join(", "));
    File::text(format!("{stem}_frames.tres"), text)
}

fn animation(name: &str, playing: &Playing) -> String {
    let (clip, speed) = (playing.clip, playing.speed());
    let steps = clip.steps().filter(|&steps| steps <= MOST_STEPS);
    let keys = clip.keys().iter().cycle().take(steps.map_or(clip.keys().len(), |it| it as usize));
    let frames = keys.map(|key| {
        let duration = (f64::from(key.length) / clip.unit_rate().per_second() * speed) as f32;
        format!("{{ \"duration\": {duration:?}, \"texture\": SubResource(\"cell_{}\") }}", key.cell)
    });
    format!(
        "{{\n\"frames\": [\n{}\n],\n\"loop\": {},\n\"name\": &{},\n\"speed\": {speed:?}\n}}",
        frames.collect::<Vec<_>>().join(",\n"),
        steps.is_none(),
        quoted(name),
    )
}
