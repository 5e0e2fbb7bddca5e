//! Follows a pass's directives: includes, conditions, macros and the pragmas that set keywords.

use kineo_core::{Error, Result};

use super::macros::Macros;
use super::parser::Parser;
use super::syntax::{Expression, Place, Program};
use super::token::{self, Token};
use super::{Block, Includes};

/// Stands in for Unity's includes.
const PRELUDE: &str = include_str!("unity.hlsl");
const MOST_INCLUDES: usize = 256;

/// One `#if` and its `#elif` and `#else` branches.
struct Condition {
    is_open: bool,
    /// Whether no later branch may open.
    is_settled: bool,
}

struct Preprocessor<'a> {
    keywords: &'a [String],
    includes: Includes<'a>,
    macros: Macros,
    /// Tokens that wait for their macros to be expanded.
    unexpanded: Vec<Token>,
    tokens: Vec<Token>,
    program: Program,
    /// The files that said `#pragma once`, as indices into the program's.
    single_files: Vec<usize>,
}

/// The tokens to parse, and a program that has its files and pragmas but no code yet.
pub(super) fn run(
    blocks: &[Block],
    keywords: &[String],
    includes: Includes,
) -> Result<(Vec<Token>, Program)> {
    let mut preprocessor = Preprocessor {
        keywords,
        includes,
        macros: Macros::default(),
        unexpanded: Vec::new(),
        tokens: Vec::new(),
        program: Program::default(),
        single_files: Vec::new(),
    };
    preprocessor.read(&Block { file: "Unity's includes".into(), line: 1, text: PRELUDE.into() })?;
    // A keyword is set for the whole pass, wherever its pragma stands.
    for line in blocks.iter().flat_map(|block| token::lines(&block.text, Place::default())) {
        if let [hash, name, rest @ ..] = line.as_slice()
            && hash.is("#")
            && name.is("pragma")
        {
            preprocessor.set_keyword(rest);
        }
    }
    blocks.iter().try_for_each(|block| preprocessor.read(block))?;
    preprocessor.flush()?;
    Ok((preprocessor.tokens, preprocessor.program))
}

impl Preprocessor<'_> {
    fn read(&mut self, block: &Block) -> Result<()> {
        let file = self.program.files.len();
        if file > MOST_INCLUDES {
            return Err(Error::new(format!("it is past the limit of {MOST_INCLUDES} includes")));
        }
        self.program.files.push(block.file.clone());
        let mut conditions: Vec<Condition> = Vec::new();
        for line in token::lines(&block.text, Place { file: file as u32, line: block.line }) {
            let is_open = conditions.last().is_none_or(|condition| condition.is_open);
            let (name, rest) = match line.as_slice() {
                [hash, name, rest @ ..] if hash.is("#") => (&*name.text, rest),
                _ => {
                    self.unexpanded.extend(line.into_iter().filter(|_| is_open));
                    continue;
                }
            };
            match name {
                "if" | "ifdef" | "ifndef" => {
                    let holds = is_open && self.holds(name, rest)?;
                    conditions.push(Condition { is_open: holds, is_settled: holds || !is_open });
                }
                "elif" | "else" if let Some(condition) = conditions.last_mut() => {
                    condition.is_open = !condition.is_settled && self.holds(name, rest)?;
                    condition.is_settled |= condition.is_open;
                }
                "endif" => drop(conditions.pop()),
                _ if is_open => self.obey(name, rest, file)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn obey(&mut self, directive: &str, rest: &[Token], file: usize) -> Result<()> {
        self.flush()?;
        let Some(first) = rest.first() else { return Ok(()) };
        match directive {
            "define" => self.macros.define(rest),
            "undef" => self.macros.remove(&first.text),
            "pragma" if first.is("once") => self.single_files.push(file),
            "pragma" => {
                self.set_keyword(rest);
                self.program.pragmas.push(rest.iter().map(|it| it.text.to_string()).collect());
            }
            "include" | "include_with_pragmas" => {
                let written: String = rest.iter().map(|token| &*token.text).collect();
                let files = &self.program.files;
                let block = (self.includes)(&files[file], written.trim_matches(['"', '<', '>']))
                    .map_err(|cause| self.program.error_at(first.place, &cause.message))?;
                let is_read = |block: &Block| {
                    self.single_files.iter().any(|&single| files[single] == block.file)
                };
                if let Some(block) = block.filter(|block| !is_read(block)) {
                    self.read(&block)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.tokens.extend(self.macros.expand(std::mem::take(&mut self.unexpanded))?);
        Ok(())
    }

    /// Of a set of keywords, Unity takes the one that the material enables, or else the first.
    fn set_keyword(&mut self, pragma: &[Token]) {
        let [kind, choices @ ..] = pragma else { return };
        let is_feature = kind.text.starts_with("shader_feature");
        if !is_feature && !kind.text.starts_with("multi_compile") {
            return;
        }
        let enabled = choices.iter().find(|choice| self.keywords.iter().any(|on| choice.is(on)));
        let first = choices.first().filter(|_| !is_feature || choices.len() > 1);
        if let Some(keyword) = enabled.or(first).filter(|it| !it.text.trim_matches('_').is_empty())
        {
            self.macros.define(&[keyword.clone(), keyword.with_text("1")]);
        }
    }

    fn holds(&mut self, directive: &str, rest: &[Token]) -> Result<bool> {
        let is_defined = |name: Option<&Token>| name.is_some_and(|it| self.macros.has(&it.text));
        match directive {
            "else" => return Ok(true),
            "ifdef" => return Ok(is_defined(rest.first())),
            "ifndef" => return Ok(!is_defined(rest.first())),
            _ => {}
        }
        let (mut tokens, mut is_asked) = (Vec::new(), false);
        for token in rest {
            if token.is("defined") {
                is_asked = true;
            } else if token.is_word() && std::mem::take(&mut is_asked) {
                tokens.push(token.with_text(if is_defined(Some(token)) { "1" } else { "0" }));
            } else {
                tokens.push(token.clone());
            }
        }
        let tokens = self.macros.expand(tokens)?;
        Ok(Parser::new(&tokens).expression().is_some_and(|it| constant(&it) != 0.0))
    }
}

/// As in C, a name that is no macro is 0.
fn constant(expression: &Expression) -> f64 {
    match expression {
        Expression::Number(number, _) => *number,
        Expression::Binary(operator, pair) => {
            operator.apply(constant(&pair[0]), constant(&pair[1]), true)
        }
        Expression::Choice(parts) => {
            constant(&parts[if constant(&parts[0]) != 0.0 { 1 } else { 2 }])
        }
        _ => 0.0,
    }
}
