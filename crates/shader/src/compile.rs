use naga::valid::{Capabilities, ValidationFlags, Validator};
use scene::code::{CodeError, Slider};
use scene::{Layer, Preset};

use crate::source::{Source, assemble};
use crate::{explain, guard};

/// Code that is valid and bounded, ready for any device.
pub struct Compiled {
    pub module: naga::Module,
    pub sliders: Vec<Slider>,
    pub reads_source: bool,
    pub reads_previous: bool,
    /// Counting those of a function once for each call to it.
    pub loops_in_all: usize,
    /// What to say if that is more than a software driver can compile.
    pub too_many_loops: CodeError,
    /// What to say if a pixel runs out of fuel. There is nothing to say if there are no loops.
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
    let Source { text, sliders, reads_source, reads_previous } = assemble(code)?;
    let mut module = naga::front::wgsl::parse_str(&text).map_err(|error| explain::parse_error(code, &error))?;
    guard::check_types(code, &module)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(&module)
        .map_err(|error| explain::validation_error(code, &module, &error))?;
    if let Some((unset, _)) = module.overrides.iter().find(|(_, constant)| constant.init.is_none()) {
        let problem = "this `override` needs a value, or a range in its comment, such as `// 0..1`";
        return Err(explain::in_code(code, [module.overrides.get_span(unset)], problem));
    }
    let loops_in_all = guard::check_bulk(code, &module, &info)?;
    let mut loops = guard::meter_loops(&mut module);
    loops.sort_by_key(|span| span.to_range().map(|span| span.start));
    let runaway = (!loops.is_empty()).then(|| {
        let which = if loops.len() == 1 { "this loop" } else { "this loop, or a later one," };
        explain::in_code(code, loops, format!("{which} does not end: one pixel may take {} turns in all", guard::FUEL))
    });
    let problem = format!(
        "this has {loops_in_all} loops once every call is written out, and the software graphics driver \
         can compile only {}; make the repeated calls from one loop",
        guard::MOST_SOFTWARE_LOOPS
    );
    let too_many_loops = explain::in_code(code, [], problem);
    Ok(Compiled { module, sliders, reads_source, reads_previous, loops_in_all, too_many_loops, runaway })
}
