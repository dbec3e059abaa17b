//! `demolab_Inputs` in `frame.wgsl`.

use scene::code::{MAX_SLIDERS, Moment, Mouse};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Uniforms {
    pub resolution: [f32; 2],
    seed: u32,
    pub fuel: i32,
    pointer: [f32; 3],
    time: f32,
    drag: [f32; 4],
    pub mark: [f32; 4],
    pub witness_mark: [f32; 4],
    pub frame: f32,
    phase: f32,
    pub pass_index: f32,
    pub is_picture: f32,
    canvas: [f32; 4],
    levels: [f32; 8],
    pub channel_sizes: [[f32; 4]; 4],
    spectrum: [f32; effects::SPECTRUM_BANDS],
    sliders: [f32; MAX_SLIDERS],
}

impl Uniforms {
    /// With what is the same for every pass.
    pub fn new(moment: &Moment, sliders: [f32; MAX_SLIDERS]) -> Self {
        let ([width, height], Mouse { start, end, is_held, is_new }) =
            ([moment.size.width() as f32, moment.size.height() as f32], moment.mouse);
        let [x, y] = moment.pointer.map_or([0.0; 2], |[x, y, _]| [x * height + width / 2.0, (y + 0.5) * height]);
        let signed = |at: f32, is_on: bool| if is_on { at } else { 0.0 - at };
        Self {
            seed: moment.seed,
            fuel: crate::guard::FUEL,
            pointer: moment.pointer.unwrap_or_default(),
            time: moment.time(),
            drag: [end[0], end[1], signed(start[0], is_held), signed(start[1], is_new)],
            frame: moment.tick as f32,
            phase: moment.phase,
            canvas: [x, y, width, height],
            levels: std::array::from_fn(|i| moment.signals.levels.get(i).copied().unwrap_or(0.0)),
            spectrum: moment.signals.spectrum,
            sliders,
            ..bytemuck::Zeroable::zeroed()
        }
    }
}
