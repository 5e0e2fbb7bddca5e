//! EXR and TIFF become 8-bit sRGB with straight alpha.

use std::io::Cursor;

use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, IntegerBounds, Layer, LayerAttributes,
    WritableImage,
};
use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use kineo::read::read_image;

use super::{CLEAR, GREEN, assert_refused, sequence, texels};
use crate::folder::Folder;

/// An EXR whose display window is three texels wide, and whose one row of data starts at `left`.
pub(super) fn exr(left: i32, channels: &[(&str, &[f32])]) -> Vec<u8> {
    let channel =
        |&(name, row): &(&str, &[f32])| AnyChannel::new(name, FlatSamples::F32(row.into()));
    let all = AnyChannels::sort(channels.iter().map(channel).collect());
    let attributes = LayerAttributes::default().with_position((left, 0).into());
    let layer = Layer::new((channels[0].1.len(), 1), attributes, Encoding::SMALL_LOSSLESS, all);
    let mut image = exr::prelude::Image::from_layer(layer);
    image.attributes.display_window = IntegerBounds::from_dimensions((3, 1));
    let mut bytes = Cursor::new(Vec::new());
    image.write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

pub(super) fn tiff(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Tiff).unwrap();
    bytes.into_inner()
}

/// An uncompressed TIFF of one texel, whose fourth sample is of the given kind.
fn tiff_with_extra_sample(kind: u16, texel: [u8; 4]) -> Vec<u8> {
    let tags = [(256, 1), (257, 1), (258, 8), (262, 2), (273, 8), (277, 4), (279, 4), (338, kind)];
    let entries = tags.iter().flat_map(|&(tag, value)| [tag, 3, 0, 1, value, 0]);
    let page = [tags.len() as u16].into_iter().chain(entries).chain([0, 0]);
    b"MM\0*\0\0\0\x0c".iter().copied().chain(texel).chain(page.flat_map(u16::to_be_bytes)).collect()
}

fn read(bytes: Vec<u8>) -> Vec<[u8; 4]> {
    read_image(&Folder::new().write("image", bytes)).unwrap().pixels().to_vec()
}

#[test]
fn exr_is_linear_and_premultiplied_and_its_glow_is_kept() {
    let (red, none) = (&[0.5, 0.25, 0.2][..], &[0.0; 3][..]);
    let texels = read(exr(0, &[("R", red), ("G", none), ("B", none), ("A", &[1.0, 0.5, 0.0])]));
    assert_eq!(texels, [[188, 0, 0, 255], [188, 0, 0, 128], [255, 0, 0, 51]]);
}

#[test]
fn light_out_of_range_is_clipped() {
    let texels = read(exr(0, &[("Y", &[f32::NAN, f32::INFINITY, f32::NEG_INFINITY])]));
    assert_eq!(texels, [[0, 0, 0, 255], [255; 4], [0, 0, 0, 255]]);
}

#[test]
fn frames_whose_data_windows_differ_line_up_in_the_display_window() {
    let folder = Folder::new();
    for (number, left) in [-1, 2].into_iter().enumerate() {
        let channels = [("R", &[0.0; 2][..]), ("G", &[1.0; 2])];
        folder.write(&format!("in/{number}.exr"), exr(left, &channels));
    }
    let expected = [[GREEN, CLEAR, CLEAR], [CLEAR, CLEAR, GREEN]];
    assert_eq!(texels(&sequence(folder.path("in"))), expected);
}

#[test]
fn the_combined_pass_of_a_multilayer_exr_is_the_picture() {
    let (full, none) = (&[1.0; 3][..], &[0.0; 3][..]);
    let passes = [("View.AO.R", full), ("View.Combined.R", none), ("View.Combined.G", full)];
    assert_eq!(read(exr(0, &passes)), [GREEN; 3]);

    let folder = Folder::new();
    folder.write("depth.exr", exr(0, &[("Z", full)]));
    assert_refused(&folder, "depth.exr", "depth.exr: it has no R, G and B channels");
}

#[test]
fn a_tiffs_fourth_channel_is_alpha_of_the_kind_that_it_states() {
    let texel = [20, 40, 0, 51];
    let [unspecified, premultiplied, straight] =
        [0, 1, 2].map(|kind| read(tiff_with_extra_sample(kind, texel))[0]);
    assert_eq!([unspecified, premultiplied, straight], [texel, [100, 200, 0, 51], texel]);
}

#[test]
fn a_tiff_of_floats_is_linear_light() {
    let floats = Rgba32FImage::from_raw(1, 1, vec![0.5, 9.0, 0.0, 1.0]).unwrap();
    assert_eq!(read(tiff(floats)), [[188, 255, 0, 255]]);
    assert_eq!(read(tiff(RgbaImage::from_raw(1, 1, vec![1, 2, 3, 4]).unwrap())), [[1, 2, 3, 4]]);
}
