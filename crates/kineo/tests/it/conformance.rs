//! `conformance/NAME@SECONDS.png` is what the articles' shaders draw for `NAME.toml` on OpenGL.

use std::fs;
use std::path::Path;

use kineo::read::read_image;
use kineo::record::{Recording, Settings};
use kineo::write::{Format, Frames};
use kineo::{CpuRenderer, ReferenceRenderer, Renderer};
use kineo_testing::assert_matches;
use kineo_wgpu::HeadlessRenderer;

fn assert_conforms(backend: &str, renderer: &mut dyn Renderer) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance");
    let mut pictures = 0;
    for entry in fs::read_dir(&folder).unwrap() {
        let picture = entry.unwrap().path();
        let name = picture.file_stem().unwrap().to_str().unwrap();
        let Some((scene, seconds)) = name.split_once('@') else { continue };
        let scene = kineo::open(folder.join(scene).with_extension("toml")).unwrap();
        let settings = Settings { time: seconds.parse().unwrap(), ..Settings::default() };
        let mut still = Recording::new(&scene, &settings, Format::Png, renderer).unwrap();
        let (drawn, expected) = (still.frame(0).unwrap(), read_image(&picture).unwrap());
        assert_matches(&format!("{backend}-{name}"), &drawn, &expected);
        pictures += 1;
    }
    assert_eq!(pictures, 27);
}

#[test]
fn the_reference_draws_every_picture() {
    assert_conforms("reference", &mut ReferenceRenderer);
}

#[test]
fn the_cpu_draws_every_picture() {
    assert_conforms("cpu", &mut CpuRenderer::new());
}

#[test]
fn the_gpu_draws_every_picture() {
    assert_conforms("gpu", &mut HeadlessRenderer::new().unwrap());
}
