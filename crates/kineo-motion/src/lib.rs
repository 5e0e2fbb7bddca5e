//! Measures the motion between frames, makes frames between them, and bakes motion vectors.
//!
//! A [`Tween`] follows optical flow. A [`Baker`] starts from that flow, and then fits each key's
//! vectors to the picture that the engines' standard shader will draw with them.

mod baker;
mod field;
mod fit;
mod flow;
mod interval;
mod picture;
mod pyramid;
mod solve;
mod tween;
mod vectors;

pub use baker::{Baked, Baker, Errors};
pub use picture::Picture;
pub use tween::Tween;
pub use vectors::{Vectors, strength_for};
