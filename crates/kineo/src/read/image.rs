//! Decodes a still image, known by its content whatever its name.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use image::codecs::{bmp, jpeg, png, tga, tiff, webp};
use image::metadata::Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, Limits};
use kineo_core::{Error, Image, Result, Size};

use super::animation::{self, Container};
use super::hdr::Exr;

const FORMATS: &str = "PNG, JPEG, TGA, WebP, BMP, GIF, TIFF or EXR";

/// The extensions by which the images in a folder are told from its other files.
pub(super) const EXTENSIONS: [&str; 10] =
    ["png", "jpg", "jpeg", "tga", "webp", "bmp", "gif", "tif", "tiff", "exr"];

/// A PNG's last chunk, with its checksum.
const PNG_END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// What is known of a still image before it is decoded.
pub(super) struct Header {
    pub size: Size,
    /// Whether it has no alpha channel.
    pub is_opaque: bool,
}

/// An image file whose header has been read.
enum Opened {
    Plain(Box<dyn ImageDecoder>),
    Tiff(Size),
    Exr(Exr),
    Gif(Size),
    Animation(Container),
}

/// Reads a still PNG, JPEG, TGA, WebP, BMP, GIF, TIFF or EXR as 8-bit sRGB with straight alpha,
/// turned upright if its EXIF says so.
///
/// The error doesn't repeat the path.
pub fn read_image(path: &Path) -> Result<Image> {
    match open(path)? {
        Opened::Plain(decoder) => decode(decoder),
        Opened::Tiff(_) => super::tiff::decode(fs::read(path).map_err(unreadable)?),
        Opened::Exr(exr) => exr.decode(reader(path)?),
        Opened::Gif(size) => animation::gif::still(reader(path)?, size),
        Opened::Animation(_) => Err(not_a_still()),
    }
}

/// Reads a still's header, and refuses a PNG that was cut off, as a render that stops leaves one.
pub(super) fn header(path: &Path) -> Result<Header> {
    if signature(path)? == Some(ImageFormat::Png) && !ends_with(&mut reader(path)?, PNG_END)? {
        read_image(path)?;
    }
    match open(path)? {
        Opened::Plain(mut decoder) => header_of(&mut decoder),
        Opened::Exr(Exr { size, .. }) | Opened::Gif(size) | Opened::Tiff(size) => {
            Ok(Header { size, is_opaque: false })
        }
        Opened::Animation(_) => Err(not_a_still()),
    }
}

/// Whether `end` is the last of a file that hasn't been read from yet.
pub(super) fn ends_with(file: &mut BufReader<File>, end: &[u8]) -> Result<bool> {
    let mut last = vec![0; end.len()];
    let read =
        file.seek(SeekFrom::End(-(end.len() as i64))).and_then(|_| file.read_exact(&mut last));
    file.rewind().map_err(unreadable)?;
    Ok(read.is_ok() && last == end)
}

fn header_of(decoder: &mut impl ImageDecoder) -> Result<Header> {
    let (width, height) = decoder.dimensions();
    let size = match decoder.orientation().map_err(damaged)? {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => Size::new(height, width),
        _ => Size::new(width, height),
    };
    Ok(Header { size: size.checked()?, is_opaque: !decoder.color_type().has_alpha() })
}

/// The format of a GIF, PNG or WebP that moves.
pub(super) fn animation(path: &Path) -> Result<Option<Container>> {
    use ImageFormat::{Gif, Png, WebP};
    let opened = matches!(signature(path)?, Some(Gif | Png | WebP)).then(|| open(path));
    Ok(match opened.transpose()? {
        Some(Opened::Animation(container)) => Some(container),
        _ => None,
    })
}

fn open(path: &Path) -> Result<Opened> {
    let (format, mut file) = (signature(path)?, reader(path)?);
    Ok(Opened::Plain(match format {
        Some(ImageFormat::Png) if ends_with(&mut file, PNG_END)? => return open_png(file),
        // Some programs leave the end out, and browsers don't mind. Missing rows are still refused.
        Some(ImageFormat::Png) => {
            let mut bytes = fs::read(path).map_err(unreadable)?;
            bytes.extend(PNG_END);
            return open_png(Cursor::new(bytes));
        }
        Some(ImageFormat::WebP) if animation::webp::moves(&head(path)?) => {
            return Ok(Opened::Animation(animation::webp::CONTAINER));
        }
        Some(ImageFormat::WebP) => Box::new(webp::WebPDecoder::new(file).map_err(damaged)?),
        Some(ImageFormat::Gif) => {
            let moving = Opened::Animation(animation::gif::CONTAINER);
            return Ok(animation::gif::still_size(file)?.map_or(moving, Opened::Gif));
        }
        Some(ImageFormat::Tiff) => {
            let mut decoder = tiff::TiffDecoder::new(file).map_err(damaged)?;
            return Ok(Opened::Tiff(header_of(&mut decoder)?.size));
        }
        Some(ImageFormat::OpenExr) => return Exr::find(file).map(Opened::Exr),
        Some(ImageFormat::Jpeg) => Box::new(jpeg_decoder(fs::read(path).map_err(unreadable)?)?),
        Some(ImageFormat::Bmp) => Box::new(bmp::BmpDecoder::new(file).map_err(damaged)?),
        Some(other) => {
            let name = format!("{other:?}").to_uppercase();
            return Err(Error::new(format!("{name} can't be read; save it as {FORMATS}")));
        }
        // TGA has no signature, so it is known only by a header that makes sense.
        None => Box::new(tga::TgaDecoder::new(file).map_err(|_| {
            let others = "an animation, a video, an Aseprite file, or a .json or .toml file";
            Error::new(format!("this is not an image; give one in {FORMATS}, or {others}"))
        })?),
    }))
}

fn open_png(bytes: impl BufRead + Seek + 'static) -> Result<Opened> {
    let decoder = png::PngDecoder::with_limits(bytes, Limits::default()).map_err(damaged)?;
    Ok(match decoder.is_apng().map_err(damaged)? {
        true => Opened::Animation(animation::apng::CONTAINER),
        false => Opened::Plain(Box::new(decoder)),
    })
}

pub(super) fn reader(path: &Path) -> Result<BufReader<File>> {
    Ok(BufReader::with_capacity(1 << 16, File::open(path).map_err(unreadable)?))
}

/// The image format that a file's first bytes announce, if they announce one.
pub(super) fn signature(path: &Path) -> Result<Option<ImageFormat>> {
    Ok(image::guess_format(&head(path)?).ok())
}

/// A file's first bytes.
pub(super) fn head(path: &Path) -> Result<Vec<u8>> {
    if plain_file_length(path)? == 0 {
        return Err(Error::new("the file is empty; save or copy it again"));
    }
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(32).read_to_end(&mut head)).map_err(unreadable)?;
    Ok(head)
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

pub(super) fn damaged(cause: ImageError) -> Error {
    match cause {
        ImageError::Unsupported(cause) => Error::new(format!("{cause}; save it again as a PNG")),
        ImageError::Limits(_) => Error::new("the image is too large to decode; make it smaller"),
        _ => cut_short(),
    }
}

pub(super) fn cut_short() -> Error {
    Error::new("the image is truncated or damaged; save or copy it again")
}

fn not_a_still() -> Error {
    Error::new("this is an animation, not a still image; open it alone, or as a scene's `file`")
}

pub(super) fn decode(decoder: impl ImageDecoder) -> Result<Image> {
    in_eight_bits(upright(decoder)?)
}

/// Decodes an image at its own depth.
pub(super) fn upright(mut decoder: impl ImageDecoder) -> Result<DynamicImage> {
    header_of(&mut decoder)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image)
}

pub(super) fn in_eight_bits(image: DynamicImage) -> Result<Image> {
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
