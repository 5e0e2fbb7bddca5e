//! Maps pixels to their nearest palette entries. There is no dither, whose noise would crawl.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use kineo_core::Image;

use super::census::pack;
use crate::write::matte::over_matte;

/// The cache of earlier answers has 2 to this power slots.
const CACHE_BITS: u32 = 17;

/// Up to 256 colours, ordered so that the nearest to any other is quickly found.
pub(super) struct Nearest {
    /// By rising brightness.
    colours: Vec<[u8; 3]>,
    /// For each brightness, the first colour that is at least as bright.
    first_from: Vec<u16>,
}

impl Nearest {
    pub(super) fn new(mut colours: Vec<[u8; 3]>) -> Self {
        colours.sort_unstable_by_key(|&colour| (brightness(colour), colour));
        let first_from = |level| colours.partition_point(|&it| brightness(it) < level) as u16;
        Self { first_from: (0..=3 * 255).map(first_from).collect(), colours }
    }

    /// Searches outward by brightness, a gap in which of g means a squared distance of g² / 3 or more.
    pub(super) fn index(&self, colour: [u8; 3]) -> u8 {
        let level = brightness(colour);
        let start = usize::from(self.first_from[level as usize]);
        // The squared distance, above the index.
        let mut best = i32::MAX;
        let mut consider = |index: usize| {
            let gaps: [i32; 3] =
                std::array::from_fn(|c| i32::from(self.colours[index][c]) - i32::from(colour[c]));
            let distance: i32 = gaps.iter().map(|gap| gap * gap).sum();
            best = best.min(distance << 8 | index as i32);
            gaps.iter().sum::<i32>().pow(2) <= 3 * (best >> 8)
        };
        _ = (start..self.colours.len()).all(&mut consider);
        _ = (0..start).rev().all(&mut consider);
        best as u8
    }
}

fn brightness(colour: [u8; 3]) -> i32 {
    colour.into_iter().map(i32::from).sum()
}

/// A GIF's colours, followed by a transparent entry if there is room.
pub(super) struct Palette {
    nearest: Nearest,
    /// Whether pixels of alpha 0 stay transparent, rather than showing the matte.
    keeps_alpha: bool,
    /// Each slot holds a colour above its index, in one word, so threads share it without locks.
    cache: Vec<AtomicU32>,
}

impl Palette {
    pub(super) fn new(colours: Vec<[u8; 3]>, keeps_alpha: bool) -> Self {
        let nearest = Nearest::new(colours);
        // Slots start with the true answer for black, so none has to be marked as empty.
        let black = u32::from(nearest.index([0; 3]));
        let cache = (0..1 << CACHE_BITS).map(|_| AtomicU32::new(black)).collect();
        Self { nearest, keeps_alpha, cache }
    }

    /// The transparent entry.
    pub(super) fn clear(&self) -> Option<u8> {
        self.nearest.colours.len().try_into().ok()
    }

    /// The entries as the file stores them.
    pub(super) fn table(&self) -> Vec<u8> {
        let clear = self.clear().map(|_| [0; 3]);
        self.nearest.colours.iter().copied().chain(clear).flatten().collect()
    }

    /// The entry for each pixel of `image`, in the memory of the empty `room`.
    pub(super) fn indices(&self, image: &Image, mut room: Vec<u8>) -> Vec<u8> {
        let hidden = self.clear().filter(|_| self.keeps_alpha);
        let hidden = hidden.unwrap_or_else(|| self.index(over_matte([0; 4])));
        let index = |&pixel: &[u8; 4]| match pixel {
            [.., 0] => hidden,
            [r, g, b, 255] => self.index([r, g, b]),
            _ => self.index(over_matte(pixel)),
        };
        room.extend(image.pixels().iter().map(index));
        room
    }

    #[inline]
    fn index(&self, colour: [u8; 3]) -> u8 {
        let key = pack(colour);
        // Fibonacci hashing: the top bits of a product with 2³² / φ.
        let slot = &self.cache[(key.wrapping_mul(0x9e37_79b9) >> (32 - CACHE_BITS)) as usize];
        let cached = slot.load(Relaxed);
        if cached >> 8 == key {
            return cached as u8;
        }
        let index = self.nearest.index(colour);
        slot.store(key << 8 | u32::from(index), Relaxed);
        index
    }
}
