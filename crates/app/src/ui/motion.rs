//! The row under a slider that says how it moves.

use effects::Param;
use egui::{Button, Painter, Rect, Ui, vec2};
use scene::{Motion, Period, Shape, Signals};

use super::fields::Number;
use super::theme;
use super::widgets::{menu, opener_ui};

const SHAPES: [(Shape, &str); 10] = [
    (Shape::Sine, "Sine"),
    (Shape::Triangle, "Triangle"),
    (Shape::Saw, "Saw"),
    (Shape::Square, "Square"),
    (Shape::Noise, "Noise"),
    (Shape::Level, "Level"),
    (Shape::Bass, "Bass"),
    (Shape::Mid, "Mid"),
    (Shape::Treble, "Treble"),
    (Shape::Beat, "Beat"),
];

/// What the music is doing.
#[derive(Clone, Copy)]
pub struct Pulse {
    pub signals: Signals,
    /// In beats a minute.
    pub tempo: f64,
}

impl Pulse {
    fn level(&self, shape: Shape) -> Option<f32> {
        Some(self.signals.levels[shape.signal()? as usize])
    }
}

fn paint_meter(painter: &Painter, rect: Rect, level: f32) {
    painter.rect_filled(rect, 1.5, theme::WELL);
    painter.rect_filled(rect.with_max_x(egui::lerp(rect.x_range(), level)), 1.5, theme::MOTION);
}

pub fn motion_ui(ui: &mut Ui, motion: &mut Motion, param: &Param, name: &str, pulse: Pulse) {
    ui.add_space(10.0);
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 6.0);
    shape_ui(ui, motion, pulse);
    let (depth_name, reach) = (format!("Depth of {name}"), param.max - param.min);
    let depth =
        |least| Number { shows_unit: false, ..Number::new(&depth_name, least..=reach, param.decimals(), param.unit) };
    if motion.shape.signal().is_some() {
        ui.weak("adds");
        depth(-reach).ui(ui, &mut motion.depth);
        ui.weak(if ui.available_width() > 95.0 { "falls in" } else { "falls" });
        let release = format!("Release of {name}");
        Number::new(&release, 0.02..=10.0, 2, " s").speed(0.005).ui(ui, &mut motion.release);
    } else {
        period_ui(ui, &mut motion.period, name, pulse.tempo);
        ui.weak("±");
        depth(0.0).ui(ui, &mut motion.depth);
    }
}

fn shape_ui(ui: &mut Ui, motion: &mut Motion, pulse: Pulse) {
    let opener = opener_ui(ui, SHAPES.iter().find(|(shape, _)| *shape == motion.shape).map_or("", |(_, title)| title));
    if let Some(level) = pulse.level(motion.shape) {
        paint_meter(ui.painter(), opener.rect.shrink2(vec2(5.0, 1.0)).with_min_y(opener.rect.bottom() - 4.0), level);
    }
    menu(&opener, |ui| {
        for (shape, title) in SHAPES {
            if shape == Shape::Level {
                ui.separator();
            }
            let row = ui.add(Button::selectable(motion.shape == shape, title).min_size(vec2(130.0, 0.0)));
            if let Some(level) = pulse.level(shape) {
                paint_meter(
                    ui.painter(),
                    Rect::from_center_size(row.rect.right_center() - vec2(36.0, 0.0), vec2(56.0, 5.0)),
                    level,
                );
            }
            if row.clicked() {
                *motion = motion.with_shape(shape);
            }
        }
    });
}

fn period_ui(ui: &mut Ui, period: &mut Period, name: &str, tempo: f64) {
    let (field, beat) = (format!("Period of {name}"), 60.0 / tempo);
    // The other unit takes the nearest round number.
    let (length, decimals, unit, other) = match period {
        Period::Seconds(seconds) => {
            let beats = (*seconds / beat).log2().round().exp2().clamp(0.25, 512.0);
            (seconds, 1, "s", Period::Beats(beats))
        }
        Period::Beats(beats) => {
            let seconds = (*beats * beat * 10.0).round().max(1.0) / 10.0;
            let decimals = if beats.fract() == 0.0 { 0 } else { 2 };
            (beats, decimals, "beats", Period::Seconds(seconds))
        }
    };
    if ui.available_width() > 205.0 {
        ui.weak("every");
    }
    let least = if decimals == 0 { 0.25 } else { 0.1 };
    Number { shows_unit: false, ..Number::new(&field, least..=600.0, decimals, unit) }.speed(0.05).ui(ui, length);
    if ui
        .button(unit)
        .accessible_name(format!("Unit of the period of {name}"))
        .on_hover_text("In seconds, or in beats of the music")
        .clicked()
    {
        *period = other;
    }
}
