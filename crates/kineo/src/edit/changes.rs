//! The keys in which one flipbook differs from another.

use kineo_core::Result;
use kineo_core::file::{FlipbookSpec, VERSION};
use toml_edit::Key;

use super::document::{Entry, entries};

/// Keys that were set or removed. They outlast a reload of the file that they were made over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    set: Vec<Entry>,
    /// Their values mean nothing.
    removed: Vec<Entry>,
}

impl Changes {
    /// What turns `old` into `new`.
    pub fn between(old: &FlipbookSpec, new: &FlipbookSpec) -> Self {
        let (old, new) = (entries(old), entries(new));
        Self {
            set: new.iter().filter(|entry| !old.contains(entry)).cloned().collect(),
            removed: old
                .into_iter()
                .filter(|it| !new.iter().any(|new| new.has_key_of(it)))
                .collect(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// `spec` with these changes.
    pub fn applied_to(&self, spec: &FlipbookSpec) -> Result<FlipbookSpec> {
        let mut all = entries(spec);
        all.retain(|entry| !self.removed.iter().any(|removed| removed.has_key_of(entry)));
        for change in &self.set {
            match all.iter_mut().find(|entry| entry.has_key_of(change)) {
                Some(entry) => entry.clone_from(change),
                None => all.push(change.clone()),
            }
        }
        let mut changed = parsed(&all)?;
        // A path that isn't Unicode doesn't come back from text.
        if !self.set.iter().any(|entry| entry.key == "sheet") {
            changed.cut.sheet.clone_from(&spec.cut.sheet);
        }
        Ok(changed)
    }

    /// The keys that were set, to lay over the old ones. That can't express a removal.
    pub fn keys(&self) -> Result<FlipbookSpec> {
        parsed(&self.set)
    }
}

fn parsed(entries: &[Entry]) -> Result<FlipbookSpec> {
    let lines = entries.iter().map(|Entry { clip, key, value }| {
        let table = clip.as_ref().map_or_default(|name| format!("clips.{}.", Key::new(name)));
        format!("{table}{key} = {value}\n")
    });
    format!("version = {VERSION}\n{}", lines.collect::<String>()).parse()
}
