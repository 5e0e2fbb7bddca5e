//! Surrounds a frame with texels that filtering may safely read.

use kineo_core::Image;

use super::bleed::hidden;
use super::{Slot, Texels};

/// A picture of `slot`, with `frame` in it and its edges' colours carried on to the slot's sides.
///
/// A side that is opaque from end to end is a cut through the picture, as a tile's is, so it stays
/// opaque for its `reach` in texels: [left, right] and [above, below]. Past any other side the padding
/// is clear, and shows nothing in an engine that knows only columns and rows. Data is carried on whole.
pub fn pad(frame: Image, slot: &Slot, reach: [[u32; 2]; 2], texels: Texels) -> Image {
    if frame.size() == slot.size {
        return frame;
    }
    let (width, height) = (frame.size().width, frame.size().height);
    let is_opaque = |texel: &[u8; 4]| texel[3] == 255;
    let is_cut = [
        [0, width - 1].map(|x| (0..height).all(|y| is_opaque(&frame.pixel(x, y)))),
        [0, height - 1].map(|y| frame.row(y).iter().all(is_opaque)),
    ];
    let [[left, right], [above, below]] =
        [0, 1].map(|axis| [0, 1].map(|end| if is_cut[axis][end] { reach[axis][end] } else { 0 }));
    let [x, y] = slot.inset;
    let shown_rows = y.saturating_sub(above)..y + height + below;
    let shown_from = x.saturating_sub(left) as usize;
    let shown_until = (x + width + right).min(slot.size.width) as usize;
    let hide = |run: &mut [[u8; 4]]| match texels {
        Texels::Straight => run.iter_mut().for_each(|texel| *texel = hidden(*texel)),
        Texels::Premultiplied(_) => run.fill([0; 4]),
        Texels::Data => {}
    };

    let mut padded = Image::transparent(slot.size);
    for row in 0..slot.size.height {
        let source = frame.row(row.saturating_sub(y).min(height - 1));
        let target = padded.row_mut(row);
        let (before, rest) = target.split_at_mut(x as usize);
        let (middle, after) = rest.split_at_mut(source.len());
        before.fill(source[0]);
        middle.copy_from_slice(source);
        after.fill(source[source.len() - 1]);
        if shown_rows.contains(&row) {
            hide(&mut target[..shown_from]);
            hide(&mut target[shown_until..]);
        } else {
            hide(target);
        }
    }
    padded
}
