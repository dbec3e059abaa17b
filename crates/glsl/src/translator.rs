//! The state of a translation: where it is in the tokens, what is in scope, and the WGSL so far.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::rc::Rc;

use crate::lex::{Kind, Token};
use crate::textures::Lookup;
use crate::types::{Numeric, Type};
use crate::value::{Form, Value};
use crate::{Error, Provide, Result, Storage, near_miss};

/// Of expressions and statements within each other. Reading them recurses, and WGSL allows 127 open braces.
const DEEPEST: usize = 120;
const MOST_WGSL_BYTES: usize = 6 << 20;

#[derive(Clone)]
pub enum Symbol {
    /// With its place among the interface's variables, if it is one.
    Value(Value, Option<usize>),
    Type(Type),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    In,
    Out,
    InOut,
}

pub struct Function {
    pub name: Token,
    pub parameters: Vec<(Type, Passing)>,
    pub result: Type,
    pub body: Option<Body>,
}

#[derive(Default)]
pub struct Body {
    pub text: String,
    /// Its variables are all declared at its top, so that any `case` can see those of another.
    pub variables: String,
    pub calls: BTreeSet<usize>,
    /// The interface's variables that it uses.
    pub uses: BTreeSet<usize>,
    /// With the sampler, if that is known.
    pub lookups: BTreeSet<(Lookup, Option<usize>)>,
    pub discards: bool,
    /// Why it cannot run. That matters only if it is called.
    pub refusal: Option<Error>,
}

/// A variable that the shader shares with the world outside.
pub struct Shared {
    pub name: Rc<str>,
    pub storage: Storage,
    pub value: Value,
}

pub struct Translator<'a> {
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
    names: usize,
    written: usize,
    pub provide: Provide<'a>,
    pub scopes: Vec<HashMap<Rc<str>, Symbol>>,
    pub functions: Vec<Function>,
    pub overloads: HashMap<Rc<str>, Vec<usize>>,
    pub interface: Vec<Shared>,
    /// Structs and global variables.
    pub globals: String,
    /// The functions that stand in for what WGSL lacks, by name.
    pub helpers: BTreeMap<String, String>,
    /// The function that is being read, or outside one, what gives the globals their values.
    pub body: Body,
    pub result: Type,
    /// How many things so far have to happen only when GLSL says so.
    pub effects: usize,
}

impl<'a> Translator<'a> {
    pub fn new(mut tokens: Vec<Token>, provide: Provide<'a>) -> Self {
        let span = tokens.last().map_or(0..0, |last| last.span.clone());
        tokens.push(Token { kind: Kind::Mark, text: "".into(), span, line: 0, starts_line: true, is_spent: false });
        let (functions, overloads, interface, globals, helpers, body) = Default::default();
        let (scopes, result) = (vec![HashMap::new()], Type::Void);
        Self {
            tokens,
            at: 0,
            depth: 0,
            names: 0,
            written: 0,
            provide,
            scopes,
            functions,
            overloads,
            interface,
            globals,
            helpers,
            body,
            result,
            effects: 0,
        }
    }

    /// The token so far ahead. The last one is empty.
    pub fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub fn sees(&self, text: &str) -> bool {
        self.ahead(0).is(text)
    }

    pub fn take(&mut self) -> Token {
        let token = self.ahead(0).clone();
        self.at += 1;
        token
    }

    pub fn skip(&mut self, text: &str) -> bool {
        let is_there = self.sees(text);
        self.at += usize::from(is_there);
        is_there
    }

    pub fn unexpected(&self, wanted: &str) -> Error {
        match self.ahead(0) {
            end if end.is("") => end.error(format!("the code ends where {wanted} should come")),
            token => token.error(format!("expected {wanted} before `{:.40}`", token.text)),
        }
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        match self.skip(text) {
            true => Ok(()),
            // It is missing from the end of the line before.
            false if text == ";" && self.ahead(0).starts_line && self.at > 0 => {
                Err(self.tokens[self.at.min(self.tokens.len()) - 1].error("a `;` is missing after this"))
            }
            false => Err(self.unexpected(&format!("`{text}`"))),
        }
    }

    pub fn name(&mut self) -> Result<Token> {
        let is_name = self.ahead(0).kind == Kind::Word && Type::built_in(&self.ahead(0).text).is_none();
        if is_name { Ok(self.take()) } else { Err(self.unexpected("a name")) }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST {
            return Err(self.ahead(0).error("this is nested too deeply; split it up"));
        }
        self.check_size()?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn check_size(&self) -> Result<()> {
        let fits = self.written + self.globals.len() <= MOST_WGSL_BYTES;
        fits.then_some(()).ok_or_else(|| self.ahead(0).error("there is too much code by here"))
    }

    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(HashMap::new());
        let result = read(self);
        self.scopes.pop();
        result
    }

    pub fn is_global(&self) -> bool {
        self.scopes.len() == 1
    }

    pub fn find(&self, name: &str) -> Option<&Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    pub fn declare(&mut self, name: &Token, symbol: Symbol) {
        self.scopes.last_mut().map(|scope| scope.insert(name.text.clone(), symbol));
    }

    /// A name that nothing else has, nor WGSL itself.
    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("g{}_{:.20}", self.names, stem.replace('_', ""))
    }

    pub fn emit(&mut self, line: impl std::fmt::Display) {
        let before = self.body.text.len();
        _ = writeln!(self.body.text, "{line}");
        self.written += self.body.text.len() - before;
    }

    /// Says where what follows comes from.
    pub fn mark(&mut self, token: &Token) {
        self.emit(format_args!("//@{:?}", token.span));
    }

    /// Returns what `read` emits, in place of emitting it.
    pub fn aside<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, String)> {
        let before = std::mem::take(&mut self.body.text);
        let result = read(self);
        let text = std::mem::replace(&mut self.body.text, before);
        Ok((result?, text))
    }

    /// Emits what was set aside.
    pub fn paste(&mut self, text: &str) {
        self.body.text += text;
    }

    pub fn compute(&mut self, ty: impl Into<Type>, text: impl std::fmt::Display) -> Value {
        let name = self.fresh("");
        self.emit(format_args!("let {name} = {text};"));
        Value::new(ty, name, Form::Computed)
    }

    /// What it is now, whatever happens to its variable later.
    pub fn fixed(&mut self, value: Value) -> Value {
        match value.form {
            Form::Place { .. } => Value { known: value.known.clone(), ..self.compute(value.ty.clone(), value.text()) },
            _ => value,
        }
    }

    pub fn local(&mut self, stem: &str, ty: &Type) -> Value {
        let name = self.fresh(stem);
        _ = writeln!(self.body.variables, "var {name}: {};", ty.wgsl());
        Value::variable(ty.clone(), name, true)
    }

    /// Returns the name of a function, and defines that once. `rest` is all that follows the name.
    pub fn helper(&mut self, name: &str, rest: impl FnOnce() -> String) -> String {
        let name = format!("glsl_{}", name.replace(|c: char| !c.is_alphanumeric(), "_"));
        self.helpers.entry(name.clone()).or_insert_with(rest);
        name
    }

    /// The same value, but not a constant to WGSL, which refuses those that overflow or have no finite result.
    pub fn hidden(&mut self, value: &Value) -> String {
        let ty = value.ty.wgsl();
        match value.is_literal() {
            true => format!(
                "{}({})",
                self.helper(&format!("hide_{ty}"), || format!("(x: {ty}) -> {ty} {{ return x; }}")),
                value.path
            ),
            false => value.text(),
        }
    }

    /// Their WGSL, for one operation on all of them.
    pub fn operands(&mut self, values: &[Value]) -> Vec<String> {
        let are_literal = values.iter().all(Value::is_literal);
        values
            .iter()
            .enumerate()
            .map(|(at, value)| if at == 0 && are_literal { self.hidden(value) } else { value.text() })
            .collect()
    }

    /// The result of an operation on `values`, which is `known` if they are and it can be worked out.
    pub fn outcome(
        &mut self,
        numeric: Numeric,
        values: &[Value],
        known: Option<Vec<f64>>,
        text: impl FnOnce(&[String]) -> String,
    ) -> Value {
        match known {
            Some(known) if values.iter().all(Value::is_literal) => Value::constant(numeric, known),
            known => {
                let text = text(&self.operands(values));
                Value { known, ..self.compute(numeric, text) }
            }
        }
    }

    pub fn undefined(&self, name: &Token, others: &[&str]) -> Error {
        let own = self.scopes.iter().flat_map(HashMap::keys).chain(self.overloads.keys()).map(|known| &**known);
        name.error(format!(
            "`{:.40}` is not defined{}",
            name.text,
            near_miss(&name.text, own.chain(others.iter().copied()))
        ))
    }
}
