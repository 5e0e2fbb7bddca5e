//! The frames of an animated WebP (RFC 9649, section 2.7).
//!
//! The decoder gives a frame's delay only along with its pixels, so the chunks are found here, and
//! it is handed each as a still.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::iter;

use ::image::codecs::webp::WebPDecoder;
use kineo_core::{Result, Size};

use super::{Container, Delay, Disposal, Outline, Patch, Patches, SequenceFormat, damaged, image};

pub(in crate::read) const CONTAINER: Container =
    Container { format: SequenceFormat::WebP, outline, patches };

/// The bytes of a frame's chunk before its picture: x / 2, y / 2, width - 1, height - 1 and the
/// milliseconds in three each, and then its flags.
const FRAME_HEAD: usize = 16;

/// Whether the WebP that starts with `head` is animated.
pub(in crate::read) fn moves(head: &[u8]) -> bool {
    const ANIMATED: u8 = 2;
    head.get(12..16) == Some(b"VP8X") && head.get(20).is_some_and(|flags| flags & ANIMATED != 0)
}

/// The chunks of a RIFF file.
struct Chunks {
    file: BufReader<File>,
    /// The bytes that the file's header promises, and that are still to come.
    left: u64,
}

impl Chunks {
    fn new(mut file: BufReader<File>) -> io::Result<Self> {
        let mut head = [[0; 4]; 3];
        file.read_exact(head.as_flattened_mut())?;
        let promised = u64::from(u32::from_le_bytes(head[1]));
        if file.get_ref().metadata()?.len() < promised + 8 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Self { file, left: promised.saturating_sub(4) })
    }

    /// The next chunk's name, and at most so many of its bytes.
    fn next(&mut self, most_bytes: u64) -> io::Result<Option<([u8; 4], Vec<u8>)>> {
        if self.left < 8 {
            return Ok(None);
        }
        let (mut head, mut body) = ([[0; 4]; 2], Vec::new());
        self.file.read_exact(head.as_flattened_mut())?;
        let length = u64::from(u32::from_le_bytes(head[1]));
        self.left = (self.left - 8).checked_sub(length).ok_or(io::ErrorKind::UnexpectedEof)?;
        self.left = self.left.saturating_sub(length % 2);
        (&mut self.file).take(length.min(most_bytes)).read_to_end(&mut body)?;
        self.file.seek_relative((length + length % 2 - body.len() as u64).cast_signed())?;
        Ok(Some((head[0], body)))
    }
}

/// The three-byte number at `start`.
fn number(bytes: &[u8], start: usize) -> u32 {
    u32::from_le_bytes([bytes[start], bytes[start + 1], bytes[start + 2], 0])
}

fn outline(file: BufReader<File>) -> Result<Outline> {
    let mut chunks = Chunks::new(file).map_err(damaged)?;
    let mut outline = Outline { size: Size::new(0, 0), delays: Vec::new(), plays: 0 };
    while let Some((name, body)) = chunks.next(FRAME_HEAD as u64).map_err(damaged)? {
        match (&name, body.len()) {
            (b"VP8X", 10..) => outline.size = Size::new(number(&body, 4) + 1, number(&body, 7) + 1),
            (b"ANIM", 6..) => outline.plays = u16::from_le_bytes([body[4], body[5]]).into(),
            (b"ANMF", FRAME_HEAD) => outline.delays.push(Delay::millis(number(&body, 12).into())),
            _ => {}
        }
    }
    Ok(outline)
}

fn patches(file: BufReader<File>) -> Result<Patches> {
    let mut chunks = Chunks::new(file).map_err(damaged)?;
    let chunks = iter::from_fn(move || chunks.next(u64::MAX).map_err(damaged).transpose());
    let frames = chunks.filter(|chunk| !matches!(chunk, Ok((name, _)) if name != b"ANMF"));
    Ok(Box::new(frames.map(|chunk| patch(&chunk?.1))))
}

fn patch(body: &[u8]) -> Result<Patch> {
    const DISPOSES: u8 = 1;
    const REPLACES: u8 = 2;
    let (head, picture) = body.split_first_chunk::<FRAME_HEAD>().ok_or_else(|| damaged(()))?;
    let decoder = WebPDecoder::new(Cursor::new(as_still(&head[6..12], picture)));
    Ok(Patch {
        image: image::decode(decoder.map_err(damaged)?)?,
        origin: [0, 3].map(|start| number(head, start) * 2),
        blends: head[15] & REPLACES == 0,
        disposal: if head[15] & DISPOSES == 0 { Disposal::Keep } else { Disposal::Clear },
    })
}

/// A WebP file of one picture. Only a lossy one with alpha needs the extended header.
fn as_still(size: &[u8], picture: &[u8]) -> Vec<u8> {
    const EXTENDED_WITH_ALPHA: &[u8] = b"VP8X\x0a\0\0\0\x10\0\0\0";
    let has_alpha = picture.starts_with(b"ALPH");
    let extended = if has_alpha { [EXTENDED_WITH_ALPHA, size].concat() } else { Vec::new() };
    let length = (4 + extended.len() + picture.len()) as u32;
    [b"RIFF", &length.to_le_bytes()[..], b"WEBP", &extended, picture].concat()
}
