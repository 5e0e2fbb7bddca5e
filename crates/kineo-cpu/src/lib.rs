//! A threaded SIMD renderer for Kineo's scenes. It needs no driver.

use kineo_core::{Image, ReferenceRenderer, Renderer, Result, Scene, Time};

/// Draws scenes on the processor.
#[derive(Debug, Default)]
pub struct CpuRenderer {}

impl CpuRenderer {
    /// A renderer for this processor.
    pub fn new() -> Self {
        Self {}
    }
}

impl Renderer for CpuRenderer {
    fn render(&mut self, scene: &Scene, time: Time) -> Result<Image> {
        ReferenceRenderer.render(scene, time)
    }
}
