//! The fields that numbers and names are typed in. Each hands over its value when it loses the keyboard,
//! however that happens, and Escape throws the value away.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::text::CCursorRange;
use egui::{Context, DragValue, Id, Key, Response, TextEdit, Ui, vec2};

use super::notices;

/// The code and the title are part of the work as they are typed, and are undone with the rest of it.
pub fn code_id() -> Id {
    Id::unique("code")
}

pub fn title_id() -> Id {
    Id::unique("effect text")
}

/// Whether what has the keyboard holds text of its own, which is not yet part of the work.
pub fn is_typing_aside(ctx: &Context) -> bool {
    ctx.text_edit_focused() && !ctx.memory(|memory| memory.has_focus(code_id()) || memory.has_focus(title_id()))
}

/// Has the field that is being typed in hand over its value in this frame. Call it before the panels.
pub fn commit(ctx: &Context) {
    if is_typing_aside(ctx) {
        ctx.memory_mut(|memory| memory.stop_text_input());
    }
}

/// One line of text input, as tall as a button.
pub fn line<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text).hint_text(hint.to_owned()).margin(vec2(8.0, 5.0)).char_limit(1000)
}

/// Shows it with all of its text selected when it gets the keyboard, so that typing replaces that.
pub fn replacing_ui(ui: &mut Ui, edit: TextEdit) -> Response {
    let mut output = edit.show(ui);
    if output.response.gained_focus() {
        output.state.cursor.set_char_range(Some(CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), output.response.id);
    }
    (*output.response).clone()
}

/// Whether what was typed in it is to be used now.
pub fn is_committed(response: &Response) -> bool {
    response.lost_focus() && !response.ctx.input(|input| input.key_pressed(Key::Escape))
}

/// Whether it was left by Enter, and not in any other way.
pub fn is_entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// A name being changed in place.
pub struct Renaming<T> {
    subject: T,
    name: String,
    is_new: bool,
}

impl<T: PartialEq> Renaming<T> {
    pub fn new(subject: T, name: &str) -> Self {
        Self { subject, name: name.into(), is_new: true }
    }

    pub fn is_of(renaming: &Option<Self>, subject: &T) -> bool {
        renaming.as_ref().is_some_and(|renaming| renaming.subject == *subject)
    }

    /// Returns the new name once it is given.
    pub fn ui(renaming: &mut Option<Self>, ui: &mut Ui) -> Option<String> {
        let (Self { name, is_new, .. }, id) = (renaming.as_mut()?, Id::unique("new name"));
        if std::mem::take(is_new) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let edit = line(name, "Name").id(id).char_limit(scene::MAX_NAME_LENGTH).margin(vec2(4.0, 2.0));
        let response = replacing_ui(ui, edit.desired_width(f32::INFINITY)).accessible_name("New name");
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        renaming.take_if(|_| !has_focus).filter(|_| is_committed(&response)).map(|ended| ended.name.trim().into())
    }
}

/// The number in `text`, which may have a decimal comma, and `unit` or part of it behind.
fn parse(text: &str, unit: &str) -> Option<f64> {
    let (text, unit) = (text.trim().to_lowercase().replace(',', ".").replace('−', "-"), unit.trim().replace('×', "x"));
    let (number, typed_unit) = text.split_at(text.rfind(|c: char| c.is_ascii_digit() || c == '.')? + 1);
    let typed_unit = typed_unit.trim().replace('×', "x");
    let is_unit = unit.starts_with(&typed_unit) || !unit.is_empty() && typed_unit.starts_with(&unit);
    number.parse().ok().filter(|number: &f64| is_unit && number.is_finite())
}

/// A number to drag or type. Merely visiting it neither rounds nor clamps it.
pub struct Number<'a, N> {
    pub name: &'a str,
    pub range: RangeInclusive<N>,
    pub decimals: usize,
    /// It may be typed after the number.
    pub unit: &'a str,
    pub shows_unit: bool,
    /// How much one point of dragging changes it.
    pub speed: f64,
}

impl<'a, N: Numeric> Number<'a, N> {
    pub fn new(name: &'a str, range: RangeInclusive<N>, decimals: usize, unit: &'a str) -> Self {
        let speed = (range.end().to_f64() - range.start().to_f64()) / 300.0;
        Self { name, range, decimals, unit, shows_unit: true, speed }
    }

    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    pub fn ui(self, ui: &mut Ui, value: &mut N) -> Response {
        let Self { name, range, decimals, unit, shows_unit, speed } = self;
        let (shown, ctx) = (format!("{:.decimals$}", value.to_f64()), ui.ctx().clone());
        let read = move |text: &str| {
            let number = parse(text, unit);
            if number.is_none() && !text.trim().is_empty() {
                notices::news(&ctx, format!("\"{text:.40}\" is not a number, so nothing changed"));
            }
            number
                .filter(|_| text != shown)
                .map(|number| if decimals == 0 && N::INTEGRAL { number.round() } else { number })
        };
        let field = DragValue::new(value).range(range).clamp_existing_to_range(false).update_while_editing(false);
        // A finger that swipes over it means to scroll.
        let field =
            field.speed(if ui.input(|input| input.any_touches()) { 1e-12 } else { speed }).max_decimals(decimals);
        let field = field.custom_formatter(move |number, _| format!("{number:.decimals$}")).custom_parser(read);
        let response = ui.add(field.suffix(if shows_unit { unit } else { "" })).accessible_name(name);
        super::widgets::reveal(&response);
        response
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_number_may_have_its_unit_but_no_other() {
        for (text, unit, expected) in [
            ("50%", "%", Some(50.0)),
            (" 2,5 S", " s", Some(2.5)),
            ("2sec", " s", Some(2.0)),
            ("3x", "×", Some(3.0)),
            ("-1e-1 heights", "heights/s", Some(-0.1)),
            ("7", " fps", Some(7.0)),
            ("200 ms", " s", None),
            ("5 apples", "", None),
            ("nan", "", None),
            ("1e999", "", None),
        ] {
            assert_eq!(parse(text, unit), expected, "{text}");
        }
    }
}
