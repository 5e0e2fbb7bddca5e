//! Tells what is drawn from the ground that it is drawn on: transparency, or one colour.

use std::collections::BTreeMap;

use kineo_core::{Image, Size};

/// A texel as two numbers from 0 to 255.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tone {
    /// A brightness in which hue and alpha count too.
    pub(crate) value: u8,
    /// How far it is from the ground.
    pub(crate) ink: u8,
}

/// Ink up to this is noise, as from JPEG.
pub(crate) const FAINT: u8 = 10;

pub(crate) struct Ground {
    /// Premultiplied.
    color: [u8; 4],
    /// How much of the image it covers, from 0 to 1.
    pub(crate) share: f32,
}

impl Ground {
    /// Clear if some of `image` is, and otherwise its commonest colour, most of all at its border.
    pub(crate) fn of(image: &Image) -> Self {
        const SAMPLES: u32 = 48;
        let Size { width, height } = image.size();
        let (xs, ys) = (spread(width, SAMPLES), spread(height, SAMPLES));
        let inside: Vec<_> =
            ys.iter().flat_map(|&y| xs.iter().map(move |&x| image.pixel(x, y))).collect();
        let color = if inside.iter().filter(|texel| texel[3] <= FAINT).count() * 50 > inside.len() {
            [0; 4]
        } else {
            let across = xs.iter().flat_map(|&x| [image.pixel(x, 0), image.pixel(x, height - 1)]);
            let down = ys.iter().flat_map(|&y| [image.pixel(0, y), image.pixel(width - 1, y)]);
            let votes = across
                .chain(down)
                .map(|texel| (texel, 6))
                .chain(inside.iter().map(|&texel| (texel, 1)));
            let mut tally = BTreeMap::new();
            for (texel, weight) in votes {
                *tally.entry(premultiply(texel)).or_insert(0) += weight;
            }
            tally.into_iter().max_by_key(|&(_, votes)| votes).map_or([0; 4], |(color, _)| color)
        };
        let mut ground = Self { color, share: 0.0 };
        ground.share = inside.iter().filter(|&&texel| ground.tone(texel).ink <= FAINT).count()
            as f32
            / inside.len() as f32;
        ground
    }

    pub(crate) fn is_clear(&self) -> bool {
        self.color[3] == 0
    }

    /// The most that compression may have changed a value of the ground.
    pub(crate) fn noise(&self) -> u8 {
        if self.is_clear() { 0 } else { FAINT }
    }

    #[inline]
    pub(crate) fn tone(&self, texel: [u8; 4]) -> Tone {
        let texel = premultiply(texel);
        let [red, green, blue, alpha] = texel.map(u16::from);
        let ink =
            (0..4).map(|channel| texel[channel].abs_diff(self.color[channel])).fold(0, u8::max);
        Tone { value: ((4 * red + 6 * green + 2 * blue + 4 * alpha) / 16) as u8, ink }
    }
}

#[inline]
fn premultiply([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let scale = |channel: u8| ((u16::from(channel) * (u16::from(alpha) + 1)) >> 8) as u8;
    [scale(red), scale(green), scale(blue), alpha]
}

/// Up to `most` rising positions below `length`, one from each equal part. They are uneven, so that
/// they can't fall in step with a grid.
pub(crate) fn spread(length: u32, most: u32) -> Vec<u32> {
    let count = length.min(most);
    let start = |part: u32| (u64::from(part) * u64::from(length) / u64::from(count)) as u32;
    let jitter = |part: u32| part.wrapping_mul(0x9e37_79b9) >> 16;
    (0..count).map(|part| start(part) + jitter(part) % (start(part + 1) - start(part))).collect()
}
