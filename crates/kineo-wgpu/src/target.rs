//! The pass that a renderer draws into.

use kineo_core::gpu::DepthDirection;
use kineo_core::{ColorSpace, Error, Result};
use wgpu::TextureFormat;

/// The attachments of the caller's render pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The format of its one colour attachment.
    pub color: TextureFormat,
    /// The format of its depth attachment.
    pub depth: Option<TextureFormat>,
    /// Which way that counts.
    pub depth_direction: DepthDirection,
    /// Samples for each pixel.
    pub samples: u32,
}

impl Target {
    /// A pass with no depth attachment and one sample.
    pub fn new(color: TextureFormat) -> Self {
        Self { color, depth: None, depth_direction: DepthDirection::Standard, samples: 1 }
    }

    /// The space in which it blends; `None` for floats, which hold whatever they are given.
    pub(crate) fn color_space(&self) -> Option<ColorSpace> {
        use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        match self.color {
            Rg11b10Ufloat | Rgba16Float | Rgba32Float => None,
            format if format.is_srgb() => Some(ColorSpace::Linear),
            _ => Some(ColorSpace::Gamma),
        }
    }

    /// Refuses a scene whose sprites would come out wrong if they were blended straight into it.
    pub(crate) fn check(&self, space: ColorSpace, writes_depth: bool) -> Result<()> {
        let format = self.color;
        if let Some(own) = self.color_space().filter(|&own| own != space) {
            let message = format!(
                "a {format:?} target can't blend in {space} space; set it to \"{own}\", or use PictureRenderer"
            );
            return Err(Error::at("color_space", message));
        }
        if writes_depth && self.depth.is_none() {
            let message = "the target has no depth attachment; give it one, or use PictureRenderer";
            return Err(Error::at("depth_write", message));
        }
        Ok(())
    }

    /// Blends premultiplied colour over what is there.
    pub(crate) fn color_state(&self) -> wgpu::ColorTargetState {
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        wgpu::ColorTargetState { blend, ..self.color.into() }
    }

    /// Passes what is level with the stored depth or nearer, and writes nothing.
    pub(crate) fn depth_test(&self) -> Option<wgpu::DepthStencilState> {
        self.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(false),
            depth_compare: Some(match self.depth_direction {
                DepthDirection::Standard => wgpu::CompareFunction::LessEqual,
                DepthDirection::Reversed => wgpu::CompareFunction::GreaterEqual,
            }),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        })
    }
}
