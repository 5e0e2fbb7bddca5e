//! Markers, loops and ends, for the entities that ask for them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use kineo_core::{Clip, Time as Ticks};

use crate::FlipbookPlayer;
use crate::library::Library;

/// Asks for this entity's [`FlipbookEvent`]s.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct FlipbookEvents;

/// Something that a clip did. Observe it, or read it as a message.
///
/// A long frame brings all that it spans, in order.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq, Eq)]
pub struct FlipbookEvent {
    /// The player or batch.
    pub entity: Entity,
    /// What happened.
    pub happening: Happening,
}

/// The kinds of [`FlipbookEvent`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    /// A frame with this marker began.
    Marker(String),
    /// A cycle ended and another began.
    Looped,
    /// The last frame has had its time.
    Ended,
    /// A clip or a speed can't be played. It is sent whether or not it was asked for, and logged.
    Failed(kineo_core::Error),
}

#[derive(SystemParam)]
pub(crate) struct Herald<'w, 's> {
    messages: MessageWriter<'w, FlipbookEvent>,
    commands: Commands<'w, 's>,
}

impl Herald<'_, '_> {
    pub(crate) fn tell(&mut self, entity: Entity, happening: Happening) {
        if let Happening::Failed(error) = &happening {
            error!("the flipbook of {entity}: {error}");
        }
        let event = FlipbookEvent { entity, happening };
        self.messages.write(event.clone());
        self.commands.trigger(event);
    }
}

pub(crate) fn send(
    mut players: Query<(Entity, &mut FlipbookPlayer, Ref<FlipbookEvents>)>,
    library: Res<Library>,
    time: Res<Time<Virtual>>,
    mut herald: Herald,
) {
    let now = crate::now(&time);
    for (entity, mut player, asked) in &mut players {
        let Some(running) = &mut player.bypass_change_detection().running else { continue };
        let entry = library.entries.get(&running.flipbook);
        let Some(clip) = entry.and_then(|entry| entry.flipbook.clips().get(running.progress.clip))
        else {
            continue;
        };
        if asked.is_added() {
            // It hears from this frame on, and not all that it has missed.
            running.heard = running.heard.max(running.progress.age_at(now - time.delta().into()));
        }
        let until = (running.progress.age_at(now) + Ticks::from_ticks(1)).max(running.heard);
        let ages = std::mem::replace(&mut running.heard, until)..until;
        happenings(clip, ages, |happening| herald.tell(entity, happening));
    }
}

fn happenings(clip: &Clip, ages: std::ops::Range<Ticks>, mut tell: impl FnMut(Happening)) {
    let (length, mut from) = (clip.keys().len() as u64, ages.start);
    let cycles = clip.step_at(ages.start) / length..=clip.step_at(ages.end) / length;
    // A ping-pong's last step is the start of a cycle that never plays.
    let begins = |cycle: &u64| {
        *cycle > 0
            && clip.steps().is_none_or(|steps| cycle * length + u64::from(length > 1) < steps)
    };
    let seams = cycles.filter(begins).map(|cycle| clip.time_of_step(cycle * length));
    for seam in seams.filter(|seam| ages.contains(seam)) {
        clip.markers_in(from..seam).for_each(|name| tell(Happening::Marker(name.to_owned())));
        tell(Happening::Looped);
        from = seam;
    }
    clip.markers_in(from..ages.end).for_each(|name| tell(Happening::Marker(name.to_owned())));
    if clip.end().is_some_and(|end| ages.contains(&end)) {
        tell(Happening::Ended);
    }
}
