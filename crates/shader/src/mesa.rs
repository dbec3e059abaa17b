//! Rewrites that change nothing, and get round faults in Mesa's software drivers.

use naga::{BinaryOperator, Block, Expression, Function, Literal, Module, Span, Statement};

use crate::guard::{global, walk};

/// More than this many are fenced.
const FEW_LOOPS: usize = 8;

/// Whether it has a `continue` for the loop around it.
fn continues(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Continue => true,
        Statement::Block(inner) => continues(inner),
        Statement::If { accept, reject, .. } => continues(accept) || continues(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| continues(&case.body)),
        _ => false,
    })
}

/// Where a `for` steps a vector, lavapipe takes one step too many for pixels that leave before their neighbours. It does
/// not if the step is part of the body, where it can go unless there is a `continue`.
pub fn move_steps(module: &mut Module) {
    for (_, function) in module.functions.iter_mut() {
        walk(&mut function.body, &mut |statement, _| match statement {
            Statement::Loop { body, continuing, break_if: None } if !continues(body) => body.append(continuing),
            _ => {}
        });
    }
}

/// llvmpipe counts the turns of all loops in one variable, and LLVM follows that from each loop into the
/// next, which takes twice as long with each. It loses the trail at a loop around them, even one that runs once.
pub fn fence_loops(module: &mut Module, count: usize) {
    let zero = global(module, "demolab_zero");
    for (_, Function { body, expressions, .. }) in module.functions.iter_mut().filter(|_| count > FEW_LOOPS) {
        walk(body, &mut |statement, span| {
            if matches!(statement, Statement::Loop { .. }) {
                let mut add = |expression| expressions.append(expression, Span::UNDEFINED);
                let (pointer, one) =
                    (add(Expression::GlobalVariable(zero)), add(Expression::Literal(Literal::F32(1.0))));
                let left = add(Expression::Load { pointer });
                let is_over = add(Expression::Binary { op: BinaryOperator::Less, left, right: one });
                let continuing = Block::from_vec(vec![Statement::Emit(naga::Range::new_from_bounds(left, is_over))]);
                let mut body = Block::new();
                body.push(std::mem::replace(statement, Statement::Break), span);
                *statement = Statement::Loop { body, continuing, break_if: Some(is_over) };
            }
        });
    }
}
