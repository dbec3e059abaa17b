//! The palette studio.

mod adjust;
mod bar;
mod chooser;
mod eyedropper;
mod picker;
mod selection;
mod shelf;
mod snap;
mod stop_row;

use egui::Ui;
use palette::files::FORMATS;
use palette::{Color, Cosine, Hue, Palette, Ramp, Space};

use self::adjust::{Adjust, REVERSE, SIMPLIFY, cosine_ui, cycle_setting, cycle_ui, tool_ui};
use self::bar::{Bar, Drag};
pub use self::chooser::Chooser;
pub use self::eyedropper::Shown;
use self::selection::{Selection, is_edit_of};
use self::shelf::Shelf;
use self::snap::Snap;
pub use self::snap::snapped;
use self::stop_row::StopRow;
use super::slider::slider_ui;
use super::widgets::{choice_ui, from_right, menu, menu_item_ui, opener_ui, popover};
use super::{Action, Command, theme};
use crate::work::Entry;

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
    /// The colours that the selection was made among.
    selected_in: Option<Ramp>,
    stop_row: StopRow,
    adjust: Adjust,
    snap: Snap,
    cosine: Cosine,
    new_name: String,
}

/// How the picture uses the palette.
pub struct Usage<'a> {
    pub histogram: Option<&'a [u32; 256]>,
    /// The index that the pointer is on in the picture.
    pub pointed: Option<u8>,
    pub picture: Option<Shown<'a>>,
}

/// What the picture should show for now, with no change to the work.
#[derive(Default)]
pub struct Preview {
    pub palette: Option<Palette>,
    /// An index whose pixels should stand out.
    pub highlight: Option<u8>,
}

impl Studio {
    /// Gives the selected stops a pasted colour.
    pub fn paste(&mut self, palette: &mut Palette, color: Color) {
        self.follow(palette);
        self.selection.recolor(palette, |_| color);
        self.selected_in = Some(palette.ramp.clone());
    }

    /// A selection lasts through edits and undo, but not into another palette.
    fn follow(&mut self, palette: &Palette) {
        if self.selected_in.as_ref().is_some_and(|before| !is_edit_of(before, &palette.ramp)) {
            self.selection = Selection::default();
        }
        self.selection.fit(palette);
    }

    /// `own` is the user's part of the shelf. `title_ui` starts its first row.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        title_ui: impl FnOnce(&mut Ui),
        palette: &mut Palette,
        usage: Usage,
        own: &[Entry],
        commands: &mut Vec<Command>,
    ) -> Preview {
        let is_narrow = ui.available_width() < 430.0;
        if is_narrow {
            let is_tiny = ui.available_width() < 370.0;
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) =
                if is_tiny { (4.0, 3.0) } else { (6.0, 4.0) };
        }
        let header = ui.horizontal(|ui| {
            title_ui(ui);
            self.header_ui(ui, palette, own, commands)
        });
        let tried = header.inner;
        self.follow(palette);
        let height = (ui.available_height() - 2.0 * (theme::ROW + 6.0)).clamp(60.0, 130.0);
        let highlight = Bar { palette, selection: &mut self.selection, drag: &mut self.drag }.ui(
            ui,
            height,
            usage.histogram,
            usage.pointed,
        );
        let mut typed = None;
        ui.horizontal(|ui| {
            typed = self.stop_row.ui(ui, palette, &mut self.selection, usage.picture, commands);
            if ui.available_width() > 190.0 {
                from_right(ui, |ui| {
                    ui.monospace(format!("{:5.2}", palette.cycling.speed));
                    slider_ui(
                        ui,
                        &cycle_setting(),
                        &mut palette.cycling.speed,
                        None,
                        (ui.available_width() - 50.0).min(150.0),
                    );
                    ui.weak("cycle");
                });
            }
        });
        self.selected_in = Some(palette.ramp.clone());
        let mut shelf = Shelf { palette, own, new_name: &mut self.new_name, preview: None };
        ui.horizontal(|ui| shelf.row_ui(ui, commands));
        Preview { palette: typed.or(tried).or(shelf.preview), highlight }
    }

    /// Returns the palette that is being tried.
    fn header_ui(
        &mut self,
        ui: &mut Ui,
        palette: &mut Palette,
        own: &[Entry],
        commands: &mut Vec<Command>,
    ) -> Option<Palette> {
        let (width, mut tried) = (ui.available_width(), None);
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
            popover(&opener_ui(ui, "Adjust"), 320.0, |ui| {
                if width < 370.0 && matches!(palette.ramp, Ramp::Stops(_)) {
                    ui.horizontal_wrapped(|ui| {
                        edit_blend(palette, |blend| {
                            BLENDS.iter().for_each(|&(choice, name)| _ = ui.selectable_value(blend, choice, name));
                        });
                    });
                    ui.separator();
                }
                self.adjust.ui(ui, palette);
                ui.separator();
                let mut shelf = Shelf { palette, own, new_name: &mut self.new_name, preview: None };
                self.snap.ui(ui, &mut shelf);
                tried = shelf.preview;
            });
            if width > 590.0 {
                [SIMPLIFY, REVERSE].into_iter().for_each(|tool| tool_ui(ui, tool, palette));
            }
            if width >= 370.0 && matches!(palette.ramp, Ramp::Stops(_)) {
                edit_blend(palette, |blend| {
                    choice_ui(ui, blend, &BLENDS).on_hover_text("The colour space in which stops blend");
                });
            }
        });
        tried
    }
}

/// Lets a control `choose` among `BLENDS`. Only OKLCH has a use for the way round the hue.
fn edit_blend(palette: &mut Palette, choose: impl FnOnce(&mut (Space, Hue))) {
    let before = (palette.space, if palette.space == Space::Oklch { palette.hue } else { Hue::Shorter });
    let mut blend = before;
    choose(&mut blend);
    if blend != before {
        (palette.space, palette.hue) = blend;
    }
}
