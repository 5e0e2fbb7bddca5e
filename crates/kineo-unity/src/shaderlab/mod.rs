//! Reads the ShaderLab round a shader's code: its properties, passes and render state.

mod properties;
mod state;
mod tokens;

use std::path::Path;

use kineo_core::{Error, Result};

use crate::assets::read_text;
use crate::hlsl::Block;
pub(crate) use properties::{Declared, Property};
pub(crate) use state::State;
use tokens::Token::{Code, Mark, Quoted};
use tokens::{Token, enclosed};

/// The blocks that hold passes, outermost first.
const SCOPES: [&str; 4] = ["shader", "category", "subshader", "pass"];
/// The most programs in a shader. URP's Lit has about ten.
const MOST_PASSES: usize = 256;
/// Parts of the light modes of passes that draw no colour, or only add to another pass's.
const UNSEEN: [&str; 9] = [
    "shadow",
    "depth",
    "meta",
    "motionvectors",
    "selection",
    "picking",
    "normals",
    "forwardadd",
    "prepassbase",
];

#[derive(Debug, Default)]
pub(crate) struct Shader {
    pub name: String,
    pub properties: Vec<Property>,
    /// Those that draw colour, of the first SubShader for each render pipeline.
    pub passes: Vec<Pass>,
    /// The pipelines that have had a SubShader.
    pipelines: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pass {
    /// The shared code that is in scope, and then its program.
    pub blocks: Vec<Block>,
    pub state: State,
}

impl Shader {
    /// An error doesn't name the file.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let tokens = tokens::split(&text)?;
        let start = tokens.array_windows().enumerate().find_map(|(at, triple)| match triple {
            [word, Quoted(name), Mark('{')] if word.is(SCOPES[0]) => Some((at + 3, name)),
            _ => None,
        });
        let (start, name) = start.ok_or_else(|| Error::new("it has no `Shader \"name\" {`"))?;
        let mut shader = Self { name: (*name).to_owned(), ..Self::default() };
        shader.read_scope(path, 0, &tokens[start..], Pass::default())?;
        Ok(shader)
    }

    /// Reads the inside of one of [`SCOPES`]. What it states holds for all of it, wherever it stands.
    fn read_scope(
        &mut self,
        file: &Path,
        level: usize,
        mut rest: &[Token],
        mut own: Pass,
    ) -> Result<()> {
        let mut inner = Vec::new();
        let block = |text: &str, line| Block { file: file.to_owned(), line, text: text.to_owned() };
        while let [token, after @ ..] = rest {
            rest = after;
            match (*token, after) {
                (Code { text, line, is_shared: true }, _) => own.blocks.push(block(text, line)),
                (Code { .. }, _) => inner.push((SCOPES.len(), std::slice::from_ref(token))),
                (_, [Mark('{'), after @ ..]) => {
                    let inside;
                    (inside, rest) = enclosed(after, ['{', '}']);
                    if token.is("properties") {
                        self.properties = properties::read(inside)?;
                    } else if token.is("tags") {
                        own.state.read_tags(inside);
                    }
                    let deeper = (level + 1..SCOPES.len()).find(|&it| token.is(SCOPES[it]));
                    inner.extend(deeper.map(|level| (level, inside)));
                }
                _ => own.state.read_command(*token, after),
            }
        }
        if SCOPES[level] == "subshader" {
            // Later ones are for weaker hardware, and may well play something else.
            let pipeline = own.state.tag("renderpipeline").to_owned();
            if self.pipelines.contains(&pipeline) {
                return Ok(());
            }
            self.pipelines.push(pipeline);
        }
        let is_seen = !UNSEEN.iter().any(|part| own.state.tag("lightmode").contains(part));
        for (level, inside) in inner {
            let mut pass = own.clone();
            match inside {
                _ if level < SCOPES.len() => self.read_scope(file, level, inside, pass)?,
                _ if self.passes.len() == MOST_PASSES => {
                    return Err(Error::new(format!("it has over {MOST_PASSES} passes")));
                }
                &[Code { text, line, .. }] if is_seen => {
                    pass.blocks.push(block(text, line));
                    self.passes.push(pass);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
