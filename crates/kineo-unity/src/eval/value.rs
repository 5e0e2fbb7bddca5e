//! HLSL's values, and its rules for converting and combining them.

use super::number::{Doubt, Number};
use crate::arithmetic::Operator;
use crate::hlsl::syntax::{Kind, Numeric};

#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    /// Row by row.
    Numbers(Numeric, Vec<Number<'a>>),
    Struct(Vec<(&'a str, Value<'a>)>),
    Array(Vec<Value<'a>>),
    /// A texture or a sampler, by the name of its global.
    Resource(&'a str),
    /// Not even its type is known.
    Unknown(Doubt<'a>),
}

impl<'a> Value<'a> {
    pub(super) fn vector(kind: Kind, numbers: impl IntoIterator<Item = Number<'a>>) -> Self {
        let numbers: Vec<Number> = numbers.into_iter().collect();
        Self::Numbers(Numeric::vector(kind, numbers.len()), numbers)
    }

    pub(super) fn floats(values: &[f64]) -> Self {
        Self::vector(Kind::Float, values.iter().map(|&value| value.into()))
    }

    /// Its type, if it is numbers. An unknown acts as a scalar, which suits any vector.
    pub(super) fn numeric(&self) -> Numeric {
        match self {
            Self::Numbers(numeric, _) => *numeric,
            _ => Numeric::vector(Kind::Float, 1),
        }
    }

    /// A component. A scalar has the same one everywhere.
    pub(super) fn at(&self, index: usize) -> Number<'a> {
        match self {
            Self::Numbers(_, numbers) if let [only] = numbers[..] => only,
            Self::Numbers(_, numbers) => numbers.get(index).copied().unwrap_or(0.0.into()),
            Self::Unknown(doubt) => (*doubt).into(),
            _ => f64::NAN.into(),
        }
    }

    pub(super) fn member(&self, name: &str) -> Option<&Self> {
        let Self::Struct(members) = self else { return None };
        members.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// Adds every number in it to `all`.
    pub(super) fn flatten(&self, all: &mut Vec<Number<'a>>) {
        match self {
            Self::Numbers(_, numbers) => all.extend(numbers),
            Self::Struct(members) => members.iter().for_each(|(_, value)| value.flatten(all)),
            Self::Array(items) => items.iter().for_each(|item| item.flatten(all)),
            Self::Resource(_) | Self::Unknown(_) => all.push(self.at(0)),
        }
    }

    /// Replaces every number in it, in order.
    pub(super) fn change(&mut self, change: &mut impl FnMut(Number<'a>) -> Number<'a>) {
        match self {
            Self::Numbers(numeric, numbers) => {
                numbers.iter_mut().for_each(|it| *it = change(*it).stored_as(numeric.kind));
            }
            Self::Struct(members) => members.iter_mut().for_each(|(_, value)| value.change(change)),
            Self::Array(items) => items.iter_mut().for_each(|item| item.change(change)),
            Self::Resource(_) | Self::Unknown(_) => {}
        }
    }

    /// As an implicit cast does it: a scalar spreads, and a longer vector is cut short.
    pub(super) fn converted(&self, to: Numeric) -> Self {
        let from = self.numeric();
        let is_matrix = from.rows > 1 && to.rows > 1;
        let source = |index: usize| match is_matrix {
            true => index / to.columns * from.columns + index % to.columns,
            false => index,
        };
        Self::Numbers(
            to,
            (0..to.count()).map(|it| self.at(source(it)).stored_as(to.kind)).collect(),
        )
    }

    /// Takes `value` and keeps its own type, if it has one.
    pub(super) fn assign(&mut self, value: Self) {
        match (&mut *self, &value) {
            (Self::Numbers(numeric, _), _) => *self = value.converted(*numeric),
            (Self::Struct(_) | Self::Array(_), Self::Numbers(..) | Self::Unknown(_)) => {
                self.change(&mut |_| value.at(0));
            }
            _ => *self = value,
        }
    }

    /// Becomes itself or `other`, where `doubt` hides which.
    pub(super) fn merge(&mut self, other: &Self, doubt: Doubt<'a>) {
        let mut others = Vec::new();
        other.flatten(&mut others);
        let mut others = others.into_iter();
        self.change(&mut |own| own.or(others.next().unwrap_or(doubt.into()), doubt));
        if matches!((&*self, other), (Self::Resource(own), Self::Resource(other)) if own != other) {
            *self = Self::Unknown(doubt);
        }
    }

    /// Applies `function` to each component in turn, over as many as the shortest vector has.
    pub(super) fn zip<const N: usize>(
        values: [&Self; N],
        kind: Kind,
        function: impl Fn([Number<'a>; N]) -> Number<'a>,
    ) -> Self {
        let vectors = values.iter().map(|value| value.numeric()).filter(|it| it.count() > 1);
        let shape = vectors.min_by_key(|numeric| numeric.count());
        if shape.is_none() && values.iter().any(|value| matches!(value, Self::Unknown(_))) {
            // It may be a vector, so whatever comes of it must still suit one.
            let number = function(values.map(|value| value.at(0)));
            return match number.guess() {
                Some(doubt) if number.value.is_nan() => Self::Unknown(doubt),
                _ => Self::vector(kind, [number]),
            };
        }
        let numeric = Numeric { kind, ..shape.unwrap_or(Numeric::vector(kind, 1)) };
        let numbers = (0..numeric.count()).map(|index| function(values.map(|it| it.at(index))));
        Self::Numbers(numeric, numbers.collect())
    }

    pub(super) fn apply(&self, operator: Operator, other: &Self) -> Self {
        let kind = self.numeric().kind.max(other.numeric().kind).max(Kind::Int);
        let result = if operator.gives_bool() { Kind::Bool } else { kind };
        Self::zip([self, other], result, |[a, b]| match kind {
            Kind::Uint => {
                let wrapped = |it| Number::of([it], |[value]| value.rem_euclid(2f64.powi(32)));
                wrapped(wrapped(a).apply(operator, wrapped(b), true))
            }
            _ => a.apply(operator, b, kind == Kind::Int),
        })
    }
}

/// The components that a swizzle such as `xy` or `bgr` names.
pub(super) fn swizzle(name: &str) -> Option<Vec<usize>> {
    let index = |letter| "xyzwrgba".find(letter).map(|at| at % 4);
    name.chars().map(index).collect::<Option<Vec<_>>>().filter(|indices| indices.len() <= 4)
}
