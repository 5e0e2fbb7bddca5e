//! A shader for one of Unity's pipelines, and a material for each clip.

mod assets;

use std::path::Path;

use kineo_core::{Blend, ColorSpace, Filter, Interpolation, Wrap};

use super::folder::File;
use super::playing::Playing;
use super::template::{KERNEL, filled, reworded};
use super::{Bundle, Shipment, those};
use crate::Failure;
use assets::{Assets, Role};

/// The kernel's words in HLSL, and its uniforms and features as the shaders name them.
const WORDS: &[(&str, &str)] = &[
    ("vec2", "float2"),
    ("vec3", "float3"),
    ("vec4", "float4"),
    ("mix", "lerp"),
    ("fract", "frac"),
    ("grid", "grid_size()"),
    ("padding", "_CellPadding"),
    ("frames", "_Frames"),
    ("first_cell", "_FirstCell"),
    ("skipped_frames", "_SkippedFrames"),
    ("repeat_mode", "_RepeatMode"),
    ("reverse", "_Reverse"),
    ("plays", "_Plays"),
    ("tiling", "_MainTex_ST.xy"),
    ("offset", "_MainTex_ST.zw"),
    ("wrap_sheet", "_WrapSheet"),
    ("premultiplied", "_Premultiplied"),
    ("mip_limit", "_MipLimit"),
    ("motion_strength", "_MotionStrength"),
    ("KINEO_CROSSFADE", "_INTERPOLATION_CROSSFADE"),
    ("KINEO_MOTION", "_INTERPOLATION_MOTION"),
];

/// A render pipeline. Its shader's defaults are those of the usual flipbook shader there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pipeline {
    file: &'static str,
    template: &'static str,
    /// Frames a second, from the shader's properties.
    speed: &'static str,
    wrap_sheet: u8,
    depth_write: u8,
}

impl Pipeline {
    pub(super) const BUILT_IN: Self = Self {
        file: "KineoFlipbook.shader",
        template: include_str!("builtin.shader"),
        speed: "_Speed",
        wrap_sheet: 1,
        depth_write: 0,
    };
    pub(super) const UNIVERSAL: Self = Self {
        file: "KineoFlipbookURP.shader",
        template: include_str!("universal.shader"),
        speed: "(_Sequence.y * _Sequence.z)",
        wrap_sheet: 0,
        depth_write: 1,
    };

    fn shader(self) -> File {
        let defaults =
            [("wrap_sheet", &self.wrap_sheet as _), ("depth_write", &self.depth_write as _)];
        let code = format!("{KERNEL}\n{}", include_str!("stages.hlsl"));
        let text = filled(
            self.template,
            &[
                ("properties", &filled(include_str!("properties.shader"), &defaults).trim_end()),
                ("variants", &include_str!("variants.hlsl").trim_end()),
                ("uniforms", &include_str!("uniforms.hlsl").trim_end()),
                ("kernel", &reworded(&code, &[WORDS, &[("speed", self.speed)]]).trim_end()),
            ],
        );
        File::text(self.file, text)
    }
}

pub(super) fn bundle(
    shipment: &Shipment,
    pipeline: Pipeline,
    folder: &Path,
) -> Result<Bundle, Failure> {
    let (material, textures) = (shipment.flipbook.material(), &shipment.textures);
    let mut assets = Assets { folder, files: Vec::new() };
    let shader = assets.shader(pipeline.shader())?;
    let role = Role::Colors(shipment.flipbook.sheet().alpha());
    let sheet = assets.texture(shipment.stem(), &textures.colors, role, material.filter)?;
    let mut shared = slot("_MainTex", &sheet, material.tiling, material.offset);
    if let Some(vectors) = &textures.vectors {
        let vectors =
            assets.texture(&shipment.motion_stem, vectors, Role::Vectors, material.filter)?;
        shared += &slot("_MotionTex", &vectors, [1.0; 2], [0.0; 2]);
    }
    for playing in &shipment.clips {
        let mut slots = shared.clone();
        if let Some(list) = &playing.list {
            let list = assets.texture(&playing.list_stem(), list, Role::List, Filter::Nearest)?;
            slots += &slot("_ListTex", &list, [1.0; 2], [0.0; 2]);
        }
        let (floats, colors) = numbers(shipment, playing, pipeline);
        let text = filled(
            include_str!("material.mat"),
            &[
                ("name", &quoted(&playing.stem)),
                ("shader", &shader),
                ("keywords", &reworded(&shipment.features(playing).join(" "), &[WORDS])),
                ("textures", &slots),
                ("floats", &floats),
                ("colors", &colors),
            ],
        );
        assets.material(File::text(format!("{}.mat", playing.stem), text))?;
    }
    let is_linear = material.color_space == ColorSpace::Linear;
    let left_out =
        those(&[(is_linear, "linear colour, unless the project's Color Space is Linear")]);
    Ok(Bundle { files: assets.files, entry: format!("{}.mat", shipment.stem()), left_out })
}

/// A YAML string in ASCII, as Unity writes one.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match u32::from(letter) {
        0x20..0x7f if !"\"\\".contains(letter) => letter.to_string(),
        code @ ..0x1_0000 => format!("\\u{code:04X}"),
        code => format!("\\U{code:08X}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn slot(name: &str, texture: &str, [across, up]: [f32; 2], [u, v]: [f32; 2]) -> String {
    format!(
        "    - {name}:\n        m_Texture: {texture}\n        \
         m_Scale: {{x: {across}, y: {up}}}\n        m_Offset: {{x: {u}, y: {v}}}\n"
    )
}

/// A material's lists of floats and of colours.
fn numbers(shipment: &Shipment, playing: &Playing, pipeline: Pipeline) -> (String, String) {
    // Unity's BlendMode and CullMode.
    const ONE: f32 = 1.0;
    const SOURCE_ALPHA: f32 = 5.0;
    const ONE_MINUS_SOURCE_ALPHA: f32 = 10.0;
    const CULL_BACK: f32 = 2.0;
    let (material, slots) = (shipment.flipbook.material(), &shipment.textures.slots);
    let interpolation = match shipment.flipbook.interpolation() {
        Interpolation::None => 0.0,
        Interpolation::Crossfade => 1.0,
        Interpolation::Motion => 2.0,
    };
    let mut floats = Vec::from(playing.uniforms().map(|(name, value)| (name, value as f32)));
    floats.extend([
        ("_UseList", playing.list.is_some().into()),
        ("_Interpolation", interpolation),
        ("_MotionStrength", shipment.motion_strength()),
        ("_MipLimit", slots.mip_limit as f32),
        ("_Trilinear", (material.filter == Filter::Trilinear).into()),
        ("_Premultiplied", shipment.is_premultiplied().into()),
        ("_WrapSheet", (material.wrap == Wrap::Sheet).into()),
        ("_SourceBlend", if shipment.outshines_alpha() { ONE } else { SOURCE_ALPHA }),
        (
            "_TargetBlend",
            if material.blend == Blend::Additive { ONE } else { ONE_MINUS_SOURCE_ALPHA },
        ),
        ("_DepthWrite", material.depth_write.into()),
        ("_Sides", if material.two_sided { 0.0 } else { CULL_BACK }),
        ("_KineoLinear", (material.color_space == ColorSpace::Linear).into()),
    ]);
    let mut colors = vec![
        ("_Color", material.tint.0),
        ("_CellPadding", slots.padding()),
        ("_QuadPivot", [material.pivot[0], material.pivot[1], 0.0, 0.0]),
    ];
    let ([columns, rows], speed) = (slots.counts.map(|count| count as f32), playing.speed());
    if pipeline == Pipeline::BUILT_IN {
        floats.extend([("_CutX", columns), ("_CutY", rows), ("_Speed", speed as f32)]);
    } else {
        colors.push(("_Sequence", [rows, columns, (speed / f64::from(columns)) as f32, 1.0]));
    }
    let property = |name| WORDS.iter().find(|(word, _)| *word == name).map_or(name, |it| it.1);
    let float = |(name, value)| format!("    - {}: {value}\n", property(name));
    let color = |(name, [r, g, b, a]): (&str, [f32; 4])| {
        format!("    - {name}: {{r: {r}, g: {g}, b: {b}, a: {a}}}\n")
    };
    (floats.into_iter().map(float).collect(), colors.into_iter().map(color).collect())
}
