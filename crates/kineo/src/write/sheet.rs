//! One large still, in a format that engines import. Every texel is kept, even the colour under alpha 0.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use kineo_core::{Image, Size};
use rayon::prelude::*;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush, compress_bound};

use super::error::Fault;
use super::png::{self, Channels};
use super::region::Region;
use super::{Error, Staged, matte, staging, webp};

/// Near the start of a PNG or TGA, this tells a sheet that Kineo made from one that a person did.
const MARK: &[u8] = b"Sheet packed by Kineo";
/// The bytes of a PNG's rows that are compressed together. Smaller bands make a larger file.
const BAND_BYTES: usize = 1 << 19;
/// Higher levels take twice as long or more, and save a twentieth.
const DEFLATE_LEVEL: i32 = 2;
const WINDOW_BITS: u8 = 15;

/// A format for a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetFormat {
    /// 8-bit RGBA, or RGB if it is opaque.
    Png,
    /// Uncompressed, 32 bits a texel.
    Tga,
    /// Lossless.
    WebP,
}

impl SheetFormat {
    /// The format of `path`, by its extension in any case.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("tga") => Ok(Self::Tga),
            Some("webp") => Ok(Self::WebP),
            _ => Err(staging::refuse(path, "a sheet's name must end in .png, .tga or .webp")),
        }
    }

    /// Fails if a sheet of `size` can't be written to `path` in this format.
    pub fn check(self, path: &Path, size: Size) -> Result<(), Error> {
        let most = webp::MAX_SIDE;
        if self == Self::WebP && size.width.max(size.height) > most {
            let cause = format!("{size} is past WebP's limit of {most} pixels a side");
            return Err(staging::refuse(path, &format!("{cause}; make it smaller or use .png")));
        }
        Ok(())
    }

    /// Writes `sheet` into the draft of `staged`, and returns the file's size.
    pub fn write(self, sheet: &Image, staged: &Staged) -> Result<u64, Error> {
        self.check(staged.path(), sheet.size())?;
        let write = || -> Result<u64, Fault> {
            let mut file = staging::open(staged.draft())?;
            match self {
                Self::Png => write_png(sheet, &mut file)?,
                Self::Tga => write_tga(sheet, &mut file)?,
                Self::WebP => file.write_all(&webp::still(sheet)?)?,
            }
            file.flush()?;
            Ok(staged.draft().metadata()?.len())
        };
        write().map_err(|fault| fault.at(staged.path()))
    }
}

/// Whether the file at `path` is a PNG or TGA that [`SheetFormat::write`] wrote.
pub(crate) fn is_packed_sheet(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(128).read_to_end(&mut head));
    read.is_ok() && head.windows(MARK.len()).any(|window| window == MARK)
}

/// `sheet` as a PNG.
pub(crate) fn encode_sheet(sheet: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_png(sheet, &mut bytes).expect("memory takes any write");
    bytes
}

/// Compresses bands of rows on all cores into one zlib stream (RFC 1950), as `pigz` does.
fn write_png(sheet: &Image, file: &mut impl Write) -> io::Result<()> {
    const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
    const EMPTY_FINAL_BLOCK: [u8; 2] = [0x03, 0x00];
    let (size, channels) = (sheet.size(), Channels::new(matte::is_opaque(sheet)));
    let mut start = png::header(size, channels);
    png::push_chunk(&mut start, b"tEXt", &[b"Comment\0", MARK]);
    png::push_chunk(&mut start, b"IDAT", &[&ZLIB_HEADER]);
    file.write_all(&start)?;

    let rows = BAND_BYTES.div_ceil(size.width as usize * 4) as u32;
    let tops: Vec<u32> = (0..size.height).step_by(rows as usize).collect();
    let mut checksum = 1;
    // A few at a time, so that the file is never in memory beside the sheet.
    for tops in tops.chunks(16 * rayon::current_num_threads()) {
        let bands = tops.par_iter().map_init(Vec::new, |filtered, &top| {
            Band::new(sheet, top..size.height.min(top + rows), channels, filtered)
        });
        for band in bands.collect::<Vec<_>>() {
            checksum = adler32_combine(checksum, band.checksum, band.length);
            file.write_all(&band.chunk)?;
        }
    }
    let mut end = Vec::new();
    png::push_chunk(&mut end, b"IDAT", &[&EMPTY_FINAL_BLOCK, &checksum.to_be_bytes()]);
    file.write_all(&[&end, png::END].concat())
}

/// Some rows as an `IDAT` chunk, with the Adler-32 and the length of what it inflates to.
struct Band {
    chunk: Vec<u8>,
    checksum: u32,
    length: u64,
}

impl Band {
    fn new(
        sheet: &Image,
        rows: std::ops::Range<u32>,
        channels: Channels,
        filtered: &mut Vec<u8>,
    ) -> Self {
        // The first row is predicted from the one above, which is filtered too and then skipped.
        let top = rows.start.saturating_sub(1);
        let size = Size::new(sheet.size().width, rows.end - top);
        filtered.clear();
        png::filter(sheet, Region { origin: [0, top], size }, channels, filtered);
        let filtered =
            &filtered[filtered.len() / size.height as usize * (rows.start - top) as usize..];

        // The flush ends the band on a whole byte, with a short block of its own.
        let mut deflated = vec![0; compress_bound(filtered.len()) + 16];
        let mut deflate = Deflate::new(DEFLATE_LEVEL, false, WINDOW_BITS);
        deflate.compress(filtered, &mut deflated, DeflateFlush::SyncFlush).expect("a fresh stream");
        assert_eq!(deflate.total_in(), filtered.len() as u64, "within the bound");
        let mut chunk = Vec::new();
        png::push_chunk(&mut chunk, b"IDAT", &[&deflated[..deflate.total_out() as usize]]);
        Self { chunk, checksum: adler32(1, filtered), length: filtered.len() as u64 }
    }
}

/// True colour with the bottom row first, which every reader knows (Truevision TGA 2.0).
fn write_tga(sheet: &Image, file: &mut impl Write) -> io::Result<()> {
    const TRUE_COLOR: u8 = 2;
    const BITS_AND_ALPHA_BITS: [u8; 2] = [32, 8];
    let Size { width, height } = sheet.size();
    let [across, down] = [width, height].map(|side| (side as u16).to_le_bytes());
    let (kind, no_palette_or_offset) = ([MARK.len() as u8, 0, TRUE_COLOR], [0; 9]);
    let header = [&kind[..], &no_palette_or_offset, &across, &down, &BITS_AND_ALPHA_BITS, MARK];
    file.write_all(&header.concat())?;
    (0..height).rev().try_for_each(|y| {
        let row: Vec<[u8; 4]> = sheet.row(y).iter().map(|&[r, g, b, a]| [b, g, r, a]).collect();
        file.write_all(row.as_flattened())
    })
}
