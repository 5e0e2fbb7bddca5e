//! A shader's `Properties` block.

use kineo_core::{Error, Result};

use super::tokens::Token::{Mark, Quoted, Word};
use super::tokens::{Token, enclosed};

/// A property's type, with its default.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Declared {
    /// `Float`, `Range`, and `Int`, which is a float too.
    Float(f64),
    Integer(f64),
    Color([f64; 4]),
    Vector([f64; 4]),
    /// A 2D texture, and the name of the plain one that stands in for it.
    Texture(String),
    /// A cube map, a volume or an array.
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Property {
    pub name: String,
    pub declared: Declared,
    /// Each attribute's name in lower case, and its arguments.
    attributes: Vec<(String, Vec<String>)>,
}

impl Property {
    pub(crate) fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|(name, _)| name == attribute)
    }

    /// The keywords that Unity's inspector sets by this property, and whether each is on at `value`.
    pub(crate) fn keywords(&self, value: f64) -> Vec<(String, bool)> {
        let suffixed = |suffix: &str| format!("{}_{suffix}", self.name).to_uppercase();
        let mut keywords = Vec::new();
        for (attribute, arguments) in &self.attributes {
            let named = |suffix| arguments.first().cloned().unwrap_or_else(|| suffixed(suffix));
            match attribute.trim_start_matches("material") {
                "toggle" => keywords.push((named("ON"), value != 0.0)),
                "toggleoff" => keywords.push((named("OFF"), value == 0.0)),
                "keywordenum" => keywords.extend(
                    (0..).zip(arguments).map(|(at, choice)| (suffixed(choice), at == value as i32)),
                ),
                _ => {}
            }
        }
        keywords
    }
}

pub(super) fn read(mut rest: &[Token]) -> Result<Vec<Property>> {
    let (mut properties, mut attributes) = (Vec::new(), Vec::new());
    loop {
        rest = match rest {
            [] => return Ok(properties),
            [Mark('['), after @ ..] => {
                let (inside, after) = enclosed(after, ['[', ']']);
                attributes.extend(attribute(inside));
                after
            }
            [Word(name), Mark('('), after @ ..] => {
                let (inside, after) = enclosed(after, ['(', ')']);
                let unreadable = || Error::new(format!("the property `{name}` can't be read"));
                let (declared, after) = declaration(inside, after).ok_or_else(unreadable)?;
                let attributes = std::mem::take(&mut attributes);
                properties.push(Property { name: (*name).to_owned(), declared, attributes });
                after
            }
            [_, after @ ..] => after,
        };
    }
}

fn attribute(tokens: &[Token]) -> Option<(String, Vec<String>)> {
    let [Word(name), arguments @ ..] = tokens else { return None };
    let joined = |tokens: &[Token]| words(tokens).collect::<Vec<_>>().join("_");
    let arguments = arguments.split(|&token| token == Mark(',')).map(joined);
    Some((name.to_lowercase(), arguments.filter(|it| !it.is_empty()).collect()))
}

fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|token| if let Word(word) = token { Some(*word) } else { None })
}

/// Reads the `"Label", Type` that is `inside` the brackets and the `= default` after them.
fn declaration<'a, 't>(
    inside: &[Token],
    after: &'t [Token<'a>],
) -> Option<(Declared, &'t [Token<'a>])> {
    let number = |word: &str| word.trim_end_matches(['f', 'F']).parse().ok();
    let (mut numbers, mut text) = ([0.0, 0.0, 0.0, 1.0], "");
    let after = match after {
        [Mark('='), Mark('('), after @ ..] => {
            let (list, after) = enclosed(after, ['(', ')']);
            for (slot, item) in numbers.iter_mut().zip(list.split(|&token| token == Mark(','))) {
                *slot = number(&words(item).collect::<String>())?;
            }
            after
        }
        [Mark('='), Word("-"), Word(word), after @ ..] => {
            numbers = [-number(word)?; 4];
            after
        }
        [Mark('='), Word(word), after @ ..] => {
            numbers = [number(word)?; 4];
            after
        }
        [Mark('='), Quoted(name), after @ ..] => {
            text = name;
            after
        }
        _ => return None,
    };
    let kind = inside.iter().skip_while(|&&token| token != Mark(',')).nth(1)?;
    let declared = match words(&[*kind]).next()?.to_lowercase().as_str() {
        "float" | "range" | "int" => Declared::Float(numbers[0]),
        "integer" => Declared::Integer(numbers[0]),
        "color" => Declared::Color(numbers),
        "vector" => Declared::Vector(numbers),
        "2d" | "rect" | "any" => Declared::Texture(text.to_lowercase()),
        _ => Declared::Other,
    };
    Some((declared, after))
}
