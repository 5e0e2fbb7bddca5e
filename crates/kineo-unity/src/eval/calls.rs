//! Calls: the shader's own functions, constructors, texture samples, and functions that aren't known.

use super::machine::{Machine, Outcome};
use super::number::{Number, Why};
use super::statements::Returned;
use super::value::Value;
use super::{Read, intrinsics};
use crate::arithmetic::Operator;
use crate::hlsl::syntax::{Expression, Function, Kind, Numeric};

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, name: &'a str, written: &'a [Expression]) -> Outcome<Value<'a>> {
        let mut arguments = self.evaluate_all(written)?;
        if let Some(numeric) = Numeric::named(name) {
            return Ok(construct(numeric, &arguments));
        }
        if let Some(function) = self.overload(name, &arguments) {
            let result = self.run(function, &mut arguments)?;
            let given = function.parameters.iter().zip(written).zip(arguments);
            for ((_, target), value) in given.filter(|((parameter, _), _)| parameter.is_out) {
                self.store(target, value)?;
            }
            return Ok(result);
        }
        let of = |name, value: &Value<'a>| intrinsics::call(name, std::slice::from_ref(value));
        Ok(match (name, arguments.as_slice()) {
            ("tex2D" | "tex2Dlod" | "tex2Dbias" | "tex2Dgrad", [texture, place, ..]) => {
                self.sample(texture, texture, place)
            }
            (
                ".Sample" | ".SampleLevel" | ".SampleBias" | ".SampleGrad",
                [texture, sampler, place, ..],
            ) => self.sample(texture, sampler, place),
            ("modf", [value, _]) if let Some(whole) = of("trunc", value) => {
                let fraction = value.apply(Operator::Subtract, &whole);
                self.store(&written[1], whole)?;
                fraction
            }
            ("sincos", [angle, _, _])
                if let Some((sine, cosine)) = of("sin", angle).zip(of("cos", angle)) =>
            {
                self.store(&written[1], sine)?;
                self.store(&written[2], cosine)?;
                self.unsupported(name)
            }
            ("clip", [value]) => {
                self.clips |= value.at(0).doubt.is_some_and(|doubt| doubt.why == Why::Probe);
                self.unsupported(name)
            }
            _ => intrinsics::call(name, &arguments).unwrap_or_else(|| self.unsupported(name)),
        })
    }

    /// A call that stands alone is there to change its arguments. Unity's macros for fog, shadows
    /// and instancing take a whole struct, and leave its UVs alone.
    pub(super) fn call_for_effect(
        &mut self,
        name: &'a str,
        written: &'a [Expression],
    ) -> Outcome<()> {
        let is_known =
            self.program.functions.contains_key(name) || matches!(name, "modf" | "sincos" | "clip");
        if is_known {
            return self.call(name, written).map(drop);
        }
        for target in written {
            if let mut value @ Value::Numbers(..) = self.evaluate(target)? {
                self.suspect(&mut value, Why::Unsupported, name);
                self.store(target, value)?;
            }
        }
        Ok(())
    }

    /// The function of this name whose parameters are most like `arguments`.
    fn overload(&self, name: &str, arguments: &[Value]) -> Option<&'a Function> {
        let takes_them = |function: &&Function| {
            let left_out = function.parameters.get(arguments.len()..);
            left_out.is_some_and(|rest| rest.iter().all(|parameter| parameter.initial.is_some()))
        };
        let likeness = |function: &&Function| -> u32 {
            let pairs = function.parameters.iter().zip(arguments);
            let likeness = pairs.filter_map(|(parameter, argument)| {
                let (wanted, given) = (Numeric::named(&parameter.type_name)?, argument.numeric());
                let is_whole = |numeric: Numeric| numeric.kind < Kind::Half;
                Some(
                    4 * u32::from(wanted.count() == given.count())
                        + 2 * u32::from(is_whole(wanted) == is_whole(given))
                        + u32::from(wanted.kind == given.kind),
                )
            });
            likeness.sum()
        };
        self.program.functions.get(name)?.iter().filter(takes_them).max_by_key(likeness)
    }

    /// Runs `function`, and leaves its parameters' last values in `arguments`.
    pub(super) fn run(
        &mut self,
        function: &'a Function,
        arguments: &mut Vec<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let (outer, first) = ((self.first_local, self.guard, self.place), self.locals.len());
        self.first_local = first;
        let mut given = arguments.drain(..);
        for parameter in &function.parameters {
            let mut value =
                self.declared(parameter, self.doubt(Why::Unset, &parameter.name).into())?;
            if let Some(argument) = given.next().filter(|_| parameter.is_in) {
                value.assign(argument);
            }
            self.locals.push((&parameter.name, value));
        }
        drop(given);
        let mut returned = Returned::default();
        self.execute(&function.body, &mut returned)?;
        arguments.extend(self.locals.drain(first..).map(|(_, value)| value));
        (self.first_local, self.guard, self.place) = outer;
        let value = returned.value.unwrap_or_else(|| self.unsupported(&function.result.name));
        self.cast(&function.result.type_name, value)
    }

    fn sample(&mut self, texture: &Value<'a>, sampler: &Value<'a>, place: &Value<'a>) -> Value<'a> {
        let name_of =
            |value: &Value<'a>| if let Value::Resource(name) = *value { name } else { "" };
        let found = self.uniforms.textures.iter().find(|it| it.name == name_of(texture));
        let Some(found) = found else {
            let doubt = texture.at(0).doubt.unwrap_or(self.doubt(Why::OtherTexture, "a texture"));
            return Value::vector(Kind::Float, [doubt.into(); 4]);
        };
        if let Some(color) = found.stand_in {
            return Value::floats(&color);
        }
        let texture = found.name.as_str();
        let earlier = self.reads.iter().filter(|read| read.texture == texture).count();
        let uv = [place.at(0), place.at(1)];
        self.reads.push(Read { texture, sampler: name_of(sampler), uv, place: self.place });
        let (why, color) = match texture == self.probe.texture {
            true => (Why::Probe, self.probe.color_of(earlier)),
            false => (Why::OtherTexture, [f64::NAN; 4]),
        };
        let doubt = Some(self.doubt(why, texture));
        Value::vector(Kind::Float, color.map(|channel| Number { doubt, ..channel.into() }))
    }
}

/// An argument of unknown length, or that lost its length to one, fills what the others leave.
fn construct<'a>(numeric: Numeric, arguments: &[Value<'a>]) -> Value<'a> {
    if let [only] = arguments {
        return only.converted(numeric);
    }
    let given: usize = arguments.iter().map(|argument| argument.numeric().count()).sum();
    let mut lacking = numeric.count().saturating_sub(given);
    let mut numbers = Vec::new();
    for argument in arguments {
        argument.flatten(&mut numbers);
        if argument.numeric().count() == 1 && argument.at(0).guess().is_some() {
            numbers.extend(std::iter::repeat_n(argument.at(0), std::mem::take(&mut lacking)));
        }
    }
    Value::vector(Kind::Float, numbers).converted(numeric)
}
