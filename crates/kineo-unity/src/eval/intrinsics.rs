//! HLSL's own functions.

use super::number::Number;
use super::value::Value;
use crate::arithmetic::{Operator, snapped};
use crate::hlsl::syntax::{Kind, Numeric};

/// The result of the intrinsic `name`, if there is one for these arguments.
pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    // These keep integers as integers, which decides how a later division rounds.
    let keeps_kind = matches!(name, "abs" | "min" | "max" | "clamp" | "mad");
    let widest = arguments.iter().map(|argument| argument.numeric().kind).max()?;
    let kind = match name {
        "sign" => Kind::Int,
        _ if keeps_kind => widest,
        _ => Kind::Float,
    };
    Some(match (name, arguments) {
        ("fmod", [a, b]) => {
            Value::zip([a, b], kind, |[a, b]| a.apply(Operator::Remainder, b, false))
        }
        ("lerp", [a, b, share]) => Value::zip([a, b, share], kind, lerp),
        ("dot", [a, b]) => Value::vector(widest, [dot(a, b)]),
        ("length", [a]) => length(a),
        ("distance", [a, b]) => length(&a.apply(Operator::Subtract, b)),
        ("normalize", [a]) => a.apply(Operator::Divide, &length(a)),
        ("mul", [a, b]) => product(a, b),
        ("any", [a]) => Value::vector(Kind::Bool, [reduce(a, Operator::Or, 0.0)]),
        ("all", [a]) => Value::vector(Kind::Bool, [reduce(a, Operator::And, 1.0)]),
        (_, [a]) => {
            let function = of_one(name)?;
            Value::zip([a], kind, |numbers| Number::of(numbers, |[a]| function(a)))
        }
        (_, [a, b]) => {
            let function = of_two(name)?;
            Value::zip([a, b], kind, |numbers| Number::of(numbers, |[a, b]| function(a, b)))
        }
        (_, [a, b, c]) => {
            let function = of_three(name)?;
            Value::zip([a, b, c], kind, |numbers| Number::of(numbers, function))
        }
        _ => return None,
    })
}

fn of_one(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "floor" => |x| snapped(x).floor(),
        "ceil" => |x| snapped(x).ceil(),
        "trunc" => |x| snapped(x).trunc(),
        "round" => |x| (snapped(2.0 * x) / 2.0).round_ties_even(),
        "frac" => |x| snapped(x) - snapped(x).floor(),
        "abs" => f64::abs,
        "sign" => |x| f64::from(x > 0.0) - f64::from(x < 0.0),
        "saturate" => |x| x.clamp(0.0, 1.0),
        "rcp" => f64::recip,
        "sqrt" => f64::sqrt,
        "rsqrt" => |x| x.sqrt().recip(),
        "exp" => f64::exp,
        "exp2" => f64::exp2,
        "log" => f64::ln,
        "log2" => f64::log2,
        "log10" => f64::log10,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "radians" => f64::to_radians,
        "degrees" => f64::to_degrees,
        _ => return None,
    })
}

fn of_two(name: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        "min" => f64::min,
        "max" => f64::max,
        "pow" => f64::powf,
        "atan2" => f64::atan2,
        "step" => |edge, x| Operator::AtLeast.apply(x, edge, false),
        _ => return None,
    })
}

fn of_three(name: &str) -> Option<fn([f64; 3]) -> f64> {
    Some(match name {
        "clamp" => |[x, least, most]| x.max(least).min(most),
        "mad" => |[a, b, c]| a * b + c,
        "smoothstep" => |[from, to, x]| {
            let share = ((x - from) / (to - from)).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        },
        _ => return None,
    })
}

/// Shaders switch with `lerp`, so the side that is switched off mustn't cast doubt.
fn lerp([a, b, share]: [Number<'_>; 3]) -> Number<'_> {
    match share.guess() {
        _ if share.is_exactly(0.0) => a,
        _ if share.is_exactly(1.0) => b,
        Some(doubt) if b.doubt.is_none() && a.doubt.is_some() => a.or(doubt.into(), doubt),
        Some(doubt) if a.doubt.is_none() && b.doubt.is_some() => b.or(doubt.into(), doubt),
        Some(doubt) => a.or(b, doubt),
        None if a.value.is_nan() || b.value.is_nan() => {
            Number::derived(a.value.max(b.value), &[a, b, share])
        }
        None => Number::of([a, b, share], |[a, b, share]| a + (b - a) * share),
    }
}

fn reduce<'a>(vector: &Value<'a>, operator: Operator, start: f64) -> Number<'a> {
    let numbers = (0..vector.numeric().count()).map(|index| vector.at(index));
    numbers
        .fold(start.into(), |sum, it| Number::of([sum, it], |[a, b]| operator.apply(a, b, false)))
}

fn dot<'a>(a: &Value<'a>, b: &Value<'a>) -> Number<'a> {
    let times = |pair: [Number<'a>; 2]| match pair.iter().any(|it| it.is_exactly(0.0)) {
        true => 0.0.into(),
        false => Number::of(pair, |[a, b]| a * b),
    };
    reduce(&Value::zip([a, b], Kind::Float, times), Operator::Add, 0.0)
}

fn length<'a>(vector: &Value<'a>) -> Value<'a> {
    Value::vector(Kind::Float, [Number::of([dot(vector, vector)], |[square]| square.sqrt())])
}

/// A vector is a row on the left, and a column on the right.
fn product<'a>(a: &Value<'a>, b: &Value<'a>) -> Value<'a> {
    if let Some(unknown) = [a, b].into_iter().find(|it| matches!(it, Value::Unknown(_))) {
        return unknown.clone();
    }
    let (left, right) = (a.numeric(), b.numeric());
    if left.count() == 1 || right.count() == 1 {
        return a.apply(Operator::Multiply, b);
    }
    let (height, width) =
        if right.rows == 1 { (right.columns, 1) } else { (right.rows, right.columns) };
    let inner = 0..left.columns.min(height);
    let entry = |index: usize| {
        let row = inner.clone().map(|at| a.at(index / width * left.columns + at));
        let column = inner.clone().map(|at| b.at(at * width + index % width));
        dot(&Value::vector(Kind::Float, row), &Value::vector(Kind::Float, column))
    };
    let (rows, columns) = if width == 1 { (1, left.rows) } else { (left.rows, width) };
    Value::Numbers(
        Numeric { kind: Kind::Float, rows, columns },
        (0..rows * columns).map(entry).collect(),
    )
}
