//! The picture on the screen's real pixels, and the pointer on the picture.

use effects::{Point, Size};
use egui::emath::GuiRounding;
use egui::{Color32, CursorIcon, Event, Id, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};

use super::widgets::paint_checkerboard;
use crate::live::Live;

pub struct Shown {
    /// The canvas that the next picture should have.
    pub size: Size,
    /// The index under the pointer.
    pub pointed: Option<u8>,
}

/// Shows the picture within `area`: filling it, or at its `fixed` size enlarged by a whole number.
pub fn picture_ui(
    ui: &mut Ui,
    id: Id,
    area: Rect,
    fixed: Option<Size>,
    live: &mut Live,
    has_checkerboard: bool,
) -> Shown {
    let pixels_per_point = ui.pixels_per_point();
    let room = (area.size() * pixels_per_point).floor().max(Vec2::splat(1.0));
    let wanted = fixed.map_or(room, |size| vec2(size.width() as f32, size.height() as f32));
    let largest = ui.input(|input| input.max_texture_side).min(Size::MAX_SIDE) as f32;
    let sides = wanted * (largest / wanted.max_elem()).min(1.0);
    let zoom = (room / wanted).min_elem();
    let shown = wanted * if zoom >= 1.0 { zoom.floor() } else { zoom } / pixels_per_point;
    let rect = Rect::from_min_size((area.center() - shown / 2.0).round_to_pixels(pixels_per_point), shown);

    if let (Some(texture), Some(frame)) = (&live.texture, &live.frame) {
        if has_checkerboard && !frame.table.is_opaque() {
            paint_checkerboard(ui.painter(), rect, 10.0);
        }
        ui.painter().image(texture.id(), rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }
    let response = ui.interact(rect, id, Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
    follow_pointer(&response, live);
    let pointed = response.hover_pos().zip(live.frame.as_ref()).and_then(|(at, frame)| {
        let (share, size) = ((at - rect.min) / rect.size(), frame.field.size());
        frame
            .field
            .rows()
            .nth((share.y * size.height() as f32) as usize)?
            .get((share.x * size.width() as f32) as usize)
            .copied()
    });
    Shown { size: Size::clamped(sides.x as usize, sides.y as usize), pointed }
}

/// Passes on every place that the pointer was reported at, not only its last, so that fast curves stay curves.
fn follow_pointer(response: &egui::Response, live: &mut Live) {
    let place = |at: Pos2| {
        let Vec2 { x, y } = (at - response.rect.min) / response.rect.height();
        Point { x, y }
    };
    let is_held = response.is_pointer_button_down_on();
    if !(is_held || response.hovered() || response.drag_stopped()) {
        return;
    }
    response.ctx.input(|input| {
        let mut is_pressed = (is_held || response.drag_stopped()) && !input.pointer.any_pressed();
        for event in &input.events {
            match *event {
                Event::PointerMoved(at) => live.point(place(at), is_pressed),
                Event::PointerButton { pos, pressed, .. } => {
                    is_pressed = pressed;
                    live.point(place(pos), is_pressed);
                }
                _ => {}
            }
        }
    });
}

pub fn hide_still_pointer(ui: &Ui) {
    const STILL_SECONDS: f32 = 1.5;
    match STILL_SECONDS - ui.input(|input| input.pointer.time_since_last_movement()) {
        left if left > 0.0 => ui.ctx().request_repaint_after_secs(left),
        _ => ui.ctx().set_cursor_icon(CursorIcon::None),
    }
}
