//! A cursor over tokens. A rule gives `None` where they don't fit it, and its caller skips ahead.

use super::syntax::{Name, Place};
use super::token::Token;

/// These bound the tree's depth, and so the stack that walking it takes.
const MOST_NESTED: usize = 96;
const MOST_OPERATORS: usize = 1000;

pub(super) struct Parser<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    depth: usize,
    /// In the present statement.
    pub operators: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(tokens: &'a [Token]) -> Self {
        Self { tokens, at: 0, depth: 0, operators: 0 }
    }

    /// The text of a token that is still to come, or nothing past the end.
    pub(super) fn ahead(&self, by: usize) -> &'a str {
        self.tokens.get(self.at + by).map_or("", |token| &token.text)
    }

    pub(super) fn is_word(&self, by: usize) -> bool {
        self.tokens.get(self.at + by).is_some_and(Token::is_word)
    }

    pub(super) fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub(super) fn place(&self) -> Place {
        self.tokens.get(self.at).or(self.tokens.last()).map(|it| it.place).unwrap_or_default()
    }

    pub(super) fn take(&mut self, text: &str) -> bool {
        let matches = self.ahead(0) == text;
        self.at += usize::from(matches);
        matches
    }

    pub(super) fn expect(&mut self, text: &str) -> Option<()> {
        self.take(text).then_some(())
    }

    pub(super) fn word(&mut self) -> Option<Name> {
        let word = self.tokens.get(self.at).filter(|token| token.is_word())?;
        self.at += 1;
        Some(word.text.clone())
    }

    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let found = if self.depth <= MOST_NESTED { rule(self) } else { None };
        self.depth -= 1;
        found
    }

    pub(super) fn count_operator(&mut self) -> Option<()> {
        self.operators += 1;
        (self.operators <= MOST_OPERATORS).then_some(())
    }

    /// Items between commas, up to and past `end`.
    pub(super) fn list<T>(
        &mut self,
        end: &str,
        rule: fn(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(rule(self)?);
            (self.take(",") || self.ahead(0) == end).then_some(())?;
        }
        Some(items)
    }

    /// Skips one token, and if it opens a bracket, all up to the one that closes it.
    pub(super) fn skip_group(&mut self) {
        let mut depth = 0;
        while !self.is_done() {
            depth += match self.ahead(0) {
                "(" | "[" | "{" => 1,
                ")" | "]" | "}" => -1,
                _ => 0,
            };
            self.at += 1;
            if depth <= 0 {
                return;
            }
        }
    }

    /// Skips to the end of a statement or declaration, but not out of the block that holds it.
    pub(super) fn skip_statement(&mut self) {
        while !self.is_done() && self.ahead(0) != "}" {
            let is_last = matches!(self.ahead(0), ";" | "{");
            self.skip_group();
            if is_last {
                return;
            }
        }
    }
}
