//! Reads a scene's sprites a few hundred at a time.
//!
//! Parsed whole, TOML takes some 5 kB for each sprite, which a crowd of a million can't afford.

use toml::de::DeTable;

use super::scene::read_sprites;
use super::{SceneSpec, text};

const HEADING: &str = "\n[[sprites]]";
const BATCH_BYTES: usize = 32 << 10;

/// The scene in `text`, if it has no fault and its sprites come after all other tables.
///
/// A cut that isn't at a real heading leaves a string or a list open, so that batch doesn't parse.
pub(super) fn read_scene(text: &str) -> Option<SceneSpec> {
    let (head, mut rest) = text.split_at(text.find(HEADING)? + 1);
    let read_head =
        |top: &DeTable| (!top.contains_key("sprites")).then(|| SceneSpec::read(top)).transpose();
    let mut spec = text::read(head, read_head).ok()??;
    while !rest.is_empty() {
        let from = rest.ceil_char_boundary(BATCH_BYTES);
        let end = rest[from..].find(HEADING).map_or(rest.len(), |at| from + at + 1);
        let batch = DeTable::parse(&rest[..end]).ok()?.into_inner();
        let sprites = batch.get("sprites").filter(|_| batch.len() == 1)?;
        spec.sprites.extend(read_sprites(sprites.get_ref(), &spec.flipbooks).ok()?);
        rest = &rest[end..];
    }
    Some(spec)
}
