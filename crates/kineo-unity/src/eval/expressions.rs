//! Evaluates expressions, and stores into the ones that name a place.

use super::machine::{Machine, Outcome, Slot};
use super::number::{Number, Why};
use super::value::{Value, swizzle};
use crate::hlsl::syntax::{Expression, Kind, Numeric};

impl<'a> Machine<'a> {
    pub(super) fn evaluate(&mut self, expression: &'a Expression) -> Outcome<Value<'a>> {
        self.step(|this| {
            Ok(match expression {
                Expression::Number(value, kind) => Value::vector(*kind, [(*value).into()]),
                Expression::Name(name) => {
                    let slot = this.find(name)?;
                    this.copy_of(slot)?
                }
                Expression::Member(whole, name) => {
                    let whole = this.evaluate(whole)?;
                    this.member_of(&whole, name)
                }
                Expression::Index(pair) => {
                    let (whole, index) = (this.evaluate(&pair[0])?, this.evaluate(&pair[1])?);
                    this.item_of(&whole, index.at(0))
                }
                Expression::Call(name, arguments) => this.call(name, arguments)?,
                Expression::Cast(type_name, value) => {
                    let value = this.evaluate(value)?;
                    this.cast(type_name, value)?
                }
                Expression::Binary(operator, pair) => {
                    this.evaluate(&pair[0])?.apply(*operator, &this.evaluate(&pair[1])?)
                }
                Expression::Assign { operator, sides, gives_old } => {
                    let (mut new, old) = (this.evaluate(&sides[1])?, this.evaluate(&sides[0])?);
                    if let Some(operator) = operator {
                        new = old.apply(*operator, &new);
                    }
                    this.store(&sides[0], new.clone())?;
                    if *gives_old { old } else { new }
                }
                Expression::Choice(parts) => this.choice(parts)?,
                Expression::List(items) => Value::Array(this.evaluate_all(items)?),
                Expression::Sequence(parts) => {
                    this.evaluate_all(parts)?.swap_remove(parts.len() - 1)
                }
            })
        })
    }

    pub(super) fn evaluate_all(&mut self, list: &'a [Expression]) -> Outcome<Vec<Value<'a>>> {
        list.iter().map(|item| self.evaluate(item)).collect()
    }

    fn copy_of(&mut self, slot: Slot) -> Outcome<Value<'a>> {
        let value = self.slot(slot).clone();
        if let Value::Array(items) = &value {
            self.spend(items.len() / 4)?;
        }
        Ok(value)
    }

    /// HLSL evaluates both sides, and chooses for each component.
    fn choice(&mut self, parts: &'a [Expression; 3]) -> Outcome<Value<'a>> {
        let condition = self.evaluate(&parts[0])?;
        let (yes, no) = (self.evaluate(&parts[1])?, self.evaluate(&parts[2])?);
        let kind = yes.numeric().kind.max(no.numeric().kind);
        Ok(Value::zip([&condition, &yes, &no], kind, |[condition, yes, no]| {
            condition.choose(yes, no)
        }))
    }

    fn member_of(&self, whole: &Value<'a>, name: &'a str) -> Value<'a> {
        match (whole, swizzle(name)) {
            (Value::Unknown(_), _) => whole.clone(),
            (Value::Numbers(numeric, _), Some(indices)) => {
                Value::vector(numeric.kind, indices.into_iter().map(|index| whole.at(index)))
            }
            _ => whole.member(name).cloned().unwrap_or_else(|| self.unsupported(name)),
        }
    }

    fn item_of(&self, whole: &Value<'a>, index: Number<'a>) -> Value<'a> {
        let at = index.stored_as(Kind::Int).value as usize;
        let item = match (whole, index.doubt) {
            (&Value::Unknown(doubt), _) | (_, Some(doubt)) => return Value::Unknown(doubt),
            (Value::Array(items), _) => items.get(at).cloned(),
            (Value::Numbers(numeric, numbers), _) => numbers
                .chunks(item_length(*numeric))
                .nth(at)
                .map(|it| Value::vector(numeric.kind, it.to_vec())),
            _ => None,
        };
        item.unwrap_or_else(|| self.unsupported("an index out of range"))
    }

    /// Stores into a variable or a part of one. Anything else is passed over.
    pub(super) fn store(&mut self, target: &'a Expression, value: Value<'a>) -> Outcome<()> {
        self.step(|this| match target {
            Expression::Name(name) => {
                let slot = this.find(name)?;
                this.write(slot, value);
                Ok(())
            }
            Expression::Member(outer, name) => {
                let mut whole = this.evaluate(outer)?;
                set_member(&mut whole, name, value);
                this.store(outer, whole)
            }
            Expression::Index(pair) => {
                let (mut whole, index) = (this.evaluate(&pair[0])?, this.evaluate(&pair[1])?);
                set_item(&mut whole, index.at(0), value);
                this.store(&pair[0], whole)
            }
            _ => Ok(()),
        })
    }

    fn write(&mut self, slot: Slot, value: Value<'a>) {
        let guard =
            self.guard.filter(|guard| !matches!(slot, Slot::Local(at) if at >= guard.first_inner));
        let kept = self.slot(slot);
        let before = guard.map(|guard| (kept.clone(), guard.doubt));
        kept.assign(value);
        if let Some((old, doubt)) = before {
            kept.merge(&old, doubt);
        }
    }

    /// Casts doubt on what code that can't be followed may have changed.
    pub(super) fn suspect(&self, value: &mut Value<'a>, why: Why, name: &'a str) {
        let doubt = self.doubt(why, name);
        value.change(&mut |number| Number::derived(number.value, &[doubt.into(), number]));
    }
}

fn item_length(numeric: Numeric) -> usize {
    if numeric.rows > 1 { numeric.columns } else { 1 }
}

fn set_member<'a>(whole: &mut Value<'a>, name: &'a str, value: Value<'a>) {
    match (&mut *whole, swizzle(name)) {
        (Value::Struct(members), _) => match members.iter_mut().find(|(own, _)| *own == name) {
            Some((_, member)) => member.assign(value),
            None => members.push((name, value)),
        },
        (Value::Numbers(numeric, numbers), Some(indices)) if numeric.rows == 1 => {
            for (from, to) in
                indices.into_iter().enumerate().filter(|&(_, to)| to < numeric.columns)
            {
                numbers[to] = value.at(from);
            }
        }
        (Value::Unknown(_), Some(_)) => {}
        // A struct of Unity's has whichever members are stored in it.
        _ => *whole = Value::Struct(vec![(name, value)]),
    }
}

fn set_item<'a>(whole: &mut Value<'a>, index: Number<'a>, value: Value<'a>) {
    let at = index.value as usize;
    match (&mut *whole, index.doubt) {
        (_, Some(doubt)) => whole.assign(Value::Unknown(doubt)),
        (Value::Array(items), _) if at < items.len() => items[at].assign(value),
        (Value::Numbers(numeric, numbers), _) => {
            let item = numbers.chunks_mut(item_length(*numeric)).nth(at).into_iter().flatten();
            item.enumerate().for_each(|(from, number)| *number = value.at(from));
        }
        _ => {}
    }
}
