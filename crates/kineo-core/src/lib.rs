//! Flipbook animation as plain data. No I/O.
//!
//! A [`Sheet`] is an image cut by a [`Grid`]. A [`Clip`] says which cell shows when, and a
//! [`Material`] how it looks; the three make a [`Flipbook`]. A [`Scene`] places flipbooks as
//! [`Sprite`]s before a camera, and a [`Renderer`] draws it at a [`Time`].
//!
//! Settings are plain structs. Constructors check them, so drawing a scene can't fail on its data.
//!
//! ```
//! use kineo_core::{Clip, ClipSettings, Repeat, Time};
//!
//! let clip = Clip::new(ClipSettings { repeat: Repeat::PingPong, ..ClipSettings::of(0..4) })?;
//! let cells: Vec<u32> = clip.keys().iter().map(|key| key.cell).collect();
//! assert_eq!(cells, [0, 1, 2, 3, 2, 1]);
//! assert_eq!(clip.frame_at(Time::from_millis(100)).map(|frame| frame.cell), Some(3));
//! # Ok::<(), kineo_core::Error>(())
//! ```

mod camera;
mod choice;
mod clip;
mod clock;
mod color;
pub mod draw;
mod error;
#[cfg(feature = "toml")]
pub mod file;
mod flipbook;
mod fog;
pub mod gpu;
mod grid;
mod image;
mod material;
mod mips;
mod motion;
mod playback;
mod reference;
mod scene;
mod sheet;
mod sprite;
mod time;

pub use camera::{Camera, Projection};
pub use clip::{Clip, ClipSettings, Pace, Repeat};
pub use clock::Clock;
pub use color::{Color, ColorSpace};
pub use error::{Error, Result};
pub use flipbook::Flipbook;
pub use fog::{Fog, FogMode};
pub use grid::Grid;
pub use image::{Image, Size};
pub use material::{Blend, Filter, Material, Wrap};
pub use motion::{Interpolation, Motion};
pub use playback::{Frame, Key, KeyTable, Playhead};
pub use reference::ReferenceRenderer;
pub use scene::{FlipbookId, Renderer, Scene, View};
pub use sheet::{Alpha, Sheet};
pub use sprite::{Billboard, Sprite};
pub use time::{Rate, Time};
