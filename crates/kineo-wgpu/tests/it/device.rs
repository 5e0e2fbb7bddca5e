//! Devices for the tests, and a pass of the kind that a caller would own.

use std::sync::LazyLock;

use kineo_core::{Color, ColorSpace, Image, Size};
use kineo_wgpu::{DepthDirection, HeadlessRenderer, Target};

/// It has wgpu's default limits and no optional feature.
static SHARED: LazyLock<(wgpu::Device, wgpu::Queue)> =
    LazyLock::new(|| device_with(Default::default()));
pub(crate) static DEVICE: LazyLock<&wgpu::Device> = LazyLock::new(|| &SHARED.0);
pub(crate) static QUEUE: LazyLock<&wgpu::Queue> = LazyLock::new(|| &SHARED.1);

pub(crate) fn device_with(required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    pollster::block_on(kineo_wgpu::request_adapter().unwrap().request_device(&descriptor)).unwrap()
}

pub(crate) fn headless() -> HeadlessRenderer {
    HeadlessRenderer::new().unwrap()
}

pub(crate) fn encoder() -> wgpu::CommandEncoder {
    DEVICE.create_command_encoder(&Default::default())
}

/// Submits `encoder` after `copy` has filled a buffer of `size` bytes, and returns those.
pub(crate) fn read_back(
    mut encoder: wgpu::CommandEncoder,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Vec<u8> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer = DEVICE.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    copy(&mut encoder, &buffer);
    let (sender, receiver) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
        sender.send(result).unwrap()
    });
    QUEUE.submit([encoder.finish()]);
    DEVICE.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap().unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

/// A pass on attachments of its own, in one of the RGBA8 formats.
pub(crate) struct Pass {
    pub target: Target,
    pub size: Size,
    pub background: Color,
}

impl Pass {
    /// The picture after `encoder`'s work and `draw`.
    pub(crate) fn run(
        &self,
        mut encoder: wgpu::CommandEncoder,
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) -> Image {
        let Target { color, depth, depth_direction, samples } = self.target;
        let resolved = self.attachment(color, 1);
        let sampled = (samples > 1).then(|| self.attachment(color, samples));
        let depth = depth.map(|format| self.attachment(format, samples));
        let space = if color.is_srgb() { ColorSpace::Linear } else { ColorSpace::Gamma };
        let [r, g, b, a] = self.background.premultiplied(space).map(f64::from);
        let furthest = f32::from(depth_direction == DepthDirection::Standard);
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: sampled.as_ref().unwrap_or(&resolved),
                depth_slice: None,
                resolve_target: sampled.as_ref().and(Some(&resolved)),
                ops: cleared_to(wgpu::Color { r, g, b, a }),
            })],
            depth_stencil_attachment: depth.as_ref().map(|view| {
                let depth_ops = Some(cleared_to(furthest));
                wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
            }),
            ..Default::default()
        }));

        let (texture, Size { width, height }) = (resolved.texture(), self.size);
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = read_back(encoder, (stride * height).into(), |encoder, buffer| {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let copy = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        });
        Image::new(Size::new(stride / 4, height), bytes).unwrap().crop([0, 0], self.size)
    }

    fn attachment(&self, format: wgpu::TextureFormat, sample_count: u32) -> wgpu::TextureView {
        let Size { width, height } = self.size;
        let texture = DEVICE.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }
}

fn cleared_to<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}
