//! Scenes that several tests draw.

use std::sync::Arc;

use fastrand::Rng;
use kineo_core::*;

/// A sheet of `size` in which each cell has a colour of its own, with a ramp of alpha across it.
pub(crate) fn sheet(size: Size, grid: Grid) -> Arc<Sheet> {
    let (width, height) = (size.width / grid.columns, size.height / grid.rows);
    let image = Image::from_fn(size, |x, y| {
        let cell = y / height * grid.columns + x / width;
        [
            (cell * 97) as u8,
            (cell * 13 + 200) as u8,
            (y % height * 255 / height) as u8,
            (100 + x % width * 155 / width) as u8,
        ]
    });
    Arc::new(Sheet::new(image, grid).unwrap())
}

pub(crate) fn small_sheet() -> Arc<Sheet> {
    sheet(Size::new(64, 32), Grid::new(4, 2))
}

/// A loop of every cell.
pub(crate) fn flipbook(sheet: &Arc<Sheet>, material: Material) -> Flipbook {
    let clip = Clip::new(ClipSettings::of(0..sheet.grid().cells())).unwrap();
    Flipbook::new(sheet.clone(), material, clip).unwrap()
}

/// `count` sprites with sides of `side`, turned about z and strewn through a cube 4 units wide.
pub(crate) fn crowd(flipbook: Flipbook, count: usize, side: f32) -> Scene {
    let background = Color([0.2, 0.4, 0.6, 1.0]);
    let mut scene =
        Scene::new(View { background, ..View::new(Size::new(128, 96), Camera::default()) })
            .unwrap();
    let (id, mut rng) = (scene.add_flipbook(flipbook), Rng::with_seed(7));
    for _ in 0..count {
        let sprite = Sprite::new(id, [(); 3].map(|()| 4.0 * rng.f32() - 2.0), [side; 2]);
        let (rotation, delay) = ([0.0, 0.0, 360.0 * rng.f32()], Time::from_millis(rng.i64(0..999)));
        scene.add(Sprite { rotation, delay, ..sprite }).unwrap();
    }
    scene
}

pub(crate) fn change_view(scene: &mut Scene, change: impl FnOnce(&mut View)) {
    let mut view = *scene.view();
    change(&mut view);
    scene.set_view(view).unwrap();
}

pub(crate) fn change_sprites(scene: &mut Scene, mut change: impl FnMut(usize, &mut Sprite)) {
    for (index, mut sprite) in scene.sprites().to_vec().into_iter().enumerate() {
        change(index, &mut sprite);
        scene.set(index, sprite).unwrap();
    }
}

pub(crate) fn expected(scene: &Scene) -> Image {
    ReferenceRenderer.render(scene, Time::ZERO).unwrap()
}

#[track_caller]
pub(crate) fn assert_draws(name: &str, renderer: &mut dyn Renderer, scene: &Scene) {
    let drawn = renderer.render(scene, Time::ZERO).unwrap();
    kineo_testing::assert_matches(&format!("gpu-{name}"), &drawn, &expected(scene));
}
