//! The sprite shaders' layouts, and their pipelines, each compiled when it is first needed.

use std::collections::HashMap;

use kineo_core::gpu::{self, DepthDirection};
use wgpu::{BindingType, BufferBindingType, ShaderStages};

use crate::Target;
use crate::device::{Drawing, Gpu};
use crate::variant::Variant;

/// The pipelines for one variant and target.
#[derive(Clone, Debug)]
pub(crate) struct Pipelines {
    pub place: wgpu::ComputePipeline,
    pub color: wgpu::RenderPipeline,
    pub depth: Option<wgpu::RenderPipeline>,
}

/// A shader with the layout of its one bind group.
#[derive(Debug)]
pub(crate) struct Stage {
    module: wgpu::ShaderModule,
    pub bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
}

impl Stage {
    /// Its bind group follows that of `first`, if there is one.
    pub(crate) fn new(
        gpu: &Gpu,
        text: &str,
        visibility: ShaderStages,
        types: &[BindingType],
        first: Option<&Self>,
    ) -> Self {
        let label = Some("kineo sprites");
        let entry =
            |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        let descriptor = wgpu::BindGroupLayoutDescriptor { label, entries: &entries };
        let bindings = gpu.device.create_bind_group_layout(&descriptor);
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &Vec::from_iter(
                first.map(|it| &it.bindings).into_iter().chain([&bindings]).map(Some),
            ),
            immediate_size: 0,
        });
        Self { module: gpu.shader("kineo sprites", text), bindings, layout }
    }

    pub(crate) fn compute(
        &self,
        gpu: &Gpu,
        entry: &str,
        constants: &[(&str, f64)],
    ) -> wgpu::ComputePipeline {
        // No shader reads workgroup memory that it hasn't written.
        let options =
            wgpu::PipelineCompilationOptions { constants, zero_initialize_workgroup_memory: false };
        gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.layout),
            module: &self.module,
            entry_point: Some(entry),
            compilation_options: options,
            cache: None,
        })
    }
}

#[derive(Debug)]
pub(crate) struct Shaders {
    pub place: Stage,
    pub draw: Stage,
    compiled: HashMap<(Variant, Target), Pipelines>,
}

impl Shaders {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let uniform = buffer(BufferBindingType::Uniform);
        let [read, write] =
            [true, false].map(|read_only| buffer(BufferBindingType::Storage { read_only }));
        let atlas = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let place = [uniform, read, read, write, read, read, read, read];
        let draw = [uniform, read, read, read, atlas, sampler, atlas];
        Self {
            place: Stage::new(gpu, &gpu::place_shader(), ShaderStages::COMPUTE, &place, None),
            draw: Stage::new(
                gpu,
                &gpu::draw_shader(),
                ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE,
                &draw,
                None,
            ),
            compiled: HashMap::new(),
        }
    }

    pub(crate) fn pipelines(&mut self, gpu: &Gpu, variant: Variant, target: Target) -> Pipelines {
        let placing = [("PLAIN", variant.plain.into()), ("TRIMS", (target.samples == 1).into())];
        let pipelines = self.compiled.entry((variant, target)).or_insert_with(|| Pipelines {
            place: self.place.compute(gpu, "place_sprites", &placing),
            color: color_pipeline(gpu, &self.draw, variant, target),
            depth: variant.writes_depth.then(|| depth_pipeline(gpu, &self.draw, target)),
        });
        pipelines.clone()
    }
}

fn color_pipeline(
    gpu: &Gpu,
    stage: &Stage,
    variant: Variant,
    target: Target,
) -> wgpu::RenderPipeline {
    gpu.render_pipeline(Drawing {
        module: &stage.module,
        layout: Some(&stage.layout),
        entry_points: if variant.plain {
            ["plain_vertex", "plain_fragment"]
        } else if variant.fades {
            ["fading_vertex", "fading_fragment"]
        } else {
            ["general_vertex", "general_fragment"]
        },
        constants: &[
            ("FOGGED", variant.fogged.into()),
            ("ANY_TILED", variant.tiled.into()),
            ("ANY_TRILINEAR", variant.trilinear.into()),
        ],
        color: target.color_state(),
        depth: target.depth_test(),
        samples: target.samples,
    })
}

fn depth_pipeline(gpu: &Gpu, stage: &Stage, target: Target) -> wgpu::RenderPipeline {
    let away = match target.depth_direction {
        DepthDirection::Standard => 1,
        DepthDirection::Reversed => -1,
    };
    // The shader's tolerance can be less than two errors of the hardware: a step of the depth
    // buffer, and the rounding of corners to 1/256 of a pixel on a steep quad.
    let bias =
        wgpu::DepthBiasState { constant: 2 * away, slope_scale: away as f32 / 128.0, clamp: 0.0 };
    let writing = |test| wgpu::DepthStencilState { depth_write_enabled: Some(true), bias, ..test };
    gpu.render_pipeline(Drawing {
        module: &stage.module,
        layout: Some(&stage.layout),
        entry_points: ["depth_vertex", "depth_fragment"],
        constants: &[],
        color: wgpu::ColorTargetState {
            write_mask: wgpu::ColorWrites::empty(),
            ..target.color.into()
        },
        depth: target.depth_test().map(writing),
        samples: target.samples,
    })
}
