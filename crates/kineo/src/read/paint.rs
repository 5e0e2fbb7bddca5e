//! Lays one straight-alpha image on another, as animations, layers and atlases all do.

use kineo_core::Image;

/// Replaces each texel of `canvas` under `patch`, whose top left is at `origin`, with
/// `mix(below, above)`. What falls outside the canvas is cut off.
pub(super) fn paint(
    canvas: &mut Image,
    patch: &Image,
    origin: [i32; 2],
    mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4],
) {
    let [skipped_x, skipped_y] = origin.map(|at| at.min(0).unsigned_abs());
    let [left, top] = origin.map(|at| at.max(0).unsigned_abs());
    for (from, to) in (skipped_y..patch.size().height).zip(top..canvas.size().height) {
        let above = patch.row(from).get(skipped_x as usize..).unwrap_or_default();
        let below = canvas.row_mut(to).get_mut(left as usize..).unwrap_or_default();
        below.iter_mut().zip(above).for_each(|(below, &above)| *below = mix(*below, above));
    }
}

pub(super) fn replace(_below: [u8; 4], above: [u8; 4]) -> [u8; 4] {
    above
}

/// Porter and Duff's "over", on stored values.
#[inline]
pub(super) fn over(below: [u8; 4], above: [u8; 4]) -> [u8; 4] {
    match (below[3], above[3]) {
        (_, 0) => below,
        (0, _) | (_, 255) => above,
        (under, alpha) => {
            let (own, through) = (u32::from(alpha) * 255, u32::from(under) * u32::from(!alpha));
            let total = own + through;
            let [red, green, blue] = [0, 1, 2].map(|channel| {
                let sum = u32::from(above[channel]) * own + u32::from(below[channel]) * through;
                (sum + total / 2) / total
            });
            [red, green, blue, (total + 127) / 255].map(|channel| channel as u8)
        }
    }
}
