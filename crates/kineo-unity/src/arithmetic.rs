//! A shader's arithmetic on single numbers, as its author means it.
//!
//! It is done in doubles, and what lies within rounding error of a whole number counts as whole. So
//! `floor(49 * (1.0 / 49))` is 1, where a GPU may go either way.

/// Relative. Far above a double's rounding, and far below any offset that a shader adds.
const ROUNDING: f64 = 1e-12;

fn is_same(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= ROUNDING * a.abs().min(b.abs()).max(1e3)
}

/// The whole number that `number` misses only by rounding, or else itself.
pub(crate) fn snapped(number: f64) -> f64 {
    if is_same(number, number.round()) { number.round() } else { number }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

impl Operator {
    /// The operator that a symbol stands for, and how tightly it binds.
    pub(crate) fn written(symbol: &str) -> Option<(Self, u8)> {
        Some(match symbol {
            "*" => (Self::Multiply, 10),
            "/" => (Self::Divide, 10),
            "%" => (Self::Remainder, 10),
            "+" => (Self::Add, 9),
            "-" => (Self::Subtract, 9),
            "<<" => (Self::ShiftLeft, 8),
            ">>" => (Self::ShiftRight, 8),
            "<" => (Self::Less, 7),
            ">" => (Self::Greater, 7),
            "<=" => (Self::AtMost, 7),
            ">=" => (Self::AtLeast, 7),
            "==" => (Self::Equal, 6),
            "!=" => (Self::Unequal, 6),
            "&" => (Self::BitAnd, 5),
            "^" => (Self::BitXor, 4),
            "|" => (Self::BitOr, 3),
            "&&" => (Self::And, 2),
            "||" => (Self::Or, 1),
            _ => return None,
        })
    }

    pub(crate) fn gives_bool(self) -> bool {
        use Operator::*;
        matches!(self, Less | Greater | AtMost | AtLeast | Equal | Unequal | And | Or)
    }

    /// `are_whole` says that both operands have an integer type.
    pub(crate) fn apply(self, a: f64, b: f64, are_whole: bool) -> f64 {
        let (bits_a, bits_b) = (a as i64, b as i64);
        match self {
            Self::Multiply => a * b,
            Self::Divide if are_whole => (a / b).trunc(),
            Self::Divide => a / b,
            Self::Remainder if is_same(a, (a / b).round() * b) => 0.0,
            Self::Remainder => a % b,
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::ShiftLeft => (bits_a << (bits_b & 31)) as f64,
            Self::ShiftRight => (bits_a >> (bits_b & 31)) as f64,
            Self::Less => (a < b && !is_same(a, b)).into(),
            Self::Greater => (a > b && !is_same(a, b)).into(),
            Self::AtMost => (a < b || is_same(a, b)).into(),
            Self::AtLeast => (a > b || is_same(a, b)).into(),
            Self::Equal => is_same(a, b).into(),
            Self::Unequal => (!is_same(a, b)).into(),
            Self::BitAnd => (bits_a & bits_b) as f64,
            Self::BitXor => (bits_a ^ bits_b) as f64,
            Self::BitOr => (bits_a | bits_b) as f64,
            Self::And => (a != 0.0 && b != 0.0).into(),
            Self::Or => (a != 0.0 || b != 0.0).into(),
        }
    }
}
