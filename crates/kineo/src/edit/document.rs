//! A flipbook file as a list of entries, and the least change to its text that makes it state others.

use kineo_core::file::{ClipSpec, FlipbookSpec};
use kineo_core::{Error, Result};
use toml_edit::{Decor, DocumentMut, Item, Table, TableLike, Value};

/// One key and its value, spelled as Kineo spells it however the file does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// The named clip that it is in, if it isn't at the top level.
    pub clip: Option<String>,
    pub key: &'static str,
    /// As TOML.
    pub value: String,
}

impl Entry {
    pub(crate) fn has_key_of(&self, other: &Self) -> bool {
        (&self.clip, self.key) == (&other.clip, other.key)
    }
}

pub(crate) fn entries(spec: &FlipbookSpec) -> Vec<Entry> {
    let of_table = |clip: Option<&String>, keys: &FlipbookSpec| {
        keys.entries()
            .map(|(key, value)| Entry { clip: clip.cloned(), key, value })
            .collect::<Vec<_>>()
    };
    let alone = |clip: &ClipSpec| FlipbookSpec { clip: clip.clone(), ..FlipbookSpec::default() };
    let named = spec.clips.iter().flat_map(|(name, clip)| of_table(Some(name), &alone(clip)));
    of_table(None, spec).into_iter().chain(named).collect()
}

/// `text`, which states `old`, changed to state `new`. Every comment stays: one whose key has gone
/// moves to the end.
pub(crate) fn rewrite(text: &str, old: &[Entry], new: &[Entry]) -> Result<String> {
    let invalid = |error: toml_edit::TomlError| Error::new(error.message());
    let mut document: DocumentMut = text.parse().map_err(invalid)?;
    let mut orphans = String::new();
    for Entry { clip, key, .. } in
        old.iter().filter(|old| !new.iter().any(|new| new.has_key_of(old)))
    {
        let table = table_of(&mut document, clip.as_deref());
        orphans += &remove(table, key);
        if let Some(name) = clip.as_ref().filter(|_| new.iter().all(|entry| entry.clip != *clip))
            && table.is_empty()
        {
            let removed = clips(&mut document).remove(name);
            orphans
                .extend(removed.as_ref().and_then(Item::as_table).map(|it| comments(it.decor())));
        }
    }
    for Entry { clip, key, value } in new.iter().filter(|entry| !old.contains(entry)) {
        let (table, mut value) =
            (table_of(&mut document, clip.as_deref()), value.parse::<Value>().map_err(invalid)?);
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(earlier) => {
                *value.decor_mut() = earlier.decor().clone();
                *earlier = value;
            }
            None => {
                // A table with a heading of its own, such as `[motion]`, becomes one line.
                orphans += &remove(table, key);
                table.insert(key, Item::Value(value));
            }
        }
    }
    Ok(format!("{document}{orphans}"))
}

/// Removes `key`, and returns the comments that went with it.
fn remove(table: &mut dyn TableLike, key: &str) -> String {
    let mut lines = table.key(key).map_or_default(|key| comments(key.leaf_decor()));
    match table.remove(key) {
        Some(Item::Value(value)) => lines += &comments(value.decor()),
        Some(Item::Table(mut inner)) => {
            lines += &comments(inner.decor());
            let keys: Vec<String> = inner.iter().map(|(key, _)| key.to_owned()).collect();
            lines.extend(keys.iter().map(|key| remove(&mut inner, key)));
        }
        _ => {}
    }
    lines
}

/// The top level, or the table of a clip, which is added if it isn't there.
fn table_of<'a>(document: &'a mut DocumentMut, clip: Option<&str>) -> &'a mut dyn TableLike {
    match clip {
        Some(name) => child(clips(document), name, Table::new()),
        None => document.as_table_mut(),
    }
}

fn clips(document: &mut DocumentMut) -> &mut dyn TableLike {
    let mut headless = Table::new();
    headless.set_implicit(true);
    child(document.as_table_mut(), "clips", headless)
}

fn child<'a>(parent: &'a mut dyn TableLike, name: &str, fresh: Table) -> &'a mut dyn TableLike {
    if !parent.contains_key(name) {
        parent.insert(name, Item::Table(fresh));
    }
    parent.get_mut(name).and_then(Item::as_table_like_mut).expect("the text was read as a flipbook")
}

/// The comments before and after something, a line each.
fn comments(decor: &Decor) -> String {
    let around = [decor.prefix(), decor.suffix()].into_iter().filter_map(|text| text?.as_str());
    let lines = around.flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty());
    lines.flat_map(|line| [line, "\n"]).collect()
}
