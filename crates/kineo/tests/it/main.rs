//! The crate's integration tests, in one binary.

mod bare_images;
mod conformance;
mod export;
mod flipbook_files;
mod folder;
mod images;
mod overlays;
mod pack;
mod parser_properties;
mod read;
mod recording;
mod scene_files;
mod version_1;
mod write;
