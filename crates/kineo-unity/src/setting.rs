//! A material's properties, as an inspector lists them.

use crate::bindings::Bindings;
use crate::shaderlab::{Declared, Property};

/// What a property holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingKind {
    /// One number.
    Number,
    /// Four, which for a texture's `_ST` are its tiling and offset.
    Vector,
    /// A colour in sRGB.
    Color,
}

/// A property that [`Request::properties`](crate::Request::properties) can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its name in the shader.
    pub name: String,
    /// What it holds.
    pub kind: SettingKind,
    /// As it is written. A number is in all four.
    pub value: [f32; 4],
}

impl Setting {
    /// Those that Unity's inspector shows, in the shader's order.
    pub(crate) fn all(properties: &[Property], written: &Bindings) -> Vec<Self> {
        let shown = properties.iter().filter(|property| !property.has("hideininspector"));
        let settings = shown.filter_map(|property| {
            let (kind, suffix) = match property.declared {
                Declared::Float(_) | Declared::Integer(_) => (SettingKind::Number, ""),
                Declared::Color(_) => (SettingKind::Color, ""),
                Declared::Texture(_) if property.has("noscaleoffset") => return None,
                Declared::Texture(_) => (SettingKind::Vector, "_ST"),
                Declared::Vector(_) | Declared::Other => (SettingKind::Vector, ""),
            };
            let name = format!("{}{suffix}", property.name);
            Some(Self { value: written.numbers.get(&name)?.map(|it| it as f32), name, kind })
        });
        settings.collect()
    }
}
