//! The flipbooks that are ready to draw, each with the material that its entities share.

use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use kineo_core::gpu::{SheetSet, Tables};

use crate::asset::{Built, Flipbook, Source, texels_of};
use crate::material::{FlipbookMaterial, Variant};
use crate::mirror::{Mirror, Uploads};
use crate::record::Record;

/// The words of the shader's `Schedule` that come before its order.
pub(crate) const SCHEDULE_HEAD: usize = 2;

pub(crate) struct Entry {
    pub flipbook: kineo_core::Flipbook,
    pub material: Handle<FlipbookMaterial>,
    /// The quads that have been made for it, by their height's bits.
    quads: HashMap<u32, Handle<Mesh>>,
}

impl Entry {
    /// A quad of a frame's shape, with its pivot at the origin. By default a texel is a unit.
    pub(crate) fn quad(&mut self, height: Option<f32>, meshes: &mut Assets<Mesh>) -> Handle<Mesh> {
        let (cell, pivot) =
            (Vec2::from(self.flipbook.sheet().exact_cell_size()), self.flipbook.material().pivot);
        let size = cell * height.map_or(1.0, |height| height / cell.y);
        let mesh = || {
            Mesh::from(Rectangle::from_size(size))
                .translated_by(((0.5 - Vec2::from(pivot)) * size).extend(0.0))
        };
        self.quads.entry(size.y.to_bits()).or_insert_with(|| meshes.add(mesh())).clone()
    }
}

#[derive(Resource, Default)]
pub(crate) struct Library {
    pub entries: HashMap<AssetId<Flipbook>, Entry>,
    /// Those that became ready or changed in this frame.
    pub fresh: HashSet<AssetId<Flipbook>>,
    /// One for each entity that plays.
    pub records: Mirror<Record>,
    schedule: Mirror<u32>,
}

#[expect(clippy::too_many_arguments, reason = "a system names all that it touches")]
pub(crate) fn update(
    mut library: ResMut<Library>,
    mut flipbook_events: MessageReader<AssetEvent<Flipbook>>,
    mut image_events: MessageReader<AssetEvent<Image>>,
    flipbooks: Res<Assets<Flipbook>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<FlipbookMaterial>>,
    mut uploads: Uploads,
    server: Res<AssetServer>,
) {
    library.fresh.clear();
    let mut stale = HashSet::new();
    for event in flipbook_events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => _ = stale.insert(id),
            AssetEvent::Removed { id } => _ = library.entries.remove(&id),
            _ => {}
        }
    }
    for event in image_events.read() {
        let uses = |flipbook: &Flipbook| matches!(&flipbook.0, Source::Image(image, _) if event.is_added(image) || event.is_modified(image));
        stale.extend(flipbooks.iter().filter(|(_, flipbook)| uses(flipbook)).map(|(id, _)| id));
    }
    for id in stale {
        let built = match flipbooks.get(id).map(|flipbook| &flipbook.0) {
            Some(Source::Built(built)) => Ok(Arc::clone(built)),
            Some(Source::Image(handle, keys)) if let Some(image) = images.get(handle) => {
                let built =
                    texels_of(image).and_then(|it| Built::new(keys.build(keys.sheet(it)?)?));
                let name =
                    server.get_path(handle).map_or("an image".into(), |path| path.to_string());
                built
                    .map(Arc::new)
                    .map_err(|error| format!("the flipbook of {name} can't be played: {error}"))
            }
            _ => continue,
        };
        match built {
            Ok(built) => {
                let material = materials.add(library.material(&built, &mut images, &mut uploads));
                library.entries.insert(
                    id,
                    Entry { flipbook: built.flipbook.clone(), material, quads: default() },
                );
                library.fresh.insert(id);
            }
            Err(fault) => error!("{fault}"),
        }
    }
}

impl Library {
    fn material(
        &self,
        built: &Built,
        images: &mut Assets<Image>,
        uploads: &mut Uploads,
    ) -> FlipbookMaterial {
        let (flipbooks, look) = (std::slice::from_ref(&built.flipbook), built.flipbook.material());
        let Tables { looks, clips, keys } = Tables::new(flipbooks, &SheetSet::of(flipbooks));
        let colors = images.add(built.colors.clone());
        FlipbookMaterial {
            looks: uploads.constant(&looks),
            patches: uploads.constant(&built.patches),
            tables: uploads.constant(&clips),
            keys: uploads.constant(&keys),
            records: self.records.buffer.clone(),
            schedule: self.schedule.buffer.clone(),
            vectors: built.vectors.clone().map_or(colors.clone(), |vectors| images.add(vectors)),
            colors,
            variant: Variant {
                is_batch: false,
                is_tiled: looks[0].is_tiled(),
                is_trilinear: looks[0].is_trilinear(),
                fades: looks[0].fades(),
                writes_depth: look.depth_write,
                is_two_sided: look.two_sided,
            },
        }
    }
}

/// Sets the time at the head of a schedule.
pub(crate) fn set_time(schedule: &mut Mirror<u32>, now: kineo_core::Time) {
    // The shader's struct has at least one quad, and is padded to 8 bytes.
    schedule.reserve(SCHEDULE_HEAD + 2);
    schedule.set(0, now.ticks() as u32);
    schedule.set(1, (now.ticks() >> 32) as u32);
}

pub(crate) fn upload(
    mut library: ResMut<Library>,
    mut materials: ResMut<Assets<FlipbookMaterial>>,
    mut uploads: Uploads,
    time: Res<Time<Virtual>>,
) {
    let Library { entries, records, schedule, .. } = &mut *library;
    set_time(schedule, crate::now(&time));
    if records.upload(&mut uploads) | schedule.upload(&mut uploads) {
        for entry in entries.values() {
            if let Some(mut material) = materials.get_mut(&entry.material) {
                (material.records, material.schedule) =
                    (records.buffer.clone(), schedule.buffer.clone());
            }
        }
    }
}
