//! Valid scenes far from the usual.

use kineo_core::*;
use kineo_cpu::CpuRenderer;
use kineo_testing::{assert_matches, random_scene};

/// The random scene of `seed`, with each of its sprites changed.
fn changed(seed: u64, change: impl Fn(Sprite) -> Sprite) -> (Scene, Time) {
    let (mut scene, time) = random_scene(seed);
    for (index, sprite) in scene.sprites().to_vec().into_iter().enumerate() {
        scene.set(index, change(sprite)).unwrap();
    }
    (scene, time)
}

#[track_caller]
fn assert_like_reference(name: &str, (scene, time): (Scene, Time)) {
    let expected = ReferenceRenderer.render(&scene, time).unwrap();
    assert_matches(name, &CpuRenderer::new().render(&scene, time).unwrap(), &expected);
}

#[test]
fn sprites_of_no_size_or_a_vast_one_match_the_reference() {
    for (seed, size) in (0..60).zip([[0.0, 1.0], [1e-20; 2], [500.0; 2]].into_iter().cycle()) {
        assert_like_reference(
            &format!("size-{seed}"),
            changed(seed, |sprite| Sprite { size, ..sprite }),
        );
    }
}

#[test]
fn pictures_of_any_shape_match_the_reference() {
    for (seed, (width, height)) in (0..).zip([(1, 1), (3, 700), (2000, 5), (257, 65), (513, 130)]) {
        let (mut scene, time) = random_scene(seed);
        scene.set_view(View { size: Size::new(width, height), ..*scene.view() }).unwrap();
        assert_like_reference(&format!("shape-{seed}"), (scene, time));
    }
}

#[test]
fn the_largest_numbers_leave_the_background_opaque() {
    let most = Camera::MAX_DISTANCE;
    for (seed, size) in (0..60).zip([[most; 2], [most, 1e-9], [-most, 1.0]].into_iter().cycle()) {
        let tint = Color([Color::MAX_TINT; 4]);
        let (mut scene, time) = changed(seed, |sprite| Sprite { size, tint, ..sprite });
        scene.set_view(View { background: Color::BLACK, ..*scene.view() }).unwrap();
        let picture = CpuRenderer::new().render(&scene, time).unwrap();
        assert!(picture.pixels().iter().all(|pixel| pixel[3] == 255), "seed {seed}");
    }
}

#[test]
fn a_crowd_matches_the_reference() {
    let (mut scene, time) = random_scene(3);
    scene.set_view(View { size: Size::new(80, 70), ..*scene.view() }).unwrap();
    let sprites = scene.sprites().to_vec();
    for (index, sprite) in (0..1200).zip(sprites.iter().cycle()) {
        let position = [0.37f32, 0.61, 0.83].map(|step| (index as f32 * step).sin() * 2.0);
        scene.add(Sprite { position, size: [0.3; 2], ..sprite.clone() }).unwrap();
    }
    assert_like_reference("crowd", (scene, time));
}

/// 40 dark veils that all but hide 40 white sprites.
fn veiled(space: ColorSpace, behind: Material) -> (Scene, Time) {
    let view = View { color_space: space, ..View::flat(Size::new(300, 80)) };
    let mut scene = Scene::new(view).unwrap();
    let sheet = Sheet::new(Image::from_fn(Size::new(8, 8), |_, _| [255; 4]), Grid::new(1, 1));
    let (sheet, clip) = (sheet.unwrap(), Clip::new(ClipSettings::of(0..1)).unwrap());
    let veil = Material { tint: Color([0.0, 0.0, 0.0, 0.2]), ..Material::default() };
    for material in [behind, veil] {
        let id = scene.add_flipbook(Flipbook::new(sheet.clone(), material, clip.clone()).unwrap());
        for index in 0..40 {
            let place = [index as f32 * 1.5, 0.0, 0.0];
            scene.add(Sprite::new(id, place, [200.0, 60.0])).unwrap();
        }
    }
    (scene, Time::ZERO)
}

#[test]
fn what_is_all_but_hidden_still_shows_as_in_the_reference() {
    let bright = Material { tint: Color([16.0, 16.0, 16.0, 1.0]), ..Material::default() };
    let added = Material { blend: Blend::Additive, ..bright };
    for (name, behind) in [("plain", Material::default()), ("bright", bright), ("added", added)] {
        for space in [ColorSpace::Gamma, ColorSpace::Linear] {
            assert_like_reference(&format!("veiled-{name}-{space}"), veiled(space, behind));
        }
    }
}
