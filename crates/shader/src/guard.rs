//! Bounds on a program's running time and size. Neither wgpu nor a driver stops an endless loop.

use effects::code::CodeError;
use naga::{
    Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal, Module, Span, Statement,
};

use crate::explain::in_code;

/// Loop turns for one pixel. Mesa ends loops without a word at 65,535, so this must run out first.
pub const FUEL: i32 = 50_000;
const LARGEST_TYPE_BYTES: u32 = 16 << 10;
/// Drivers write every call out in full, and take minutes over much more than this many operations.
const MOST_OPERATIONS: usize = 40_000;

/// Calls `visit` on every statement, innermost first.
pub fn walk(block: &mut Block, visit: &mut impl FnMut(&mut Statement, Span)) {
    for (statement, span) in block.span_iter_mut() {
        match statement {
            Statement::Block(inner) => walk(inner, visit),
            Statement::If { accept: one, reject: other, .. } | Statement::Loop { body: one, continuing: other, .. } => {
                walk(one, visit);
                walk(other, visit);
            }
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| walk(&mut case.body, visit)),
            _ => {}
        }
        visit(statement, span.map_or(Span::UNDEFINED, |span| *span));
    }
}

pub fn check_size(code: &str, module: &mut Module) -> Result<(), CodeError> {
    let bytes = |ty| module.types[ty].inner.try_size(module.to_ctx()).unwrap_or(u32::MAX);
    if let Some((huge, _)) = module.types.iter().find(|&(ty, _)| bytes(ty) > LARGEST_TYPE_BYTES) {
        let array = code.find("array").map(|at| Span::from(at..at + 5));
        return Err(in_code(
            code,
            [module.types.get_span(huge)].into_iter().chain(array),
            "an array can be at most 16 KB",
        ));
    }
    let words = |ty| bytes(ty) as usize / 4;
    let globals: usize = module.global_variables.iter().map(|(_, global)| words(global.ty)).sum();
    let own = |function: &Function| {
        function.expressions.len() + function.local_variables.iter().map(|(_, local)| words(local.ty)).sum::<usize>()
    };
    let mut operations: Vec<usize> = module.functions.iter().map(|(_, function)| own(function)).collect();
    // Functions come after those they call.
    for (handle, function, span) in module.functions.iter_mut_span() {
        walk(&mut function.body, &mut |statement, _| {
            if let Statement::Call { function: called, .. } = statement {
                operations[handle.index()] = operations[handle.index()].saturating_add(operations[called.index()]);
            }
        });
        if operations[handle.index()].saturating_add(globals) > MOST_OPERATIONS {
            return Err(in_code(
                code,
                [*span],
                "this is too much code or data for one pixel, once every call is written out",
            ));
        }
    }
    Ok(())
}

/// Makes every loop draw on the pixel's fuel. Returns where the loops are.
pub fn meter_loops(module: &mut Module) -> Vec<Span> {
    let fuel = module.global_variables.iter().find(|(_, global)| global.name.as_deref() == Some("demolab_fuel"));
    let (fuel, _) = fuel.expect("the prelude declares the fuel");
    let mut loops = Vec::new();
    for (_, Function { body, expressions, .. }) in module.functions.iter_mut() {
        walk(body, &mut |statement, span| {
            if let Statement::Loop { body, .. } = statement {
                body.splice(0..0, spend(expressions, fuel));
                loops.push(span);
            }
        });
    }
    loops
}

/// `fuel -= 1; if fuel < 0 { break; }`
fn spend(expressions: &mut Arena<Expression>, fuel: Handle<GlobalVariable>) -> Block {
    let mut add = |expression| expressions.append(expression, Span::UNDEFINED);
    let pointer = add(Expression::GlobalVariable(fuel));
    let [zero, one] = [0, 1].map(|number| add(Expression::Literal(Literal::I32(number))));
    let before = add(Expression::Load { pointer });
    let after = add(Expression::Binary { op: BinaryOperator::Subtract, left: before, right: one });
    let is_spent = add(Expression::Binary { op: BinaryOperator::Less, left: after, right: zero });
    Block::from_vec(vec![
        Statement::Emit(naga::Range::new_from_bounds(before, is_spent)),
        Statement::Store { pointer, value: after },
        Statement::If { condition: is_spent, accept: Block::from_vec(vec![Statement::Break]), reject: Block::new() },
    ])
}
