//! The device and the 8-bit target on which both sides draw.

use std::error::Error;

use kineo_core::Size;
use kineo_wgpu::wgpu;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Stage {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    target: wgpu::TextureView,
}

impl Stage {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let adapter = kineo_wgpu::request_adapter()?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = device.create_texture(&texture(workload::SIZE, usage));
        Ok(Self { target: target.create_view(&Default::default()), device, queue })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Clears the target, draws, submits, and waits until the GPU is done.
    pub fn finish(
        &self,
        mut encoder: wgpu::CommandEncoder,
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let load = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        }));
        self.submit(encoder);
    }

    /// The bytes of the last frame.
    pub fn picture(&self) -> Vec<u8> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4 * workload::SIZE.area() as u64,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let (mut encoder, texture) = (self.encoder(), self.target.texture());
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * texture.width()),
            ..Default::default()
        };
        let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.submit(encoder);
        buffer.get_mapped_range(..).expect("it is mapped").to_vec()
    }

    fn submit(&self, encoder: wgpu::CommandEncoder) {
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the GPU finishes");
    }
}

pub fn texture(size: Size, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage,
        view_formats: &[],
    }
}
