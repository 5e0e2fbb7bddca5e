//! Draws a whole picture on a float canvas of its own, and then lays it in the caller's pass.

use kineo_core::gpu::DepthDirection;
use kineo_core::{ColorSpace, Projection, Result, Scene, Size, Time, View};
use wgpu::{TextureFormat, TextureUsages};

use crate::device::{Drawing, Gpu, cleared, refusal};
use crate::{Prepared, SpriteRenderer, Target};

/// Draws a scene with its background, exactly, whatever the caller's target.
///
/// The picture fills the pass's viewport, pixel for pixel if that has the scene's size, and is
/// blended over what is there. A float target gets linear colour. The target's depth is neither
/// tested nor written. A renderer holds one frame, so use one for each view in a submission.
#[derive(Debug)]
pub struct PictureRenderer {
    gpu: Gpu,
    target: Target,
    output: Output,
    sprites: SpriteRenderer,
    /// `None` before the first frame, and after an error.
    canvas: Option<Canvas>,
}

/// How the picture reaches the target.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Output {
    /// Blended over it.
    Over,
    /// In its place, in sRGB with straight alpha.
    Straight,
}

#[derive(Debug)]
struct Canvas {
    size: Size,
    space: ColorSpace,
    color: wgpu::TextureView,
    /// Only for a scene that may write depth.
    depth: Option<wgpu::TextureView>,
    resolve: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl PictureRenderer {
    /// A renderer for passes like `target`.
    ///
    /// It blends in 32-bit floats if the device has `FLOAT32_BLENDABLE`, and otherwise in 16.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: Target) -> Self {
        Self::with_output(
            Gpu { device: device.clone(), queue: queue.clone() },
            target,
            Output::Over,
        )
    }

    pub(crate) fn with_output(gpu: Gpu, target: Target, output: Output) -> Self {
        let sprites = SpriteRenderer::new(&gpu.device, &gpu.queue, target);
        Self { gpu, target, output, sprites, canvas: None }
    }

    /// Uploads what has changed, and records the drawing of `scene` at `time` on the canvas.
    ///
    /// `encoder` must be submitted no later than the pass. After an error, nothing is drawn.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        time: Time,
    ) -> Result<Prepared> {
        let (view, earlier) = (scene.view(), self.canvas.take());
        let attachments = self.attachments(scene);
        let canvas = self.gpu.guarded(|| self.canvas_for(view, attachments, earlier))?;
        self.sprites.set_target(attachments);
        let prepared = self.sprites.prepare(encoder, scene, time)?;

        let furthest = f32::from(attachments.depth_direction == DepthDirection::Standard);
        let depth_ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(furthest), store: wgpu::StoreOp::Discard };
        self.sprites.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("kineo canvas"),
            color_attachments: &[Some(cleared(
                &canvas.color,
                view.background.premultiplied(view.color_space),
            ))],
            depth_stencil_attachment: canvas.depth.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(depth_ops),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        }));
        self.canvas = Some(canvas);
        Ok(prepared)
    }

    /// Draws what was last prepared. It sets the pass's pipeline and bind group 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(canvas) = &self.canvas else { return };
        pass.set_pipeline(&canvas.resolve);
        pass.set_bind_group(0, &canvas.bind_group, &[]);
        pass.draw(0..3, 0..1);
    }

    /// The formats of the canvas for `scene`.
    fn attachments(&self, scene: &Scene) -> Target {
        let is_precise = self.gpu.device.features().contains(wgpu::Features::FLOAT32_BLENDABLE);
        let writes_depth = scene.flipbooks().iter().any(|book| book.material().depth_write);
        Target {
            color: if is_precise { TextureFormat::Rgba32Float } else { TextureFormat::Rgba16Float },
            depth: writes_depth.then_some(TextureFormat::Depth32Float),
            // Each is the way in which a float's precision is a constant share of eye depth.
            depth_direction: match scene.view().camera.projection {
                Projection::Perspective { .. } => DepthDirection::Reversed,
                Projection::Orthographic { .. } => DepthDirection::Standard,
            },
            samples: 1,
        }
    }

    /// A canvas for `view`, with as much of the `earlier` one as still fits.
    fn canvas_for(
        &self,
        view: &View,
        attachments: Target,
        earlier: Option<Canvas>,
    ) -> Result<Canvas> {
        let (size, space) = (view.size, view.color_space);
        let resolve = match earlier.filter(|canvas| canvas.space == space) {
            Some(canvas)
                if canvas.size == size && canvas.depth.is_some() == attachments.depth.is_some() =>
            {
                return Ok(canvas);
            }
            Some(canvas) => canvas.resolve,
            None => self.resolve_pipeline(space),
        };
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        if size.width.max(size.height) > limit {
            return Err(refusal(format!(
                "a {size} picture is past the GPU's limit of {limit} a side"
            )));
        }
        let attachment =
            |format| self.gpu.texture((size, None), &[format], TextureUsages::RENDER_ATTACHMENT);
        let color = attachment(attachments.color)?;
        let depth = attachments.depth.map(attachment).transpose()?;
        let resources = [wgpu::BindingResource::TextureView(&color)];
        let bind_group = self.gpu.bind_group(&resolve.get_bind_group_layout(0), resources);
        Ok(Canvas { size, space, color, depth, resolve, bind_group })
    }

    fn resolve_pipeline(&self, space: ColorSpace) -> wgpu::RenderPipeline {
        let (fragment, color) = match self.output {
            Output::Over => ("premultiplied", self.target.color_state()),
            Output::Straight => ("straight", self.target.color.into()),
        };
        let always = Some(wgpu::CompareFunction::Always);
        self.gpu.render_pipeline(Drawing {
            module: &self.gpu.shader(
                "kineo picture",
                concat!(include_str!("cover.wgsl"), include_str!("picture.wgsl")),
            ),
            layout: None,
            entry_points: ["cover", fragment],
            constants: &[
                ("LINEAR_SCENE", (space == ColorSpace::Linear).into()),
                ("LINEAR_TARGET", (self.target.color_space() != Some(ColorSpace::Gamma)).into()),
            ],
            color,
            depth: self
                .target
                .depth_test()
                .map(|test| wgpu::DepthStencilState { depth_compare: always, ..test }),
            samples: self.target.samples,
        })
    }
}
