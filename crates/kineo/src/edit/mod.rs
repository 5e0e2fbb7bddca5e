//! Changes a flipbook's keys as an editor does: over a file that may itself change, and back into it.

mod changes;
pub(crate) mod document;
mod flags;
mod save;

pub use changes::Changes;
pub use flags::{argument, flags};
pub use save::{flipbook_file, save};
