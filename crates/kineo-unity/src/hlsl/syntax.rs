//! A pass's code as a tree.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use kineo_core::Error;

use crate::arithmetic::Operator;

pub(crate) type Name = Rc<str>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    /// An index into [`Program::files`].
    pub file: u32,
    pub line: u32,
}

#[derive(Default)]
pub(crate) struct Program {
    pub files: Vec<PathBuf>,
    /// The tokens of each `#pragma`.
    pub pragmas: Vec<Vec<String>>,
    pub structs: HashMap<Name, Vec<Variable>>,
    pub globals: HashMap<Name, Variable>,
    /// Each name's overloads.
    pub functions: HashMap<Name, Vec<Function>>,
}

impl Program {
    /// What follows `#pragma name`.
    pub(crate) fn pragma(&self, name: &str) -> Option<&[String]> {
        self.pragmas.iter().rev().find(|pragma| pragma[0] == name).map(|pragma| &pragma[1..])
    }

    pub(crate) fn error_at(&self, place: Place, message: &str) -> Error {
        let file = self.files[place.file as usize].file_name().unwrap_or_default();
        Error::new(format!("{} line {}: {message}", file.display(), place.line))
    }
}

/// How a number is stored, in the order that mixed operands are promoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Bool,
    Int,
    Uint,
    /// 16 bits on a phone, and 32 on a desktop.
    Half,
    Float,
}

/// A scalar, a vector (one row) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Numeric {
    pub kind: Kind,
    pub rows: usize,
    pub columns: usize,
}

impl Numeric {
    /// The type that a name such as `half3` or `float2x2` stands for.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let size = |digit: u8| (b'1'..=b'4').contains(&digit).then(|| usize::from(digit - b'0'));
        let (stem, rows, columns) = match *name.as_bytes() {
            [ref stem @ .., rows @ b'1'..=b'4', b'x', columns] => {
                (stem, size(rows)?, size(columns)?)
            }
            [ref stem @ .., columns @ b'1'..=b'4'] => (stem, 1, size(columns)?),
            ref stem => (stem, 1, 1),
        };
        let kind = match stem {
            b"bool" => Kind::Bool,
            b"int" | b"min16int" => Kind::Int,
            b"uint" | b"dword" | b"min16uint" => Kind::Uint,
            b"half" | b"fixed" | b"real" | b"min16float" | b"min10float" => Kind::Half,
            b"float" | b"double" => Kind::Float,
            _ => return None,
        };
        Some(Self { kind, rows, columns })
    }

    pub(crate) fn vector(kind: Kind, columns: usize) -> Self {
        Self { kind, rows: 1, columns }
    }

    pub(crate) fn count(self) -> usize {
        self.rows * self.columns
    }
}

/// A global, a local, a parameter or a struct's member.
pub(crate) struct Variable {
    pub name: Name,
    pub type_name: Name,
    /// An array's length, which `[]` leaves to its initial value.
    pub length: Option<Option<Expression>>,
    /// In upper case, with its index: `TEXCOORD0`.
    pub semantic: Option<Name>,
    pub initial: Option<Expression>,
    pub is_static: bool,
    /// Whether a parameter takes a value in, and whether it gives one back.
    pub is_in: bool,
    pub is_out: bool,
    pub place: Place,
}

pub(crate) struct Function {
    /// Its name, with the type and semantic of what it returns.
    pub result: Variable,
    pub parameters: Vec<Variable>,
    pub body: Statement,
}

pub(crate) struct Statement {
    pub action: Action,
    pub place: Place,
}

pub(crate) enum Action {
    Block(Vec<Statement>),
    Declare(Vec<Variable>),
    Evaluate(Expression),
    If(Expression, Box<[Statement; 2]>),
    Loop(Box<Loop>),
    /// The value, each label with the statement that it starts at (`None` is `default`), and those.
    Switch(Expression, Vec<(Option<Expression>, usize)>, Vec<Statement>),
    Return(Option<Expression>),
    Break,
    Continue,
    Discard,
    /// Code that can't be read, and every name in it.
    Unread(Vec<Name>),
}

pub(crate) struct Loop {
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Statement,
    /// Whether the body runs before the first test, as in `do`.
    pub tests_last: bool,
}

/// Unary operators are written as binary ones: `-x` is `0 - x`.
pub(crate) enum Expression {
    Number(f64, Kind),
    Name(Name),
    Member(Box<Expression>, Name),
    Index(Box<[Expression; 2]>),
    /// A function or a constructor. A method's name starts with a dot, and its object comes first.
    Call(Name, Vec<Expression>),
    Cast(Name, Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    Assign {
        operator: Option<Operator>,
        sides: Box<[Expression; 2]>,
        gives_old: bool,
    },
    Choice(Box<[Expression; 3]>),
    /// Values in braces.
    List(Vec<Expression>),
    /// Expressions between commas, of which the last gives the value.
    Sequence(Vec<Expression>),
}
