//! The list of layers, top first, and the gestures on it.

mod picker;

use egui::{
    Align, Align2, Color32, CursorIcon, Event, Id, Key, Label, Layout, Modifiers, Rect, Response, RichText, Role,
    ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};
use scene::{Layer, LayerId, Preset};

pub use self::picker::Picker;
use super::fields::Renaming;
use super::icons::Icon;
use super::widgets::{bare_icon_ui, from_right, hold_arrows, menu, paint_table, paint_thumbnail};
use super::{Command, notices, theme};
use crate::live::Textures;

const ROW_HEIGHT: f32 = 28.0;

/// What a gesture does to a layer. It is carried out once the list is drawn.
#[derive(Clone, Copy, PartialEq)]
enum Edit {
    ToggleHidden,
    Solo,
    Duplicate,
    Delete,
    MoveTo(usize),
}

#[derive(Default)]
pub struct Layers {
    selected: Option<LayerId>,
    renaming: Option<Renaming<LayerId>>,
    /// Whether the selected row is to be brought into view, and to get the keyboard.
    reveals: bool,
    wants_focus: bool,
}

fn row_id(layer: LayerId) -> Id {
    Id::unique(("layer", layer))
}

/// The layers that stay when the one at `place` is alone. A filter needs what is beneath it.
fn stays_with(preset: &Preset, place: usize) -> impl Fn(usize) -> bool + use<> {
    let layer = &preset.layers()[place];
    let is_filter = layer.is_filter() || layer.code_does(|code| code.reads_below);
    let was_shown: Vec<_> = preset.layers().iter().map(|layer| !layer.is_hidden).collect();
    move |other| other == place || is_filter && other < place && was_shown[other]
}

fn is_solo(preset: &Preset, place: usize) -> bool {
    let stays = stays_with(preset, place);
    let as_solo = preset.layers().iter().enumerate().all(|(other, layer)| layer.is_hidden != stays(other));
    as_solo && preset.layers().iter().any(|layer| layer.is_hidden)
}

impl Layers {
    /// The selected layer's place. At first, and if that layer is gone, it is the top effect that shows.
    pub fn place(&mut self, preset: &Preset) -> usize {
        let top_effect = || preset.shown().into_iter().rfind(|&place| preset.layers()[place].kind().effect().is_some());
        let place = self.selected.and_then(|id| preset.place_of(id)).or_else(top_effect).unwrap_or(0);
        self.selected = Some(preset.layers()[place].id());
        place
    }

    pub fn select(&mut self, layer: &Layer) {
        (self.selected, self.reveals) = (Some(layer.id()), true);
    }

    /// Puts `layers` over the selected one, or if they start with a filter, over all. The top effect among them is selected.
    pub fn add(&mut self, preset: &mut Preset, layers: &[Layer]) -> Result<(), scene::PresetError> {
        let place = if layers[0].is_filter() { preset.layers().len() } else { self.place(preset) + 1 };
        preset.insert(place, layers)?;
        self.select(
            &preset.layers()[place + layers.iter().rposition(|layer| layer.kind().effect().is_some()).unwrap_or(0)],
        );
        Ok(())
    }

    /// Shows up to `most_rows` rows, and scrolls to the others.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        preset: &mut Preset,
        textures: &Textures,
        most_rows: f32,
        commands: &mut Vec<Command>,
    ) {
        let (names, shown, mut edit) = (preset.layer_names(), preset.shown(), None);
        let height = ROW_HEIGHT * most_rows;
        ScrollArea::vertical().id_salt("layers").max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let (_, list) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT * names.len() as f32));
            for (row, place) in (0..names.len()).rev().enumerate() {
                let rect =
                    Rect::from_min_size(list.min + vec2(0.0, ROW_HEIGHT * row as f32), vec2(list.width(), ROW_HEIGHT));
                let mut ui = ui.new_child(UiBuilder::new().id_salt(preset.layers()[place].id()).max_rect(rect));
                let row = Row { place, name: &names[place], is_shown: shown.contains(&place), list };
                edit = self.row_ui(&mut ui, preset, &row, textures, commands).map(|edit| (place, edit)).or(edit);
            }
        });
        if let Some((place, edit)) = edit {
            self.apply(preset, place, edit).unwrap_or_else(|error| notices::error(ui.ctx(), error));
            ui.ctx().request_repaint();
        }
    }

    fn apply(&mut self, preset: &mut Preset, place: usize, edit: Edit) -> Result<(), scene::PresetError> {
        match edit {
            Edit::ToggleHidden => preset.layers_mut()[place].is_hidden ^= true,
            Edit::Solo => {
                let (shows_all, stays) = (is_solo(preset, place), stays_with(preset, place));
                preset
                    .layers_mut()
                    .iter_mut()
                    .enumerate()
                    .for_each(|(other, layer)| layer.is_hidden = !shows_all && !stays(other));
            }
            Edit::Duplicate => {
                preset.insert(place + 1, &[preset.layers()[place].clone()])?;
                self.select(&preset.layers()[place + 1]);
            }
            Edit::Delete => {
                let was_selected = self.place(preset) == place;
                preset.remove(place);
                if was_selected {
                    self.select(&preset.layers()[place.saturating_sub(1)]);
                }
            }
            Edit::MoveTo(to) => {
                preset.move_layer(place, to);
                self.select(&preset.layers()[to]);
            }
        }
        Ok(())
    }

    fn row_ui(
        &mut self,
        ui: &mut Ui,
        preset: &mut Preset,
        row: &Row,
        textures: &Textures,
        commands: &mut Vec<Command>,
    ) -> Option<Edit> {
        let (rect, layer) = (ui.max_rect(), &preset.layers()[row.place]);
        let (id, is_selected) = (layer.id(), self.selected == Some(layer.id()));
        // A finger scrolls the list, and moves a layer by its thumbnail.
        let sense = if ui.input(|input| input.any_touches()) { Sense::click() } else { Sense::click_and_drag() };
        let picture = Rect::from_min_size(rect.min + vec2(26.0, 3.0), vec2(40.0, ROW_HEIGHT - 6.0));
        let body = ui.interact(rect, row_id(id), sense);
        body.widget_info(|| {
            WidgetInfo::selected(Role::ListBoxOption, true, is_selected, format!("Layer {}", row.name))
        });
        let response = body.union(ui.interact(picture, row_id(id).with("handle"), Sense::CLICK | Sense::DRAG));
        if response.clicked() || response.drag_started() || body.gained_focus() {
            (self.selected, self.wants_focus) = (Some(id), true);
        }
        if response.double_clicked() {
            (self.renaming, self.wants_focus) = (Some(Renaming::new(id, row.name)), false);
        }
        if is_selected && std::mem::take(&mut self.wants_focus) && self.renaming.is_none() {
            body.request_focus();
        }
        if is_selected && std::mem::take(&mut self.reveals) || body.gained_focus() {
            ui.scroll_to_rect(rect, None);
        }

        let fill = if is_selected {
            ui.visuals().selection.bg_fill
        } else if response.hovered() {
            theme::CONTROL
        } else {
            Color32::TRANSPARENT
        };
        let outline = Stroke::new(1.0, if body.has_focus() { theme::QUIET } else { Color32::TRANSPARENT });
        ui.painter().rect(rect, theme::RADIUS, fill, outline, StrokeKind::Inside);
        let mut faded = ui.new_child(UiBuilder::new().max_rect(rect));
        faded.set_opacity(if row.is_shown { 1.0 } else { 0.35 });
        match textures.thumbnails.get(&id) {
            Some(texture) => paint_thumbnail(&faded, picture, texture, 3),
            None => paint_table(faded.painter(), picture, &layer.palette.table()),
        }

        let mut edit = self.keys(ui, preset, row.place, &body, commands).or(dropped_at(ui, &response, row));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(2.0);
            let is_hidden = preset.layers()[row.place].is_hidden;
            let (icon, verb) = if is_hidden { (Icon::ShutEye, "Show") } else { (Icon::Eye, "Hide") };
            let eye = bare_icon_ui(
                ui,
                icon,
                &format!("{verb} {}", row.name),
                if is_hidden { theme::QUIET } else { theme::TEXT },
            );
            if eye.on_hover_text(format!("{verb}. With Alt, solo.")).clicked() {
                edit = Some(if ui.input(|input| input.modifiers.alt) { Edit::Solo } else { Edit::ToggleHidden });
            }
            ui.add_space(44.0);
            edit = from_right(ui, |ui| self.caption_ui(ui, preset, row, commands)).or(edit);
        });
        edit
    }

    fn caption_ui(&mut self, ui: &mut Ui, preset: &mut Preset, row: &Row, commands: &mut Vec<Command>) -> Option<Edit> {
        let (layer, mut edit) = (&preset.layers()[row.place], None);
        let id = layer.id();
        ui.add_space(2.0);
        if Renaming::is_of(&self.renaming, &id) {
            if let Some(name) = Renaming::ui(&mut self.renaming, ui).filter(|name| name != row.name) {
                preset.layers_mut()[row.place].rename(&name).unwrap_or_else(|error| notices::error(ui.ctx(), error));
            }
            return None;
        }
        menu(&bare_icon_ui(ui, Icon::More, &format!("Options for layer {}", row.name), theme::QUIET), |ui| {
            if ui.button("Rename").clicked() {
                self.renaming = Some(Renaming::new(id, row.name));
            }
            commands.extend(ui.button("Copy").clicked().then_some(Command::CopyLayer(id)));
            let solo = if is_solo(preset, row.place) { "Show all" } else { "Solo" };
            for (words, choice) in [(solo, Edit::Solo), ("Duplicate", Edit::Duplicate), ("Delete", Edit::Delete)] {
                edit = ui.button(words).clicked().then_some(choice).or(edit);
            }
        });
        let remark = match row.place {
            _ if !row.is_shown && !layer.is_hidden => "covered",
            _ if layer.is_filter() => "filter",
            0 => "",
            _ => layer.blend().name(),
        };
        ui.label(RichText::new(remark).small().weak());
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let color = if row.is_shown { theme::TEXT } else { theme::QUIET };
            let dot = Align2::LEFT_CENTER.align_size_within_rect(vec2(3.0, 14.0), ui.max_rect());
            ui.painter().rect_filled(dot, 1.5, theme::layer_color(row.place));
            ui.add_space(8.0);
            ui.add(Label::new(RichText::new(row.name).color(color)).truncate().show_tooltip_when_elided(false));
        });
        edit
    }

    fn keys(
        &mut self,
        ui: &Ui,
        preset: &Preset,
        place: usize,
        row: &Response,
        commands: &mut Vec<Command>,
    ) -> Option<Edit> {
        if !hold_arrows(row, false) {
            return None;
        }
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let neighbour = |modifiers| {
            let up = isize::from(pressed(modifiers, Key::ArrowUp)) - isize::from(pressed(modifiers, Key::ArrowDown));
            place.checked_add_signed(up).filter(|&other| other != place && other < preset.layers().len())
        };
        if ui.input(|input| input.events.contains(&Event::Copy)) {
            commands.push(Command::CopyLayer(preset.layers()[place].id()));
        }
        let edit = neighbour(Modifiers::ALT).map(Edit::MoveTo);
        let edit = edit.or(pressed(Modifiers::COMMAND, Key::D).then_some(Edit::Duplicate));
        let edit = edit
            .or((pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::NONE, Key::Backspace))
                .then_some(Edit::Delete));
        let other = neighbour(Modifiers::NONE).inspect(|&other| self.select(&preset.layers()[other]));
        self.wants_focus |= edit.is_some() || other.is_some();
        edit
    }
}

struct Row<'a> {
    place: usize,
    name: &'a str,
    /// Neither hidden nor covered.
    is_shown: bool,
    /// All the rows together.
    list: Rect,
}

/// Marks where a dragged row would go, and returns the move once it is let go.
fn dropped_at(ui: &Ui, response: &Response, row: &Row) -> Option<Edit> {
    let pointer = ui.ctx().pointer_interact_pos().filter(|_| response.dragged() || response.drag_stopped())?;
    let count = (row.list.height() / ROW_HEIGHT).round();
    let from_top = ((pointer.y - row.list.top()) / ROW_HEIGHT).floor().clamp(0.0, count - 1.0);
    let to = (count - 1.0 - from_top) as usize;
    if response.drag_stopped() {
        // Escape, or a touch that was taken away, ends a drag with no move.
        let is_let_go = ui.input(|input| input.pointer.any_released() && !super::gestures::is_cancelled(&input.events));
        return (is_let_go && to != row.place).then_some(Edit::MoveTo(to));
    }
    ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    ui.scroll_to_rect(Rect::from_center_size(row.list.clamp(pointer), vec2(0.0, ROW_HEIGHT)), None);
    if to != row.place {
        let y = row.list.top() + ROW_HEIGHT * (from_top + f32::from(u8::from(to < row.place)));
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, response.id));
        painter.with_clip_rect(ui.clip_rect().expand(1.0)).hline(
            row.list.x_range(),
            y,
            Stroke::new(2.0, theme::ACCENT),
        );
    }
    None
}
