//! A Unity project's files: where they are, and what materials and `.meta` files say.

mod import;
mod material;
mod project;
mod text;
mod yaml;

pub(crate) use import::{Import, WrapMode};
pub(crate) use material::{Reference, Saved};
pub(crate) use project::{Project, shortened};
pub(crate) use text::read_text;
