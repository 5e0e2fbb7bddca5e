//! Defines and expands the preprocessor's macros.

use std::collections::HashMap;
use std::rc::Rc;

use kineo_core::{Error, Result};

use super::syntax::Name;
use super::token::Token;

const MOST_TOKENS: usize = 1 << 21;
const MOST_NESTED: usize = 64;

struct Macro {
    /// `None` if it takes no brackets.
    parameters: Option<Vec<Name>>,
    body: Vec<Token>,
}

/// What is left to read, last first.
enum Pending {
    Token(Token),
    /// The innermost macro's body ends here, so it may expand again.
    End,
}

#[derive(Default)]
pub(super) struct Macros {
    known: HashMap<Name, Rc<Macro>>,
    /// Those being expanded, which stay as they are in their own bodies.
    active: Vec<Name>,
    tokens_read: usize,
}

impl Macros {
    /// Defines a macro from what follows `#define`.
    pub(super) fn define(&mut self, line: &[Token]) {
        let [name, rest @ ..] = line else { return };
        let has_brackets = rest.first().is_some_and(|first| first.is("(") && !first.is_spaced);
        let end = rest.iter().position(|token| token.is(")")).filter(|_| has_brackets);
        let parameters = end.map(|end| {
            rest[..end].iter().filter(|token| token.is_word()).map(|it| it.text.clone()).collect()
        });
        let body = rest[end.map_or(0, |end| end + 1)..].to_vec();
        self.known.insert(name.text.clone(), Rc::new(Macro { parameters, body }));
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.known.remove(name);
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.known.contains_key(name)
    }

    pub(super) fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        self.expand_within(tokens, 0)
    }

    fn expand_within(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>> {
        let mut pending: Vec<Pending> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut expanded = Vec::new();
        while let Some(token) = self.next(&mut pending) {
            if self.tokens_read > MOST_TOKENS || depth + self.active.len() > MOST_NESTED {
                return Err(Error::new(format!(
                    "its macros are past the limit of {MOST_TOKENS} tokens or {MOST_NESTED} levels"
                )));
            }
            let found = self.known.get(&token.text).filter(|_| !self.active.contains(&token.text));
            let Some(found) = found.cloned() else {
                expanded.push(token);
                continue;
            };
            let arguments = match found.parameters {
                None => Some(Vec::new()),
                Some(_) => self.arguments(&mut pending),
            };
            let Some(arguments) = arguments else {
                expanded.push(token);
                continue;
            };
            let body = self.substitute(&found, &arguments, depth)?;
            let placed = |inner| Pending::Token(Token { place: token.place, ..inner });
            pending.push(Pending::End);
            pending.extend(body.into_iter().rev().map(placed));
            self.active.push(token.text);
        }
        Ok(expanded)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        self.tokens_read += 1;
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::End => drop(self.active.pop()),
            }
        }
    }

    /// Takes the arguments in the brackets that come next, if any do.
    fn arguments(&mut self, pending: &mut Vec<Pending>) -> Option<Vec<Vec<Token>>> {
        let first = self.next(pending)?;
        if !first.is("(") {
            pending.push(Pending::Token(first));
            return None;
        }
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(token) = self.next(pending).filter(|token| depth > 0 || !token.is(")")) {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            match token.is(",") && depth == 0 {
                true => arguments.push(std::mem::take(&mut argument)),
                false => argument.push(token),
            }
        }
        arguments.push(argument);
        Some(arguments)
    }

    fn substitute(
        &mut self,
        found: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>> {
        let mut body: Vec<Token> = Vec::new();
        let is_paste = |at: usize| found.body.get(at).is_some_and(|token| token.is("##"));
        for (at, token) in found.body.iter().enumerate().filter(|&(at, _)| !is_paste(at)) {
            let is_pasted = is_paste(at.wrapping_sub(1));
            let index = found.parameters.iter().flatten().position(|name| *name == token.text);
            let mut tokens = match index.map(|index| arguments.get(index).cloned()) {
                None => vec![token.clone()],
                Some(argument) if is_pasted || is_paste(at + 1) => argument.unwrap_or_default(),
                Some(argument) => self.expand_within(argument.unwrap_or_default(), depth + 1)?,
            };
            if is_pasted && let (Some(last), Some(first)) = (body.last_mut(), tokens.first()) {
                // By length, since pasting can double a token at each level.
                self.tokens_read += last.text.len() + first.text.len();
                *last = last.with_text(&format!("{}{}", last.text, tokens.remove(0).text));
            }
            self.tokens_read += tokens.len();
            body.extend(tokens);
            if self.tokens_read > MOST_TOKENS {
                break;
            }
        }
        Ok(body)
    }
}
