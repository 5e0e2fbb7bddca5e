//! The state of one run of a shader stage: its variables, and what it has sampled.

use std::cell::Cell;

use super::number::{Doubt, Number, Why};
use super::value::Value;
use super::{Probe, Read, Uniforms};
use crate::hlsl::syntax::{Expression, Numeric, Place, Program, Variable};

/// For one run of one stage.
const MOST_STEPS: u32 = 200_000;
const MOST_DEPTH: u32 = 256;
const MOST_ITEMS: f64 = 4096.0;

/// Evaluation went past a limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exhausted(pub Place);

pub(super) type Outcome<T> = Result<T, Exhausted>;

/// In force where code may or may not run, since its condition isn't known.
#[derive(Clone, Copy)]
pub(super) struct Guard<'a> {
    pub doubt: Doubt<'a>,
    /// Locals from this index on were made under it, and so needn't fear it.
    pub first_inner: usize,
}

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub uniforms: &'a Uniforms,
    pub probe: Probe<'a>,
    pub seconds: f64,
    /// The steps that all runs together may still take.
    pub budget: &'a Cell<u64>,
    pub locals: Vec<(&'a str, Value<'a>)>,
    /// Those that have been used so far.
    pub globals: Vec<(&'a str, Value<'a>)>,
    /// Where the running function's locals start.
    pub first_local: usize,
    pub guard: Option<Guard<'a>>,
    pub place: Place,
    pub reads: Vec<Read<'a>>,
    /// Whether it discards pixels by what it samples.
    pub clips: bool,
    pub steps: u32,
    pub depth: u32,
}

/// Where a variable is kept.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Local(usize),
    Global(usize),
}

impl<'a> Machine<'a> {
    /// Runs one step of the tree, within the limits.
    pub(super) fn step<T>(&mut self, run: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.spend(1)?;
        self.depth += 1;
        let outcome = if self.depth <= MOST_DEPTH { run(self) } else { Err(Exhausted(self.place)) };
        self.depth -= 1;
        outcome
    }

    pub(super) fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.steps = self.steps.saturating_add(steps as u32);
        self.budget.set(self.budget.get().saturating_sub(steps as u64));
        if self.steps > MOST_STEPS || self.budget.get() == 0 {
            Err(Exhausted(self.place))
        } else {
            Ok(())
        }
    }

    pub(super) fn doubt(&self, why: Why, name: &'a str) -> Doubt<'a> {
        Doubt { why, name, place: self.place }
    }

    pub(super) fn unsupported(&self, name: &'a str) -> Value<'a> {
        Value::Unknown(self.doubt(Why::Unsupported, name))
    }

    pub(super) fn local(&self, name: &str) -> Option<usize> {
        let visible = &self.locals[self.first_local..];
        visible.iter().rposition(|(own, _)| *own == name).map(|index| self.first_local + index)
    }

    pub(super) fn find(&mut self, name: &'a str) -> Outcome<Slot> {
        if let Some(index) = self.local(name) {
            return Ok(Slot::Local(index));
        }
        if let Some(index) = self.globals.iter().position(|(own, _)| *own == name) {
            return Ok(Slot::Global(index));
        }
        // A global's initial value sees no locals.
        let outer = std::mem::replace(&mut self.first_local, self.locals.len());
        let value = self.global(name)?;
        self.first_local = outer;
        self.globals.push((name, value));
        Ok(Slot::Global(self.globals.len() - 1))
    }

    pub(super) fn slot(&mut self, slot: Slot) -> &mut Value<'a> {
        match slot {
            Slot::Local(index) => &mut self.locals[index].1,
            Slot::Global(index) => &mut self.globals[index].1,
        }
    }

    /// Unity's includes declare some properties for a shader, so a name may have no declaration.
    fn global(&mut self, name: &'a str) -> Outcome<Value<'a>> {
        let declared = self.program.globals.get(name);
        if let Some(variable) = declared.filter(|it| it.is_static) {
            return self.declared(variable, 0.0.into());
        }
        let property = self.uniforms.numbers.get(name).map(|numbers| Value::floats(numbers));
        let is_resource = self.uniforms.textures.iter().any(|texture| texture.name == name)
            || name.starts_with("sampler");
        Ok(match (declared, property) {
            _ if name == "kineo_seconds" => Value::floats(&[self.seconds]),
            _ if is_resource => Value::Resource(name),
            (Some(variable), Some(property)) => self.cast(&variable.type_name, property)?,
            (None, Some(property)) => property,
            (Some(variable), None) => {
                self.declared(variable, self.doubt(Why::Script, name).into())?
            }
            (None, None) => self.unsupported(name),
        })
    }

    /// A variable with its initial value, or else filled with `unset`.
    pub(super) fn declared(
        &mut self,
        variable: &'a Variable,
        unset: Number<'a>,
    ) -> Outcome<Value<'a>> {
        let mut value = self.blank(variable, unset)?;
        match &variable.initial {
            Some(list @ Expression::List(_)) => {
                let mut numbers = Vec::new();
                self.evaluate(list)?.flatten(&mut numbers);
                if let (Value::Array(items), Some(None)) = (&mut value, &variable.length) {
                    let item = self.typed(&variable.type_name, unset)?;
                    *items = vec![item.clone(); numbers.len() / item.numeric().count()];
                }
                let mut numbers = numbers.into_iter();
                value.change(&mut |_| numbers.next().unwrap_or(unset));
            }
            Some(initial) => value.assign(self.evaluate(initial)?),
            None => {}
        }
        Ok(value)
    }

    /// A value of `variable`'s type, filled with `fill`.
    pub(super) fn blank(&mut self, variable: &'a Variable, fill: Number<'a>) -> Outcome<Value<'a>> {
        let length = match &variable.length {
            None => return self.typed(&variable.type_name, fill),
            Some(None) => 0.0,
            Some(Some(length)) => self.evaluate(length)?.at(0).value.min(MOST_ITEMS),
        };
        let items = (0..length as usize).map(|_| self.typed(&variable.type_name, fill));
        items.collect::<Outcome<_>>().map(Value::Array)
    }

    pub(super) fn typed(&mut self, type_name: &'a str, fill: Number<'a>) -> Outcome<Value<'a>> {
        self.step(|this| {
            if let Some(numeric) = Numeric::named(type_name) {
                return Ok(Value::Numbers(numeric, vec![fill; numeric.count()]));
            }
            let Some(members) = this.program.structs.get(type_name) else {
                return Ok(Value::Unknown(
                    fill.doubt.unwrap_or(this.doubt(Why::Unsupported, type_name)),
                ));
            };
            let members = members.iter().map(|it| Ok((&*it.name, this.blank(it, fill)?)));
            members.collect::<Outcome<_>>().map(Value::Struct)
        })
    }

    pub(super) fn cast(&mut self, type_name: &'a str, value: Value<'a>) -> Outcome<Value<'a>> {
        Ok(match (Numeric::named(type_name), value) {
            (Some(numeric), value) => value.converted(numeric),
            (None, scalar @ Value::Numbers(..)) if self.program.structs.contains_key(type_name) => {
                self.typed(type_name, scalar.at(0))?
            }
            (None, value) => value,
        })
    }
}
