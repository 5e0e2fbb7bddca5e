//! A threaded SIMD renderer for Kineo's scenes. It needs no driver.
//!
//! Sprites are first set up and sorted into the tiles that they touch. Then each tile is drawn
//! in floats, in blocks of 4×4 pixels. Both steps run on rayon's current pool.
//!
//! ```
//! use kineo_core::{Color, Renderer, Scene, Size, Time, View};
//! use kineo_cpu::CpuRenderer;
//!
//! let scene = Scene::new(View { background: Color::WHITE, ..View::flat(Size::new(64, 64)) })?;
//! let picture = CpuRenderer::new().render(&scene, Time::ZERO)?;
//! assert_eq!(picture.pixel(0, 0), [255; 4]);
//! # Ok::<(), kineo_core::Error>(())
//! ```

mod batch;
mod blocks;
mod canvas;
mod fade;
mod flat;
mod look;
mod math;
mod plane;
mod projected;
mod source;
mod stage;
mod tile;

use fearless_simd::dispatch;
use kineo_core::draw::Sorter;
use kineo_core::{Image, Renderer, Result, Scene, Time};
use rayon::prelude::*;

pub use fearless_simd::Level;

use batch::Batch;
use canvas::Canvas;
use look::Looks;
use stage::Stage;

/// Draws scenes on the processor. Keep it between frames: it holds the mips that it has built.
pub struct CpuRenderer {
    level: Level,
    looks: Looks,
    /// Kept for their memory.
    batches: Vec<Batch>,
    sorter: Sorter,
    spare_picture: Option<Image>,
}

impl CpuRenderer {
    /// A renderer that uses the widest SIMD instructions that this processor has.
    pub fn new() -> Self {
        Self::with_level(Level::new())
    }

    /// A renderer that uses the given SIMD instructions.
    pub fn with_level(level: Level) -> Self {
        Self {
            level,
            looks: Looks::default(),
            batches: Vec::new(),
            sorter: Sorter::default(),
            spare_picture: None,
        }
    }

    /// Draws `scene` at `time` over all of `picture`, which is first given the scene's size.
    pub fn render_into(&mut self, scene: &Scene, time: Time, picture: &mut Image) {
        if picture.size() != scene.view().size {
            *picture = Image::transparent(scene.view().size);
        }
        let level = self.level;
        let stage = &Stage::new(scene, time, self.looks.of(scene));
        let order = self
            .sorter
            .sort(scene.instances().iter().map(|it| stage.viewpoint.remoteness(it.position)));
        if !stage.has_depth {
            order.reverse();
        }

        let runs = order.par_chunks(Batch::sprites_in_each(order.len()));
        self.batches.resize_with(runs.len(), Batch::default);
        runs.zip(&mut self.batches).for_each(|(run, batch)| {
            dispatch!(level, _ => batch.set_up(stage, run));
        });

        let batches = &self.batches;
        // Bridged, so that each thread makes one canvas and takes the next tile when it is free.
        tile::split(picture).into_iter().par_bridge().for_each_init(
            Canvas::default,
            |canvas, tile| {
                dispatch!(level, simd => tile.draw(simd, stage, batches, canvas));
            },
        );
    }
}

impl Default for CpuRenderer {
    fn default() -> Self {
        Self::new()
    }
}

impl Renderer for CpuRenderer {
    fn render(&mut self, scene: &Scene, time: Time) -> Result<Image> {
        let fresh = || Image::transparent(scene.view().size);
        let mut picture = self.spare_picture.take().unwrap_or_else(fresh);
        self.render_into(scene, time, &mut picture);
        Ok(picture)
    }

    fn recycle(&mut self, picture: Image) {
        self.spare_picture = Some(picture);
    }
}
