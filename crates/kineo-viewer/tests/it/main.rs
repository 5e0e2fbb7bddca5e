//! The real interface, driven by its labels.

mod editing;
mod files;
mod jobs;
mod playing;
mod window;
