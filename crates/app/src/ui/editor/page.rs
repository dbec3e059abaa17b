//! The text box: its line numbers, its marks, and the numbers in it that can be dragged.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::{TextEditOutput, TextEditState};
use egui::{
    Align2, Color32, Context, CursorIcon, FontId, Frame, Galley, Id, Margin, Rect, Sense, Shape, TextBuffer, TextEdit,
    Ui, pos2,
};
use scene::code::Language;

use super::highlight::highlight;
use super::numbers::Literal;
use crate::ui::fields::code_id;
use crate::ui::theme;

/// Behind words that stand over the picture.
pub const SHADE: Color32 = Color32::from_black_alpha(205);

fn byte_at(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(at, _)| at)
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

/// In bytes.
pub fn selection(ctx: &Context, text: &str) -> Range<usize> {
    let cursors = TextEditState::load(ctx, code_id()).and_then(|state| state.cursor.char_range());
    cursors.map(|range| range.sorted_cursors()).map_or(0..0, |[start, end]| byte_at(text, start)..byte_at(text, end))
}

pub fn select(ctx: &Context, text: &str, bytes: Range<usize>) {
    let mut state = TextEditState::load(ctx, code_id()).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor_at(text, bytes.start), cursor_at(text, bytes.end))));
    state.store(ctx, code_id());
}

/// Where some bytes are on the screen, as far as their first row goes.
pub fn rect_of(output: &TextEditOutput, span: Range<usize>) -> Rect {
    let cursor = |(at, prefer_next_row)| CCursor { prefer_next_row, ..cursor_at(output.galley.text(), at) };
    let [start, end] =
        [(span.start, true), (span.end, span.is_empty())].map(|at| output.galley.pos_from_cursor(cursor(at)));
    let row_end = || {
        output
            .galley
            .rows
            .iter()
            .find(|row| row.max_y() > start.center().y)
            .map_or(start.right(), |row| row.rect().right())
    };
    start
        .with_max_x(if end.top() > start.top() { row_end() } else { end.right() })
        .translate(output.galley_pos.to_vec2())
}

pub struct Look {
    pub language: Language,
    pub first_line: usize,
    /// Whether it stands over the picture, and so has large letters with a shade behind each row.
    pub is_overlay: bool,
}

#[derive(Default)]
pub struct Page {
    /// The last layout, with the language, size, width and scale that it was for. Long code is slow to lay out.
    laid_out: Option<(Language, [f32; 3], Arc<Galley>)>,
    /// The number that is being dragged as it was, and the length of its text now.
    dragged: Option<(Literal, usize)>,
}

impl Page {
    /// `marks` go behind the text.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        text: &mut String,
        look: &Look,
        marks: &[(Range<usize>, Color32)],
    ) -> TextEditOutput {
        let size = if look.is_overlay { (ui.ctx().content_rect().height() / 50.0).round().max(13.0) } else { 12.5 };
        let digits = (look.first_line + text.matches('\n').count()).max(10).ilog10() + 1;
        let (gutter, behind) = (18.0 + 0.64 * size * digits as f32, ui.painter().add(Shape::Noop));
        let mut layouter = |ui: &Ui, code: &dyn TextBuffer, width: f32| {
            let key = [size, width, ui.pixels_per_point()];
            let kept = self.laid_out.take().filter(|(language, own, galley)| {
                (*language, *own) == (look.language, key) && galley.text() == code.as_str()
            });
            // The cache of glyphs may have been rebuilt, so a kept layout is only asked for again.
            let mut job = kept
                .map_or_else(|| highlight(code.as_str(), look.language, size), |(.., galley)| (*galley.job).clone());
            job.wrap.max_width = width;
            self.laid_out.insert((look.language, key, ui.painter().layout_job(job))).2.clone()
        };
        let frame = Frame::NONE.inner_margin(Margin { left: gutter as i8, ..Margin::same(8) });
        let edit = TextEdit::multiline(text).id(code_id()).code_editor().frame(frame).layouter(&mut layouter);
        let output = edit.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);

        let (mut shapes, in_view) = (Vec::new(), ui.clip_rect().y_range().expand(2.0 * size));
        let lines = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
        for (number, rows) in (look.first_line..).zip(lines) {
            for (wrap, row) in rows
                .iter()
                .map(|row| row.rect().translate(output.galley_pos.to_vec2()))
                .enumerate()
                .filter(|(_, row)| in_view.contains(row.top()))
            {
                if look.is_overlay {
                    shapes.push(Shape::rect_filled(
                        row.with_min_x(row.left() - gutter).with_max_x(row.right() + 6.0),
                        0.0,
                        SHADE,
                    ));
                }
                if wrap == 0 {
                    ui.painter().text(
                        pos2(row.left() - 10.0, row.top()),
                        Align2::RIGHT_TOP,
                        number,
                        FontId::monospace(size),
                        theme::QUIET.gamma_multiply(0.6),
                    );
                }
            }
        }
        let [top, bottom] = [in_view.min, in_view.max]
            .map(|y| byte_at(text, output.galley.cursor_from_pos(egui::vec2(0.0, y - output.galley_pos.y))));
        for (span, color) in marks.iter().filter(|(span, _)| (top..=bottom).contains(&span.start)).take(200) {
            let rect = rect_of(&output, span.clone());
            shapes.push(Shape::rect_filled(rect.with_max_x(rect.right().max(rect.left() + 6.0)), 2.0, *color));
        }
        ui.painter().set(behind, shapes);
        self.drag_number(ui, text, &output, look.language);
        output
    }

    /// With Ctrl or Alt held, so that a plain drag still selects.
    fn drag_number(&mut self, ui: &mut Ui, text: &mut String, output: &TextEditOutput, language: Language) {
        let (id, is_offered) =
            (Id::unique("number in the code"), ui.input(|input| input.modifiers.command || input.modifiers.alt));
        let pointed = ui.ctx().pointer_hover_pos().filter(|_| is_offered && ui.ctx().dragged_id().is_none());
        let pointed = pointed.and_then(|at| {
            Literal::at(text, byte_at(text, output.galley.cursor_from_pos(at - output.galley_pos)), language)
        });
        self.dragged = match ui.ctx().is_being_dragged(id) {
            true => self
                .dragged
                .take()
                .filter(|(literal, length)| text.get(literal.span.start..literal.span.start + length).is_some()),
            false => pointed.map(|literal| (literal.clone(), literal.span.len())),
        };
        let Some((literal, length)) = &mut self.dragged else { return };
        let span = literal.span.start..literal.span.start + *length;
        let response = ui
            .interact(rect_of(output, span.clone()).expand(2.0), id, Sense::DRAG)
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        ui.painter().hline(response.rect.x_range(), response.rect.bottom() - 2.0, (1.5, theme::GOOD));
        if let Some(moved) = response.total_drag_delta().filter(|moved| moved.x != 0.0) {
            // After a minus, another would make `--`.
            let new = literal.dragged(moved.x);
            let new = if new.starts_with('-') && text[..span.start].ends_with('-') { format!(" {new}") } else { new };
            *length = new.len();
            text.replace_range(span, &new);
        }
    }
}
