//! Takes one pixel of a quad through a pass: the vertex function at each corner, then the fragment
//! or surface function between them.

use super::machine::{Machine, Outcome};
use super::number::{Number, Why};
use super::value::Value;
use crate::arithmetic::Operator;
use crate::hlsl::syntax::{Function, Kind, Variable};

const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];

/// Values that pass between stages, by semantic. A surface shader's pass by name.
type Varyings<'a> = Vec<(&'a str, Value<'a>)>;

/// A pass's entry points.
#[derive(Clone, Copy)]
pub(super) enum Stages<'a> {
    Plain { vertex: &'a Function, fragment: &'a Function },
    Surface { vertex: Option<&'a Function>, surface: &'a Function },
}

impl<'a> Machine<'a> {
    /// The colour at `uv` on the mesh.
    pub(super) fn shade(&mut self, stages: Stages<'a>, uv: [f64; 2]) -> Outcome<[Number<'a>; 4]> {
        let mut corners = Vec::new();
        for corner in CORNERS {
            let mesh = mesh_at(corner);
            corners.push(match stages {
                Stages::Plain { vertex, .. } => self.stage(vertex, &mesh)?,
                Stages::Surface { vertex, surface } => {
                    self.surface_inputs(vertex, surface, mesh)?
                }
            });
        }
        self.reads.clear();
        let mut varyings = interpolate(&corners, uv);
        varyings.retain(|(semantic, _)| !semantic.ends_with("POSITION0"));
        let color = match stages {
            Stages::Plain { fragment, .. } => {
                varyings
                    .extend(["VFACE0", "SV_ISFRONTFACE0"].map(|it| (it, Value::floats(&[1.0]))));
                let outputs = self.stage(fragment, &varyings)?;
                let color = find(&outputs, "SV_TARGET0").or(find(&outputs, "COLOR0"));
                color.cloned().unwrap_or_else(|| self.unsupported("the pass's colour"))
            }
            Stages::Surface { surface, .. } => self.surface(surface, varyings)?,
        };
        Ok(std::array::from_fn(|channel| color.at(channel)))
    }

    /// Runs an entry point on `inputs`, and gives all that it writes.
    fn stage(&mut self, function: &'a Function, inputs: &Varyings<'a>) -> Outcome<Varyings<'a>> {
        let (result, arguments) = self.enter(function, inputs)?;
        let mut outputs = Vec::new();
        self.collect(&function.result, &result, &mut outputs);
        for (parameter, value) in function.parameters.iter().zip(&arguments) {
            if parameter.is_out {
                self.collect(parameter, value, &mut outputs);
            }
        }
        Ok(outputs)
    }

    fn enter(
        &mut self,
        function: &'a Function,
        inputs: &Varyings<'a>,
    ) -> Outcome<(Value<'a>, Vec<Value<'a>>)> {
        self.start(function);
        let arguments = function.parameters.iter().map(|parameter| self.bind(parameter, inputs));
        let mut arguments = arguments.collect::<Outcome<_>>()?;
        Ok((self.run(function, &mut arguments)?, arguments))
    }

    /// Stages share no globals.
    fn start(&mut self, function: &Function) {
        (self.steps, self.place) = (0, function.result.place);
        self.globals.clear();
    }

    /// The value that `inputs` give a parameter or a member.
    fn bind(&mut self, variable: &'a Variable, inputs: &Varyings<'a>) -> Outcome<Value<'a>> {
        self.step(|this| {
            if let Some(members) = this.program.structs.get(&variable.type_name) {
                let members = members.iter().map(|it| Ok((&*it.name, this.bind(it, inputs)?)));
                return members.collect::<Outcome<_>>().map(Value::Struct);
            }
            this.place = variable.place;
            let semantic = variable.semantic.as_deref().unwrap_or(&variable.name);
            let mut value = this.blank(variable, this.doubt(Why::Input, semantic).into())?;
            find(inputs, semantic).into_iter().for_each(|input| value.assign(input.clone()));
            Ok(value)
        })
    }

    fn collect(&self, variable: &'a Variable, value: &Value<'a>, outputs: &mut Varyings<'a>) {
        if let Some(members) = self.program.structs.get(&variable.type_name) {
            for (member, value) in
                members.iter().filter_map(|it| Some((it, value.member(&it.name)?)))
            {
                self.collect(member, value, outputs);
            }
        } else if let Some(semantic) = &variable.semantic {
            outputs.push((semantic, value.clone()));
        }
    }

    /// The members of a surface function's input at one corner, as Unity's generated code fills them.
    fn surface_inputs(
        &mut self,
        vertex: Option<&'a Function>,
        surface: &'a Function,
        mut mesh: Varyings<'a>,
    ) -> Outcome<Varyings<'a>> {
        let mut custom = None;
        if let Some(vertex) = vertex {
            let (_, arguments) = self.enter(vertex, &mesh)?;
            if let Some((parameter, changed)) = vertex.parameters.first().zip(arguments.first()) {
                mesh.clear();
                self.collect(parameter, changed, &mut mesh);
            }
            custom = arguments.into_iter().nth(1);
        }
        let input =
            surface.parameters.first().and_then(|it| self.program.structs.get(&it.type_name));
        let mut inputs = Vec::new();
        for member in input.into_iter().flatten() {
            let is_unitys = ["worldPos", "worldNormal", "worldRefl", "viewDir", "screenPos"];
            let value = if let Some(texture) =
                member.name.strip_prefix("uv").filter(|it| !it.starts_with(['2', '3', '4']))
            {
                find(&mesh, "TEXCOORD0").map(|uv| self.tiled(uv, texture))
            } else if member.semantic.as_deref() == Some("COLOR0") {
                find(&mesh, "COLOR0").cloned()
            } else {
                let set = custom.as_ref().and_then(|custom| custom.member(&member.name));
                set.filter(|_| !is_unitys.contains(&&*member.name)).cloned()
            };
            inputs.extend(value.map(|value| (&*member.name, value)));
        }
        Ok(inputs)
    }

    fn tiled(&self, uv: &Value<'a>, texture: &str) -> Value<'a> {
        let placing = self.uniforms.numbers.get(&format!("{texture}_ST"));
        let [x, y, left, bottom] = placing.copied().unwrap_or([1.0, 1.0, 0.0, 0.0]);
        let scaled = uv.apply(Operator::Multiply, &Value::floats(&[x, y]));
        scaled.apply(Operator::Add, &Value::floats(&[left, bottom]))
    }

    /// A surface's colour under plain white light.
    fn surface(&mut self, surface: &'a Function, inputs: Varyings<'a>) -> Outcome<Value<'a>> {
        self.start(surface);
        let [input, output, ..] = surface.parameters.as_slice() else {
            return Ok(self.unsupported(&surface.result.name));
        };
        let mut given = self.bind(input, &Vec::new())?;
        if let Value::Struct(members) = &mut given {
            for (name, member) in members {
                find(&inputs, name).into_iter().for_each(|value| member.assign(value.clone()));
            }
        }
        let mut arguments = vec![given, self.blank(output, 0.0.into())?];
        self.run(surface, &mut arguments)?;
        let part =
            |name, at| arguments[1].member(name).map_or(0.0.into(), |it: &Value<'a>| it.at(at));
        let glowing =
            |at| Number::of([part("Albedo", at), part("Emission", at)], |[a, b]| a.max(b));
        Ok(Value::vector(Kind::Float, [glowing(0), glowing(1), glowing(2), part("Alpha", 0)]))
    }
}

/// As Unity fills in a mesh that has only positions and two-component UVs.
fn mesh_at<'a>([u, v]: [f64; 2]) -> Varyings<'a> {
    vec![("TEXCOORD0", Value::floats(&[u, v, 0.0, 1.0])), ("COLOR0", Value::floats(&[1.0; 4]))]
}

fn find<'a, 'b>(varyings: &'b Varyings<'a>, name: &str) -> Option<&'b Value<'a>> {
    varyings.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
}

fn interpolate<'a>(corners: &[Varyings<'a>], [u, v]: [f64; 2]) -> Varyings<'a> {
    let between = |[a, b, c, d]: [f64; 4]| {
        let (bottom, top) = (a + (b - a) * u, c + (d - c) * u);
        bottom + (top - bottom) * v
    };
    let blended = corners[0].iter().map(|(name, first)| {
        let values = std::array::from_fn(|corner| find(&corners[corner], name).unwrap_or(first));
        (*name, Value::zip(values, first.numeric().kind, |numbers| Number::of(numbers, between)))
    });
    blended.collect()
}
