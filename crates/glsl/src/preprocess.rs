//! Directives and macros. The work has a budget, since a few lines of macros can expand for ever.

use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::rc::Rc;

use crate::condition::evaluate;
use crate::lex::{Kind, Token, lex};
use crate::{Part, Result};

const MOST_TOKENS: usize = 1_500_000;
const DEEPEST_ARGUMENTS: usize = 100;
const LONGEST_NAME: usize = 1024;

struct Macro {
    /// Each one's place, unless it has no brackets.
    parameters: Option<HashMap<Rc<str>, usize>>,
    body: Vec<Token>,
}

/// An `#if` that has not ended.
struct Branching {
    directive: Token,
    is_taking: bool,
    /// Whether no later branch can be taken.
    is_settled: bool,
}

enum Item {
    Token(Token),
    EndOf(Rc<str>),
}

/// What is waiting to be read, the next one last.
struct Input {
    items: Vec<Item>,
    /// Whether the source follows it.
    goes_on: bool,
}

struct Preprocessor {
    source: Peekable<std::vec::IntoIter<Token>>,
    macros: HashMap<Rc<str>, Rc<Macro>>,
    expanding: HashSet<Rc<str>>,
    branchings: Vec<Branching>,
    budget: usize,
}

pub fn preprocess(parts: &[Part]) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    parts.iter().try_for_each(|&part| lex(part, &mut tokens))?;
    let (macros, expanding, branchings) = Default::default();
    let source = tokens.into_iter().peekable();
    let mut preprocessor = Preprocessor { source, macros, expanding, branchings, budget: MOST_TOKENS };
    let tokens = preprocessor.expand(Input { items: Vec::new(), goes_on: true }, 0)?;
    preprocessor.branchings.pop().map_or(Ok(tokens), |open| Err(open.directive.error("this has no `#endif`")))
}

fn alone(tokens: Vec<Token>) -> Input {
    Input { items: tokens.into_iter().rev().map(Item::Token).collect(), goes_on: false }
}

impl Preprocessor {
    fn is_taking(&self) -> bool {
        self.branchings.last().is_none_or(|branching| branching.is_taking)
    }

    fn next(&mut self, input: &mut Input) -> Result<Option<Token>> {
        while let Some(item) = input.items.pop() {
            match item {
                Item::Token(token) => return Ok(Some(token)),
                Item::EndOf(name) => _ = self.expanding.remove(&name),
            }
        }
        while let Some(token) = self.source.next_if(|_| input.goes_on) {
            if token.starts_line && token.is("#") {
                let line: Vec<_> = std::iter::from_fn(|| self.source.next_if(|next| !next.starts_line)).collect();
                line.split_first().map_or(Ok(()), |(name, rest)| self.obey(name, rest))?;
            } else if self.is_taking() {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    fn obey(&mut self, directive: &Token, rest: &[Token]) -> Result<()> {
        let stray = || directive.error("this has no `#if`");
        match &*directive.text {
            "if" | "ifdef" | "ifndef" => {
                let is_taking = self.is_taking() && self.holds(directive, rest)?;
                let is_settled = is_taking || !self.is_taking();
                self.branchings.push(Branching { directive: directive.clone(), is_taking, is_settled });
            }
            "elif" | "else" => {
                let open = self.branchings.pop().ok_or_else(stray)?;
                let is_taking = !open.is_settled && (directive.is("else") || self.holds(directive, rest)?);
                self.branchings.push(Branching { is_taking, is_settled: open.is_settled || is_taking, ..open });
            }
            "endif" => _ = self.branchings.pop().ok_or_else(stray)?,
            _ if !self.is_taking() => {}
            "define" => self.define(directive, rest)?,
            "undef" => _ = rest.first().map(|name| self.macros.remove(&name.text)),
            "error" => {
                let words: Vec<_> = rest.iter().take(40).map(|token| &*token.text).collect();
                return Err(directive.error(format!("the shader says: {:.200}", words.join(" "))));
            }
            "include" => return Err(directive.error("a shader cannot read other files; paste that code in here")),
            "version" | "extension" | "pragma" | "line" => {}
            other => return Err(directive.error(format!("there is no directive `#{other:.40}`"))),
        }
        Ok(())
    }

    fn holds(&mut self, directive: &Token, mut rest: &[Token]) -> Result<bool> {
        if directive.text.ends_with("def") {
            let name = rest.first().ok_or_else(|| directive.error("a name is missing after this"))?;
            return Ok(self.macros.contains_key(&name.text) == directive.is("ifdef"));
        }
        let mut tokens = Vec::new();
        while let Some(token) = rest.split_off_first() {
            let (name, after) = match rest {
                [open, name, _, after @ ..] if token.is("defined") && open.is("(") => (Some(name), after),
                [name, after @ ..] if token.is("defined") => (Some(name), after),
                _ => (None, rest),
            };
            let digit = |name: &Token| if self.macros.contains_key(&name.text) { "1" } else { "0" };
            tokens.push(name.map_or(token.clone(), |name| token.replaced(Kind::Number, digit(name))));
            rest = after;
        }
        evaluate(directive, &self.expand(alone(tokens), 0)?)
    }

    fn define(&mut self, directive: &Token, rest: &[Token]) -> Result<()> {
        let (name, mut body) = rest.split_first().ok_or_else(|| directive.error("a name is missing after this"))?;
        let mut parameters = None;
        if body.first().is_some_and(|open| open.is("(") && open.span.start == name.span.end) {
            let end =
                body.iter().position(|token| token.is(")")).ok_or_else(|| body[0].error("this `(` is never closed"))?;
            let names = body[1..end].iter().filter(|token| token.kind == Kind::Word).map(|token| token.text.clone());
            (parameters, body) = (Some(names.zip(0..).collect()), &body[end + 1..]);
        }
        self.macros.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    fn spend(&mut self, tokens: usize, name: &Token) -> Result<()> {
        self.budget =
            self.budget.checked_sub(tokens).ok_or_else(|| name.error("the macros expand to too much code"))?;
        Ok(())
    }

    fn expand(&mut self, mut input: Input, depth: usize) -> Result<Vec<Token>> {
        let mut output = Vec::new();
        while let Some(mut name) = self.next(&mut input)? {
            name.is_spent |= self.expanding.contains(&name.text);
            let Some(found) = self.macros.get(&name.text).filter(|_| !name.is_spent).cloned() else {
                output.push(if name.is("__LINE__") {
                    name.replaced(Kind::Number, &name.line.to_string())
                } else {
                    name
                });
                continue;
            };
            let arguments = match &found.parameters {
                None => Vec::new(),
                Some(parameters) => match self.next(&mut input)? {
                    Some(open) if open.is("(") => self.arguments(&name, parameters.len(), &mut input)?,
                    other => {
                        input.items.extend(other.map(Item::Token));
                        output.push(name);
                        continue;
                    }
                },
            };
            let body = self.substitute(&name, &found, &arguments, depth)?;
            self.expanding.insert(name.text.clone());
            input.items.push(Item::EndOf(name.text));
            input.items.extend(body.into_iter().rev().map(Item::Token));
        }
        Ok(output)
    }

    fn arguments(&mut self, name: &Token, count: usize, input: &mut Input) -> Result<Vec<Vec<Token>>> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self.next(input)?.ok_or_else(|| name.error("this macro's `(` is never closed"))?;
            self.spend(1, name)?;
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            match depth {
                ..0 => break,
                0 if token.is(",") => arguments.push(std::mem::take(&mut argument)),
                _ => argument.push(token),
            }
        }
        arguments.extend((count > 0 || !argument.is_empty()).then_some(argument));
        let wrong = || {
            name.error(format!("the macro `{:.40}` takes {count} arguments, and not {}", name.text, arguments.len()))
        };
        if arguments.len() == count { Ok(arguments) } else { Err(wrong()) }
    }

    fn substitute(
        &mut self,
        name: &Token,
        found: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>> {
        if depth > DEEPEST_ARGUMENTS {
            return Err(name.error("these macros are nested too deeply"));
        }
        let (mut output, mut expanded) = (Vec::<Token>::new(), HashMap::new());
        // Where the tokens begin that the next may be joined to. An empty argument leaves none.
        let mut joinable = 0;
        for (at, token) in found.body.iter().enumerate().filter(|(_, token)| !token.is("##")) {
            let [joins_last, joins_next] =
                [at.wrapping_sub(1), at + 1].map(|at| found.body.get(at).is_some_and(|other| other.is("##")));
            let mut tokens =
                match found.parameters.as_ref().and_then(|parameters| arguments.get(*parameters.get(&token.text)?)) {
                    // Errors belong where the macro is used.
                    None => vec![Token { span: name.span.clone(), line: name.line, ..token.clone() }],
                    Some(argument) if joins_last || joins_next => argument.clone(),
                    Some(argument) => {
                        if !expanded.contains_key(&token.text) {
                            expanded.insert(token.text.clone(), self.expand(alone(argument.clone()), depth + 1)?);
                        }
                        expanded[&token.text].clone()
                    }
                };
            self.spend(tokens.len() + 1, name)?;
            joinable = if joins_last { joinable } else { output.len() };
            if let Some((last, first)) = output[joinable..].last().zip(tokens.first_mut()) {
                *first =
                    last.replaced(last.kind, &format!("{:.LONGEST_NAME$}{:.LONGEST_NAME$}", last.text, first.text));
                self.spend(first.text.len() / 16, name)?;
                output.pop();
            }
            output.extend(tokens);
        }
        Ok(output)
    }
}
