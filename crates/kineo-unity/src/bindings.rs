//! The values that a shader gets: its defaults, the material's over them, and the caller's on top.

use std::collections::{BTreeSet, HashMap};

use kineo_core::{Color, ColorSpace, Error, Result};

use crate::assets::{Reference, Saved};
use crate::shaderlab::{Declared, Property};

const PLAIN_TRANSFORM: [f64; 4] = [1.0, 1.0, 0.0, 0.0];

/// A texture property.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub name: String,
    pub image: Reference,
    /// What Unity binds if there is no image.
    pub stand_in: [f64; 4],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bindings {
    /// As the shader sees them. A float is in all four components.
    pub numbers: HashMap<String, [f64; 4]>,
    pub slots: Vec<Slot>,
    pub keywords: Vec<String>,
}

impl Bindings {
    /// With no material, toggles set their keywords by their defaults, as in a new one.
    pub(crate) fn new(
        properties: &[Property],
        material: Option<&Saved>,
        changes: &[(String, String)],
        space: ColorSpace,
    ) -> Result<Self> {
        let blank = Saved::default();
        let saved = material.unwrap_or(&blank);
        let mut bindings = Self::default();
        properties.iter().for_each(|property| bindings.bind(property, saved));
        let mut changed = BTreeSet::new();
        for (target, text) in changes {
            let name = bindings.change(properties, target, text);
            changed.insert(name.map_err(|error| error.within("set"))?);
        }
        bindings.keywords.clone_from(&saved.keywords);
        for property in properties {
            let Some(value) = bindings.numbers.get_mut(&property.name) else { continue };
            if material.is_none() || changed.contains(property.name.as_str()) {
                for (keyword, is_on) in property.keywords(value[0]) {
                    bindings.keywords.retain(|known| *known != keyword);
                    bindings.keywords.extend(is_on.then_some(keyword));
                }
            }
            let encoded = match property.declared {
                Declared::Color(_) if !property.has("hdr") => 3,
                Declared::Float(_) if property.has("gamma") => 4,
                _ if property.has("gamma") => 3,
                _ => 0,
            };
            value[..encoded].iter_mut().for_each(|it| *it = space.decode(*it as f32).into());
        }
        Ok(bindings)
    }

    /// The declared type picks the material's list: the name may be stale in another.
    fn bind(&mut self, property: &Property, saved: &Saved) {
        let mut name = property.name.clone();
        let value = match &property.declared {
            Declared::Float(default) => [*saved.floats.get(&name).unwrap_or(default); 4],
            Declared::Integer(default) => [*saved.integers.get(&name).unwrap_or(default); 4],
            Declared::Color(default) | Declared::Vector(default) => {
                *saved.colors.get(&name).unwrap_or(default)
            }
            Declared::Texture(plain) => {
                let texture = saved.textures.get(&name);
                let image = texture.map(|it| it.image.clone()).unwrap_or_default();
                self.slots.push(Slot { name: name.clone(), image, stand_in: plain_color(plain) });
                name += "_ST";
                texture.map_or(PLAIN_TRANSFORM, |it| it.transform)
            }
            Declared::Other => return,
        };
        self.numbers.insert(name, value);
    }

    /// Sets `target`, which is a name or one component such as `_Grid.x`. Returns the name.
    fn change<'a>(
        &mut self,
        properties: &[Property],
        target: &'a str,
        text: &str,
    ) -> Result<&'a str> {
        let (name, component) =
            target.split_once('.').map_or((target, None), |(a, b)| (a, Some(b)));
        let declared = properties.iter().find(|it| it.name == name).map(|it| &it.declared);
        let Some(value) = self.numbers.get_mut(name) else {
            let names: BTreeSet<&str> = self.numbers.keys().map(String::as_str).collect();
            let names = Vec::from_iter(names).join(", ");
            return Err(Error::new(match declared {
                Some(_) => format!("`{name}` is a texture; give the image with --sheet"),
                None => format!("the shader has no property `{name}`; it has {names}"),
            }));
        };
        let is_single = matches!(declared, Some(Declared::Float(_) | Declared::Integer(_)));
        let is_color = matches!(declared, Some(Declared::Color(_)));
        let number = |text: &str| text.trim().parse::<f32>().ok().filter(|it| it.is_finite());
        let numbers: Option<Vec<f64>> = match text.parse::<Color>() {
            Ok(color) if is_color && number(text).is_none() => {
                Some(color.0.map(f64::from).to_vec())
            }
            _ => text
                .trim_matches(['(', ')'])
                .split(',')
                .map(|it| number(it).map(f64::from))
                .collect(),
        };
        let index = |letter: &str| ["xyzw", "rgba"].iter().find_map(|all| all.find(letter));
        let component = component.map(|it| index(it).filter(|_| it.len() == 1 && !is_single));
        match (numbers.as_deref(), component) {
            (_, Some(None)) => return Err(Error::new(format!("there is no component `{target}`"))),
            (Some(&[number]), Some(Some(index))) => value[index] = number,
            (Some(&[number]), None) if is_single => *value = [number; 4],
            (Some(list @ [_, _, ..]), None) if !is_single && list.len() <= 4 => {
                value[..list.len()].copy_from_slice(list);
            }
            _ => {
                let wanted = match component {
                    None if is_color => "a colour, such as '#ff8000' or 1,0.5,0,1",
                    None if !is_single => "two to four numbers, such as 4,4,1,0",
                    _ => "one number",
                };
                return Err(Error::new(format!("{text:?} doesn't suit `{target}`; give {wanted}")));
            }
        }
        Ok(name)
    }
}

fn plain_color(name: &str) -> [f64; 4] {
    match name {
        "white" => [1.0; 4],
        "black" => [0.0; 4],
        "red" => [1.0, 0.0, 0.0, 0.0],
        "bump" => [0.5, 0.5, 1.0, 0.5],
        _ => [0.5; 4],
    }
}
