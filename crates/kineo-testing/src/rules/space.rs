//! Where quads lie, and what hides them.

use super::*;

fn pixel_art(material: Material) -> Flipbook {
    flipbook(quarters(), Grid::new(1, 1), Material { filter: Filter::Nearest, ..material })
}

/// A [`square`] seen from `position`.
fn seen_from(position: [f32; 3]) -> View {
    View { camera: Camera { position, ..square().camera }, ..square() }
}

/// Each turn is counter-clockwise about an axis of the world.
pub fn rotation_is_about_z_then_x_then_y(renderer: &mut dyn Renderer) {
    let mut drawn = |eye, rotation| {
        let scene = scene_of(seen_from(eye), pixel_art(Material::default()), |sprite| Sprite {
            rotation,
            ..sprite
        });
        corners(&still(renderer, &scene))
    };
    assert_eq!(drawn([0.0, 0.0, 50.0], [0.0, 0.0, 90.0]), [GREEN, WHITE, RED, BLUE]);
    assert_eq!(drawn([50.0, 0.0, 0.0], [0.0, 90.0, 0.0]), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(drawn([0.0, 50.0, 0.0], [-90.0, 0.0, 0.0]), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(drawn([0.0, 50.0, 0.0], [-90.0, 90.0, 90.0]), [WHITE, BLUE, GREEN, RED]);
}

/// In cell units, with v up.
pub fn the_pivot_is_at_the_position(renderer: &mut dyn Renderer) {
    let book = pixel_art(Material { pivot: [0.0, 0.0], ..Material::default() });
    let picture = still(renderer, &scene_of(square(), book, |sprite| sprite));
    assert_eq!(corners(&picture), [CLEAR, BLUE, CLEAR, CLEAR]);
}

/// Mirroring by a negative size leaves the front where it was.
pub fn only_the_back_of_a_one_sided_quad_is_culled(renderer: &mut dyn Renderer) {
    let mut drawn = |two_sided, z, width| {
        let book = pixel_art(Material { two_sided, ..Material::default() });
        let scene = scene_of(seen_from([0.0, 0.0, z]), book, |sprite| Sprite {
            size: [width, 32.0],
            ..sprite
        });
        corners(&still(renderer, &scene))
    };
    assert_eq!(drawn(false, 5.0, 32.0), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(drawn(false, -5.0, 32.0), [CLEAR; 4]);
    assert_eq!(drawn(true, -5.0, 32.0), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(drawn(false, 5.0, -32.0), [GREEN, RED, WHITE, BLUE]);
}

/// Seen from the side and 60° above, an upright one has half its height.
pub fn billboards_face_the_camera(renderer: &mut dyn Renderer) {
    let view = seen_from([-50.0, 50.0 * 3f32.sqrt(), 0.0]);
    for (billboard, pixels) in
        [(Billboard::None, 0), (Billboard::Camera, 1024), (Billboard::Upright, 512)]
    {
        let book = pixel_art(Material { two_sided: false, ..Material::default() });
        let picture =
            still(renderer, &scene_of(view, book, |sprite| Sprite { billboard, ..sprite }));
        assert_eq!(
            picture.pixels().iter().filter(|&&pixel| pixel != CLEAR).count(),
            pixels,
            "{billboard}"
        );
        assert_eq!(picture.pixel(8, 12), if pixels == 0 { CLEAR } else { RED }, "{billboard}");
    }
}

/// A clear quad hides the half of a crossing one that is behind it, and none of one in its plane.
pub fn clear_texels_write_depth_and_level_quads_still_draw(renderer: &mut dyn Renderer) {
    let mut drawn = |second: &dyn Fn(Sprite) -> Sprite| {
        let mask = plain(CLEAR, Material { depth_write: true, ..Material::default() });
        let first = |sprite| Sprite { size: [90.0; 2], rotation: [0.0, 30.0, 0.0], ..sprite };
        let mut scene = scene_of(seen_from([0.0, 0.0, 50.0]), mask, first);
        let red = scene.add_flipbook(plain(RED, Material::default()));
        scene.add(second(Sprite::new(red, [0.0; 3], [70.0; 2]))).unwrap();
        still(renderer, &scene)
    };
    assert_eq!(corners(&drawn(&|sprite| sprite)), [CLEAR, RED, CLEAR, RED]);
    let level = drawn(&|sprite| Sprite { rotation: [0.0, 30.0, 17.0], ..sprite });
    assert!(level.pixels().iter().all(|&pixel| pixel == RED));
}

/// Their edges run through pixel centres.
pub fn quads_that_share_an_edge_cover_each_pixel_once(renderer: &mut dyn Renderer) {
    let mut scene = Scene::new(square()).unwrap();
    let id = scene.add_flipbook(plain([255, 255, 255, 100], Material::default()));
    for tile in 0..49 {
        let [x, y] = [tile % 7, tile / 7].map(|index| (index - 3) as f32 * 7.0);
        scene
            .add(Sprite {
                rotation: [0.0, 0.0, 90.0 * tile as f32],
                ..Sprite::new(id, [x, y, 0.0], [7.0; 2])
            })
            .unwrap();
    }
    for &pixel in still(renderer, &scene).pixels() {
        assert_near(pixel, [255, 255, 255, 100]);
    }
}
