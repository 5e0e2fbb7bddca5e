//! Drawing into a pass that the caller owns.

use kineo_core::*;
use kineo_testing::assert_matches;
use kineo_wgpu::{DepthDirection, PictureRenderer, SpriteRenderer, Target};
use wgpu::TextureFormat::{Depth24Plus, Depth32Float, Rgba8Unorm, Rgba8UnormSrgb};

use crate::device::{DEVICE, Pass, QUEUE, encoder};
use crate::scenes::*;

/// Quads that cross and write depth.
fn crossing(color_space: ColorSpace) -> Scene {
    let material = Material { depth_write: true, ..Material::default() };
    let mut scene = crowd(flipbook(&small_sheet(), material), 12, 2.0);
    change_sprites(&mut scene, |index, sprite| sprite.rotation[1] = 50.0 * index as f32);
    change_view(&mut scene, |view| view.color_space = color_space);
    scene
}

fn sprite_renderer(target: Target) -> SpriteRenderer {
    SpriteRenderer::new(&DEVICE, &QUEUE, target)
}

/// The sprites of each scene in turn, in one pass over the first one's background.
fn sprites_on(target: Target, scenes: &[&Scene]) -> Image {
    let mut encoder = encoder();
    let prepared = |scene: &&Scene| {
        let mut renderer = sprite_renderer(target);
        renderer.prepare(&mut encoder, scene, Time::ZERO).unwrap();
        renderer
    };
    let renderers: Vec<_> = scenes.iter().map(prepared).collect();
    let View { size, background, .. } = *scenes[0].view();
    Pass { target, size, background }
        .run(encoder, |pass| renderers.iter().for_each(|each| each.draw(pass)))
}

#[test]
fn sprites_draw_in_either_colour_space_and_depth_direction() {
    for (space, color) in [(ColorSpace::Gamma, Rgba8Unorm), (ColorSpace::Linear, Rgba8UnormSrgb)] {
        for (depth, depth_direction) in
            [(Depth24Plus, DepthDirection::Standard), (Depth32Float, DepthDirection::Reversed)]
        {
            let target = Target { depth: Some(depth), depth_direction, ..Target::new(color) };
            let scene = crossing(space);
            assert_matches(
                &format!("gpu-{space}-{depth:?}"),
                &sprites_on(target, &[&scene]),
                &expected(&scene),
            );
        }
    }
}

#[test]
fn depth_that_is_already_in_the_pass_hides_sprites() {
    let mut wall = crowd(
        flipbook(&small_sheet(), Material { depth_write: true, ..Material::default() }),
        1,
        99.0,
    );
    change_sprites(&mut wall, |_, sprite| sprite.position = [0.0; 3]);
    let mut sprites = crowd(flipbook(&small_sheet(), Material::default()), 20, 1.0);
    let target = Target { depth: Some(Depth32Float), ..Target::new(Rgba8Unorm) };
    let all = sprites_on(target, &[&wall, &sprites]);
    sprites.retain(|sprite| sprite.position[2] > 0.0);
    assert_eq!(all, sprites_on(target, &[&wall, &sprites]));
    assert_ne!(all, sprites_on(target, &[&wall]));
}

#[test]
fn multisampling_changes_nothing_but_the_edges_of_quads() {
    let dot =
        Image::from_fn(Size::new(16, 16), |x, y| [255 * u8::from(x / 4 == 1 && y / 4 == 2); 4]);
    let scene = crowd(
        flipbook(&Sheet::new(dot, Grid::new(1, 1)).unwrap().into(), Material::default()),
        40,
        1.0,
    );
    let drawn = sprites_on(Target { samples: 4, ..Target::new(Rgba8Unorm) }, &[&scene]);
    assert_matches("gpu-multisampled", &drawn, &expected(&scene));
}

#[test]
fn a_target_that_would_draw_sprites_wrongly_is_refused() {
    let refusal = |color, space| {
        let result = sprite_renderer(Target::new(color)).prepare(
            &mut encoder(),
            &crossing(space),
            Time::ZERO,
        );
        result.unwrap_err().to_string()
    };
    assert_eq!(
        refusal(Rgba8Unorm, ColorSpace::Linear),
        "color_space: a Rgba8Unorm target can't blend in linear space; set it to \"gamma\", or use PictureRenderer"
    );
    assert!(refusal(Rgba8UnormSrgb, ColorSpace::Gamma).starts_with("color_space: "));
    assert!(refusal(Rgba8Unorm, ColorSpace::Gamma).starts_with("depth_write: "));
}

/// As in egui, which sets the viewport to a panel of its window.
#[test]
fn a_picture_fills_the_viewport_of_any_target_in_either_colour_space() {
    let targets = [
        Target::new(Rgba8Unorm),
        Target { depth: Some(Depth24Plus), samples: 4, ..Target::new(Rgba8UnormSrgb) },
    ];
    for target in targets {
        let mut renderer = PictureRenderer::new(&DEVICE, &QUEUE, target);
        for &space in ColorSpace::ALL {
            let (scene, mut encoder) = (crossing(space), encoder());
            renderer.prepare(&mut encoder, &scene, Time::ZERO).unwrap();
            let window = Pass { target, size: Size::new(200, 150), background: Color::WHITE };
            let drawn = window.run(encoder, |pass| {
                pass.set_viewport(31.0, 20.0, 128.0, 96.0, 0.0, 1.0);
                renderer.draw(pass);
            });
            let name = format!("gpu-panel-{space}-{:?}", target.color);
            assert_matches(&name, &drawn.crop([31, 20], scene.view().size), &expected(&scene));
            assert_eq!([drawn.pixel(30, 20), drawn.pixel(159, 116)], [[255; 4]; 2]);
        }
    }
}

#[test]
fn a_translucent_picture_is_blended_over_the_target() {
    let view = View { background: Color([1.0, 0.0, 0.0, 0.2]), ..View::flat(Size::new(4, 4)) };
    let (target, mut encoder) = (Target::new(Rgba8Unorm), encoder());
    let mut renderer = PictureRenderer::new(&DEVICE, &QUEUE, target);
    renderer.prepare(&mut encoder, &Scene::new(view).unwrap(), Time::ZERO).unwrap();
    let window = Pass { target, size: view.size, background: Color([0.0, 0.0, 1.0, 1.0]) };
    let drawn = window.run(encoder, |pass| renderer.draw(pass));
    assert_matches("gpu-translucent", &drawn, &Image::from_fn(view.size, |_, _| [51, 0, 204, 255]));
}

/// egui keeps a callback's resources in a map that asks for this.
const _: fn() = || {
    fn is_shared<T: Send + Sync + 'static>() {}
    is_shared::<(SpriteRenderer, PictureRenderer)>();
};
