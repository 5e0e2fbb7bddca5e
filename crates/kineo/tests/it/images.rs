//! Still images are read by their content, whole or not at all.

use std::io::{Cursor, Write};

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageBuffer, ImageEncoder, ImageFormat, LumaA, RgbaImage};
use kineo::read::read_image;
use kineo::{Image, Result, Size};

use crate::folder::{Folder, noise};

const LOSSLESS: [ImageFormat; 4] =
    [ImageFormat::Png, ImageFormat::Tga, ImageFormat::WebP, ImageFormat::Bmp];

fn read(bytes: &[u8]) -> Result<Image> {
    read_image(&Folder::new().write("image.jpg", bytes))
}

fn picture() -> DynamicImage {
    RgbaImage::from_raw(48, 32, noise(Size::new(48, 32)).into_bytes()).unwrap().into()
}

fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn jpeg_with_exif(exif: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    picture().to_rgb8().write_with_encoder(encoder).unwrap();
    bytes
}

#[test]
fn each_format_is_read_under_the_wrong_extension() {
    for format in LOSSLESS {
        let image = read(&encoded(&picture(), format)).unwrap();
        assert!(image.bytes() == picture().as_bytes(), "{format:?}");
    }
}

#[test]
fn sixteen_bit_grey_is_rounded_to_rgba() {
    let grey = ImageBuffer::from_pixel(1, 1, LumaA([0x80ff_u16, 0x4040])).into();
    assert_eq!(read(&encoded(&grey, ImageFormat::Png)).unwrap().pixels(), [[128, 128, 128, 64]]);
}

#[test]
fn a_palette_keeps_its_transparency() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(vec![1, 2, 3, 4, 5, 6]);
    encoder.set_trns(vec![0]);
    encoder.write_header().unwrap().write_image_data(&[0b0100_0000]).unwrap();
    assert_eq!(read(&bytes).unwrap().pixels(), [[1, 2, 3, 0], [4, 5, 6, 255]]);
}

#[test]
fn exif_rotation_is_applied() {
    let quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    assert_eq!(read(&jpeg_with_exif(quarter_turn)).unwrap().size(), Size::new(32, 48));
}

#[test]
fn a_truncated_image_is_refused_in_every_format() {
    let jpeg = encoded(&picture().to_rgb8().into(), ImageFormat::Jpeg);
    // A thumbnail has an end marker of its own.
    let with_thumbnail = jpeg_with_exif(&jpeg);
    let lossless = LOSSLESS.map(|format| encoded(&picture(), format));
    for (index, whole) in lossless.into_iter().chain([jpeg, with_thumbnail]).enumerate() {
        assert!(read(&whole).is_ok());
        for percent in [5, 50, 75, 98] {
            let error = read(&whole[..whole.len() * percent / 100]).unwrap_err();
            assert!(error.message.contains("truncated"), "file {index} at {percent}%: {error}");
        }
    }
}

#[test]
fn a_png_that_lacks_only_its_end_chunk_is_whole() {
    let whole = encoded(&picture(), ImageFormat::Png);
    assert!(read(&whole[..whole.len() - 12]).unwrap().bytes() == picture().as_bytes());

    let mut in_chunks = Vec::new();
    let mut encoder = png::Encoder::new(&mut in_chunks, 48, 32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    let mut rows = writer.stream_writer_with_size(1000).unwrap();
    rows.write_all(picture().as_bytes()).unwrap();
    rows.finish().unwrap();
    writer.finish().unwrap();
    let second = in_chunks.array_windows().enumerate().filter(|(_, name)| *name == b"IDAT").nth(1);
    let first_chunk_alone = &in_chunks[..second.unwrap().0 - 4];
    assert!(read(first_chunk_alone).unwrap_err().message.contains("truncated"));
}

#[test]
fn a_header_past_the_size_limit_is_refused_before_decoding() {
    let mut tga = encoded(&picture(), ImageFormat::Tga);
    tga[12..16].fill(0xff);
    assert!(read(&tga).unwrap_err().message.starts_with("65535x65535 is past the limit"));
}
