//! The value of one key, read from TOML and written back.
//!
//! Any value may also be a string, with commas between a list's items. That is how flags arrive.

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlKey, ToTomlValue};

use crate::{
    Alpha, Billboard, Blend, Color, ColorSpace, Error, Filter, Grid, Interpolation, Rate, Repeat,
    Result, Size, Time, Wrap,
};

/// What a key can hold.
pub(super) trait Value: Sized {
    fn read(value: &DeValue) -> Result<Self>;

    /// TOML that [`Value::read`] turns back into this value.
    fn to_toml(&self) -> String;
}

pub(super) fn expected(what: &str, value: &DeValue) -> Error {
    let found = match value {
        DeValue::String(text) => format!("{text:?}"),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Array(items) => format!("a list of {}", items.len()),
        DeValue::Table(_) => "a table".to_owned(),
        DeValue::Datetime(_) => "a date".to_owned(),
    };
    Error::new(format!("{found} doesn't fit here; give {what}"))
}

pub(super) fn table<'a>(value: &'a DeValue) -> Result<&'a DeTable<'a>> {
    value.as_table().ok_or_else(|| expected("a table of keys", value))
}

pub(super) fn text<'a>(value: &'a DeValue) -> Result<&'a str> {
    value.as_str().ok_or_else(|| expected("text in quotes", value))
}

/// Reads each item of a list. A lone value is a list of one.
pub(super) fn items<T>(
    value: &DeValue,
    mut read: impl FnMut(&DeValue) -> Result<T>,
) -> Result<Vec<T>> {
    match value {
        DeValue::Array(items) => items.iter().map(|item| read(item.get_ref())).collect(),
        DeValue::String(list) => {
            let items = list.split(',').map(|item| item.trim_matches([' ', '[', ']', '"', '\'']));
            items.map(|item| read(&DeValue::String(item.into()))).collect()
        }
        lone => Ok(vec![read(lone)?]),
    }
}

pub(super) fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

impl Value for f64 {
    fn read(value: &DeValue) -> Result<Self> {
        let number = match value {
            DeValue::Integer(whole) => {
                i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(number) => number.as_str().parse().ok(),
            DeValue::String(text) => text.trim().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| expected("a number", value))
    }

    fn to_toml(&self) -> String {
        self.to_string()
    }
}

impl Value for f32 {
    fn read(value: &DeValue) -> Result<Self> {
        f64::read(value).map(|number| number as f32)
    }

    fn to_toml(&self) -> String {
        self.to_toml_value()
    }
}

impl Value for u32 {
    fn read(value: &DeValue) -> Result<Self> {
        let whole = f64::read(value).ok().filter(|&number| f64::from(number as u32) == number);
        whole.map(|whole| whole as u32).ok_or_else(|| expected("a whole number from 0", value))
    }

    fn to_toml(&self) -> String {
        self.to_string()
    }
}

impl Value for bool {
    fn read(value: &DeValue) -> Result<Self> {
        let spelled = || value.as_str()?.trim().to_lowercase().parse().ok();
        value.as_bool().or_else(spelled).ok_or_else(|| expected("true or false", value))
    }

    fn to_toml(&self) -> String {
        self.to_string()
    }
}

impl Value for String {
    fn read(value: &DeValue) -> Result<Self> {
        text(value).map(str::to_owned)
    }

    fn to_toml(&self) -> String {
        self.to_toml_value()
    }
}

impl Value for PathBuf {
    fn read(value: &DeValue) -> Result<Self> {
        Ok(text(value)?.replace('\\', "/").into())
    }

    fn to_toml(&self) -> String {
        self.to_string_lossy().replace('\\', "/").to_toml_value()
    }
}

impl<T: Value> Value for Vec<T> {
    fn read(value: &DeValue) -> Result<Self> {
        items(value, T::read)
    }

    fn to_toml(&self) -> String {
        list(self.iter().map(T::to_toml))
    }
}

impl<T: Value + Copy, const N: usize> Value for [T; N] {
    /// One number stands for both of a pair.
    fn read(value: &DeValue) -> Result<Self> {
        match items(value, T::read)?[..] {
            [both] if N == 2 && !value.is_array() => Ok([both; N]),
            ref all => all.try_into().map_err(|_| expected(&format!("{N} numbers"), value)),
        }
    }

    fn to_toml(&self) -> String {
        list(self.iter().map(T::to_toml))
    }
}

impl<T: Value> Value for BTreeMap<String, T> {
    fn read(value: &DeValue) -> Result<Self> {
        let entries = table(value)?.iter().map(|(name, value)| {
            let value = T::read(value.get_ref()).map_err(|error| error.within(name))?;
            Ok((name.to_string(), value))
        });
        entries.collect()
    }

    fn to_toml(&self) -> String {
        let entry =
            |(name, value): (&String, &T)| format!("{} = {}", name.to_toml_key(), value.to_toml());
        format!("{{ {} }}", self.iter().map(entry).collect::<Vec<_>>().join(", "))
    }
}

impl Value for Color {
    fn read(value: &DeValue) -> Result<Self> {
        if let Some(word) = value.as_str().filter(|text| !text.contains(',')) {
            return word.parse();
        }
        match items(value, f32::read)?[..] {
            [red, green, blue] => Ok(Self([red, green, blue, 1.0])),
            [red, green, blue, alpha] => Ok(Self([red, green, blue, alpha])),
            _ => Err(expected("\"#rrggbb\", or 3 or 4 numbers from 0 to 1", value)),
        }
    }

    fn to_toml(&self) -> String {
        let is_exact = Self::from_bytes(self.to_bytes()) == *self;
        if is_exact { self.to_string().to_toml() } else { self.0.to_toml() }
    }
}

impl Value for Rate {
    fn read(value: &DeValue) -> Result<Self> {
        value.as_str().map_or_else(|| Self::from_f64(f64::read(value)?), str::parse)
    }

    fn to_toml(&self) -> String {
        let text = self.to_string();
        if text.contains('/') { text.to_toml() } else { text }
    }
}

impl Value for Time {
    fn read(value: &DeValue) -> Result<Self> {
        value.as_str().map_or_else(|| Self::from_seconds(f64::read(value)?), str::parse)
    }

    fn to_toml(&self) -> String {
        self.seconds().to_toml()
    }
}

/// Values that are written `"8x4"`, or else `[8, 4]`.
macro_rules! pairs {
    ($($name:ty),+) => {$(
        impl Value for $name {
            fn read(value: &DeValue) -> Result<Self> {
                match value {
                    DeValue::String(text) => text.parse(),
                    DeValue::Array(_) => {
                        let [across, down] = <[u32; 2]>::read(value)?;
                        format!("{across}x{down}").parse()
                    }
                    _ => Err(expected("two numbers in quotes, across by down, as in \"8x4\"", value)),
                }
            }

            fn to_toml(&self) -> String {
                self.to_string().to_toml()
            }
        }
    )+};
}
pairs!(Grid, Size);

/// Values that are one of a few words.
macro_rules! words {
    ($($name:ty),+) => {$(
        impl Value for $name {
            fn read(value: &DeValue) -> Result<Self> {
                let choices = || expected(&format!("one of {}", Self::WORDS.join(", ")), value);
                value.as_str().ok_or_else(choices)?.parse()
            }

            fn to_toml(&self) -> String {
                self.to_string().to_toml()
            }
        }
    )+};
}
words!(Alpha, Billboard, Blend, ColorSpace, Filter, Interpolation, Repeat, Wrap);
