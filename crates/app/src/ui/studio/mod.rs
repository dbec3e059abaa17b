//! The palette studio.

mod adjust;
mod bar;
mod fields;
mod picker;
mod selection;
mod shelf;

use egui::Ui;
use palette::files::FORMATS;
use palette::{Color, Cosine, Hue, Palette, Ramp, Space};

use self::adjust::{Adjust, REVERSE, SIMPLIFY, cosine_ui, cycle_knob, cycle_ui, tool_ui};
use self::bar::{Bar, Drag};
use self::fields::Fields;
use self::selection::Selection;
use self::shelf::Shelf;
use super::slider::slider_ui;
use super::widgets::{caption_ui, choice_ui, from_right, menu, menu_item_ui, opener_ui, popover};
use super::{Action, Command, theme};

const BLENDS: [((Space, Hue), &str); 5] = [
    ((Space::Oklab, Hue::Shorter), "OKLab"),
    ((Space::Oklch, Hue::Shorter), "OKLCH"),
    ((Space::Oklch, Hue::Longer), "OKLCH long"),
    ((Space::Srgb, Hue::Shorter), "sRGB"),
    ((Space::Linear, Hue::Shorter), "Linear light"),
];

#[derive(Default)]
pub struct Studio {
    selection: Selection,
    drag: Option<Drag>,
    fields: Fields,
    adjust: Adjust,
    cosine: Cosine,
    new_name: String,
}

/// What the picture tells the studio.
pub struct Picture<'a> {
    pub histogram: Option<&'a [u32; 256]>,
    pub pointed: Option<u8>,
}

/// What the studio asks of the picture.
#[derive(Default)]
pub struct Wishes {
    pub preview: Option<Palette>,
    pub highlight: Option<u8>,
}

impl Studio {
    /// Gives the selected stops a pasted colour.
    pub fn paste(&mut self, palette: &mut Palette, color: Color) {
        self.selection.fit(palette);
        self.selection.recolor(palette, |_| color);
    }

    /// `own` is the user's part of the shelf.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        palette: &mut Palette,
        picture: Picture,
        own: &[(String, String, Palette)],
        commands: &mut Vec<Command>,
    ) -> Wishes {
        let is_narrow = ui.available_width() < 430.0;
        if is_narrow {
            ui.spacing_mut().button_padding.x = 6.0;
            ui.spacing_mut().item_spacing.x = 4.0;
        }
        ui.horizontal(|ui| self.header_ui(ui, palette, commands));
        self.selection.fit(palette);
        let height = (ui.available_height() - 2.0 * (theme::ROW + 6.0)).clamp(60.0, 130.0);
        let highlight = Bar { palette, selection: &mut self.selection, drag: &mut self.drag }.ui(
            ui,
            height,
            picture.histogram,
            picture.pointed,
        );
        ui.horizontal(|ui| {
            self.fields.ui(ui, palette, &mut self.selection);
            if ui.available_width() > 190.0 {
                from_right(ui, |ui| {
                    ui.monospace(format!("{:5.2}", palette.cycle));
                    slider_ui(ui, &cycle_knob(), &mut palette.cycle, None, (ui.available_width() - 50.0).min(150.0));
                    ui.weak("cycle");
                });
            }
        });
        let mut shelf = Shelf { palette, own, new_name: &mut self.new_name, preview: None };
        ui.horizontal(|ui| shelf.row_ui(ui, commands));
        Wishes { preview: shelf.preview, highlight }
    }

    fn header_ui(&mut self, ui: &mut Ui, palette: &mut Palette, commands: &mut Vec<Command>) {
        let width = ui.available_width();
        if width > 500.0 {
            caption_ui(ui, "Palette");
        }
        from_right(ui, |ui| {
            menu(&opener_ui(ui, "File"), |ui| {
                menu_item_ui(ui, Action::ImportPalette, commands);
                ui.separator();
                for format in FORMATS {
                    let button = egui::Button::new(format!("Save as {}", format.title))
                        .shortcut_text(format!(".{}", format.ending));
                    commands.extend(ui.add(button).clicked().then_some(Command::ExportPalette(format)));
                }
            });
            popover(&opener_ui(ui, "Cosine").on_hover_text("Make a palette from three waves"), 360.0, |ui| {
                cosine_ui(ui, &mut self.cosine, palette)
            });
            popover(&opener_ui(ui, "Cycling"), 300.0, |ui| cycle_ui(ui, palette));
            popover(&opener_ui(ui, "Adjust"), 320.0, |ui| self.adjust.ui(ui, palette));
            if width > 680.0 {
                [SIMPLIFY, REVERSE].into_iter().for_each(|tool| tool_ui(ui, tool, palette));
            }
            if let Ramp::Stops(_) = palette.ramp {
                let before = (palette.space, if palette.space == Space::Oklch { palette.hue } else { Hue::Shorter });
                let mut blend = before;
                choice_ui(ui, &mut blend, &BLENDS).on_hover_text("The colour space in which stops blend");
                if blend != before {
                    (palette.space, palette.hue) = blend;
                }
            }
        });
    }
}
