//! People's names for flipbooks and clips, as names of files that every system can hold.

use std::collections::HashSet;

/// Leaves room for a clip's name and the suffixes within the usual 255 bytes.
const MOST_BYTES: usize = 100;
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

/// `name` as one plain part of a path.
pub(super) fn file_stem(name: &str) -> String {
    let is_banned = |it: char| it.is_control() || "<>:\"/\\|?*\u{2028}\u{2029}".contains(it);
    let plain = name.replace(is_banned, "_");
    // Both engines skip names that start with a dot, and Unity those that end in a tilde.
    let plain = plain[..plain.floor_char_boundary(MOST_BYTES)].trim_matches(['.', ' ', '~']);
    let first = plain.split('.').next().unwrap_or_default().to_lowercase();
    let is_port = matches!(first.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit());
    match plain {
        "" => "_".to_owned(),
        _ if is_port || DEVICES.contains(&first.as_str()) => format!("_{plain}"),
        _ => plain.to_owned(),
    }
}

/// Hands out stems that differ even on a disk that ignores case.
#[derive(Default)]
pub(super) struct Stems(HashSet<String>);

impl Stems {
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        candidates.find(|stem| self.0.insert(stem.to_lowercase())).expect("numbers don't run out")
    }
}
