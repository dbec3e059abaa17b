//! The gradients in CSS: a lone one, a declaration, or whole rules.

mod gradient;
mod syntax;
mod values;
mod write;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use self::gradient::Gradient;
use self::syntax::{Rule, Text, Value, is_variable};
pub use self::write::write;
use super::found::{Choice, Found, ReadError};

type Properties<'a> = HashMap<&'a str, &'a [Value]>;

fn parse_rules(text: &str) -> Result<Vec<Rule>, ReadError> {
    let mut rules = Vec::new();
    syntax::rules(String::new(), syntax::parse(text)?, &mut rules);
    Ok(rules)
}

/// The last value of each.
fn properties(rule: &Rule) -> Properties<'_> {
    rule.declarations.iter().map(|(property, values)| (&**property, &**values)).collect()
}

/// Nothing, if the text has no gradient outside its comments.
pub fn read(text: &str) -> Option<Result<Found, ReadError>> {
    if !text.to_ascii_lowercase().contains("gradient(") {
        return None;
    }
    let rules = match parse_rules(text) {
        Ok(rules) => rules,
        Err(error) => return Some(Err(error)),
    };
    let own: Vec<_> = rules.iter().map(properties).collect();
    // A later rule that sets a variable again is usually another theme, so the first one counts.
    let global: Properties = own.iter().rev().flatten().map(|(&property, &values)| (property, values)).collect();
    let budget = Cell::new(1 << 20);
    let in_rules =
        rules.iter().zip(&own).flat_map(|(rule, own)| live_gradients(rule).map(move |found| (rule, own, found)));
    let choice = |(rule, own, (property, call)): (&Rule, &Properties, (&str, Call))| {
        let name = if is_variable(property) { property } else { &rule.selector };
        Choice::make(name, |notes| {
            let scope = Scope { own, global: &global, budget: &budget };
            let mut read = || {
                call.is_closed.then_some(()).ok_or("the gradient's closing bracket is missing")?;
                let size = ["width", "height"].map(|side| scope.resolve(own.get(side)?, 0).ok());
                Gradient { name: call.name, arguments: &scope.resolve(call.arguments, 0)?, size }.read(notes)
            };
            read().map_err(|message: String| ReadError::at(call.line, message))
        })
    };
    let mut choices = in_rules.map(choice).peekable();
    choices.peek().is_some().then(|| Found::several(choices))
}

struct Call<'a> {
    name: &'a str,
    arguments: &'a [Value],
    line: usize,
    is_closed: bool,
}

fn find_gradients<'a>(values: &'a [Value], found: &mut Vec<Call<'a>>) {
    for value in values {
        match value {
            // Without the dash it is Internet Explorer's filter.
            &Value::Call { ref name, ref arguments, line, is_closed } if name.ends_with("-gradient") => {
                found.push(Call { name, arguments, line, is_closed });
            }
            Value::Call { arguments, .. } | Value::Block(arguments) => find_gradients(arguments, found),
            _ => {}
        }
    }
}

/// A rule's gradients with their properties, but not those that a later declaration replaces.
fn live_gradients(rule: &Rule) -> impl Iterator<Item = (&str, Call<'_>)> {
    let (mut live, mut replaced) = (Vec::new(), HashSet::new());
    for (property, values) in rule.declarations.iter().rev() {
        let mut found = Vec::new();
        find_gradients(values, &mut found);
        if !found.is_empty() && (property.is_empty() || replaced.insert(property.trim_end_matches("-image"))) {
            live.extend(found.into_iter().rev().map(|call| (&**property, call)));
        }
    }
    live.into_iter().rev()
}

/// The variables that a rule can see.
struct Scope<'a> {
    own: &'a Properties<'a>,
    global: &'a Properties<'a>,
    /// How many more values may be made. Variables that each use the next twice would double them every time.
    budget: &'a Cell<usize>,
}

impl Scope<'_> {
    /// With every variable replaced by its value.
    fn resolve(&self, values: &[Value], depth: usize) -> Result<Vec<Value>, String> {
        const DEEPEST: usize = 40;
        let cost = 1 + values.iter().map(Value::weight).sum::<usize>();
        let left = self.budget.get().checked_sub(cost).filter(|_| depth < DEEPEST);
        self.budget.set(left.ok_or("its variables refer to themselves, or grow too large")?);
        let variable = |name: &str, fallback: Option<&[Value]>| {
            let value = self.own.get(name).or(self.global.get(name)).copied().or(fallback);
            let value = value.ok_or_else(|| format!("{name:.40} is not defined; include the rule that sets it"))?;
            self.resolve(syntax::split(value, '!').next().unwrap_or_default(), depth + 1)
        };
        let mut resolved = Vec::new();
        for value in values {
            match value {
                Value::Call { name, arguments, .. } if name == "var" => {
                    resolved.extend(variable(
                        arguments.first().and_then(Value::word).unwrap_or("var()"),
                        arguments.get(2..),
                    )?);
                }
                Value::Word(name) if is_variable(name) => resolved.extend(variable(name, None)?),
                Value::Word(name) if name == "currentcolor" => resolved.extend(variable("color", None)?),
                &Value::Call { ref name, ref arguments, line, is_closed } => {
                    let arguments = self.resolve(arguments, depth + 1)?;
                    resolved.push(Value::Call { name: name.clone(), arguments, line, is_closed });
                }
                // Nothing in a block is a colour or a position, and a copy of it could be of any size.
                Value::Block(_) => resolved.push(Value::Block(Vec::new())),
                _ => resolved.push(value.clone()),
            }
        }
        Ok(resolved)
    }
}

/// A style sheet's values as text, by selector and property.
pub struct Styles(HashMap<(String, String), String>);

impl Styles {
    pub fn new(text: &str) -> Result<Self, ReadError> {
        let mut values = HashMap::new();
        for Rule { selector, declarations } in parse_rules(text)? {
            for (property, value) in declarations.iter().filter(|(property, _)| property.starts_with("stop-")) {
                let value = format!("{:.200}", Text(value).to_string());
                values.extend(
                    selector.split(',').map(|one| ((one.trim().to_lowercase(), property.clone()), value.clone())),
                );
            }
        }
        Ok(Self(values))
    }

    pub fn value(&self, selector: &str, property: &str) -> Option<&str> {
        self.0.get(&(selector.to_lowercase(), property.into())).map(String::as_str)
    }
}
