#![doc = include_str!("../README.md")]

mod asset;
mod batch;
mod events;
mod library;
mod loader;
mod material;
mod mirror;
mod player;
mod record;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

pub use asset::Flipbook;
pub use batch::{BatchSprite, FlipbookBatch, SpriteId};
pub use events::{FlipbookEvent, FlipbookEvents, Happening};
/// Grids, clips and the other plain data of a flipbook.
pub use kineo_core;
pub use kineo_core::{Billboard, Grid};
pub use player::{FlipbookPlayer, Quad3d};

/// Plays flipbooks. Add it after `DefaultPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct KineoPlugin;

/// The systems in `PostUpdate` that send events and act on changes to players and batches.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KineoSystems;

impl Plugin for KineoPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<Flipbook>()
            .register_asset_loader(loader::Loader)
            .add_message::<FlipbookEvent>();
        app.add_plugins((material::plugin, mirror::plugin, player::plugin));
        app.init_resource::<library::Library>();
        // Events come first, so that a clip that is being replaced is heard to its last moment.
        let systems =
            (events::send, library::update, player::update, batch::update, library::upload);
        let early = KineoSystems
            .before(TransformSystems::Propagate)
            .before(VisibilitySystems::CalculateBounds);
        app.configure_sets(PostUpdate, early.before(AssetEventSystems));
        app.add_systems(PostUpdate, systems.chain().in_set(KineoSystems));
        app.add_systems(
            PostUpdate,
            batch::sort.after(TransformSystems::Propagate).after(KineoSystems),
        );
    }
}

/// Bevy's virtual time. It never wraps, as the clock of Bevy's shaders does.
fn now(time: &Time<Virtual>) -> kineo_core::Time {
    time.elapsed().into()
}
