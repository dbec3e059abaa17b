//! Gradients snapped to the colours of a list, to try and pick.

use egui::{Ui, vec2};
use palette::{Palette, Ramp};

use super::shelf::Shelf;
use crate::ui::widgets::caption_ui;

const COLUMNS: usize = 4;

#[derive(Default)]
pub struct Snap {
    /// The palette that the results are for, and how many of the user's own palettes there were.
    made_for: Option<(Palette, usize)>,
    results: Vec<(String, Palette)>,
}

/// The gradient of the two in the colours of the list, if there is one of each.
pub fn snapped(one: &Palette, other: &Palette) -> Option<Palette> {
    let (mut gradient, colors) = match (&one.ramp, &other.ramp) {
        (Ramp::Stops(_), Ramp::Colors(colors)) => (one.clone(), colors),
        (Ramp::Colors(colors), Ramp::Stops(_)) => (other.clone(), colors),
        _ => return None,
    };
    gradient.snap(colors);
    Some(gradient)
}

impl Snap {
    /// Pairs a gradient with the shelf's lists, and a list with its gradients.
    pub fn ui(&mut self, ui: &mut Ui, shelf: &mut Shelf) {
        let present = Some((shelf.palette.clone(), shelf.own.len()));
        if self.made_for != present {
            let result = |(name, other): (&str, _)| Some((name.into(), snapped(shelf.palette, other)?));
            (self.results, self.made_for) = (shelf.all().filter_map(result).take(2 * COLUMNS).collect(), present);
        }
        let is_list = matches!(shelf.palette.ramp, Ramp::Colors(_));
        caption_ui(ui, if is_list { "Snap a gradient to these colours" } else { "Snap to a list on the shelf" });
        let size = vec2((ui.available_width() + 6.0) / COLUMNS as f32 - 6.0, 20.0);
        for row in self.results.chunks(COLUMNS) {
            ui.horizontal(|ui| {
                for (name, result) in row {
                    shelf
                        .swatch_ui(ui, size, &format!("snapped with {name}"), result, &result.table())
                        .on_hover_text(name);
                }
            });
        }
    }
}
