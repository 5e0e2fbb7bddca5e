//! Evaluates a pass for one pixel, to see where it samples its textures and what it does with them.

mod calls;
mod expressions;
mod intrinsics;
mod machine;
mod number;
mod stages;
mod statements;
mod value;

use std::cell::Cell;
use std::collections::HashMap;

use kineo_core::{Error, Result};

use crate::hlsl::syntax::{Place, Program};
use machine::{Exhausted, Machine};
pub(crate) use number::{Doubt, Number, Why};
use stages::Stages;

/// For all the pixels of one pass together: a few seconds' work.
const MOST_STEPS: u64 = 40_000_000;

/// What a material hands to its shader.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uniforms {
    /// Properties, and each texture's `_ST` and `_TexelSize`. A float is in all four components.
    pub numbers: HashMap<String, [f64; 4]>,
    /// In the order of the shader's properties.
    pub textures: Vec<Texture>,
}

#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub name: String,
    /// The plain colour that Unity binds if the material has no texture here.
    pub stand_in: Option<[f64; 4]>,
}

/// The colours that one texture is to give, whatever its coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub texture: &'a str,
    pub color: [f64; 4],
    /// One of its reads, counted from 0, that gets a colour of its own.
    pub exception: Option<(usize, [f64; 4])>,
}

impl Probe<'_> {
    fn color_of(&self, read: usize) -> [f64; 4] {
        self.exception.filter(|&(own, _)| own == read).map_or(self.color, |(_, color)| color)
    }
}

/// One sample of a texture that the material has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Read<'a> {
    pub texture: &'a str,
    pub sampler: &'a str,
    pub uv: [Number<'a>; 2],
    pub place: Place,
}

pub(crate) struct Pixel<'a> {
    pub reads: Vec<Read<'a>>,
    pub color: [Number<'a>; 4],
    /// Whether the pass discards pixels.
    pub clips: bool,
}

/// A pass that is ready to run.
pub(crate) struct Pass<'a> {
    pub program: &'a Program,
    stages: Stages<'a>,
    budget: Cell<u64>,
}

impl<'a> Pass<'a> {
    pub(crate) fn new(program: &'a Program) -> Result<Self> {
        if let Some(stage) =
            ["geometry", "hull"].into_iter().find(|it| program.pragma(it).is_some())
        {
            return Err(Error::new(format!("its {stage} stage can't be evaluated")));
        }
        let function = |name: Option<&String>| {
            let name =
                name.ok_or_else(|| Error::new("its pass has no vertex and fragment functions"))?;
            let found = program.functions.get(name.as_str()).and_then(|all| all.last());
            found.ok_or_else(|| {
                Error::new(format!("its function `{name}` is Unity's own, or can't be read"))
            })
        };
        let entry = |stage| function(program.pragma(stage).and_then(<[_]>::first));
        let stages = match program.pragma("surface") {
            Some(options) => {
                let vertex =
                    options.array_windows().find(|[key, colon, _]| key == "vertex" && colon == ":");
                let vertex = vertex.map(|[.., name]| function(Some(name))).transpose()?;
                Stages::Surface { vertex, surface: entry("surface")? }
            }
            None => Stages::Plain { vertex: entry("vertex")?, fragment: entry("fragment")? },
        };
        Ok(Self { program, stages, budget: Cell::new(MOST_STEPS) })
    }

    /// The pixel at `uv` on a quad, at `seconds` on Unity's clock.
    pub(crate) fn pixel(
        &'a self,
        uniforms: &'a Uniforms,
        probe: Probe<'a>,
        seconds: f64,
        uv: [f64; 2],
    ) -> Result<Pixel<'a>> {
        let mut machine = Machine {
            program: self.program,
            uniforms,
            probe,
            seconds,
            budget: &self.budget,
            locals: Vec::new(),
            globals: Vec::new(),
            first_local: 0,
            guard: None,
            place: Place::default(),
            reads: Vec::new(),
            clips: false,
            steps: 0,
            depth: 0,
        };
        let color =
            machine.shade(self.stages, uv).map_err(|Exhausted(place)| match self.budget.get() {
                0 => Error::new("following it over time went past the limit on steps"),
                _ => self
                    .program
                    .error_at(place, "evaluating it went past the limit on steps or depth"),
            })?;
        Ok(Pixel { reads: machine.reads, color, clips: machine.clips })
    }
}
