//! Only what has changed is uploaded, and all that has changed is drawn.

use kineo_core::*;
use kineo_wgpu::{PictureRenderer, Prepared, Target};

use crate::device::{DEVICE, QUEUE, encoder, headless};
use crate::scenes::*;

/// The one record of time, camera and fog.
const SMALL_UPLOAD: usize = size_of::<gpu::Globals>();

/// A function that prepares frames with one renderer.
fn preparer() -> impl FnMut(&Scene, Time) -> Prepared {
    let target = Target::new(wgpu::TextureFormat::Rgba8Unorm);
    let mut renderer = PictureRenderer::new(&DEVICE, &QUEUE, target);
    move |scene, time| renderer.prepare(&mut encoder(), scene, time).unwrap()
}

fn plain_crowd(count: usize) -> Scene {
    crowd(flipbook(&small_sheet(), Material::default()), count, 0.5)
}

#[test]
fn a_new_time_costs_one_small_upload_however_many_sprites() {
    let mut prepare = preparer();
    for count in [1, 50_000] {
        let scene = plain_crowd(count);
        assert!(prepare(&scene, Time::ZERO).uploaded_bytes > 96 * count);
        for time in [Time::from_millis(16), Time::MAX, Time::ZERO] {
            assert_eq!(prepare(&scene, time).uploaded_bytes, 240);
        }
    }
}

#[test]
fn a_camera_move_uploads_only_the_order() {
    let (mut prepare, mut scene) = (preparer(), plain_crowd(1000));
    prepare(&scene, Time::ZERO);
    change_view(&mut scene, |view| view.camera.position = [5.0, 0.0, 0.0]);
    assert_eq!(prepare(&scene, Time::ZERO).uploaded_bytes, SMALL_UPLOAD + 4 * 1000);
}

#[test]
fn another_flipbook_on_the_same_sheet_uploads_no_texels() {
    let sheet = sheet(Size::new(512, 512), Grid::new(2, 2));
    let (mut prepare, mut scene) =
        (preparer(), crowd(flipbook(&sheet, Material::default()), 1, 1.0));
    assert!(prepare(&scene, Time::ZERO).uploaded_bytes > sheet.image().bytes().len());
    scene
        .add_flipbook(flipbook(&sheet, Material { blend: Blend::Additive, ..Material::default() }));
    assert!(prepare(&scene, Time::ZERO).uploaded_bytes < 1000);
}

#[test]
fn pixel_art_gets_no_mips() {
    let sheet = sheet(Size::new(512, 512), Grid::new(2, 2));
    let scene = crowd(
        flipbook(&sheet, Material { filter: Filter::Nearest, ..Material::default() }),
        1,
        1.0,
    );
    assert!(preparer()(&scene, Time::ZERO).uploaded_bytes < sheet.image().bytes().len() + 1000);
}

#[test]
fn depth_writing_sprites_that_hide_nothing_are_one_batch() {
    let material = Material { depth_write: true, ..Material::default() };
    let mut scene = crowd(flipbook(&small_sheet(), material), 1000, 0.5);
    change_view(&mut scene, |view| view.camera = Camera::orthographic(5.0));
    assert_eq!(preparer()(&scene, Time::ZERO).batches, 1);
}

#[test]
fn each_kind_of_change_is_drawn() {
    let (mut renderer, mut scene) = (headless(), plain_crowd(30));
    type Change = fn(&mut Scene);
    let changes: [(&str, Change); 8] = [
        ("none", |_| ()),
        ("camera", |scene| change_view(scene, |view| view.camera.position = [1.0, 1.0, -5.0])),
        ("size", |scene| change_view(scene, |view| view.size = Size::new(201, 77))),
        ("space", |scene| change_view(scene, |view| view.color_space = ColorSpace::Linear)),
        ("sprites", |scene| change_sprites(scene, |_, sprite| sprite.size[0] *= 2.0)),
        ("flipbook", |scene| {
            let material = Material { depth_write: true, tiling: [2.0; 2], ..Material::default() };
            let book = flipbook(&sheet(Size::new(90, 90), Grid::new(3, 3)), material);
            scene.set_flipbook(FlipbookId(0), book).unwrap();
        }),
        ("fewer", |scene| scene.retain(|sprite| sprite.position[0] > 0.0)),
        ("empty", |scene| scene.retain(|_| false)),
    ];
    for (name, change) in changes {
        change(&mut scene);
        assert_draws(&format!("change-{name}"), &mut renderer, &scene);
    }
}
