//! Tells pixel art, which is to be enlarged without blurring, from painted and rendered images.
//!
//! Few colours aren't enough, as grey smoke and indexed photographs have few. Pixel art also goes
//! from one colour to the next in a step, where those ramp, and it has no feathered edge.

use kineo_core::Image;
use rustc_hash::FxHashSet;

/// The most visible colours.
const MOST_COLORS: usize = 256;
/// The most levels of partial alpha: shadows and glass take a few, and anti-aliasing many.
const MOST_ALPHAS: usize = 16;
/// Neighbours that differ by no more than this on every channel are part of a ramp.
const RAMP_STEP: u8 = 12;

/// Whether `image` has a small palette, hard edges, and more steps than ramps.
pub fn is_pixel_art(image: &Image) -> bool {
    let mut colors = FxHashSet::default();
    let (mut steps, mut ramps) = (0u64, 0u64);
    for y in 0..image.size().height {
        let mut texels = image.row(y).iter().map(|&texel| visible(texel));
        let mut last = texels.next().unwrap_or_default();
        colors.insert(last);
        for texel in texels {
            if texel == last {
                continue;
            }
            let is_ramp = texel.iter().zip(last).all(|(&a, b)| a.abs_diff(b) <= RAMP_STEP);
            *if is_ramp { &mut ramps } else { &mut steps } += 1;
            colors.insert(texel);
            last = texel;
        }
        if colors.len() > MOST_COLORS {
            return false;
        }
    }
    let alphas: FxHashSet<u8> = colors.iter().map(|color| color[3]).collect();
    let partial_alphas = alphas.iter().filter(|alpha| !matches!(alpha, 0 | 255)).count();
    partial_alphas <= MOST_ALPHAS && steps >= 2 * ramps
}

/// Colour under no alpha is whatever the painting program left there.
fn visible(texel: [u8; 4]) -> [u8; 4] {
    if texel[3] == 0 { [0; 4] } else { texel }
}
