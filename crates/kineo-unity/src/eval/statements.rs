//! Runs statements.
//!
//! Where a condition isn't known, both ways run under a guard, and whatever they change comes into
//! doubt. So lighting can branch and loop as it likes, while a coordinate is exact or is refused.

use super::machine::{Guard, Machine, Outcome};
use super::number::{Doubt, Why};
use super::value::Value;
use crate::arithmetic::Operator;
use crate::hlsl::syntax::{Action, Expression, Loop, Statement};

/// Rounds of a loop whose end isn't known: enough for doubt to pass from one variable to the next.
const BLIND_ROUNDS: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Next,
    Continue,
    Break,
    Return,
}

/// What the running function has returned so far.
#[derive(Default)]
pub(super) struct Returned<'a> {
    pub value: Option<Value<'a>>,
    /// Why it isn't known whether it has.
    doubt: Option<Doubt<'a>>,
}

impl<'a> Machine<'a> {
    pub(super) fn execute(
        &mut self,
        statement: &'a Statement,
        returned: &mut Returned<'a>,
    ) -> Outcome<Flow> {
        self.place = statement.place;
        self.step(|this| {
            match &statement.action {
                Action::Block(statements) => return this.block(statements, returned),
                Action::If(condition, ways) => return this.branch(condition, ways, returned),
                Action::Loop(looping) => return this.repeat(looping, returned),
                Action::Switch(value, labels, statements) => {
                    return this.switch(value, labels, statements, returned);
                }
                Action::Break => return Ok(Flow::Break),
                Action::Continue => return Ok(Flow::Continue),
                Action::Return(expression) => {
                    if let Some(expression) = expression {
                        let mut value = this.evaluate(expression)?;
                        if let Some((earlier, doubt)) = returned.value.as_ref().zip(returned.doubt)
                        {
                            value.merge(earlier, doubt);
                        }
                        returned.value = Some(value);
                    }
                    return Ok(Flow::Return);
                }
                Action::Declare(variables) => {
                    for variable in variables {
                        let unset = this.doubt(Why::Unset, &variable.name);
                        let value = this.declared(variable, unset.into())?;
                        this.locals.push((&variable.name, value));
                    }
                }
                Action::Evaluate(Expression::Call(name, arguments)) => {
                    this.call_for_effect(name, arguments)?
                }
                Action::Evaluate(expression) => drop(this.evaluate(expression)?),
                Action::Discard => this.clips = true,
                Action::Unread(names) => {
                    for name in names {
                        let slot = this.find(name)?;
                        let mut value = this.slot(slot).clone();
                        this.suspect(&mut value, Why::Unread, "");
                        *this.slot(slot) = match value {
                            Value::Unknown(_) => Value::Unknown(this.doubt(Why::Unread, "")),
                            value => value,
                        };
                    }
                }
            }
            Ok(Flow::Next)
        })
    }

    fn block(&mut self, statements: &'a [Statement], returned: &mut Returned<'a>) -> Outcome<Flow> {
        let (outer, mut flow) = (self.locals.len(), Flow::Next);
        for statement in statements {
            flow = self.execute(statement, returned)?;
            if flow != Flow::Next {
                break;
            }
        }
        self.locals.truncate(outer);
        Ok(flow)
    }

    fn branch(
        &mut self,
        condition: &'a Expression,
        ways: &'a [Statement; 2],
        returned: &mut Returned<'a>,
    ) -> Outcome<Flow> {
        let condition = self.evaluate(condition)?.at(0);
        match condition.guess() {
            None => self.execute(&ways[usize::from(condition.value == 0.0)], returned),
            Some(doubt) => self.perhaps(ways, doubt, returned).map(|()| Flow::Next),
        }
    }

    /// Runs statements of which any may be the one that runs.
    fn perhaps(
        &mut self,
        ways: &'a [Statement],
        doubt: Doubt<'a>,
        returned: &mut Returned<'a>,
    ) -> Outcome<()> {
        let (outer, guard) = (self.guard, Guard { doubt, first_inner: self.locals.len() });
        let mut may_have_left = false;
        for way in ways {
            self.guard = Some(guard);
            let flow = self.execute(way, returned)?;
            // A guard that is still in force from within means that something there may have left.
            may_have_left |=
                flow != Flow::Next || self.guard.is_some_and(|it| it.first_inner == usize::MAX);
            returned.doubt = returned.doubt.or(returned.value.is_some().then_some(doubt));
        }
        // What follows a possible `break` or `return` may not run either.
        self.guard =
            if may_have_left { Some(Guard { doubt, first_inner: usize::MAX }) } else { outer };
        Ok(())
    }

    fn repeat(&mut self, looping: &'a Loop, returned: &mut Returned<'a>) -> Outcome<Flow> {
        let (outer, mut blind_rounds, mut flow) = (self.guard, 0, Flow::Next);
        let mut skips_test = looping.tests_last;
        while blind_rounds < BLIND_ROUNDS && !matches!(flow, Flow::Break | Flow::Return) {
            let test = looping.condition.as_ref().filter(|_| !std::mem::take(&mut skips_test));
            let condition = test.map(|it| self.evaluate(it)).transpose()?.map(|it| it.at(0));
            if let Some(doubt) = condition.and_then(|condition| condition.guess()) {
                self.guard = Some(Guard { doubt, first_inner: self.locals.len() });
            } else if condition.is_some_and(|condition| condition.value == 0.0) {
                break;
            }
            flow = self.execute(&looping.body, returned)?;
            if let Some(step) =
                looping.step.as_ref().filter(|_| matches!(flow, Flow::Next | Flow::Continue))
            {
                self.evaluate(step)?;
            }
            blind_rounds += u32::from(self.guard.map(|it| it.doubt) != outer.map(|it| it.doubt));
        }
        if blind_rounds > 0 && returned.value.is_some() {
            returned.doubt = returned.doubt.or(self.guard.map(|guard| guard.doubt));
            return Ok(Flow::Next);
        }
        self.guard = outer;
        Ok(if flow == Flow::Return { flow } else { Flow::Next })
    }

    fn switch(
        &mut self,
        value: &'a Expression,
        labels: &'a [(Option<Expression>, usize)],
        statements: &'a [Statement],
        returned: &mut Returned<'a>,
    ) -> Outcome<Flow> {
        let (value, outer) = (self.evaluate(value)?, self.guard);
        if let Some(doubt) = value.at(0).guess() {
            self.perhaps(statements, doubt, returned)?;
            self.guard = if returned.value.is_some() { self.guard } else { outer };
            return Ok(Flow::Next);
        }
        let mut start = labels.iter().find(|(label, _)| label.is_none()).map(|&(_, at)| at);
        for (label, at) in labels {
            if let Some(label) = label
                && self.evaluate(label)?.apply(Operator::Equal, &value).at(0).value == 1.0
            {
                start = Some(*at);
            }
        }
        let flow = self.block(&statements[start.unwrap_or(statements.len())..], returned)?;
        Ok(if flow == Flow::Break { Flow::Next } else { flow })
    }
}
