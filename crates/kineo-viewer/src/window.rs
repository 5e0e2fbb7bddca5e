//! The native window.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, ViewportBuilder};
use eframe::egui_wgpu::{WgpuSetup, wgpu};
use kineo::read::Options;
use kineo::{Error, Result};

use crate::{Document, Gpu, Viewer};

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

/// Shows `paths`, or else the sample, until the window is closed. Call it on the main thread.
///
/// # Errors
/// If there is no display, or no graphics adapter.
pub fn run(paths: Vec<PathBuf>, options: Options) -> Result<()> {
    // It loads while the window opens.
    let document =
        if paths.is_empty() { Document::sample() } else { Document::open(paths, options) };
    let viewport = ViewportBuilder::default().with_app_id("kineo").with_drag_and_drop(true);
    let viewport = viewport.with_inner_size([1280.0, 720.0]).with_min_inner_size([900.0, 520.0]);
    // Dithering would change the texels that a person is here to look at.
    let mut native = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    if let WgpuSetup::CreateNew(setup) = &mut native.wgpu_options.wgpu_setup {
        setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        });
    }
    let create = |context: &eframe::CreationContext| {
        let state = context.wgpu_render_state.as_ref().ok_or("there is no graphics adapter")?;
        let gpu = Gpu {
            device: state.device.clone(),
            queue: state.queue.clone(),
            format: state.target_format,
        };
        Ok(Box::new(Viewer::new(&context.egui_ctx, &gpu, document)) as _)
    };
    eframe::run_native("Kineo", native, Box::new(create)).map_err(|error| match error {
        eframe::Error::Wgpu(_) => Error::new("no graphics adapter can draw a window here"),
        eframe::Error::WinitEventLoop(_) => Error::new("there is no display to open a window on"),
        other => Error::new(format!("the window can't be opened: {other}")),
    })
}
