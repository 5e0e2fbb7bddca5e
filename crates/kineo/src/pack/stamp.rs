//! The comment by which a later run tells what `pack` stated from what a person did.

use std::collections::BTreeSet;
use std::fmt;
use std::num::NonZeroU64;

use kineo_core::Size;
use kineo_core::file::FlipbookSpec;
use num_integer::Integer;

use crate::edit::document::{Entry, entries};
use crate::tools::Rect;

const EXPLANATION: &str =
    "# Edit freely: `kineo pack` keeps your changes, and knows them by the next line.";
const OPENING: &str = "# packed:";

/// What one run did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    pub every: Stride,
    /// Whether it wrote a motion sheet.
    pub has_motion: bool,
    /// The size of the input's frames.
    pub frame: Size,
    /// The part of them that it kept.
    pub window: Rect,
    /// A checksum of each key that it stated, with its value.
    stated: BTreeSet<u32>,
}

impl Stamp {
    pub(super) fn new(spec: &FlipbookSpec, every: Stride, frame: Size, window: Rect) -> Self {
        let stated = entries(spec).iter().map(checksum).collect();
        Self { every, has_motion: spec.has("motion"), frame, window, stated }
    }

    /// The stamp in a file's `text`, if it has one that is whole.
    pub(super) fn find(text: &str) -> Option<Self> {
        let line = text.lines().rev().find_map(|line| line.trim().strip_prefix(OPENING))?;
        let ["every", every, "window", size, "at", left, top, "of", frame, "keys", ref stated @ ..] =
            line.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let without_motion = stated.strip_suffix(&["motion"]);
        let stated =
            without_motion.unwrap_or(stated).iter().map(|word| u32::from_str_radix(word, 16).ok());
        Some(Self {
            every: Stride::parse(every)?,
            has_motion: without_motion.is_some(),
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
        Self { stated: BTreeSet::new(), has_motion: false, ..*self }
    }
}

fn checksum(Entry { clip, key, value }: &Entry) -> u32 {
    let table = clip.as_ref().map(|name| format!("clips.{name}.")).unwrap_or_default();
    crc32fast::hash(format!("{table}{key}={value}").as_bytes())
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { every, has_motion, frame, window: Rect { origin: [left, top], size }, stated } =
            self;
        writeln!(f, "{EXPLANATION}")?;
        write!(f, "{OPENING} every {every}, window {size} at {left},{top} of {frame}, keys")?;
        stated.iter().try_for_each(|checksum| write!(f, " {checksum:08x}"))?;
        writeln!(f, "{}", if *has_motion { ", motion" } else { "" })
    }
}

/// So many frames of the input became so many on the sheet, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stride {
    input: u64,
    sheet: u64,
}

impl Stride {
    /// Neither is 0.
    pub(super) fn new(input: u64, sheet: u64) -> Self {
        let common = input.gcd(&sheet);
        Self { input: input / common, sheet: sheet / common }
    }

    fn parse(text: &str) -> Option<Self> {
        let (input, sheet) = text.split_once('/').unwrap_or((text, "1"));
        let count = |text: &str| text.parse().ok().map(NonZeroU64::get).filter(|&it| it < 1 << 40);
        Some(Self::new(count(input)?, count(sheet)?))
    }

    /// The frame at or before `frame` of this stride, at the `other` one.
    pub(super) fn convert(self, frame: usize, other: Self) -> usize {
        let product = |one: u64, other: u64| u128::from(one) * u128::from(other);
        (frame as u128 * product(self.input, other.sheet) / product(self.sheet, other.input))
            as usize
    }
}

impl fmt::Display for Stride {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { input, sheet: 1 } => write!(f, "{input}"),
            Self { input, sheet } => write!(f, "{input}/{sheet}"),
        }
    }
}
