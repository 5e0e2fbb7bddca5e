//! Picks the few colours that stand for many with the least squared error.
//!
//! Groups are split greedily where that removes most error (Wu, "Efficient Statistical Computations
//! for Optimal Color Quantization", 1991), and then settled by k-means.

use std::ops::{AddAssign, Range};

use super::palette::Nearest;

const SETTLING_ROUNDS: usize = 2;

/// Some pixels: how many, and the sum of each channel.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bin {
    pixels: u64,
    sums: [u64; 3],
}

impl Bin {
    pub(super) fn of(colour: [u8; 3], pixels: u64) -> Self {
        Self { pixels, sums: colour.map(|channel| u64::from(channel) * pixels) }
    }

    fn mean(self) -> [u8; 3] {
        self.sums.map(|sum| ((sum + self.pixels / 2) / self.pixels) as u8)
    }

    /// The squared error that is removed by giving `part` of these pixels a mean of their own.
    fn gain_of_parting(self, part: Self) -> f64 {
        let (inside, outside) = (part.pixels as f64, (self.pixels - part.pixels) as f64);
        let gap = |c: usize| {
            part.sums[c] as f64 / inside - (self.sums[c] - part.sums[c]) as f64 / outside
        };
        (0..3).map(|c| gap(c).powi(2)).sum::<f64>() * inside * outside / self.pixels as f64
    }
}

impl AddAssign for Bin {
    fn add_assign(&mut self, other: Self) {
        self.pixels += other.pixels;
        self.sums = std::array::from_fn(|c| self.sums[c] + other.sums[c]);
    }
}

/// A bin, and its mean colour.
type Point = ([u8; 3], Bin);

/// A run of the points, and the best plane to cut it by.
struct Group {
    range: Range<usize>,
    total: Bin,
    gain: f64,
    channel: usize,
    /// The greatest value of `channel` on the low side.
    threshold: u8,
}

impl Group {
    fn new(points: &[Point], range: Range<usize>) -> Self {
        let mut slices = [[Bin::default(); 256]; 3];
        let mut total = Bin::default();
        for &(colour, bin) in &points[range.clone()] {
            total += bin;
            for (slices, value) in slices.iter_mut().zip(colour) {
                slices[usize::from(value)] += bin;
            }
        }
        let mut best = Self { range, total, gain: 0.0, channel: 0, threshold: 0 };
        for (channel, slices) in slices.iter().enumerate() {
            let mut low = Bin::default();
            for (threshold, &slice) in (0..=255).zip(slices).filter(|(_, slice)| slice.pixels > 0) {
                low += slice;
                let gain = if low.pixels < total.pixels { total.gain_of_parting(low) } else { 0.0 };
                if gain > best.gain {
                    best = Self { gain, channel, threshold, ..best };
                }
            }
        }
        best
    }

    fn split(self, points: &mut [Point]) -> [Self; 2] {
        let Range { start, end } = self.range;
        let mut middle = start;
        for index in start..end {
            if points[index].0[self.channel] <= self.threshold {
                points.swap(index, middle);
                middle += 1;
            }
        }
        [Self::new(points, start..middle), Self::new(points, middle..end)]
    }
}

/// At most `room` colours for `bins`: their own, if they fit.
pub(super) fn quantize(bins: Vec<Bin>, room: usize) -> Vec<[u8; 3]> {
    if bins.len() <= room {
        return bins.into_iter().map(Bin::mean).collect();
    }
    let mut points: Vec<Point> = bins.into_iter().map(|bin| (bin.mean(), bin)).collect();
    let mut groups = vec![Group::new(&points, 0..points.len())];
    while groups.len() < room {
        let gains = groups.iter().map(|group| group.gain).enumerate();
        let best = gains.filter(|&(_, gain)| gain > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, _)) = best else { break };
        let halves = groups.swap_remove(index).split(&mut points);
        groups.extend(halves);
    }
    let colours = groups.iter().map(|group| group.total.mean()).collect();
    (0..SETTLING_ROUNDS).fold(colours, |colours, _| settle(colours, &points))
}

/// Moves each colour to the mean of the pixels that are nearest to it.
fn settle(colours: Vec<[u8; 3]>, points: &[Point]) -> Vec<[u8; 3]> {
    let mut clusters = vec![Bin::default(); colours.len()];
    let nearest = Nearest::new(colours);
    for &(colour, bin) in points {
        clusters[usize::from(nearest.index(colour))] += bin;
    }
    clusters.into_iter().filter(|cluster| cluster.pixels > 0).map(Bin::mean).collect()
}
