use kineo_core::{Grid, Image, Size};
use kineo_detect::detect;

use crate::drawn::*;

#[track_caller]
fn assert_found(image: &Image, grid: Grid) {
    let found = detect(image, "");
    assert!(found.best.grid == grid && found.is_confident(), "not sure of {grid:?}: {found:?}");
}

#[test]
fn each_kind_of_frame_on_each_kind_of_grid_is_found_or_else_left_in_doubt() {
    let dividing =
        [("512", "8x8"), ("384x144", "8x3"), ("704x64", "11x1"), ("48x288", "1x6"), ("256", "2x2")];
    let fractional = [("512", "5x5"), ("512", "7x3"), ("512", "6x6")];
    let mut sureness = Vec::new();
    for frame in [smoke, fire, video, walker] as [Frame; 4] {
        for (size, grid) in dividing.iter().chain(&fractional) {
            let grid = grid.parse().unwrap();
            let found = detect(&sheet(size, grid, frame), "");
            assert!(found.best.grid == grid || !found.is_confident(), "{grid}: {found:?}");
            sureness.push(found.is_confident());
        }
    }
    let sure = sureness.iter().filter(|&&is_sure| is_sure).count();
    // The seams between this video's columns are faint, so it is often in doubt.
    assert!(4 * sure > 3 * sureness.len(), "{sureness:?}");
}

#[test]
fn rows_may_be_ragged_and_the_end_empty() {
    let grid = Grid::new(8, 6);
    let lengths = [4, 8, 6, 2, 5, 0];
    assert_found(
        &ragged_sheet("256x192", grid, walker, |[column, row]| column < lengths[row as usize]),
        grid,
    );
    assert_found(
        &ragged_sheet("640x360", grid, video, |[column, row]| row * 8 + column < 19),
        grid,
    );
}

#[test]
fn margin_and_spacing_are_measured() {
    for (size, margin, spacing) in [("334x202", 3, 2), ("336x200", 0, 4), ("326x196", 1, 1)] {
        let grid = Grid { margin: [margin; 2], spacing: [spacing; 2], ..Grid::new(5, 3) };
        assert_found(&sheet(size, grid, video), grid);
    }
}

#[test]
fn spaced_figures_on_clear_ground_do_not_drift() {
    let grid = Grid { spacing: [4; 2], ..Grid::new(6, 4) };
    assert_found(&sheet("212x140", grid, walker), grid);
}

#[test]
fn a_figure_that_travels_is_not_taken_for_spacing() {
    let travelling: Frame = |[x, y], time| walker([x + 0.15 - 0.3 * time, y], time);
    assert_found(&sheet("288x48", Grid::new(6, 1), travelling), Grid::new(6, 1));
}

#[test]
fn a_picture_that_is_no_sheet_is_one_cell() {
    for frame in [smoke, fire, video, walker] as [Frame; 4] {
        assert_found(&sheet("256", Grid::new(1, 1), frame), Grid::new(1, 1));
    }
    assert_found(&Image::transparent(Size::new(64, 64)), Grid::new(1, 1));
}

#[test]
fn any_image_gets_a_grid_that_fits_and_ranked_probabilities() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let [width, height] = [(); 2].map(|()| [rng.u32(1..5), rng.u32(1..90)][rng.usize(..2)]);
        let (block, palette) =
            (rng.u32(1..9), [(); 4].map(|()| (rng.u32(..) >> (8 * rng.u32(..2))).to_le_bytes()));
        let image = Image::from_fn(Size::new(width, height), |x, y| {
            palette[(x / block * 7 + y / block * y) as usize % 4]
        });
        let found = detect(&image, &format!("{}x{}", rng.u32(..20), rng.u32(..20)));
        let guesses: Vec<_> = [found.best].into_iter().chain(found.runners_up).collect();
        assert!(guesses.is_sorted_by(|a, b| a.probability >= b.probability), "{guesses:?}");
        assert!(guesses.iter().map(|guess| guess.probability).sum::<f32>() <= 1.001, "{guesses:?}");
        for guess in guesses {
            assert!(
                kineo_core::Sheet::new(image.clone(), guess.grid).is_ok(),
                "{guess:?} on {image:?}"
            );
        }
    }
}

#[test]
fn a_few_cells_that_do_not_divide_the_image_are_in_doubt() {
    let found = detect(&sheet("257x64", Grid::new(4, 1), walker), "");
    assert!(found.best.grid == Grid::new(4, 1) && !found.is_confident(), "{found:?}");
}

#[test]
fn a_tiles_border_is_part_of_it() {
    let bordered = Grid { margin: [2; 2], spacing: [4; 2], ..Grid::new(1, 6) };
    assert_eq!(detect(&sheet("64x384", bordered, video), "").best.grid, Grid::new(1, 6));
}
