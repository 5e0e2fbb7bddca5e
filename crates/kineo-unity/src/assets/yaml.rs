//! Unity's YAML as a tree. Keys keep their order and may repeat, as they do in Unity 4's files.

use kineo_core::{Error, Result};
use saphyr_parser::{Event, Parser};

/// Unity's own files nest under ten deep.
const MOST_DEPTH: usize = 64;

#[derive(Debug)]
pub(super) enum Node {
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// The document whose top key is `class`, such as `Material`.
    ///
    /// It is parsed alone, since Unity's tags and `stripped` marks between documents aren't YAML.
    pub(super) fn document(text: &str, class: &str) -> Result<Option<Self>> {
        let is_start = |line: &str| line.trim_end().strip_suffix(':') == Some(class);
        let Some(start) = text.lines().position(is_start) else { return Ok(None) };
        let lines = text.lines().skip(start + 1).take_while(|line| !line.starts_with("---"));
        let body: String = lines.flat_map(|line| [line, "\n"]).collect();
        let mut open = vec![Vec::new()];
        for event in Parser::new_from_str(&body) {
            let (event, _) = event.map_err(|fault| Error {
                line: Some(start + 1 + fault.marker().line()),
                ..Error::new(format!("not valid YAML: {}", fault.info()))
            })?;
            let node = match event {
                Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > MOST_DEPTH => {
                    return Err(Error::new(format!("it nests past the limit of {MOST_DEPTH}")));
                }
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    open.push(Vec::new());
                    continue;
                }
                Event::Scalar(text, ..) => Self::Text(text.into_owned()),
                Event::Alias(_) => Self::Text(String::new()),
                Event::SequenceEnd => Self::List(open.pop().unwrap_or_default()),
                Event::MappingEnd => Self::paired(open.pop().unwrap_or_default()),
                _ => continue,
            };
            open.last_mut().into_iter().zip([node]).for_each(|(items, node)| items.push(node));
        }
        Ok(open.pop().and_then(|mut top| top.pop()))
    }

    fn paired(items: Vec<Self>) -> Self {
        let mut items = items.into_iter();
        let pair = || Some((items.next()?.text().to_owned(), items.next()?));
        Self::Map(std::iter::from_fn(pair).collect())
    }

    pub(super) fn entries(&self) -> &[(String, Self)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(known, _)| known == key).map(|(_, node)| node)
    }

    pub(super) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// The items of a list, or the words of a text.
    pub(super) fn words(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::words).collect(),
            _ => self.text().split_whitespace().map(str::to_owned).collect(),
        }
    }

    pub(super) fn number(&self) -> Option<f64> {
        self.text().parse().ok()
    }

    /// The numbers under `keys`, as in `{x: 1, y: 2}`.
    pub(super) fn numbers<const N: usize>(&self, keys: [&str; N]) -> Option<[f64; N]> {
        let numbers = keys.iter().map(|key| self.get(key)?.number());
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

/// The whole number after the first `key:` in a file of settings, at any depth.
///
/// Such files are long, move their keys between versions, and hold names that aren't valid YAML.
pub(super) fn setting(text: &str, key: &str) -> Option<i64> {
    let value = |line| str::trim_start(line).strip_prefix(key)?.strip_prefix(':');
    text.lines().find_map(value)?.trim().parse().ok()
}
