//! Cuts code into lines of tokens, without its comments.

use std::rc::Rc;

use super::syntax::{Name, Place};

/// Longest first.
const SYMBOLS: [&str; 21] = [
    "<<=", ">>=", "##", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "==", "!=",
    "<=", ">=", "&&", "||", "<<", ">>",
];

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub text: Name,
    pub place: Place,
    /// Whether space comes before it, which tells `#define A (x)` from `#define A(x)`.
    pub is_spaced: bool,
}

impl Token {
    pub(super) fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub(super) fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| is_in_word(first) && !first.is_ascii_digit())
    }

    pub(super) fn with_text(&self, text: &str) -> Self {
        Self { text: Rc::from(text), ..*self }
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The lines of `text` that have tokens. A backslash at the end of one joins it to the next.
pub(super) fn lines(text: &str, mut place: Place) -> Vec<Vec<Token>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    let (mut rest, mut is_spaced) = (text, true);
    while let Some(first) = rest.chars().next() {
        let gap = gap_length(rest, first);
        let (taken, after) = rest.split_at(gap.unwrap_or_else(|| token_length(rest, first)));
        if gap.is_none() {
            line.push(Token { text: taken.into(), place, is_spaced });
        } else if first == '\n' && !line.is_empty() {
            lines.push(std::mem::take(&mut line));
        }
        place.line += taken.matches('\n').count() as u32;
        (rest, is_spaced) = (after, gap.is_some());
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// The length of the space, comment or line joint that `rest` starts with, if it does.
fn gap_length(rest: &str, first: char) -> Option<usize> {
    let line_end = || rest.find('\n').unwrap_or(rest.len());
    match first {
        '/' if rest.starts_with("//") => Some(line_end()),
        '/' if rest.starts_with("/*") => Some(rest[2..].find("*/").map_or(rest.len(), |at| at + 4)),
        '\\' => {
            let after = rest[1..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
            Some(rest.len() - after.len())
        }
        _ => (first.is_whitespace() || first == '\u{feff}').then_some(first.len_utf8()),
    }
}

fn token_length(rest: &str, first: char) -> usize {
    let is_number =
        rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit());
    if is_number {
        number_length(rest)
    } else if is_in_word(first) {
        rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len())
    } else if first == '"' {
        rest[1..]
            .find(['"', '\n'])
            .filter(|&at| rest[1 + at..].starts_with('"'))
            .map_or(1, |at| at + 2)
    } else {
        let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
        symbol.map_or(first.len_utf8(), |symbol| symbol.len())
    }
}

fn number_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let is_hex = rest.starts_with("0x") || rest.starts_with("0X");
    let goes_on = |at: usize| match bytes[at] {
        // A dot before a swizzle, as in `0.5.xx`, isn't the number's.
        b'.' => !bytes.get(at + 1).is_some_and(|next| b"xr".contains(next)),
        b'+' | b'-' => !is_hex && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric(),
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}
