//! Known motions are recovered from generated frames.

mod baking;
mod drawn;
mod tweens;
