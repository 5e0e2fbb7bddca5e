//! Patterns for frames' names, as shells, ffmpeg and renderers write them.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

/// `*` and `?`, or a frame number: `%d`, `%04d`, `####`, `$F4`.
static WILDCARD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\*|\?|%\d*d|#+|\$F\d?").expect("the expression is valid"));

/// A file name with wildcards.
pub(super) struct Pattern(Regex);

impl Pattern {
    /// The pattern in the last component of `path`, if it has wildcards.
    pub(super) fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str().filter(|name| WILDCARD.is_match(name))?;
        let wildcards = WILDCARD.find_iter(name).map(|wildcard| match wildcard.as_str() {
            "*" => ".*",
            "?" => ".",
            _ => r"\d+",
        });
        let pieces = WILDCARD.split(name).zip(wildcards.chain(["$"]));
        let pieces = pieces.map(|(text, wildcard)| regex_lite::escape(text) + wildcard);
        Regex::new(&format!("(?i)^{}", pieces.collect::<String>())).ok().map(Self)
    }

    pub(super) fn matches(&self, file_name: &str) -> bool {
        self.0.is_match(file_name)
    }
}
