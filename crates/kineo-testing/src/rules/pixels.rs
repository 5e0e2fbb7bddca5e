//! Filtering, blending and fog.

use super::*;

/// Enlarged, shrunk, rotated or slanted, on a grid that doesn't divide its sheet.
pub fn no_texel_of_another_cell_ever_shows(renderer: &mut dyn Renderer) {
    // The middle cut-out is 16 texels wide, from 17.
    let is_middle = |texel| (17..33).contains(&texel);
    let image =
        Image::from_fn(
            Size::new(50, 50),
            |x, y| if is_middle(x) && is_middle(y) { GREEN } else { RED },
        );
    let camera = Camera { position: [0.0, 0.0, 30.0], ..Camera::default() };
    for (&filter, tiling) in Filter::ALL.iter().flat_map(|filter| [(filter, 1.0), (filter, 2.5)]) {
        let book = flipbook(
            image.clone(),
            Grid::new(3, 3),
            Material { filter, tiling: [tiling; 2], ..Material::default() },
        );
        for (side, rotation) in
            [(30.0, [0.0; 3]), (20.0, [0.0, 0.0, 30.0]), (3.0, [0.0; 3]), (90.0, [-70.0, 0.0, 9.0])]
        {
            let view = View::new(Size::new(96, 96), camera);
            let scene = scene_of(view, book.clone(), |sprite| Sprite {
                size: [side; 2],
                rotation,
                ..sprite
            });
            let picture = renderer.render(&scene, Rate::whole(30).time_of(4)).unwrap();
            let stray = picture.pixels().iter().find(|pixel| ![GREEN, CLEAR].contains(pixel));
            assert_eq!(
                (picture.pixel(48, 48), stray),
                (GREEN, None),
                "{filter}, tiled {tiling}, {side} wide"
            );
        }
    }
}

/// Colour under transparent texels doesn't reach the picture.
pub fn a_white_disc_has_no_dark_fringe(renderer: &mut dyn Renderer) {
    let is_inside = |x: u32, y: u32| (x as f32 - 3.5).hypot(y as f32 - 3.5) < 3.0;
    let disc = Image::from_fn(Size::new(8, 8), |x, y| if is_inside(x, y) { WHITE } else { CLEAR });
    for &color_space in ColorSpace::ALL {
        let book = flipbook(disc.clone(), Grid::new(1, 1), Material::default());
        let picture =
            still(renderer, &scene_of(View { color_space, ..square() }, book, |sprite| sprite));
        assert!(
            picture.pixels().iter().any(|pixel| (50..200).contains(&pixel[3])),
            "the edge is soft"
        );
        for &pixel in picture.pixels().iter().filter(|pixel| pixel[3] > 0) {
            assert_near(pixel, [255, 255, 255, pixel[3]]);
        }
    }
}

/// A pattern that repeats within the cell looks the same at a tile's edge as in its middle.
pub fn a_tiled_frame_has_no_seam(renderer: &mut dyn Renderer) {
    let stripes = |x: u32, _| [[WHITE, BLUE][x as usize / 4 % 2], RED][x as usize / 16];
    let material = Material { tiling: [4.0, 1.0], ..Material::default() };
    let book = flipbook(Image::from_fn(Size::new(32, 16), stripes), Grid::new(2, 1), material);
    for width in [256, 48, 24] {
        let view = View::flat(Size::new(width, 32));
        let scene =
            scene_of(view, book.clone(), |sprite| Sprite { size: [width as f32, 32.0], ..sprite });
        let (picture, period) = (still(renderer, &scene), width / 8);
        for x in period..width {
            assert_near(picture.pixel(x, 16), picture.pixel(x % period, 16));
        }
    }
}

/// Tiling and offset are in cells with v up, and the sheet repeats.
pub fn the_sheet_lies_past_a_cell_that_wraps_by_it(renderer: &mut dyn Renderer) {
    let mut drawn = |wrap, offset| {
        let book = flipbook(
            quarters(),
            Grid::new(2, 2),
            Material { wrap, tiling: [2.0; 2], offset, ..Material::default() },
        );
        corners(&still(renderer, &scene_of(square(), book, |sprite| sprite)))
    };
    assert_eq!(drawn(Wrap::Cell, [0.0, 0.0]), [RED; 4]);
    assert_eq!(drawn(Wrap::Sheet, [0.0, 0.0]), [BLUE, WHITE, RED, GREEN]);
    assert_eq!(drawn(Wrap::Sheet, [-1.0, -1.0]), [GREEN, RED, WHITE, BLUE]);
}

/// A checker of single texels is grey from level 1 on, which `linear` reads from a shrink of √2.
pub fn each_filter_reads_its_mip_level(renderer: &mut dyn Renderer) {
    let checker =
        Image::from_fn(Size::new(64, 64), |x, y| if (x + y) % 2 == 0 { WHITE } else { BLUE });
    let mut contrast = |filter, side: f32| {
        let book =
            flipbook(checker.clone(), Grid::new(1, 1), Material { filter, ..Material::default() });
        let picture = still(
            renderer,
            &scene_of(square(), book, |sprite| Sprite { size: [side; 2], ..sprite }),
        );
        picture.pixels().iter().map(|pixel| pixel[0].abs_diff(128)).max().unwrap()
    };
    let sharp = contrast(Filter::Linear, 46.0);
    assert!(sharp > 100 && contrast(Filter::Linear, 45.0) <= 1);
    assert!(contrast(Filter::Trilinear, 46.0).abs_diff(sharp / 2) < 8);
    assert_eq!(contrast(Filter::Nearest, 35.0), 128);
}

/// Half-covering white over grey and over nothing.
pub fn blends_and_colour_spaces_mix_as_stated(renderer: &mut dyn Renderer) {
    let mut drawn = |blend, color_space, background| {
        let material = Material { blend, tint: Color([1.0, 0.5, 0.0, 0.5]), ..Material::default() };
        let view = View { color_space, background: Color::from_bytes(background), ..square() };
        still(renderer, &scene_of(view, plain(WHITE, material), |sprite| sprite)).pixel(9, 9)
    };
    let grey = [100, 100, 100, 255];
    assert_near(drawn(Blend::Alpha, ColorSpace::Gamma, grey), [178, 114, 50, 255]);
    assert_near(drawn(Blend::Additive, ColorSpace::Gamma, grey), [228, 164, 100, 255]);
    assert_near(drawn(Blend::Alpha, ColorSpace::Linear, grey), [198, 115, 71, 255]);
    assert_near(drawn(Blend::Alpha, ColorSpace::Linear, CLEAR), [255, 128, 0, 128]);
    assert_near(drawn(Blend::Additive, ColorSpace::Gamma, CLEAR), [255, 128, 0, 128]);
}

/// At an eye depth of 5, in blue fog.
pub fn fog_keeps_its_share_of_colour(renderer: &mut dyn Renderer) {
    let mut drawn = |mode, blend, alpha| {
        let fog = Some(Fog { mode, color: Color::from_bytes(BLUE) });
        let book = plain([255, 0, 0, alpha], Material { blend, ..Material::default() });
        still(renderer, &scene_of(View { fog, ..square() }, book, |sprite| sprite)).pixel(9, 9)
    };
    let linear = FogMode::Linear { start: 4.0, end: 8.0 };
    assert_near(drawn(linear, Blend::Alpha, 128), [191, 0, 64, 128]);
    assert_near(drawn(FogMode::Exp { density: 0.1 }, Blend::Alpha, 255), [155, 0, 100, 255]);
    assert_near(drawn(FogMode::Exp2 { density: 0.1 }, Blend::Alpha, 255), [199, 0, 56, 255]);
    assert_near(drawn(linear, Blend::Additive, 255), [255, 0, 0, 191]);
}
