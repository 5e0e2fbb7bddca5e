//! What the tests of Kineo's renderers share.

mod compare;
mod random;
pub mod rules;

pub use compare::{assert_matches, assert_matches_reference};
pub use random::{random_clip, random_scene};
