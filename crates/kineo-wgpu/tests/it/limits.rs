//! What a device can't do is one line that says what to do, and the renderer carries on.

use kineo_core::*;
use kineo_wgpu::HeadlessRenderer;

use crate::device::device_with;
use crate::scenes::*;

fn usable() -> Scene {
    crowd(flipbook(&small_sheet(), Material::default()), 5, 2.0)
}

/// The cause that a small device gives for refusing `scene`, twice alike, between two good frames.
fn cause_of_refusing(scene: &Scene) -> String {
    let (device, queue) = device_with(wgpu::Limits {
        max_texture_dimension_2d: 1024,
        max_texture_array_layers: 2,
        max_storage_buffer_binding_size: 96_000,
        max_buffer_size: 1 << 20,
        ..Default::default()
    });
    let mut renderer = HeadlessRenderer::with_device(&device, &queue);
    assert_draws("before-refusal", &mut renderer, &usable());
    let [error, again] = [(); 2].map(|()| renderer.render(scene, Time::ZERO).unwrap_err());
    assert_eq!(error, again);
    assert_draws("after-refusal", &mut renderer, &usable());
    cause(error)
}

fn cause(error: Error) -> String {
    let line = error.to_string();
    assert_eq!(line.lines().count(), 1);
    line.strip_suffix("; use the CPU renderer (--backend cpu)").expect(&line).to_owned()
}

fn with_sheet(size: Size, grid: Grid) -> Scene {
    crowd(flipbook(&sheet(size, grid), Material::default()), 1, 1.0)
}

#[test]
fn a_sheet_past_the_texture_limit_is_refused() {
    assert_eq!(
        cause_of_refusing(&with_sheet(Size::new(2050, 8), Grid::new(2, 1))),
        "the 2050x8 sheet has cells of 1025x8, past the GPU's texture limit of 1024 a side"
    );
    assert_eq!(
        cause_of_refusing(&with_sheet(Size::new(1800, 600), Grid::new(3, 1))),
        "the sheets are past the GPU's texture limit of 2 layers of 1024x1024"
    );
    assert_eq!(
        cause_of_refusing(&with_sheet(Size::new(64, 64), Grid::new(64, 64))),
        "the sheets' cells take 196608 bytes, past the GPU's limit of 96000"
    );
}

#[test]
fn a_picture_past_the_limits_is_refused() {
    let sized = |width, height| Scene::new(View::flat(Size::new(width, height))).unwrap();
    assert_eq!(
        cause_of_refusing(&sized(1025, 8)),
        "a 1025x8 picture is past the GPU's limit of 1024 a side"
    );
    assert_eq!(
        cause_of_refusing(&sized(600, 600)),
        "a 600x600 picture is past the GPU's limit of 1048576 bytes"
    );
}

#[test]
fn too_many_sprites_are_refused() {
    let scene = crowd(flipbook(&small_sheet(), Material::default()), 1001, 1.0);
    assert_eq!(cause_of_refusing(&scene), "1001 sprites are past the GPU's limit of 1000");
}

#[test]
fn a_device_with_no_compute_shaders_is_refused() {
    let (device, queue) = device_with(wgpu::Limits::downlevel_webgl2_defaults());
    let result = HeadlessRenderer::with_device(&device, &queue).render(&usable(), Time::ZERO);
    assert!(cause(result.unwrap_err()).starts_with("the GPU failed: "));
}

#[test]
fn a_lost_device_is_an_error() {
    let (device, queue) = device_with(Default::default());
    let mut renderer = HeadlessRenderer::with_device(&device, &queue);
    assert_draws("before-loss", &mut renderer, &usable());
    device.destroy();
    for _ in 0..3 {
        assert_eq!(cause(renderer.render(&usable(), Time::ZERO).unwrap_err()), "the GPU was lost");
    }
}

/// It runs itself again with no backend, since a process's environment can't safely change.
#[test]
fn no_adapter_says_how_to_get_one() {
    if std::env::var("WGPU_BACKEND").is_ok_and(|backend| backend == "noop") {
        return println!("{}", HeadlessRenderer::new().unwrap_err());
    }
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "limits::no_adapter_says_how_to_get_one", "--no-capture"])
        .env("WGPU_BACKEND", "noop")
        .output()
        .unwrap();
    let advice = "install a driver (mesa-vulkan-drivers needs no GPU), or use the CPU renderer";
    assert!(String::from_utf8_lossy(&output.stdout).contains(advice), "{output:?}");
}
