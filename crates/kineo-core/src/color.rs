//! Colours as people write them, and the space in which they are mixed.

use std::fmt;
use std::str::FromStr;

use crate::choice::choice;
use crate::error::ensure;
use crate::{Error, Result};

/// Red, green and blue in sRGB, and straight alpha, each from 0 to 1. A tint may exceed 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

impl Color {
    /// Opaque white: as a tint, no change.
    pub const WHITE: Self = Self([1.0; 4]);
    /// Opaque black.
    pub const BLACK: Self = Self([0.0, 0.0, 0.0, 1.0]);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self([0.0; 4]);
    /// The most that a channel of a tint may be.
    pub const MAX_TINT: f32 = 1000.0;

    /// A colour from 8-bit channels.
    pub fn from_bytes(rgba: [u8; 4]) -> Self {
        Self(rgba.map(|channel| f32::from(channel) / 255.0))
    }

    /// The nearest 8-bit channels.
    pub fn to_bytes(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// The numbers that maths in `space` works on. Alpha is never converted.
    pub fn decoded(self, space: ColorSpace) -> [f32; 4] {
        let [red, green, blue, alpha] = self.0;
        [space.decode(red), space.decode(green), space.decode(blue), alpha]
    }

    /// [`Color::decoded`], with colour multiplied by alpha.
    pub fn premultiplied(self, space: ColorSpace) -> [f32; 4] {
        let [red, green, blue, alpha] = self.decoded(space);
        [red * alpha, green * alpha, blue * alpha, alpha]
    }

    pub(crate) fn check(self, key: &str, most: f32) -> Result<()> {
        let in_range = self.0.iter().all(|channel| (0.0..=most).contains(channel));
        ensure!(in_range, key, "{:?} is out of range; give numbers from 0 to {most}", self.0);
        Ok(())
    }
}

impl fmt::Display for Color {
    /// Writes the nearest `#rrggbb`, or `#rrggbbaa` if it isn't opaque.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u32::from_be_bytes(self.to_bytes()) {
            rgba if rgba & 0xff == 0xff => write!(f, "#{:06x}", rgba >> 8),
            rgba => write!(f, "#{rgba:08x}"),
        }
    }
}

impl FromStr for Color {
    type Err = Error;

    /// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`, with or without the `#`, or `white`, `black` or
    /// `transparent`.
    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().trim_start_matches('#').to_lowercase();
        let digits: Option<Vec<u8>> = word.chars().map(|c| Some(c.to_digit(16)? as u8)).collect();
        let byte = |high: u8, low: u8| high << 4 | low;
        Ok(Self::from_bytes(match (word.as_str(), digits.as_deref()) {
            ("white", _) => [255; 4],
            ("black", _) => [0, 0, 0, 255],
            ("transparent", _) => [0; 4],
            (_, Some(&[r, g, b])) => [byte(r, r), byte(g, g), byte(b, b), 255],
            (_, Some(digits)) if matches!(digits.len(), 6 | 8) => {
                let pairs = digits.as_chunks().0;
                std::array::from_fn(|i| pairs.get(i).map_or(255, |&[high, low]| byte(high, low)))
            }
            _ => {
                let advice = "write \"#rrggbb\" or \"#rrggbbaa\"";
                return Err(Error::new(format!("{text:?} is not a colour; {advice}")));
            }
        }))
    }
}

choice! {
    /// The numbers on which filtering, tint, fog and blending are done.
    ColorSpace {
        /// The stored sRGB values, as they are.
        #[default]
        Gamma = "gamma",
        /// Linear light: colours are decoded first, and the picture is encoded at the end.
        Linear = "linear",
    }
}

impl ColorSpace {
    /// An sRGB channel as a number in this space (IEC 61966-2-1).
    pub fn decode(self, stored: f32) -> f32 {
        match self {
            Self::Gamma => stored,
            Self::Linear if stored <= 0.04045 => stored / 12.92,
            Self::Linear => ((stored + 0.055) / 1.055).powf(2.4),
        }
    }

    /// The inverse of [`ColorSpace::decode`].
    pub fn encode(self, value: f32) -> f32 {
        match self {
            Self::Gamma => value,
            Self::Linear if value <= 0.003_130_8 => value * 12.92,
            Self::Linear => 1.055 * value.powf(1.0 / 2.4) - 0.055,
        }
    }
}
