//! Draws a scene's sprites into the caller's render pass.

use std::ops::Range;

use kineo_core::draw::Viewpoint;
use kineo_core::gpu::{self, Globals, QUADS_PER_DRAW};
use kineo_core::{Result, Scene, Time};

use crate::Target;
use crate::bins::{Bins, Shape};
use crate::device::Gpu;
use crate::pipelines::{Pipelines, Shaders};
use crate::resident::Resident;
use crate::variant::Variant;

/// With fewer sprites than this, the rasteriser is done before tiles could be laid over the target.
const CROWD: usize = 50_000;

/// What a frame cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prepared {
    /// The bytes sent to the GPU. While only the time changes, they don't grow with the scene.
    pub uploaded_bytes: usize,
    /// The runs in which sprites are drawn: one, unless written depth may hide some.
    pub batches: usize,
}

/// Blends sprites straight into the caller's target, tested against its depth.
///
/// It draws no background. The pass's viewport must have the scene's size. The target must blend
/// in the scene's colour space (an sRGB format for linear, a plain one for gamma, floats for either)
/// and have depth if a sprite writes it; [`PictureRenderer`](crate::PictureRenderer) asks for none
/// of that. A renderer holds one frame, so use one for each view in a submission.
///
/// ```
/// # use kineo_core::{Result, Scene, Time};
/// # use kineo_wgpu::SpriteRenderer;
/// fn frame(
///     sprites: &mut SpriteRenderer,
///     (scene, time): (&Scene, Time),
///     encoder: &mut wgpu::CommandEncoder,
///     main_pass: &wgpu::RenderPassDescriptor,
/// ) -> Result<()> {
///     sprites.prepare(encoder, scene, time)?;
///     let mut pass = encoder.begin_render_pass(main_pass);
///     // The game's opaque geometry goes here.
///     sprites.draw(&mut pass);
///     Ok(())
/// }
/// ```
#[derive(Debug)]
pub struct SpriteRenderer {
    gpu: Gpu,
    target: Target,
    crowd: usize,
    /// `None` before the first frame, and after an error.
    frame: Option<Frame>,
}

/// All that a frame is drawn with.
#[derive(Debug)]
struct Frame {
    shaders: Shaders,
    indices: wgpu::Buffer,
    resident: Resident,
    /// For placing and for drawing.
    bind_groups: [wgpu::BindGroup; 2],
    pipelines: Option<Pipelines>,
    /// Only while the scene is a crowd.
    bins: Option<Bins>,
    sprites: u32,
}

impl SpriteRenderer {
    /// A renderer for passes like `target`. The device needs no more than wgpu's default limits.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: Target) -> Self {
        let is_discrete = device.adapter_info().device_type == wgpu::DeviceType::DiscreteGpu;
        let crowd = if is_discrete { CROWD } else { usize::MAX };
        Self {
            gpu: Gpu { device: device.clone(), queue: queue.clone() },
            target,
            crowd,
            frame: None,
        }
    }

    /// Sets how many small sprites it takes for them to be blended in compute shaders, where the
    /// target has no depth and one sample. By default that is 50,000, on a discrete GPU only.
    pub fn set_crowd(&mut self, sprites: usize) {
        self.crowd = sprites;
    }

    /// Changes the target from the next [`SpriteRenderer::prepare`] on. What is uploaded stays.
    pub fn set_target(&mut self, target: Target) {
        self.target = target;
    }

    /// Uploads what has changed, and records the work that picks each sprite's frame at `time`.
    ///
    /// `encoder` must be submitted no later than the pass. After an error, nothing is drawn.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        time: Time,
    ) -> Result<Prepared> {
        let (gpu, earlier) = (&self.gpu, self.frame.take());
        let (frame, prepared) = gpu.guarded(|| {
            let mut frame = earlier.map_or_else(|| Frame::new(gpu), Ok)?;
            let prepared = frame.update(gpu, (self.target, self.crowd), scene, time)?;
            Ok((frame, prepared))
        })?;
        self.frame.insert(frame).place(encoder);
        Ok(prepared)
    }

    /// Draws what was last prepared. It sets the pass's pipeline, index buffer and bind group 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(frame @ Frame { pipelines: Some(pipelines), .. }) = &self.frame else { return };
        pass.set_bind_group(0, &frame.bind_groups[1], &[]);
        pass.set_index_buffer(frame.indices.slice(..), wgpu::IndexFormat::Uint16);
        if let Some(bins) = &frame.bins {
            pass.set_pipeline(&pipelines.color);
            return bins.draw(pass, frame.sprites);
        }
        for batch in &frame.resident.batches {
            let depth = pipelines.depth.as_ref().filter(|_| batch.writes_depth);
            for pipeline in std::iter::once(&pipelines.color).chain(depth) {
                pass.set_pipeline(pipeline);
                draw_quads(pass, batch.sprites.clone());
            }
        }
    }
}

impl Frame {
    fn new(gpu: &Gpu) -> Result<Self> {
        let quads =
            (0..QUADS_PER_DRAW as u16).map(|quad| [0, 1, 2, 2, 1, 3].map(|at| 4 * quad + at));
        let quads: Vec<[u16; 6]> = quads.collect();
        let indices =
            gpu.buffer("kineo quads", size_of_val(&*quads) as u64, wgpu::BufferUsages::INDEX);
        gpu.write(&indices, &quads);
        let (shaders, resident) = (Shaders::new(gpu), Resident::new(gpu)?);
        Ok(Self {
            bind_groups: resident.bind(&shaders),
            shaders,
            indices,
            resident,
            pipelines: None,
            bins: None,
            sprites: 0,
        })
    }

    fn update(
        &mut self,
        gpu: &Gpu,
        (target, crowd): (Target, usize),
        scene: &Scene,
        time: Time,
    ) -> Result<Prepared> {
        let (view, resident) = (scene.view(), &mut self.resident);
        let viewpoint = Viewpoint::new(view);
        let mut uploaded_bytes = resident.update(scene, &viewpoint)?;
        if uploaded_bytes > 0 {
            // An upload may have outgrown its buffer.
            self.bind_groups = resident.bind(&self.shaders);
        }
        target.check(view.color_space, resident.needs.writes_depth)?;
        let variant = Variant::new(&resident.needs, &viewpoint, view.fog.is_some());
        self.pipelines = Some(self.shaders.pipelines(gpu, variant, target));
        let (sprites, shape) =
            (scene.instances().len(), Shape { size: view.size, target, fogged: variant.fogged });
        let is_binned = variant.plain && sprites >= crowd.max(1) && shape.is_possible(gpu);
        let earlier = self.bins.take().filter(|bins| bins.shape == shape);
        let bins = || earlier.map_or_else(|| Bins::new(gpu, shape, &self.shaders.draw), Ok);
        (self.bins, self.sprites) = (is_binned.then(bins).transpose()?, sprites as u32);
        let globals = Globals::new(scene, time, target.depth_direction, resident.page());
        uploaded_bytes += gpu.write(&resident.globals, &[globals]);
        Ok(Prepared { uploaded_bytes, batches: resident.batches.len() })
    }

    fn place(&self, encoder: &mut wgpu::CommandEncoder) {
        let Some(pipelines) = &self.pipelines else { return };
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&pipelines.place);
        pass.set_bind_group(0, &self.bind_groups[0], &[]);
        pass.dispatch_workgroups(self.sprites.div_ceil(gpu::WORKGROUP_SIZE), 1, 1);
        drop(pass);
        self.bins.iter().for_each(|bins| bins.paint(encoder, &self.bind_groups[1], self.sprites));
    }
}

/// Indexed, since GPUs fill their vertex units poorly with instances of four vertices.
fn draw_quads(pass: &mut wgpu::RenderPass<'_>, quads: Range<u32>) {
    for first in quads.clone().step_by(QUADS_PER_DRAW as usize) {
        let count = (quads.end - first).min(QUADS_PER_DRAW);
        pass.draw_indexed(0..6 * count, (4 * first).cast_signed(), 0..1);
    }
}
