//! Finds the pass of a shader that plays a flipbook.

use std::collections::HashMap;
use std::path::PathBuf;

use kineo_core::{Error, Result};

use crate::ReadImage;
use crate::assets::{Import, Project};
use crate::bindings::Bindings;
use crate::eval::{Texture, Uniforms};
use crate::hlsl::{self, syntax::Program};
use crate::recover::{Recovered, recover};
use crate::shaderlab::Pass;

/// The sides that a texture is taken to have if there is no image to measure.
const NOMINAL_SIZE: [f64; 2] = [1024.0; 2];
const VAST_SIDE: f64 = 1e9;
/// Parts of the refusals that say little when another pass has one, the least telling first.
const WEAK_REFUSALS: [&str; 2] = ["samples no texture", "don't change with time"];

/// The image of each texture property that has one. `None` is one that can't be found.
pub(crate) type Images = HashMap<String, Option<PathBuf>>;

/// A pass, and the flipbook that it plays.
#[derive(Clone, Debug)]
pub(crate) struct Playing {
    pub pass: Pass,
    pub uniforms: Uniforms,
    pub recovered: Recovered,
    /// The options of a surface shader.
    pub surface: Option<Vec<String>>,
    /// How many more passes draw along with it.
    pub other_passes: usize,
}

/// A shader's passes with a material's values.
pub(crate) struct Search<'a> {
    pub project: &'a Project,
    pub passes: Vec<&'a Pass>,
    pub bindings: &'a Bindings,
    pub read_image: ReadImage<'a>,
    /// Whether the shader is Kineo's own.
    pub is_exported: bool,
}

impl Search<'_> {
    /// The first pass that plays, or else the most telling refusal.
    pub(crate) fn run(&self, images: &Images) -> Result<Playing> {
        let mut refusals = Vec::new();
        for pass in &self.passes {
            match self.try_pass(pass, images) {
                Ok(playing) => return Ok(playing),
                Err(refusal) => refusals.push(refusal),
            }
        }
        Err(most_telling(refusals))
    }

    fn try_pass(&self, pass: &Pass, images: &Images) -> Result<Playing> {
        let program = program_of(pass, &self.bindings.keywords, self.project)?;
        let uniforms = self.uniforms(&program, images)?;
        let recovered = recover(&program, &uniforms)?;
        let is_alongside = |other: &&&Pass| {
            let [own, theirs] = [pass, other].map(|it| it.state.tag("lightmode"));
            pass.state.tag("renderpipeline") == other.state.tag("renderpipeline")
                && (own == theirs || matches!(theirs, "" | "always" | "srpdefaultunlit"))
        };
        Ok(Playing {
            pass: pass.clone(),
            uniforms,
            recovered,
            surface: program.pragma("surface").map(<[_]>::to_vec),
            other_passes: self.passes.iter().filter(is_alongside).count() - 1,
        })
    }

    fn uniforms(&self, program: &Program, images: &Images) -> Result<Uniforms> {
        let mut uniforms =
            Uniforms { numbers: self.bindings.numbers.clone(), textures: Vec::new() };
        for slot in &self.bindings.slots {
            let (image, name) = (images.get(&slot.name), format!("{}_TexelSize", slot.name));
            if self.is_exported {
                // Kineo's shader stays half a texel inside a cell, which is no part of its layout.
                uniforms.numbers.insert(name, [0.0, 0.0, VAST_SIDE, VAST_SIDE]);
            } else if program.globals.contains_key(name.as_str()) {
                // Measuring decodes the image, so it is left to the few shaders that ask.
                let measured = image.into_iter().flatten().next().map(|path| {
                    let unread = |error| Error::new(format!("{}: {error}", path.display()));
                    (self.read_image)(path)
                        .map(|it| Import::of(path).size(it.size()))
                        .map_err(unread)
                });
                let [width, height] = measured.transpose()?.unwrap_or(NOMINAL_SIZE);
                uniforms.numbers.insert(name, [width.recip(), height.recip(), width, height]);
            }
            let stand_in = image.is_none().then_some(slot.stand_in);
            uniforms.textures.push(Texture { name: slot.name.clone(), stand_in });
        }
        Ok(uniforms)
    }
}

pub(crate) fn program_of(pass: &Pass, keywords: &[String], project: &Project) -> Result<Program> {
    hlsl::read(&pass.blocks, keywords, &|from, name| project.include(from, name))
}

/// The first of `refusals` that says most.
pub(crate) fn most_telling(refusals: impl IntoIterator<Item = Error>) -> Error {
    let weakness =
        |it: &Error| WEAK_REFUSALS.iter().rev().position(|part| it.message.contains(part));
    let none = || Error::new("its shader has no pass of its own that draws with Cg or HLSL");
    refusals.into_iter().min_by_key(weakness).unwrap_or_else(none)
}
