//! Bounds on a program's running time and size. Neither wgpu nor a driver stops an endless loop.

use naga::valid::ModuleInfo;
use naga::{
    Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal, Module, Span, Statement,
    TypeInner,
};

/// Loop turns for one pixel. Mesa ends loops without a word at 65,535, so this must run out first.
pub const FUEL: i32 = 50_000;
/// About one real shader in two hundred has more. Mesa in software takes seconds over those that come near it.
const MOST_OPERATIONS: usize = 200_000;
/// The operations that a sine or the like counts as.
const HEAVY: usize = 20;
const MOST_LOOPS: usize = 400;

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

/// How much a function holds once every call in it is written out, as drivers do.
#[derive(Clone, Copy, Default)]
struct Bulk {
    operations: usize,
    loops: usize,
}

/// Refuses what drivers take too long to compile. Returns how many loops it has.
pub fn check_bulk(module: &Module, info: &ModuleInfo) -> Result<usize, (Span, &'static str)> {
    let mut bulks: Vec<Bulk> = Vec::new();
    // Functions come after those they call.
    for (handle, function) in module.functions.iter() {
        let words = |expression: Handle<Expression>| {
            let ty = match info[handle][expression].ty.inner_with(&module.types) {
                TypeInner::Pointer { base, .. } => &module.types[*base].inner,
                value => value,
            };
            ty.size(module.to_ctx()) as usize / 4
        };
        let weight = |(handle, expression): (_, &Expression)| match *expression {
            Expression::Math { .. } => HEAVY * words(handle).div_ceil(2),
            // Software drivers find an element by trying each in turn.
            Expression::Access { base, .. } => HEAVY * words(base),
            Expression::Load { .. } => words(handle),
            _ => 1,
        };
        let mut bulk = Bulk { operations: function.expressions.iter().map(weight).sum(), loops: 0 };
        walk(&mut function.body.clone(), &mut |statement, _| {
            let more = match statement {
                Statement::Call { function, .. } => bulks[function.index()],
                Statement::Store { value, .. } => Bulk { operations: words(*value), loops: 0 },
                other => Bulk { operations: 1, loops: matches!(other, Statement::Loop { .. }).into() },
            };
            bulk = Bulk { operations: bulk.operations.saturating_add(more.operations), loops: bulk.loops + more.loops };
        });
        if bulk.operations > MOST_OPERATIONS || bulk.loops > MOST_LOOPS {
            let problem =
                "this is too much for one pixel once every call is written out; use fewer calls or shorter arrays";
            return Err((module.functions.get_span(handle), problem));
        }
        bulks.push(bulk);
    }
    Ok(bulks.iter().map(|bulk| bulk.loops).max().unwrap_or(0))
}

pub fn global(module: &Module, name: &str) -> Handle<GlobalVariable> {
    let found = module.global_variables.iter().find(|(_, global)| global.name.as_deref() == Some(name));
    found.expect("the frame declares it").0
}

/// Makes every loop draw on the pixel's fuel. Returns where the loops are.
pub fn meter_loops(module: &mut Module) -> Vec<Span> {
    let (fuel, mut loops) = (global(module, "demolab_fuel"), Vec::new());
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
