//! The caller's device, with its failures and limits as errors.

use std::fmt::Display;

use bytemuck::Pod;
use kineo_core::{Error, Result, Size};

/// An error for what this GPU can't do and the CPU renderer can.
pub(crate) fn refusal(cause: impl Display) -> Error {
    // wgpu's messages run over several lines.
    let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    Error::new(format!("{cause}; use the CPU renderer (--backend cpu)"))
}

/// A device and its queue.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// A pipeline that draws a list of triangles with no vertex buffer.
pub(crate) struct Drawing<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub layout: Option<&'a wgpu::PipelineLayout>,
    /// The vertex and the fragment shader.
    pub entry_points: [&'a str; 2],
    pub constants: &'a [(&'a str, f64)],
    pub color: wgpu::ColorTargetState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

impl Gpu {
    /// Runs `work`, and returns as an error what wgpu would otherwise panic on.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|kind| self.device.push_error_scope(kind));
        let result = work();
        // Scopes close innermost first. That puts a lack of memory before the errors that it causes.
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match errors.first() {
            None => result,
            Some(wgpu::Error::OutOfMemory { .. }) => Err(refusal("the GPU is out of memory")),
            Some(error) => Err(refusal(format!("the GPU failed: {error}"))),
        }
    }

    /// The most bytes in a storage buffer.
    pub(crate) fn storage_limit(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !3
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let label = Some(label);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Writes `items` at the start of `buffer`, and returns their bytes.
    pub(crate) fn write(&self, buffer: &wgpu::Buffer, items: &[impl Pod]) -> usize {
        self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(items));
        size_of_val(items)
    }

    /// A texture that can be sampled, of `layers` or else not an array.
    /// It has the first of `formats`, and can be viewed in the others too.
    pub(crate) fn texture(
        &self,
        (size, layers): (Size, Option<u32>),
        formats: &[wgpu::TextureFormat],
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::TextureView> {
        let Size { width, height } = size;
        let dimension = layers.map(|_| wgpu::TextureViewDimension::D2Array);
        // Guarded on its own, so that no time is spent on filling one that doesn't exist.
        self.guarded(|| {
            let texture = self.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("kineo"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: layers.unwrap_or(1) },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: formats[0],
                usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &formats[1..],
            });
            Ok(texture
                .create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }))
        })
    }

    pub(crate) fn shader(&self, label: &str, text: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(text.into());
        self.device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// Binds `resources` in order from binding 0.
    pub(crate) fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some("kineo"), layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }

    pub(crate) fn render_pipeline(&self, drawing: Drawing) -> wgpu::RenderPipeline {
        let Drawing { module, layout, entry_points: [vertex, fragment], constants, .. } = drawing;
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: drawing.depth,
            multisample: wgpu::MultisampleState { count: drawing.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(drawing.color)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// An attachment that is cleared to `color` and kept.
pub(crate) fn cleared(
    view: &wgpu::TextureView,
    color: [f32; 4],
) -> wgpu::RenderPassColorAttachment<'_> {
    let [r, g, b, a] = color.map(f64::from);
    let load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
