//! A program's textures: its targets as they go from tick to tick, and what it is fed.

use std::collections::HashMap;
use std::sync::Arc;

use effects::{Artwork, Field, Size};
use scene::code::{Channel, CodeError, Feed, Filtering, Moment};
use wgpu::TextureFormat;

use crate::feeds::{self, Texels};
use crate::gpu::Gpu;
use crate::plan::Plan;
use crate::texture::{BYTES, Shape, Shared, Texture};

/// In bytes, for all the targets once.
const MOST_MEMORY: u64 = 3 << 30;

/// The targets after some pass.
#[derive(Clone, Default)]
pub struct State {
    pub targets: Vec<Option<Shared>>,
    /// What was drawn last.
    pub witness: Option<Shared>,
    /// How many ticks have been drawn since they were blank.
    pub frames: u64,
}

#[derive(Default)]
pub struct Canvas {
    /// The tick and the size that `state` is for, and the state that this tick began with.
    now: Option<(u64, Size)>,
    before: State,
    pub state: State,
    pub shapes: Vec<Shape>,
    /// Every texture for the targets. Those that nothing else holds are free.
    pool: Vec<Shared>,
    fed: HashMap<Feed, Shared>,
    artwork: Option<Arc<Artwork>>,
    pub readback: Option<wgpu::Buffer>,
}

fn wants_mipmaps(plan: &Plan, is_it: impl Fn(Feed) -> bool) -> bool {
    plan.inputs().any(|input| input.filtering == Filtering::Mipmap && is_it(input.feed))
}

fn shapes(gpu: &Gpu, plan: &Plan, moment: &Moment) -> Result<Vec<Shape>, CodeError> {
    let (largest, sides) =
        (gpu.device.limits().max_texture_dimension_2d as usize, [moment.size.width(), moment.size.height()]);
    if sides[0].max(sides[1]) > largest {
        return Err(CodeError::new(format!("this graphics device draws at most {largest} pixels a side")));
    }
    let variable = |name: &str| match name {
        "WIDTH" => Some(sides[0] as f64),
        "HEIGHT" => Some(sides[1] as f64),
        _ => moment.slider(name).map(f64::from),
    };
    let shape = |(number, target): (usize, &crate::plan::Target)| {
        let side = |axis: usize| {
            target.size[axis]
                .as_ref()
                .and_then(|formula| formula.value(variable))
                .map_or(sides[axis], |side| side as usize)
        };
        Shape {
            size: Size::clamped(side(0).min(largest), side(1).min(largest)),
            format: if target.is_float { gpu.float_format } else { BYTES },
            has_mipmaps: wants_mipmaps(plan, |feed| plan.target_of(feed) == Some(number)),
        }
    };
    let shapes: Vec<_> = plan.targets.iter().enumerate().map(shape).collect();
    // A stranger's sizes must not take all the memory there is.
    let allowed = MOST_MEMORY.min((64 << 20) + 200 * moment.size.area() as u64);
    let fits = shapes.iter().map(|shape| shape.memory()).sum::<u64>() <= allowed;
    fits.then_some(shapes).ok_or_else(|| CodeError::new("its passes need too much memory at this size"))
}

impl Canvas {
    pub fn is_new(&self) -> bool {
        self.now.is_none()
    }

    /// One that goes on from a state.
    pub fn after(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    /// The state that `tick` would begin with.
    pub fn state_for(&self, tick: u64) -> &State {
        if self.now.is_some_and(|(own, _)| own == tick) { &self.before } else { &self.state }
    }

    /// Gets ready to draw a tick, perhaps once more.
    pub fn begin(&mut self, gpu: &Gpu, plan: &Plan, moment: &Moment) -> Result<(), CodeError> {
        self.before = self.state_for(moment.tick).clone();
        // Buffers are usually set up on the first frame, and for one size.
        if self.now.replace((moment.tick, moment.size)).is_some_and(|(_, size)| size != moment.size)
            && plan.targets.len() > 1
        {
            self.before = State::default();
        }
        self.before.targets.resize(plan.targets.len(), None);
        self.before
            .targets
            .iter_mut()
            .zip(&plan.targets)
            .filter(|(_, target)| !target.persists)
            .for_each(|(old, _)| *old = None);
        (self.shapes, self.state) =
            (shapes(gpu, plan, moment)?, State { frames: self.before.frames + 1, ..self.before.clone() });
        let mut free = 0;
        self.pool.retain(|texture| {
            free += usize::from(Arc::strong_count(texture) == 1);
            self.shapes.contains(&texture.shape) && (Arc::strong_count(texture) > 1 || free <= 2 * self.shapes.len())
        });
        Ok(())
    }

    /// For a pass to draw a target into.
    pub fn free_texture(&mut self, gpu: &Gpu, target: usize) -> Shared {
        let shape = self.shapes[target];
        let free = self.pool.iter().find(|texture| texture.shape == shape && Arc::strong_count(texture) == 1).cloned();
        free.unwrap_or_else(|| self.pool.push_mut(Texture::new(gpu, shape)).clone())
    }

    /// Brings up to date what the program is fed. Returns the textures whose smaller levels are now stale.
    pub fn feed(&mut self, gpu: &Gpu, plan: &Plan, moment: &Moment, field: &Field) -> Vec<Shared> {
        if std::mem::replace(&mut self.artwork, moment.artwork.clone()).as_ref().map(Arc::as_ptr)
            != moment.artwork.as_ref().map(Arc::as_ptr)
        {
            self.fed.remove(&Feed::Picture);
        }
        let (mut done, mut written) = (Vec::new(), Vec::new());
        for feed in plan
            .inputs()
            .map(|input| input.feed)
            .chain(plan.passes.iter().flat_map(|pass| pass.channels))
            .chain([Feed::Nothing])
        {
            if plan.target_of(feed).is_some()
                || done.contains(&feed)
                || feeds::is_steady(feed) && self.fed.contains_key(&feed)
            {
                continue;
            }
            let (size, texels) = feeds::texels(feed, moment, field, plan.is_upside_down);
            let format = match texels {
                Texels::Colors(_) => BYTES,
                Texels::Floats(_) => gpu.float_format,
                Texels::Indices(_) => TextureFormat::R8Unorm,
            };
            let shape = Shape { size, format, has_mipmaps: wants_mipmaps(plan, |own| own == feed) };
            let texture =
                self.fed.remove(&feed).filter(|old| old.shape == shape).unwrap_or_else(|| Texture::new(gpu, shape));
            match texels {
                Texels::Colors(pixels) => texture.write(gpu, pixels.as_flattened()),
                Texels::Indices(indices) => texture.write(gpu, indices),
                Texels::Floats(values) => texture.write(gpu, &gpu.float_texels(&values)),
            }
            self.fed.insert(feed, texture.clone());
            done.push(feed);
            written.push(texture);
        }
        written
    }

    pub fn size_of(&self, plan: &Plan, feed: Feed) -> Option<Size> {
        let fed = || self.fed.get(&feed).filter(|_| feed != Feed::Nothing).map(|texture| texture.shape.size);
        plan.target_of(feed).map(|target| self.shapes[target].size).or_else(fed)
    }

    pub fn nothing(&self) -> Shared {
        self.fed[&Feed::Nothing].clone()
    }

    /// What an input reads now. A target that was never drawn is all zeros.
    pub fn texture(&mut self, gpu: &Gpu, plan: &Plan, input: &Channel) -> Shared {
        match plan.target_of(input.feed) {
            Some(target) => {
                self.state.targets[target].get_or_insert_with(|| Texture::new(gpu, self.shapes[target])).clone()
            }
            None => self.fed[&input.feed].clone(),
        }
    }
}
