//! The pixels of an Aseprite cel: RGBA, grey or indexed, as an image or a map of tiles.

use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::tileset::parse_tileset_chunk;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::header::Header;
use kineo_core::{Error, Image, Result, Size};

use super::{Frame, Layer, chunks, damaged};

const OLD_PALETTE: u16 = 0x0004;
const PALETTE: u16 = 0x2019;
const TILESET: u16 = 0x2023;

/// The bits of a tile that flip it. The rest are its number.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

/// How a sprite's bytes become colours.
pub(super) enum Colors {
    Rgba,
    Grey,
    Indexed { palette: Vec<[u8; 4]>, transparent: u8 },
}

impl Colors {
    /// The colours at the last of `frames`, any of which may change the palette.
    pub(super) fn of(header: &Header, frames: &[Frame]) -> Result<Self> {
        match header.color_depth {
            ColorDepth::Rgba => Ok(Self::Rgba),
            ColorDepth::Grayscale => Ok(Self::Grey),
            _ => {
                let palette = palette(frames).ok_or_else(|| damaged(()))?;
                Ok(Self::Indexed { palette, transparent: header.transparent_index })
            }
        }
    }

    fn bytes_each(&self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grey => 2,
            Self::Indexed { .. } => 1,
        }
    }

    fn texels(&self, bytes: &[u8], layer: &Layer) -> Vec<[u8; 4]> {
        match self {
            Self::Rgba => bytes.as_chunks().0.to_vec(),
            Self::Grey => {
                let texels = bytes.as_chunks().0.iter();
                texels.map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
            }
            Self::Indexed { palette, transparent } => {
                let is_clear = |index| index == *transparent && !layer.is_background;
                let color = |&index| if is_clear(index) { [0; 4] } else { palette[index as usize] };
                bytes.iter().map(color).collect()
            }
        }
    }
}

/// 256 colours. A file may have both kinds of chunk, and then the old kind, with no alpha, is unused.
fn palette(frames: &[Frame]) -> Option<Vec<[u8; 4]>> {
    let mut palette = vec![[0; 4]; 256];
    for frame in frames.chunks(1) {
        for body in chunks(frame, OLD_PALETTE).filter(|_| chunks(frame, PALETTE).next().is_none()) {
            let mut slots = palette.iter_mut();
            for packet in parse_old_palette_chunk(body).ok()?.1.packets {
                let slots = slots.by_ref().skip(packet.entries_to_skip.into());
                for (color, slot) in packet.colors.iter().zip(slots) {
                    *slot = [color.red, color.green, color.blue, 255];
                }
            }
        }
        for body in chunks(frame, PALETTE) {
            let (head, mut entries) = body.split_first_chunk::<20>()?;
            let [first, last] =
                [1, 2].map(|at| u32::from_le_bytes(head.as_chunks().0[at]) as usize);
            for slot in palette.iter_mut().take(last.saturating_add(1)).skip(first) {
                let (rest, entry) = parse_palette_entry(entries).ok()?;
                let color = entry.color;
                (*slot, entries) = ([color.red, color.green, color.blue, color.alpha], rest);
            }
        }
    }
    Some(palette)
}

pub(super) fn of_cel(
    content: &CelContent,
    layer: &Layer,
    colors: &Colors,
    frames: &[Frame],
) -> Result<Image> {
    match content {
        CelContent::Image(image) => {
            let size = Size::new(image.width.into(), image.height.into()).checked()?;
            let length = size.area() * colors.bytes_each();
            let texels = match image.compressed {
                true => colors.texels(&inflated(image.data, length)?, layer),
                false => colors.texels(image.data.get(..length).ok_or_else(|| damaged(()))?, layer),
            };
            Image::new(size, texels.into_flattened())
        }
        &CelContent::CompressedTilemap { width, height, bits_per_tile: 32, data, .. } => {
            let map = Size::new(width.into(), height.into()).checked()?;
            Tileset::of(layer, colors, frames)?.laid_out(&inflated(data, map.area() * 4)?, map)
        }
        _ => Err(damaged(())),
    }
}

fn inflated(zlib: &[u8], length: usize) -> Result<Vec<u8>> {
    /// Deflate can't do better, so a length past this is refused before it is allocated.
    const BEST_RATIO: usize = 1032;
    let mut bytes = vec![0; length.min(zlib.len() * BEST_RATIO)];
    let written = libdeflater::Decompressor::new().zlib_decompress(zlib, &mut bytes);
    if written == Ok(length) { Ok(bytes) } else { Err(damaged(())) }
}

struct Tileset {
    tile: Size,
    /// One tile after another.
    texels: Vec<[u8; 4]>,
}

impl Tileset {
    fn of(layer: &Layer, colors: &Colors, frames: &[Frame]) -> Result<Self> {
        let mut all = chunks(frames, TILESET).filter_map(|body| parse_tileset_chunk(body).ok());
        let (_, chunk) =
            all.find(|(_, chunk)| Some(chunk.id) == layer.tileset).ok_or_else(|| damaged(()))?;
        let tiles = chunk.tiles.ok_or_else(|| {
            Error::new("its tiles are in another file; export it as a sheet with JSON")
        })?;
        let tile = Size::new(chunk.width.into(), chunk.height.into()).checked()?;
        let length = tile.area() * chunk.number_of_tiles as usize * colors.bytes_each();
        Ok(Self { tile, texels: colors.texels(&inflated(tiles.data, length)?, layer) })
    }

    fn laid_out(&self, tiles: &[u8], map: Size) -> Result<Image> {
        let Size { width, height } = self.tile;
        let size = Size::new(map.width * width, map.height * height).checked()?;
        Ok(Image::from_fn(size, |x, y| {
            let tile = tiles.as_chunks().0[(y / height * map.width + x / width) as usize];
            self.texel(u32::from_le_bytes(tile), x % width, y % height).unwrap_or_default()
        }))
    }

    fn texel(&self, tile: u32, x: u32, y: u32) -> Option<[u8; 4]> {
        let Size { width, height } = self.tile;
        let x = if tile & FLIP_X == 0 { x } else { width - 1 - x };
        let y = if tile & FLIP_Y == 0 { y } else { height - 1 - y };
        let (x, y) = if tile & FLIP_DIAGONAL == 0 { (x, y) } else { (y, x) };
        let start = (tile & (FLIP_DIAGONAL - 1)) as usize * self.tile.area();
        let is_inside = x < width && y < height;
        is_inside.then(|| self.texels.get(start + (y * width + x) as usize).copied())?
    }
}
