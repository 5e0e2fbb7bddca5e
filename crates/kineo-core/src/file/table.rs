//! Tables of optional keys, each key declared once for reading, overlaying and writing.

use toml::de::{DeTable, DeValue};

use super::value;
use crate::{Error, Result};

/// Something that is read key by key.
pub(super) trait Keys: Default {
    /// Every key that [`Keys::read_key`] knows.
    fn names() -> Vec<&'static str>;

    /// Takes `value` as that of `key`. Returns false if there is no such key.
    fn read_key(&mut self, key: &str, value: &DeValue) -> Result<bool>;

    /// As [`Keys::read_key`], with errors that name the key, and the nearest one if it is unknown.
    fn read_known_key(&mut self, key: &str, value: &DeValue) -> Result<()> {
        if self.read_key(key, value).map_err(|error| error.within(key))? {
            return Ok(());
        }
        let nearest = nearest(key, Self::names());
        Err(Error::at(key, format!("unknown key; the nearest known key is `{nearest}`")))
    }
}

/// A struct of plain values, as [`keys!`] declares it.
pub(super) trait Table: Keys {
    /// The keys that are set, each with its value as TOML.
    fn entries(&self) -> Vec<(&'static str, String)>;

    /// Takes each key that `top` sets.
    fn cover_with(&mut self, top: &Self);
}

/// Declares a struct with an `Option` for each key.
macro_rules! keys {
    ($(#[$meta:meta])* $vis:vis $name:ident { $($(#[$doc:meta])* $key:ident: $value:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq)]
        $vis struct $name {
            $($(#[$doc])* $vis $key: Option<$value>,)+
        }

        impl $crate::file::table::Keys for $name {
            fn names() -> Vec<&'static str> {
                vec![$(stringify!($key)),+]
            }

            fn read_key(&mut self, key: &str, value: &toml::de::DeValue) -> $crate::Result<bool> {
                match key {
                    $(stringify!($key) => self.$key = Some($crate::file::value::Value::read(value)?),)+
                    _ => return Ok(false),
                }
                Ok(true)
            }
        }

        impl $crate::file::table::Table for $name {
            fn entries(&self) -> Vec<(&'static str, String)> {
                let all = [$((stringify!($key), self.$key.as_ref().map($crate::file::value::Value::to_toml))),+];
                all.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
            }

            fn cover_with(&mut self, top: &Self) {
                $(if top.$key.is_some() {
                    self.$key.clone_from(&top.$key);
                })+
            }
        }
    };
}
pub(super) use keys;

/// The entries of `table` as the file orders them, so that its first fault is the one reported.
fn in_order<'a>(table: &'a DeTable) -> impl Iterator<Item = (&'a str, &'a DeValue<'a>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter().map(|(key, value)| (key.get_ref().as_ref(), value.get_ref()))
}

pub(super) fn read_keys<T: Keys>(table: &DeTable) -> Result<T> {
    let mut keys = T::default();
    in_order(table).try_for_each(|(key, value)| keys.read_known_key(key, value))?;
    Ok(keys)
}

pub(super) fn read_table<T: Keys>(value: &DeValue) -> Result<T> {
    read_keys(value::table(value)?)
}

/// Reads tables whose names are the user's own, such as `[clips.NAME]`.
pub(super) fn read_named<T: Keys>(value: &DeValue) -> Result<Vec<(String, T)>> {
    let named = in_order(value::table(value)?).map(|(name, table)| {
        Ok((name.to_owned(), read_table(table).map_err(|error| error.within(name))?))
    });
    named.collect()
}

/// The value of a key that must be there. `example` shows the user one.
pub(super) fn required<T>(value: Option<T>, key: &str, example: &str) -> Result<T> {
    value.ok_or_else(|| Error::at(key, format!("it is missing; add it, as in `{key} = {example}`")))
}

pub(super) fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> &'a str {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    // The first measure knows slips of the finger, and the second shortened words.
    let likeness = |name: &str| {
        strsim::normalized_damerau_levenshtein(&typed, name) + strsim::jaro_winkler(&typed, name)
    };
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}
