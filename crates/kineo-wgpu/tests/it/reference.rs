//! The GPU draws what the reference renderer does.

use kineo_core::*;
use kineo_testing::{assert_matches, assert_matches_reference, random_scene};
use kineo_wgpu::HeadlessRenderer;

use crate::device::{DEVICE, QUEUE, headless};
use crate::scenes::*;

#[test]
fn random_scenes_match_the_reference() {
    assert_matches_reference("gpu", &mut headless(), 0..40);
}

#[test]
#[ignore = "takes a minute"]
fn many_random_scenes_match_the_reference() {
    assert_matches_reference("gpu", &mut headless(), 40..1000);
}

#[test]
fn random_scenes_match_on_a_device_that_blends_in_half_floats() {
    let mut renderer = HeadlessRenderer::with_device(&DEVICE, &QUEUE);
    assert_matches_reference("gpu-half", &mut renderer, 0..10);
}

/// Few random scenes are plain as they come, and plain ones have shaders of their own.
#[test]
fn random_scenes_match_when_they_are_made_plain() {
    let mut renderer = headless();
    for seed in 0..60 {
        let (mut scene, time) = random_scene(seed);
        change_sprites(&mut scene, |_, sprite| {
            (sprite.clip, sprite.billboard) = (None, Billboard::Camera);
            sprite.rotation = [0.0, 0.0, sprite.rotation[2]];
        });
        for (index, book) in (0..).zip(scene.flipbooks().to_vec()) {
            let mut material = *book.material();
            material.tiling = material.tiling.map(|cells| cells.clamp(-1.0, 1.0));
            material.offset = material.offset.map(f32::round);
            material.filter = if index == 2 { Filter::Nearest } else { Filter::Linear };
            let plain = Flipbook::new(book.sheet().clone(), material, book.main_clip().clone());
            scene.set_flipbook(FlipbookId(index), plain.unwrap()).unwrap();
        }
        let [drawn, expected] =
            [renderer.render(&scene, time), ReferenceRenderer.render(&scene, time)];
        assert_matches(&format!("gpu-plain-{seed}"), &drawn.unwrap(), &expected.unwrap());
    }
}

#[test]
fn crossing_quads_hide_each_other_in_order() {
    let material = Material { depth_write: true, ..Material::default() };
    let mut scene = crowd(flipbook(&small_sheet(), material), 150, 0.8);
    let glass = scene.add_flipbook(flipbook(&small_sheet(), Material::default()));
    change_sprites(&mut scene, |index, sprite| {
        sprite.rotation[1] = 37.0 * index as f32;
        sprite.flipbook = if index % 3 == 0 { glass } else { sprite.flipbook };
    });
    assert_draws("crossing", &mut headless(), &scene);
}

#[test]
fn many_depth_writing_quads_in_one_slanted_plane_all_draw() {
    let material = Material { depth_write: true, ..Material::default() };
    let mut scene = crowd(flipbook(&small_sheet(), material), 200, 1.0);
    change_sprites(&mut scene, |_, sprite| {
        (sprite.position[1], sprite.rotation[0]) = (-1.0, -90.0)
    });
    let mut renderer = headless();
    for camera in [Camera::default(), Camera::orthographic(4.0)] {
        change_view(&mut scene, |view| {
            view.camera = Camera { position: [1.0, 0.7, 3.0], ..camera }
        });
        assert_draws("coplanar", &mut renderer, &scene);
    }
}

#[test]
fn more_sprites_than_one_draw_holds_keep_their_order() {
    let mut scene = crowd(flipbook(&small_sheet(), Material::default()), 20_000, 1.0);
    change_view(&mut scene, |view| {
        (view.size, view.camera) = (Size::new(16, 16), Camera::orthographic(4.0))
    });
    // On the pixel grid, so that among so many edges none is a tie.
    change_sprites(&mut scene, |_, sprite| {
        let [x, y, z] = sprite.position;
        sprite.position = [(4.0 * x).round() / 4.0, (4.0 * y).round() / 4.0, z];
        (sprite.rotation, sprite.tint) = ([0.0; 3], Color([1.0, 0.5 + z / 4.0, 1.0, 0.004]));
    });
    assert_draws("many", &mut headless(), &scene);
}

#[test]
fn nearest_breaks_ties_as_the_reference_does() {
    let noise = Image::from_fn(Size::new(48, 48), |x, y| [(x * 37) as u8, (y * 91) as u8, 0, 255]);
    let sheet = Sheet::new(noise, Grid::new(2, 2)).unwrap().into();
    let book = flipbook(&sheet, Material { filter: Filter::Nearest, ..Material::default() });
    let mut renderer = headless();
    for side in [6, 12, 24, 36, 60] {
        let scene = Scene::alone(book.clone(), None, Size::new(side, side)).unwrap();
        assert_eq!(renderer.render(&scene, Time::ZERO).unwrap(), expected(&scene), "{side} wide");
    }
}

#[test]
fn sprites_with_no_area_or_no_tiling_draw_as_in_the_reference() {
    let material = Material { tiling: [0.0, 1.0], offset: [0.4, 0.0], ..Material::default() };
    let mut scene = crowd(flipbook(&small_sheet(), material), 8, 1.0);
    change_sprites(&mut scene, |index, sprite| sprite.size[0] = (index % 2) as f32);
    assert_draws("degenerate", &mut headless(), &scene);
}

#[test]
fn sprites_far_larger_than_the_picture_match_the_reference() {
    let mut renderer = headless();
    for seed in 0..30 {
        let (mut scene, _) = random_scene(seed);
        // Much larger, and 32-bit floats misplace the edge that the near plane cuts.
        change_sprites(&mut scene, |_, sprite| sprite.size = [200.0; 2]);
        assert_draws(&format!("vast-{seed}"), &mut renderer, &scene);
    }
}

/// In half floats they could be infinite, and then what covers them would be NaN.
#[test]
fn the_brightest_tints_can_be_covered() {
    let white = Sheet::new(Image::from_fn(Size::new(1, 1), |_, _| [255; 4]), Grid::new(1, 1));
    let mut scene = crowd(flipbook(&white.unwrap().into(), Material::default()), 20, 2.0);
    let tints = [Color([Color::MAX_TINT; 4]), Color([0.9, 0.5, 0.1, 1.0])];
    change_sprites(&mut scene, |index, sprite| sprite.tint = tints[index % 2]);
    change_view(&mut scene, |view| view.color_space = ColorSpace::Linear);
    assert_draws("bright", &mut HeadlessRenderer::with_device(&DEVICE, &QUEUE), &scene);
}
