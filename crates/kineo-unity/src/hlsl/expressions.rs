//! Parses expressions, by the precedence of their operators.

use super::parser::Parser;
use super::syntax::{Expression, Kind, Numeric};
use crate::arithmetic::Operator;

const ZERO: Expression = Expression::Number(0.0, Kind::Int);

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Option<Expression> {
        let mut parts = vec![self.assignment()?];
        while self.take(",") {
            parts.push(self.assignment()?);
        }
        if parts.len() == 1 { parts.pop() } else { Some(Expression::Sequence(parts)) }
    }

    /// An expression with no comma outside brackets.
    pub(super) fn assignment(&mut self) -> Option<Expression> {
        self.nested(|this| {
            let left = this.binary(0)?;
            if this.take("?") {
                let yes = this.expression()?;
                this.expect(":")?;
                return Some(Expression::Choice([left, yes, this.assignment()?].into()));
            }
            let operator = match this.ahead(0).strip_suffix('=') {
                Some("") => None,
                Some(symbol) => Some(Operator::written(symbol)?.0),
                None => return Some(left),
            };
            this.at += 1;
            let sides = [left, this.assignment()?].into();
            Some(Expression::Assign { operator, sides, gives_old: false })
        })
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Option<Expression> {
        let mut left = self.unary()?;
        while let Some((operator, binding)) = Operator::written(self.ahead(0))
            && binding > floor
        {
            self.count_operator()?;
            self.at += 1;
            left = Expression::Binary(operator, [left, self.binary(binding)?].into());
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expression> {
        if self.is_cast() {
            let type_name = self.ahead(1).into();
            self.at += 3;
            return Some(Expression::Cast(type_name, self.nested(Self::unary)?.into()));
        }
        let symbol = self.ahead(0);
        let (operator, left) = match symbol {
            "+" | "++" => (Operator::Add, ZERO),
            "-" | "--" => (Operator::Subtract, ZERO),
            "!" => (Operator::Equal, ZERO),
            "~" => (Operator::BitXor, Expression::Number(-1.0, Kind::Int)),
            _ => return self.postfix(),
        };
        self.at += 1;
        let operand = self.nested(Self::unary)?;
        Some(match symbol.len() {
            1 => Expression::Binary(operator, [left, operand].into()),
            _ => step(operand, operator, false),
        })
    }

    /// A struct of Unity's is known for a type only by the operand that follows it.
    fn is_cast(&self) -> bool {
        let is_before_operand = self.is_word(3) || number(self.ahead(3)).is_some();
        (self.ahead(0), self.ahead(2)) == ("(", ")")
            && self.is_word(1)
            && (Numeric::named(self.ahead(1)).is_some() || is_before_operand)
    }

    fn postfix(&mut self) -> Option<Expression> {
        let mut value = self.primary()?;
        loop {
            value = if self.take(".") {
                let name = self.word()?;
                if self.take("(") {
                    let mut arguments = self.list(")", Self::assignment)?;
                    arguments.insert(0, value);
                    Expression::Call(format!(".{name}").into(), arguments)
                } else {
                    Expression::Member(value.into(), name)
                }
            } else if self.take("[") {
                let index = self.expression()?;
                self.expect("]")?;
                Expression::Index([value, index].into())
            } else if self.take("++") {
                step(value, Operator::Add, true)
            } else if self.take("--") {
                step(value, Operator::Subtract, true)
            } else {
                return Some(value);
            };
            self.count_operator()?;
        }
    }

    fn primary(&mut self) -> Option<Expression> {
        if let Some(number) = number(self.ahead(0)) {
            self.at += 1;
            return Some(number);
        }
        if self.take("(") {
            let inner = self.expression()?;
            return self.take(")").then_some(inner);
        }
        if self.take("{") {
            return self.list("}", Self::assignment).map(Expression::List);
        }
        let name = self.word()?;
        Some(match self.take("(") {
            true => Expression::Call(name, self.list(")", Self::assignment)?),
            false => Expression::Name(name),
        })
    }
}

fn step(target: Expression, operator: Operator, gives_old: bool) -> Expression {
    let sides = [target, Expression::Number(1.0, Kind::Int)].into();
    Expression::Assign { operator: Some(operator), sides, gives_old }
}

fn number(text: &str) -> Option<Expression> {
    if let Ok(truth) = text.parse::<bool>() {
        return Some(Expression::Number(truth.into(), Kind::Bool));
    }
    text.starts_with(|first: char| first.is_ascii_digit() || first == '.').then_some(())?;
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l']);
    let whole = match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    Some(match whole {
        Ok(whole) if text.contains('u') => Expression::Number(whole.into(), Kind::Uint),
        Ok(whole) => Expression::Number(whole.into(), Kind::Int),
        Err(_) => {
            Expression::Number(digits.trim_end_matches(['f', 'h']).parse().ok()?, Kind::Float)
        }
    })
}
