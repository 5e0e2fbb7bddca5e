//! Sheets of extreme shapes and sizes.

use kineo_core::*;

use crate::device::headless;
use crate::scenes::*;

/// Draws the first, a middle and the last cell, each at its own size.
fn assert_plays(size: Size, grid: Grid) {
    let mut scene = crowd(flipbook(&sheet(size, grid), Material::default()), 3, 1.0);
    change_sprites(&mut scene, |index, sprite| {
        let cell = (grid.cells() - 1) as usize * index / 2;
        sprite.delay = Time::ZERO - Rate::whole(30).time_of(cell as u64);
        sprite.size = [[0.5, 1.5, 3.0][index]; 2];
    });
    assert_draws(&format!("{size}-{grid}"), &mut headless(), &scene);
}

#[test]
fn a_sheet_may_have_4096_cells() {
    assert_plays(Size::new(1024, 1024), Grid::new(64, 64));
}

#[test]
fn a_strip_may_be_longer_than_any_texture() {
    assert_plays(Size::new(60_000, 30), Grid::new(2000, 1));
    assert_plays(Size::new(20, 40_000), Grid::new(1, 500));
}

#[test]
fn a_sheet_may_be_8192_a_side() {
    assert_plays(Size::new(8192, 8192), Grid::new(8, 8));
}

#[test]
fn sheets_of_any_shapes_share_one_atlas() {
    let mut scene = crowd(flipbook(&small_sheet(), Material::default()), 24, 1.2);
    for (width, height) in [(900, 2), (3, 700), (301, 299)] {
        scene.add_flipbook(flipbook(
            &sheet(Size::new(width, height), Grid::new(3, 2)),
            Material::default(),
        ));
    }
    change_sprites(&mut scene, |index, sprite| sprite.flipbook = FlipbookId(index as u32 % 4));
    assert_draws("shapes", &mut headless(), &scene);
}
