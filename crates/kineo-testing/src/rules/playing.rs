//! Which cell shows when.

use super::*;

/// Cells of 3×3 texels whose red is their column and whose green is their row.
fn numbered(grid: Grid) -> Flipbook {
    let size = Size::new(3 * grid.columns, 3 * grid.rows);
    flipbook(
        Image::from_fn(size, |x, y| [(x / 3) as u8, (y / 3) as u8, 0, 255]),
        grid,
        Material::default(),
    )
}

/// Float division picks a wrong cell on grids such as these.
pub fn every_grid_plays_in_reading_order(renderer: &mut dyn Renderer) {
    for (grid, stride) in [("3x3", 1), ("7x7", 1), ("8x6", 1), ("64x64", 63)] {
        let grid: Grid = grid.parse().unwrap();
        let scene = scene_of(square(), numbered(grid), |sprite| sprite);
        for frame in (0..=grid.cells()).step_by(stride) {
            let picture = renderer.render(&scene, Rate::whole(30).time_of(frame.into())).unwrap();
            let expected =
                [(frame % grid.columns) as u8, (frame / grid.columns % grid.rows) as u8, 0, 255];
            assert_eq!(corners(&picture), [expected; 4], "frame {frame} of {grid}");
        }
    }
}

/// A late explosion is hidden, starts at its first frame and holds its last; torches are out of step.
pub fn each_sprite_has_its_own_start(renderer: &mut dyn Renderer) {
    let once = Clip::new(ClipSettings { repeat: Repeat::Once, ..ClipSettings::of(0..4) }).unwrap();
    let mut scene = Scene::new(square()).unwrap();
    let id = scene.add_flipbook(numbered(Grid::new(8, 1)).with_clip("once", once).unwrap());
    let at = |x, y, delay| Sprite {
        delay: Time::from_millis(delay),
        ..Sprite::new(id, [x, y, 0.0], [16.0; 2])
    };
    scene.add(Sprite { clip: Some("once".into()), ..at(-8.0, 8.0, 1000) }).unwrap();
    scene.add(at(8.0, 8.0, 0)).unwrap();
    scene.add(at(-8.0, -8.0, 100)).unwrap();
    scene.add(Sprite { speed: 2.0, ..at(8.0, -8.0, 0) }).unwrap();

    let mut cells_at = |millis| {
        let picture = renderer.render(&scene, Time::from_millis(millis)).unwrap();
        corners(&picture).map(|[column, .., alpha]| (alpha > 0).then_some(column))
    };
    assert_eq!(cells_at(0), [None, Some(0), Some(5), Some(0)]);
    assert_eq!(cells_at(1000), [Some(0), Some(6), Some(3), Some(4)]);
    assert_eq!(cells_at(1200), [Some(3), Some(4), Some(1), Some(0)]);
}

/// Nothing grows coarse with uptime.
pub fn a_year_on_is_the_first_loop(renderer: &mut dyn Renderer) {
    let noise = Image::from_fn(Size::new(80, 48), |x, y| {
        [(x * 37) as u8, (y * 91) as u8, (x * y) as u8, 255]
    });
    let scene =
        scene_of(square(), flipbook(noise, Grid::new(5, 3), Material::default()), |sprite| sprite);
    let year = Time::from_millis(31_536_000_000);
    for ticks in [0, 11_999, 12_000, 179_999] {
        let [first, later] = [Time::ZERO, year]
            .map(|start| renderer.render(&scene, start + Time::from_ticks(ticks)));
        assert_eq!(first.unwrap(), later.unwrap(), "at tick {ticks}");
    }
}
