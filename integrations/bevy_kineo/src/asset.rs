//! The flipbook asset, and its texels and tables as the GPU takes them.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use kineo_core::file::FlipbookSpec;
use kineo_core::gpu::{AtlasLayout, AtlasLimits, Patch, SheetSet};
use kineo_core::{ColorSpace, Error, Grid, Size};

/// What wgpu promises of any device that has storage buffers.
const LIMITS: AtlasLimits = AtlasLimits { side: 8192, layers: 256 };

/// A sheet with its clips and its look. Load one from a `.kineo.toml`, or make one from an image.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct Flipbook(pub(crate) Source);

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Built(Arc<Built>),
    /// It is built once the image has loaded, and again when that changes.
    Image(Handle<Image>, Box<FlipbookSpec>),
}

impl Flipbook {
    /// A loop of the cells of `image`, at 30 a second. The image must stay in the main world.
    pub fn from_image(image: Handle<Image>, grid: Grid) -> Self {
        let mut keys = FlipbookSpec::default();
        (keys.cut.grid, keys.cut.margin, keys.cut.spacing) =
            (Some(grid), Some(grid.margin), Some(grid.spacing));
        Self::with_keys(image, keys)
    }

    /// `image`, played by the `keys` of a flipbook file. Their `sheet` and `motion` are unused.
    pub fn with_keys(image: Handle<Image>, keys: FlipbookSpec) -> Self {
        Self(Source::Image(image, keys.into()))
    }

    /// Its clips, look and sheet, unless it is made from an image handle.
    pub fn data(&self) -> Option<&kineo_core::Flipbook> {
        if let Source::Built(built) = &self.0 { Some(&built.flipbook) } else { None }
    }
}

impl TryFrom<kineo_core::Flipbook> for Flipbook {
    type Error = Error;

    fn try_from(flipbook: kineo_core::Flipbook) -> Result<Self, Error> {
        Ok(Self(Source::Built(Built::new(flipbook)?.into())))
    }
}

/// A flipbook with the mips of each of its cells.
#[derive(Debug)]
pub(crate) struct Built {
    pub flipbook: kineo_core::Flipbook,
    pub colors: Image,
    pub vectors: Option<Image>,
    /// Those of the colours, and then those of the vectors.
    pub patches: Vec<Patch>,
}

impl Built {
    pub(crate) fn new(flipbook: kineo_core::Flipbook) -> Result<Self, Error> {
        let mut patches = Vec::new();
        // An image has one format, so colours and vectors can't share an atlas here.
        let mut atlas = |sheet: &Arc<kineo_core::Sheet>, space, format| {
            let alone = kineo_core::Flipbook::new(
                Arc::clone(sheet),
                *flipbook.material(),
                flipbook.main_clip().clone(),
            )?;
            let sheets = SheetSet::of(&[alone]);
            let layout = AtlasLayout::new(&sheets, LIMITS)?;
            let (atlas, Size { width, height }) = (layout.fill(space)?, layout.page());
            patches.extend(atlas.patches);
            let size = Extent3d { width, height, depth_or_array_layers: layout.layers() };
            let texels = atlas.texels.into_flattened();
            let mut image = Image::new(
                size,
                TextureDimension::D2,
                texels,
                format,
                RenderAssetUsages::RENDER_WORLD,
            );
            let dimension = Some(TextureViewDimension::D2Array);
            image.texture_view_descriptor = Some(TextureViewDescriptor { dimension, ..default() });
            image.sampler = ImageSampler::linear();
            Ok::<_, Error>(image)
        };
        let colors = atlas(flipbook.sheet(), ColorSpace::Linear, TextureFormat::Rgba8UnormSrgb)?;
        let vectors = flipbook
            .motion_in_use()
            .map(|it| atlas(it.sheet(), ColorSpace::Gamma, TextureFormat::Rgba8Unorm));
        Ok(Self { vectors: vectors.transpose()?, flipbook, colors, patches })
    }
}

/// `image` as 8-bit RGBA.
pub(crate) fn texels_of(image: &Image) -> Result<kineo_core::Image, Error> {
    let (size, format) =
        (Size::new(image.width(), image.height()), image.texture_descriptor.format);
    let unusable = |cause| Error::new(format!("its texels can't be read: {cause}"));
    let data = image
        .data
        .as_ref()
        .ok_or_else(|| unusable("it isn't kept in the main world".to_owned()))?;
    // A 16-bit channel's high byte is its second.
    let mut texels: Vec<[u8; 4]> = match format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm => data.as_chunks().0.to_vec(),
        TextureFormat::Rgba16Unorm => {
            data.as_chunks().0.iter().map(|&[_, r, _, g, _, b, _, a]| [r, g, b, a]).collect()
        }
        TextureFormat::R16Uint | TextureFormat::R16Unorm => {
            data.as_chunks().0.iter().map(|&[_, y]| [y, y, y, 255]).collect()
        }
        TextureFormat::Rg16Uint | TextureFormat::Rg16Unorm => {
            data.as_chunks().0.iter().map(|&[_, y, _, a]| [y, y, y, a]).collect()
        }
        _ => return Err(unusable(format!("it is {format:?}; save it as a PNG"))),
    };
    // Any mip levels of its own follow the first.
    texels.truncate(size.area());
    kineo_core::Image::new(size, texels.into_flattened())
}
