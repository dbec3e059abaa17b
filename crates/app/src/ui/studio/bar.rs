//! The gradient with its histogram above and its stops below, and the gestures on them.

use egui::{
    Color32, CursorIcon, Event, Id, Key, Mesh, Modifiers, Rangef, Rect, Response, Role, Sense, Shape, Stroke,
    StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use palette::{Palette, Ramp, Stop};

use super::selection::{Selection, count, tidy};
use crate::ui::theme;
use crate::ui::widgets::{color32, hold_arrows, paint_table};

const HANDLE: egui::Vec2 = vec2(13.0, 19.0);
/// More handles than this could not be told apart.
const MOST_HANDLES: usize = 300;

pub struct Drag {
    /// The stops and the selection as they were when it began.
    start: (Vec<Stop>, Selection),
    /// What it has made of the stops. If anything else changes them, it is over.
    made: Vec<Stop>,
}

pub struct Bar<'a> {
    pub palette: &'a mut Palette,
    pub selection: &'a mut Selection,
    pub drag: &'a mut Option<Drag>,
}

/// From places on the palette to places on the screen, and back.
#[derive(Clone, Copy)]
struct Axis(Rangef);

impl Axis {
    fn x(self, at: f64) -> f32 {
        egui::lerp(self.0, at as f32)
    }

    fn at(self, x: f32) -> f64 {
        f64::from((x - self.0.min) / self.0.span()).clamp(0.0, 1.0)
    }
}

impl Bar<'_> {
    /// `marked` is the index that the pointer is on in the picture. Returns the one that it is on here.
    pub fn ui(&mut self, ui: &mut Ui, height: f32, histogram: Option<&[u32; 256]>, marked: Option<u8>) -> Option<u8> {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
        let (upper, handles) =
            whole.shrink2(vec2(HANDLE.x / 2.0 + 1.0, 0.0)).split_top_bottom_at_y(whole.bottom() - HANDLE.y - 4.0);
        let (chart, bar) = upper.split_top_bottom_at_fraction(0.48);
        let axis = Axis(bar.x_range());

        let is_list = matches!(self.palette.ramp, Ramp::Colors(_));
        let sense = if is_list { Sense::click_and_drag() } else { Sense::click() };
        let response = ui.interact(bar, ui.scope_id().with("gradient"), sense);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Gradient"));
        if response.clicked() {
            self.click(ui, response.interact_pointer_pos().map_or(0.5, |pointer| axis.at(pointer.x)));
            response.request_focus();
        }
        self.follow_band(ui, &response, axis);
        let has_focus = self.handles_ui(ui, handles, axis) | hold_arrows(&response, true);
        if has_focus {
            self.keys(ui);
        }

        histogram.inspect(|histogram| paint_histogram(ui, chart, histogram));
        paint_table(ui.painter(), bar, &self.palette.table());
        if self.palette.cycling.is_on() {
            let [from, to] = self.palette.cycling.range.map(|end| axis.x(end));
            ui.painter().hline(from..=to, bar.top(), Stroke::new(2.0, theme::MOTION));
        }
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(upper));
        let pointed = pointer.map(|pointer| (axis.at(pointer.x) * 255.0).round() as u8);
        if let Some(index) = marked.or(pointed) {
            paint_mark(ui, upper, axis, index);
        }
        response.on_hover_cursor(if is_list { CursorIcon::Grab } else { CursorIcon::Copy });
        // Over the colours themselves it takes Alt, so that aiming a new stop does not dim the picture.
        pointed.filter(|_| ui.rect_contains_pointer(chart) || ui.input(|input| input.modifiers.alt))
    }

    fn click(&mut self, ui: &Ui, at: f64) {
        match &self.palette.ramp {
            Ramp::Stops(_) => self.selection.add(self.palette, at),
            Ramp::Colors(colors) => self.select(ui, band_at(at, colors.len())),
        }
    }

    /// Carries a list's colour along with the pointer.
    fn follow_band(&mut self, ui: &Ui, response: &Response, axis: Axis) {
        let Ramp::Colors(colors) = &mut self.palette.ramp else { return };
        let (count, origin) = (colors.len(), ui.input(|input| input.pointer.press_origin()));
        if let Some(origin) = origin.filter(|_| response.drag_started()) {
            self.selection.only(band_at(axis.at(origin.x), count));
            response.request_focus();
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            self.selection.carry(colors, band_at(axis.at(pointer.x), count));
        }
    }

    fn select(&mut self, ui: &Ui, i: usize) {
        if ui.input(|input| input.modifiers.shift || input.modifiers.command) {
            self.selection.toggle(i)
        } else {
            self.selection.only(i)
        }
    }

    /// Returns whether one of them has the keyboard.
    fn handles_ui(&mut self, ui: &Ui, row: Rect, axis: Axis) -> bool {
        let total = count(self.palette);
        let shown = if total <= MOST_HANDLES { 0..total } else { self.selection.main()..self.selection.main() + 1 };
        let handle = |at: f64| Rect::from_center_size(pos2(axis.x(at), row.bottom() - HANDLE.y / 2.0), HANDLE);
        let mut has_focus = false;
        if let Ramp::Stops(stops) = self.palette.ramp.clone() {
            for way in shown
                .clone()
                .filter(|&i| i + 1 < total && (self.selection.contains(i) || self.selection.contains(i + 1)))
                .collect::<Vec<_>>()
            {
                self.midpoint_ui(ui, way, Axis(Rangef::new(axis.x(stops[way].at), axis.x(stops[way + 1].at))), row);
            }
            for i in shown.clone() {
                let response = ui.interact(
                    handle(stops[i].at).expand2(vec2(2.0, 3.0)),
                    Id::unique(("stop", i)),
                    Sense::click_and_drag(),
                );
                response.widget_info(|| WidgetInfo::slider(true, stops[i].at, format!("Stop {}", i + 1)));
                self.follow_handle(ui, &response, i, axis);
                has_focus |= hold_arrows(&response, true);
                response.on_hover_cursor(CursorIcon::ResizeHorizontal);
            }
        }
        // Selected ones last, so that they lie on top.
        let (selected, others): (Vec<_>, Vec<_>) = shown.partition(|&i| self.selection.contains(i));
        for (i, is_selected) in others.into_iter().map(|i| (i, false)).chain(selected.into_iter().map(|i| (i, true))) {
            match &self.palette.ramp {
                Ramp::Stops(stops) => paint_handle(ui, handle(stops[i].at), stops[i].color, is_selected),
                Ramp::Colors(colors) if is_selected => {
                    paint_handle(ui, handle((i as f64 + 0.5) / total as f64), colors[i], true)
                }
                Ramp::Colors(_) => {}
            }
        }
        has_focus
    }

    fn follow_handle(&mut self, ui: &Ui, response: &Response, i: usize, axis: Axis) {
        let is_tabbed_to =
            response.gained_focus() && ui.input(|input| input.key_down(Key::Tab) || input.key_released(Key::Tab));
        if response.clicked() || response.drag_started() && !self.selection.contains(i) {
            self.select(ui, i);
        } else if is_tabbed_to {
            self.selection.only(i);
        }
        if response.clicked() || response.drag_started() {
            response.request_focus();
        }
        let Ramp::Stops(stops) = &mut self.palette.ramp else { return };
        if response.drag_started() {
            *self.drag = Some(Drag { start: (stops.clone(), self.selection.clone()), made: stops.clone() });
        }
        if response.dragged() {
            self.drag.take_if(|drag| drag.made != *stops);
            if let Some((drag, moved)) = self.drag.as_mut().zip(response.total_drag_delta()) {
                (*stops, *self.selection) = drag.start.clone();
                self.selection.shift(stops, f64::from(moved.x / axis.0.span()));
                drag.made.clone_from(stops);
            }
        }
    }

    /// The diamond between stop `way` and the next. `axis` spans just those two.
    fn midpoint_ui(&mut self, ui: &Ui, way: usize, axis: Axis, row: Rect) {
        let Ramp::Stops(stops) = &mut self.palette.ramp else { return };
        if axis.0.span() < 2.5 * HANDLE.x {
            return;
        }
        let (mid, y) = (&mut stops[way].mid, row.top() + 9.0);
        let response = ui.interact(
            Rect::from_center_size(pos2(axis.x(*mid), y), vec2(12.0, 16.0)),
            Id::unique(("midpoint", way)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::slider(true, *mid, format!("Midpoint {}", way + 1)));
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            *mid = tidy(axis.at(pointer.x).clamp(0.02, 0.98));
        } else if response.double_clicked() {
            *mid = 0.5;
        }
        let corners = [(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)]
            .map(|(across, down)| pos2(axis.x(*mid) + across, y + down));
        let color = if response.hovered() || response.dragged() { theme::TEXT } else { theme::QUIET };
        ui.painter().add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
        response.on_hover_text("Where the two colours are half mixed. Double-click to centre it.");
    }

    fn keys(&mut self, ui: &Ui) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
        let entries =
            |modifiers| pressed(modifiers, Key::ArrowRight) as f64 - pressed(modifiers, Key::ArrowLeft) as f64;
        let carried = entries(Modifiers::ALT);
        let nudge = 8.0 * entries(Modifiers::SHIFT) + entries(Modifiers::NONE);
        match &mut self.palette.ramp {
            Ramp::Stops(stops) if nudge != 0.0 => self.selection.shift(stops, nudge / 255.0),
            Ramp::Stops(stops) if pressed(Modifiers::COMMAND, Key::D) > 0 => self.selection.duplicate(stops),
            Ramp::Colors(colors) if carried != 0.0 => {
                self.selection.carry(colors, (self.selection.main() as f64 + carried) as usize)
            }
            Ramp::Colors(colors) if nudge != 0.0 => {
                self.selection.only(((self.selection.main() as f64 + nudge) as usize).min(colors.len() - 1))
            }
            _ => {}
        }
        if pressed(Modifiers::COMMAND, Key::A) > 0 {
            self.selection.all(self.palette);
        }
        if pressed(Modifiers::NONE, Key::Delete) + pressed(Modifiers::NONE, Key::Backspace) > 0 {
            self.selection.delete(self.palette);
            ui.memory_mut(|memory| memory.request_focus(ui.scope_id().with("gradient")));
        }
        if ui.input(|input| input.events.contains(&Event::Copy)) {
            ui.ctx().copy_text(self.selection.color(self.palette).to_string());
        }
    }
}

fn band_at(at: f64, count: usize) -> usize {
    ((at * count as f64) as usize).min(count - 1)
}

fn paint_handle(ui: &Ui, rect: Rect, color: palette::Color, is_selected: bool) {
    let shape = egui::CornerRadius { nw: 7, ne: 7, sw: 3, se: 3 };
    if is_selected {
        ui.painter().rect_stroke(rect, shape, Stroke::new(2.0, theme::ACCENT), StrokeKind::Outside);
    }
    let outline = Stroke::new(1.5, if is_selected { Color32::WHITE } else { theme::QUIET });
    ui.painter().rect(rect, shape, color32(color.with_alpha(255)), outline, StrokeKind::Inside);
}

/// Heights go by the square root, and the ends may overflow, so a black background does not flatten the rest.
fn paint_histogram(ui: &Ui, rect: Rect, counts: &[u32; 256]) {
    let smoothed = |i: usize| counts[i.saturating_sub(1)..(i + 2).min(256)].iter().sum::<u32>() as f32;
    let tallest = (3..253).map(smoothed).fold(1.0, f32::max);
    let mut mesh = Mesh::default();
    for i in 0..256 {
        let x = egui::lerp(rect.x_range(), i as f32 / 255.0);
        mesh.colored_vertex(
            pos2(x, rect.bottom() - rect.height() * (smoothed(i) / tallest).min(1.0).sqrt()),
            theme::RAISED,
        );
        mesh.colored_vertex(pos2(x, rect.bottom()), theme::RAISED);
    }
    (0..510).for_each(|corner| mesh.add_triangle(corner, corner + 1, corner + 2));
    ui.painter().add(mesh);
}

fn paint_mark(ui: &Ui, rect: Rect, axis: Axis, index: u8) {
    let x = axis.x(f64::from(index) / 255.0);
    ui.painter().vline(x, rect.y_range(), Stroke::new(3.0, Color32::from_black_alpha(150)));
    ui.painter().vline(x, rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    let (align, aside) = if index < 128 { (egui::Align2::LEFT_TOP, 5.0) } else { (egui::Align2::RIGHT_TOP, -5.0) };
    ui.painter().text(pos2(x + aside, rect.top()), align, index, egui::FontId::monospace(11.0), theme::TEXT);
}
