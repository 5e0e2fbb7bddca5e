//! Gives each batch its mesh, its material and its drawing order.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use kineo_core::Blend;
use kineo_core::draw::Sorter;

use super::FlipbookBatch;
use crate::events::{Happening, Herald};
use crate::library::{self, Library, SCHEDULE_HEAD};
use crate::material::{self, FlipbookMaterial, Variant};
use crate::mirror::Uploads;

/// `count` quads whose UVs hold their number and their corner's. The shader places them.
fn quads(count: u32) -> Mesh {
    let codes = (0..4 * count).map(|vertex| [(vertex / 4) as f32, (vertex % 4) as f32]);
    let indices = (0..count).flat_map(|quad| [0, 2, 1, 1, 2, 3].map(|corner| 4 * quad + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![[0.0f32; 3]; 4 * count as usize])
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, codes.collect::<Vec<_>>())
        .with_inserted_indices(Indices::U32(indices.collect()))
}

pub(crate) fn update(
    mut batches: Query<(Entity, &mut FlipbookBatch)>,
    (library, time): (Res<Library>, Res<Time<Virtual>>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<FlipbookMaterial>>),
    mut uploads: Uploads,
    mut herald: Herald,
    mut commands: Commands,
) {
    let now = crate::now(&time);
    for (entity, mut batch) in &mut batches {
        let batch = batch.bypass_change_detection();
        let Some(entry) = library.entries.get(&batch.flipbook.id()) else { continue };
        let is_fresh = library.fresh.contains(&batch.flipbook.id());
        if is_fresh {
            batch.changed = (0..batch.slots.len() as u32).collect();
        }
        batch
            .write_records(&entry.flipbook, now)
            .into_iter()
            .for_each(|it| herald.tell(entity, Happening::Failed(it)));
        let (look, capacity) = (entry.flipbook.material(), batch.records.items().len());
        batch.needs_sorting = look.blend != Blend::Additive || look.depth_write;
        let has_grown = batch.records.upload(&mut uploads);
        let mut entity = commands.entity(entity);
        if has_grown {
            batch.schedule.reserve((SCHEDULE_HEAD + capacity).next_multiple_of(2));
            (0..capacity)
                .for_each(|quad| batch.schedule.set(SCHEDULE_HEAD + quad, quad as u32 + 1));
            material::attach_mesh(&mut entity, meshes.add(quads(capacity as u32)), batch.is_3d);
            batch.sorted_for = None;
        }
        library::set_time(&mut batch.schedule, now);
        if (batch.schedule.upload(&mut uploads) || has_grown || is_fresh)
            && let Some(shared) = materials.get(&entry.material).cloned()
        {
            let (records, schedule) = (batch.records.buffer.clone(), batch.schedule.buffer.clone());
            let own = FlipbookMaterial {
                records,
                schedule,
                variant: Variant { is_batch: true, ..shared.variant },
                ..shared
            };
            material::attach(&mut entity, materials.add(own), batch.is_3d);
        }
    }
}

type Cameras<'w, 's> =
    Query<'w, 's, (&'static Camera, &'static Projection, &'static GlobalTransform, Has<Camera3d>)>;

pub(crate) fn sort(
    mut batches: Query<(&mut FlipbookBatch, &GlobalTransform)>,
    cameras: Cameras,
    mut sorter: Local<Sorter>,
    mut uploads: Uploads,
) {
    for (mut batch, transform) in &mut batches {
        let batch = batch.bypass_change_detection();
        let usable =
            cameras.iter().filter(|(camera, .., is_3d)| camera.is_active && *is_3d == batch.is_3d);
        let camera = usable.min_by_key(|(camera, ..)| camera.order).filter(|_| batch.needs_sorting);
        let Some((_, projection, eye, _)) = camera else { continue };
        let (is_perspective, local) =
            (matches!(projection, Projection::Perspective(_)), transform.affine());
        let key = match is_perspective {
            true => local.inverse().transform_point3(eye.translation()),
            false => local.matrix3.transpose() * eye.forward().as_vec3(),
        };
        if batch.sorted_for.replace(key) == Some(key) {
            continue;
        }
        let positions = batch.records.items().iter().map(|record| Vec3::from(record.position));
        let distances =
            positions.map(|at| if is_perspective { at.distance_squared(key) } else { at.dot(key) });
        for (quad, slot) in sorter.sort(distances).iter().enumerate() {
            batch.schedule.set(SCHEDULE_HEAD + quad, slot + 1);
        }
        batch.schedule.upload(&mut uploads);
    }
}
