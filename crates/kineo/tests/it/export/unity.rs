//! A real HLSL compiler takes every variant of both Unity shaders, and what it makes is run.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use kineo::read::read_image;
use kineo::{Color, ColorSpace, Fog, FogMode, Image, Size, Target, View};
use rayon::prelude::*;
use regex_lite::Regex;

use super::cases::{Case, TIMES, assert_faultless, cases, fault};
use super::export;
use super::hlsl::{Program, STAGES, compiled, with_known_layout};
use super::vulkan::{Drawing, Gpu, Texture};
use crate::folder::Folder;

const UNITY: [Target; 2] = [Target::UnityBuiltin, Target::UnityUrp];

/// Each match of `pattern`, which has `N` groups.
fn all<const N: usize>(pattern: &str, text: &str) -> Vec<[String; N]> {
    let found = Regex::new(pattern).unwrap();
    found.captures_iter(text).map(|it| it.extract().1.map(str::to_owned)).collect()
}

/// A material as Unity would load it, read apart from Kineo's own reader.
struct Material {
    shader: String,
    keywords: Vec<String>,
    values: HashMap<String, [f32; 4]>,
    textures: HashMap<String, Texture>,
    /// For the quad's vertices: a particle's age from 0 to 1, and their colour.
    life: f32,
    color: [f32; 4],
}

impl Material {
    fn exported(case: &Case, target: Target, folder: &Folder) -> Self {
        let output = folder.path(&target.to_string());
        let text =
            fs::read_to_string(output.join(export(&case.file, target, &output).entry)).unwrap();
        let shader =
            fs::read_to_string(asset(&output, &all::<1>(r"m_Shader: .*guid: (\w+)", &text)[0][0]));
        let shader = shader.unwrap();
        let numbers = |text: &str| {
            let found = all::<1>(r"(-?[\d.]+)", text);
            std::array::from_fn(|at| found[at.min(found.len() - 1)][0].parse().unwrap())
        };
        let defaults = all(r#"(_\w+) \(".*\) = ([-\d(].*)"#, &shader);
        let saved = all(r"- (_\w+): (.+)", &text);
        let mut values: HashMap<_, _> = defaults
            .into_iter()
            .chain(saved)
            .map(|[name, value]| (name, numbers(&value)))
            .collect();
        let mut textures = HashMap::new();
        for [name, guid, transform] in all(r"- (_\w+):\n.*guid: (\w+).*\n(.*\n.*)", &text) {
            let path = asset(&output, &guid);
            let settings = fs::read_to_string(path.with_added_extension("meta")).unwrap();
            let texture = Texture {
                image: read_image(&path).unwrap(),
                is_smooth: !settings.contains("filterMode: 0"),
                has_mips: settings.contains("enableMipMap: 1"),
            };
            let [width, height] =
                [texture.image.size().width, texture.image.size().height].map(|it| it as f32);
            values.insert(
                format!("{name}_TexelSize"),
                [width.recip(), height.recip(), width, height],
            );
            values.insert(format!("{name}_ST"), numbers(&transform));
            textures.insert(name, texture);
        }
        let keywords = all::<1>("m_ShaderKeywords: (.*)", &text);
        let keywords = keywords[0][0].split_whitespace().map(str::to_owned).collect();
        Self { shader, keywords, values, textures, life: 0.0, color: [1.0; 4] }
    }

    /// The pictures at `times`, on a quad that fills them.
    fn draw(&mut self, gpu: &Gpu, size: Size, times: &[f64]) -> Vec<Image> {
        let keywords: Vec<&str> = self.keywords.iter().map(String::as_str).collect();
        let (code, names) = with_known_layout(&Program::of(&self.shader).preprocessed(&keywords));
        let [[source, target]] = &all(r"Blend \[(\w+)\] \[(\w+)\]", &self.shader)[..] else {
            panic!()
        };
        let [x, y, ..] = self.values["_QuadPivot"];
        let corner = |[u, v]: [f32; 2]| {
            [[u + x - 1.0, v + y - 1.0, 0.0, 1.0], self.color, [u, v, self.life, 0.0]]
        };
        let drawing = gpu.prepare(&Drawing {
            stages: STAGES.map(|stage| compiled(&code, stage, "spirv-binary")),
            blend: [source, target].map(|name| self.values[name][0] as u8),
            vertices: [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(corner),
            textures: &self.textures,
            // vkd3d gives each `sampler2D` its register as it is first used.
            order: match code.contains("sampler2D") && keywords.contains(&"_INTERPOLATION_MOTION") {
                true => ["_ListTex", "_MotionTex", "_MainTex"],
                false => ["_ListTex", "_MainTex", "_MotionTex"],
            },
        });
        let draw = |&time: &f64| {
            self.values
                .insert("_Time".into(), [0.05, 1.0, 2.0, 3.0].map(|rate| rate * time as f32));
            let values =
                names.iter().map(|name| self.values.get(name).copied().unwrap_or_default());
            drawing.draw(size, &values.collect::<Vec<_>>())
        };
        times.iter().map(draw).collect()
    }
}

fn asset(folder: &Path, guid: &str) -> PathBuf {
    let mut paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_its_meta = |path: &PathBuf| {
        fs::read_to_string(path).is_ok_and(|text| text.contains(&format!("\nguid: {guid}\n")))
    };
    paths.find(is_its_meta).unwrap().with_extension("")
}

#[test]
fn every_variant_compiles() {
    let folder = Folder::new();
    for target in UNITY {
        let program = Program::of(&Material::exported(&cases(&folder)[0], target, &folder).shader);
        let variants = program.variants();
        assert_eq!(variants.len(), 192);
        // The stand-ins give the three fog modes one text, which is compiled once.
        let codes: BTreeSet<String> =
            variants.par_iter().map(|it| program.preprocessed(it)).collect();
        codes.par_iter().for_each(|code| {
            STAGES
                .iter()
                .for_each(|&stage| assert!(compiled(code, stage, "dxbc-tpf").starts_with(b"DXBC")));
        });
    }
}

#[test]
fn the_compiled_shaders_draw_every_case() {
    let (folder, gpu) = (Folder::new(), Gpu::new());
    let mut faults = Vec::new();
    for (case, target) in cases(&folder).iter().flat_map(|case| UNITY.map(|it| (case, it))) {
        let drawn = Material::exported(case, target, &folder).draw(&gpu, case.size, &TIMES);
        faults.extend(
            drawn.iter().zip(TIMES).map(|(it, time)| case.fault(it, time, ColorSpace::Gamma)),
        );
    }
    assert_faultless(faults);
}

#[test]
fn fog_vertex_colour_start_time_and_particle_age_act() {
    let (folder, gpu) = (Folder::new(), Gpu::new());
    let all = cases(&folder);
    let chosen =
        all.iter().filter(|it| ["once", "article2", "additive", "listed"].contains(&it.name));
    let mut faults = Vec::new();
    for (case, target) in chosen.flat_map(|case| UNITY.map(|it| (case, it))) {
        let (mut material, mut scene) =
            (Material::exported(case, target, &folder), case.scene(ColorSpace::Gamma));
        let (color, shade) = (Color([0.3, 0.6, 0.9, 1.0]), [0.5, 1.0, 0.75, 0.8]);
        let distance = scene.view().camera.position[2];
        let fog = Fog { color, mode: FogMode::Linear { start: 0.0, end: 2.0 * distance } };
        scene.set_view(View { fog: Some(fog), ..*scene.view() }).unwrap();
        let delay = kineo::Time::from_millis(500);
        scene
            .set(0, kineo::Sprite { tint: Color(shade), delay, ..scene.sprites()[0].clone() })
            .unwrap();

        material.keywords.extend(["FOG_LINEAR".into(), "INSTANCING_ON".into()]);
        let uniforms = [
            ("unity_FogColor", color.0),
            ("test_fog", [0.0, 2.0, 1.0, 0.0]),
            ("test_instance", [0.5; 4]),
        ];
        material.values.extend(uniforms.map(|(name, value)| (name.to_owned(), value)));
        material.color = shade;
        let drawn = material.draw(&gpu, case.size, &TIMES);
        faults.extend(drawn.iter().zip(TIMES).map(|(it, time)| fault(case.name, it, &scene, time)));

        let clip = case.flipbook.main_clip();
        material.keywords.push("KINEO_PARTICLE_AGE".into());
        material.life = 0.61;
        let age = 0.61 * clip.end().unwrap_or(clip.cycle()).seconds();
        faults.push(fault("by age", &material.draw(&gpu, case.size, &[7.0])[0], &scene, 0.5 + age));
    }
    assert_faultless(faults);
}

#[test]
fn the_srp_batcher_finds_every_property_in_its_buffer() {
    let folder = Folder::new();
    let shader = Material::exported(&cases(&folder)[0], Target::UnityUrp, &folder).shader;
    let [[buffer]] = &all(r"(?s)CBUFFER_START\(UnityPerMaterial\)(.*)CBUFFER_END", &shader)[..]
    else {
        panic!()
    };
    let declared = all::<1>(r"(_\w+)", buffer);
    let properties = all::<1>(r#"(_\w+) \(".*\) = [-\d(]"#, &shader);
    assert!(properties.len() > 20 && properties.iter().all(|name| declared.contains(name)));
}
