//! The peer: one instanced draw of a four-vertex strip, with no sorting, tint or clamping to the cell.

use kineo_core::{ColorSpace, Grid, Scene, Sheet, Time};
use kineo_wgpu::wgpu::{self, util::DeviceExt};

use crate::stage::{FORMAT, Stage};

pub struct Quads {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
    globals: wgpu::Buffer,
    instances: wgpu::Buffer,
    count: u32,
    grid: Grid,
}

impl Quads {
    /// The sprites of a flat scene with one flipbook, which loops over all its cells.
    pub fn new(stage: &Stage, scene: &Scene) -> Self {
        let device = &stage.device;
        let (pipeline, flipbook) = (pipeline(device), &scene.flipbooks()[0]);
        let records = scene.sprites().iter().zip(scene.instances()).map(|(sprite, instance)| {
            let ([x, y, _], right, up) = (instance.position, instance.right, instance.up);
            let fps = flipbook.main_clip().mean_fps() * sprite.speed;
            [x, y, right[0], right[1], up[0], up[1], sprite.delay.seconds() as f32, fps as f32]
        });
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let instances =
            buffer(bytemuck::cast_slice(&records.collect::<Vec<_>>()), wgpu::BufferUsages::VERTEX);
        let globals = buffer(&[0; 32], wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);

        let (sheet, filter) = (mipmapped(stage, flipbook.sheet()), wgpu::FilterMode::Linear);
        let sampler = wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        };
        let sampler = device.create_sampler(&sampler);
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                entry(0, globals.as_entire_binding()),
                entry(1, wgpu::BindingResource::TextureView(&sheet)),
                entry(2, wgpu::BindingResource::Sampler(&sampler)),
            ],
        });
        let (count, grid) = (scene.sprites().len() as u32, flipbook.sheet().grid());
        Self { pipeline, bind_group, globals, instances, count, grid }
    }

    pub fn frame(&self, stage: &Stage, time: Time) {
        let [x, y] = [workload::SIZE.width, workload::SIZE.height].map(|side| 2.0 / side as f32);
        let globals =
            [x, y, self.grid.columns as f32, self.grid.rows as f32, time.seconds() as f32];
        stage.queue.write_buffer(&self.globals, 0, bytemuck::bytes_of(&globals));
        stage.finish(stage.encoder(), |pass| {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.bind_group, &[]);
            pass.set_vertex_buffer(0, self.instances.slice(..));
            pass.draw(0..4, 0..self.count);
        });
    }
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("quads.wgsl"));
    let instances = wgpu::VertexBufferLayout {
        array_stride: 32,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x4, 2 => Float32x2],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(instances)],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// The whole sheet, premultiplied, with mips across its cells.
fn mipmapped(Stage { device, queue, .. }: &Stage, sheet: &Sheet) -> wgpu::TextureView {
    let whole = Sheet::new(sheet.image().clone(), Grid::new(1, 1)).expect("one cell fits");
    let texels: Vec<u8> =
        whole.mips(0, ColorSpace::Gamma).flat_map(|level| level.into_bytes()).collect();
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: whole.mip_levels(),
        ..crate::stage::texture(whole.cell_size(), wgpu::TextureUsages::TEXTURE_BINDING)
    };
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &texels);
    texture.create_view(&Default::default())
}
