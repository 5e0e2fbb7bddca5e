//! The real plugin, drawn with no window and read back.

mod batches;
mod control;
mod files;
mod game;
mod pictures;
