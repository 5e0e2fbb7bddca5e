//! The material, which serves 2D and 3D meshes and batches.

use bevy::asset::uuid_handle;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, BlendState, Face, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{
    AlphaMode2d, Material2d, Material2dKey, Material2dPipeline, Material2dPlugin,
};
use kineo_core::gpu;

const FLAT: Handle<Shader> = uuid_handle!("7c1f0f0e-52b6-4a7c-9d53-3f1a6e8b2d01");
const SPATIAL: Handle<Shader> = uuid_handle!("7c1f0f0e-52b6-4a7c-9d53-3f1a6e8b2d02");

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<FlipbookMaterial>::default(),
        Material2dPlugin::<FlipbookMaterial>::default(),
    ));
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, name, own) in [
        (FLAT, "flat", include_str!("flat.wesl")),
        (SPATIAL, "spatial", include_str!("spatial.wesl")),
    ] {
        let text = [own, include_str!("flipbook.wesl"), gpu::PLAYBACK_WGSL, &gpu::sampling_wgsl()]
            .concat();
        let shader = Shader::from_wesl(text, format!("embedded://bevy_kineo/{name}.wesl"));
        shaders.insert(&handle, shader).expect("a UUID is always a valid id");
    }
}

/// What needs a pipeline of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub is_batch: bool,
    pub is_tiled: bool,
    pub is_trilinear: bool,
    pub fades: bool,
    pub writes_depth: bool,
    pub is_two_sided: bool,
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Debug)]
#[bind_group_data(Variant)]
pub(crate) struct FlipbookMaterial {
    #[storage(0, read_only)]
    pub looks: Handle<ShaderBuffer>,
    #[storage(1, read_only, visibility(fragment))]
    pub patches: Handle<ShaderBuffer>,
    #[storage(2, read_only, visibility(vertex))]
    pub tables: Handle<ShaderBuffer>,
    #[storage(3, read_only, visibility(vertex))]
    pub keys: Handle<ShaderBuffer>,
    #[storage(4, read_only, visibility(vertex))]
    pub records: Handle<ShaderBuffer>,
    /// The time in two words, and then a batch's drawing order.
    #[storage(5, read_only, visibility(vertex))]
    pub schedule: Handle<ShaderBuffer>,
    #[texture(6, dimension = "2d_array")]
    #[sampler(7)]
    pub colors: Handle<Image>,
    #[texture(8, dimension = "2d_array")]
    pub vectors: Handle<Image>,
    pub variant: Variant,
}

impl From<&FlipbookMaterial> for Variant {
    fn from(material: &FlipbookMaterial) -> Self {
        material.variant
    }
}

impl Variant {
    fn specialize(self, pipeline: &mut RenderPipelineDescriptor) {
        let flags = [
            ("KINEO_BATCH", self.is_batch),
            ("KINEO_TILED", self.is_tiled),
            ("KINEO_TRILINEAR", self.is_trilinear),
            ("KINEO_FADES", self.fades),
        ];
        let defined = || flags.iter().filter(|it| it.1).map(|it| it.0.into());
        pipeline.vertex.shader_defs.extend(defined());
        pipeline.primitive.cull_mode = (!self.is_two_sided).then_some(Face::Back);
        if let Some(depth) = &mut pipeline.depth_stencil {
            depth.depth_write_enabled = Some(self.writes_depth);
        }
        if let Some(fragment) = &mut pipeline.fragment {
            fragment.shader_defs.extend(defined());
            fragment
                .targets
                .iter_mut()
                .flatten()
                .for_each(|it| it.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING));
        }
    }
}

impl Material for FlipbookMaterial {
    fn vertex_shader() -> ShaderRef {
        SPATIAL.into()
    }

    fn fragment_shader() -> ShaderRef {
        SPATIAL.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn enable_oit() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        pipeline: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.specialize(pipeline);
        Ok(())
    }
}

impl Material2d for FlipbookMaterial {
    fn vertex_shader() -> ShaderRef {
        FLAT.into()
    }

    fn fragment_shader() -> ShaderRef {
        FLAT.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        _: &Material2dPipeline,
        pipeline: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        key.bind_group_data.specialize(pipeline);
        Ok(())
    }
}

/// Gives `entity` a mesh of either kind.
pub(crate) fn attach_mesh(entity: &mut EntityCommands, mesh: Handle<Mesh>, is_3d: bool) {
    match is_3d {
        true => entity.try_insert(Mesh3d(mesh)),
        false => entity.try_insert(Mesh2d(mesh)),
    };
}

/// Gives `entity` the material for its kind of mesh.
pub(crate) fn attach(entity: &mut EntityCommands, material: Handle<FlipbookMaterial>, is_3d: bool) {
    match is_3d {
        true => entity.try_insert(MeshMaterial3d(material)),
        false => entity.try_insert(MeshMaterial2d(material)),
    };
}

/// Takes the material away, whichever kind it is.
pub(crate) fn detach(entity: &mut EntityCommands) {
    entity.try_remove::<(MeshMaterial2d<FlipbookMaterial>, MeshMaterial3d<FlipbookMaterial>)>();
}
