//! Takes a colour from the picture.

use egui::{
    Align2, Area, Color32, ColorImage, Context, CursorIcon, FontId, Id, Key, Order, Painter, Pos2, Rect, Role, Sense,
    Stroke, StrokeKind, Vec2, WidgetInfo, vec2,
};
use palette::Color;

use crate::ui::theme;

/// The picture, and where it is shown.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub image: &'a ColorImage,
    pub rect: Rect,
}

impl Shown<'_> {
    /// The pixel `aside` from the one at `pointer`.
    fn pixel(&self, pointer: Pos2, aside: Vec2) -> Color32 {
        let [width, height] = self.image.resolution();
        let at = ((pointer - self.rect.min) / self.rect.size() * vec2(width as f32, height as f32)).floor() + aside;
        self.image.pixels()[(at.y as usize).min(height - 1) * width + (at.x as usize).min(width - 1)]
    }
}

/// Lies over the picture until it is clicked, and then returns the colour there. A click anywhere else, or Escape,
/// returns no colour.
pub fn eyedropper_ui(ctx: &Context, picture: Shown) -> Option<Option<Color>> {
    let area = Area::new(Id::unique("eyedropper")).order(Order::Foreground).fade_in(false).fixed_pos(picture.rect.min);
    let response = area.show(ctx, |ui| ui.allocate_exact_size(picture.rect.size(), Sense::click_and_drag()).1).inner;
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Take a colour here"));
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let color_at = |pointer| Color(picture.pixel(pointer, Vec2::ZERO).to_srgba_unmultiplied()).with_alpha(255);
    if let Some(pointer) = pointer {
        ctx.set_cursor_icon(CursorIcon::Crosshair);
        paint_loupe(&ctx.layer_painter(response.layer_id), picture, pointer, color_at(pointer));
    }
    if response.clicked() || response.drag_stopped() {
        return Some(pointer.map(color_at));
    }
    (response.clicked_elsewhere() || ctx.input(|input| input.key_pressed(Key::Escape))).then_some(None)
}

/// The pixels around the pointer, enlarged, beside it so that a finger does not hide them.
fn paint_loupe(painter: &Painter, picture: Shown, pointer: Pos2, color: Color) {
    const CELL: f32 = 11.0;
    let towards_middle = (picture.rect.center() - pointer).min(Vec2::splat(1.0)).max(Vec2::splat(-1.0));
    let centre = pointer + vec2(70_f32.copysign(towards_middle.x), 80_f32.copysign(towards_middle.y));
    let cell = |aside: Vec2| Rect::from_center_size(centre + aside * CELL, Vec2::splat(CELL));
    let lens = cell(Vec2::ZERO).expand(3.0 * CELL);
    painter.rect_filled(lens.expand(5.0).with_max_y(lens.bottom() + 24.0), theme::RADIUS, theme::POPUP);
    let mut mesh = egui::Mesh::default();
    for aside in (-3..=3).flat_map(|y| (-3..=3).map(move |x| vec2(x as f32, y as f32))) {
        mesh.add_colored_rect(cell(aside), picture.pixel(pointer, aside));
    }
    painter.add(mesh);
    painter.rect_stroke(cell(Vec2::ZERO), 0.0, Stroke::new(2.0, Color32::BLACK), StrokeKind::Outside);
    painter.rect_stroke(cell(Vec2::ZERO), 0.0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Outside);
    let words = lens.center_bottom() + vec2(0.0, 12.0);
    painter.text(words, Align2::CENTER_CENTER, color, FontId::monospace(12.5), theme::TEXT);
}
