//! One component of a value, and what is in doubt about it.

use crate::arithmetic::{Operator, snapped};
use crate::hlsl::syntax::{Kind, Place};

/// Why a number isn't simply a function of the time, the mesh's UVs and the material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Why {
    /// It comes from the texture that is being probed. Alone of these, it is exact.
    Probe,
    OtherTexture,
    /// A uniform that no property sets.
    Script,
    /// A part of the mesh or the screen other than the first UVs.
    Input,
    /// A function or variable of Unity's, or a construct that isn't evaluated.
    Unsupported,
    Unset,
    Unread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Doubt<'a> {
    pub why: Why,
    pub name: &'a str,
    pub place: Place,
}

/// A number in doubt is NaN, until it meets a known one. Then it drops out, so that a colour times
/// unknown lighting is still that colour, though in doubt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number<'a> {
    pub value: f64,
    pub doubt: Option<Doubt<'a>>,
    /// Whether it grew large in a `half`, which a phone holds in 16 bits.
    pub strains_half: bool,
}

impl From<f64> for Number<'_> {
    fn from(value: f64) -> Self {
        Self { value, doubt: None, strains_half: false }
    }
}

impl<'a> From<Doubt<'a>> for Number<'a> {
    fn from(doubt: Doubt<'a>) -> Self {
        Self { doubt: Some(doubt), ..f64::NAN.into() }
    }
}

impl<'a> Number<'a> {
    /// Past any grid's columns and rows.
    const LARGE: f64 = 256.0;

    /// Its doubt, unless it is exact.
    pub(super) fn guess(self) -> Option<Doubt<'a>> {
        self.doubt.filter(|doubt| doubt.why != Why::Probe)
    }

    /// `value`, as worked out from `sources`.
    pub(super) fn derived(value: f64, sources: &[Self]) -> Self {
        let guess = sources.iter().find_map(|source| source.guess());
        let doubt = guess.or_else(|| sources.iter().find_map(|source| source.doubt));
        Self { value, doubt, strains_half: sources.iter().any(|source| source.strains_half) }
    }

    /// `function` of numbers that are all needed.
    pub(super) fn of<const N: usize>(
        sources: [Self; N],
        function: impl Fn([f64; N]) -> f64,
    ) -> Self {
        let is_lost = sources.iter().any(|source| source.value.is_nan());
        Self::derived(
            if is_lost { f64::NAN } else { function(sources.map(|it| it.value)) },
            &sources,
        )
    }

    pub(super) fn is_exactly(self, value: f64) -> bool {
        self.value == value && self.doubt.is_none()
    }

    pub(super) fn apply(self, operator: Operator, other: Self, are_whole: bool) -> Self {
        use Operator::{Add, And, Divide, Multiply, Subtract};
        if matches!(operator, Multiply | And) && (self.is_exactly(0.0) || other.is_exactly(0.0)) {
            return 0.0.into();
        }
        let is_unknown = |number: Self| number.value.is_nan() && number.doubt.is_some();
        let value = match operator {
            Add | Subtract | Multiply | Divide if is_unknown(other) => self.value,
            Add | Multiply if is_unknown(self) => other.value,
            // Ambient and direct light share a surface's colour out between them.
            Add if self.guess().is_some() && other.guess().is_some() => self.value.max(other.value),
            _ => return Self::of([self, other], |[a, b]| operator.apply(a, b, are_whole)),
        };
        Self::derived(value, &[self, other])
    }

    /// `yes` or `no`, by this condition.
    pub(super) fn choose(self, yes: Self, no: Self) -> Self {
        match self.guess() {
            Some(doubt) => yes.or(no, doubt),
            None => {
                let chosen = if self.value != 0.0 { yes } else { no };
                Self::derived(chosen.value, &[chosen, self])
            }
        }
    }

    /// This number or `other`, where `doubt` hides which.
    pub(super) fn or(self, other: Self, doubt: Doubt<'a>) -> Self {
        match self.value == other.value {
            true => Self::derived(self.value, &[self, other]),
            false => Self::derived(self.value.max(other.value), &[doubt.into(), self, other]),
        }
    }

    pub(super) fn stored_as(self, kind: Kind) -> Self {
        match kind {
            Kind::Bool => Self::of([self], |[value]| (value != 0.0).into()),
            Kind::Int => Self::of([self], |[value]| snapped(value).trunc()),
            Kind::Uint => Self::of([self], |[value]| snapped(value).trunc().max(0.0)),
            Kind::Half if self.value.abs() > Self::LARGE => Self { strains_half: true, ..self },
            Kind::Half | Kind::Float => self,
        }
    }
}
