//! Animated GIF, APNG and WebP play as they do in a browser.

use std::fs;

use gif::DisposalMethod::{self, Background, Keep, Previous};
use kineo::read::{Content, Options};
use kineo::{Image, Rate, Repeat, Size};
use png::{BitDepth, BlendOp, ColorType, DisposeOp};

use super::{BLUE, CLEAR, GREEN, RED, assert_refused, frames, millis, sequence, texels};
use crate::folder::{Folder, flags, flipbook};

/// A patch of a 3x1 GIF: its left, its texels (clear, red, green, blue), its delay and its disposal.
type Patch<'a> = (u16, &'a [u8], u16, DisposalMethod);

pub(super) const PATCHES: [Patch; 4] = [
    (0, &[1, 1, 1], 0, Keep),
    (1, &[2, 0], 1, Previous),
    (2, &[3], 2, Background),
    (0, &[2], 50, Keep),
];

pub(super) fn gif(patches: &[Patch], repeat: Option<gif::Repeat>) -> Vec<u8> {
    let palette = [9, 9, 9, 255, 0, 0, 0, 255, 0, 0, 0, 255];
    let mut encoder = gif::Encoder::new(Vec::new(), 3, 1, &palette).unwrap();
    repeat.into_iter().for_each(|repeat| encoder.set_repeat(repeat).unwrap());
    for &(left, texels, delay, dispose) in patches {
        let frame = gif::Frame::from_indexed_pixels(texels.len() as u16, 1, texels, Some(0));
        encoder.write_frame(&gif::Frame { left, delay, dispose, ..frame }).unwrap();
    }
    encoder.into_inner().unwrap()
}

/// A 2x1 APNG at 1/30 s that plays three times, after a picture for viewers that can't animate.
pub(super) fn apng() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Sixteen);
    encoder.set_animated(3, 3).unwrap();
    encoder.set_sep_def_img(true).unwrap();
    encoder.set_frame_delay(1, 30).unwrap();
    let mut writer = encoder.write_header().unwrap();
    let deep = |texels: &[[u8; 4]]| -> Vec<u8> {
        texels.as_flattened().iter().flat_map(|&byte| [byte; 2]).collect()
    };
    writer.write_image_data(&deep(&[BLUE, BLUE])).unwrap();
    writer.write_image_data(&deep(&[RED, RED])).unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    writer.set_blend_op(BlendOp::Over).unwrap();
    writer.set_dispose_op(DisposeOp::Background).unwrap();
    writer.write_image_data(&deep(&[[0, 255, 0, 51]])).unwrap();
    writer.set_frame_position(1, 0).unwrap();
    writer.set_blend_op(BlendOp::Source).unwrap();
    writer.write_image_data(&deep(&[[0, 255, 0, 51]])).unwrap();
    writer.finish().unwrap();
    bytes
}

/// A dot that crosses a clear frame, so that a writer stores only patches.
pub(super) fn moving_dot(folder: &Folder, name: &str) -> (Vec<u8>, Vec<Image>) {
    let dot = |at: u32| {
        let texel = |x, y| if (x, y) == (at * 3, at + 1) { GREEN } else { CLEAR };
        Image::from_fn(Size::new(9, 5), texel)
    };
    (0..3).for_each(|at| _ = folder.png(&format!("dot/{at}.png"), &dot(at)));
    let keys = flags(&[("durations", "40,120,70"), ("plays", "2")]);
    keys.open(folder.path("dot")).unwrap().save(folder.path(name)).unwrap();
    (fs::read(folder.path(name)).unwrap(), (0..3).map(dot).collect())
}

#[test]
fn a_gifs_patches_are_composited_and_brief_delays_last_100_ms() {
    let folder = Folder::new();
    let opened = sequence(folder.write("named_wrongly.png", gif(&PATCHES, None)));
    let expected = [[RED, RED, RED], [RED, GREEN, RED], [RED, RED, BLUE], [GREEN, RED, CLEAR]];
    assert_eq!(texels(&opened), expected);
    assert_eq!(millis(opened.main_clip()), [100, 100, 20, 500]);
}

#[test]
fn a_stray_zero_before_a_gifs_trailer_is_passed_over() {
    let (folder, mut bytes) = (Folder::new(), gif(&PATCHES, None));
    let clean = texels(&sequence(folder.write("clean.gif", &bytes)));
    bytes.insert(bytes.len() - 1, 0);
    assert_eq!(texels(&sequence(folder.write("stray.gif", &bytes))), clean);
}

#[test]
fn a_gif_plays_once_more_than_it_repeats() {
    let folder = Folder::new();
    let plays = |repeat| {
        let clip = sequence(folder.write("a.gif", gif(&PATCHES, repeat))).spec.clip;
        (clip.repeat, clip.plays)
    };
    assert_eq!(plays(None), (Some(Repeat::Once), None));
    assert_eq!(plays(Some(gif::Repeat::Finite(2))), (None, Some(3.0)));
    assert_eq!(plays(Some(gif::Repeat::Infinite)), (None, None));
}

#[test]
fn an_apng_keeps_its_exact_rate_and_skips_its_fallback_picture() {
    let folder = Folder::new();
    let opened = sequence(folder.write("a.png", apng()));
    assert_eq!(texels(&opened), [[RED, RED], [[204, 51, 0, 255], RED], [CLEAR, [0, 255, 0, 51]]]);
    let clip = opened.spec.clip;
    assert_eq!((clip.fps, clip.durations, clip.plays), (Some(Rate::whole(30)), None, Some(3.0)));
}

#[test]
fn what_kineo_writes_is_read_back_the_same() {
    for name in ["a.gif", "a.apng", "a.webp"] {
        let folder = Folder::new();
        let (_, expected) = moving_dot(&folder, name);
        let opened = sequence(folder.path(name));
        assert!(frames(&opened) == expected, "{name}");
        assert_eq!(millis(opened.main_clip()), [40, 120, 70], "{name}");
        assert_eq!(opened.spec.clip.plays, Some(2.0), "{name}");
    }
}

#[test]
fn a_cut_off_animation_is_refused_as_it_is_opened() {
    let folder = Folder::new();
    for name in ["a.gif", "a.apng", "a.webp"] {
        let (whole, _) = moving_dot(&folder, name);
        for length in (32..whole.len() - 4).step_by(3) {
            folder.write(name, &whole[..length]);
            assert_refused(&folder, name, &format!("{name}: the image is truncated"));
        }
    }
}

#[test]
fn a_gif_of_one_frame_is_a_sheet() {
    let folder = Folder::new();
    let path = folder.write("a.gif", gif(&[(0, &[1, 2, 3], 0, Keep)], None));
    let sheet = flipbook(path, &flags(&[("grid", "3x1")])).flipbook.sheet().clone();
    assert_eq!(sheet.cell(2).pixels(), [BLUE]);
}

#[test]
fn an_animation_ignores_the_flipbook_file_of_the_sheet_that_it_was_rendered_from() {
    let folder = Folder::new();
    folder.write("sheet.kineo.toml", "sheet = 'sheet.png'\ngrid = '4x2'");
    kineo::open(folder.path("sheet.png")).unwrap().save(folder.path("sheet.gif")).unwrap();
    let content = Options::default().open(folder.path("sheet.gif")).unwrap().content;
    assert!(matches!(content, Content::Sequence(opened) if opened.footage.count() == 8));
}
