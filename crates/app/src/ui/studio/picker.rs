//! A colour picker: a square of shades with the hues beneath it, in HSV or OKLCH.

use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Color32, Mesh, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use palette::Color;

use crate::ui::fields::Number;
use crate::ui::widgets::{color32, tabs_ui};

/// Hue, vividness and brightness, each from 0 to 1.
type Place = [f32; 3];

/// A number's letter, name, top, decimals and unit.
type Field = (&'static str, &'static str, f32, usize, &'static str);

const HUE: Field = ("H", "Hue angle", 360.0, 0, "°");

#[derive(Clone, Copy, Default, PartialEq)]
enum Model {
    #[default]
    Hsv,
    /// Its vividness is a share of the most chroma that a screen shows, so that every place is a colour.
    Oklch,
}

impl Model {
    fn color(self, [hue, vividness, brightness]: Place) -> Color {
        match self {
            Self::Hsv => {
                let [r, g, b] = rgb_from_hsv((hue, vividness, brightness));
                Color::from_unit([r, g, b, 1.0])
            }
            Self::Oklch => {
                Color::oklch(brightness, vividness * Color::most_chroma(brightness, hue * 360.0), hue * 360.0)
            }
        }
    }

    fn place(self, color: Color) -> Place {
        let [r, g, b, _] = color.to_unit();
        match self {
            Self::Hsv => hsv_from_rgb([r, g, b]).into(),
            Self::Oklch => oklch_place(color.to_oklch()),
        }
    }
}

fn oklch_place([lightness, chroma, hue]: [f32; 3]) -> Place {
    [hue / 360.0, (chroma / Color::most_chroma(lightness, hue).max(1e-4)).min(1.0), lightness]
}

#[derive(Default)]
pub struct Picker {
    model: Model,
    /// The colour that it last showed, and its place. That is kept, as black and grey have no hue to come back to.
    shown: Option<(Model, Color, Place)>,
}

impl Picker {
    pub fn models_ui(&mut self, ui: &mut Ui) {
        tabs_ui(ui, &mut self.model, &[(Model::Hsv, "HSV"), (Model::Oklch, "OKLCH")]);
    }

    /// Returns the opaque colour that was picked, if one was.
    pub fn ui(&mut self, ui: &mut Ui, present: Color) -> Option<Color> {
        let (model, present) = (self.model, present.with_alpha(255));
        let kept = self.shown.filter(|&(known, color, _)| (known, color) == (model, present));
        let place @ [hue, vividness, brightness] = kept.map_or_else(|| model.place(present), |(.., place)| place);
        let shade =
            pad_ui(ui, "Shade", 150.0, vec2(vividness, 1.0 - brightness), |at| model.color([hue, at.x, 1.0 - at.y]));
        let [vivid, bright] = if model == Model::Hsv { [1.0; 2] } else { [0.85, 0.72] };
        let turn = pad_ui(ui, "Hue", 16.0, vec2(hue, 0.5), |at| model.color([at.x, vivid, bright]));
        // Both models have a row of numbers: the picker opens upwards, so another height would move its tabs.
        let typed = match model {
            Model::Hsv => hsv_ui(ui, place),
            Model::Oklch => oklch_ui(ui, place),
        };
        let moved = shade.map(|at| [hue, at.x, 1.0 - at.y]).or(turn.map(|at| [at.x, vividness, brightness])).or(typed);
        let picked = moved.map(|place| model.color(place));
        self.shown = Some((model, picked.unwrap_or(present), moved.unwrap_or(place)));
        picked
    }
}

/// Returns the place that was typed or dragged to.
fn hsv_ui(ui: &mut Ui, [hue, saturation, value]: Place) -> Option<Place> {
    let fields = [HUE, ("S", "Saturation", 100.0, 0, "%"), ("V", "Value", 100.0, 0, "%")];
    let [hue, saturation, value] = numbers_ui(ui, fields, [hue * 360.0, saturation * 100.0, value * 100.0])?;
    Some([hue / 360.0, saturation / 100.0, value / 100.0])
}

fn oklch_ui(ui: &mut Ui, [hue, vividness, lightness]: Place) -> Option<Place> {
    let fields = [("L", "Lightness", 100.0, 1, "%"), ("C", "Chroma", 0.4, 3, ""), HUE];
    let chroma = vividness * Color::most_chroma(lightness, hue * 360.0);
    let [lightness, chroma, hue] = numbers_ui(ui, fields, [lightness * 100.0, chroma, hue * 360.0])?;
    Some(oklch_place([lightness / 100.0, chroma, hue]))
}

/// Returns the numbers if one was changed.
fn numbers_ui(ui: &mut Ui, fields: [Field; 3], before: [f32; 3]) -> Option<[f32; 3]> {
    let mut numbers = before;
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (5.0, 8.0);
        for ((letter, name, top, decimals, unit), number) in fields.into_iter().zip(&mut numbers) {
            ui.weak(letter);
            Number::new(name, 0.0..=top, decimals, unit).ui(ui, number).on_hover_text(name);
        }
    });
    (numbers != before).then_some(numbers)
}

/// An area of colours with a ring at `chosen`. Places run from 0 to 1. Returns the one that is pressed.
fn pad_ui(ui: &mut Ui, name: &str, height: f32, chosen: Vec2, color_at: impl Fn(Vec2) -> Color) -> Option<Vec2> {
    const STEPS: u32 = 24;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, name));
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| (row, column))) {
        let (at, corner) = (vec2(column as f32, row as f32) / STEPS as f32, row * (STEPS + 1) + column);
        mesh.colored_vertex(rect.lerp_inside(at), color32(color_at(at)));
        if row < STEPS && column < STEPS {
            mesh.add_triangle(corner, corner + 1, corner + STEPS + 1);
            mesh.add_triangle(corner + 1, corner + STEPS + 1, corner + STEPS + 2);
        }
    }
    ui.painter().add(mesh);
    ui.painter().circle_stroke(rect.lerp_inside(chosen), 6.0, Stroke::new(3.5, Color32::from_black_alpha(140)));
    ui.painter().circle_stroke(rect.lerp_inside(chosen), 6.5, Stroke::new(2.0, Color32::WHITE));
    response.interact_pointer_pos().map(|pointer| (rect.clamp(pointer) - rect.min) / rect.size())
}
