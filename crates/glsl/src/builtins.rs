//! GLSL's own functions, but for those on textures.

use crate::fold;
use crate::lex::Token;
use crate::products::dot;
use crate::translator::Translator;
use crate::types::{Numeric, Scalar, Type};
use crate::value::Value;

#[rustfmt::skip]
pub const NAMES: &[&str] = &[
    "abs", "acos", "acosh", "all", "any", "asin", "asinh", "atan", "atanh", "ceil", "clamp", "cos", "cosh", "cross", "dFdx",
    "dFdy", "degrees", "determinant", "distance", "dot", "equal", "exp", "exp2", "faceforward", "floatBitsToInt",
    "floatBitsToUint", "floor", "fma", "fract", "fwidth", "greaterThan", "greaterThanEqual", "intBitsToFloat", "inverse",
    "inversesqrt", "isinf", "isnan", "length", "lessThan", "lessThanEqual", "log", "log2", "matrixCompMult", "max", "min",
    "mix", "mod", "modf", "normalize", "not", "notEqual", "outerProduct", "pow", "radians", "reflect", "refract", "round",
    "roundEven", "sign", "sin", "sinh", "smoothstep", "sqrt", "step", "tan", "tanh", "texelFetch", "texture", "texture2D",
    "textureGrad", "textureLod", "textureSize", "transpose", "trunc", "uintBitsToFloat",
];

/// For a function that works on each component alike: the least kind of number that it takes, and its WGSL, in which
/// `$0` is the first argument.
fn componentwise(name: &str, count: usize) -> Option<(Scalar, String)> {
    let plain = |name: &str| format!("{name}({})", ["$0", "$1", "$2"][..count].join(", "));
    let floats = match (name, count) {
        ("abs" | "sign", 1) | ("min" | "max", 2) => return Some((Scalar::Int, plain(name))),
        // WGSL's own refuse ends that are the wrong way round.
        ("clamp", 3) => return Some((Scalar::Int, "min(max($0, $1), $2)".into())),
        ("smoothstep", 3) => "saturate(($2 - $0) / ($1 - $0))".into(),
        ("mod", 2) => "$0 - $1 * floor($0 / $1)".into(),
        ("mix", 3) => "$0 * (1f - $2) + $1 * $2".into(),
        ("atan", 2) => plain("atan2"),
        ("inversesqrt", 1) => plain("inverseSqrt"),
        ("roundEven", 1) => plain("round"),
        ("dFdx" | "dFdxFine" | "dFdxCoarse", 1) => plain("dpdx"),
        ("dFdy" | "dFdyFine" | "dFdyCoarse", 1) => plain("dpdy"),
        ("fwidthFine" | "fwidthCoarse", 1) => plain("fwidth"),
        ("pow" | "step", 2) | ("fma", 3) => plain(name),
        (
            "acos" | "acosh" | "asin" | "asinh" | "atan" | "atanh" | "ceil" | "cos" | "cosh" | "degrees" | "exp"
            | "exp2" | "floor" | "fract" | "fwidth" | "log" | "log2" | "radians" | "round" | "sin" | "sinh" | "sqrt"
            | "tan" | "tanh" | "trunc",
            1,
        ) => plain(name),
        _ => return None,
    };
    Some((Scalar::Float, floats))
}

/// For a function of one fixed type: that, its result, and its WGSL name.
fn packing(name: &str) -> Option<(Numeric, Numeric, String)> {
    let (verb, rest) = name.split_at(name.find("pack")? + 4);
    let (kind, layout) = rest.split_at(rest.find(['2', '4'])?);
    let kind =
        [("Unorm", "unorm"), ("Snorm", "snorm"), ("Half", "float")].into_iter().find(|&(known, _)| known == kind)?.1;
    let rows = [("2x16", 2), ("4x8", 4)]
        .into_iter()
        .find(|&(known, rows)| known == layout && (kind != "float" || rows == 2))?
        .1;
    let (floats, bits, name) = (Scalar::Float.vector(rows), Scalar::Uint.vector(1), format!("{verb}{layout}{kind}"));
    [("pack", floats, bits), ("unpack", bits, floats)]
        .into_iter()
        .find(|form| form.0 == verb)
        .map(|(_, from, to)| (from, to, name))
}

/// By cofactors.
fn inverse(side: usize) -> String {
    let others = |left_out: usize| (0..side).filter(move |&at| at != left_out);
    let cofactor = |(column, row): (usize, usize)| {
        let minor: Vec<_> = others(row).flat_map(|c| others(column).map(move |r| format!("m[{c}][{r}]"))).collect();
        let (sign, minor) = (if (column + row) % 2 == 0 { "" } else { "-" }, minor.join(", "));
        if side == 2 { format!("{sign}{minor}") } else { format!("{sign}determinant(mat{0}x{0}f({minor}))", side - 1) }
    };
    let cells: Vec<_> = (0..side * side).map(|at| cofactor((at / side, at % side))).collect();
    format!(
        "(m: mat{side}x{side}f) -> mat{side}x{side}f {{ return mat{side}x{side}f({}) * (1f / determinant(m)); }}",
        cells.join(", ")
    )
}

impl Translator<'_> {
    /// Nothing, if there is none of that name that takes these arguments.
    pub fn built_in(&mut self, name: &Token, arguments: &[Value]) -> Option<Value> {
        if matches!(arguments.first()?.ty, Type::Sampler(_)) {
            return self.texture_function(name, arguments);
        }
        let shapes: Vec<_> = arguments.iter().map(|argument| argument.ty.numeric()).collect::<Option<_>>()?;
        match shapes.iter().any(|shape| shape.is_matrix()) {
            true => self.matrix_function(&name.text, arguments, &shapes),
            false => self.vector_function(name, arguments, &shapes),
        }
    }

    /// Gives the arguments one type, of at `least` that kind of number.
    fn alike(&mut self, arguments: &[Value], least: Scalar) -> Option<(Numeric, Vec<Value>)> {
        let shapes: Vec<_> = arguments.iter().map(|argument| argument.ty.vector()).collect::<Option<_>>()?;
        let shape =
            shapes.iter().fold(least.vector(1), |all, own| all.scalar.max(own.scalar).vector(all.rows.max(own.rows)));
        shapes
            .iter()
            .all(|own| own.scalar.converts_to(shape.scalar) && [1, shape.rows].contains(&own.rows))
            .then_some(())?;
        let fitted = |argument| {
            let cast = self.cast(argument, shape.scalar);
            self.spread(&cast, shape.rows)
        };
        Some((shape, arguments.iter().map(fitted).collect()))
    }

    fn apply(&mut self, result: Numeric, template: &str, arguments: &[Value]) -> Value {
        let fill = |text: String, (at, operand): (usize, &String)| text.replace(&format!("${at}"), operand);
        self.outcome(result, arguments, None, |operands| operands.iter().enumerate().fold(template.into(), fill))
    }

    fn vector_function(&mut self, token: &Token, arguments: &[Value], shapes: &[Numeric]) -> Option<Value> {
        let (name, first, float) = (&*token.text, shapes[0], Scalar::Float);
        let test = match name {
            "lessThan" => "<",
            "lessThanEqual" => "<=",
            "greaterThan" => ">",
            "greaterThanEqual" => ">=",
            "equal" => "==",
            "notEqual" => "!=",
            _ => "",
        };
        Some(match (name, arguments) {
            (_, [_, _]) if !test.is_empty() => {
                let (_, sides) =
                    self.alike(arguments, if test.starts_with(['<', '>']) { Scalar::Int } else { Scalar::Bool })?;
                self.by_component(test, &sides[0], &sides[1])
            }
            ("mix", [_, _, choice]) if shapes[2].scalar == Scalar::Bool => {
                let (shape, sides) = self
                    .alike(&arguments[..2], Scalar::Bool)
                    .filter(|(shape, _)| [1, shape.rows].contains(&shapes[2].rows))?;
                self.apply(shape, "select($0, $1, $2)", &[&sides[..], std::slice::from_ref(choice)].concat())
            }
            ("any" | "all", [_]) if first.scalar == Scalar::Bool => {
                self.apply(Scalar::Bool.vector(1), &format!("{name}($0)"), arguments)
            }
            ("not", [_]) if first.scalar == Scalar::Bool => self.apply(first, "!$0", arguments),
            ("isnan" | "isinf", [_]) if first.scalar == float => {
                // By its bits, since drivers may assume that there are none.
                let (bits, test) = (first.of(Scalar::Uint).wgsl(), if name == "isnan" { ">" } else { "==" });
                let template = format!("((bitcast<{bits}>($0) & {bits}(0x7fffffff)) {test} {bits}(0x7f800000))");
                self.apply(first.of(Scalar::Bool), &template, arguments)
            }
            ("floatBitsToInt" | "floatBitsToUint" | "intBitsToFloat" | "uintBitsToFloat", [only]) => {
                let scalar = |word: &str| {
                    [("float", float), ("int", Scalar::Int), ("uint", Scalar::Uint)]
                        .into_iter()
                        .find(|(known, _)| known.eq_ignore_ascii_case(word))
                };
                let (from, to) = name.split_once("BitsTo")?;
                let (from, to) =
                    (self.converted(only, &first.of(scalar(from)?.1).into(), token).ok()?, first.of(scalar(to)?.1));
                self.apply(to, &format!("bitcast<{}>($0)", to.wgsl()), &[from])
            }
            ("modf", [x, whole]) if first.scalar == float => {
                let part = self.apply(first, "trunc($0)", std::slice::from_ref(x));
                let rest = self.by_component("-", x, &part);
                self.store(whole, &part, token).ok().map(|_| rest)?
            }
            ("ldexp", [x, power]) if first.scalar == float && shapes[1] == first.of(Scalar::Int) => {
                let power = self.cast(power, float);
                let factor = self.apply(first, "exp2($0)", &[power]);
                self.by_component("*", x, &factor)
            }
            ("outerProduct", [column, row]) if shapes.iter().all(|shape| shape.scalar == float && shape.rows > 1) => {
                let columns: Vec<_> =
                    row.components(shapes[1]).iter().map(|factor| self.by_component("*", column, factor)).collect();
                self.join(Numeric { columns: shapes[1].rows, ..first }, &columns)
            }
            (_, [only]) if let Some((from, to, name)) = packing(name) => {
                let only = self.converted(only, &from.into(), token).ok()?;
                self.apply(to, &format!("{name}($0)"), &[only])
            }
            _ if let Some((least, template)) = componentwise(name, arguments.len()) => {
                let (shape, arguments) = self.alike(arguments, least)?;
                let component = |at: usize| {
                    let numbers = arguments.iter().map(|argument| Some(argument.known.as_ref()?[at]));
                    fold::function(name, &numbers.collect::<Option<Vec<_>>>()?)
                };
                let (known, result) =
                    ((0..shape.rows).map(component).collect(), self.apply(shape, &template, &arguments));
                match name {
                    "smoothstep" => self.apply(shape, "$0 * ($0 * (3f - 2f * $0))", &[result]),
                    _ => Value { known, ..result },
                }
            }
            _ => self.geometry(name, arguments).or_else(|| self.bit_function(name, arguments, shapes))?,
        })
    }

    fn geometry(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        // Each with its form for scalars, which WGSL lacks.
        let (vectors, for_scalars, gives_scalar) = match (name, arguments.len()) {
            ("length", 1) => (1, "abs($0)", true),
            ("distance", 2) => (2, "abs($0 - $1)", true),
            ("dot", 2) => (2, "$0 * $1", true),
            ("normalize", 1) => (1, "sign($0)", false),
            ("cross", 2) if arguments[0].ty.words() == 3 => (2, "", false),
            ("reflect", 2) => (2, "$0 - 2f * $1 * $1 * $0", false),
            ("faceforward", 3) => (3, "select(-$0, $0, 0f > $2 * $1)", false),
            ("refract", 3) if arguments[2].ty.converts_to(&Scalar::Float.into()) => {
                (2, "refract(vec2f($0, 0f), vec2f($1, 0f), $2).x", false)
            }
            _ => return None,
        };
        arguments[..vectors].iter().all(|argument| argument.ty.words() == arguments[0].ty.words()).then_some(())?;
        let (shape, mut all) = self.alike(&arguments[..vectors], Scalar::Float)?;
        all.extend(arguments.get(vectors).map(|ratio| self.cast(ratio, Scalar::Float)));
        let call = match name {
            "dot" => dot("$0", "$1", shape.rows),
            "length" => format!("sqrt({})", dot("$0", "$0", shape.rows)),
            "distance" => format!("sqrt({})", dot("($0 - $1)", "($0 - $1)", shape.rows)),
            "normalize" => format!("$0 * inverseSqrt({})", dot("$0", "$0", shape.rows)),
            "reflect" => format!("$0 - 2f * (({}) * $1)", dot("$1", "$0", shape.rows)),
            "faceforward" => "faceForward($0, $1, $2)".into(),
            _ => format!("{name}({})", ["$0", "$1", "$2"][..all.len()].join(", ")),
        };
        Some(self.apply(
            if gives_scalar { Scalar::Float.vector(1) } else { shape },
            if shape.rows == 1 { for_scalars } else { &call },
            &all,
        ))
    }

    fn bit_function(&mut self, name: &str, arguments: &[Value], shapes: &[Numeric]) -> Option<Value> {
        let (first, signed) = (
            Some(shapes[0]).filter(|_| shapes.iter().all(|shape| shape.scalar.is_whole()))?,
            shapes[0].of(Scalar::Int),
        );
        let (result, own, vectors) = match (name, arguments.len()) {
            ("bitCount", 1) => (signed, "countOneBits", 1),
            ("findLSB", 1) => (signed, "firstTrailingBit", 1),
            ("findMSB", 1) => (signed, "firstLeadingBit", 1),
            ("bitfieldReverse", 1) => (first, "reverseBits", 1),
            ("bitfieldExtract", 3) => (first, "extractBits", 1),
            ("bitfieldInsert", 4) if shapes[1] == first => (first, "insertBits", 2),
            _ => return None,
        };
        shapes[vectors..].iter().all(|shape| shape.rows == 1).then_some(())?;
        let operand = |(at, argument)| {
            if at < vectors { self.hidden(argument) } else { format!("u32({})", self.hidden(argument)) }
        };
        let operands: Vec<_> = arguments.iter().enumerate().map(operand).collect();
        Some(self.compute(result, format_args!("{}({own}({}))", result.wgsl(), operands.join(", "))))
    }

    fn matrix_function(&mut self, name: &str, arguments: &[Value], shapes: &[Numeric]) -> Option<Value> {
        let shape @ Numeric { rows, columns, .. } = shapes[0];
        Some(match (name, arguments) {
            ("transpose", [_]) => {
                self.apply(Numeric { rows: columns, columns: rows, ..shape }, "transpose($0)", arguments)
            }
            ("determinant", [_]) if rows == columns => {
                self.apply(Scalar::Float.vector(1), "determinant($0)", arguments)
            }
            ("inverse", [_]) if rows == columns => {
                let helper = self.helper(&format!("inverse{rows}"), || inverse(rows));
                self.apply(shape, &format!("{helper}($0)"), arguments)
            }
            ("matrixCompMult", [left, right]) if shapes[1] == shape => self.by_column("*", left, right, shape),
            _ => return None,
        })
    }
}
