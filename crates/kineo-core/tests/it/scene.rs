use kineo_core::draw::{Viewpoint, back_to_front};
use kineo_core::*;
use proptest::prelude::*;

/// Six frames at 30 a second.
fn flipbook() -> Flipbook {
    let sheet = Sheet::new(Image::transparent(Size::new(3, 2)), Grid::new(3, 2)).unwrap();
    Flipbook::new(sheet, Material::default(), Clip::new(ClipSettings::of(0..6)).unwrap()).unwrap()
}

/// A scene with no sprites, and a sprite that it would take.
fn empty(camera: Camera) -> (Scene, Sprite) {
    let mut scene = Scene::new(View::new(Size::new(8, 8), camera)).unwrap();
    let sprite = Sprite::new(scene.add_flipbook(flipbook()), [0.0; 3], [1.0; 2]);
    (scene, sprite)
}

fn order_of(camera: Camera, positions: &[[f32; 3]]) -> Vec<u32> {
    let (mut scene, sprite) = empty(camera);
    for &position in positions {
        scene.add(Sprite { position, ..sprite.clone() }).unwrap();
    }
    back_to_front(scene.instances(), &Viewpoint::new(scene.view()))
}

#[test]
fn perspective_sorts_by_distance_and_orthographic_by_depth() {
    let positions = [[0.0, 0.0, 0.0], [9.0, 0.0, 1.0], [0.0, 0.0, -1.0], [-9.0, 0.0, 1.0]];
    assert_eq!(order_of(Camera::default(), &positions), [1, 3, 2, 0]);
    assert_eq!(order_of(Camera::orthographic(2.0), &positions), [2, 0, 1, 3]);
}

#[test]
fn it_lasts_until_the_last_first_cycle_ends() {
    let (mut scene, sprite) = empty(Camera::default());
    scene.add(Sprite { delay: Time::from_millis(500), ..sprite.clone() }).unwrap();
    assert_eq!(scene.duration(), Time::from_millis(700));
    scene.add(Sprite { speed: 0.25, ..sprite.clone() }).unwrap();
    scene.add(Sprite { speed: 0.0, ..sprite }).unwrap();
    assert_eq!(scene.duration(), Time::from_millis(800));
}

#[test]
fn a_refused_sprite_names_its_key_and_changes_nothing() {
    let (mut scene, sprite) = empty(Camera::default());
    let revision = scene.instances_revision();
    let mut key_of = |sprite| scene.add(sprite).unwrap_err().key.concat();
    assert_eq!(key_of(Sprite { position: [f32::NAN; 3], ..sprite.clone() }), "position");
    assert_eq!(key_of(Sprite { size: [f32::INFINITY; 2], ..sprite.clone() }), "size");
    assert_eq!(key_of(Sprite { speed: -1.0, ..sprite.clone() }), "speed");
    assert_eq!(key_of(Sprite { clip: Some("run".into()), ..sprite.clone() }), "clip");
    assert_eq!(key_of(Sprite { flipbook: FlipbookId(1), ..sprite }), "flipbook");
    assert_eq!((scene.sprites().len(), scene.instances_revision()), (0, revision));
}

#[test]
fn a_refused_view_names_its_key() {
    let key_of = |camera| Scene::new(View::new(Size::new(8, 8), camera)).unwrap_err().key.join(".");
    assert_eq!(key_of(Camera { look_at: [0.0, 0.0, 5.0], ..Camera::default() }), "camera.look_at");
    assert_eq!(key_of(Camera { near: 0.0, ..Camera::default() }), "camera.near");
    assert_eq!(key_of(Camera::orthographic(0.0)), "camera.height");
    let fog = Some(Fog { mode: FogMode::Linear { start: 2.0, end: 2.0 }, color: Color::BLACK });
    assert_eq!(
        Scene::new(View { fog, ..View::flat(Size::new(8, 8)) }).unwrap_err().key,
        ["fog", "end"]
    );
}

#[test]
fn sprites_follow_changes_to_their_flipbook_and_colour_space() {
    let (mut scene, sprite) = empty(Camera::default());
    let id = sprite.flipbook;
    scene.add(sprite.clone()).unwrap();
    scene.add(Sprite { tint: Color([0.5; 4]), ..sprite }).unwrap();
    scene.retain(|sprite| sprite.tint != Color::WHITE);

    let material = Material { tint: Color([1.0, 0.0, 1.0, 0.5]), ..Material::default() };
    let tinted =
        Flipbook::new(flipbook().sheet().clone(), material, flipbook().main_clip().clone());
    scene.set_flipbook(id, tinted.unwrap()).unwrap();
    assert_eq!(scene.instances()[0].tint, [0.5, 0.0, 0.5, 0.25]);

    scene.set_view(View { color_space: ColorSpace::Linear, ..*scene.view() }).unwrap();
    assert_eq!(Color(scene.instances()[0].tint).to_bytes(), [55, 0, 55, 64]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, ..crate::seeded() })]

    #[test]
    fn crowds_sort_stably(depths in prop::collection::vec(-300..300i16, 0..3000)) {
        let positions: Vec<_> = depths.iter().map(|&z| [0.0, 0.0, f32::from(z) / 7.0]).collect();
        let mut expected: Vec<u32> = (0..depths.len() as u32).collect();
        expected.sort_by_key(|&index| depths[index as usize]);
        prop_assert_eq!(order_of(Camera::orthographic(2.0), &positions), expected);
    }
}
