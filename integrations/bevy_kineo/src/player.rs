//! The component that plays a flipbook on an entity's mesh.

use bevy::ecs::system::SystemParam;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use kineo_core::Time as Ticks;

use crate::Flipbook;
use crate::events::{Happening, Herald};
use crate::library::Library;
use crate::material::{self, FlipbookMaterial};
use crate::record::{Progress, Record};

/// Plays a flipbook on this entity's `Mesh2d` or `Mesh3d`, or else on a 2D quad of a frame's size.
///
/// The clip begins once the flipbook has loaded. While nothing here changes, the GPU does all the work.
/// The plugin owns the entity's material and its `MeshTag`.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility, Seat)]
pub struct FlipbookPlayer {
    /// What plays. Another one starts from its beginning.
    pub flipbook: Handle<Flipbook>,
    /// Multiplies the flipbook's own tint.
    pub tint: Color,
    /// Multiplies the clip's rate. It is 0 or more.
    pub speed: f64,
    clip: Option<String>,
    is_paused: bool,
    /// An age to jump to.
    sought: Option<Ticks>,
    /// As the GPU has it.
    pub(crate) running: Option<Running>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Running {
    pub flipbook: AssetId<Flipbook>,
    pub progress: Progress,
    /// The age before which events have been sent.
    pub heard: Ticks,
}

impl FlipbookPlayer {
    /// Plays the main clip.
    pub fn new(flipbook: Handle<Flipbook>) -> Self {
        Self {
            flipbook,
            tint: Color::WHITE,
            speed: 1.0,
            clip: None,
            is_paused: false,
            sought: None,
            running: None,
        }
    }

    /// The same player, playing the clip called `name`.
    pub fn with_clip(mut self, name: &str) -> Self {
        self.play(Some(name));
        self
    }

    /// The same player, after [`FlipbookPlayer::seek`].
    pub fn with_age(mut self, seconds: f64) -> Self {
        self.seek(seconds);
        self
    }

    /// The same player at another speed.
    pub fn with_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// The same player with another tint.
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Plays a clip from its beginning: a named one, or the main one for `None`.
    ///
    /// A name that the flipbook lacks gives [`Happening::Failed`], and the main clip plays.
    pub fn play(&mut self, clip: Option<&str>) {
        (self.clip, self.is_paused, self.sought) =
            (clip.map(str::to_owned), false, Some(Ticks::ZERO));
    }

    /// Holds the picture where it is.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Goes on from where it was paused.
    pub fn resume(&mut self) {
        self.is_paused = false;
    }

    /// Jumps to a second of the clip, with no events for what lies between. Below 0 is a delay.
    pub fn seek(&mut self, seconds: f64) {
        self.sought =
            Some(Ticks::from_ticks((seconds * Ticks::TICKS_PER_SECOND as f64).round() as i64));
    }

    /// The name of the clip, unless it is the main one.
    pub fn clip(&self) -> Option<&str> {
        self.clip.as_deref()
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The seconds of the clip that have played, over all its cycles.
    pub fn age(&self, time: &Time<Virtual>) -> f64 {
        let running = self.running.map(|it| it.progress.age_at(crate::now(time)));
        self.sought.or(running).unwrap_or_default().seconds()
    }

    /// Takes up what has been asked of it.
    fn advance(
        &mut self,
        flipbook: &kineo_core::Flipbook,
        now: Ticks,
    ) -> (Progress, Option<kineo_core::Error>) {
        let earlier =
            self.running.filter(|it| it.flipbook == self.flipbook.id() && self.sought.is_none());
        let speed = if self.is_paused { 0.0 } else { self.speed };
        let anchor = match earlier.map(|it| it.progress) {
            // Rounding would add up if a tint that changes every frame moved the anchor.
            Some(progress) if progress.speed == speed => (progress.since, progress.age),
            Some(progress) => (now, progress.age_at(now)),
            None => (now, self.sought.take().unwrap_or_default()),
        };
        let (progress, fault) = Progress::new(flipbook, self.clip(), anchor, speed);
        let heard = earlier.map_or(anchor.1, |it| it.heard);
        self.running = Some(Running { flipbook: self.flipbook.id(), progress, heard });
        (progress, fault)
    }
}

/// Gives a [`FlipbookPlayer`] a 3D quad of a frame's shape, with the flipbook's pivot at its origin.
#[derive(Component, Clone, Copy, Debug)]
pub struct Quad3d {
    /// In world units.
    pub height: f32,
}

/// What the plugin has given an entity. A clone of the entity gets its own.
#[derive(Component, Default)]
pub(crate) struct Seat {
    /// Its record.
    slot: Option<u32>,
    /// The material, and whether that is for 3D.
    material: Option<(AssetId<FlipbookMaterial>, bool)>,
    quad: Option<AssetId<Mesh>>,
}

#[derive(Resource, Default)]
pub(crate) struct Slots {
    count: u32,
    free: Vec<u32>,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Slots>().add_observer(
        |event: On<Remove<FlipbookPlayer>>,
         mut seats: Query<&mut Seat>,
         mut slots: ResMut<Slots>,
         mut commands: Commands| {
            slots.free.extend(
                seats
                    .get_mut(event.entity)
                    .ok()
                    .and_then(|mut seat| std::mem::take(&mut *seat).slot),
            );
            material::detach(&mut commands.entity(event.entity));
        },
    );
}

type Parts = (
    Entity,
    &'static mut FlipbookPlayer,
    &'static mut Seat,
    Option<&'static Quad3d>,
    Option<&'static Mesh2d>,
    Has<Mesh3d>,
);
type Touched = Or<(Changed<FlipbookPlayer>, Changed<Quad3d>, Added<Mesh3d>)>;

#[derive(SystemParam)]
pub(crate) struct Stagehand<'w, 's> {
    library: ResMut<'w, Library>,
    slots: ResMut<'w, Slots>,
    meshes: ResMut<'w, Assets<Mesh>>,
    time: Res<'w, Time<Virtual>>,
    herald: Herald<'w, 's>,
    commands: Commands<'w, 's>,
}

pub(crate) fn update(
    mut players: ParamSet<(Query<&mut FlipbookPlayer>, Query<Parts, Touched>)>,
    mut hand: Stagehand,
) {
    if !hand.library.fresh.is_empty() {
        let mut all = players.p0();
        all.iter_mut()
            .filter(|it| hand.library.fresh.contains(&it.flipbook.id()))
            .for_each(|mut it| it.set_changed());
    }
    let now = crate::now(&hand.time);
    for (entity, mut player, mut seat, quad, flat_mesh, has_3d_mesh) in &mut players.p1() {
        let Library { entries, records, .. } = &mut *hand.library;
        let Some(entry) = entries.get_mut(&player.flipbook.id()) else { continue };
        let (progress, fault) = player.bypass_change_detection().advance(&entry.flipbook, now);
        fault.into_iter().for_each(|error| hand.herald.tell(entity, Happening::Failed(error)));

        let mut entity = hand.commands.entity(entity);
        let slot = *seat.slot.get_or_insert_with(|| {
            let Slots { count, free } = &mut *hand.slots;
            let slot = free.pop().unwrap_or_else(|| std::mem::replace(count, *count + 1));
            entity.try_insert(MeshTag::new(slot));
            slot
        });
        records.set(slot as usize, Record::new(&entry.flipbook, &progress, player.tint));

        let is_3d = has_3d_mesh || quad.is_some();
        if quad.is_some() || !is_3d && flat_mesh.is_none_or(|mesh| Some(mesh.id()) == seat.quad) {
            let mesh = entry.quad(quad.map(|quad| quad.height), &mut hand.meshes);
            if seat.quad.replace(mesh.id()) != Some(mesh.id()) {
                material::attach_mesh(&mut entity, mesh, is_3d);
            }
        }
        let wanted = (entry.material.id(), is_3d);
        let earlier = seat.material.replace(wanted);
        if earlier != Some(wanted) {
            if earlier.is_some_and(|(_, was_3d)| was_3d != is_3d) {
                material::detach(entity.try_remove::<Mesh2d>());
            }
            material::attach(&mut entity, entry.material.clone(), is_3d);
        }
    }
}
