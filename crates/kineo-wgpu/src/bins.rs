//! Blends a crowd of small sprites in compute shaders, a tile at a time. `bins.wgsl` in the core has the method.

use kineo_core::gpu::{self, QUADS_PER_DRAW, TILE, TILE_CAPACITY};
use kineo_core::{Result, Size};
use wgpu::{BindingType, BufferUsages, TextureFormat, TextureUsages};

use crate::Target;
use crate::device::{Drawing, Gpu};
use crate::pipelines::Stage;

const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Five words for each.
const DRAW_BYTES: u64 = 20;

/// All that the bins are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub size: Size,
    pub target: Target,
    pub fogged: bool,
}

impl Shape {
    fn tiles(self) -> Size {
        Size::new(self.size.width.div_ceil(TILE), self.size.height.div_ceil(TILE))
    }

    fn list_bytes(self) -> u64 {
        4 * self.tiles().area() as u64 * u64::from(TILE_CAPACITY)
    }

    /// The tiles arrive as one layer, so no sprite of theirs can be tested against depth or multisampled.
    pub(crate) fn is_possible(self, gpu: &Gpu) -> bool {
        let Self { size, target, .. } = self;
        (target.depth, target.samples) == (None, 1)
            && self.list_bytes() <= gpu.storage_limit()
            && size.width.max(size.height) <= gpu.device.limits().max_texture_dimension_2d
    }
}

#[derive(Debug)]
pub(crate) struct Bins {
    pub shape: Shape,
    /// To bin, to pick a way, and to paint.
    steps: [wgpu::ComputePipeline; 3],
    lay: wgpu::RenderPipeline,
    /// For the steps, and to lay.
    bind_groups: [wgpu::BindGroup; 2],
    counts: wgpu::Buffer,
    /// The rasteriser's, which are empty unless binning gives up.
    draws: wgpu::Buffer,
}

impl Bins {
    /// `draw` has the bindings of the rasteriser's shaders, which these share.
    pub(crate) fn new(gpu: &Gpu, shape: Shape, draw: &Stage) -> Result<Self> {
        let storage = wgpu::BufferBindingType::Storage { read_only: false };
        let buffer =
            BindingType::Buffer { ty: storage, has_dynamic_offset: false, min_binding_size: None };
        let access = wgpu::StorageTextureAccess::WriteOnly;
        let texture = BindingType::StorageTexture {
            access,
            format: FORMAT,
            view_dimension: Default::default(),
        };
        let types = [buffer, buffer, buffer, texture];
        let stage =
            Stage::new(gpu, &gpu::bin_shader(), wgpu::ShaderStages::COMPUTE, &types, Some(draw));
        let constants = &[("FOGGED", shape.fogged.into())];
        let steps = ["bin_sprites", "pick_way", "paint_tiles"]
            .map(|entry| stage.compute(gpu, entry, constants));
        let lay = gpu.render_pipeline(Drawing {
            module: &gpu.shader(
                "kineo tiles",
                concat!(include_str!("cover.wgsl"), include_str!("bins.wgsl")),
            ),
            layout: None,
            entry_points: ["cover", "lay"],
            constants: &[],
            color: shape.target.color_state(),
            depth: None,
            samples: 1,
        });

        let most_draws = (kineo_core::Scene::MAX_SPRITES as u64).div_ceil(QUADS_PER_DRAW.into());
        let counts =
            gpu.buffer("kineo counts", 4 + 4 * shape.tiles().area() as u64, BufferUsages::STORAGE);
        let lists = gpu.buffer("kineo lists", shape.list_bytes(), BufferUsages::STORAGE);
        let draws = gpu.buffer(
            "kineo draws",
            most_draws * DRAW_BYTES,
            BufferUsages::STORAGE | BufferUsages::INDIRECT,
        );
        let painted = gpu.texture((shape.size, None), &[FORMAT], TextureUsages::STORAGE_BINDING)?;
        let painted = wgpu::BindingResource::TextureView(&painted);
        let buffers = [&counts, &lists, &draws].map(wgpu::Buffer::as_entire_binding);
        let bind_groups = [
            gpu.bind_group(&stage.bindings, buffers.into_iter().chain([painted.clone()])),
            gpu.bind_group(&lay.get_bind_group_layout(0), [painted]),
        ];
        Ok(Self { shape, steps, lay, bind_groups, counts, draws })
    }

    /// Records the painting of so many `sprites`, which have been placed. `shared` is the rasteriser's bind group.
    pub(crate) fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        shared: &wgpu::BindGroup,
        sprites: u32,
    ) {
        encoder.clear_buffer(&self.counts, 0, None);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_bind_group(0, shared, &[]);
        pass.set_bind_group(1, &self.bind_groups[0], &[]);
        let row = |threads: u32| Size::new(threads.div_ceil(gpu::WORKGROUP_SIZE), 1);
        let workgroups = [row(sprites), row(sprites.div_ceil(QUADS_PER_DRAW)), self.shape.tiles()];
        for (step, Size { width, height }) in self.steps.iter().zip(workgroups) {
            pass.set_pipeline(step);
            pass.dispatch_workgroups(width, height, 1);
        }
    }

    /// Draws the quads if binning gave up, with the pipeline that `pass` has, and else the tiles.
    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, sprites: u32) {
        pass.multi_draw_indexed_indirect(&self.draws, 0, sprites.div_ceil(QUADS_PER_DRAW));
        pass.set_pipeline(&self.lay);
        pass.set_bind_group(0, &self.bind_groups[1], &[]);
        pass.draw(0..3, 0..1);
    }
}
