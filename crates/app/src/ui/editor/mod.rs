//! The code editor.

mod edits;
mod highlight;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{
    Align2, Event, Frame, Grid, Key, Label, Margin, Panel, RichText, ScrollArea, Sense, TextBuffer, TextEdit, Ui, pos2,
};
use scene::Layer;
use scene::code::{CodeError, STARTER};

use self::edits::{Edit, matching_brackets};
use self::highlight::{FONT, highlight};
use super::fields::code_id;
use super::widgets::{caption_ui, from_right, opener_ui, padded, popover};
use super::{notices, theme};
use crate::live::LayerFrame;

#[derive(Default)]
pub struct Editor {
    /// Key presses that wait for the next frame, so that they keep their order.
    deferred: Vec<Event>,
    wants_focus: bool,
}

fn byte_at(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(at, _)| at)
}

fn selection(ctx: &egui::Context, text: &str) -> Option<std::ops::Range<usize>> {
    let [start, end] = TextEditState::load(ctx, code_id())?.cursor.char_range()?.sorted_cursors();
    Some(byte_at(text, start)..byte_at(text, end))
}

fn select(ctx: &egui::Context, text: &str, bytes: std::ops::Range<usize>) {
    let [start, end] =
        [bytes.start, bytes.end].map(|at| CCursor::new(text[..text.floor_char_boundary(at)].chars().count()));
    let mut state = TextEditState::load(ctx, code_id()).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
    state.store(ctx, code_id());
}

fn edit_for(event: &Event) -> Option<Edit> {
    match event {
        Event::Text(text) if text == "}" => Some(Edit::CloseBrace),
        Event::Key { key, pressed: true, modifiers, .. } => match key {
            Key::Enter => Some(Edit::NewLine),
            Key::Tab => Some(if modifiers.shift { Edit::Outdent } else { Edit::Indent }),
            Key::Slash if modifiers.command && !modifiers.alt => Some(Edit::ToggleComment),
            _ => None,
        },
        _ => None,
    }
}

impl Editor {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// `state` is how the layer's code did in the last picture.
    pub fn ui(&mut self, ui: &mut Ui, layer: &mut Layer, state: Option<&LayerFrame>) {
        if !layer.kind().takes_code() {
            caption_ui(ui, "Code");
            ui.weak("Code goes over an effect with a palette. Select one of those in the list of layers.");
            return;
        }
        let error = state.and_then(|state| state.code_error.as_ref()).map(|(error, about)| (error, about.text()));
        ui.horizontal(|ui| {
            caption_ui(ui, "Code");
            from_right(ui, |ui| {
                popover(&opener_ui(ui, "Reference"), 380.0, reference_ui);
                if layer.code_text().is_some()
                    && ui.button("Remove").on_hover_text("Go back to the bare effect").clicked()
                {
                    _ = layer.set_code(None);
                }
            });
        });
        // The layer gets its code only once something is typed.
        let before = layer.code_text().unwrap_or(STARTER);
        let mut text = before.to_owned();
        if self.wants_focus && layer.code_text().is_none() {
            let line_end = STARTER.find(';').unwrap_or(0);
            select(ui.ctx(), STARTER, line_end..line_end);
        }
        let span = error.filter(|&(_, about)| about == before).and_then(|(error, _)| error.span.clone());
        let mut has_jumped = false;
        Panel::bottom("code status").frame(padded(0, 6)).resizable(false).show_separator_line(false).show(ui, |ui| {
            if status_ui(ui, error.map(|(error, _)| error), state) {
                has_jumped = true;
                span.clone().into_iter().for_each(|span| select(ui.ctx(), &text, span.start..span.start));
                self.focus();
            }
        });
        let has_moved = self.take_keys(ui, &mut text) || has_jumped;
        Frame::NONE.fill(theme::WELL).corner_radius(theme::RADIUS).show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .show(ui, |ui| self.text_ui(ui, &mut text, span, has_moved));
        });
        if text != before
            && let Err(error) = layer.set_code(Some(&text))
        {
            notices::error(ui.ctx(), error);
        }
    }

    /// Makes the edits that the text box would get wrong. Returns whether there were any.
    fn take_keys(&mut self, ui: &Ui, text: &mut String) -> bool {
        if !ui.memory(|memory| memory.has_focus(code_id())) {
            self.deferred.clear();
            return false;
        }
        let is_typing = |event: &Event| {
            matches!(event, Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Key { pressed: true, .. })
        };
        let mut typed = std::mem::take(&mut self.deferred);
        ui.input_mut(|input| typed.extend(input.events.extract_if(.., |event| is_typing(event))));
        let ours = typed.iter().take_while(|event| edit_for(event).is_some()).count();
        for edit in typed.drain(..ours).filter_map(|event| edit_for(&event)) {
            let selected = edit.apply(text, selection(ui.ctx(), text).unwrap_or(0..0));
            select(ui.ctx(), text, selected);
        }
        // The text box handles its events later, so any of ours that follow them must wait.
        self.deferred =
            typed.split_off(typed.iter().position(|event| edit_for(event).is_some()).unwrap_or(typed.len()));
        ui.input_mut(|input| input.events.extend(typed));
        if !self.deferred.is_empty() {
            ui.ctx().request_repaint();
        }
        ours > 0
    }

    fn text_ui(&mut self, ui: &mut Ui, text: &mut String, error: Option<std::ops::Range<usize>>, has_moved: bool) {
        let gutter = 18 + 8 * (text.lines().count().max(10).ilog10() as i8 + 1);
        let caret = selection(ui.ctx(), text).filter(|_| ui.memory(|memory| memory.has_focus(code_id())));
        let brackets = caret.and_then(|caret| matching_brackets(text, caret.end));
        let mut layouter = |ui: &Ui, code: &dyn TextBuffer, width: f32| {
            let mut job = highlight(code.as_str(), error.as_ref(), brackets);
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        let frame = Frame::NONE.inner_margin(Margin { left: gutter, ..Margin::same(8) });
        let edit = TextEdit::multiline(text).id(code_id()).code_editor().frame(frame).layouter(&mut layouter);
        let output = edit.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        let response = (*output.response).clone().accessible_name("Code editor");
        if std::mem::take(&mut self.wants_focus) {
            response.request_focus();
        }
        if let Some(cursor) = output.state.cursor.char_range().filter(|_| has_moved) {
            ui.scroll_to_rect(
                output.galley.pos_from_cursor(cursor.primary).translate(output.galley_pos.to_vec2()).expand(20.0),
                None,
            );
        }
        let lines = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
        for (number, row) in (1..).zip(lines.map(|rows| &rows[0])) {
            let at = pos2(output.galley_pos.x - 10.0, output.galley_pos.y + row.pos.y);
            if ui.clip_rect().y_range().expand(20.0).contains(at.y) {
                ui.painter().text(at, Align2::RIGHT_TOP, number, FONT, theme::QUIET.gamma_multiply(0.6));
            }
        }
    }
}

/// Returns whether an error was clicked.
fn status_ui(ui: &mut Ui, error: Option<&CodeError>, state: Option<&LayerFrame>) -> bool {
    let Some(CodeError { message, place, .. }) = error else {
        let words = match state {
            Some(LayerFrame { is_compiling: true, .. }) => "Compiling…",
            Some(LayerFrame { runs_code: true, .. }) => "Running",
            _ => "Type, and the picture follows.",
        };
        ui.label(RichText::new(words).small().weak());
        return false;
    };
    let place = place.map_or(String::new(), |(line, column)| format!("Line {line}, column {column}: "));
    ui.add(Label::new(RichText::new(place + message).color(theme::ERROR)).wrap().sense(Sense::click())).clicked()
}

fn reference_ui(ui: &mut Ui) {
    ui.label("pixel(p) returns a place on the palette, from 0 to 1. p is (0, 0) in the middle, with y up, and the picture is 1 high.");
    Grid::new("scope").min_row_height(18.0).spacing([14.0, 2.0]).show(ui, |ui| {
        for (name, meaning) in shader::SCOPE {
            ui.label(RichText::new(name).monospace().color(theme::ACCENT));
            ui.weak(meaning);
            ui.end_row();
        }
    });
    ui.label("This makes a slider:");
    ui.label(highlight("override zoom = 2.0; // 0.5..8", None, None));
}
