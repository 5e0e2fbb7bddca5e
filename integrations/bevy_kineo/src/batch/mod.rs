//! Very many sprites on one entity, in one draw.

mod drawing;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bytemuck::Zeroable;
use kineo_core::{Billboard, Error, Time as Ticks};

use crate::Flipbook;
use crate::mirror::Mirror;
use crate::record::{Progress, Record};
pub(crate) use drawing::{sort, update};

/// One sprite of a [`FlipbookBatch`], in the batch's own space.
#[derive(Clone, Debug)]
pub struct BatchSprite {
    /// Where the flipbook's pivot is.
    pub position: Vec3,
    /// Its width and height. A negative one mirrors it.
    pub size: Vec2,
    /// Its turn, before any billboard's.
    pub rotation: Quat,
    /// Whether it turns toward the camera.
    pub billboard: Billboard,
    /// Multiplies the flipbook's own tint.
    pub tint: Color,
    /// The clip that it plays; by default the main one.
    pub clip: Option<Arc<str>>,
    /// The second of the clip at which it starts. Below 0 is a delay.
    pub age: f32,
    /// Multiplies the clip's rate.
    pub speed: f32,
    /// Whether it is removed when its clip ends.
    pub expires: bool,
}

impl BatchSprite {
    /// A sprite that plays the main clip from its beginning.
    pub fn new(position: Vec3, size: Vec2) -> Self {
        let (rotation, billboard, tint) = (Quat::IDENTITY, Billboard::None, Color::WHITE);
        Self {
            position,
            size,
            rotation,
            billboard,
            tint,
            clip: None,
            age: 0.0,
            speed: 1.0,
            expires: false,
        }
    }
}

/// A sprite of one batch. It names no other once that sprite has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpriteId {
    slot: u32,
    generation: u32,
}

#[derive(Debug, Default)]
struct Slot {
    sprite: Option<BatchSprite>,
    generation: u32,
    /// When it was first drawn.
    since: Option<Ticks>,
    /// When it is to be removed.
    ending: Option<Ticks>,
}

/// Sprites of one flipbook. Adding, changing or removing one uploads that one alone.
///
/// They are drawn back to front for the first active camera of the batch's kind. That sort is
/// done again only when the camera or the sprites change, and never for an additive flipbook.
#[derive(Component, Debug)]
#[require(Transform, Visibility, NoFrustumCulling)]
pub struct FlipbookBatch {
    flipbook: Handle<Flipbook>,
    is_3d: bool,
    slots: Vec<Slot>,
    free: Vec<u32>,
    changed: Vec<u32>,
    endings: BinaryHeap<Reverse<(Ticks, SpriteId)>>,
    records: Mirror<Record>,
    schedule: Mirror<u32>,
    needs_sorting: bool,
    /// The camera's position or direction that the order is for.
    sorted_for: Option<Vec3>,
}

impl FlipbookBatch {
    /// An empty batch for 2D cameras.
    pub fn new_2d(flipbook: Handle<Flipbook>) -> Self {
        Self {
            flipbook,
            is_3d: false,
            slots: Vec::new(),
            free: Vec::new(),
            changed: Vec::new(),
            endings: default(),
            records: default(),
            schedule: default(),
            needs_sorting: false,
            sorted_for: None,
        }
    }

    /// An empty batch for 3D cameras.
    pub fn new_3d(flipbook: Handle<Flipbook>) -> Self {
        Self { is_3d: true, ..Self::new_2d(flipbook) }
    }

    /// Adds a sprite, whose clip starts in this frame or once the flipbook has loaded.
    pub fn add(&mut self, sprite: BatchSprite) -> SpriteId {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].sprite = Some(sprite);
        self.changed.push(slot);
        SpriteId { slot, generation: self.slots[slot as usize].generation }
    }

    /// A sprite, unless it has gone.
    pub fn get(&self, id: SpriteId) -> Option<&BatchSprite> {
        self.slots
            .get(id.slot as usize)
            .filter(|slot| slot.generation == id.generation)?
            .sprite
            .as_ref()
    }

    /// A sprite to change. Its `age` and `speed` still count from when it was added.
    pub fn get_mut(&mut self, id: SpriteId) -> Option<&mut BatchSprite> {
        self.get(id)?;
        self.changed.push(id.slot);
        self.slots[id.slot as usize].sprite.as_mut()
    }

    /// Removes a sprite, unless it has gone.
    pub fn remove(&mut self, id: SpriteId) -> Option<BatchSprite> {
        self.get_mut(id)?;
        self.free.push(id.slot);
        let emptied = Slot { generation: id.generation.wrapping_add(1), ..default() };
        std::mem::replace(&mut self.slots[id.slot as usize], emptied).sprite
    }

    /// How many sprites there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The progress of the sprite in a slot, and when it is to be removed.
    fn progress(
        &mut self,
        index: u32,
        flipbook: &kineo_core::Flipbook,
        now: Ticks,
    ) -> Option<(Progress, Option<Ticks>, Option<Error>)> {
        let Slot { sprite: Some(sprite), since, .. } = &mut self.slots[index as usize] else {
            return None;
        };
        let anchor =
            (*since.get_or_insert(now), Ticks::from_seconds(sprite.age.into()).unwrap_or_default());
        let (progress, fault) =
            Progress::new(flipbook, sprite.clip.as_deref(), anchor, sprite.speed.into());
        let end = flipbook.clips()[progress.clip]
            .end()
            .filter(|_| sprite.expires && progress.speed > 0.0);
        Some((progress, end.map(|end| progress.time_of(end)), fault))
    }

    /// Brings the records up to date, and returns the first fault in a sprite.
    fn write_records(&mut self, flipbook: &kineo_core::Flipbook, now: Ticks) -> Option<Error> {
        while let Some(&Reverse((end, id))) = self.endings.peek().filter(|next| next.0.0 <= now) {
            self.endings.pop();
            // The sprite may have been changed since.
            if self.slots[id.slot as usize].ending == Some(end) {
                self.remove(id);
            }
        }
        self.records.reserve(self.slots.len());
        let mut first_fault = None;
        for index in std::mem::take(&mut self.changed) {
            let mut record = Record::zeroed();
            if let Some((progress, end, fault)) = self.progress(index, flipbook, now)
                && let Slot { sprite: Some(sprite), generation, ending, .. } =
                    &mut self.slots[index as usize]
            {
                record = Record::new(flipbook, &progress, sprite.tint);
                if std::mem::replace(ending, end) != end {
                    self.endings.extend(end.map(|end| {
                        Reverse((end, SpriteId { slot: index, generation: *generation }))
                    }));
                }
                (record.position, record.billboard) =
                    (sprite.position.into(), sprite.billboard as u32);
                record.right = (sprite.rotation * Vec3::X * sprite.size.x).into();
                record.up = (sprite.rotation * Vec3::Y * sprite.size.y).into();
                first_fault = first_fault.or(fault);
                self.sorted_for = None;
            }
            self.records.set(index as usize, record);
        }
        first_fault
    }
}
