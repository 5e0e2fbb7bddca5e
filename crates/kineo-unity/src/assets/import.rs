//! How Unity imports a texture, from its `.meta` file.

use std::path::Path;

use kineo_core::{Filter, Size};

use super::read_text;
use super::yaml::setting;
use crate::SheetAlpha;

/// What a sampler reads outside 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WrapMode {
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Import {
    /// Along u and v.
    pub wrap: [WrapMode; 2],
    pub filter: Filter,
    pub is_srgb: bool,
    pub alpha: SheetAlpha,
    /// Alpha Is Transparency.
    pub spreads_color: bool,
    /// `nPOTScale`: 1 to the nearest power of two, 2 up, 3 down.
    rounding: i64,
    longest_side: Option<i64>,
}

impl Import {
    /// An image with no `.meta` file repeats, is filtered, and keeps its size.
    pub(crate) fn of(image: &Path) -> Self {
        let text = read_text(&image.with_added_extension("meta")).unwrap_or_default();
        // Old files write -1 for "default".
        let get = |key| setting(&text, key).filter(|&value| value >= 0);
        let wrap = |key| match get(key).or(get("wrapMode")) {
            Some(1) => WrapMode::Clamp,
            Some(2 | 3) => WrapMode::Mirror,
            _ => WrapMode::Repeat,
        };
        Self {
            // A default v follows u.
            wrap: [wrap("wrapU"), wrap(if get("wrapV").is_some() { "wrapV" } else { "wrapU" })],
            filter: match get("filterMode") {
                Some(0) => Filter::Nearest,
                Some(2) => Filter::Trilinear,
                _ => Filter::Linear,
            },
            is_srgb: get("sRGBTexture").map_or(get("linearTexture") != Some(1), |it| it != 0),
            alpha: match (get("alphaUsage"), get("grayScaleToAlpha")) {
                (Some(0), _) => SheetAlpha::Opaque,
                (Some(2), _) | (None, Some(1)) => SheetAlpha::FromGray,
                _ => SheetAlpha::Stored,
            },
            spreads_color: get("alphaIsTransparency") == Some(1),
            rounding: get("nPOTScale").unwrap_or(0),
            longest_side: get("maxTextureSize").filter(|&side| side > 0),
        }
    }

    /// These settings under a sampler whose name states its own, as `sampler_point_clamp` does.
    pub(crate) fn sampled_by(mut self, sampler: &str) -> Self {
        let name = sampler.to_lowercase();
        let filters = [
            ("point", Filter::Nearest),
            ("trilinear", Filter::Trilinear),
            ("linear", Filter::Linear),
        ];
        let wraps = [
            ("repeat", WrapMode::Repeat),
            ("clamp", WrapMode::Clamp),
            ("mirror", WrapMode::Mirror),
        ];
        let wrap =
            |axis: &str| wraps.iter().find(|(word, _)| name.contains(&format!("{word}{axis}")));
        let filter = filters.iter().find(|(word, _)| name.contains(word));
        if let (Some(&(_, filter)), Some(both)) = (filter, wrap("")) {
            self.filter = filter;
            self.wrap = ["u", "v"].map(|axis| wrap(axis).unwrap_or(both).1);
        }
        self
    }

    /// The size that a shader sees, for an image of `size`.
    pub(crate) fn size(&self, size: Size) -> [f64; 2] {
        let [width, height] = [size.width, size.height].map(|side| {
            let (below, above) = (1 << side.max(1).ilog2(), side.next_power_of_two());
            f64::from(match self.rounding {
                1 if side - below < above - side => below,
                1 | 2 => above,
                3 => below,
                _ => side,
            })
        });
        let scale = self.longest_side.map_or(1.0, |most| most as f64 / width.max(height));
        [width, height].map(|side| (side * scale.min(1.0)).round().max(1.0))
    }
}
