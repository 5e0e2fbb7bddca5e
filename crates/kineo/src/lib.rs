//! Make, check, play and ship flipbook animations.

pub mod write;

pub use kineo_core::*;
