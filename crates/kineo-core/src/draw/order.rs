//! The order in which sprites are drawn.

use super::{Instance, Viewpoint};

/// The indices of `instances`, back to front: by their position's distance in perspective, by its
/// depth in orthographic, and ties in the order given.
pub fn back_to_front(instances: &[Instance], viewpoint: &Viewpoint) -> Vec<u32> {
    let mut sorter = Sorter::default();
    sorter.sort(instances.iter().map(|instance| viewpoint.remoteness(instance.position)));
    sorter.order
}

/// Sorts again and again in the same memory, since fresh pages cost more than the sort.
#[derive(Clone, Debug, Default)]
pub struct Sorter {
    entries: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
    order: Vec<u32>,
}

impl Sorter {
    /// The indices of `distances`, greatest first, and ties in the order given.
    pub fn sort(&mut self, distances: impl Iterator<Item = f32>) -> &mut [u32] {
        self.entries.clear();
        self.entries
            .extend(distances.enumerate().map(|(index, it)| [descending(it), index as u32]));
        if !self.entries.is_sorted() {
            sort_by_key(&mut self.entries, &mut self.spare);
        }
        self.order.clear();
        self.order.extend(self.entries.iter().map(|&[_, index]| index));
        &mut self.order
    }
}

/// An integer that is smaller for a greater float.
#[inline]
fn descending(value: f32) -> u32 {
    // Adding 0 makes −0 a tie with 0.
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 0 { bits ^ 0x7fff_ffff } else { bits }
}

/// A stable sort of [key, index] pairs: by radix, least digit first, where there are enough to pay.
fn sort_by_key(entries: &mut Vec<[u32; 2]>, sorted: &mut Vec<[u32; 2]>) {
    const MOST_DIGIT_BITS: u32 = 13;
    if entries.len() < 1000 {
        return entries.sort_unstable();
    }
    // Distances in one scene share their top bits, which need no pass.
    let bounds = |(least, most): (u32, u32), &[key, _]: &[u32; 2]| (least.min(key), most.max(key));
    let (least, most) = entries.iter().fold((u32::MAX, 0), bounds);
    let bits = ((most - least) | 1).ilog2() + 1;
    let digit_bits = bits.div_ceil(bits.div_ceil(MOST_DIGIT_BITS));
    sorted.resize(entries.len(), [0; 2]);
    for shift in (0..bits).step_by(digit_bits as usize) {
        let digit = |key: u32| ((key - least) >> shift) as usize & ((1 << digit_bits) - 1);
        let mut slots = [0u32; 1 << MOST_DIGIT_BITS];
        entries.iter().for_each(|&[key, _]| slots[digit(key)] += 1);
        slots[..1 << digit_bits]
            .iter_mut()
            .fold(0, |first, count| first + std::mem::replace(count, first));
        for &entry in entries.iter() {
            let slot = &mut slots[digit(entry[0])];
            sorted[*slot as usize] = entry;
            *slot += 1;
        }
        std::mem::swap(entries, sorted);
    }
}
