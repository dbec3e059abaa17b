//! The code editor.

mod edits;
mod find;
mod header;
mod highlight;
mod names;
mod numbers;
mod page;
mod passes;
mod typing;

use std::ops::Range;

use egui::{Color32, Event, EventFilter, Frame, Label, Panel, RichText, ScrollArea, Sense, Ui};
use scene::Layer;
use scene::code::{CodeError, Language, Pass, STARTER, sections};

use self::edits::matching_brackets;
use self::find::Find;
use self::names::Known;
use self::numbers::Literal;
use self::page::{Look, Page, SHADE, rect_of, select, selection};
use self::typing::{Typing, Wish};
use super::fields::code_id;
use super::widgets::{caption_ui, from_right, padded};
use super::{notices, theme};
use crate::live::LayerFrame;

const FOUND: Color32 = Color32::from_rgb(0x4a, 0x40, 0x1c);
const FOUND_HERE: Color32 = Color32::from_rgb(0x8a, 0x56, 0x14);
const AT_FAULT: Color32 = Color32::from_rgb(0x6e, 0x1c, 0x24);

/// How things stand in the picture.
#[derive(Clone, Copy)]
pub struct Showing<'a> {
    /// How the layer's code did.
    pub state: Option<&'a LayerFrame>,
    pub seconds: f64,
    /// Whether the editor stands over it.
    pub is_overlay: bool,
}

/// What goes with the caret. It is kept, since finding it reads all of the code.
#[derive(Default)]
struct AtCaret {
    /// The caret, and the length of the pass.
    found_for: [usize; 2],
    brackets: Option<[usize; 2]>,
    called: Option<Known>,
}

pub struct Editor {
    pass: Pass,
    page: Page,
    typing: Typing,
    find: Find,
    /// The text box forgets it while something else has the keyboard.
    selected: Range<usize>,
    at_caret: AtCaret,
    wants_focus: bool,
}

impl Default for Editor {
    fn default() -> Self {
        let (page, typing, find, at_caret) = Default::default();
        Self { pass: Pass::Image, page, typing, find, selected: 0..0, at_caret, wants_focus: false }
    }
}

/// A whole shader that is pasted over code that nobody has written takes its place.
fn take_pasted_shader(ui: &Ui, code: &mut String) {
    let is_whole = |event: &mut Event| matches!(event, Event::Paste(text) if Language::of(text).is_some());
    if *code == STARTER
        && ui.memory(|memory| memory.has_focus(code_id()))
        && let Some(Event::Paste(text)) = ui.input_mut(|input| input.events.extract_if(.., is_whole).next())
    {
        *code = text;
        select(ui.ctx(), code, 0..0);
    }
}

impl Editor {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn ui(&mut self, ui: &mut Ui, layer: &mut Layer, showing: Showing) {
        if !layer.kind().takes_code() {
            caption_ui(ui, "Code");
            ui.weak("Code goes over an effect with a palette. Select one of those, or add Blank, whose code can read the layers beneath.");
            return;
        }
        let language = layer.code().map_or(Language::Wgsl, |code| code.language());
        if !showing.is_overlay {
            ui.horizontal(|ui| header::header_ui(ui, layer, language));
        }
        // The layer gets its code only once something is typed.
        let before = layer.code_text().unwrap_or(STARTER);
        let mut code = before.to_owned();
        if self.wants_focus && layer.code_text().is_none() {
            let line_end = STARTER.find(';').unwrap_or(0);
            select(ui.ctx(), STARTER, line_end..line_end);
        }
        take_pasted_shader(ui, &mut code);
        let error = showing.state.and_then(|state| state.code_error.as_ref());
        let fault = error.filter(|(_, about)| about.text() == code).and_then(|(error, _)| error.span.clone());
        let status = Panel::bottom("code status").frame(padded(0, 6)).resizable(false).show_separator_line(false);
        let has_jumped = status.show(ui, |ui| self.status_ui(ui, error.map(|(error, _)| error), showing)).inner;
        let jump = fault.as_ref().map(|fault| fault.start).filter(|_| has_jumped);
        if let Some(at) = jump {
            self.pass = sections(&code)
                .iter()
                .filter(|section| section.range.start <= at)
                .filter_map(|section| section.pass)
                .next_back()
                .unwrap_or(Pass::Image);
        }
        self.pass = passes::section(&code, self.pass).pass.unwrap_or(Pass::Image);
        passes::tabs_ui(ui, &mut code, language, &mut self.pass, fault.as_ref().map(|fault| fault.start));
        if language == Language::Shadertoy && self.pass.is_drawn() && !showing.is_overlay {
            passes::channels_ui(ui, &mut code, self.pass);
        }
        self.pass_ui(ui, &mut code, (language, showing.is_overlay), fault, jump);
        if code != before
            && let Err(error) = layer.set_code(Some(&code))
        {
            notices::error(ui.ctx(), error);
        }
    }

    /// The text of the pass that is shown. `fault` and `jump` are in the whole code.
    fn pass_ui(
        &mut self,
        ui: &mut Ui,
        code: &mut String,
        (language, is_overlay): (Language, bool),
        fault: Option<Range<usize>>,
        jump: Option<usize>,
    ) {
        let (ctx, range) = (&ui.ctx().clone(), passes::section(code, self.pass).range);
        let (mut text, own) = (code[range.clone()].to_owned(), |at: usize| at.saturating_sub(range.start));
        let mut to = jump.map(|at| own(at)..own(at));
        match self.typing.take_keys(ui, &mut text) {
            Some(Wish::Find) => {
                self.selected = selection(ctx, &text);
                self.find.open(ui, &text[self.selected.clone()]);
            }
            Some(Wish::MakeSlider) => match Literal::at(&text, selection(ctx, &text).start, language) {
                Some(literal) => to = Some(literal.to_slider(&mut text, language, |name| code.contains(name))),
                None => notices::news(ctx, "Put the caret on a number to make a slider of it"),
            },
            None => {}
        }
        let has_focus = ui.memory(|memory| memory.has_focus(code_id()));
        if has_focus {
            self.selected = selection(ctx, &text);
        }
        if self.find.is_open {
            to = self.find.ui(ui, &mut text, self.selected.clone()).or(to);
            self.wants_focus |= !self.find.is_open;
            to = to.or((!self.find.is_open).then(|| self.selected.clone()));
        }
        self.wants_focus |= jump.is_some();
        if let Some(to) = &to {
            select(ctx, &text, to.clone());
            self.selected = to.clone();
        }

        let mut marks: Vec<_> = self
            .find
            .matches(&text)
            .map(|found| (found.clone(), if found == self.selected { FOUND_HERE } else { FOUND }))
            .collect();
        marks.extend(
            self.at_caret.brackets.into_iter().flatten().filter(|_| has_focus).map(|at| (at..at + 1, theme::RAISED)),
        );
        marks.extend(
            fault
                .filter(|fault| (range.start..=range.end).contains(&fault.start))
                .map(|fault| (own(fault.start)..own(fault.end), AT_FAULT)),
        );
        let look = Look { language, first_line: 1 + code[..range.start].matches('\n').count(), is_overlay };
        let fill = if is_overlay { Color32::TRANSPARENT } else { theme::WELL };
        Frame::NONE.fill(fill).corner_radius(theme::RADIUS).show(ui, |ui| {
            ScrollArea::vertical().id_salt(self.pass).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
                let output = self.page.ui(ui, &mut text, &look, &marks);
                let (response, caret) =
                    ((*output.response).clone().accessible_name("Code editor"), selection(ctx, &text).end);
                if to.is_some() || self.typing.has_moved {
                    ui.scroll_to_rect(rect_of(&output, caret..caret).expand(20.0), None);
                }
                self.follow_caret([&code[..range.start], &text, &code[range.end..]], caret, language, has_focus);
                if !self.typing.offers.is_empty() {
                    let under = rect_of(&output, self.typing.offered_for.clone()).left_bottom();
                    self.wants_focus |= self.typing.offers_ui(ui, under, &mut text);
                    let filter =
                        EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
                    ui.memory_mut(|memory| memory.set_focus_lock_filter(code_id(), filter));
                }
                if std::mem::take(&mut self.wants_focus) {
                    response.request_focus();
                }
            });
        });
        code.replace_range(range, &text);
    }

    /// `parts` are the code before the pass, the pass, and the rest.
    fn follow_caret(&mut self, parts: [&str; 3], caret: usize, language: Language, has_focus: bool) {
        if self.at_caret.found_for == [caret, parts[1].len()] && !self.typing.has_typed {
            return self.typing.offers.retain(|_| has_focus);
        }
        let (code, in_code) = (parts.concat(), parts[0].len() + caret);
        self.at_caret = AtCaret {
            found_for: [caret, parts[1].len()],
            brackets: matching_brackets(parts[1], caret, language),
            called: names::called(&code, in_code, language),
        };
        let offers = if self.typing.has_typed { names::completions(&code, in_code, language) } else { Vec::new() };
        self.typing.offer(offers, caret - names::word_before(parts[1], caret).len()..caret);
    }

    /// Returns whether an error was clicked.
    fn status_ui(
        &self,
        ui: &mut Ui,
        error: Option<&CodeError>,
        Showing { state, seconds, is_overlay }: Showing,
    ) -> bool {
        let shade = if is_overlay { SHADE } else { Color32::TRANSPARENT };
        let is_clicked = error.is_some_and(|CodeError { message, place, .. }| {
            let place = place.map_or(String::new(), |(line, column)| format!("Line {line}, column {column}: "));
            let words = RichText::new(place + message).color(theme::ERROR).background_color(shade);
            ui.add(Label::new(words).wrap().sense(Sense::click())).clicked()
        });
        let words = match (&self.at_caret.called, state) {
            (Some(known), _) => format!("{}   {}", known.signature, known.meaning),
            (_, Some(LayerFrame { is_compiling: true, .. })) => "Compiling…".into(),
            (_, Some(LayerFrame { runs_code: true, .. })) if is_overlay => "F2 hides the code".into(),
            (_, Some(LayerFrame { runs_code: true, .. })) => "Running".into(),
            _ => "Type, and the picture follows.".into(),
        };
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                ui.label(RichText::new(format!("{seconds:.2} s")).monospace().weak().background_color(shade));
                let words = Label::new(RichText::new(words).small().weak().background_color(shade)).truncate();
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(words));
            });
        });
        is_clicked
    }
}
