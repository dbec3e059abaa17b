//! A bar for each layer, and under the selected one a curve for each of its keyed sliders.

use effects::{Param, seconds, ticks};
use egui::{
    Color32, CursorIcon, Id, Label, Layout, Mesh, Rangef, Rect, Response, RichText, Role, Sense, Shape, Stroke,
    StrokeKind, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use scene::{Keys, Knob, Layer, Preset};

use super::drag::{Drag, Hold};
use super::scale::{Grid, Scale};
use super::selection::Selection;
use crate::ui::icons::Icon;
use crate::ui::layers::Layers;
use crate::ui::{Command, theme};

const BAR_HEIGHT: f32 = 20.0;
const CURVE_HEIGHT: f32 = 36.0;
/// In points. Of keys that are closer than this, only the first has a diamond.
const CLOSEST_KEYS: f32 = 3.0;
const GRAB: Sense = Sense::CLICK.union(Sense::DRAG);

pub struct Lanes<'a> {
    pub scale: &'a Scale,
    pub grid: &'a Grid,
    pub layers: &'a mut Layers,
    pub selection: &'a mut Selection,
    pub drag: &'a mut Option<Drag>,
    /// Whether the selected layer is to be brought into view.
    pub reveals: bool,
    pub commands: &'a mut Vec<Command>,
}

pub fn name_ui(ui: &mut Ui, rect: Rect, name: RichText) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(egui::Align::Center)));
    ui.add(Label::new(name.size(12.0)).truncate());
}

/// The values at the foot and the top of a curve.
fn value_range(param: &Param, keys: &Keys) -> [f64; 2] {
    let [low, high] = [f64::min, f64::max].map(|pick| keys.iter().map(|key| key.value).fold(keys[0].value, pick));
    let margin = ((param.max - param.min) / 5.0 - (high - low)).max(0.0) / 2.0;
    [low - margin, high + margin]
}

impl Lanes<'_> {
    pub fn ui(&mut self, ui: &mut Ui, preset: &mut Preset) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (names, shown, selected) = (preset.layer_names(), preset.shown(), self.layers.place(preset));
        for (place, layer) in preset.layers_mut().iter_mut().enumerate().rev() {
            let (color, is_selected) = (theme::layer_color(place), place == selected);
            let text = if is_selected {
                color
            } else if shown.contains(&place) {
                theme::TEXT
            } else {
                theme::QUIET
            };
            let (row, lane) = self.row_ui(ui, BAR_HEIGHT, 0.0, RichText::new(&names[place]).color(text));
            let title = ui.interact(row.with_max_x(lane.left()), Id::unique(("lane", layer.id())), Sense::CLICK);
            title.widget_info(|| {
                WidgetInfo::selected(Role::ListBoxOption, true, is_selected, format!("Lane {}", names[place]))
            });
            if title.clicked() {
                self.select(layer);
            }
            let strength = if !shown.contains(&place) {
                0.15
            } else if is_selected {
                0.85
            } else {
                0.42
            };
            self.bar_ui(ui, lane, layer, &names[place], theme::WELL.lerp_to_gamma(color, strength), is_selected);
            if is_selected {
                let keyed: Vec<_> = layer.keyed().map(|(param, keys)| (param.clone(), keys.clone())).collect();
                keyed.iter().for_each(|(param, keys)| self.curve_ui(ui, layer, param, keys, color));
                if self.reveals {
                    let bottom = ui.cursor().top().min(row.top() + ui.clip_rect().height());
                    ui.scroll_to_rect(row.with_max_y(bottom), None);
                }
            }
        }
    }

    /// Returns the whole row, and its part for time.
    fn row_ui(&self, ui: &mut Ui, height: f32, indent: f32, name: RichText) -> (Rect, Rect) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), height));
        name_ui(ui, row.with_min_x(row.left() + indent).with_max_x(self.scale.across.min - 8.0), name);
        (row, Rect::from_x_y_ranges(self.scale.across, row.y_range()))
    }

    fn select(&mut self, layer: &Layer) {
        self.layers.select(layer);
        *self.selection = Selection::default();
    }

    fn grab(&mut self, response: &Response, hold: Hold, layer: &Layer) {
        if let Some(origin) = response.ctx.input(|input| input.pointer.press_origin()) {
            let (origin_tick, selection) = (self.scale.tick(origin.x), self.selection.clone());
            *self.drag = Some(Drag { hold, origin, origin_tick, layer: layer.clone(), selection });
        }
    }

    fn bar_ui(&mut self, ui: &mut Ui, lane: Rect, layer: &Layer, name: &str, color: Color32, is_selected: bool) {
        let (scale, shown, fade) = (self.scale, layer.span.ticks(), ticks(layer.span.fade));
        let (end, painter) = (shown.end.min(scale.extent).max(shown.start), ui.painter_at(lane));
        let bar = Rect::from_x_y_ranges(scale.x(shown.start)..=scale.x(end), lane.y_range().shrink(3.0));
        let (middle, last) = (shown.start.midpoint(shown.end), shown.end.saturating_sub(1));
        let bends = [shown.start, (shown.start + fade).min(middle), shown.end.saturating_sub(fade).max(middle), last];
        let mut mesh = Mesh::default();
        for (corner, tick) in (0..).zip(bends.map(|tick| tick.min(end))) {
            let (x, shade) =
                (if corner == 3 { bar.right() } else { scale.x(tick) }, layer.span.presence(tick.min(last)));
            [bar.top(), bar.bottom()]
                .into_iter()
                .for_each(|y| mesh.colored_vertex(pos2(x, y), theme::WELL.lerp_to_gamma(color, 0.15 + 0.85 * shade)));
            if corner > 0 {
                [2, 1].into_iter().for_each(|back| {
                    mesh.add_triangle(2 * corner - back, 2 * corner - back + 1, 2 * corner - back + 2)
                });
            }
        }
        painter.add(mesh);
        if !is_selected {
            let mut marks: Vec<_> = layer
                .keyed()
                .flat_map(|(_, keys)| keys.iter())
                .map(|key| (scale.x(key.tick()) / CLOSEST_KEYS) as i32)
                .collect();
            marks.sort_unstable();
            marks.dedup();
            for mark in marks {
                painter.circle_filled(
                    pos2((mark as f32 + 0.5) * CLOSEST_KEYS, bar.center().y),
                    1.6,
                    theme::TEXT.gamma_multiply(0.7),
                );
            }
        }

        let edge = |x: f32| Rect::from_x_y_ranges(Rangef::point(x).expand(5.0), lane.y_range());
        let knob = Rect::from_center_size(
            pos2(scale.x(shown.start + fade).max(bar.left() + 9.0), bar.top() + 2.0),
            vec2(10.0, 10.0),
        );
        let parts = [
            (Hold::Bar, "Bar", bar.expand2(vec2(0.0, 3.0)), CursorIcon::Grab),
            (Hold::Start, "Start", edge(bar.left()), CursorIcon::ResizeHorizontal),
            (Hold::End, "End", edge(bar.right()), CursorIcon::ResizeHorizontal),
            (Hold::Fade, "Fade", knob, CursorIcon::ResizeColumn),
        ];
        // A finger scrolls the list, until its layer is selected.
        let sense = if is_selected || !ui.input(|input| input.any_touches()) { GRAB } else { Sense::CLICK };
        for (hold, part, rect, cursor) in
            parts.into_iter().take(if is_selected { 4 } else { 3 }).filter(|part| part.2.intersects(lane))
        {
            let response =
                ui.interact(rect.intersect(lane.expand2(vec2(5.0, 0.0))), Id::unique((part, layer.id())), sense);
            response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, format!("{part} of {name}")));
            if response.clicked() || response.drag_started() {
                self.select(layer);
            }
            if response.drag_started() {
                self.grab(&response, hold, layer);
            }
            match hold {
                Hold::Fade => _ = painter.circle(knob.center(), 3.2, theme::TEXT, Stroke::new(1.0, theme::WELL)),
                Hold::Start | Hold::End if response.hovered() => {
                    _ = painter.vline(rect.center().x, bar.y_range(), (3.0, theme::TEXT))
                }
                _ => {}
            }
            response.on_hover_cursor(cursor);
        }
    }

    fn curve_ui(&mut self, ui: &mut Ui, layer: &mut Layer, param: &Param, keys: &Keys, color: Color32) {
        let (name, scale) = (param.name.replace('_', " "), self.scale);
        let (_, lane) =
            self.row_ui(ui, CURVE_HEIGHT, 12.0, RichText::new(param.label.to_lowercase()).color(theme::QUIET));
        let ([low, high], room) = (value_range(param, keys), lane.y_range().shrink(7.0));
        let y = |value: f64| room.max - room.span() * ((value - low) / (high - low)) as f32;
        let is_adding = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        let sense = if ui.input(|input| input.any_touches()) { Sense::CLICK } else { GRAB };
        let ground = ui.interact(lane, Id::unique(("curve", layer.id(), &param.name)), sense);
        ground.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Curve of {name}")));
        if (ground.clicked() || ground.drag_started()) && !is_adding {
            *self.selection = Selection::default();
        }
        if ground.drag_started() {
            self.grab(&ground, Hold::Frame, layer);
        }
        if let Some(at) = ground.interact_pointer_pos().filter(|_| ground.double_clicked()) {
            let (tick, knob) = (self.grid.snapped(ui, scale, at.x), layer.knob(param));
            layer.set_knob(param, Knob { keys: keys.with_value(tick, param.tidy(knob.at(tick))), ..knob });
            *self.selection = [(tick, param.name.to_string())].into_iter().collect();
        }

        let painter = ui.painter_at(lane.expand2(vec2(6.0, 0.0)));
        let mut samples: Vec<_> =
            (0..=lane.width() as usize / 2).map(|step| scale.tick(lane.left() + 2.0 * step as f32)).collect();
        let (mut in_view, mut last_x) = (Vec::new(), f32::NEG_INFINITY);
        for key in keys.iter().filter(|key| scale.shows(key.tick())) {
            if scale.x(key.tick()) - last_x >= CLOSEST_KEYS {
                last_x = scale.x(key.tick());
                in_view.push(key);
                samples.extend([key.tick().saturating_sub(1), key.tick()]);
            }
        }
        samples.sort_unstable();
        samples.dedup();
        let curve = samples.into_iter().filter_map(|tick| Some(pos2(scale.x(tick), y(keys.value(tick)?))));
        ui.painter_at(lane).add(Shape::line(curve.collect(), Stroke::new(1.3, color.gamma_multiply(0.8))));
        for key in in_view {
            let centre = pos2(scale.x(key.tick()), y(key.value));
            let response =
                ui.interact(Rect::from_center_size(centre, vec2(14.0, 14.0)), ground.id.with(key.tick()), GRAB);
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Splitter, true, format!("Key of {name} at {:.2} s", seconds(key.tick())))
            });
            if response.clicked() || response.drag_started() && !self.selection.has(param, key) {
                *self.selection = if is_adding { self.selection.clone() } else { Selection::default() };
                self.selection.toggle(param, key);
            }
            if response.drag_started() {
                self.grab(
                    &response,
                    Hold::Keys { tick: key.tick(), per_point: (high - low) / f64::from(room.span()) },
                    layer,
                );
            }
            self.commands.extend(response.double_clicked().then_some(Command::Seek(key.tick())));
            let is_lit = self.selection.has(param, key) || response.hovered();
            Icon::FilledKey.paint(&painter, centre, if is_lit { Color32::WHITE } else { color });
        }

        let pointer = ui.ctx().pointer_interact_pos();
        if let Some((drag, at)) = self.drag.as_ref().filter(|drag| drag.hold == Hold::Frame).zip(pointer) {
            let frame = Rect::from_two_pos(pos2(scale.x(drag.origin_tick), drag.origin.y), at);
            let inside =
                keys.iter().filter(|key| frame.intersects(lane) && frame.x_range().contains(scale.x(key.tick())));
            self.selection.extend(inside.map(|key| (key.tick(), param.name.to_string())).collect());
            painter.rect(frame, 0.0, Color32::from_white_alpha(12), Stroke::new(1.0, theme::QUIET), StrokeKind::Inside);
        }
    }
}
