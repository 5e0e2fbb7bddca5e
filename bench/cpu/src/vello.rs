//! The peer: vello_cpu drawing a flat scene, with all that doesn't change worked out beforehand.

use std::sync::Arc;

use kineo_core::draw::Viewpoint;
use kineo_core::{ColorSpace, Scene, Time};
use vello_cpu::color::AlphaColor;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::{ImageQuality, ImageSampler};
use vello_cpu::{
    Image, ImageSource, Pixmap, RasterizerSettings, RenderContext, RenderSettings, Resources,
    TargetInit,
};

pub struct Vello<'a> {
    scene: &'a Scene,
    /// For each mip level, each cell.
    levels: Vec<Vec<Arc<Pixmap>>>,
    /// For each sprite, the level that Kineo reads, and the transform from its texels to pixels.
    placements: Vec<(usize, Affine)>,
    context: RenderContext,
    resources: Resources,
    target: Pixmap,
}

impl<'a> Vello<'a> {
    pub fn new(scene: &'a Scene, threads: usize) -> Self {
        let sheet = scene.flipbooks()[0].sheet();
        let mut levels = vec![Vec::new(); sheet.mip_levels() as usize];
        for cell in 0..sheet.grid().cells() {
            for (cells, mip) in levels.iter_mut().zip(sheet.mips(cell, ColorSpace::Gamma)) {
                let mut pixmap = Pixmap::new(mip.size().width as u16, mip.size().height as u16);
                pixmap.data_as_u8_slice_mut().copy_from_slice(mip.bytes());
                cells.push(Arc::new(pixmap));
            }
        }
        let viewpoint = Viewpoint::new(scene.view());
        let placements = scene.instances().iter().map(|instance| {
            let quad = viewpoint.quad(instance, [0.5; 2]);
            let ([ax, ay, _], [dx, dy, _], [x, y, _]) = (quad.across, quad.down, quad.corner);
            let [width, height] = sheet.exact_cell_size();
            let shrink = width.max(height) / ax.hypot(ay);
            let level = ((shrink.log2() - 0.5).ceil() as u32).min(sheet.mip_levels() - 1);
            let to_pixels = [ax, ay, dx, dy, x + viewpoint.center[0], y + viewpoint.center[1]];
            let size = sheet.mip_size(level);
            let to_quad =
                Affine::scale_non_uniform(size.width.into(), size.height.into()).inverse();
            (level as usize, Affine::new(to_pixels.map(f64::from)) * to_quad)
        });
        let [width, height] = [scene.view().size.width as u16, scene.view().size.height as u16];
        // With 0 it works on the calling thread alone.
        let num_threads = if threads == 1 { 0 } else { threads as u16 };
        let settings = RenderSettings { num_threads, ..RenderSettings::default() };
        Self {
            scene,
            levels,
            placements: placements.collect(),
            context: RenderContext::new_with(width, height, settings),
            resources: Resources::new(),
            target: Pixmap::new(width, height),
        }
    }

    pub fn draw(&mut self, time: Time) {
        self.context.reset();
        let table = self.scene.flipbooks()[0].main_clip().table();
        let sampler = ImageSampler { quality: ImageQuality::Medium, ..ImageSampler::default() };
        for (instance, &(level, transform)) in self.scene.instances().iter().zip(&self.placements) {
            let Some(frame) = table.frame(&instance.playhead, time) else { continue };
            let cell = &self.levels[level][frame.cell as usize];
            self.context.set_transform(transform);
            self.context.set_paint(Image { image: ImageSource::Pixmap(cell.clone()), sampler });
            self.context.fill_rect(&Rect::new(0.0, 0.0, cell.width().into(), cell.height().into()));
        }
        self.context.flush();
        let target_init = TargetInit::Clear(AlphaColor::new(self.scene.view().background.0));
        let settings = RasterizerSettings { target_init, ..RasterizerSettings::default() };
        self.context.render_with(&mut self.target, &mut self.resources, settings);
    }

    pub fn bytes(&self) -> &[u8] {
        self.target.data_as_u8_slice()
    }
}
