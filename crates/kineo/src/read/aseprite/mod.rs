//! Aseprite's own files: their visible layers, flattened as Aseprite exports them.

mod blend;
mod pixels;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType, parse_layer_chunk};
use aseprite_loader::binary::chunks::slice::parse_slice_chunk;
use aseprite_loader::binary::chunks::tags::{AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::header::{Header, parse_header};
use kineo_core::{Error, Filter, Image, Result, Size};

use super::footage::{Separate, Store};
use super::sequence::{Sequence, SequenceFormat};
use super::timing::{self, Delay, Tag};
use super::{Footage, image, paint};
use crate::Failure;
use pixels::Colors;

const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const SLICE: u16 = 0x2022;

/// Flags of the header: whether layers' opacities count, and groups' too.
const HAS_OPACITY: u32 = 1;
const COMPOSES_GROUPS: u32 = 2;
/// Flags of a layer.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

pub(super) fn is_aseprite(head: &[u8]) -> bool {
    matches!(head, [_, _, _, _, 0xe0, 0xa5, _, _, _, _, _, _, 8 | 16 | 32, 0, ..])
}

/// A frame's chunks, each with its type. They are parsed when needed, so that one which has no
/// bearing on the picture can't stop it.
struct Frame {
    millis: u16,
    chunks: Vec<(u16, Vec<u8>)>,
}

struct Layer {
    is_shown: bool,
    is_background: bool,
    is_group: bool,
    /// How many groups it is in. A group comes just before its members.
    depth: u16,
    mode: BlendMode,
    opacity: u8,
    tileset: Option<u32>,
}

struct Sprite {
    path: PathBuf,
    header: Header,
    size: Size,
    layers: Vec<Layer>,
    frames: Vec<Frame>,
}

pub(super) fn open(path: &Path) -> Result<Sequence> {
    let bytes = std::fs::read(path).map_err(image::unreadable)?;
    let (mut rest, header) = parse_header(&bytes).map_err(damaged)?;
    let frames = (0..header.frames).map(|_| take_frame(&mut rest).ok_or_else(|| damaged(())));
    let frames = frames.collect::<Result<Vec<_>>>()?;
    let size = Size::new(header.width.into(), header.height.into());
    let layers = layers(&frames, header.flags)?;

    let delays: Vec<_> = frames.iter().map(|it| Delay::millis(it.millis.max(1).into())).collect();
    let mut spec = timing::tagged(&delays, &tags(&frames)?)?;
    spec.look.filter = Some(Filter::Nearest);
    spec.look.pivot = sole_pivot(slice_pivots(&frames), size);
    let count = frames.len();
    let sprite = Sprite { path: path.to_owned(), header, size, layers, frames };
    let footage = Footage::new(size, count, Store::Separate(Arc::new(sprite)))?;
    Ok(Sequence::in_file(path, SequenceFormat::Aseprite, footage, spec))
}

/// A sprite's pivot, if just one of its slices has one. `pivots` are texels from the top left.
pub(super) fn sole_pivot(pivots: Vec<[f64; 2]>, size: Size) -> Option<[f32; 2]> {
    let [[x, y]] = pivots[..] else { return None };
    Some([x / f64::from(size.width), 1.0 - y / f64::from(size.height)].map(|along| along as f32))
}

fn damaged<Cause>(_: Cause) -> Error {
    Error::new("the Aseprite file is truncated or damaged; save or copy it again")
}

/// Takes a block that starts with its own length, and gives the rest of it.
fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.split_off(..length as usize)?.get(4..)
}

fn take_frame(bytes: &mut &[u8]) -> Option<Frame> {
    let (head, mut rest) = take_block(bytes)?.split_first_chunk::<12>()?;
    let &[0xfa, 0xf1, _, _, low, high, ..] = head else { return None };
    let mut chunks = Vec::new();
    while !rest.is_empty() {
        let (kind, body) = take_block(&mut rest)?.split_first_chunk()?;
        chunks.push((u16::from_le_bytes(*kind), body.to_vec()));
    }
    Some(Frame { millis: u16::from_le_bytes([low, high]), chunks })
}

/// The bodies of the chunks of one type.
fn chunks(frames: &[Frame], kind: u16) -> impl Iterator<Item = &[u8]> {
    let all = frames.iter().flat_map(|frame| &frame.chunks);
    all.filter(move |(own, _)| *own == kind).map(|(_, body)| &body[..])
}

fn layers(frames: &[Frame], flags: u32) -> Result<Vec<Layer>> {
    let mut layers: Vec<Layer> = Vec::new();
    for body in chunks(frames, LAYER) {
        let (_, chunk): (_, LayerChunk) = parse_layer_chunk(body).map_err(damaged)?;
        let (own, depth) = (chunk.flags.bits(), chunk.child_level);
        let group = layers.iter().rfind(|layer| layer.depth < depth);
        layers.push(Layer {
            is_shown: own & (VISIBLE | REFERENCE) == VISIBLE && group.is_none_or(|it| it.is_shown),
            is_background: own & BACKGROUND != 0,
            is_group: chunk.layer_type == LayerType::Group,
            depth,
            mode: chunk.blend_mode,
            opacity: if flags & HAS_OPACITY == 0 { 255 } else { chunk.opacity },
            tileset: chunk.tileset_index,
        });
    }
    Ok(layers)
}

fn tags(frames: &[Frame]) -> Result<Vec<Tag>> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    let mut tags = Vec::new();
    for body in chunks(frames, TAGS) {
        let (_, chunk) = parse_tags_chunk(body).map_err(damaged)?;
        // Aseprite keeps tags that reach past the last frame, and plays what there is of them.
        let last = frames.len() - 1;
        let within = chunk.tags.iter().filter(|tag| usize::from(*tag.frames.start()) <= last);
        tags.extend(within.map(|tag| Tag {
            name: tag.name.to_owned(),
            frames: usize::from(*tag.frames.start())..=usize::from(*tag.frames.end()).min(last),
            is_reversed: matches!(tag.animation_direction, Reverse | PingPongReverse),
            is_ping_pong: matches!(tag.animation_direction, PingPong | PingPongReverse),
            passes: tag.animation_repeat.into(),
        }));
    }
    Ok(tags)
}

fn slice_pivots(frames: &[Frame]) -> Vec<[f64; 2]> {
    let pivot = |body| {
        let key = *parse_slice_chunk(body).ok()?.1.slice_keys.first()?;
        let pivot = key.pivot?;
        Some([(key.x, pivot.x), (key.y, pivot.y)].map(|(at, by)| f64::from(at) + f64::from(by)))
    };
    chunks(frames, SLICE).filter_map(pivot).collect()
}

impl Separate for Sprite {
    fn frame(&self, index: u32) -> Result<Image, Failure> {
        self.flattened(index as usize).map_err(|error| Failure::in_file(&self.path, error))
    }
}

impl Sprite {
    fn cels(&self, frame: usize) -> Result<Vec<CelChunk<'_>>> {
        let frame = self.frames.get(frame..=frame).ok_or_else(|| damaged(()))?;
        chunks(frame, CEL).map(|body| Ok(parse_cel_chunk(body).map_err(damaged)?.1)).collect()
    }

    fn flattened(&self, frame: usize) -> Result<Image> {
        let colors = Colors::of(&self.header, &self.frames[..=frame])?;
        let mut cels = self.cels(frame)?;
        // A cel's z-index moves it so many layers up or down.
        cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        // The canvas, and above it each group that is being drawn, with that group's layer.
        let mut stack = vec![(None, Image::transparent(self.size))];
        for cel in cels {
            let index = usize::from(cel.layer_index);
            let layer = self.layers.get(index).ok_or_else(|| damaged(()))?;
            if layer.is_shown {
                self.enter(&mut stack, &self.composed_groups(index));
                let (_, canvas) = stack.last_mut().expect("the canvas stays");
                self.draw(canvas, self.unlinked(cel)?, layer, &colors)?;
            }
        }
        self.enter(&mut stack, &[]);
        Ok(stack.swap_remove(0).1)
    }

    /// The groups around a layer, outermost first, that are flattened apart before they are blended.
    fn composed_groups(&self, layer: usize) -> Vec<usize> {
        let parent = |&child: &usize| {
            let depth = self.layers[child].depth;
            self.layers[..child].iter().rposition(|layer| layer.is_group && layer.depth < depth)
        };
        let first = parent(&layer).filter(|_| self.header.flags & COMPOSES_GROUPS != 0);
        let mut groups: Vec<usize> = std::iter::successors(first, parent).collect();
        groups.reverse();
        groups
    }

    /// Blends down the groups that are done with, and starts those of `groups` that are new.
    fn enter(&self, stack: &mut Vec<(Option<usize>, Image)>, groups: &[usize]) {
        let open = stack[1..].iter().zip(groups);
        let kept = open.take_while(|((open, _), group)| *open == Some(**group)).count();
        while stack.len() > kept + 1
            && let Some((Some(group), image)) = stack.pop()
            && let Some((_, below)) = stack.last_mut()
        {
            let Layer { mode, opacity, .. } = self.layers[group];
            paint::paint(below, &image, [0, 0], blend::mixer(mode, [opacity, 255]));
        }
        let new = groups[kept..].iter();
        stack.extend(new.map(|&group| (Some(group), Image::transparent(self.size))));
    }

    /// A linked cel shares its picture, place and opacity with the cel of another frame.
    fn unlinked<'a>(&'a self, cel: CelChunk<'a>) -> Result<CelChunk<'a>> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Ok(cel) };
        let mut others = self.cels(frame_position.into())?.into_iter();
        others.find(|other| other.layer_index == cel.layer_index).ok_or_else(|| damaged(()))
    }

    fn draw(
        &self,
        canvas: &mut Image,
        cel: CelChunk,
        layer: &Layer,
        colors: &Colors,
    ) -> Result<()> {
        let image = pixels::of_cel(&cel.content, layer, colors, &self.frames)?;
        let mix = blend::mixer(layer.mode, [layer.opacity, cel.opacity]);
        paint::paint(canvas, &image, [cel.x, cel.y].map(i32::from), mix);
        Ok(())
    }
}
