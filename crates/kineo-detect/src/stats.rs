//! Summaries of short lists. Each is 0 for an empty one.

pub(crate) fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f32
}

/// The index nearest to `position`, which isn't negative. Far quicker than `round` without SSE4.
#[inline]
pub(crate) fn nearest(position: f32) -> usize {
    (position + 0.5) as usize
}

pub(crate) fn share(flags: impl IntoIterator<Item = bool>) -> f32 {
    mean(flags.into_iter().map(f32::from))
}

pub(crate) fn deviation(values: &[f32]) -> f32 {
    let middle = mean(values.iter().copied());
    mean(values.iter().map(|value| (value - middle).powi(2))).sqrt()
}

/// The value that the given part, from 0 to 1, of `values` lies below.
pub(crate) fn quantile(values: &[f32], part: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.to_vec().select_nth_unstable_by(nearest(last as f32 * part), f32::total_cmp).1
}

/// The logarithm of `top / bottom`, with both raised by a `floor` below which they are noise.
pub(crate) fn log_ratio(top: f32, bottom: f32, floor: f32) -> f32 {
    ((top + floor) / (bottom + floor)).ln()
}
