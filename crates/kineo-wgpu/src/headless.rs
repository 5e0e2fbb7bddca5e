//! Draws into images, with no window.

use std::panic::{AssertUnwindSafe, catch_unwind};

use kineo_core::{Error, Image, Renderer, Result, Scene, Size, Time};
use wgpu::{TextureFormat, TextureUsages};

use crate::device::{Gpu, cleared, refusal};
use crate::picture::Output;
use crate::{PictureRenderer, Target};

/// The fastest adapter, or a software one if there is no GPU. It needs no display.
///
/// `WGPU_BACKEND` and `WGPU_POWER_PREF` steer the choice.
pub fn request_adapter() -> Result<wgpu::Adapter> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
        Error::new(
            "no GPU adapter was found; install a driver (mesa-vulkan-drivers needs no GPU), \
             or use the CPU renderer (--backend cpu)",
        )
    })
}

/// A [`Renderer`] on the GPU.
#[derive(Debug)]
pub struct HeadlessRenderer {
    gpu: Gpu,
    adapter_name: String,
    picture: PictureRenderer,
    readback: Option<Readback>,
}

impl HeadlessRenderer {
    /// A renderer on a device of its own, from [`request_adapter`] and with all that adapter's limits.
    pub fn new() -> Result<Self> {
        let adapter = request_adapter()?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::FLOAT32_BLENDABLE,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| {
                refusal(format!("{} can't be opened: {error}", adapter.get_info().name))
            })?;
        Ok(Self::with_device(&device, &queue))
    }

    /// A renderer on the caller's device.
    pub fn with_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let gpu = Gpu { device: device.clone(), queue: queue.clone() };
        let picture = PictureRenderer::with_output(
            gpu.clone(),
            Target::new(Readback::FORMAT),
            Output::Straight,
        );
        Self { gpu, adapter_name: device.adapter_info().name, picture, readback: None }
    }

    /// The name of the GPU, or of the software that stands in for one.
    pub fn adapter_name(&self) -> &str {
        &self.adapter_name
    }
}

impl Renderer for HeadlessRenderer {
    fn render(&mut self, scene: &Scene, time: Time) -> Result<Image> {
        let (gpu, size) = (&self.gpu, scene.view().size);
        let earlier = self.readback.take().filter(|readback| readback.size == size);
        let readback = gpu.guarded(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            self.picture.prepare(&mut encoder, scene, time)?;
            let readback = earlier.map_or_else(|| Readback::new(gpu, size), Ok)?;
            readback.record(&mut encoder, &self.picture);
            gpu.queue.submit([encoder.finish()]);
            Ok(readback)
        })?;
        let image = gpu.guarded(|| readback.image(gpu))?;
        self.readback = Some(readback);
        Ok(image)
    }
}

/// An 8-bit target, and the buffer through which it reaches the CPU.
#[derive(Debug)]
struct Readback {
    size: Size,
    target: wgpu::TextureView,
    buffer: wgpu::Buffer,
    /// Bytes from one row of the buffer to the next.
    stride: u32,
}

impl Readback {
    const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

    fn new(gpu: &Gpu, size: Size) -> Result<Self> {
        let stride = (4 * size.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let (bytes, limit) =
            (u64::from(stride) * u64::from(size.height), gpu.device.limits().max_buffer_size);
        if bytes > limit {
            return Err(refusal(format!(
                "a {size} picture is past the GPU's limit of {limit} bytes"
            )));
        }
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let target = gpu.texture((size, None), &[Self::FORMAT], usage)?;
        let buffer = gpu.buffer("kineo readback", bytes, wgpu::BufferUsages::MAP_READ);
        Ok(Self { size, target, buffer, stride })
    }

    fn record(&self, encoder: &mut wgpu::CommandEncoder, picture: &PictureRenderer) {
        picture.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(cleared(&self.target, [0.0; 4]))],
            ..Default::default()
        }));
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.stride), ..Default::default() };
        let (texture, copy) =
            (self.target.texture(), wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout });
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
    }

    /// Waits for the GPU, and copies the picture out.
    fn image(&self, gpu: &Gpu) -> Result<Image> {
        let lost = || refusal("the GPU was lost");
        // A lost device's buffers are invalid, which says less than `lost` does.
        let _unheard = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let (sender, receiver) = std::sync::mpsc::channel();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        // wgpu has no error for a device that is lost during the wait: it panics.
        let wait = AssertUnwindSafe(|| gpu.device.poll(wgpu::PollType::wait_indefinitely()));
        catch_unwind(wait).ok().and_then(Result::ok).ok_or_else(lost)?;
        receiver.recv().ok().and_then(Result::ok).ok_or_else(lost)?;

        let mapped = self.buffer.get_mapped_range(..).map_err(|_| lost())?;
        let rows =
            mapped.chunks(self.stride as usize).map(|row| &row[..4 * self.size.width as usize]);
        let bytes = rows.collect::<Vec<_>>().concat();
        drop(mapped);
        self.buffer.unmap();
        Image::new(self.size, bytes)
    }
}
