//! Parses structs, globals and functions.

use super::parser::Parser;
use super::syntax::{Function, Name, Program, Variable};

/// The words before a variable's name.
struct Head {
    type_name: Name,
    qualifiers: Vec<Name>,
}

impl Parser<'_> {
    /// Adds every declaration that can be read to `program`.
    pub(super) fn declarations(mut self, mut program: Program) -> Program {
        while !self.is_done() {
            let start = self.at;
            if self.declaration(&mut program).is_none() {
                self.at = start;
                self.skip_statement();
            }
            self.at = self.at.max(start + 1);
        }
        program
    }

    fn declaration(&mut self, program: &mut Program) -> Option<()> {
        self.operators = 0;
        if self.skip_macro() || self.take(";") {
            return Some(());
        }
        if self.take("struct") {
            let name = self.word()?;
            program.structs.insert(name, self.members()?);
            return Some(());
        }
        let start = self.at;
        let globals = if self.take("cbuffer") {
            self.at += self.tokens[self.at..].iter().position(|token| token.is("{"))?;
            self.members()?
        } else if let Some(function) = self.function() {
            program.functions.entry(function.result.name.clone()).or_default().push(function);
            return Some(());
        } else {
            self.at = start;
            self.variables()?
        };
        for global in globals {
            // Shaders sometimes declare Unity's clock again.
            if global.initial.is_some() || !program.globals.contains_key(&global.name) {
                program.globals.insert(global.name.clone(), global);
            }
        }
        Some(())
    }

    /// Skips an attribute, or a macro of Unity's that stands where a declaration would.
    fn skip_macro(&mut self) -> bool {
        let is_call = self.is_word(0) && self.ahead(1) == "(";
        let is_bare = self.is_word(0)
            && !self.ahead(0).contains(char::is_lowercase)
            && self.tokens.get(self.at + 1).is_none_or(|next| next.place != self.place());
        let groups = if is_call { 2 } else { usize::from(is_bare || self.ahead(0) == "[") };
        (0..groups).for_each(|_| self.skip_group());
        groups > 0
    }

    fn members(&mut self) -> Option<Vec<Variable>> {
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.take("}") && !self.is_done() {
            let start = self.at;
            if self.skip_macro() {
                continue;
            }
            members.extend(self.variables().unwrap_or_else(|| {
                self.at = start;
                self.skip_statement();
                Vec::new()
            }));
        }
        Some(members)
    }

    fn function(&mut self) -> Option<Function> {
        let head = self.head()?;
        let mut result = self.variable(&head)?;
        self.expect("(")?;
        if self.ahead(1) == ")" {
            self.take("void");
        }
        let parameters = self.list(")", Self::parameter)?.into_iter().flatten().collect();
        result.semantic = self.semantic();
        (self.ahead(0) == "{").then(|| Function { result, parameters, body: self.statement() })
    }

    /// A parameter, or `None` for a macro of Unity's in its place.
    fn parameter(&mut self) -> Option<Option<Variable>> {
        if self.is_word(0) && matches!(self.ahead(1), "(" | "," | ")") {
            let groups = if self.ahead(1) == "(" { 2 } else { 1 };
            (0..groups).for_each(|_| self.skip_group());
            return Some(None);
        }
        let head = self.head()?;
        self.variable(&head).map(Some)
    }

    /// A type, and names between commas up to a semicolon.
    pub(super) fn variables(&mut self) -> Option<Vec<Variable>> {
        let head = self.head()?;
        let mut variables = vec![self.variable(&head)?];
        while self.take(",") {
            variables.push(self.variable(&head)?);
        }
        self.take(";").then_some(variables)
    }

    fn head(&mut self) -> Option<Head> {
        let mut words = Vec::new();
        while self.is_word(1) || self.ahead(1) == "<" {
            words.push(self.word()?);
            if self.take("<") {
                self.at += (0..6).position(|by| self.ahead(by) == ">")? + 1;
            }
        }
        Some(Head { type_name: words.pop()?, qualifiers: words })
    }

    fn variable(&mut self, head: &Head) -> Option<Variable> {
        let (place, name) = (self.place(), self.word()?);
        let length = if self.take("[") { Some(self.expression_before("]")?) } else { None };
        let semantic = self.semantic();
        if semantic.is_some() && self.ahead(0) == "(" {
            self.skip_group();
        }
        let initial = if self.take("=") { Some(self.assignment()?) } else { None };
        let is = |qualifier: &str| head.qualifiers.iter().any(|word| &**word == qualifier);
        Some(Variable {
            name,
            type_name: head.type_name.clone(),
            length,
            semantic,
            initial,
            is_static: is("static"),
            is_in: is("in") || !is("out"),
            is_out: is("out") || is("inout"),
            place,
        })
    }

    fn semantic(&mut self) -> Option<Name> {
        self.expect(":")?;
        let word = self.word()?.to_uppercase();
        let has_index = word.ends_with(|last: char| last.is_ascii_digit());
        Some(if has_index { word } else { word + "0" }.into())
    }
}
