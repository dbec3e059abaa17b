use std::ops::Range;

use scene::code::{CodeError, Language, MAX_SLIDERS, sliders};
use scene::{Layer, Preset};

use crate::plan::{Module, Plan};
use crate::{dialects, guard, mesa, wgsl};

/// Code that is valid and bounded, ready for any device.
pub struct Compiled {
    pub plan: Plan,
    /// Each with whether it has loops that run on fuel.
    pub modules: Vec<(naga::Module, bool)>,
    /// What to say if a pixel runs out of fuel. There is nothing to say if none can.
    pub runaway: Option<CodeError>,
}

/// Finds what is wrong with code, as far as that needs no graphics device.
pub fn check(code: &str) -> Result<(), CodeError> {
    compile(code).map(drop)
}

/// Each layer whose code [`check`] finds fault with, by its place.
pub fn errors_in(preset: &Preset) -> impl Iterator<Item = (usize, CodeError)> {
    let error = |layer: &Layer| check(layer.code().filter(|code| !code.is_blank())?.text()).err();
    preset.layers().iter().enumerate().filter_map(move |(place, layer)| Some((place, error(layer)?)))
}

pub fn compile(code: &str) -> Result<Compiled, CodeError> {
    let language = Language::of(code).unwrap_or_default();
    let sliders = sliders(code, language);
    if let Some(extra) = sliders.get(MAX_SLIDERS) {
        return Err(CodeError::at(code, extra.span.clone(), "the code can have at most 128 sliders"));
    }
    let (plan, unguarded) =
        if language == Language::Wgsl { wgsl::plan(code, sliders) } else { dialects::plan(code, language, sliders) }?;
    let (mut modules, mut loops) = (Vec::new(), Vec::<Range<usize>>::new());
    for Module { mut module, info, origins } in unguarded {
        let origin = |span: naga::Span| span.to_range().and_then(&origins).unwrap_or(0..0);
        let count =
            guard::check_bulk(&module, &info).map_err(|(span, problem)| CodeError::at(code, origin(span), problem))?;
        mesa::move_steps(&mut module);
        mesa::fence_loops(&mut module, count);
        let metered = guard::meter_loops(&mut module);
        modules.push((module, !metered.is_empty()));
        loops.extend(metered.into_iter().map(origin));
    }
    let which = if loops.len() == 1 { "this loop" } else { "this loop, or a later one," };
    let problem = format!("{which} does not end: one pixel may take {} turns in all", guard::FUEL);
    let runaway = loops.into_iter().min_by_key(|span| span.start).map(|span| CodeError::at(code, span, problem));
    Ok(Compiled { plan, modules, runaway })
}
