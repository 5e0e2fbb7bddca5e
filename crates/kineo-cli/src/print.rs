//! Lines for a person to read. A reader that has gone away is no fault.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use kineo::Failure;

/// Writes one line to standard error, whatever characters a file's name or text brought into it.
pub(crate) fn note(line: impl Display) {
    let line = line.to_string().replace(char::is_control, " ");
    _ = writeln!(io::stderr(), "{line}");
}

/// Writes to standard output, and returns whether it still has a reader. Any other fault is
/// reported, and gives the exit code.
pub(crate) fn output(bytes: impl AsRef<[u8]>) -> Result<bool, ExitCode> {
    match io::stdout().write_all(bytes.as_ref()) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(cause) => {
            note(format_args!("error: can't write to standard output: {cause}"));
            Err(ExitCode::FAILURE)
        }
    }
}

/// Reports `failure`, and returns the exit code for it.
pub(crate) fn failure(failure: &Failure) -> ExitCode {
    note(format_args!("error: {failure}"));
    if let Failure::Usage(_) = failure { crate::USAGE.into() } else { ExitCode::FAILURE }
}

/// `1 frame` or `2 frames`.
pub(crate) fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number to at most three places.
pub(crate) fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
