//! The commands that set a pass's render state, such as `Blend` and `Cull`.

use std::collections::HashMap;

use super::tokens::Token::{self, Mark, Quoted, Word};

/// The commands that matter, and the names of their values in the order of Unity's enums.
const COMMANDS: [(&str, &[&str]); 6] = [
    ("blend", &FACTORS),
    ("blendop", &["Add", "Sub", "RevSub", "Min", "Max"]),
    ("zwrite", &["Off", "On"]),
    ("cull", &["Off", "Front", "Back"]),
    ("colormask", &["0"]),
    ("alphatest", &["Off"]),
];

const FACTORS: [&str; 11] = [
    "Zero",
    "One",
    "DstColor",
    "SrcColor",
    "OneMinusDstColor",
    "SrcAlpha",
    "OneMinusSrcColor",
    "DstAlpha",
    "OneMinusDstAlpha",
    "SrcAlphaSaturate",
    "OneMinusSrcAlpha",
];

#[derive(Clone, Debug)]
enum Argument {
    Word(String),
    /// A name in square brackets.
    Property(String),
}

/// What a block states, over what the blocks round it do.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    commands: HashMap<&'static str, Vec<Argument>>,
    /// In lower case.
    tags: HashMap<String, String>,
}

impl State {
    /// Takes `word` with its arguments from `rest`, if it is a command that matters.
    pub(super) fn read_command(&mut self, word: Token, mut rest: &[Token]) {
        let Some((command, _)) = COMMANDS.into_iter().find(|(name, _)| word.is(name)) else {
            return;
        };
        // `Blend 1 One One` is for the second render target.
        if let ("blend" | "blendop", [Word(target), after @ ..]) = (command, rest)
            && let Ok(target) = target.parse::<u8>()
        {
            if target > 0 {
                return;
            }
            rest = after;
        }
        let is_pair = command == "blend" && !rest.first().is_some_and(|first| first.is("off"));
        let arguments = std::iter::from_fn(|| {
            let (argument, after) = match rest {
                [Mark('['), Word(name), Mark(']'), after @ ..] => {
                    (Argument::Property((*name).to_owned()), after)
                }
                [Word(word), after @ ..] => (Argument::Word((*word).to_owned()), after),
                _ => return None,
            };
            rest = after;
            Some(argument)
        });
        self.commands.insert(command, arguments.take(1 + usize::from(is_pair)).collect());
    }

    pub(super) fn read_tags(&mut self, tokens: &[Token]) {
        for triple in tokens.array_windows() {
            if let [Quoted(key), Mark('='), Quoted(value)] = triple {
                self.tags.insert(key.to_lowercase(), value.to_lowercase());
            }
        }
    }

    /// A tag's value in lower case, or nothing.
    pub(crate) fn tag(&self, key: &str) -> &str {
        self.tags.get(key).map_or("", String::as_str)
    }

    /// The arguments of `command` as Unity's manual spells them. `numbers` has the properties.
    pub(crate) fn arguments(
        &self,
        command: &str,
        numbers: &HashMap<String, [f64; 4]>,
    ) -> Vec<String> {
        let names = COMMANDS.iter().find(|(name, _)| *name == command).map_or(&[][..], |it| it.1);
        let spelled = |argument: &Argument| match argument {
            Argument::Word(word) => match word.to_lowercase().as_str() {
                "off" | "false" => "Off".to_owned(),
                lower => {
                    let known = names.iter().find(|name| name.eq_ignore_ascii_case(lower));
                    known.map_or(word.clone(), |&name| name.to_owned())
                }
            },
            Argument::Property(name) => {
                let index = numbers.get(name).map(|value| value[0] as usize);
                let known = index.and_then(|index| names.get(index));
                known.map_or_else(|| format!("[{name}]"), |&name| name.to_owned())
            }
        };
        self.commands.get(command).into_iter().flatten().map(spelled).collect()
    }
}
