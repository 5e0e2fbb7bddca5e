//! Counts an animation's colours, in bounded memory, and learns what its alpha is like.

use kineo_core::Image;
use rustc_hash::FxHashMap;

use super::palette::Palette;
use super::quantize::{Bin, quantize};
use crate::write::matte::{MATTE, over_matte};

/// The entries of a GIF palette.
const ENTRIES: usize = 256;
/// Past this many bins, neighbouring colours are pooled.
const MAX_BINS: usize = 1 << 15;
/// A frame with too many colours to keep exactly is judged by about this many of its pixels.
const SAMPLES: usize = 1 << 16;

/// The most that frames ask of alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Alpha {
    #[default]
    Opaque,
    /// Only 0 and 255, which a GIF can hold.
    Hard,
    Soft,
}

/// The colours of one frame.
pub(super) struct Tally {
    /// Pixels of each visible colour, as it looks over the matte.
    counts: FxHashMap<u32, u32>,
    /// Pixels of alpha 0.
    hidden: u64,
    alpha: Alpha,
}

impl Tally {
    pub(super) fn of(image: &Image) -> Self {
        let mut tally = Self { counts: FxHashMap::default(), hidden: 0, alpha: Alpha::Opaque };
        let stride = image.size().area().div_ceil(SAMPLES) as u32;
        for y in 0..image.size().height {
            let row = image.row(y);
            tally.note_alpha(row);
            if tally.counts.len() <= ENTRIES {
                tally.count(row, 1);
            } else if y % stride == 0 {
                tally.count(row, stride);
            }
        }
        tally
    }

    fn note_alpha(&mut self, row: &[[u8; 4]]) {
        let (mut hidden, mut opaque) = (0u32, 0u32);
        for &pixel in row {
            let alpha = u32::from_le_bytes(pixel) >> 24;
            hidden += u32::from(alpha == 0);
            opaque += u32::from(alpha == 255);
        }
        self.hidden += u64::from(hidden);
        if hidden + opaque < row.len() as u32 {
            self.alpha = Alpha::Soft;
        } else if hidden > 0 {
            self.alpha = self.alpha.max(Alpha::Hard);
        }
    }

    fn count(&mut self, row: &[[u8; 4]], weight: u32) {
        for run in row.chunk_by(|a, b| a == b).filter(|run| run[0][3] > 0) {
            *self.counts.entry(pack(over_matte(run[0]))).or_default() += run.len() as u32 * weight;
        }
    }
}

/// The colours of all frames so far.
#[derive(Default)]
pub(super) struct Census {
    bins: FxHashMap<u32, Bin>,
    /// The low bits of each channel that the bins' keys ignore.
    pooled_bits: u32,
    hidden: u64,
    alpha: Alpha,
    /// The most visible colours in any one frame.
    most_in_a_frame: usize,
}

impl Census {
    pub(super) fn add(&mut self, tally: &Tally) {
        self.hidden += tally.hidden;
        self.alpha = self.alpha.max(tally.alpha);
        self.most_in_a_frame = self.most_in_a_frame.max(tally.counts.len());
        for (&key, &count) in &tally.counts {
            self.insert(key, Bin::of(unpack(key), count.into()));
            if self.bins.len() > MAX_BINS {
                self.pooled_bits += 1;
                for (key, bin) in std::mem::take(&mut self.bins) {
                    self.insert(key, bin);
                }
            }
        }
    }

    fn insert(&mut self, key: u32, bin: Bin) {
        let mask = pack([u8::MAX << self.pooled_bits; 3]);
        *self.bins.entry(key & mask).or_default() += bin;
    }

    pub(super) fn alpha(&self) -> Alpha {
        self.alpha
    }

    /// Whether the colours are too many for one palette, yet each frame's would fit its own.
    /// Matted colours aren't the artist's, so they aren't worth the larger file.
    pub(super) fn suits_a_palette_a_frame(&self) -> bool {
        let room = ENTRIES - usize::from(self.alpha == Alpha::Hard);
        self.alpha != Alpha::Soft && self.most_in_a_frame <= room && self.bins.len() > room
    }

    /// The colours themselves if they fit, or else the best that do, for an animation with `alpha`.
    pub(super) fn palette(mut self, alpha: Alpha) -> Palette {
        if alpha == Alpha::Soft && self.hidden > 0 {
            self.insert(pack(MATTE), Bin::of(MATTE, self.hidden));
        }
        // An entry is kept for transparency, unless only a smaller file needs it and a colour would be lost.
        let fills_palette = alpha != Alpha::Hard && self.bins.len() == ENTRIES;
        let room = if fills_palette { ENTRIES } else { ENTRIES - 1 };
        Palette::new(quantize(self.bins.into_values().collect(), room), alpha == Alpha::Hard)
    }
}

pub(super) fn pack([r, g, b]: [u8; 3]) -> u32 {
    u32::from_le_bytes([r, g, b, 0])
}

fn unpack(key: u32) -> [u8; 3] {
    let [r, g, b, _] = key.to_le_bytes();
    [r, g, b]
}
