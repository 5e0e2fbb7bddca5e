//! Draws a scene in a rectangle of the interface, with Kineo's GPU renderer.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use eframe::egui::{Align2, FontId, PaintCallbackInfo, Rect, Ui};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, wgpu};
use kineo::gpu::SheetSet;
use kineo::{ColorSpace, Result, Scene, Size, Time};
use kineo_wgpu::{PictureRenderer, Target};

use crate::theme;

const UNPOISONED: &str = "no renderer panicked";

/// The device that draws the interface, and the format that it draws in.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// The format of egui's pass, which has no depth and one sample.
    pub format: wgpu::TextureFormat,
}

#[derive(Clone)]
struct Painter {
    gpu: Gpu,
    renderer: Arc<Mutex<PictureRenderer>>,
}

impl Painter {
    fn new(gpu: &Gpu) -> Self {
        let renderer = PictureRenderer::new(&gpu.device, &gpu.queue, Target::new(gpu.format));
        Self { gpu: gpu.clone(), renderer: Arc::new(renderer.into()) }
    }

    fn prepare(&self, scene: &Scene, time: Time) -> Result<()> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.renderer.lock().expect(UNPOISONED).prepare(&mut encoder, scene, time)?;
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl CallbackTrait for Painter {
    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        self.renderer.lock().expect(UNPOISONED).draw(pass);
    }
}

/// What a renderer's atlas holds.
type Sheets = (SheetSet, ColorSpace);

/// New sheets need their mips built, which is slow. So a spare renderer takes them on another
/// thread, while the last picture stays up.
pub(crate) struct Canvas {
    shown: Painter,
    spare: Painter,
    /// Those of `shown`, or why it doesn't have them.
    sheets: Option<(Sheets, Result<()>)>,
    upload: Option<JoinHandle<(Sheets, Result<()>)>>,
}

impl Canvas {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { shown: Painter::new(gpu), spare: Painter::new(gpu), sheets: None, upload: None }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.upload.is_some()
    }

    /// The pixels that `rect` covers.
    pub(crate) fn pixels(ui: &Ui, rect: Rect) -> Size {
        let [min, max] =
            [rect.min, rect.max].map(|corner| (corner * ui.pixels_per_point()).round());
        Size::new(((max.x - min.x) as u32).max(1), ((max.y - min.y) as u32).max(1))
    }

    pub(crate) fn show(&mut self, ui: &Ui, rect: Rect, scene: Result<&Scene>, time: Time) {
        let drawn = scene.and_then(|scene| self.prepare(ui, scene, time));
        match drawn {
            Ok(()) => _ = ui.painter().add(Callback::new_paint_callback(rect, self.shown.clone())),
            Err(error) => {
                let font = FontId::proportional(13.0);
                ui.painter_at(rect).text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    error,
                    font,
                    theme::FAULT,
                );
            }
        }
    }

    fn prepare(&mut self, ui: &Ui, scene: &Scene, time: Time) -> Result<()> {
        if let Some(upload) = self.upload.take_if(|upload| upload.is_finished()) {
            self.sheets = Some(upload.join().expect(UNPOISONED));
            std::mem::swap(&mut self.shown, &mut self.spare);
        }
        let wanted = (SheetSet::of(scene.flipbooks()), scene.view().color_space);
        if let Some((_, uploaded)) = self.sheets.as_ref().filter(|(sheets, _)| *sheets == wanted) {
            return uploaded.clone().and_then(|()| self.shown.prepare(scene, time));
        }
        self.upload.get_or_insert_with(|| {
            let (spare, scene) = (self.spare.clone(), scene.clone());
            thread::spawn(move || (wanted, spare.prepare(&scene, time)))
        });
        ui.ctx().request_repaint_after_secs(0.01);
        Ok(())
    }
}
