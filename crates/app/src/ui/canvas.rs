//! The picture on the screen's real pixels, and the pointer on the picture.

use effects::{Point, Size};
use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, Context, CursorIcon, Event, FontId, Id, Layout, Pos2, Rect, Role, Sense, Ui, UiBuilder, Vec2,
    WidgetInfo, pos2, vec2,
};

use super::widgets::{paint_checkerboard, primary};
use super::{gestures, theme};
use crate::live::Live;

const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// The pixels of `area`, or the `fixed` size, and how many of the screen's go to each of those.
fn fit(ctx: &Context, area: Rect, fixed: Option<Size>) -> (Vec2, f32) {
    let room = (area.size() * ctx.pixels_per_point()).floor().max(Vec2::splat(1.0));
    let wanted = fixed.map_or(room, |size| vec2(size.width() as f32, size.height() as f32));
    let zoom = (room / wanted).min_elem();
    (wanted, if zoom >= 1.0 { zoom.floor() } else { zoom })
}

/// The canvas for a picture that is shown in `area`.
pub fn canvas_size(ctx: &Context, area: Rect, fixed: Option<Size>) -> Size {
    let (wanted, largest) =
        (fit(ctx, area, fixed).0, ctx.input(|input| input.max_texture_side).min(Size::MAX_SIDE) as f32);
    let sides = wanted * (largest / wanted.max_elem()).min(1.0);
    Size::clamped(sides.x as usize, sides.y as usize)
}

/// Where the picture is within `area`: filling it, or at its `fixed` size enlarged by a whole number.
pub fn picture_rect(ui: &Ui, area: Rect, fixed: Option<Size>) -> Rect {
    let ((wanted, zoom), pixels_per_point) = (fit(ui.ctx(), area, fixed), ui.pixels_per_point());
    let shown = wanted * zoom / pixels_per_point;
    Rect::from_min_size((area.center() - shown / 2.0).round_to_pixels(pixels_per_point), shown)
}

/// The work's own picture, over a checkerboard where it is clear.
pub fn paint_picture(ui: &Ui, rect: Rect, live: &Live) {
    if live.frame.as_ref().is_some_and(|frame| !frame.preset.is_opaque()) {
        paint_checkerboard(ui.painter(), rect, 10.0);
    }
    for texture in live.textures.picture.iter().chain(&live.textures.highlight) {
        ui.painter().image(texture.id(), rect, WHOLE, Color32::WHITE);
    }
}

/// Paints a show's pictures in their shares. On black they add up, and over anything else each covers those before.
pub fn paint_mix(ui: &Ui, area: Rect, mix: &[(&Live, f32)], is_on_black: bool) {
    let mut total = 0.0;
    for &(live, share) in mix {
        let Some((frame, texture)) = live.frame.as_ref().zip(live.textures.picture.as_ref()) else { continue };
        total += share;
        let level = (255.0 * if is_on_black { share } else { share / total }).round() as u8;
        let tint = Color32::from_rgba_premultiplied(level, level, level, if is_on_black { 0 } else { level });
        ui.painter().image(texture.id(), picture_rect(ui, area, frame.preset.size), WHOLE, tint);
    }
}

/// Hands the pointer to the picture in `rect`. Returns the selected layer's index under it.
pub fn pointer_ui(ui: &mut Ui, id: Id, rect: Rect, live: &mut Live) -> Option<u8> {
    let response = ui.interact(rect, id, Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
    follow_pointer(&response, live);
    let (share, field) = ((response.hover_pos()? - rect.min) / rect.size(), live.frame.as_ref()?.field.as_ref()?);
    let row = field.rows().nth((share.y * field.size().height() as f32) as usize)?;
    row.get((share.x * row.len() as f32) as usize).copied()
}

/// Says in a corner of the picture how things stand.
pub fn paint_remark(ui: &Ui, area: Rect, corner: Align2, text: String, color: Color32) {
    let words = ui.painter().layout(text.clone(), FontId::proportional(13.0), color, area.width() - 40.0);
    let rect = corner.align_size_within_rect(words.size(), area.shrink(20.0));
    ui.interact(rect, Id::unique(&text), Sense::empty()).widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    ui.painter().rect_filled(rect.expand(8.0), theme::RADIUS, theme::POPUP);
    ui.painter().galley(rect.min, words, color);
}

/// Stands in for a picture that needs so many `bytes`. Returns whether to play it anyway.
pub fn too_large_ui(ui: &mut Ui, area: Rect, bytes: u64, fixed: &mut Option<Size>) -> bool {
    let middle = Rect::from_center_size(area.center(), vec2(area.width().min(380.0) - 20.0, 130.0));
    let mut ui = ui.new_child(UiBuilder::new().max_rect(middle).layout(Layout::top_down(egui::Align::Center)));
    ui.label(format!("At this size the picture needs about {:.1} GB of memory.", bytes as f64 / 1e9));
    if fixed.is_some() && ui.add(primary("Fit it to the window")).clicked() {
        *fixed = None;
    }
    ui.button("Play it anyway").clicked()
}

/// Passes on every place that the pointer was reported at, not only its last, so that fast curves stay curves.
fn follow_pointer(response: &egui::Response, live: &mut Live) {
    let place = |at: Pos2| {
        let Vec2 { x, y } = (at - response.rect.min) / response.rect.height();
        Point { x, y }
    };
    let is_held = response.is_pointer_button_down_on();
    if !(is_held || response.hovered() || response.drag_stopped()) {
        return live.lift();
    }
    response.ctx.input(|input| {
        if gestures::is_cancelled(&input.events) {
            return live.lift();
        }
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

/// Hides the pointer once it has been still for a while. Returns whether it is hidden.
pub fn hide_still_pointer(ui: &Ui) -> bool {
    const STILL_SECONDS: f32 = 2.5;
    let left = STILL_SECONDS
        - ui.input(|input| input.pointer.time_since_last_movement().min(input.pointer.time_since_last_click()));
    if left > 0.0 {
        ui.ctx().request_repaint_after_secs(left)
    } else {
        ui.ctx().set_cursor_icon(CursorIcon::None)
    }
    left <= 0.0
}
