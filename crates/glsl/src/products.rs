//! Products of vectors and matrices, written out.
//!
//! Drivers add the terms in different orders, and the usual hashes turn that last bit into a different picture. This is the
//! order of Mesa's OpenGL.

use crate::types::{Numeric, Type};

fn sum(terms: impl Iterator<Item = String>) -> String {
    terms.collect::<Vec<_>>().join(" + ")
}

pub fn dot(left: &str, right: &str, rows: usize) -> String {
    sum((0..rows).rev().map(|row| format!("{left}[{row}] * {right}[{row}]")))
}

/// Where at least one side is a matrix. `shapes` are those of the two sides and of the result.
pub fn product(left: &str, right: &str, [a, b, result]: [Numeric; 3]) -> String {
    let turned = |vector: &str| sum((0..a.columns).map(|column| format!("{left}[{column}] * {vector}[{column}]")));
    let by_column = |part: &dyn Fn(&str) -> String| {
        let parts: Vec<_> = (0..b.columns).map(|column| part(&format!("{right}[{column}]"))).collect();
        format!("{}({})", Type::from(result).wgsl(), parts.join(", "))
    };
    match (a.is_matrix(), b.is_matrix()) {
        _ if a.count() == 1 || b.count() == 1 => format!("{left} * {right}"),
        (true, false) => turned(right),
        (true, true) => by_column(&turned),
        (false, _) => by_column(&|column| dot(left, column, a.rows)),
    }
}
