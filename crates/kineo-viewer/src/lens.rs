//! A flipbook as one of its channels or mip levels, and a small copy of its sheet for the panels.

use std::sync::Arc;

use eframe::egui::{Color32, ColorImage};
use kineo::tools::{self, Enlarge, Texels};
use kineo::{Alpha, Blend, Color, Filter, Flipbook, Grid, Image, Material, Result, Sheet, Size};

/// The longest side of the panels' copy. egui has no mipmaps, so a larger one would only shimmer.
const PREVIEW_SIDE: u32 = 1024;

/// A way of looking at a sheet. The default is the sheet itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lens {
    /// Red, green, blue or alpha, from 0, shown as opaque grey.
    pub channel: Option<usize>,
    /// The mip level, shown texel by texel.
    pub level: u32,
    pub has_onion_skin: bool,
}

impl Lens {
    /// The flipbook's own sheet, if this lens leaves it as it is.
    pub(crate) fn sheet(self, flipbook: &Flipbook) -> Result<Arc<Sheet>> {
        let own = flipbook.sheet();
        let sheet = match self.level.min(own.mip_levels() - 1) {
            0 => Arc::clone(own),
            level => at_level(flipbook, level)?.into(),
        };
        let Some(channel) = self.channel else { return Ok(sheet) };
        let mut image = sheet.image().clone();
        for texel in image.pixels_mut() {
            *texel = [texel[channel], texel[channel], texel[channel], 255];
        }
        Ok(Sheet::new(image, sheet.grid())?.into())
    }

    /// `flipbook`, playing the `sheet` that this lens made of its own.
    pub(crate) fn flipbook(self, flipbook: &Flipbook, sheet: Arc<Sheet>) -> Result<Flipbook> {
        let mut material = *flipbook.material();
        if self.channel.is_some() {
            material = Material { tint: Color::WHITE, blend: Blend::Alpha, ..material };
        }
        if self.level > 0 {
            material.filter = Filter::Nearest;
        }
        let seen = Flipbook::new(sheet, material, flipbook.main_clip().clone())?;
        let seen = flipbook
            .named_clips()
            .try_fold(seen, |seen, (name, clip)| seen.with_clip(name, clip.clone()))?;
        let seen = flipbook.motion().cloned().into_iter().try_fold(seen, Flipbook::with_motion)?;
        seen.with_interpolation(flipbook.interpolation())
    }
}

/// `sheet` in light greys, so that an onion skin's tints show whatever its colours.
pub(crate) fn paled(sheet: &Sheet) -> Result<Sheet> {
    let mut image = sheet.image().clone();
    for [red, green, blue, alpha] in image.pixels_mut() {
        let white = if sheet.alpha() == Alpha::Straight { 255 } else { *alpha };
        [*red, *green, *blue] = [white.midpoint(*red.max(green).max(blue)); 3];
    }
    Ok(Sheet::new(image, sheet.grid())?.with_alpha(sheet.alpha()))
}

fn at_level(flipbook: &Flipbook, level: u32) -> Result<Sheet> {
    let (sheet, space) = (flipbook.sheet(), flipbook.material().color_space);
    let (Grid { columns, rows, .. }, cell) = (sheet.grid(), sheet.mip_size(level));
    let mips: Vec<Image> =
        (0..columns * rows).filter_map(|it| sheet.mips(it, space).nth(level as usize)).collect();
    let image = Image::from_fn(Size::new(columns * cell.width, rows * cell.height), |x, y| {
        mips[(y / cell.height * columns + x / cell.width) as usize]
            .pixel(x % cell.width, y % cell.height)
    });
    Ok(Sheet::new(image, Grid::new(columns, rows))?.with_alpha(Alpha::Premultiplied))
}

pub(crate) fn preview(sheet: &Sheet) -> ColorImage {
    let (full, is_straight) = (sheet.image().size(), sheet.alpha() == Alpha::Straight);
    // A strip keeps more of its length, or its frames would have no height left.
    let scale = (f64::from(PREVIEW_SIDE) / (full.area() as f64).sqrt()).min(1.0);
    let [width, height] =
        [full.width, full.height].map(|it| ((f64::from(it) * scale) as u32).clamp(1, 2048));
    let texels =
        if is_straight { Texels::Straight } else { Texels::Premultiplied(Default::default()) };
    let small = tools::resample(sheet.image(), Size::new(width, height), texels, Enlarge::Smooth);
    let color = if is_straight {
        Color32::from_rgba_unmultiplied
    } else {
        Color32::from_rgba_premultiplied
    };
    let pixels =
        small.pixels().iter().map(|&[red, green, blue, alpha]| color(red, green, blue, alpha));
    ColorImage::new([width as usize, height as usize], pixels.collect())
}
