//! The shader kernel in each engine's words, and the templates that wrap it.

use std::fmt::Display;

use regex_lite::{Captures, Regex};

/// Float-only GLSL that is Godot's language too, and HLSL once a few words are changed.
///
/// A wrapper declares its uniforms, and the functions that read each texture and its size.
pub(super) const KERNEL: &str = include_str!("kernel.glsl");

/// `code` with each of `words` replaced, but not in its comments.
pub(super) fn reworded(code: &str, words: &[&[(&str, &str)]]) -> String {
    let tokens = Regex::new(r"//.*|\w+").expect("the pattern is valid");
    let replaced = tokens.replace_all(code, |token: &Captures| {
        let found = words.iter().copied().flatten().find(|(word, _)| *word == &token[0]);
        found.map_or(&token[0], |(_, replacement)| replacement).to_owned()
    });
    replaced.into_owned()
}

/// `template` with each `{{name}}` filled in. It is one pass, so a value's own braces stay text.
///
/// # Panics
/// If a name has no value.
pub(super) fn filled(template: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut parts = template.split("{{");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_once("}}").expect("a template closes its braces");
        let value = values.iter().find(|(known, _)| *known == name).expect("each name has a value");
        text += &value.1.to_string();
        text += rest;
    }
    // A checkout on Windows may have given the templates its own line ends.
    text.replace("\r\n", "\n")
}
