//! When UVs that grow for ever become too coarse for their texture.

use std::fmt;

use kineo_core::Size;

/// The bits of a fraction in a `float` and in a `half`.
const FLOAT_BITS: f64 = 23.0;
const HALF_BITS: f64 = 10.0;

/// The time from which a shader's UVs can't tell one texel from the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    /// In 32-bit floats.
    pub seconds: f64,
    /// Where a `half` has 16 bits, as on phones, if they pass through one.
    pub half_seconds: Option<f64>,
}

impl Drift {
    /// `growth` is in widths and heights of the sheet a second.
    pub(crate) fn of(growth: [f64; 2], is_in_half: bool, sheet: Size) -> Option<Self> {
        let seconds = |bits: f64| {
            // From 2^k on, floats are 2^(k - bits) apart.
            let along = |texels: u32, growth: f64| {
                (bits - f64::from(texels).log2() + 1.0).floor().exp2() / growth
            };
            along(sheet.width, growth[0]).min(along(sheet.height, growth[1]))
        };
        let half_seconds = is_in_half.then(|| seconds(HALF_BITS));
        (growth != [0.0; 2]).then(|| Self { seconds: seconds(FLOAT_BITS), half_seconds })
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = in_words(self.seconds);
        write!(
            f,
            "its UVs grow without bound, and in Unity lose a texel of precision after {span}"
        )?;
        let half = self.half_seconds.map(in_words);
        half.map_or(Ok(()), |span| write!(f, ", or {span} where a half has 16 bits, as on phones"))
    }
}

fn in_words(seconds: f64) -> String {
    let units = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) =
        units.into_iter().find(|(it, _)| seconds >= 2.0 * it).unwrap_or((1.0, "s"));
    format!("{:.*} {unit}", if seconds < 1.0 { 2 } else { 1 }, seconds / length)
}
