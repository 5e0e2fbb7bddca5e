//! Parses the statements of a function's body.

use super::parser::Parser;
use super::syntax::{Action, Expression, Loop, Statement};

impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Statement {
        while self.ahead(0) == "[" {
            self.skip_group();
        }
        let (start, place) = (self.at, self.place());
        self.operators = 0;
        let action = self.nested(Self::action).unwrap_or_else(|| {
            self.at = start;
            self.skip_statement();
            let words = self.tokens[start..self.at].iter().filter(|token| token.is_word());
            Action::Unread(words.map(|word| word.text.clone()).collect())
        });
        Statement { action, place }
    }

    fn action(&mut self) -> Option<Action> {
        let keyword = self.ahead(0);
        let rule: fn(&mut Self) -> Option<Action> = match keyword {
            ";" => |_| Some(Action::Block(Vec::new())),
            "{" => Self::block,
            "if" => Self::branch,
            "for" => Self::for_loop,
            "while" => |this| Some(looping(Some(this.bracketed()?), None, this.statement(), false)),
            "do" => Self::do_loop,
            "switch" => Self::switch,
            "return" => |this| Some(Action::Return(this.expression_before(";")?)),
            "break" => |this| this.take(";").then_some(Action::Break),
            "continue" => |this| this.take(";").then_some(Action::Continue),
            "discard" => |this| this.take(";").then_some(Action::Discard),
            _ => return self.simple_action(),
        };
        self.at += 1;
        rule(self)
    }

    /// A declaration or an expression.
    fn simple_action(&mut self) -> Option<Action> {
        let is_macro = self.is_word(0) && !self.ahead(0).contains(char::is_lowercase);
        if self.is_word(0) && self.is_word(1) {
            // A macro of Unity's on a line of its own is no part of the next.
            if is_macro && self.tokens[self.at + 1].place != self.place() {
                return self.word().map(|_| Action::Block(Vec::new()));
            }
            return self.variables().map(Action::Declare);
        }
        let expression = self.expression()?;
        let is_whole_macro =
            is_macro && matches!(expression, Expression::Call(..) | Expression::Name(_));
        (self.take(";") || is_whole_macro).then_some(Action::Evaluate(expression))
    }

    fn block(&mut self) -> Option<Action> {
        let mut statements = Vec::new();
        while !self.take("}") && !self.is_done() {
            statements.push(self.statement());
        }
        Some(Action::Block(statements))
    }

    fn branch(&mut self) -> Option<Action> {
        let (condition, yes) = (self.bracketed()?, self.statement());
        let no = match self.take("else") {
            true => self.statement(),
            false => Statement { action: Action::Block(Vec::new()), place: yes.place },
        };
        Some(Action::If(condition, [yes, no].into()))
    }

    fn for_loop(&mut self) -> Option<Action> {
        let place = self.place();
        self.expect("(")?;
        let start = self.statement();
        let (condition, step) = (self.expression_before(";")?, self.expression_before(")")?);
        let action = looping(condition, step, self.statement(), false);
        Some(Action::Block(vec![start, Statement { action, place }]))
    }

    fn do_loop(&mut self) -> Option<Action> {
        let body = self.statement();
        self.expect("while")?;
        let condition = self.bracketed()?;
        self.take(";").then(|| looping(Some(condition), None, body, true))
    }

    fn switch(&mut self) -> Option<Action> {
        let value = self.bracketed()?;
        self.expect("{")?;
        let (mut labels, mut statements) = (Vec::new(), Vec::new());
        while !self.take("}") && !self.is_done() {
            if self.take("case") || self.take("default") {
                labels.push((self.expression_before(":")?, statements.len()));
            } else {
                statements.push(self.statement());
            }
        }
        Some(Action::Switch(value, labels, statements))
    }

    fn bracketed(&mut self) -> Option<Expression> {
        self.expect("(")?;
        self.expression_before(")")?
    }

    /// An expression or nothing, and then `end`.
    pub(super) fn expression_before(&mut self, end: &str) -> Option<Option<Expression>> {
        let expression = if self.ahead(0) == end { None } else { Some(self.expression()?) };
        self.take(end).then_some(expression)
    }
}

fn looping(
    condition: Option<Expression>,
    step: Option<Expression>,
    body: Statement,
    tests_last: bool,
) -> Action {
    Action::Loop(Loop { condition, step, body, tests_last }.into())
}
