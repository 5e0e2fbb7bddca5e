//! A WebGL2 player, a script that holds the flipbook, and a page that plays it.

use base64::prelude::{BASE64_STANDARD, Engine};
use kineo_core::{Blend, ColorSpace, Filter, Image, Wrap};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::folder::File;
use super::playing::Playing;
use super::template::{KERNEL, filled};
use super::{Bundle, Shipment, those};
use crate::write::encode_sheet;

pub(super) fn bundle(shipment: &Shipment) -> Bundle {
    const URL_PART: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_');
    let (material, [width, height]) = (shipment.flipbook.material(), shipment.textures.slots.frame);
    let script = format!("{}.flipbook.js", shipment.stem());
    // With no `<`, the script can be pasted into a page whatever its names.
    let [name, data] = [json!(shipment.name), flipbook(shipment)]
        .map(|value| format!("{value:#}").replace('<', "\\u003c"));
    let data = format!("// Exported by Kineo.\nKineoPlayer.flipbooks.set({name}, {data});\n");
    let player = filled(include_str!("kineo.js"), &[("kernel", &KERNEL.trim_end())]);
    let page = filled(
        include_str!("index.html"),
        &[
            (
                "title",
                &shipment.name.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"),
            ),
            ("width", &width),
            ("height", &height),
            ("script", &utf8_percent_encode(&script, URL_PART)),
            ("page", &include_str!("page.js").trim_end()),
        ],
    );
    let entry = "index.html".to_owned();
    Bundle {
        files: vec![
            File::text("kineo.js", player),
            File::text(script, data),
            File::text(&entry, page),
        ],
        entry,
        left_out: those(&[(true, "fog"), (material.depth_write, "depth write")]),
    }
}

/// WebGL refuses an image from another file on disk, so each is in the script.
fn address(image: &Image) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(encode_sheet(image)))
}

fn flipbook(shipment: &Shipment) -> Value {
    let (material, textures) = (shipment.flipbook.material(), &shipment.textures);
    let vectors = textures.vectors.as_ref().filter(|_| shipment.flipbook.motion_in_use().is_some());
    json!({
        "sheet": address(&textures.colors),
        "motion": vectors.map(address),
        "size": textures.slots.frame,
        "pivot": material.pivot,
        "nearest": material.filter == Filter::Nearest,
        "linear": material.color_space == ColorSpace::Linear,
        "additive": material.blend == Blend::Additive,
        "premultiplied": shipment.is_premultiplied(),
        "twoSided": material.two_sided,
        "uniforms": {
            "grid": textures.slots.counts,
            "padding": textures.slots.padding(),
            "mip_limit": [textures.slots.mip_limit],
            "tint": material.tint.0,
            "tiling": material.tiling,
            "offset": material.offset,
            "wrap_sheet": [u8::from(material.wrap == Wrap::Sheet)],
            "motion_strength": [shipment.motion_strength()],
        },
        "clips": shipment.clips.iter().map(|playing| clip(shipment, playing)).collect::<Value>(),
    })
}

fn clip(shipment: &Shipment, playing: &Playing) -> Value {
    let uniforms = playing.uniforms().map(|(name, value)| (name.to_owned(), json!([value])));
    json!({
        "name": playing.name,
        "speed": playing.speed(),
        // Not rounded to a tick, which a year of cycles would add up.
        "cycle": f64::from(playing.clip.table().units) / playing.clip.unit_rate().per_second(),
        "end": playing.clip.end().map(|end| end.seconds()),
        "features": shipment.features(playing),
        "uniforms": Map::from_iter(uniforms),
        "list": playing.list.as_ref().map(address),
    })
}
