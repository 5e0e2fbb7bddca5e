//! One Gauss-Newton step on a field: least squares at each texel, with neighbours held alike.

use fearless_simd::{Level, dispatch};
use glam::{Vec2, Vec4};

use crate::field::Field;

/// The normal equations of one texel's vector, with a channel in each lane.
#[derive(Clone, Copy, Default)]
pub(crate) struct Equations {
    xx: Vec4,
    xy: Vec4,
    yy: Vec4,
    x: Vec4,
    y: Vec4,
    squared: Vec4,
}

impl Equations {
    /// Adds an `error` that a change of the vector's x and y changes by `across` and `down`.
    #[inline(always)]
    pub(crate) fn add(&mut self, error: Vec4, across: Vec4, down: Vec4) {
        self.xx += across * across;
        self.xy += across * down;
        self.yy += down * down;
        self.x += across * error;
        self.y += down * error;
        self.squared += error * error;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Stiffness {
    /// How much a difference of one texel between neighbours' vectors costs, in mean errors.
    pub smoothness: f32,
    /// Likewise for a step of one texel, past which the pictures' slopes no longer hold.
    pub damping: f32,
    /// How much of the error that these are counted in is the texel's own, from 0 to 1.
    pub locality: f32,
    pub rounds: usize,
}

/// The squared error that 8-bit rounding leaves anyway.
const NOISE: f32 = 4.0 / (12.0 * 255.0 * 255.0);

/// Moves `field` toward the least error, given the `equations` at each texel and its vector.
pub(crate) fn step(
    field: &mut Field,
    stiffness: Stiffness,
    equations: impl Fn(usize, usize, Vec2) -> Equations,
) {
    dispatch!(Level::new(), _ => {
        let system = System::new(field, stiffness, &equations);
        system.relax(field, stiffness.rounds);
    });
}

/// A vector's best value is `rest + own · sum + crossed · swapped sum`, by its four neighbours' sum.
/// Each list has an x and a y for every texel.
struct System {
    rest: Vec<[f32; 2]>,
    own: Vec<[f32; 2]>,
    crossed: Vec<[f32; 2]>,
}

impl System {
    #[inline(always)]
    fn new(
        field: &Field,
        stiffness: Stiffness,
        equations: &impl Fn(usize, usize, Vec2) -> Equations,
    ) -> Self {
        let mut sums = Vec::with_capacity(field.vectors.len());
        let mut total = 0.0;
        for (y, row) in field.vectors.chunks(field.size.width as usize).enumerate() {
            let mut in_row = 0.0;
            for (x, &vector) in row.iter().enumerate() {
                let Equations { xx, xy, yy, x, y, squared } = equations(x, y, vector);
                let sum = [xx, xy, yy, x, y, squared].map(Vec4::element_sum);
                in_row += sum[5];
                sums.push(sum);
            }
            total += in_row;
        }
        let usual = total / sums.len() as f32 + NOISE;
        let mut system = Self { rest: Vec::new(), own: Vec::new(), crossed: Vec::new() };
        for list in [&mut system.rest, &mut system.own, &mut system.crossed] {
            list.resize(sums.len(), [0.0; 2]);
        }
        let outputs = system.rest.iter_mut().zip(&mut system.own).zip(&mut system.crossed);
        for (((rest, own), crossed), (sum, vector)) in outputs.zip(sums.iter().zip(&field.vectors))
        {
            let weight = (usual + stiffness.locality * (sum[5] - usual) + NOISE).recip();
            let [xx, xy, yy, x, y, _] = sum.map(|part| part * weight);
            let (xx, yy) = (xx + stiffness.damping, yy + stiffness.damping);
            let pull = [xx * vector.x + xy * vector.y - x, xy * vector.x + yy * vector.y - y];
            let (xx, yy) = (xx + 4.0 * stiffness.smoothness, yy + 4.0 * stiffness.smoothness);
            // On a straight edge the determinant is a small difference of large numbers.
            let xy = xy * 0.9999;
            let inverse = (xx * yy - xy * xy).recip();
            *rest =
                [yy * pull[0] - xy * pull[1], xx * pull[1] - xy * pull[0]].map(|it| it * inverse);
            *own = [yy, xx].map(|it| it * inverse * stiffness.smoothness);
            *crossed = [-xy * inverse * stiffness.smoothness; 2];
        }
        system
    }

    /// Jacobi's method with Chebyshev's acceleration, which runs a row at a time in SIMD lanes.
    #[inline(always)]
    fn relax(&self, field: &mut Field, rounds: usize) {
        const RADIUS: f32 = 0.985;
        let (width, height) = (field.size.width as usize, field.size.height as usize);
        let (mut earlier, mut sums, mut boost) =
            (field.vectors.clone(), vec![Vec2::ZERO; width], 1.0);
        for round in 0..rounds {
            for (y, next) in earlier.chunks_mut(width).enumerate() {
                let row = |y: usize| &field.vectors[y.min(height - 1) * width..][..width];
                neighbor_sums([row(y.saturating_sub(1)), row(y), row(y + 1)], &mut sums);
                let [rest, own, crossed] =
                    [&self.rest, &self.own, &self.crossed].map(|list| &list[y * width..][..width]);
                let (next, sums) = (&mut next[..width], &sums[..width]);
                for x in 0..width {
                    let (sum, swapped) = (sums[x], Vec2::new(sums[x].y, sums[x].x));
                    let best = Vec2::from(rest[x])
                        + Vec2::from(own[x]) * sum
                        + Vec2::from(crossed[x]) * swapped;
                    next[x] += (best - next[x]) * boost;
                }
            }
            std::mem::swap(&mut earlier, &mut field.vectors);
            boost = 1.0 / (1.0 - RADIUS * RADIUS * if round == 0 { 0.5 } else { boost / 4.0 });
        }
    }
}

/// Past the edge, a texel is its own neighbour.
#[inline(always)]
fn neighbor_sums([above, row, below]: [&[Vec2]; 3], sums: &mut [Vec2]) {
    let last = row.len() - 1;
    let inner = sums[1..].iter_mut().zip(row.iter().zip(row.get(2..).unwrap_or_default()));
    for ((sum, (left, right)), (up, down)) in inner.zip(above[1..].iter().zip(&below[1..])) {
        *sum = (left + right) + (up + down);
    }
    for x in [0, last] {
        sums[x] = row[x.saturating_sub(1)] + row[(x + 1).min(last)] + above[x] + below[x];
    }
}
