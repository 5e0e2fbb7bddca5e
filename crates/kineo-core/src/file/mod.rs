//! The text of flipbook and scene files. The caller reads the files and the images that they name.
//!
//! ```
//! use kineo_core::file::FlipbookSpec;
//! use kineo_core::{Image, Size};
//!
//! let spec: FlipbookSpec = "version = 1\nsheet = 'hero.png'\ngrid = '4x2'\nframes = 6".parse()?;
//! let image = Image::transparent(Size::new(64, 32)); // Decoded from `spec.cut.sheet`.
//! let hero = spec.build(spec.sheet(image)?)?;
//! assert_eq!(hero.main_clip().keys().len(), 6);
//! # Ok::<(), kineo_core::Error>(())
//! ```

mod batches;
mod cells;
mod clip;
mod flipbook;
mod overlay;
mod scene;
mod table;
mod text;
mod value;

pub use cells::Cells;
pub use clip::ClipSpec;
pub use flipbook::{CutSpec, FlipbookSpec, LookSpec, MotionSpec};
pub use scene::{SceneFlipbook, SceneSpec};
pub use text::locate;

use crate::Result;

/// The `version` that files are written with, and the newest that can be read.
pub const VERSION: u32 = 1;

/// What a file holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Spec {
    /// The keys of a flipbook file.
    Flipbook(Box<FlipbookSpec>),
    /// A scene, short of its flipbooks' images.
    Scene(SceneSpec),
}

/// Reads a flipbook or scene file. An error has its line.
pub fn parse(text: &str) -> Result<Spec> {
    if let Some(scene) = batches::read_scene(text) {
        return Ok(Spec::Scene(scene));
    }
    text::read(text, |top| {
        // A scene that has no sprites yet is still not a flipbook with unknown keys.
        if ["sprites", "flipbooks", "camera"].iter().any(|&key| top.contains_key(key)) {
            SceneSpec::read(top).map(Spec::Scene)
        } else {
            table::read_keys(top).map(|spec| Spec::Flipbook(Box::new(spec)))
        }
    })
}
