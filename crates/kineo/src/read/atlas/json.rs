//! The JSON that Aseprite and TexturePacker write, as it stands in the file.

use std::fmt;
use std::marker::PhantomData;

use kineo_core::{Error, Result};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Deserialize)]
pub(super) struct Document {
    pub frames: Option<Entries<Frame>>,
    /// Phaser's pages, in place of `frames`.
    pub textures: Option<Vec<Texture>>,
    pub animations: Option<Entries<Vec<String>>>,
    pub meta: Option<Meta>,
}

#[derive(Deserialize)]
pub(super) struct Texture {
    pub image: Option<String>,
    pub size: Option<Extent>,
    pub frames: Entries<Frame>,
}

#[derive(Default, Deserialize)]
pub(super) struct Meta {
    pub image: Option<String>,
    pub size: Option<Extent>,
    #[serde(rename = "frameTags")]
    pub tags: Option<Vec<Tag>>,
    pub slices: Option<Vec<Slice>>,
    /// The files of the atlas's other pages.
    pub related_multi_packs: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Frame {
    /// Aseprite can be told to write a bare number.
    pub filename: Option<Value>,
    /// Its place in the image, with the sides that it has when upright.
    pub frame: Rectangle,
    pub rotated: Option<bool>,
    pub sprite_source_size: Option<Point>,
    pub source_size: Option<Extent>,
    /// As a fraction of the source's sides, from the top left. Pixi calls it `anchor`.
    pub pivot: Option<Point>,
    pub anchor: Option<Point>,
    /// Milliseconds.
    pub duration: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Extent {
    pub w: f64,
    pub h: f64,
}

#[derive(Deserialize)]
pub(super) struct Tag {
    pub name: String,
    pub from: f64,
    pub to: f64,
    pub direction: Option<Direction>,
    /// One-way passes, which Aseprite writes as a string.
    pub repeat: Option<Value>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Direction {
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
pub(super) struct Slice {
    pub keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
pub(super) struct SliceKey {
    pub bounds: Point,
    /// Texels from the top left of the bounds.
    pub pivot: Option<Point>,
}

/// An object's entries in their order, repeated keys and all, or an array's items with no keys.
pub(super) struct Entries<T>(pub Vec<(String, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Entries)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| array.next_element().transpose());
        items.map(|item| Ok((String::new(), item?))).collect::<Result<_, _>>().map(Entries)
    }
}

/// A string's own text, or any other value as JSON.
pub(super) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(super) fn parse(text: &str) -> Result<Document> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
        Error::new(match cause.is_eof() {
            true => "the JSON is truncated; export or copy it again".to_owned(),
            false => format!("{cause}; give the JSON as Aseprite or TexturePacker exports it"),
        })
    })
}
