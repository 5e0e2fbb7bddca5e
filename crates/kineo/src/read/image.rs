//! Decodes a still image, known by its content whatever its name.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use image::codecs::{bmp, jpeg, png, tga, webp};
use image::metadata::Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, Limits};
use kineo_core::{Error, Image, Result, Size};

const FORMATS: &str = "PNG, JPEG, TGA, WebP or BMP";

/// The extensions by which the images in a folder are told from its other files.
pub(super) const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "tga", "webp", "bmp"];

/// What is known of a still image before it is decoded.
pub(super) struct Header {
    pub size: Size,
    /// Whether it has no alpha channel.
    pub is_opaque: bool,
}

/// Reads a PNG, JPEG, TGA, WebP or BMP as 8-bit RGBA, turned upright if its EXIF says so.
///
/// The error doesn't repeat the path.
pub fn read_image(path: &Path) -> Result<Image> {
    decode(decoder(path)?)
}

pub(super) fn header(path: &Path) -> Result<Header> {
    let mut decoder = decoder(path)?;
    let (width, height) = decoder.dimensions();
    let size = match decoder.orientation().map_err(damaged)? {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => Size::new(height, width),
        _ => Size::new(width, height),
    };
    Ok(Header { size: size.checked()?, is_opaque: !decoder.color_type().has_alpha() })
}

/// Whether the file is a GIF, PNG or WebP that moves.
pub(super) fn is_animation(path: &Path) -> bool {
    decoder(path).err() == refuse_animation(true).err()
}

fn decoder(path: &Path) -> Result<Box<dyn ImageDecoder>> {
    let format = signature(path)?;
    let file = BufReader::with_capacity(1 << 16, File::open(path).map_err(unreadable)?);
    Ok(match format {
        Some(ImageFormat::Png) => {
            let decoder = png::PngDecoder::with_limits(file, Limits::default()).map_err(damaged)?;
            refuse_animation(decoder.is_apng().map_err(damaged)?)?;
            Box::new(decoder)
        }
        Some(ImageFormat::WebP) => {
            let decoder = webp::WebPDecoder::new(file).map_err(damaged)?;
            refuse_animation(decoder.has_animation())?;
            Box::new(decoder)
        }
        Some(ImageFormat::Jpeg) => Box::new(jpeg_decoder(fs::read(path).map_err(unreadable)?)?),
        Some(ImageFormat::Bmp) => Box::new(bmp::BmpDecoder::new(file).map_err(damaged)?),
        Some(other) => {
            let name = format!("{other:?}").to_uppercase();
            return Err(Error::new(format!("{name} can't be read; save it as {FORMATS}")));
        }
        // TGA has no signature, so it is known only by a header that makes sense.
        None => Box::new(tga::TgaDecoder::new(file).map_err(|_| {
            Error::new(format!("this is not an image; give a sheet in {FORMATS}, or a .toml file"))
        })?),
    })
}

/// The format that a file's first bytes announce, if they announce one.
pub(super) fn signature(path: &Path) -> Result<Option<ImageFormat>> {
    if plain_file_length(path)? == 0 {
        return Err(Error::new("the file is empty; save or copy it again"));
    }
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(32).read_to_end(&mut head)).map_err(unreadable)?;
    Ok(image::guess_format(&head).ok())
}

/// Refuses folders, and pipes and devices too, whose reading may never end.
pub(super) fn plain_file_length(path: &Path) -> Result<u64> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    let kind = if metadata.is_dir() { "a folder" } else { "not a plain file" };
    let refusal = || Error::new(format!("this is {kind}; give a sheet or a .toml file"));
    metadata.is_file().then_some(metadata.len()).ok_or_else(refusal)
}

pub(super) fn unreadable(cause: io::Error) -> Error {
    Error::new(match cause.kind() {
        io::ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
        _ => format!("can't read it: {cause}"),
    })
}

fn damaged(cause: ImageError) -> Error {
    match cause {
        ImageError::Unsupported(cause) => Error::new(format!("{cause}; save it again as a PNG")),
        ImageError::Limits(_) => Error::new("the image is too large to decode; make it smaller"),
        _ => cut_short(),
    }
}

fn cut_short() -> Error {
    Error::new("the image is truncated or damaged; save or copy it again")
}

fn refuse_animation(is_animated: bool) -> Result<()> {
    let refusal = "this is an animation, not a sheet; give a still image with frames on a grid";
    if is_animated { Err(Error::new(refusal)) } else { Ok(()) }
}

fn decode(mut decoder: impl ImageDecoder) -> Result<Image> {
    let (width, height) = decoder.dimensions();
    Size::new(width, height).checked()?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Image::new(Size::new(image.width(), image.height()), image.into_rgba8().into_raw())
}

/// The decoder would fill in whatever is missing from a JPEG with grey.
fn jpeg_decoder(bytes: Vec<u8>) -> Result<impl ImageDecoder> {
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    if !from_first_scan(&bytes).array_windows().any(|&pair| pair == END_OF_IMAGE) {
        return Err(cut_short());
    }
    jpeg::JpegDecoder::new(Cursor::new(bytes)).map_err(damaged)
}

/// Skips a JPEG's header segments, one of which may hold a whole thumbnail (ITU-T T.81, B.1).
fn from_first_scan(mut rest: &[u8]) -> &[u8] {
    loop {
        let skipped = match *rest {
            [] | [0xff, 0xda, ..] => return rest,
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
        rest = rest.get(skipped..).unwrap_or_default();
    }
}
