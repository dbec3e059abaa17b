//! Finds the function that a call means, and calls it.

use crate::Result;
use crate::builtins::NAMES;
use crate::lex::Token;
use crate::translator::{Passing, Translator};
use crate::types::Type;
use crate::value::Value;

impl Translator<'_> {
    /// How many arguments would have to be converted, if they can be.
    fn misfit(&self, function: usize, arguments: &[Value]) -> Option<usize> {
        let parameters = &self.functions[function].parameters;
        let cost = |((ty, passing), argument): (&(Type, Passing), &Value)| match passing {
            _ if argument.ty == *ty => Some(0),
            Passing::In => argument.ty.converts_to(ty).then_some(1),
            Passing::Out => ty.converts_to(&argument.ty).then_some(1),
            Passing::InOut => None,
        };
        parameters
            .iter()
            .zip(arguments)
            .map(cost)
            .sum::<Option<usize>>()
            .filter(|_| parameters.len() == arguments.len())
    }

    /// The shader's own function comes first if it fits exactly, and otherwise after a built-in one.
    pub fn call(&mut self, name: &Token, arguments: &[Value]) -> Result<Value> {
        let overloads = self.overloads.get(&name.text).cloned().unwrap_or_default();
        let best = overloads
            .iter()
            .rev()
            .filter_map(|&own| Some((self.misfit(own, arguments)?, own)))
            .min_by_key(|&(misfit, _)| misfit);
        if best.is_none_or(|(misfit, _)| misfit > 0)
            && let (Some(value), text) = self.aside(|this| Ok(this.built_in(name, arguments)))?
        {
            self.paste(&text);
            return Ok(value);
        }
        match best {
            Some((_, function)) => self.call_own(function, arguments, name),
            None if overloads.is_empty() && !NAMES.contains(&&*name.text) => Err(self.undefined(name, NAMES)),
            None => {
                let list = |types: &mut dyn Iterator<Item = &Type>| {
                    types.take(12).map(Type::to_string).collect::<Vec<_>>().join(", ")
                };
                let given = list(&mut arguments.iter().map(|argument| &argument.ty));
                let wanted = overloads.last().map(|&own| {
                    format!("; it takes ({})", list(&mut self.functions[own].parameters.iter().map(|(ty, _)| ty)))
                });
                Err(name.error(format!("`{:.40}` cannot take ({given}){}", name.text, wanted.unwrap_or_default())))
            }
        }
    }

    fn call_own(&mut self, function: usize, arguments: &[Value], at: &Token) -> Result<Value> {
        let (mut texts, mut written) = (Vec::new(), Vec::new());
        for ((ty, passing), argument) in self.functions[function].parameters.clone().into_iter().zip(arguments) {
            if passing == Passing::In {
                texts.push(self.converted(argument, &ty, at)?.text());
                continue;
            }
            // GLSL copies in and out, so that it never matters if two arguments are the same variable.
            let copy = self.local("", &ty);
            let start = if passing == Passing::InOut { argument.text() } else { format!("{}()", ty.wgsl()) };
            self.emit(format_args!("{} = {start};", copy.path));
            texts.push(format!("&{}", copy.path));
            written.push((argument, copy));
        }
        self.body.calls.insert(function);
        self.effects += 1;
        let call = format!("glsl_function{function}({})", texts.join(", "));
        let result = match self.functions[function].result.clone() {
            Type::Void => {
                self.emit(format_args!("{call};"));
                Value::void()
            }
            ty => self.compute(ty, call),
        };
        written.into_iter().try_for_each(|(argument, copy)| self.store(argument, &copy, at).map(drop))?;
        Ok(result)
    }
}
