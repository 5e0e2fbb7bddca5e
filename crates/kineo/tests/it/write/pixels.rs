//! Colour and transparency.

use kineo::write;
use kineo::{Image, Size};

use super::decode::{round_trip, still};
use super::{ANIMATED, animation, gap, matted, plain};

const CLEAR: [u8; 4] = [0; 4];

fn frames(count: u32, size: Size, pixel: impl Fn(u32, u32, u32) -> [u8; 4]) -> Vec<Image> {
    (0..count).map(|frame| Image::from_fn(size, |x, y| pixel(frame, x, y))).collect()
}

/// Each pixel of `ours`, beside the same one of `theirs`.
fn pairs(ours: &[Image], theirs: &[Image]) -> Vec<([u8; 4], [u8; 4])> {
    assert_eq!(ours.len(), theirs.len());
    let all = |images: &[Image]| images.iter().flat_map(Image::pixels).copied().collect::<Vec<_>>();
    all(ours).into_iter().zip(all(theirs)).collect()
}

#[test]
fn transparent_frames_leave_no_ghosts() {
    let mut images = frames(6, Size::new(16, 16), |frame, x, y| {
        if x / 3 == frame && y / 2 == frame { [255, 200, 0, 255] } else { CLEAR }
    });
    images.insert(3, plain(CLEAR));
    images.insert(0, plain([1, 2, 3, 255]));
    for extension in ANIMATED {
        let decoded = round_trip(animation(&images), extension);
        assert_eq!(decoded.images, images, "{extension}");
        assert!(!decoded.report.matted);
    }
}

#[test]
fn frames_with_nothing_in_them_are_kept() {
    let images = vec![plain(CLEAR); 3];
    for extension in ANIMATED {
        assert_eq!(round_trip(animation(&images), extension).images, images, "{extension}");
    }
}

#[test]
fn pixel_art_of_21_close_colours_is_exact() {
    let images = frames(4, Size::new(24, 24), |frame, x, y| match (x + 2 * y + frame) % 22 {
        21 => CLEAR,
        shade => [100 + shade as u8, 100, 100, 255],
    });
    for extension in ANIMATED {
        assert_eq!(round_trip(animation(&images), extension).images, images, "{extension}");
    }
}

#[test]
fn a_gif_keeps_a_full_palette_and_a_palette_for_each_frame_exact() {
    let size = Size::new(16, 16);
    let full = frames(3, size, |frame, x, y| [(x + 16 * y + frame) as u8, 0, 0, 255]);
    let cycling = frames(3, size, |frame, x, y| [(x + 16 * y) as u8, frame as u8, 0, 255]);
    let cut_out = frames(
        3,
        size,
        |frame, x, y| if x == y { CLEAR } else { cycling[frame as usize].pixel(x, y) },
    );
    for images in [&full, &cycling, &cut_out] {
        assert_eq!(&round_trip(animation(images), "gif").images, images);
    }
}

#[test]
fn a_gif_keeps_a_single_pixel_of_colour_in_a_large_frame() {
    let images = frames(2, Size::new(700, 500), |frame, x, y| {
        if (x, y) == (333, 251 + frame) { [255, 0, 255, 255] } else { [(x % 200) as u8, 9, 9, 255] }
    });
    assert_eq!(round_trip(animation(&images), "gif").images, images);
}

#[test]
fn a_gif_of_over_256_colours_keeps_hard_transparency() {
    let images = frames(3, Size::new(64, 64), |frame, x, y| {
        [x as u8 * 4, y as u8 * 4, 90, if (x / 8 + frame) % 3 == 0 { 0 } else { 255 }]
    });
    let decoded = round_trip(animation(&images), "gif");
    assert!(!decoded.report.matted);
    for (shown, given) in pairs(&decoded.images, &images) {
        assert_eq!(shown[3], given[3]);
        assert!(given[3] == 0 || gap(shown, given) <= 16, "{shown:?} for {given:?}");
    }
}

#[test]
fn a_gif_lays_soft_alpha_over_the_matte_in_every_frame() {
    // Only the last frame is soft, and green hides under alpha 0.
    let images = frames(3, Size::new(32, 4), |frame, x, _| match (frame, x) {
        (_, 0) => [0, 255, 0, 0],
        (2, _) => [255, 128, 0, x as u8 * 8],
        _ => [255, 128, 0, 255],
    });
    let decoded = round_trip(animation(&images), "gif");
    assert!(decoded.report.matted);
    assert_eq!(decoded.images[0].pixel(0, 0), [0x20, 0x20, 0x20, 255]);
    for (shown, given) in pairs(&decoded.images, &images) {
        assert_eq!(shown, matted(given));
    }
}

#[test]
fn what_stands_still_in_a_gif_does_not_flicker() {
    let images = frames(4, Size::new(64, 64), |frame, x, y| {
        [x as u8 * 4, y as u8 * 4, if y < 32 { 0 } else { frame as u8 * 80 }, 255]
    });
    let decoded = round_trip(animation(&images), "gif");
    let top = |image: &Image| image.crop([0, 0], Size::new(64, 32));
    assert!(decoded.images.iter().all(|image| top(image) == top(&decoded.images[0])));
}

#[test]
fn a_still_and_raw_frames_keep_every_byte() {
    let images = frames(2, Size::new(33, 7), |frame, x, y| {
        [x * 7, y * 31, frame, x * y].map(|channel| channel as u8)
    });
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("still.PNG");
    write::save(&mut animation(&images[..1]), &path).unwrap();
    assert_eq!(still(&path), images[0]);

    let mut stream = Vec::new();
    let report = write::raw(&mut animation(&images), &mut stream, super::carry_on).unwrap();
    assert_eq!(stream, [images[0].bytes(), images[1].bytes()].concat());
    assert_eq!(report.bytes, stream.len() as u64);
}

#[test]
fn a_sheet_of_many_bands_keeps_every_texel() {
    let (folder, sheet) =
        (crate::folder::Folder::new(), crate::folder::noise(Size::new(2040, 2040)));
    let staged = kineo::write::Staged::file(&folder.path("large.png")).unwrap();
    kineo::write::SheetFormat::Png.write(&sheet, &staged).unwrap();
    staged.commit().unwrap();
    assert!(image::open(folder.path("large.png")).unwrap().as_bytes() == sheet.bytes());
}
