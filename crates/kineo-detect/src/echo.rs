//! How well lines match themselves when shifted: their autocorrelation, by FFT.

use rustfft::FftPlanner;
use rustfft::num_complex::Complex32;

use crate::stats::nearest;

/// Each list has a number for every shift.
pub(crate) struct Echo {
    /// From −1 to 1, over the part where the lines overlap.
    correlation: Vec<f32>,
    /// How far the correlation has risen from its lowest at any smaller shift.
    rebound: Vec<f32>,
}

impl Echo {
    /// The echo of each set of lines. All lines have one length.
    pub(crate) fn of_each<const N: usize>(sets: [Vec<Vec<f32>>; N]) -> [Self; N] {
        let length = sets[0][0].len();
        let fft = FftPlanner::new().plan_fft_forward((2 * length).next_power_of_two());
        let mut buffer = vec![Complex32::ZERO; fft.len()];
        let mut scratch = vec![Complex32::ZERO; fft.get_inplace_scratch_len()];
        sets.map(|mut lines| {
            let (mut power, mut energy) = (vec![Complex32::ZERO; fft.len()], vec![0.0; length]);
            lines.iter_mut().for_each(|line| remove_mean(line));
            // Two lines ride in one transform: the real part of the result is the sum of theirs.
            for pair in lines.chunks(2) {
                buffer.fill(Complex32::ZERO);
                for (at, (value, energy)) in buffer.iter_mut().zip(&mut energy).enumerate() {
                    *value = Complex32::new(pair[0][at], pair.get(1).map_or(0.0, |line| line[at]));
                    *energy += value.norm_sqr();
                }
                fft.process_with_scratch(&mut buffer, &mut scratch);
                power
                    .iter_mut()
                    .zip(&buffer)
                    .for_each(|(power, value)| power.re += value.norm_sqr());
            }
            fft.process_with_scratch(&mut power, &mut scratch);
            Self::new(power.iter().map(|sum| sum.re / fft.len() as f32), &energy)
        })
    }

    fn new(products: impl Iterator<Item = f32>, energy: &[f32]) -> Self {
        let total: f32 = energy.iter().sum();
        let (mut head, mut tail) = (total, total);
        let mut correlation = Vec::with_capacity(energy.len());
        for ((product, first), last) in products.zip(energy).zip(energy.iter().rev()) {
            // The floor keeps a sliver of overlap from looking like a match.
            correlation.push(product / ((head * tail).max(0.0).sqrt().max(0.2 * total) + 1e-3));
            (head, tail) = (head - last, tail - first);
        }
        let rebound = correlation.iter().scan(1.0f32, |lowest, &value| {
            *lowest = lowest.min(value);
            Some(value - *lowest)
        });
        Self { rebound: rebound.collect(), correlation }
    }

    /// The correlation at the better of the whole shifts either side of `shift`; 0 with no overlap.
    pub(crate) fn at(&self, shift: f32) -> f32 {
        best_near(&self.correlation, shift)
    }

    /// How the echo at `pitch` compares with those around it and before it.
    pub(crate) fn evidence(&self, pitch: f32) -> [f32; 6] {
        let between = |from: f32, to: f32| {
            let [from, to] = [from, to].map(|share| nearest(share * pitch).min(self.rebound.len()));
            from..to
        };
        let earlier = self.rebound[between(0.0, 0.7)].iter().copied().fold(0.0, f32::max);
        let around = &self.correlation[between(0.7, 1.3)];
        if pitch >= self.rebound.len() as f32 || around.is_empty() {
            return [0.0, 0.0, 0.0, 0.0, 0.0, earlier];
        }
        let here = self.at(pitch);
        let mean = around.iter().sum::<f32>() / around.len() as f32;
        let shortfall = around.iter().copied().fold(here, f32::max) - here;
        [
            here,
            here - mean,
            shortfall.sqrt(),
            self.at(2.0 * pitch),
            best_near(&self.rebound, pitch),
            earlier,
        ]
    }
}

fn best_near(values: &[f32], shift: f32) -> f32 {
    let at = |shift: f32| values.get(shift as usize).copied().unwrap_or(0.0);
    at(shift.floor()).max(at(shift.ceil()))
}

fn remove_mean(line: &mut [f32]) {
    let mean = line.iter().sum::<f32>() / line.len() as f32;
    line.iter_mut().for_each(|value| *value -= mean);
}
