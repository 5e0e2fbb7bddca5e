//! Aseprite's own files, written here as its `docs/ase-file-specs.md` lays them out.

use kineo::{Filter, Repeat};
use libdeflater::{CompressionLvl, Compressor};

use super::{BLUE, CLEAR, GREEN, RED, assert_refused, clip, millis, sequence, texels};
use crate::folder::{Folder, cells};

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const IMAGE: u16 = 0;
const GROUP: u16 = 1;
const TILEMAP: u16 = 2;
const MULTIPLY: u16 = 1;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// `parts` after their length, which counts itself.
fn block(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 4).to_le_bytes(), &body[..]].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut packed = vec![0; bytes.len() + 64];
    let length = Compressor::new(CompressionLvl::default()).zlib_compress(bytes, &mut packed);
    packed[..length.unwrap()].to_vec()
}

/// A 2x1 sprite of frames, each with its milliseconds and its chunks.
fn file(bits: u16, flags: u16, frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut header = words(&[0xa5e0, frames.len() as u16, 2, 1, bits, flags]);
    header.resize(124, 0);
    let frame = |(millis, chunks): &(u16, Vec<Vec<u8>>)| {
        block(&[&words(&[0xf1fa, chunks.len() as u16, *millis, 0, 0, 0]), &chunks.concat()])
    };
    block(&[&header, &frames.iter().flat_map(frame).collect::<Vec<_>>()])
}

fn layer([flags, kind, depth]: [u16; 3], mode: u16, opacity: u16) -> Vec<u8> {
    let tileset = if kind == TILEMAP { &[0; 4][..] } else { &[] };
    block(&[&words(&[0x2004, flags, kind, depth, 0, 0, mode, opacity, 0, 0]), tileset])
}

fn plain_layer(flags: u16, depth: u16) -> Vec<u8> {
    layer([flags, IMAGE, depth], 0, 255)
}

/// Where a cel is, and how it is drawn.
#[derive(Clone, Copy)]
struct Cel {
    layer: u16,
    x: i16,
    opacity: u8,
    z: i16,
}

fn on(layer: u16) -> Cel {
    Cel { layer, x: 0, opacity: 255, z: 0 }
}

impl Cel {
    fn chunk(self, kind: u16, body: &[&[u8]]) -> Vec<u8> {
        let place = words(&[0x2005, self.layer, self.x.cast_unsigned(), 0]);
        let kind = words(&[kind, self.z.cast_unsigned()]);
        block(&[&place, &[self.opacity], &kind, &[0; 5], &body.concat()])
    }

    fn of<const BYTES: usize>(self, row: &[[u8; BYTES]]) -> Vec<u8> {
        self.chunk(2, &[&words(&[row.len() as u16, 1]), &zlib(row.as_flattened())])
    }
}

/// Each tag is its name, and its first frame, last frame, direction and repeat.
fn tags(tags: &[(&str, [u16; 4])]) -> Vec<u8> {
    let tag = |&(name, [from, to, direction, repeat]): &(&str, [u16; 4])| {
        let rest = words(&[repeat, 0, 0, 0, 0, 0, name.len() as u16]);
        [&words(&[from, to]), &[direction as u8][..], &rest, name.as_bytes()].concat()
    };
    let all: Vec<u8> = tags.iter().flat_map(tag).collect();
    block(&[&words(&[0x2018, tags.len() as u16, 0, 0, 0, 0]), &all])
}

fn palette(first: u16, colors: &[[u8; 4]]) -> Vec<u8> {
    let last = first + colors.len() as u16 - 1;
    let entries: Vec<u8> = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()).collect();
    block(&[&words(&[0x2019, last + 1, 0, first, 0, last, 0, 0, 0, 0, 0]), &entries])
}

fn flattened(bits: u16, flags: u16, chunks: &[Vec<u8>]) -> Vec<[u8; 4]> {
    let folder = Folder::new();
    let path = folder.write("a.ase", file(bits, flags, &[(100, chunks.to_vec())]));
    texels(&sequence(path)).remove(0)
}

pub(super) fn tagged() -> Vec<u8> {
    let tags = tags(&[
        ("walk", [0, 2, 0, 0]),
        ("back", [1, 2, 1, 1]),
        ("bob", [0, 2, 3, 3]),
        ("walk", [1, 9, 0, 2]),
    ]);
    let icc_profile = block(&[&words(&[0x2007, 2, 0, 0, 0, 0, 0, 0, 0, 1, 0]), b"x"]);
    let first = vec![icc_profile, plain_layer(VISIBLE, 0), tags, on(0).of(&[RED])];
    let moved = Cel { x: -1, ..on(0) }.of(&[RED, GREEN, BLUE, RED]);
    file(32, 1, &[(50, first), (80, vec![moved]), (80, vec![on(0).chunk(1, &[&words(&[0])])])])
}

/// An indexed sprite whose map has one tile, flipped left to right.
pub(super) fn tiled() -> Vec<u8> {
    let tiles = zlib(&[0, 0, 1, 2]);
    let head = words(&[0x2023, 0, 0, 2, 0, 2, 0, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
    let tileset = block(&[&head, &(tiles.len() as u32).to_le_bytes(), &tiles]);
    let masks = [0x1fff_ffff_u32, 1 << 31, 1 << 30, 1 << 29].map(u32::to_le_bytes);
    let map = zlib(&0x8000_0001_u32.to_le_bytes());
    let cel = on(0).chunk(3, &[&words(&[1, 1, 32]), masks.as_flattened(), &[0; 10], &map]);
    let layer = layer([VISIBLE, TILEMAP, 0], 0, 255);
    file(8, 1, &[(100, vec![palette(0, &[RED, GREEN, BLUE]), tileset, layer, cel])])
}

#[test]
fn frames_keep_their_durations_and_tags_become_clips() {
    let folder = Folder::new();
    let opened = sequence(folder.write("a.aseprite", tagged()));
    assert_eq!(texels(&opened), [[RED, CLEAR], [GREEN, BLUE], [RED, CLEAR]]);
    assert_eq!(millis(opened.main_clip()), [50, 80, 80]);
    assert_eq!(opened.material().filter, Filter::Nearest);

    let played = |name| {
        let (clip, settings) = (clip(&opened, name), clip(&opened, name).settings());
        (cells(clip), millis(clip), settings.repeat, settings.plays)
    };
    assert_eq!(played("walk"), (vec![0, 1, 2], vec![50, 80, 80], Repeat::Loop, None));
    assert_eq!(played("back"), (vec![2, 1], vec![80, 80], Repeat::Once, None));
    assert_eq!(
        played("bob"),
        (vec![2, 1, 0, 1], vec![80, 80, 50, 80], Repeat::PingPong, Some(1.5))
    );
    assert_eq!(played("walk 2"), (vec![1, 2], vec![80, 80], Repeat::Loop, Some(2.0)));
}

#[test]
fn hidden_layers_hidden_groups_and_references_are_left_out() {
    let chunks = [
        plain_layer(VISIBLE, 0),
        plain_layer(0, 0),
        layer([0, GROUP, 0], 0, 255),
        plain_layer(VISIBLE, 1),
        plain_layer(VISIBLE | REFERENCE, 0),
        on(0).of(&[RED]),
    ];
    let unseen = [1, 3, 4].map(|layer| on(layer).of(&[BLUE, BLUE]));
    assert_eq!(flattened(32, 1, &[&chunks[..], &unseen].concat()), [RED, CLEAR]);
}

#[test]
fn opacity_blend_modes_and_z_order_count() {
    let over_red = |layer, cel: Cel, color| {
        let chunks = [plain_layer(VISIBLE, 0), layer, on(0).of(&[RED]), cel.of(&[color, color])];
        flattened(32, 1, &chunks)
    };
    let faded = over_red(layer([VISIBLE, IMAGE, 0], 0, 102), Cel { opacity: 128, ..on(1) }, GREEN);
    assert_eq!(faded, [[204, 51, 0, 255], [0, 255, 0, 51]]);
    let grey = [90, 90, 90, 255];
    let multiplied = over_red(layer([VISIBLE, IMAGE, 0], MULTIPLY, 255), on(1), grey);
    assert_eq!(multiplied, [[90, 0, 0, 255], grey]);
    assert_eq!(over_red(plain_layer(VISIBLE, 0), Cel { z: -1, ..on(1) }, BLUE), [RED, BLUE]);
}

#[test]
fn a_group_fades_as_a_whole_only_where_the_file_says_so() {
    let (group, member) = (layer([VISIBLE, GROUP, 0], 0, 51), plain_layer(VISIBLE, 1));
    let chunks = [group, member.clone(), member, on(1).of(&[RED, RED]), on(2).of(&[BLUE])];
    assert_eq!(flattened(32, 1, &chunks), [BLUE, RED]);
    assert_eq!(flattened(32, 3, &chunks), [[0, 0, 255, 51], [255, 0, 0, 51]]);
}

#[test]
fn grey_indexed_and_tiled_sprites_get_their_colours() {
    let grey = [plain_layer(VISIBLE, 0), on(0).of(&[[7, 200]])];
    assert_eq!(flattened(16, 1, &grey), [[7, 7, 7, 200], CLEAR]);

    let colors = palette(0, &[&[RED, GREEN][..], &[BLUE; 300]].concat());
    let indexed = |flags| [colors.clone(), plain_layer(flags, 0), on(0).of(&[[0], [1]])];
    assert_eq!(flattened(8, 1, &indexed(VISIBLE)), [CLEAR, GREEN]);
    assert_eq!(flattened(8, 1, &indexed(VISIBLE | BACKGROUND)), [RED, GREEN]);

    let folder = Folder::new();
    assert_eq!(texels(&sequence(folder.write("a.ase", tiled()))), [[BLUE, GREEN]]);
}

#[test]
fn a_cut_off_file_is_refused() {
    let (folder, whole) = (Folder::new(), tagged());
    for length in (16..whole.len()).step_by(5) {
        folder.write("a.ase", &whole[..length]);
        assert_refused(&folder, "a.ase", "a.ase: the Aseprite file is truncated");
    }
}
