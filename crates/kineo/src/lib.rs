//! Make, check, play and ship flipbook animations.
//!
//! Open a sheet, record a cycle, and save it as a GIF:
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let sheet = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/fire.png");
//! # let gif = folder.path().join("fire.gif");
//! let fire = kineo::open(sheet)?;
//! let report = fire.save(gif)?;
//! assert_eq!(report.frames, 64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Data flows one way. [`read`] turns files into a [`Flipbook`] or a [`Scene`], [`record`] turns
//! those into frames, and [`mod@write`] turns frames into files. A [`Render`] does the last two.
//! A [`Pack`] turns frames into a sheet, with the algorithms in [`tools`], and an [`Export`] ships
//! a flipbook to an engine.

pub mod check;
pub mod edit;
mod export;
mod failure;
mod pack;
pub mod read;
pub mod record;
mod render;
pub mod tools;
pub mod write;

pub use export::{Export, Exported, Slots, Target};
pub use failure::Failure;
pub use kineo_core::*;
pub use kineo_cpu::CpuRenderer;
pub use kineo_motion::Errors as RebuildErrors;
pub use pack::{Pack, Packed, PackedMotion, Seam};
pub use read::{Input, open};
pub use render::{Render, Written};
