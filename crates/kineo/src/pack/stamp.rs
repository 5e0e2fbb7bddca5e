//! The comment by which a later run tells what `pack` stated from what a person did.

use std::collections::BTreeSet;
use std::fmt;
use std::num::NonZeroU32;

use kineo_core::Size;
use kineo_core::file::FlipbookSpec;

use super::document::{Entry, entries};
use crate::tools::Rect;

const EXPLANATION: &str =
    "# Edit freely: `kineo pack` keeps your changes, and knows them by the next line.";
const OPENING: &str = "# packed:";

/// What one run did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    /// It kept one frame in so many.
    pub every: NonZeroU32,
    /// The size of the input's frames.
    pub frame: Size,
    /// The part of them that it kept.
    pub window: Rect,
    /// A checksum of each key that it stated, with its value.
    stated: BTreeSet<u32>,
}

impl Stamp {
    pub(super) fn new(
        spec: &FlipbookSpec,
        every: Option<NonZeroU32>,
        frame: Size,
        window: Rect,
    ) -> Self {
        let stated = entries(spec).iter().map(checksum).collect();
        Self { every: every.unwrap_or(NonZeroU32::MIN), frame, window, stated }
    }

    /// The stamp in a file's `text`, if it has one that is whole.
    pub(super) fn find(text: &str) -> Option<Self> {
        let line = text.lines().rev().find_map(|line| line.trim().strip_prefix(OPENING))?;
        let ["every", every, "window", size, "at", left, top, "of", frame, "keys", ref stated @ ..] =
            line.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let stated = stated.iter().map(|word| u32::from_str_radix(word, 16).ok());
        Some(Self {
            every: every.parse().ok()?,
            frame: frame.parse().ok()?,
            window: Rect {
                origin: [left.parse().ok()?, top.parse().ok()?],
                size: size.parse().ok()?,
            },
            stated: stated.collect::<Option<_>>()?,
        })
    }

    /// A file's `text` without its stamp.
    pub(super) fn strip(text: &str) -> String {
        let is_stamp = |line: &str| line.trim() == EXPLANATION || line.trim().starts_with(OPENING);
        text.lines().filter(|line| !is_stamp(line)).flat_map(|line| [line, "\n"]).collect()
    }

    /// Whether that run stated this key with this value.
    pub(super) fn has(&self, entry: &Entry) -> bool {
        self.stated.contains(&checksum(entry))
    }

    /// This stamp, as that of a run that stated nothing.
    pub(super) fn blank(&self) -> Self {
        Self { stated: BTreeSet::new(), ..*self }
    }
}

fn checksum(Entry { clip, key, value }: &Entry) -> u32 {
    let table = clip.as_ref().map(|name| format!("clips.{name}.")).unwrap_or_default();
    crc32fast::hash(format!("{table}{key}={value}").as_bytes())
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { every, frame, window: Rect { origin: [left, top], size }, stated } = self;
        writeln!(f, "{EXPLANATION}")?;
        write!(f, "{OPENING} every {every}, window {size} at {left},{top} of {frame}, keys")?;
        stated.iter().try_for_each(|checksum| write!(f, " {checksum:08x}"))?;
        writeln!(f)
    }
}
