//! Make, check, play and ship flipbook animations.

pub use kineo_core::*;
