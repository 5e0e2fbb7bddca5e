//! A scene's copy on the GPU. Each part is uploaded only when what it is made from changes.

use bytemuck::Pod;
use kineo_core::draw::{Instance, Sorter, Viewpoint};
use kineo_core::gpu::{self, AtlasLayout, AtlasLimits, Globals, Look, SheetSet, Tables};
use kineo_core::{ColorSpace, Result, Scene, Size};
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use crate::batches::{self, Batch};
use crate::device::{Gpu, refusal};
use crate::pipelines::Shaders;
use crate::variant::Needs;

/// A storage buffer that grows to fit.
#[derive(Debug)]
struct Storage {
    /// What it holds, in a user's words.
    name: &'static str,
    buffer: wgpu::Buffer,
}

impl Storage {
    fn new(gpu: &Gpu, name: &'static str) -> Self {
        // A binding must have room for one record of any kind.
        Self { name, buffer: gpu.buffer(name, 256, BufferUsages::STORAGE) }
    }

    fn reserve(&mut self, gpu: &Gpu, bytes: usize) -> Result<()> {
        let (name, bytes, limit) = (self.name, bytes as u64, gpu.storage_limit());
        if bytes > limit {
            let cause = format!("the {name} take {bytes} bytes, past the GPU's limit of {limit}");
            return Err(refusal(cause));
        }
        if bytes > self.buffer.size() {
            let size = bytes.max(2 * self.buffer.size()).min(limit);
            self.buffer = gpu.buffer(name, size, BufferUsages::STORAGE);
        }
        Ok(())
    }

    fn upload(&mut self, gpu: &Gpu, items: &[impl Pod]) -> Result<usize> {
        self.reserve(gpu, size_of_val(items))?;
        Ok(gpu.write(&self.buffer, items))
    }
}

/// Whether a part that was made from `source` must be made again from `now`, which is recorded.
fn changed<T: PartialEq>(source: &mut Option<T>, now: T) -> bool {
    let earlier = source.replace(now);
    earlier != *source
}

/// What each part was last made from.
#[derive(Debug, Default)]
struct Sources {
    atlas: Option<(SheetSet, ColorSpace)>,
    flipbooks: Option<(u64, ColorSpace)>,
    sprites: Option<[u64; 2]>,
    order: Option<([u64; 2], Viewpoint)>,
}

/// After an error its parts no longer agree, and it must be dropped.
#[derive(Debug)]
pub(crate) struct Resident {
    gpu: Gpu,
    sources: Sources,
    pub globals: wgpu::Buffer,
    /// For colours and for motion vectors.
    atlas: [wgpu::TextureView; 2],
    sampler: wgpu::Sampler,
    patches: Storage,
    looks: Storage,
    clips: Storage,
    keys: Storage,
    instances: Storage,
    order: Storage,
    placed: Storage,
    look_records: Vec<Look>,
    /// Apart from the instances, so that a sort reads an eighth as much.
    positions: Vec<[f32; 3]>,
    sorter: Sorter,
    pub needs: Needs,
    pub batches: Vec<Batch>,
}

impl Resident {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self> {
        let filter = wgpu::FilterMode::Linear;
        let bilinear = wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        };
        Ok(Self {
            gpu: gpu.clone(),
            sources: Sources::default(),
            globals: gpu.buffer(
                "kineo globals",
                size_of::<Globals>() as u64,
                BufferUsages::UNIFORM,
            ),
            atlas: atlas_views(gpu, (Size::new(1, 1), 1), ColorSpace::Gamma, false)?,
            sampler: gpu.device.create_sampler(&bilinear),
            patches: Storage::new(gpu, "sheets' cells"),
            looks: Storage::new(gpu, "flipbooks"),
            clips: Storage::new(gpu, "clips"),
            keys: Storage::new(gpu, "clips' frames"),
            instances: Storage::new(gpu, "sprites"),
            order: Storage::new(gpu, "sprites' indices"),
            placed: Storage::new(gpu, "sprites' quads"),
            look_records: Vec::new(),
            positions: Vec::new(),
            sorter: Sorter::default(),
            needs: Needs::default(),
            batches: Vec::new(),
        })
    }

    /// Brings it up to date with `scene`, and returns the bytes that were uploaded.
    pub(crate) fn update(&mut self, scene: &Scene, viewpoint: &Viewpoint) -> Result<usize> {
        let revisions = [scene.flipbooks_revision(), scene.instances_revision()];
        let mut uploaded = 0;
        if changed(&mut self.sources.flipbooks, (revisions[0], scene.view().color_space)) {
            uploaded += self.upload_flipbooks(scene)?;
        }
        if changed(&mut self.sources.sprites, revisions) {
            uploaded += self.upload_sprites(scene)?;
        }
        if changed(&mut self.sources.order, (revisions, *viewpoint)) {
            uploaded += self.upload_order(scene, viewpoint)?;
        }
        Ok(uploaded)
    }

    /// The size of a layer of the atlas.
    pub(crate) fn page(&self) -> Size {
        Size::new(self.atlas[0].texture().width(), self.atlas[0].texture().height())
    }

    /// The bind groups for placing and for drawing.
    pub(crate) fn bind(&self, shaders: &Shaders) -> [wgpu::BindGroup; 2] {
        let shared = [&self.globals, &self.looks.buffer, &self.patches.buffer, &self.placed.buffer];
        let shared = shared.map(wgpu::Buffer::as_entire_binding);
        let place = [&self.instances, &self.order, &self.clips, &self.keys];
        let place = place.map(|storage| storage.buffer.as_entire_binding());
        let [colors, vectors] = self.atlas.each_ref().map(BindingResource::TextureView);
        let draw = [colors, BindingResource::Sampler(&self.sampler), vectors];
        [
            self.gpu.bind_group(&shaders.place.bindings, shared.clone().into_iter().chain(place)),
            self.gpu.bind_group(&shaders.draw.bindings, shared.into_iter().chain(draw)),
        ]
    }

    fn upload_flipbooks(&mut self, scene: &Scene) -> Result<usize> {
        let (sheets, space) = (SheetSet::of(scene.flipbooks()), scene.view().color_space);
        let Tables { looks, clips, keys } = Tables::new(scene.flipbooks(), &sheets);
        let mut uploaded = self.looks.upload(&self.gpu, &looks)?
            + self.clips.upload(&self.gpu, &clips)?
            + self.keys.upload(&self.gpu, &keys)?;
        self.look_records = looks;
        if changed(&mut self.sources.atlas, (sheets.clone(), space)) {
            uploaded += self.upload_atlas(&sheets, space)?;
        }
        Ok(uploaded)
    }

    fn upload_atlas(&mut self, sheets: &SheetSet, space: ColorSpace) -> Result<usize> {
        let limits = self.gpu.device.limits();
        let (side, layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
        let layout = AtlasLayout::new(sheets, AtlasLimits { side, layers }).map_err(refusal)?;
        let page = layout.page();
        self.atlas = atlas_views(&self.gpu, (page, layout.layers()), space, sheets.has_vectors())?;
        let atlas = layout.fill(space).map_err(refusal)?;

        let (texture, bytes) = (self.atlas[0].texture(), atlas.texels.as_flattened());
        let (bytes_per_row, rows_per_image) = (Some(4 * page.width), Some(page.height));
        let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image };
        self.gpu.queue.write_texture(texture.as_image_copy(), bytes, rows, texture.size());
        Ok(bytes.len() + self.patches.upload(&self.gpu, &atlas.patches)?)
    }

    fn upload_sprites(&mut self, scene: &Scene) -> Result<usize> {
        let (count, most) = (scene.instances().len(), self.most_sprites());
        if count as u64 > most {
            return Err(refusal(format!("{count} sprites are past the GPU's limit of {most}")));
        }
        self.positions.clear();
        self.positions.extend(scene.instances().iter().map(|instance| instance.position));
        self.needs = Needs::of(scene, &self.look_records);
        self.placed.reserve(&self.gpu, count * gpu::PLACED_SIZE)?;
        self.instances.upload(&self.gpu, scene.instances())
    }

    fn most_sprites(&self) -> u64 {
        let workgroups = self.gpu.device.limits().max_compute_workgroups_per_dimension;
        let stored = self.gpu.storage_limit() / size_of::<Instance>().max(gpu::PLACED_SIZE) as u64;
        stored.min(u64::from(workgroups) * u64::from(gpu::WORKGROUP_SIZE))
    }

    fn upload_order(&mut self, scene: &Scene, viewpoint: &Viewpoint) -> Result<usize> {
        let order = self.sorter.sort(self.positions.iter().map(|&it| viewpoint.remoteness(it)));
        self.batches = if self.needs.writes_depth {
            batches::split(scene, order, viewpoint)
        } else {
            vec![Batch { sprites: 0..order.len() as u32, writes_depth: false }]
        };
        self.order.upload(&self.gpu, order)
    }
}

/// A view of a new atlas for its colours, and one for its motion vectors.
fn atlas_views(
    gpu: &Gpu,
    (page, layers): (Size, u32),
    space: ColorSpace,
    has_vectors: bool,
) -> Result<[wgpu::TextureView; 2]> {
    let formats: &[TextureFormat] = match space {
        ColorSpace::Gamma => &[TextureFormat::Rgba8Unorm],
        // Only on need, since a second format can cost a texture its compression.
        ColorSpace::Linear if has_vectors => {
            &[TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm]
        }
        ColorSpace::Linear => &[TextureFormat::Rgba8UnormSrgb],
    };
    let colors = gpu.texture((page, Some(layers)), formats, wgpu::TextureUsages::COPY_DST)?;
    let vectors = colors.texture().create_view(&wgpu::TextureViewDescriptor {
        format: formats.last().copied(),
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    });
    Ok([colors, vectors])
}
