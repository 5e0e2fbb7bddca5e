//! Reads text in the encodings that editors leave in Unity projects.

use std::fs;
use std::path::Path;

use kineo_core::{Error, Result};

/// Generated shaders reach a few MiB.
const MOST_MIB: u64 = 32;

/// The text of a file, with `\n` for every line end. An error doesn't name the file.
///
/// Code is ASCII, so comments in a legacy encoding such as GBK are left garbled.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::new(format!("it can't be read: {cause}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MOST_MIB << 20 {
        return Err(Error::new(format!("it isn't a plain file of at most {MOST_MIB} MiB")));
    }
    let text = match &*fs::read(path).map_err(unreadable)? {
        [0xff, 0xfe, rest @ ..] => String::from_utf16le_lossy(rest),
        [0xfe, 0xff, rest @ ..] => String::from_utf16be_lossy(rest),
        bytes => str::from_utf8(bytes).map_or_else(|_| from_legacy(bytes), str::to_owned),
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// In GBK and Shift JIS a character may end in the byte of `\`, which would join the next line to
/// its comment.
fn from_legacy(bytes: &[u8]) -> String {
    let is_trail = |at: usize| bytes[at] == b'\\' && at > 0 && !bytes[at - 1].is_ascii();
    let kept: Vec<u8> = (0..bytes.len()).filter(|&at| !is_trail(at)).map(|at| bytes[at]).collect();
    String::from_utf8_lossy_owned(kept)
}
