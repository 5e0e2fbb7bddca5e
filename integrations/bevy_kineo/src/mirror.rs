//! Arrays that live in a storage buffer, of which only the changed items are uploaded.

use std::ops::Range;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::RenderQueue;
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use bytemuck::Pod;

/// Changes that lie fewer items apart are uploaded as one.
const GAP: usize = 16;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Writes>();
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.init_resource::<Writes>().add_systems(ExtractSchedule, extract);
        render.add_systems(Render, write.in_set(RenderSystems::PrepareResources));
    }
}

/// Bytes for a buffer, at an offset.
#[derive(Resource, Default)]
pub(crate) struct Writes(Vec<(Handle<ShaderBuffer>, u64, Vec<u8>)>);

fn extract(mut main: ResMut<MainWorld>, mut writes: ResMut<Writes>) {
    writes.0.append(&mut main.resource_mut::<Writes>().0);
}

fn write(
    mut writes: ResMut<Writes>,
    buffers: Res<RenderAssets<GpuShaderBuffer>>,
    queue: Res<RenderQueue>,
) {
    // A write waits for a buffer that isn't on the GPU yet.
    writes.0.retain(|(handle, offset, bytes)| {
        buffers.get(handle).map(|found| queue.write_buffer(&found.buffer, *offset, bytes)).is_none()
    });
}

#[derive(SystemParam)]
pub(crate) struct Uploads<'w> {
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    writes: ResMut<'w, Writes>,
    /// A server has no renderer to take the writes.
    device: Option<Res<'w, bevy::render::renderer::RenderDevice>>,
}

impl Uploads<'_> {
    /// A buffer that never changes.
    pub(crate) fn constant<T: Pod>(&mut self, items: &[T]) -> Handle<ShaderBuffer> {
        self.buffers.add(ShaderBuffer::new(items.to_vec(), RenderAssetUsages::RENDER_WORLD))
    }
}

#[derive(Debug)]
pub(crate) struct Mirror<T> {
    /// As many as the buffer holds, once it has been uploaded.
    items: Vec<T>,
    changed: Vec<Range<usize>>,
    has_grown: bool,
    pub buffer: Handle<ShaderBuffer>,
}

impl<T: Pod> Default for Mirror<T> {
    fn default() -> Self {
        Self { items: vec![T::zeroed()], changed: Vec::new(), has_grown: true, buffer: default() }
    }
}

impl<T: Pod> Mirror<T> {
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    /// Makes room for `count`, by half again or more. New items are zeros.
    pub(crate) fn reserve(&mut self, count: usize) {
        if count > self.items.len() {
            self.items.resize(count.max(self.items.len() * 3 / 2), T::zeroed());
            self.has_grown = true;
        }
    }

    pub(crate) fn set(&mut self, index: usize, item: T) {
        self.reserve(index + 1);
        if bytemuck::bytes_of(&self.items[index]) == bytemuck::bytes_of(&item) {
            return;
        }
        self.items[index] = item;
        match self.changed.last_mut() {
            Some(last) if (last.start..last.end + GAP).contains(&index) => {
                last.end = last.end.max(index + 1)
            }
            _ => self.changed.push(index..index + 1),
        }
    }

    /// Returns whether the buffer is a new one, which its materials must be given.
    pub(crate) fn upload(&mut self, uploads: &mut Uploads) -> bool {
        let changed = std::mem::take(&mut self.changed);
        if std::mem::take(&mut self.has_grown) {
            self.buffer = uploads.constant(&self.items);
            return true;
        }
        for run in changed.into_iter().filter(|_| uploads.device.is_some()) {
            let (offset, bytes) =
                (run.start * size_of::<T>(), bytemuck::cast_slice(&self.items[run]));
            uploads.writes.0.push((self.buffer.clone(), offset as u64, bytes.to_vec()));
        }
        false
    }
}
