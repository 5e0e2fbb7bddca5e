//! An atlas's clips: Aseprite's tags, TexturePacker's animations, or else its numbered names.

use std::ops::{Range, RangeInclusive};

use kineo_core::file::{Cells, ClipSpec, FlipbookSpec};
use kineo_core::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::json::{self, Direction};
use super::pieces::Piece;
use crate::read::numbering::Name;
use crate::read::timing::{self, Tag};

/// Packers list frames as they placed them, or sorted as text. This brings each numbered series
/// together where its first was, in natural order.
pub(super) fn put_in_order(pieces: &mut [Piece]) {
    let mut firsts = FxHashMap::default();
    for (index, piece) in pieces.iter().enumerate() {
        firsts.entry(Name::new(&piece.name).family).or_insert(index);
    }
    pieces.sort_by_cached_key(|piece| {
        let name = Name::new(&piece.name);
        (firsts[&name.family], name.natural_key())
    });
}

/// Adds the `animations`, or with none a clip for each series of an atlas that holds other things too.
pub(super) fn add_animations(
    spec: &mut FlipbookSpec,
    animations: Vec<(String, Vec<String>)>,
    pieces: &[Piece],
) -> Result<()> {
    let cells: FxHashMap<&str, u32> = pieces.iter().map(|piece| &*piece.name).zip(0..).collect();
    let mut clips = if animations.is_empty() { series(pieces) } else { Vec::new() };
    for (name, frames) in animations {
        let cell = |frame: &String| {
            let cause = format!("the animation {name:?} has {frame:?}, and `frames` doesn't");
            cells.get(&**frame).copied().ok_or_else(|| Error::new(cause + "; export it again"))
        };
        let cells = frames.iter().map(cell).collect::<Result<_>>()?;
        clips.push((name, cells));
    }
    for (name, cells) in clips.into_iter().filter(|(_, cells)| !cells.is_empty()) {
        timing::add_clip(spec, &name, ClipSpec { cells: Some(Cells(cells)), ..Default::default() });
    }
    Ok(())
}

/// `walk/01.png`, `walk/02.png` and so on are the series `walk`.
fn series(pieces: &[Piece]) -> Vec<(String, Vec<u32>)> {
    let titles = pieces.iter().map(|piece| Name::new(&piece.name).title().map(str::to_owned));
    let titled: Vec<(Option<String>, u32)> = titles.zip(0..).collect();
    let runs = titled.chunk_by(|one, next| one.0 == next.0);
    let runs = runs.filter(|run| (2..pieces.len()).contains(&run.len()));
    let named = |run: &[(Option<String>, u32)]| {
        let title = run[0].0.clone().filter(|title| !title.is_empty())?;
        Some((title, run.iter().map(|&(_, cell)| cell).collect()))
    };
    runs.filter_map(named).collect()
}

/// The tags, each on its own frames.
///
/// In an export of several sprites, or with its tags split, a tag counts from the first frame of
/// its sprite, and only the frames' names tell which sprite that is.
pub(super) fn of_tags(stated: Vec<json::Tag>, pieces: &[Piece]) -> Result<Vec<Tag>> {
    let names: Vec<Name> = pieces.iter().map(|piece| Name::new(&piece.name)).collect();
    let sprites = sprites(&names);
    let longest = sprites.iter().map(Range::len).max().unwrap_or(0);
    let mut tags = stated.into_iter().map(tag).collect::<Result<Vec<_>>>()?;
    if sprites.len() <= 1 {
        return Ok(tags);
    }
    let counts_from_the_top = tags.iter().any(|tag| *tag.frames.end() >= longest);
    let mut taken = FxHashSet::default();
    for tag in &mut tags {
        let is_free =
            |frames: &RangeInclusive<usize>| !taken.contains(&(frames.clone(), tag.name.clone()));
        let is_named = |frames: &RangeInclusive<usize>| {
            names.get(frames.clone()).is_some_and(|own| own.iter().all(|it| is_of(it, &tag.name)))
        };
        match places(tag.frames.clone(), &sprites).filter(is_free).find(is_named) {
            Some(frames) => tag.frames = frames,
            None if counts_from_the_top => {}
            None => return Err(unplaced(&tag.name)),
        }
        taken.insert((tag.frames.clone(), tag.name.clone()));
    }
    Ok(tags)
}

fn tag(stated: json::Tag) -> Result<Tag> {
    let json::Tag { name, from, to, direction, repeat } = stated;
    let repeat = repeat.as_ref().map_or("0".to_owned(), json::text_of);
    let passes = repeat.trim().parse().map_err(|_| {
        Error::new(format!("the tag {name:?} has `repeat` {repeat:?}; give a whole number"))
    })?;
    Ok(Tag {
        name,
        frames: from as usize..=to as usize,
        is_reversed: matches!(direction, Some(Direction::Reverse | Direction::PingpongReverse)),
        is_ping_pong: matches!(direction, Some(Direction::Pingpong | Direction::PingpongReverse)),
        passes,
    })
}

/// The frames of each sprite. One starts wherever the numbering starts again.
fn sprites(names: &[Name]) -> Vec<Range<usize>> {
    let goes_on = |one: &Name, next: &Name| match (one.last_number(), next.last_number()) {
        (Some(number), Some(following)) => following > number || one.stem() == next.stem(),
        _ => one.family == next.family,
    };
    let mut end = 0;
    let next_sprite = |sprite: &[Name]| {
        end += sprite.len();
        end - sprite.len()..end
    };
    names.chunk_by(goes_on).map(next_sprite).collect()
}

/// Where a tag may lie: as it is stated, counted from a sprite's start, or over all of a split part.
fn places(
    stated: RangeInclusive<usize>,
    sprites: &[Range<usize>],
) -> impl Iterator<Item = RangeInclusive<usize>> {
    let (from, to) = stated.into_inner();
    let in_sprite = move |sprite: &Range<usize>| match sprite.len() {
        length if from.max(to) < length => Some(sprite.start + from..=sprite.start + to),
        length => (to.checked_sub(from) == Some(length - 1)).then(|| sprite.start..=sprite.end - 1),
    };
    std::iter::once(from..=to).chain(sprites.iter().filter_map(in_sprite))
}

/// Whether a frame is named for a tag, or the tag for the frame's sprite.
fn is_of(frame: &Name, tag: &str) -> bool {
    let title = frame.title().unwrap_or(frame.stem());
    has_words(frame.stem(), tag) || has_words(tag, title)
}

fn has_words(text: &str, words: &str) -> bool {
    let mut matches = text.match_indices(words).filter(|_| !words.is_empty());
    matches.any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + words.len()..]);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphabetic)
    })
}

fn unplaced(tag: &str) -> Error {
    Error::new(format!(
        "it holds several sprites or layers, and no frame's name says which has the tag {tag:?}; \
         export each alone, or with `--filename-format '{{title}} {{tag}} {{frame}}'`"
    ))
}
