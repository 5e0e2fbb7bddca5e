//! Splits ShaderLab into tokens, with each stretch of HLSL as one.

use kineo_core::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A name or a number.
    Word(&'a str),
    Quoted(&'a str),
    Mark(char),
    /// Code, the line on which it starts, and whether it is shared by the programs round it.
    Code {
        text: &'a str,
        line: u32,
        is_shared: bool,
    },
}

impl Token<'_> {
    pub(super) fn is(self, word: &str) -> bool {
        matches!(self, Self::Word(own) if own.eq_ignore_ascii_case(word))
    }
}

pub(super) fn split(mut rest: &str) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    while !rest.is_empty() {
        let (token, mut length) = first(rest);
        if let Some(Token::Word(word)) = token
            && let Some((end, is_shared)) = code_opened_by(word)
        {
            let code = &rest[length..];
            let unended = || Error::new(format!("the {word} on line {line} has no {end}"));
            let text = &code[..find_word(code, end).ok_or_else(unended)?];
            length += text.len() + end.len();
            tokens.push(Token::Code { text, line, is_shared });
        } else {
            tokens.extend(token);
        }
        line += rest[..length].matches('\n').count() as u32;
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// The word that ends the code which `word` opens, and whether that code is shared.
fn code_opened_by(word: &str) -> Option<(&'static str, bool)> {
    let word = word.to_ascii_uppercase();
    let language = word.strip_suffix("PROGRAM").or(word.strip_suffix("INCLUDE"))?;
    let end = ["ENDCG", "ENDHLSL", "ENDGLSL"].into_iter().find(|end| end[3..] == *language)?;
    Some((end, word.ends_with("INCLUDE")))
}

/// Where `word` is, outside comments.
fn find_word(text: &str, word: &str) -> Option<usize> {
    let mut at = 0;
    while at < text.len() {
        let (token, length) = first(&text[at..]);
        if token.is_some_and(|token| token.is(word)) {
            return Some(at);
        }
        at += length;
    }
    None
}

/// The token at the start of `text`, unless that is a space or a comment, and its length.
fn first(text: &str) -> (Option<Token<'_>>, usize) {
    let line_end = || text.find('\n').unwrap_or(text.len());
    let is_in_word = |c: char| c.is_alphanumeric() || "_.+-".contains(c);
    match text.chars().next().unwrap_or(' ') {
        '/' if text.starts_with("//") => (None, line_end()),
        '/' if text.starts_with("/*") => {
            (None, text[2..].find("*/").map_or(text.len(), |at| at + 4))
        }
        '"' => {
            let length = text[1..].find(['"', '\n']).unwrap_or(text.len() - 1);
            (Some(Token::Quoted(&text[1..=length])), (length + 2).min(text.len()))
        }
        c if is_in_word(c) => {
            let length = text.find(|c| !is_in_word(c)).unwrap_or(text.len());
            (Some(Token::Word(&text[..length])), length)
        }
        c => ((c.is_ascii_graphic()).then_some(Token::Mark(c)), c.len_utf8()),
    }
}

/// What lies before the `close` that matches an `open` just passed, and what follows it.
pub(super) fn enclosed<'a, 't>(
    tokens: &'t [Token<'a>],
    [open, close]: [char; 2],
) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let mut depth = 1;
    let end = tokens.iter().position(|&token| {
        depth += i32::from(token == Token::Mark(open)) - i32::from(token == Token::Mark(close));
        depth == 0
    });
    end.map_or((tokens, &[]), |end| (&tokens[..end], &tokens[end + 1..]))
}
