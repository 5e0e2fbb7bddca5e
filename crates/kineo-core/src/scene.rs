//! Sprites before a camera, and what draws them.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::draw::Instance;
use crate::error::ensure;
use crate::{Camera, Color, ColorSpace, Error, Flipbook, Fog, Image, Result, Size, Sprite, Time};

/// Draws scenes into pictures.
pub trait Renderer {
    /// The picture of `scene` at `time`, in sRGB with straight alpha.
    ///
    /// An error is a limit of the device: the scene itself is always valid.
    fn render(&mut self, scene: &Scene, time: Time) -> Result<Image>;

    /// Hands back a picture that is no longer needed, so that a later one may use its memory.
    fn recycle(&mut self, _picture: Image) {}
}

/// All of a scene but its sprites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The picture's size in pixels.
    pub size: Size,
    /// What lies behind the sprites.
    pub background: Color,
    /// The numbers on which colours are mixed.
    pub color_space: ColorSpace,
    /// Distance fog.
    pub fog: Option<Fog>,
    /// The point of view.
    pub camera: Camera,
}

impl View {
    /// A transparent picture of `size`, in gamma space with no fog, seen by `camera`.
    pub fn new(size: Size, camera: Camera) -> Self {
        let (background, color_space) = (Color::TRANSPARENT, ColorSpace::Gamma);
        Self { size, background, color_space, fog: None, camera }
    }

    /// [`View::new`] with an orthographic camera, so that a unit is a pixel and 0 is the centre.
    pub fn flat(size: Size) -> Self {
        Self::new(size, Camera::orthographic(size.height as f32))
    }

    fn check(&self) -> Result<()> {
        self.size.checked().map_err(|error| error.within("size"))?;
        self.background.check("background", 1.0)?;
        self.camera.check().map_err(|error| error.within("camera"))?;
        self.fog.iter().try_for_each(Fog::check).map_err(|error| error.within("fog"))
    }
}

/// A flipbook of one scene: its index in [`Scene::flipbooks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FlipbookId(pub u32);

/// Flipbooks placed before a camera. It is always valid: a change that isn't is refused whole.
#[derive(Clone, Debug)]
pub struct Scene {
    view: View,
    flipbooks: Vec<Flipbook>,
    sprites: Vec<Sprite>,
    /// One for each sprite.
    instances: Vec<Instance>,
    flipbooks_revision: u64,
    instances_revision: u64,
}

impl Scene {
    /// The most sprites in a scene.
    pub const MAX_SPRITES: usize = 1 << 24;

    /// A scene with no sprites.
    pub fn new(view: View) -> Result<Self> {
        view.check()?;
        Ok(Self {
            view,
            flipbooks: Vec::new(),
            sprites: Vec::new(),
            instances: Vec::new(),
            flipbooks_revision: 0,
            instances_revision: 0,
        })
    }

    /// A flipbook played alone: one of its clips, fitted and centred in a picture of `size`.
    pub fn alone(flipbook: Flipbook, clip: Option<&str>, size: Size) -> Result<Self> {
        let (cell, material) = (flipbook.sheet().cell_size(), *flipbook.material());
        let [width, height] = [cell.width as f32, cell.height as f32];
        let scale = (size.width as f32 / width).min(size.height as f32 / height);
        let fitted = [width * scale, height * scale];
        let [x, y] = [0, 1].map(|axis| (material.pivot[axis] - 0.5) * fitted[axis]);

        let mut scene = Self::new(View { color_space: material.color_space, ..View::flat(size) })?;
        let sprite = Sprite::new(scene.add_flipbook(flipbook), [x, y, 0.0], fitted);
        scene.add(Sprite { clip: clip.map(Box::from), ..sprite })?;
        Ok(scene)
    }

    /// The size, background, colour space, fog and camera.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Changes the view. This costs nothing for each sprite, unless the colour space changes.
    pub fn set_view(&mut self, view: View) -> Result<()> {
        view.check()?;
        if view.color_space != self.view.color_space {
            self.instances = instances_of(&self.sprites, &self.flipbooks, view.color_space)?;
            self.instances_revision = new_revision();
        }
        self.view = view;
        Ok(())
    }

    /// The flipbooks that sprites may show.
    pub fn flipbooks(&self) -> &[Flipbook] {
        &self.flipbooks
    }

    /// Adds a flipbook for sprites to show.
    pub fn add_flipbook(&mut self, flipbook: Flipbook) -> FlipbookId {
        self.flipbooks.push(flipbook);
        self.flipbooks_revision = new_revision();
        FlipbookId(self.flipbooks.len() as u32 - 1)
    }

    /// Replaces a flipbook. The new one must have the clips that its sprites name.
    pub fn set_flipbook(&mut self, id: FlipbookId, flipbook: Flipbook) -> Result<()> {
        find(&self.flipbooks, id)?;
        let mut flipbooks = self.flipbooks.clone();
        flipbooks[id.0 as usize] = flipbook;
        self.instances = instances_of(&self.sprites, &flipbooks, self.view.color_space)?;
        self.flipbooks = flipbooks;
        (self.flipbooks_revision, self.instances_revision) = (new_revision(), new_revision());
        Ok(())
    }

    /// The sprites, in the order given.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }

    /// Adds a sprite, and returns its index in [`Scene::sprites`].
    pub fn add(&mut self, sprite: Sprite) -> Result<usize> {
        let most = Self::MAX_SPRITES;
        ensure!(self.sprites.len() < most, "sprites", "a scene may have at most {most}");
        self.instances.push(instance_of(&sprite, &self.flipbooks, self.view.color_space)?);
        self.sprites.push(sprite);
        self.instances_revision = new_revision();
        Ok(self.sprites.len() - 1)
    }

    /// Replaces the sprite at `index`.
    pub fn set(&mut self, index: usize, sprite: Sprite) -> Result<()> {
        ensure!(index < self.sprites.len(), "sprites", "the scene has no sprite {index}");
        self.instances[index] = instance_of(&sprite, &self.flipbooks, self.view.color_space)?;
        self.sprites[index] = sprite;
        self.instances_revision = new_revision();
        Ok(())
    }

    /// Removes the sprites that `keep` refuses. The others keep their order.
    pub fn retain(&mut self, keep: impl FnMut(&Sprite) -> bool) {
        let kept: Vec<bool> = self.sprites.iter().map(keep).collect();
        let (mut for_sprites, mut for_instances) = (kept.iter(), kept.iter());
        self.sprites.retain(|_| for_sprites.next() == Some(&true));
        self.instances.retain(|_| for_instances.next() == Some(&true));
        self.instances_revision = new_revision();
    }

    /// The latest time at which a sprite ends its first cycle; 0 if none moves.
    pub fn duration(&self) -> Time {
        let moving =
            self.sprites.iter().zip(&self.instances).filter(|(sprite, _)| sprite.speed > 0.0);
        let ends = moving.map(|(sprite, instance)| {
            let clip = instance.clip_in(&self.flipbooks);
            let seconds = f64::from(clip.table().units) / clip.unit_rate().per_second();
            let cycle = Time::from_seconds(seconds / sprite.speed).unwrap_or(Time::MAX);
            sprite.delay.max(Time::ZERO) + cycle
        });
        ends.max().unwrap_or_default()
    }

    /// The sprites as renderers read them.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// A number that is equal, in this or any scene, only while the flipbooks are.
    pub fn flipbooks_revision(&self) -> u64 {
        self.flipbooks_revision
    }

    /// A number that is equal, in this or any scene, only while the instances are.
    pub fn instances_revision(&self) -> u64 {
        self.instances_revision
    }
}

fn find(flipbooks: &[Flipbook], id: FlipbookId) -> Result<&Flipbook> {
    let missing = || Error::at("flipbook", format!("the scene has no flipbook {}", id.0));
    flipbooks.get(id.0 as usize).ok_or_else(missing)
}

fn instance_of(sprite: &Sprite, flipbooks: &[Flipbook], space: ColorSpace) -> Result<Instance> {
    Instance::new(sprite, find(flipbooks, sprite.flipbook)?, space)
}

fn instances_of(
    sprites: &[Sprite],
    flipbooks: &[Flipbook],
    space: ColorSpace,
) -> Result<Vec<Instance>> {
    sprites.iter().map(|sprite| instance_of(sprite, flipbooks, space)).collect()
}

fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
