use kineo_core::{Alpha, ColorSpace, Grid, Image, Sheet, Size};
use proptest::prelude::*;

fn blank(width: u32, height: u32, grid: Grid) -> kineo_core::Result<Sheet> {
    Sheet::new(Image::transparent(Size::new(width, height)), grid)
}

fn one_cell(width: u32, height: u32, texel: impl FnMut(u32, u32) -> [u8; 4]) -> Sheet {
    Sheet::new(Image::from_fn(Size::new(width, height), texel), Grid::new(1, 1)).unwrap()
}

#[test]
fn a_motion_sheet_scales_its_margin_and_spacing() {
    let grid = Grid { margin: [4, 1], spacing: [8, 0], ..Grid::new(2, 1) };
    let colors = Sheet::new(Image::transparent(Size::new(48, 18)), grid).unwrap();
    let cut = |width, height| {
        kineo_core::Motion::new(Image::transparent(Size::new(width, height)), &colors, 0.1)
    };
    let half = cut(24, 9).unwrap();
    assert_eq!(half.sheet().cell_size(), Size::new(8, 8));
    assert_eq!((half.sheet().cell_origin(1), half.sheet().cell_shift(1)), ([14, 1], [0.0, -0.5]));
    assert!(cut(25, 25).is_err() && cut(2, 1).is_err());
}

#[test]
fn fractional_cells_have_one_size_and_do_not_drift() {
    let sheet = blank(1024, 6, Grid::new(5, 4)).unwrap();
    assert_eq!(sheet.cell_size(), Size::new(204, 1));
    assert_eq!([0, 1, 2, 3, 4].map(|cell| sheet.cell_origin(cell)[0]), [0, 205, 410, 614, 819]);
    assert_eq!([0, 5, 10, 15].map(|cell| sheet.cell_origin(cell)[1]), [0, 2, 3, 5], "halves go up");
    assert_eq!(sheet.cell_shift(6), [-0.2, -0.5]);
}

#[test]
fn margin_and_spacing_are_left_out() {
    let sheet = blank(38, 23, Grid { margin: [2, 1], spacing: [2, 1], ..Grid::new(3, 2) }).unwrap();
    assert_eq!((sheet.cell_size(), sheet.cell_origin(5)), (Size::new(10, 10), [26, 12]));
}

#[test]
fn a_cut_that_leaves_no_texels_names_its_cause() {
    let key_of = |grid| blank(16, 16, grid).unwrap_err().key.concat();
    assert_eq!(key_of(Grid::new(0, 4)), "grid");
    assert_eq!(key_of(Grid::new(17, 1)), "grid");
    assert_eq!(key_of(Grid { margin: [u32::MAX, 0], ..Grid::new(2, 2) }), "margin");
    assert_eq!(key_of(Grid { spacing: [0, 15], ..Grid::new(2, 2) }), "spacing");
}

#[test]
fn only_trailing_empty_cells_are_unused() {
    let used = |cells: [[u8; 4]; 4], alpha| {
        let image = Image::from_fn(Size::new(2, 2), |x, y| cells[(2 * y + x) as usize]);
        Sheet::new(image, Grid::new(2, 2)).unwrap().with_alpha(alpha).used_cells()
    };
    let (red, clear, black) = ([255, 0, 0, 255], [9, 9, 9, 0], [2, 0, 1, 255]);
    assert_eq!(used([red, clear, red, clear], Alpha::Straight), 3);
    assert_eq!(used([red, red, black, black], Alpha::Straight), 2);
    assert_eq!(used([red, clear, black, black], Alpha::Straight), 4, "black shows on clear ground");
    assert_eq!(used([red, red, clear, [0; 4]], Alpha::Premultiplied), 3, "a glow has no alpha");
    assert_eq!(used([clear; 4], Alpha::Straight), 1);
}

#[test]
fn a_checker_halves_to_the_mean_of_its_colour_space() {
    let checker = one_cell(2, 2, |x, y| if x == y { [255; 4] } else { [0, 0, 0, 255] });
    let halved = |space| checker.mips(0, space).last().unwrap().pixel(0, 0);
    assert_eq!(halved(ColorSpace::Gamma), [128, 128, 128, 255]);
    assert_eq!(halved(ColorSpace::Linear), [188, 188, 188, 255]);
}

#[test]
fn every_colour_and_alpha_premultiplies_to_the_nearest_byte() {
    let sheet = one_cell(256, 256, |color, alpha| [color as u8, color as u8, 255, alpha as u8]);
    let expected = Image::from_fn(Size::new(256, 256), |color, alpha| {
        let product = (color as f32 * alpha as f32 / 255.0).round() as u8;
        [product, product, alpha as u8, alpha as u8]
    });
    assert_eq!(sheet.mips(0, ColorSpace::Gamma).next(), Some(expected));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn cut_outs_lie_inside_the_image_and_apart(
        count in 1..40u32, spare in 0..300u32, margin in 0..4u32, spacing in 0..4u32,
    ) {
        let width = count + spare + 2 * margin + (count - 1) * spacing;
        let sheet = blank(width, 1, Grid { margin: [margin, 0], spacing: [spacing, 0], ..Grid::new(count, 1) }).unwrap();
        let mut free_from = margin;
        for cell in 0..count {
            prop_assert!(sheet.cell_origin(cell)[0] >= free_from);
            free_from = sheet.cell_origin(cell)[0] + sheet.cell_size().width + spacing;
        }
        prop_assert!(free_from - spacing + margin <= width);
    }

    #[test]
    fn every_mip_level_keeps_the_mean(width in 1..40u32, height in 1..40u32, stripe in 1..5u32) {
        let sheet = one_cell(width, height, |x, y| [0, 0, 0, if (x + y) % 5 < stripe { 255 } else { 0 }]);
        let mean = |image: &Image| {
            image.pixels().iter().map(|texel| f32::from(texel[3])).sum::<f32>() / image.size().area() as f32
        };
        for (level, mip) in (0..).zip(sheet.mips(0, ColorSpace::Gamma)) {
            prop_assert_eq!(mip.size(), sheet.mip_size(level));
            let rounding = 0.5 * level as f32;
            prop_assert!((mean(&mip) - mean(sheet.image())).abs() <= rounding);
        }
    }
}
