//! Reads types, variables and functions.

use std::fmt::Write;
use std::rc::Rc;

use crate::lex::{Kind, Token};
use crate::translator::{Function, Passing, Shared, Symbol, Translator};
use crate::types::{Scalar, Shape, Struct, Type};
use crate::value::{Form, Value};
use crate::{Result, Storage};

/// In numbers, and in arrays and structs within each other.
const LARGEST_TYPE: usize = 16 << 10;
const DEEPEST_TYPE: usize = 12;
const MOST_OVERLOADS: usize = 200;

/// Words before a type that make no difference here.
#[rustfmt::skip]
const IDLE_QUALIFIERS: [&str; 12] = [
    "highp", "mediump", "lowp", "invariant", "flat", "smooth", "noperspective", "centroid", "precise", "coherent", "restrict", "volatile",
];

struct Qualifiers {
    storage: Storage,
    passing: Passing,
}

fn checked(ty: Type, at: &Token) -> Result<Type> {
    let fits = ty.words() <= LARGEST_TYPE && ty.depth() <= DEEPEST_TYPE;
    fits.then_some(ty).ok_or_else(|| at.error("an array or struct can be at most 64 KB, and 12 within each other"))
}

impl Translator<'_> {
    pub fn read_all(&mut self) -> Result<()> {
        while !self.sees("") {
            if !self.skip(";") {
                self.declaration()?;
            }
        }
        Ok(())
    }

    pub fn sees_type(&self) -> bool {
        let word = &self.ahead(0).text;
        Type::built_in(word).is_some() || matches!(self.find(word), Some(Symbol::Type(_)))
    }

    /// Whether what follows qualifies a type. Older GLSL allows some of those words as names.
    fn sees_qualifier(&self) -> bool {
        let word = &*self.ahead(0).text;
        matches!(word, "const" | "uniform" | "in" | "out" | "inout" | "varying" | "attribute")
            || word == "layout" && self.ahead(1).is("(")
            || IDLE_QUALIFIERS.contains(&word) && self.ahead(1).kind == Kind::Word
    }

    pub fn sees_declaration(&self) -> bool {
        // In `float[2](a, b)` the type starts an expression.
        let mut depth = 0;
        let is_past_brackets = |token: &&Token| {
            depth += i32::from(token.is("[")) - i32::from(token.is("]"));
            depth <= 0 && !token.is("]") || token.is("")
        };
        let is_made = || (1..).map(|count| self.ahead(count)).find(is_past_brackets).is_some_and(|next| next.is("("));
        self.sees_qualifier()
            || self.sees("struct")
            || self.sees("precision") && self.ahead(1).kind == Kind::Word
            || self.sees_type() && !is_made()
    }

    fn qualifiers(&mut self) -> Qualifiers {
        let mut found = Qualifiers { storage: Storage::Plain, passing: Passing::In };
        while self.sees_qualifier() {
            match &*self.take().text {
                "const" => found.storage = Storage::Const,
                "uniform" => found.storage = Storage::Uniform,
                "in" | "varying" | "attribute" if found.storage == Storage::Plain => found.storage = Storage::In,
                "out" => found = Qualifiers { storage: Storage::Out, passing: Passing::Out },
                "inout" => found.passing = Passing::InOut,
                "layout" => while !self.sees("") && !self.take().is(")") {},
                _ => {}
            }
        }
        found
    }

    pub fn array_of(&self, element: &Type, length: usize, at: &Token) -> Result<Type> {
        match element {
            Type::Void | Type::Array(_, 0) => Err(at.error(format!("there can be no array of `{element}`"))),
            _ => checked(Type::Array(Rc::new(element.clone()), length), at),
        }
    }

    /// The type, with any `[…]` that follow.
    fn with_lengths(&mut self, ty: Type) -> Result<Type> {
        if !self.sees("[") {
            return Ok(ty);
        }
        let (at, mut length) = (self.take(), 0);
        if !self.sees("]") {
            let (value, _) = self.aside(Self::assignment)?;
            let known =
                value.known.filter(|_| value.ty.converts_to(&Scalar::Uint.into())).map(|known| known[0] as usize);
            length = known
                .filter(|&length| length > 0)
                .ok_or_else(|| at.error("an array's length is a constant `int` above 0"))?;
        }
        self.expect("]")?;
        let element = self.nested(|this| this.with_lengths(ty))?;
        self.array_of(&element, length, &at)
    }

    pub fn type_specifier(&mut self) -> Result<Type> {
        let token = self.ahead(0).clone();
        let ty = match (Type::built_in(&token.text), self.find(&token.text)) {
            _ if token.is("struct") => return self.nested(Self::struct_type).and_then(|ty| self.with_lengths(ty)),
            (Some(ty), _) => ty,
            (_, Some(Symbol::Type(ty))) => ty.clone(),
            _ if token.kind == Kind::Word && self.ahead(1).kind == Kind::Word => {
                return Err(self.undefined(&token, &["float", "int", "vec2", "vec3", "vec4", "mat2", "mat3", "void"]));
            }
            _ => return Err(self.unexpected("a type")),
        };
        self.take();
        self.with_lengths(ty)
    }

    /// One that a variable can have.
    fn whole(&self, ty: Type, name: &Token) -> Result<Type> {
        match ty {
            Type::Void => Err(name.error("only a function can be `void`")),
            Type::Array(_, 0) => Err(name.error("this array needs a length")),
            ty => Ok(ty),
        }
    }

    fn struct_type(&mut self) -> Result<Type> {
        let keyword = self.take();
        let (name, mut fields) = (if self.sees("{") { keyword } else { self.name()? }, Vec::new());
        self.expect("{")?;
        while fields.is_empty() || !self.skip("}") {
            self.qualifiers();
            let (base, first) = (self.type_specifier()?, fields.len());
            while fields.len() == first || self.skip(",") {
                let (field, ty) = (self.name()?, self.with_lengths(base.clone())?);
                fields.push((field.text.clone(), self.whole(ty, &field)?));
            }
            self.expect(";")?;
        }
        let list: String = fields.iter().zip(0..).map(|((_, ty), at)| format!("f{at}: {}, ", ty.wgsl())).collect();
        let wgsl = self.fresh(&name.text);
        _ = writeln!(self.globals, "struct {wgsl} {{ {list}}}");
        let (words, depth) =
            fields.iter().fold((0, 0), |(words, depth), (_, ty)| (words + ty.words(), depth.max(1 + ty.depth())));
        let ty = checked(Type::Struct(Rc::new(Struct { name: name.text.clone(), wgsl, fields, words, depth })), &name)?;
        if !name.is("struct") {
            self.declare(&name, Symbol::Type(ty.clone()));
        }
        Ok(ty)
    }

    /// Up to and with its `;`, or a whole function.
    pub fn declaration(&mut self) -> Result<()> {
        if self.skip("precision") {
            while !self.sees("") && !self.take().is(";") {}
            return Ok(());
        }
        let (storage, base) = (self.qualifiers().storage, self.type_specifier()?);
        if self.ahead(1).is("(") && self.ahead(0).kind == Kind::Word {
            return self.function(base);
        }
        let mut is_first = true;
        while if std::mem::take(&mut is_first) { self.ahead(0).kind == Kind::Word } else { self.skip(",") } {
            self.variable(&base, storage)?;
        }
        self.expect(";")
    }

    /// An expression, or a list in braces.
    fn initialiser(&mut self, ty: &Type) -> Result<Value> {
        if !self.sees("{") {
            return self.assignment();
        }
        let (at, mut parts) = (self.take(), Vec::new());
        while !self.skip("}") {
            let part = match ty {
                Type::Array(element, _) => Type::clone(element),
                Type::Struct(found) => found.fields.get(parts.len()).map_or(Type::Void, |(_, ty)| ty.clone()),
                _ => ty.numeric().map_or(Type::Void, |numeric| numeric.scalar.vector(numeric.rows).into()),
            };
            parts.push(self.nested(|this| this.initialiser(&part))?);
            if !self.sees("}") {
                self.expect(",")?;
            }
        }
        self.construct(ty, &parts, &at)
    }

    pub fn variable(&mut self, base: &Type, storage: Storage) -> Result<Value> {
        let (name, mut ty) = (self.name()?, self.with_lengths(base.clone())?);
        self.check_size()?;
        let value = self.skip("=").then(|| self.initialiser(&ty)).transpose()?;
        if let (Type::Array(element, 0), Some(Type::Array(_, length))) = (&ty, value.as_ref().map(|value| &value.ty)) {
            ty = Type::Array(element.clone(), *length);
        }
        let ty = self.whole(ty, &name)?;
        let value = value.map(|value| self.converted(&value, &ty, &name)).transpose()?;
        let provided = self.is_global().then(|| self.provided(&name.text, &ty, storage)).flatten();
        let is_shared = self.is_global() && matches!(storage, Storage::Uniform | Storage::In | Storage::Out);
        // A vertex shader and a fragment shader each declare what goes between them.
        if let Some(Symbol::Value(earlier, Some(_))) = self.find(&name.text)
            && is_shared
            && earlier.ty == ty
        {
            return Ok(earlier.clone());
        }
        let known = value.as_ref().and_then(|value| value.known.clone()).filter(|_| storage == Storage::Const);
        let is_writable = !matches!(storage, Storage::Const | Storage::Uniform);
        let variable = match (&ty, provided.or(value)) {
            (Type::Sampler(_), _) if is_shared => {
                Value { ty: ty.clone(), ..Value::scalar(Scalar::Int, self.interface.len() as f64) }
            }
            (Type::Array(element, _), _)
                if is_shared && matches!(**element, Type::Sampler(shape) if shape != Shape::Image) =>
            {
                return Err(name.error("there can be no array of samplers; declare each by itself"));
            }
            (Type::Numeric(_), Some(value)) if storage == Storage::Const && value.is_literal() && known.is_some() => {
                value
            }
            (_, value) => Value { known, ..Value::variable(ty.clone(), self.define(&name, &ty, value), is_writable) },
        };
        let place = is_shared.then_some(self.interface.len());
        self.interface.extend(place.map(|_| Shared { name: name.text.clone(), storage, value: variable.clone() }));
        self.declare(&name, Symbol::Value(variable.clone(), place));
        Ok(variable)
    }

    /// Makes a variable with its first value, and returns its WGSL name.
    fn define(&mut self, name: &Token, ty: &Type, value: Option<Value>) -> String {
        if !self.is_global() {
            let path = self.local(&name.text, ty).path;
            self.emit(format_args!(
                "{path} = {};",
                value.map_or_else(|| format!("{}()", ty.wgsl()), |value| value.text())
            ));
            return path;
        }
        let path = self.fresh(&name.text);
        let literal = value.as_ref().filter(|value| value.is_literal()).map(|value| format!(" = {}", value.path));
        _ = writeln!(self.globals, "var<private> {path}: {}{};", ty.wgsl(), literal.unwrap_or_default());
        value
            .filter(|value| !value.is_literal())
            .inspect(|value| self.emit(format_args!("{path} = {};", value.text())));
        path
    }

    fn provided(&mut self, name: &str, ty: &Type, storage: Storage) -> Option<Value> {
        if let Type::Array(element, length) = ty {
            let part = |at| Some(self.provided(&format!("{name}[{at}]"), element, storage)?.path);
            let parts: Vec<_> = (0..*length).map(part).collect::<Option<_>>()?;
            return Some(self.compute(ty.clone(), format_args!("{}({})", ty.wgsl(), parts.join(", "))));
        }
        let (vector, text) = (ty.vector()?, (self.provide)(name, storage)?);
        Some(self.compute(vector, format_args!("{}(({text}).{})", vector.wgsl(), &"xyzw"[..vector.rows])))
    }

    fn parameters(&mut self) -> Result<Vec<(Option<Token>, Type, Passing)>> {
        let mut parameters = Vec::new();
        self.expect("(")?;
        if self.sees("void") {
            self.take();
        }
        while !self.skip(")") {
            if !parameters.is_empty() && !self.skip(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            let (passing, at, base) = (self.qualifiers().passing, self.ahead(0).clone(), self.type_specifier()?);
            let (name, ty) = ((self.ahead(0).kind == Kind::Word).then(|| self.take()), self.with_lengths(base)?);
            parameters.push((name, self.whole(ty, &at)?, passing));
        }
        Ok(parameters)
    }

    fn function(&mut self, result: Type) -> Result<()> {
        let (name, named) = (self.name()?, self.parameters()?);
        let result = if result == Type::Void { result } else { self.whole(result, &name)? };
        let parameters: Vec<_> = named.iter().map(|(_, ty, passing)| (ty.clone(), *passing)).collect();
        let (is_defined, overloads) = (!self.skip(";"), self.overloads.entry(name.text.clone()).or_default());
        let is_same = |own: &Function| own.parameters == parameters && own.result == result;
        // A second definition hides the first, as a fragment shader's may a vertex shader's.
        let earlier = overloads.iter().copied().rfind(|&own| is_same(&self.functions[own]));
        let number =
            earlier.filter(|&own| !is_defined || self.functions[own].body.is_none()).unwrap_or(self.functions.len());
        if number == self.functions.len() {
            overloads.push(number);
            self.functions.push(Function { name: name.clone(), parameters, result: result.clone(), body: None });
        }
        match is_defined {
            _ if overloads.len() > MOST_OVERLOADS => Err(name.error("too many functions have this name")),
            true if !self.is_global() => {
                Err(name.error("a function cannot be defined inside another; a `}` may be missing before it"))
            }
            true => self.define_function(number, name, named, result),
            false => Ok(()),
        }
    }

    fn define_function(
        &mut self,
        number: usize,
        name: Token,
        parameters: Vec<(Option<Token>, Type, Passing)>,
        result: Type,
    ) -> Result<()> {
        let (outer, mut list) = (std::mem::take(&mut self.body), Vec::new());
        self.result = result;
        self.scoped(|this| {
            for (at, (name, ty, passing)) in parameters.into_iter().enumerate() {
                let is_in = passing == Passing::In;
                list.push(format!(
                    "p{at}: {}",
                    if is_in { ty.wgsl() } else { format!("ptr<function, {}>", ty.wgsl()) }
                ));
                if let Some(name) = name {
                    let given = Value::new(ty.clone(), format!("p{at}"), Form::Computed);
                    let path = if is_in { this.define(&name, &ty, Some(given)) } else { format!("(*p{at})") };
                    this.declare(&name, Symbol::Value(Value::variable(ty, path, true), None));
                }
            }
            this.block()
        })?;
        self.leave();
        let mut body = std::mem::replace(&mut self.body, outer);
        let result = if self.result == Type::Void { String::new() } else { format!(" -> {}", self.result.wgsl()) };
        let head = format!("fn glsl_function{number}({}){result} {{ //@{:?}", list.join(", "), name.span);
        body.text = format!("{head}\n{}{}}}\n", body.variables, body.text);
        (self.functions[number].name, self.functions[number].body) = (name, Some(body));
        Ok(())
    }
}
