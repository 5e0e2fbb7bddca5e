//! Tests that run the real `kineo` binary.

mod bad_input;
mod check;
mod desk;
mod export;
mod info;
mod interpolation;
mod manual;
mod outputs;
mod pack;
#[cfg(feature = "viewer")]
mod play;
mod sequences;
mod smoothing;
mod timelines;
mod unity;
