//! Reads HLSL and Cg as Unity shaders use them.
//!
//! Shaders lean on macros from Unity's own includes, which aren't at hand. So the parser never fails
//! on what it doesn't know: it marks the statement, and only a coordinate that needs it is refused.

mod declarations;
mod expressions;
mod macros;
mod parser;
mod preprocess;
mod statements;
pub(crate) mod syntax;
mod token;

use std::path::{Path, PathBuf};

use kineo_core::Result;

use parser::Parser;
use syntax::Program;

/// A stretch of shader code.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub file: PathBuf,
    /// The line of the file on which `text` starts, from 1.
    pub line: u32,
    pub text: String,
}

/// Finds what the file at a path includes by a name. `None` is one of Unity's own includes.
pub(crate) type Includes<'a> = &'a dyn Fn(&Path, &str) -> Result<Option<Block>>;

/// Reads one pass: its shared `CGINCLUDE` blocks, then its program. `keywords` are the material's.
pub(crate) fn read(blocks: &[Block], keywords: &[String], includes: Includes) -> Result<Program> {
    let (tokens, program) = preprocess::run(blocks, keywords, includes)?;
    Ok(Parser::new(&tokens).declarations(program))
}
