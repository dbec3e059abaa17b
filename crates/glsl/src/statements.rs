//! Reads statements.

use crate::lex::Token;
use crate::translator::Translator;
use crate::types::{Scalar, Type};
use crate::value::Value;
use crate::{Result, Storage};

/// What a `break` or a `continue` can leave.
#[derive(Clone, Copy, Default)]
struct Within {
    a_loop: bool,
    a_switch: bool,
}

const LOOP: Within = Within { a_loop: true, a_switch: false };

impl Translator<'_> {
    /// A function's.
    pub fn block(&mut self) -> Result<()> {
        self.braced(Within::default())
    }

    fn braced(&mut self, within: Within) -> Result<()> {
        let opening = self.ahead(0).clone();
        self.expect("{")?;
        while !self.closes(&opening)? {
            self.statement(within)?;
        }
        Ok(())
    }

    fn closes(&mut self, opening: &Token) -> Result<bool> {
        if self.sees("") { Err(opening.error("this `{` is never closed")) } else { Ok(self.skip("}")) }
    }

    /// Returns from the function with zero, as WebGL does where a `return` is missing.
    pub fn leave(&mut self) {
        let zero = if self.result == Type::Void { String::new() } else { format!(" {}()", self.result.wgsl()) };
        self.emit(format_args!("return{zero};"));
    }

    fn statement(&mut self, within: Within) -> Result<()> {
        let token = self.ahead(0).clone();
        self.nested(|this| match &*token.text {
            "{" => this.scoped(|this| this.braced(within)),
            "if" | "for" | "while" | "do" | "switch" | "return" | "break" | "continue" | "discard" | ";" => {
                this.take();
                this.scoped(|this| this.control(&token, within))
            }
            _ if this.sees_declaration() => this.declaration(),
            _ => this.expression().and_then(|_| this.expect(";")),
        })
    }

    fn control(&mut self, keyword: &Token, within: Within) -> Result<()> {
        match &*keyword.text {
            "if" => return self.branch(within),
            "for" | "while" => return self.repeat(keyword),
            "switch" => return self.switch(keyword, within),
            "do" => {
                self.open_loop(keyword);
                self.scoped(|this| this.statement(LOOP))?;
                self.expect("while")?;
                self.emit("continuing {");
                let condition = self.bracketed_condition()?;
                self.emit(format_args!("break if !{};\n}}\n}}", condition.text()));
            }
            "return" if self.sees(";") && self.result == Type::Void => self.leave(),
            "return" => {
                let (value, result) = (self.expression()?, self.result.clone());
                match (&value.ty, &result) {
                    (Type::Void, Type::Void) => self.leave(),
                    (_, Type::Void) => {
                        return Err(keyword.error("this function is `void`, so it cannot return a value"));
                    }
                    _ => {
                        let value = self.converted(&value, &result, keyword)?;
                        self.emit(format_args!("return {};", value.text()));
                    }
                }
            }
            "discard" => {
                self.body.discards = true;
                self.emit("glsl_is_discarded = true;");
                self.leave();
            }
            ";" => return Ok(()),
            word if within.a_loop || within.a_switch && word == "break" => self.emit(format_args!("{word};")),
            word => return Err(keyword.error(format!("this `{word}` is not inside a loop"))),
        }
        self.expect(";")
    }

    fn condition(&mut self) -> Result<Value> {
        let at = self.ahead(0).clone();
        let value = match self.sees_declaration() {
            true => self.type_specifier().and_then(|ty| self.variable(&ty, Storage::Plain))?,
            false => self.expression()?,
        };
        self.truth(&value, &at)
    }

    fn bracketed_condition(&mut self) -> Result<Value> {
        self.expect("(")?;
        let condition = self.condition()?;
        self.expect(")").map(|()| condition)
    }

    /// A long run of `else if` would nest too deeply, so from time to time it starts afresh behind a flag.
    fn branch(&mut self, within: Within) -> Result<()> {
        const LONGEST_RUN: usize = 16;
        let mut open = 0;
        loop {
            let condition = self.bracketed_condition()?;
            self.emit(format_args!("if ({}) {{", condition.text()));
            self.scoped(|this| this.statement(within))?;
            open += 1;
            if !self.skip("else") {
                break;
            }
            self.emit("} else {");
            if !self.skip("if") {
                self.scoped(|this| this.statement(within))?;
                break;
            }
            if open >= LONGEST_RUN {
                let flag = self.local("", &Scalar::Bool.into()).path;
                self.emit(format_args!("{flag} = true;{}\nif ({flag}) {{\n{flag} = false;", "}".repeat(open)));
                open = 1;
            }
        }
        self.emit("}".repeat(open));
        Ok(())
    }

    fn open_loop(&mut self, keyword: &Token) {
        self.mark(keyword);
        self.emit("loop {");
    }

    fn repeat(&mut self, keyword: &Token) -> Result<()> {
        let is_for = keyword.is("for");
        self.expect("(")?;
        if is_for && self.sees_declaration() {
            self.declaration()?;
        } else if is_for && !self.skip(";") {
            self.expression().and_then(|_| self.expect(";"))?;
        }
        self.open_loop(keyword);
        if !(is_for && self.sees(";")) {
            let condition = self.condition()?;
            self.emit(format_args!("if ({}) {{}} else {{ break; }}", condition.text()));
        }
        if is_for {
            self.expect(";")?;
        }
        let (_, step) =
            self.aside(|this| if this.sees(")") || !is_for { Ok(Value::void()) } else { this.expression() })?;
        self.expect(")")?;
        self.scoped(|this| this.statement(LOOP))?;
        self.emit("continuing {");
        self.paste(&step);
        self.emit("}\n}");
        Ok(())
    }

    /// WGSL's cases do not fall through. So each is an `if` that holds from the case that matches onwards.
    fn switch(&mut self, keyword: &Token, within: Within) -> Result<()> {
        let value = self.expect("(").and_then(|()| self.expression())?;
        if !value.ty.converts_to(&Scalar::Uint.into()) {
            return Err(keyword.error(format!("a `switch` is on an `int`, and not on `{}`", value.ty)));
        }
        let (value, opening, first) =
            (self.cast(&value, Scalar::Int), self.ahead(1).clone(), self.local("", &Scalar::Int.into()).path);
        [")", "{"].into_iter().try_for_each(|text| self.expect(text))?;
        let (mut labels, mut usual) = (Vec::new(), i32::MAX as usize);
        let ((), cases) = self.aside(|this| {
            while !this.closes(&opening)? {
                if !this.sees("case") && !this.sees("default") {
                    this.statement(Within { a_switch: true, ..within })?;
                    continue;
                }
                let (label, number) = (this.take(), labels.len());
                let known =
                    label.is("case").then(|| this.aside(Self::expression)).transpose()?.map(|(value, _)| value.known);
                usual = if known.is_none() { number } else { usual };
                labels.push(
                    known.map(|known| known.ok_or_else(|| label.error("a `case` needs a constant"))).transpose()?,
                );
                this.expect(":")?;
                this.emit(format_args!("}}\nif ({first} <= {number}) {{"));
            }
            Ok(())
        })?;
        self.emit(format_args!("{first} = {usual};"));
        for (number, known) in
            labels.iter().enumerate().filter_map(|(number, known)| Some((number, known.as_ref()?[0])))
        {
            self.emit(format_args!(
                "{first} = select({first}, {number}, {} == i32({}));",
                value.text(),
                known as i64 as i32
            ));
        }
        self.emit("switch 0 { default {\nif (false) {");
        self.paste(&cases);
        self.emit("}\n}}");
        Ok(())
    }
}
