//! Puts together the functions that can be reached.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::textures::Lookup;
use crate::translator::{Body, Translator};
use crate::types::Type;
use crate::{Error, Result, Storage, Translation};

const DEEPEST_CALLS: usize = 64;

impl Translator<'_> {
    /// Adds a function to those `reached`, after all that it calls. `path` is the calls that led here.
    fn reach(&self, number: usize, path: &mut Vec<usize>, reached: &mut BTreeSet<usize>) -> Result<()> {
        let name = &self.functions[number].name;
        let body = match &self.functions[number].body {
            _ if reached.contains(&number) => return Ok(()),
            _ if path.contains(&number) => {
                return Err(name.error(format!("`{:.40}` calls itself, which GLSL does not allow", name.text)));
            }
            _ if path.len() == DEEPEST_CALLS => return Err(name.error("the calls are nested too deeply")),
            None => {
                return Err(
                    name.error(format!("`{:.40}` is declared, but never defined with those parameters", name.text))
                );
            }
            Some(body) => body,
        };
        path.push(number);
        body.calls.iter().try_for_each(|&called| self.reach(called, path, reached))?;
        path.pop();
        reached.insert(number);
        Ok(())
    }

    pub fn link(mut self, entries: &[&str]) -> Result<Translation> {
        let is_entry =
            |&number: &usize| self.functions[number].parameters.is_empty() && self.functions[number].body.is_some();
        let entry = entries.iter().find_map(|&name| self.overloads.get(name)?.iter().copied().rfind(is_entry));
        let entry =
            entry.ok_or_else(|| Error { message: "the code needs a function `void main()`".into(), span: 0..0 })?;
        let (start, mut reached) = (std::mem::take(&mut self.body), BTreeSet::new());
        start.calls.iter().chain([&entry]).try_for_each(|&number| self.reach(number, &mut Vec::new(), &mut reached))?;
        let bodies: Vec<&Body> = reached.iter().filter_map(|&number| self.functions[number].body.as_ref()).collect();
        let all = || bodies.iter().copied().chain([&start]);
        all().try_for_each(|body| body.refusal.clone().map_or(Ok(()), Err))?;

        let used: BTreeSet<_> = all().flat_map(|body| &body.uses).copied().collect();
        let shared = || used.iter().map(|&place| (place, &self.interface[place]));
        let (samplers, others): (Vec<_>, Vec<_>) =
            shared().partition(|(_, own)| matches!(own.value.ty, Type::Sampler(_)));
        let output = others.iter().filter(|(_, own)| own.storage == Storage::Out).find_map(|(_, own)| {
            match &*own.value.ty.wgsl() {
                "vec4<f32>" => Some(own.value.path.clone()),
                "vec3<f32>" => Some(format!("vec4f({}, 1f)", own.value.path)),
                _ => None,
            }
        });

        let mut wgsl = format!("var<private> glsl_is_discarded: bool;\n{}", self.globals);
        self.helpers.iter().for_each(|(name, rest)| _ = writeln!(wgsl, "fn {name}{rest}"));
        let numbers: Vec<_> = samplers.iter().map(|&(place, _)| place).collect();
        write_lookups(&mut wgsl, &numbers, all().flat_map(|body| &body.lookups).copied().collect());
        bodies.iter().for_each(|body| wgsl += &body.text);
        let (span, output) = (&self.functions[entry].name.span, output.unwrap_or("vec4f()".into()));
        _ = writeln!(wgsl, "fn glsl_main() -> vec4f {{ //@{span:?}\n{}{}", start.variables, start.text);
        _ = writeln!(wgsl, "glsl_function{entry}();\nreturn {output};\n}}");
        Ok(Translation {
            wgsl,
            samplers: samplers.iter().map(|(_, own)| own.name.to_string()).collect(),
            discards: all().any(|body| body.discards),
        })
    }
}

fn write_lookups(wgsl: &mut String, samplers: &[usize], mut lookups: BTreeSet<(Lookup, Option<usize>)>) {
    for (slot, number) in samplers.iter().enumerate() {
        _ = writeln!(wgsl, "@group(1) @binding({}) var glsl_texture{number}: texture_2d<f32>;", 2 * slot);
        _ = writeln!(wgsl, "@group(1) @binding({}) var glsl_sampler{number}: sampler;", 2 * slot + 1);
    }
    for &(lookup, _) in lookups.clone().iter().filter(|(_, known)| known.is_none()) {
        let (parameters, result, _) = lookup.parts();
        let arguments = parameters.iter().map(|parameter| &parameter[..1]).collect::<Vec<_>>().join(", ");
        _ = writeln!(wgsl, "fn {}(which: i32, {}) -> {result} {{", lookup.function(None), parameters.join(", "));
        for &number in samplers {
            _ = writeln!(wgsl, "if (which == {number}) {{ return {}({arguments}); }}", lookup.function(Some(number)));
            lookups.insert((lookup, Some(number)));
        }
        _ = writeln!(wgsl, "return {result}();\n}}");
    }
    for (lookup, number) in lookups.into_iter().filter_map(|(lookup, known)| Some((lookup, known?))) {
        let (parameters, result, template) = lookup.parts();
        let value =
            template.replace("$t", &format!("glsl_texture{number}")).replace("$s", &format!("glsl_sampler{number}"));
        _ = writeln!(
            wgsl,
            "fn {}({}) -> {result} {{ return {value}; }}",
            lookup.function(Some(number)),
            parameters.join(", ")
        );
    }
}
