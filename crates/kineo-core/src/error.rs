//! The one error that the core's constructors and parsers return.

/// A result whose error is the core's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A setting that can't be used, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    /// The setting at fault, as a path of keys from the top of its file: `["clips", "run", "fps"]`.
    /// Empty where the caller knows best what the value was for.
    pub key: Vec<String>,
    /// The line of the file, from 1, where the setting came from text.
    pub line: Option<usize>,
    /// The cause and the way on, in one line.
    pub message: String,
}

impl Error {
    /// An error with no key or line yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self { key: Vec::new(), line: None, message: message.into() }
    }

    /// An error in the setting `key`.
    pub fn at(key: &str, message: impl Into<String>) -> Self {
        Self::new(message).within(key)
    }

    /// The same error, seen from the table or array that holds it under `key`.
    pub fn within(mut self, key: impl ToString) -> Self {
        self.key.insert(0, key.to_string());
        self
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        if !self.key.is_empty() {
            write!(f, "{}: ", self.key.join("."))?;
        }
        f.write_str(&self.message)
    }
}

/// Returns an error in the setting `key` unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $key:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::at($key, format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// Returns an error in the setting `key` unless every number lies within ±`limit`; NaN doesn't.
pub(crate) fn ensure_within(key: &str, numbers: &[f32], limit: f32) -> Result<()> {
    let within = numbers.iter().all(|number| number.abs() <= limit);
    ensure!(within, key, "{numbers:?} is out of range; give numbers from -{limit} to {limit}");
    Ok(())
}
