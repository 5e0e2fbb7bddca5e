//! From text to a TOML table, and from a faulty key back to its line.

use std::borrow::Cow;

use toml::de::{DeTable, DeValue};

use super::VERSION;
use super::value::Value;
use crate::error::ensure;
use crate::{Error, Result};

/// Parses `text`, checks its version, and hands its other keys to `read`.
pub(super) fn read<T>(text: &str, read: impl FnOnce(&DeTable) -> Result<T>) -> Result<T> {
    let text = &*with_forward_slashes(text);
    // A newer file may not even parse, and its version is then the better thing to report.
    let (top, faults) = DeTable::parse_recoverable(text);
    let mut top = top.into_inner();
    let version = top.get("version").and_then(|version| u32::read(version.get_ref()).ok());
    if let Some(fault) = faults.iter().min_by_key(|fault| fault.span().map(|span| span.start))
        && version <= Some(VERSION)
    {
        return Err(syntax_error(text, fault));
    }
    check_version(&top, version).map_err(|error| locate_in(&top, text, error))?;
    top.remove("version");
    read(&top).map_err(|error| locate_in(&top, text, error))
}

fn syntax_error(text: &str, fault: &toml::de::Error) -> Error {
    let line = fault.span().map(|span| line_at(text, span.start));
    // Text that is pasted from a web page has spaces and quotes that only look right.
    let is_lookalike = |c: &char| !c.is_ascii() && c.is_whitespace() || "“”‘’".contains(*c);
    let lookalike = line.and_then(|line| text.lines().nth(line - 1)?.chars().find(is_lookalike));
    let advice = lookalike.map(|c| format!("; type a plain space or quote in place of {c:?}"));
    let message = format!("not valid TOML: {}{}", fault.message(), advice.unwrap_or_default());
    Error { line, ..Error::new(message) }
}

fn check_version(top: &DeTable, version: Option<u32>) -> Result<()> {
    ensure!(
        version <= Some(VERSION),
        "version",
        "this is a version {} file, from a newer Kineo; upgrade Kineo, which reads version {VERSION}",
        version.unwrap_or_default()
    );
    let is_known = version == Some(VERSION) || !top.contains_key("version");
    ensure!(is_known, "version", "there is no such version; write `version = {VERSION}`");
    Ok(())
}

/// Gives `error` the line of its key in `text`, or of the table from which the key is missing.
///
/// This is for errors that come after parsing, when a flipbook or scene is built.
pub fn locate(text: &str, error: Error) -> Error {
    let text = &*with_forward_slashes(text);
    locate_in(DeTable::parse_recoverable(text).0.get_ref(), text, error)
}

fn locate_in(top: &DeTable, text: &str, error: Error) -> Error {
    let mut keys = error.key.iter().map(String::as_str);
    let first = keys.next().and_then(|key| top.get(key));
    let path = std::iter::successors(first, |outer| match (outer.get_ref(), keys.next()?) {
        (DeValue::Array(items), index) => items.get(index.parse::<usize>().ok()?),
        (table, key) => table.get(key),
    });
    let line = path.last().map(|value| line_at(text, value.span().start));
    Error { line, ..error }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Mends a Windows path typed as `sheet = "art\fire.png"`, where TOML would read a form feed.
fn with_forward_slashes(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mend = |line: &str| match line.split_once('=') {
        Some((key, path)) if ["sheet", "file"].iter().any(|end| key.trim().ends_with(end)) => {
            format!("{key}={}", without_lone_backslashes(path))
        }
        _ => line.to_owned(),
    };
    text.split_inclusive('\n').map(mend).collect::<String>().into()
}

/// Keeps the escapes that a path can mean: a backslash, a quote, or a character by its number.
fn without_lone_backslashes(path: &str) -> String {
    let is_escape = |rest: &str| {
        let is_number = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        rest.starts_with('"') || rest.starts_with('u') && rest.get(1..5).is_some_and(is_number)
    };
    let mend = |part: &str| {
        let slash = |(at, character)| match character {
            '\\' if !is_escape(&part[at + 1..]) => '/',
            _ => character,
        };
        part.char_indices().map(slash).collect::<String>()
    };
    path.split(r"\\").map(mend).collect::<Vec<_>>().join("/")
}
