//! Draws one quad with stages that vkd3d has compiled, bound and blended as Unity would.

use std::collections::HashMap;

use kineo::{Alpha, ColorSpace, Grid, Image, Sheet, Size};
use kineo_wgpu::wgpu::util::{BufferInitDescriptor, DeviceExt};
use kineo_wgpu::wgpu::{self, BindingResource, BindingType, BufferUsages, TextureUsages};

use super::cases::BACKGROUND;
use super::hlsl::STAGES;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) struct Texture {
    pub image: Image,
    pub is_smooth: bool,
    pub has_mips: bool,
}

pub(super) struct Drawing<'a> {
    /// SPIR-V.
    pub stages: [Vec<u8>; 2],
    /// The source and target factors, as Unity numbers them.
    pub blend: [u8; 2],
    /// A strip, each with its position, colour and UV.
    pub vertices: [[[f32; 4]; 3]; 4],
    pub textures: &'a HashMap<String, Texture>,
    /// The texture of the vertex stage, and those of the pixel stage by their registers.
    pub order: [&'a str; 3],
}

pub(super) struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

pub(super) struct Prepared<'a> {
    gpu: &'a Gpu,
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    uniforms: wgpu::Buffer,
    vertices: wgpu::Buffer,
}

/// Binds `cb0` at 0, and each `tN` and `sN` as the texture `first + N` of [`Drawing::order`].
fn rebound(spirv: &[u8], first: u32) -> Vec<u32> {
    const NAME: u32 = 5;
    const DECORATE: u32 = 71;
    const BINDING: u32 = 33;
    let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
    let (mut names, mut at) = (HashMap::new(), 5);
    while at < words.len() {
        let length = (words[at] >> 16) as usize;
        match (words[at] & 0xffff, &mut words[at + 1..at + length]) {
            (NAME, [id, text, ..]) => _ = names.insert(*id, text.to_le_bytes()),
            (DECORATE, [id, BINDING, binding]) => {
                *binding = match names[id] {
                    [b'c', ..] => 0,
                    [kind, digit, ..] => {
                        2 * (first + u32::from(digit - b'0')) + 1 + u32::from(kind == b's')
                    }
                }
            }
            _ => {}
        }
        at += length;
    }
    words
}

impl Gpu {
    pub(super) fn new() -> Self {
        let required_features = wgpu::Features::PASSTHROUGH_SHADERS;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let adapter = kineo_wgpu::request_adapter().unwrap();
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { device, queue }
    }

    fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    fn texture(&self, image: &Image, has_mips: bool) -> wgpu::Texture {
        // Unity halves the whole texture, with each channel as a plain number. Its rows go up.
        let Size { width, height } = image.size();
        let flipped = Image::from_fn(image.size(), |x, y| image.pixel(x, height - 1 - y));
        let whole = Sheet::new(flipped, Grid::new(1, 1)).unwrap().with_alpha(Alpha::Premultiplied);
        let levels = if has_mips { whole.mip_levels() } else { 1 };
        let texels =
            whole.mips(0, ColorSpace::Gamma).take(levels as usize).flat_map(Image::into_bytes);
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::TEXTURE_BINDING
                | TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            Default::default(),
            &Vec::from_iter(texels),
        )
    }

    fn bindings(
        &self,
        drawing: &Drawing,
        uniforms: &wgpu::Buffer,
    ) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
        let textures = drawing.order.map(|name| {
            let texture = drawing.textures.get(name).unwrap_or(&drawing.textures["_MainTex"]);
            let filter = if texture.is_smooth {
                wgpu::FilterMode::Linear
            } else {
                wgpu::FilterMode::Nearest
            };
            let sampler = wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            };
            let view =
                self.texture(&texture.image, texture.has_mips).create_view(&Default::default());
            (view, self.device.create_sampler(&sampler))
        });
        let buffer = BindingType::Buffer {
            ty: Default::default(),
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let mut bound = vec![(buffer, uniforms.as_entire_binding())];
        for (view, sampler) in &textures {
            let (sample_type, view_dimension) = Default::default();
            let texture = BindingType::Texture { sample_type, view_dimension, multisampled: false };
            bound.push((texture, BindingResource::TextureView(view)));
            bound.push((
                BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                BindingResource::Sampler(sampler),
            ));
        }
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let (kinds, entries): (Vec<_>, Vec<_>) = (0..)
            .zip(bound)
            .map(|(binding, (ty, resource))| {
                (
                    wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                    wgpu::BindGroupEntry { binding, resource },
                )
            })
            .unzip();
        let layout = self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &kinds,
        });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        });
        (layout, group)
    }

    #[expect(unsafe_code, reason = "wgpu can't validate SPIR-V that it passes through")]
    fn module(&self, spirv: &[u32], entry: &str) -> wgpu::ShaderModule {
        let main =
            wgpu::PassthroughShaderEntryPoint { name: entry.into(), workgroup_size: (0, 0, 0) };
        let (spirv, entry_points) = (Some(spirv.into()), vec![main].into());
        let descriptor =
            wgpu::ShaderModuleDescriptorPassthrough { spirv, entry_points, ..Default::default() };
        // SAFETY: vkd3d makes valid SPIR-V, and `rebound` has given it the bindings of the layout.
        unsafe { self.device.create_shader_module_passthrough(descriptor) }
    }

    pub(super) fn prepare(&self, drawing: &Drawing) -> Prepared<'_> {
        let uniforms = self.buffer(&[0; 1024], BufferUsages::UNIFORM);
        let (layout, bindings) = self.bindings(drawing, &uniforms);
        let layout = wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        };
        let [vertex, pixel] = [0, 1].map(|stage| {
            self.module(&rebound(&drawing.stages[stage], stage as u32), STAGES[stage].0)
        });
        let [src_factor, dst_factor] = drawing.blend.map(|mode| match mode {
            1 => wgpu::BlendFactor::One,
            5 => wgpu::BlendFactor::SrcAlpha,
            10 => wgpu::BlendFactor::OneMinusSrcAlpha,
            _ => panic!("blend mode {mode}"),
        });
        let color =
            wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
        let target = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState { color, alpha: color }),
            ..FORMAT.into()
        };
        let attributes = &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4];
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &vertex,
                entry_point: Some(STAGES[0].0),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: 48,
                    step_mode: Default::default(),
                    attributes,
                })],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &pixel,
                entry_point: Some(STAGES[1].0),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        });
        let vertices = self.buffer(bytemuck::cast_slice(&drawing.vertices), BufferUsages::VERTEX);
        Prepared { gpu: self, pipeline, bindings, uniforms, vertices }
    }
}

impl Prepared<'_> {
    /// The picture, which is at most 256 pixels wide.
    pub(super) fn draw(&self, size: Size, uniforms: &[[f32; 4]]) -> Image {
        let (Gpu { device, queue }, padded) = (self.gpu, Size::new(256, size.height));
        queue.write_buffer(&self.uniforms, 0, bytemuck::cast_slice(uniforms));
        let target = self.gpu.texture(&Image::from_fn(size, |_, _| BACKGROUND), false);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..4, 0..1);
        drop(pass);
        let buffer = &self.gpu.buffer(Image::transparent(padded).bytes(), BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * padded.width),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            target.size(),
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        Image::new(padded, buffer.get_mapped_range(..).unwrap().to_vec())
            .unwrap()
            .crop([0, 0], size)
    }
}
