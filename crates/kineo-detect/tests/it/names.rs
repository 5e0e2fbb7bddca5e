use kineo_core::{Grid, Image, Size};
use kineo_detect::detect;

use crate::drawn::*;

/// The grid, whether the name gave it, and what a contradicted name said.
fn read(image: &Image, name: &str) -> (String, bool, Option<String>) {
    let found = detect(image, name);
    assert!(found.is_confident(), "{name}: {found:?}");
    (
        found.best.grid.to_string(),
        found.best.is_named,
        found.contradicted_name.map(|grid| grid.to_string()),
    )
}

#[test]
fn a_name_may_give_the_grid_or_a_cells_size() {
    let mummy = sheet("185x180", Grid::new(5, 4), walker);
    for name in ["mummy37x45", "mummy_5x4", "Mummy 5 X 4", "木乃伊5×4", "mummy_185x180_5x4"] {
        assert_eq!(read(&mummy, name), ("5x4".into(), true, None), "{name}");
    }
    for name in ["mummy_185x180", "mummy@2x 01", "box0x3", "x"] {
        assert_eq!(read(&mummy, name), ("5x4".into(), false, None), "{name}");
    }
}

#[test]
fn a_name_that_the_pixels_deny_is_overruled() {
    let bird = sheet("256", Grid::new(2, 2), walker);
    assert_eq!(read(&bird, "Bird_4x4"), ("2x2".into(), false, Some("4x4".into())));
    let flame = sheet("512x256", Grid::new(8, 4), fire);
    assert_eq!(read(&flame, "flame_4x8"), ("8x4".into(), false, Some("4x8".into())));
}

#[test]
fn a_name_decides_where_the_pixels_say_nothing() {
    assert_eq!(
        read(&Image::transparent(Size::new(64, 32)), "blank_4x2"),
        ("4x2".into(), true, None)
    );
}
