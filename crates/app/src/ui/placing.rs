//! Dragging a layer's source to its place on the picture.

use egui::{Color32, CursorIcon, Id, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use scene::Layer;

use super::icons::Icon;
use super::theme;
use super::timeline::Keyer;

/// What dragging on the picture does for this layer.
pub fn drag_hint(layer: &Layer) -> Option<&'static str> {
    layer.kind().effect()?.drag_hint.or(layer.place().map(|_| "Drag on the picture to place it"))
}

/// A handle on the `picture`. Where a drag has no other use, all of the picture is the handle.
pub fn placing_ui(ui: &mut Ui, picture: Rect, layer: &mut Layer, keyer: &mut Keyer) {
    let Some(params) = layer.place() else { return };
    let place = Vec2::from(params.map(|param| keyer.value(layer, param) as f32));
    let centre = picture.shrink(14.0).clamp(picture.lerp_inside(place));
    let has_strokes = layer.kind().effect().is_some_and(|effect| effect.drag_hint.is_some()) || layer.code().is_some();
    // Of two areas that are alike, egui would drag the picture's own.
    let area = if has_strokes { Rect::from_center_size(centre, vec2(36.0, 36.0)) } else { picture.shrink(1.0) };
    let response = ui.interact(area, Id::unique(("place", layer.id())), Sense::DRAG).on_hover_cursor(CursorIcon::Move);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Place the source"));
    if response.drag_started() {
        ui.data_mut(|data| data.insert_temp(response.id, place));
    }
    if let Some((start, moved)) = ui.data(|data| data.get_temp::<Vec2>(response.id)).zip(response.total_drag_delta()) {
        for (axis, param) in params.into_iter().enumerate() {
            let share = start[axis] + moved[axis] / picture.size()[axis];
            // The middle catches it.
            let is_centred = (share - 0.5).abs() * picture.size()[axis] < 5.0;
            keyer.edit(layer, param, |value| *value = if is_centred { 0.5 } else { param.tidy(share.into()) });
        }
    }
    if response.dragged() || ui.rect_contains_pointer(picture) || ui.input(|input| input.has_touch_screen()) {
        let color = if response.hovered() || response.dragged() { theme::ACCENT } else { Color32::WHITE };
        ui.painter().circle(centre, 12.0, Color32::from_black_alpha(170), Stroke::new(1.0, color));
        Icon::Move.paint(ui.painter(), centre, color);
    }
}
