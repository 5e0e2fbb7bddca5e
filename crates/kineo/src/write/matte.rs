//! Lays transparency over a plain colour, for the formats that can't hold it.

use kineo_core::Image;

/// The colour, `#202020`, that lies behind soft alpha in a GIF and behind any alpha in an MP4.
pub const MATTE: [u8; 3] = [0x20; 3];

/// `pixel` over [`MATTE`], mixed on stored values as a browser would.
#[inline]
pub(super) fn over_matte(pixel: [u8; 4]) -> [u8; 3] {
    let alpha = u16::from(pixel[3]);
    std::array::from_fn(|channel| {
        let mixed = u16::from(pixel[channel]) * alpha + u16::from(MATTE[channel]) * (255 - alpha);
        ((mixed + 127) / 255) as u8
    })
}

pub(super) fn is_opaque(image: &Image) -> bool {
    // No early exit within a row, so that the loop is vectorised.
    (0..image.size().height)
        .all(|y| image.row(y).iter().fold(255, |all, pixel| all & pixel[3]) == 255)
}
