//! The numbers in frames' names: their natural order, the sequences that they form, and their gaps.

use std::ops::Range;
use std::sync::LazyLock;

use num_integer::Integer;
use regex_lite::Regex;

/// A date and a time, maybe with milliseconds, that no other number follows.
static TIME_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"20\d\d\D?[01]\d\D?[0-3]\d";
    Regex::new(&format!(r"{date}\D{{0,5}}([0-2]?\d\D?[0-5]\d)\D?[0-5]\d(\d\d\d)?\D*$"))
        .expect("the expression is valid")
});

/// A name without its extension, cut into text and numbers.
#[derive(Clone, Debug)]
pub(super) struct Name {
    text: String,
    /// The length of `text` before its extension.
    stem_length: usize,
    /// The name in lower case with each number blanked. The frames of a sequence share it.
    pub family: String,
    /// Each run of digits: where it is in `text`, and its value.
    numbers: Vec<(Range<usize>, u128)>,
}

impl Name {
    /// `file_name` may end in an extension, which is kept for messages and otherwise ignored.
    pub(super) fn new(file_name: &str) -> Self {
        let is_extension = |end: &str| end.chars().all(char::is_alphabetic);
        let stem = file_name.rsplit_once('.').filter(|(_, end)| is_extension(end));
        let stem = stem.map_or(file_name, |(stem, _)| stem);
        let (mut family, mut numbers, mut start) = (String::new(), Vec::new(), 0);
        for run in stem.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            let place = start..start + run.len();
            start = place.end;
            if run[0].is_ascii_digit() {
                family.push('\0');
                numbers.push((place.clone(), stem[place].parse().unwrap_or(u128::MAX)));
            } else {
                family.push_str(&stem[place].to_lowercase());
            }
        }
        Self { text: file_name.to_owned(), stem_length: stem.len(), family, numbers }
    }

    pub(super) fn stem(&self) -> &str {
        &self.text[..self.stem_length]
    }

    /// What comes before its last number: `walk` for `walk_01.png`.
    pub(super) fn title(&self) -> Option<&str> {
        let (place, _) = self.numbers.last()?;
        Some(self.text[..place.start].trim_end_matches(|c: char| " _-./:#(".contains(c)))
    }

    /// What comes before its first number, in lower case, unless that number is part of a word
    /// such as `8x8` or `512px`.
    pub(super) fn lead(&self) -> Option<&str> {
        let (lead, rest) = self.family.split_once('\0')?;
        (!rest.starts_with(char::is_alphabetic)).then_some(lead)
    }

    /// Whether a camera or a screenshot tool named it. Such numbers order frames, but don't count them.
    pub(super) fn ends_in_time_of_day(&self) -> bool {
        // `20240105_000012` is a date and a frame's number.
        let found = TIME_OF_DAY.captures(self.stem());
        found.is_some_and(|found| !found[1].bytes().all(|digit| digit == b'0'))
    }

    pub(super) fn last_number(&self) -> Option<u128> {
        self.numbers.last().map(|&(_, value)| value)
    }

    pub(super) fn is_numbered(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// Sorts `f2` before `f10`, whatever their case.
    pub(super) fn natural_key(&self) -> impl Ord + use<> {
        let values = self.numbers.iter().map(|&(_, value)| Some(value)).chain([None]);
        let pieces = self.family.split('\0').map(str::to_owned).zip(values);
        (pieces.collect::<Vec<_>>(), self.text.clone())
    }

    pub(super) fn number(&self, field: usize) -> u128 {
        self.numbers[field].1
    }

    /// The name of another frame of its sequence, with as many digits as this one has.
    fn renumbered(&self, field: usize, number: u128) -> String {
        let width = self.numbers[field].0.len();
        self.with(field, &format!("{number:0width$}"))
    }

    /// The name with `text` in place of one of its numbers.
    pub(super) fn with(&self, field: usize, text: &str) -> String {
        let mut name = self.text.clone();
        name.replace_range(self.numbers[field].0.clone(), text);
        name
    }

    /// The name's family and all its numbers but one.
    pub(super) fn without(&self, field: usize) -> (String, Vec<u128>) {
        let others = self.numbers.iter().enumerate().filter(|&(index, _)| index != field);
        (self.family.clone(), others.map(|(_, &(_, value))| value).collect())
    }

    /// Whether a shell could have listed this before `next`, of the same family. In most locales it
    /// skips punctuation, so that `f10.png` comes before `f1.png`.
    pub(super) fn sorts_as_text_before(&self, next: &Self) -> bool {
        let digits = |name: &Self| {
            name.numbers.iter().map(|(place, _)| name.text[place.clone()].to_owned()).collect()
        };
        let (own, others): (Vec<String>, Vec<String>) = (digits(self), digits(next));
        let first_difference = own.iter().zip(&others).find(|(own, other)| own != other);
        first_difference.is_some_and(|(own, other)| own < other || own.starts_with(other.as_str()))
    }
}

/// Which number counts the frames of a numbered family, and whether it alone tells them apart.
///
/// `shot2_0001_512px` has three numbers. If none is unique, as in `take1_01` and `take2_01`, the
/// last that varies counts, and the family holds several sequences.
pub(super) fn counter(family: &[&Name]) -> (usize, bool) {
    let distinct = |field: usize| {
        let mut values: Vec<u128> = family.iter().map(|name| name.number(field)).collect();
        values.sort_unstable();
        values.dedup();
        values.len()
    };
    let fields = 0..family[0].numbers.len();
    match fields.clone().find(|&field| distinct(field) == family.len()) {
        Some(field) => (field, true),
        None => (fields.rev().find(|&field| distinct(field) > 1).unwrap_or(0), false),
    }
}

/// The first name that a sequence in natural order lacks, and how many it lacks in all.
/// A regular step, as in 0, 2, 4, is no gap.
pub(super) fn gap(sequence: &[&Name], field: usize) -> Option<(String, u128)> {
    let mut sorted = sequence.to_vec();
    sorted.sort_by_key(|name| name.number(field));
    let steps = sorted.array_windows().map(|[a, b]| (*a, b.number(field) - a.number(field)));
    let step = steps.clone().fold(0, |step, (_, next)| next.gcd(&step));
    let gaps = steps.filter(|&(_, next)| next > step);
    let missing = gaps.clone().map(|(_, next)| next / step - 1).sum();
    let (before, _) = gaps.clone().next()?;
    Some((before.renumbered(field, before.number(field) + step), missing))
}
