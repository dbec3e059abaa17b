//! What a layer is made from: its text and font, or its picture.

mod font_picker;

use egui::{ScrollArea, TextEdit, Ui, vec2};
use scene::Layer;

pub use self::font_picker::{FontPicker, provide_fonts};
use super::fields::title_id;
use super::icons::Icon;
use super::slider::label_ui;
use super::widgets::{bare_icon_ui, opener_ui, popover, reveal, warning_ui};
use super::{Action, Command, notices, theme};
use crate::fonts;

pub fn source_ui(ui: &mut Ui, layer: &mut Layer, picker: &mut FontPicker, commands: &mut Vec<Command>) {
    if layer.kind().text().is_some() && layer.artwork().is_none() {
        text_ui(ui, layer);
        if !layer.text().is_empty() {
            ui.horizontal(|ui| font_ui(ui, layer, picker, commands));
        }
    }
    if layer.kind().takes_artwork() {
        ui.horizontal(|ui| artwork_ui(ui, layer, commands));
    }
}

fn text_ui(ui: &mut Ui, layer: &mut Layer) {
    const TALLEST: f32 = 190.0;
    let (mut text, hint) = (layer.text().to_owned(), layer.kind().text().map_or("", |text| text.help));
    // Its height must not depend on the room that is left, since below the fold there is none.
    let area = ScrollArea::vertical().id_salt("text").max_height(TALLEST).min_scrolled_height(TALLEST);
    let edit =
        TextEdit::multiline(&mut text).id(title_id()).hint_text(hint).desired_rows(1).desired_width(f32::INFINITY);
    let response = area.show(ui, |ui| ui.add(edit.margin(vec2(8.0, 5.0))).accessible_name("Text")).inner;
    reveal(&response);
    if response.changed() {
        let result = layer.set("text", &text).map_err(Into::into).and_then(|()| fonts::refresh(layer));
        result.unwrap_or_else(|error| notices::error(ui.ctx(), error));
    }
    layer.text_warning().into_iter().for_each(|warning| warning_ui(ui, warning));
    ui.add_space(4.0);
}

fn font_ui(ui: &mut Ui, layer: &mut Layer, picker: &mut FontPicker, commands: &mut Vec<Command>) {
    let present = layer.font().map_or("", |font| &font.family).to_owned();
    label_ui(ui, "Font").on_hover_text("The preset keeps the outlines of these letters, and no more of the font");
    let opener = opener_ui(ui, &format!("{:.22}", font_picker::shown_name(&present))).accessible_name("Choose a font");
    reveal(&opener);
    popover(&opener, 290.0, |ui| {
        if let Some(name) = picker.ui(ui, &present, layer.text(), commands) {
            fonts::set(layer, &name).unwrap_or_else(|error| notices::error(ui.ctx(), error));
        }
    });
}

pub fn artwork_ui(ui: &mut Ui, layer: &mut Layer, commands: &mut Vec<Command>) {
    label_ui(ui, "Picture").on_hover_text("A PNG, JPEG, WebP, GIF, BMP or SVG. You can drop or paste one too.");
    let words = if layer.artwork().is_some() { "Replace" } else { "Choose" };
    let button = ui.button(words).accessible_name(Action::ChoosePicture.title());
    reveal(&button);
    commands.extend(button.clicked().then_some(Command::Do(Action::ChoosePicture)));
    if layer.artwork().is_some() && bare_icon_ui(ui, Icon::Close, "Remove the picture", theme::QUIET).clicked() {
        layer.set_artwork(None);
    }
}
