//! The keys of a scene file.

use std::collections::HashMap;
use std::path::PathBuf;

use toml::de::{DeTable, DeValue};

use super::FlipbookSpec;
use super::table::{self, Keys, keys, required};
use super::value::{self, Value};
use crate::error::ensure;
use crate::{
    Billboard, Camera, Color, ColorSpace, Error, Flipbook, FlipbookId, Fog, FogMode, Projection,
    Result, Scene, Size, Sprite, Time, View, choice,
};

/// A scene as its file states it.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneSpec {
    /// The size, background, colour space, fog and camera.
    pub view: View,
    /// How long a recording lasts, if the file says.
    pub duration: Option<Time>,
    /// The flipbooks by name. A sprite's [`FlipbookId`] is an index here.
    pub flipbooks: Vec<(String, SceneFlipbook)>,
    /// The sprites, in the file's order.
    pub sprites: Vec<Sprite>,
}

/// A `[flipbooks.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneFlipbook {
    /// An input to open, relative to the scene file.
    pub file: Option<PathBuf>,
    /// The table's own keys, which overlay those of `file`.
    pub keys: FlipbookSpec,
}

impl SceneSpec {
    /// The size of a scene that states none.
    pub const DEFAULT_SIZE: Size = Size::new(1280, 720);

    /// The scene, given a flipbook for each of [`SceneSpec::flipbooks`].
    /// [`locate`](super::locate) gives an error its line.
    pub fn build(self, flipbooks: impl IntoIterator<Item = Flipbook>) -> Result<Scene> {
        let mut scene = Scene::new(self.view)?;
        for flipbook in flipbooks {
            scene.add_flipbook(flipbook);
        }
        for (index, sprite) in self.sprites.into_iter().enumerate() {
            scene.add(sprite).map_err(|error| error.within(index).within("sprites"))?;
        }
        Ok(scene)
    }

    pub(super) fn read(table: &DeTable) -> Result<Self> {
        let Top { picture, camera, fog, flipbooks } = table::read_keys(table)?;
        let is_usable = picture.duration.is_none_or(|duration| duration > Time::ZERO);
        ensure!(is_usable, "duration", "it must be more than 0 seconds");
        let sprites = table.get("sprites").map(|list| read_sprites(list.get_ref(), &flipbooks));
        let sprites = sprites.transpose().map_err(|error| error.within("sprites"))?;

        let default = View::new(picture.size.unwrap_or(Self::DEFAULT_SIZE), camera);
        let view = View {
            background: picture.background.unwrap_or(default.background),
            color_space: picture.color_space.unwrap_or(default.color_space),
            fog,
            ..default
        };
        let (duration, sprites) = (picture.duration, sprites.unwrap_or_default());
        Ok(Self { view, duration, flipbooks, sprites })
    }
}

/// The top level, but for the sprites, which are read once the flipbooks' names are known.
#[derive(Default)]
struct Top {
    picture: PictureKeys,
    camera: Camera,
    fog: Option<Fog>,
    flipbooks: Vec<(String, SceneFlipbook)>,
}

impl Keys for Top {
    fn names() -> Vec<&'static str> {
        [PictureKeys::names(), vec!["version", "camera", "fog", "flipbooks", "sprites"]].concat()
    }

    fn read_key(&mut self, key: &str, value: &DeValue) -> Result<bool> {
        match key {
            "camera" => self.camera = table::read_table::<CameraKeys>(value)?.camera()?,
            "fog" => self.fog = Some(table::read_table::<FogKeys>(value)?.fog()?),
            "flipbooks" => self.flipbooks = table::read_named(value)?,
            "sprites" => {}
            _ => return self.picture.read_key(key, value),
        }
        Ok(true)
    }
}

impl Keys for SceneFlipbook {
    fn names() -> Vec<&'static str> {
        [FlipbookSpec::names(), vec!["file"]].concat()
    }

    fn read_key(&mut self, key: &str, value: &DeValue) -> Result<bool> {
        if key != "file" {
            return self.keys.read_key(key, value);
        }
        self.file = Some(Value::read(value)?);
        Ok(true)
    }
}

keys! {
    PictureKeys {
        size: Size,
        background: Color,
        color_space: ColorSpace,
        duration: Time,
    }
}

keys! {
    CameraKeys {
        position: [f32; 3],
        look_at: [f32; 3],
        up: [f32; 3],
        fov: f32,
        height: f32,
        near: f32,
        far: f32,
    }
}

impl CameraKeys {
    fn camera(self) -> Result<Camera> {
        let default = Camera::default();
        let projection = match (self.fov, self.height) {
            (None, None) => default.projection,
            (Some(fov), None) => Projection::Perspective { fov },
            (None, Some(height)) => Projection::Orthographic { height },
            _ => return Err(Error::at("height", "`fov` is given too; keep one of them")),
        };
        Ok(Camera {
            position: self.position.unwrap_or(default.position),
            look_at: self.look_at.unwrap_or(default.look_at),
            up: self.up.unwrap_or(default.up),
            projection,
            near: self.near.unwrap_or(default.near),
            far: self.far.unwrap_or(default.far),
        })
    }
}

keys! {
    FogKeys {
        mode: String,
        color: Color,
        start: f32,
        end: f32,
        density: f32,
    }
}

impl FogKeys {
    fn fog(self) -> Result<Fog> {
        let mode = required(self.mode, "mode", "\"linear\"")?;
        let mode = choice::position(&mode, &["linear", "exp", "exp2"]);
        let density = required(self.density, "density", "0.1");
        let mode = match mode.map_err(|error| error.within("mode"))? {
            0 => FogMode::Linear {
                start: required(self.start, "start", "0")?,
                end: required(self.end, "end", "20")?,
            },
            1 => FogMode::Exp { density: density? },
            _ => FogMode::Exp2 { density: density? },
        };
        Ok(Fog { mode, color: required(self.color, "color", "\"#808080\"")? })
    }
}

keys! {
    SpriteKeys {
        flipbook: String,
        position: [f32; 3],
        size: [f32; 2],
        rotation: [f32; 3],
        clip: String,
        tint: Color,
        delay: Time,
        speed: f64,
        billboard: Billboard,
    }
}

impl SpriteKeys {
    fn sprite(self, ids: &HashMap<&str, u32>) -> Result<Sprite> {
        let name = required(self.flipbook, "flipbook", "\"fire\"")?;
        let id = *ids.get(name.as_str()).ok_or_else(|| {
            let advice = match table::nearest(&name, ids.keys().copied()) {
                "" => "add one".to_owned(),
                nearest => format!("the nearest name is {nearest:?}"),
            };
            Error::at("flipbook", format!("there is no [flipbooks.{name}]; {advice}"))
        })?;
        let position = required(self.position, "position", "[0, 0, 0]")?;
        let default = Sprite::new(FlipbookId(id), position, required(self.size, "size", "[1, 1]")?);
        Ok(Sprite {
            clip: self.clip.map(Box::from),
            rotation: self.rotation.unwrap_or(default.rotation),
            tint: self.tint.unwrap_or(default.tint),
            delay: self.delay.unwrap_or(default.delay),
            speed: self.speed.unwrap_or(default.speed),
            billboard: self.billboard.unwrap_or(default.billboard),
            ..default
        })
    }
}

pub(super) fn read_sprites(
    list: &DeValue,
    flipbooks: &[(String, SceneFlipbook)],
) -> Result<Vec<Sprite>> {
    let ids = flipbooks.iter().map(|(name, _)| name.as_str()).zip(0..).collect();
    let advice = "each sprite a [[sprites]] heading, with double brackets";
    let list = list.as_array().ok_or_else(|| value::expected(advice, list))?;
    let sprites = list.iter().enumerate().map(|(index, sprite)| {
        let keys = table::read_table::<SpriteKeys>(sprite.get_ref());
        keys.and_then(|keys| keys.sprite(&ids)).map_err(|error| error.within(index))
    });
    sprites.collect()
}
