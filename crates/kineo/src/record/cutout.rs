//! Frames that are a sheet's own texels: copied, enlarged by a whole number, or over a plain colour.
//!
//! A renderer premultiplies, which loses the colour of faint texels, so these frames go round it.

use kineo_core::{
    Alpha, Blend, Color, ColorSpace, Filter, Flipbook, Image, Interpolation, Material, Size, Time,
};

use super::framing::Framing;

/// How a cell becomes a picture with no renderer.
pub(super) struct Copying {
    /// Pixels along each side of a texel.
    zoom: u32,
    /// An opaque colour to lay the texels over.
    backdrop: Option<[u8; 4]>,
}

impl Copying {
    /// `None` if the look or the framing calls for a renderer.
    pub(super) fn new(
        cell: Size,
        alpha: Alpha,
        material: &Material,
        framing: &Framing,
    ) -> Option<Self> {
        let keeps_texels = alpha == Alpha::Straight
            && material.tint == Color::WHITE
            && material.tiling == [1.0; 2]
            && material.offset == [0.0; 2]
            && material.blend == Blend::Alpha;

        let zoom = framing.picture.width / cell.width;
        let is_whole = Size::new(cell.width * zoom, cell.height * zoom) == framing.picture
            && (zoom == 1 || material.filter == Filter::Nearest);

        let backdrop = framing.is_opaque().then(|| framing.background.to_bytes());
        let is_plain = framing.background.0[3] == 0.0
            || backdrop.is_some() && material.color_space == ColorSpace::Gamma;

        (keeps_texels && is_whole && is_plain).then_some(Self { zoom, backdrop })
    }

    pub(super) fn apply(&self, mut cell: Image) -> Image {
        if let Some(backdrop) = self.backdrop {
            cell.pixels_mut().iter_mut().for_each(|texel| *texel = over(*texel, backdrop));
        }
        if self.zoom == 1 { cell } else { enlarged(&cell, self.zoom) }
    }
}

/// A flipbook whose frames need no renderer.
pub(super) struct Cutouts {
    flipbook: Flipbook,
    copying: Copying,
}

impl Cutouts {
    /// `None` if the flipbook's look or the framing calls for a renderer.
    pub(super) fn new(flipbook: &Flipbook, framing: &Framing) -> Option<Self> {
        let sheet = flipbook.sheet();
        let copying = Copying::new(sheet.cell_size(), sheet.alpha(), flipbook.material(), framing)?;
        let is_stepped = flipbook.interpolation() == Interpolation::None;
        is_stepped.then(|| Self { flipbook: flipbook.clone(), copying })
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.flipbook.sheet().is_opaque()
    }

    pub(super) fn at(&self, time: Time) -> Image {
        let sheet = self.flipbook.sheet();
        self.copying.apply(match self.flipbook.main_clip().frame_at(time) {
            Some(frame) => sheet.cell(frame.cell),
            None => Image::transparent(sheet.cell_size()),
        })
    }
}

#[inline]
fn over(texel: [u8; 4], backdrop: [u8; 4]) -> [u8; 4] {
    let alpha = u16::from(texel[3]);
    let opaque = [texel[0], texel[1], texel[2], 255];
    std::array::from_fn(|channel| {
        let mixed =
            u16::from(opaque[channel]) * alpha + u16::from(backdrop[channel]) * (255 - alpha);
        ((mixed + 127) / 255) as u8
    })
}

fn enlarged(image: &Image, zoom: u32) -> Image {
    let Size { width, height } = image.size();
    let mut large = Image::transparent(Size::new(width * zoom, height * zoom));
    for y in 0..height * zoom {
        let blocks = large.row_mut(y).chunks_exact_mut(zoom as usize);
        blocks.zip(image.row(y / zoom)).for_each(|(block, &texel)| block.fill(texel));
    }
    large
}
