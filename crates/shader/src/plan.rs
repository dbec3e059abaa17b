//! What any dialect's code comes to: modules of WGSL, and passes that draw them into targets.

use std::ops::Range;

use scene::code::{Channel, Feed, Formula, Slider};

/// What every module ends with. It needs a `fn demolab_result() -> vec4f` before it.
pub fn framed(wgsl: &str, has_loops: bool) -> String {
    let refuel = if has_loops { "demolab_fuel = select(demolab_inputs.fuel, -1, demolab_has_run_out());" } else { "" };
    format!("{wgsl}\nfn demolab_refuel() {{ {refuel} }}\n{}", include_str!("frame.wgsl"))
}

/// The WGSL for the value of the slider at this place.
pub fn slider_value(place: usize) -> String {
    format!("(demolab_inputs.sliders[{}][{}] + demolab_zero)", place / 4, place % 4)
}

/// Finds where some bytes of a module come from in the user's code.
pub type Origins = Box<dyn Fn(Range<usize>) -> Option<Range<usize>>>;

pub struct Module {
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
    pub origins: Origins,
}

#[derive(Clone, Default)]
pub struct Target {
    pub is_float: bool,
    /// Whether it keeps its picture from one tick to the next.
    pub persists: bool,
    /// Without them, it has the canvas's width and height.
    pub size: [Option<Formula>; 2],
}

#[derive(Clone)]
pub struct Pass {
    /// Without one, it copies its input.
    pub module: Option<usize>,
    pub target: usize,
    /// In the order of the module's bindings. A buffer's number is a target's.
    pub inputs: Vec<Channel>,
    /// What `iChannelResolution` tells of.
    pub channels: [Feed; 4],
}

#[derive(Clone)]
pub struct Plan {
    /// The last of each is the picture's.
    pub passes: Vec<Pass>,
    pub targets: Vec<Target>,
    pub sliders: Vec<Slider>,
    pub makes_field: bool,
    /// As in OpenGL, whose first row is at the bottom.
    pub is_upside_down: bool,
}

impl Plan {
    /// The target that a feed is, if it is one.
    pub fn target_of(&self, feed: Feed) -> Option<usize> {
        match feed {
            Feed::Buffer(target) => Some(target),
            Feed::Previous => Some(self.targets.len() - 1),
            _ => None,
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Channel> {
        self.passes.iter().flat_map(|pass| &pass.inputs)
    }

    pub fn reads(&self, feed: Feed) -> bool {
        self.inputs().any(|input| input.feed == feed)
    }

    /// Whether a pass reads what was drawn on the tick before.
    pub fn has_feedback(&self) -> bool {
        self.passes.iter().enumerate().any(|(at, pass)| {
            let is_old = |&target: &usize| {
                self.targets[target].persists && self.passes[..at].iter().all(|earlier| earlier.target != target)
            };
            pass.inputs.iter().filter_map(|input| self.target_of(input.feed)).any(|target| is_old(&target))
        })
    }
}
