//! The tools that change a whole palette, its cycling, and the cosine generator.

use effects::Param;
use egui::Ui;
use palette::{Cosine, Cycling, Grade, Order, Palette};

use crate::ui::fields::Number;
use crate::ui::slider::{label_ui, row_ui, setting, slider_ui};
use crate::ui::widgets::caption_ui;

type Tool = (&'static str, &'static str, fn(&mut Palette));

pub const REVERSE: Tool = ("Reverse", "Swap the ends", Palette::reverse);
pub const SIMPLIFY: Tool = ("Simplify", "The fewest stops that look the same", Palette::simplify);
const TOOLS: [Tool; 11] = [
    REVERSE,
    ("Mirror", "There and back again", Palette::mirror),
    ("Repeat", "Twice over", Palette::repeat),
    SIMPLIFY,
    ("Spread evenly", "The same gap between all stops", Palette::spread_evenly),
    ("Close the loop", "End on the first colour, so that cycling shows no edge", Palette::close_loop),
    ("Sort by lightness", "From dark to light", |palette| palette.sort(Order::Lightness)),
    ("Sort by hue", "Greys first, then round from red", |palette| palette.sort(Order::Hue)),
    ("VGA", "6 bits a channel", |palette| palette.limit_bits(6)),
    ("Amiga", "4 bits a channel", |palette| palette.limit_bits(4)),
    ("Dark becomes transparent", "For overlays. Over black it looks as it does now.", Palette::dark_to_transparent),
];

pub fn tool_ui(ui: &mut Ui, (name, help, apply): Tool, palette: &mut Palette) {
    if ui.button(name).on_hover_text(help).clicked() {
        apply(palette);
    }
}

/// Sliders that start from one palette each time, so that moving one back loses nothing.
pub struct Adjust {
    /// The palette that they started from, and what they last made of it.
    grading: Option<(Palette, Palette)>,
    values: [f64; 4],
    bands: usize,
    bits: usize,
}

impl Default for Adjust {
    fn default() -> Self {
        Self { grading: None, values: [0.0; 4], bands: 8, bits: 3 }
    }
}

impl Adjust {
    pub fn ui(&mut self, ui: &mut Ui, palette: &mut Palette) {
        ui.horizontal_wrapped(|ui| TOOLS.into_iter().for_each(|tool| tool_ui(ui, tool, palette)));
        let counted = |ui: &mut Ui, label: &str, count: &mut usize, range, unit: &str| {
            ui.horizontal(|ui| {
                label_ui(ui, label);
                Number::new(&format!("{label} to"), range, 0, unit).speed(0.08).ui(ui, count);
                ui.button("Apply").accessible_name(format!("Apply {label}")).clicked()
            })
            .inner
        };
        if counted(ui, "Posterise", &mut self.bands, 2..=256, " colours") {
            palette.posterize(self.bands);
        }
        if counted(ui, "Limit", &mut self.bits, 1..=7, " bits a channel") {
            palette.limit_bits(self.bits as u32);
        }
        ui.separator();

        let settings = [
            setting("Hue", [-180.0, 180.0], 0.0, "degrees", "Turns every colour round the hue circle"),
            setting("Saturation", [0.0, 2.0], 1.0, "times", "How vivid the colours are"),
            setting("Contrast", [0.2, 2.0], 1.0, "times", "How far the colours are from middle grey"),
            setting("Shift", [-0.5, 0.5], 0.0, "turns", "Moves the colours along, round the ends"),
        ];
        if self.grading.as_ref().is_none_or(|(_, result)| result != palette) {
            (self.grading, self.values) =
                (Some((palette.clone(), palette.clone())), settings.each_ref().map(|setting| setting.default));
        }
        let before = self.values;
        settings.iter().zip(&mut self.values).for_each(|(setting, value)| row_ui(ui, setting, value));
        if let Some((start, result)) = self.grading.as_mut().filter(|_| self.values != before) {
            let [hue, saturation, contrast, _] = self.values.map(|value| value as f32);
            result.clone_from(start);
            result.grade(Grade { hue, saturation, contrast });
            result.shift(self.values[3]);
            palette.clone_from(result);
        }
    }
}

pub fn cycle_setting() -> Param {
    setting("Cycle", [-1.0, 1.0], 0.0, "turns/s", "Rolls the colours through the picture, either way")
}

pub fn cycle_ui(ui: &mut Ui, palette: &mut Palette) {
    let Cycling { speed, range: [from, to], steps, bounces } = &mut palette.cycling;
    row_ui(ui, &cycle_setting(), speed);
    row_ui(ui, &setting("From", [0.0, 1.0], 0.0, "", "Where the part that cycles starts"), from);
    *to = to.max(*from);
    row_ui(ui, &setting("To", [0.0, 1.0], 1.0, "", "Where the part that cycles ends"), to);
    *from = from.min(*to);
    ui.horizontal(|ui| {
        label_ui(ui, "");
        ui.checkbox(steps, "In steps").on_hover_text("Move a whole colour at a time, so that none is ever mixed");
        ui.checkbox(bounces, "Bounce").on_hover_text("Go there and back instead of round");
    });
}

pub fn cosine_ui(ui: &mut Ui, cosine: &mut Cosine, palette: &mut Palette) {
    let before = *cosine;
    let width = (ui.available_width() - crate::ui::slider::LABEL_WIDTH) / 3.0 - ui.spacing().item_spacing.x;
    ui.horizontal(|ui| {
        label_ui(ui, "");
        for name in ["Red", "Green", "Blue"] {
            ui.allocate_ui(egui::vec2(width, 14.0), |ui| ui.vertical_centered(|ui| caption_ui(ui, name)));
        }
    });
    let Cosine { base, swing, frequency, phase } = cosine;
    for (name, top, channels) in
        [("Base", 1.0, base), ("Swing", 1.0, swing), ("Frequency", 4.0, frequency), ("Phase", 1.0, phase)]
    {
        ui.horizontal(|ui| {
            label_ui(ui, name);
            for (channel, value) in ["red", "green", "blue"].into_iter().zip(channels) {
                let param =
                    Param { name: format!("{name} of {channel}").into(), ..setting(name, [0.0, top], 0.0, "", "") };
                let mut number = f64::from(*value);
                slider_ui(ui, &param, &mut number, None, width);
                *value = number as f32;
            }
        });
    }
    let is_asked = ui.horizontal(|ui| {
        if ui.button("Random phases").clicked() {
            cosine.phase = [0, 16, 32].map(|shift| f32::from((crate::platform::entropy() >> shift) as u8) / 255.0);
        }
        ui.button("Use these").clicked()
    });
    if is_asked.inner || *cosine != before {
        palette.recolor(cosine.palette());
    }
}
