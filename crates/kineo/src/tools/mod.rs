//! The algorithms that make sheets, as free functions over plain data. They know no files.
//!
//! In the order in which [`Pack`](crate::Pack) uses them: a [`Cut`] closes a loop, [`retime`]
//! changes the count of frames, [`thin`] drops some, [`bounds`] finds what to trim to, [`lay_out`]
//! picks a grid, [`resample`] sizes each frame, [`bleed`] colours its clear texels, and [`pad`]
//! surrounds it.

mod bleed;
mod layout;
mod pad;
mod resample;
mod retime;
mod seam;
mod thin;
mod trim;

use kineo_core::ColorSpace;

pub use bleed::{bleed, mean_color};
pub use layout::{Fit, Layout, LayoutRequest, Slot, lay_out};
pub use pad::pad;
pub use resample::{Enlarge, resample};
pub use retime::{Moment, retime};
pub use seam::{Cut, looping, typical_step};
pub use thin::{kept_frames, respace, thin};
pub use trim::{Rect, bounds};

/// What a texel's four numbers mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Texels {
    /// sRGB colour, and alpha apart from it.
    #[default]
    Straight,
    /// Colour that was multiplied by alpha in the given space.
    Premultiplied(ColorSpace),
    /// Four unrelated numbers, as in a normal map.
    Data,
}
