//! What is guessed for an image with no flipbook file.

use kineo::read::{Options, is_pixel_art};
use kineo::{Filter, Image, Size};

use crate::folder::{Folder, flipbook, noise};

#[test]
fn where_the_pixels_say_nothing_a_name_is_sure_if_it_has_one_reading() {
    let folder = Folder::new();
    for (name, size, expected) in [
        ("Flame 16 X 4 final", "1024x512", ("16x4", true)),
        ("boom_5x5", "1024x1024", ("5x5", true)),
        ("fx_4x2_512x256", "512x256", ("4x2", true)),
        ("tiles_16x16", "256x256", ("16x16", true)),
        ("tiles_16x16", "512x512", ("16x16", false)),
        ("hero_16x16", "64x112", ("4x7", true)),
        ("mummy37x45", "185x180", ("5x4", true)),
        ("smoke_512x512", "512x512", ("1x1", true)),
        ("fx_0x10", "64x64", ("1x1", true)),
        ("hero@2x 01", "64x64", ("1x1", true)),
    ] {
        let path = folder.png(&format!("{name}.png"), &Image::transparent(size.parse().unwrap()));
        let opened = flipbook(path, &Options::default());
        let grid = opened.flipbook.sheet().grid().to_string();
        assert_eq!((grid.as_str(), opened.grid.confident), expected, "{name}, {size}");
    }
}

/// A ball in bands of colour, whose edge fades over `feather` texels.
fn ball(feather: f32) -> Image {
    Image::from_fn(Size::new(64, 64), |x, y| {
        let radius = (x as f32 - 31.3).hypot(y as f32 - 31.6);
        let alpha = ((28.0 - radius) / feather).clamp(0.0, 1.0);
        [(radius as u8 / 10) * 60, 90, 20, (alpha * 255.0) as u8]
    })
}

#[test]
fn flat_colours_with_hard_edges_are_pixel_art() {
    assert!(is_pixel_art(&ball(1e-6)));
}

#[test]
fn colour_under_no_alpha_does_not_count() {
    let (ball, junk) = (ball(1e-6), noise(Size::new(64, 64)));
    assert!(is_pixel_art(&Image::from_fn(ball.size(), |x, y| match ball.pixel(x, y) {
        [.., 0] => [junk.pixel(x, y)[0], junk.pixel(x, y)[1], 0, 0],
        texel => texel,
    })));
}

#[test]
fn anti_aliased_edges_grey_smoke_and_noise_are_not_pixel_art() {
    let smoke = Image::from_fn(Size::new(64, 64), |x, y| {
        let grey = (x * 2 + y) as u8;
        [grey, grey, grey, 255]
    });
    for image in [ball(1.0), smoke, noise(Size::new(64, 64))] {
        assert!(!is_pixel_art(&image));
    }
}

#[test]
fn only_a_bare_image_gets_nearest() {
    let folder = Folder::new();
    let path = folder.png("ball_1x1.png", &ball(1e-6));
    let filter = || flipbook(path.clone(), &Options::default()).flipbook.material().filter;
    assert_eq!(filter(), Filter::Nearest);
    folder.write("ball_1x1.kineo.toml", "sheet = 'ball_1x1.png'\ngrid = '1x1'");
    assert_eq!(filter(), Filter::Linear);
}
