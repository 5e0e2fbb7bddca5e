//! The large picture: a flipbook seen flat, or sprites in space.

mod arrows;
mod backdrop;
mod flat;
mod space;

pub(crate) use flat::Flat;
pub(crate) use space::Space;
