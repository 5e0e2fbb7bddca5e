//! Crowds that are blended in compute shaders look as the rasteriser and the reference draw them.

use kineo_core::*;
use kineo_testing::assert_matches;
use kineo_wgpu::{SpriteRenderer, Target};

use crate::device::{DEVICE, Pass, QUEUE, encoder};
use crate::scenes::{flipbook, small_sheet};

/// Sprites of `side` pixels with all blends and filters, spread over `reach` and past the edges.
fn swarm(count: usize, side: f32, reach: f32) -> Scene {
    let size = Size::new(150, 107);
    let mut scene =
        Scene::new(View { background: Color([0.2, 0.3, 0.1, 1.0]), ..View::flat(size) }).unwrap();
    let (sheet, plain) = (small_sheet(), Material::default());
    let looks = [
        plain,
        Material { blend: Blend::Additive, tint: Color([0.2; 4]), ..plain },
        Material { filter: Filter::Nearest, ..plain },
    ];
    let ids = looks.map(|material| scene.add_flipbook(flipbook(&sheet, material)));
    let mut random = fastrand::Rng::with_seed(5);
    for index in 0..count {
        let position = [reach, reach, 12.0].map(|reach| (random.f32() - 0.5) * reach);
        let sprite = Sprite::new(
            ids[index % 3],
            position,
            [side; 2].map(|side| side * (0.5 + random.f32())),
        );
        let (rotation, delay) =
            ([0.0, 0.0, 360.0 * random.f32()], Time::from_millis(random.i64(0..999)));
        scene.add(Sprite { rotation, delay, ..sprite }).unwrap();
    }
    scene
}

#[test]
fn a_crowd_is_drawn_in_order_whether_or_not_its_tiles_can_hold_it() {
    let mut in_fog = swarm(900, 8.0, 170.0);
    let camera = Camera { position: [0.0, 0.0, 90.0], far: 94.0, ..Camera::default() };
    let fog = Some(Fog { mode: FogMode::Linear { start: 80.0, end: 100.0 }, color: Color::WHITE });
    in_fog.set_view(View { camera, fog, ..*in_fog.view() }).unwrap();
    let mut slanted = swarm(300, 8.0, 170.0);
    slanted
        .set(
            0,
            Sprite {
                rotation: [60.0, 0.0, 0.0],
                position: [0.0, 0.0, 4.9],
                ..slanted.sprites()[0].clone()
            },
        )
        .unwrap();
    let scenes = [
        ("small", swarm(3000, 8.0, 170.0)),
        ("piled", swarm(2500, 4.0, 3.0)),
        ("large", swarm(9, 90.0, 100.0)),
        ("small again", swarm(900, 3.0, 170.0)),
        ("in fog", in_fog),
        ("slanted", slanted),
    ];
    let target = Target::new(wgpu::TextureFormat::Rgba8Unorm);
    let mut renderer = SpriteRenderer::new(&DEVICE, &QUEUE, target);
    renderer.set_crowd(1);
    for (name, scene) in scenes {
        let (mut encoder, View { size, background, .. }, time) =
            (encoder(), *scene.view(), Time::from_millis(1234));
        renderer.prepare(&mut encoder, &scene, time).unwrap();
        let drawn = Pass { target, size, background }.run(encoder, |pass| renderer.draw(pass));
        assert_matches(name, &drawn, &ReferenceRenderer.render(&scene, time).unwrap());
    }
}
