//! A colour picker: saturation and value in a square, and hue beneath it.

use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Color32, Mesh, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use palette::Color;

use crate::ui::widgets::color32;

/// Hue, saturation and value. They are kept, because black and grey have no hue to come back to.
#[derive(Default)]
pub struct Picker([f32; 3]);

fn color([hue, saturation, value]: [f32; 3]) -> Color {
    let [r, g, b] = rgb_from_hsv((hue, saturation, value));
    Color::from_unit([r, g, b, 1.0])
}

impl Picker {
    /// Returns the opaque colour that was picked, if one was.
    pub fn ui(&mut self, ui: &mut Ui, present: Color) -> Option<Color> {
        if color(self.0) != present.with_alpha(255) {
            let [r, g, b, _] = present.to_unit();
            self.0 = hsv_from_rgb([r, g, b]).into();
        }
        let [hue, saturation, value] = self.0;
        let shade = pad_ui(ui, "Saturation and value", 150.0, vec2(saturation, 1.0 - value), |at| {
            color([hue, at.x, 1.0 - at.y])
        });
        let turn = pad_ui(ui, "Hue", 16.0, vec2(hue, 0.5), |at| color([at.x, 1.0, 1.0]));
        self.0 =
            [turn.map_or(hue, |at| at.x), shade.map_or(saturation, |at| at.x), shade.map_or(value, |at| 1.0 - at.y)];
        shade.or(turn).map(|_| color(self.0))
    }
}

/// An area of colours with a ring at `chosen`. Places run from 0 to 1. Returns the one that is pressed.
fn pad_ui(ui: &mut Ui, name: &str, height: f32, chosen: Vec2, color_at: impl Fn(Vec2) -> Color) -> Option<Vec2> {
    const STEPS: u32 = 12;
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
