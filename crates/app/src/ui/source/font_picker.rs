//! A list of the fonts, each with the user's own words as its sample.

use std::collections::HashMap;
use std::sync::Arc;

use effects::{Animation, Effect, Material, Size};
use egui::epaint::text::{FallbackRequest, FontInsert};
use egui::{
    Align2, Color32, ColorImage, Context, FontData, FontId, Pos2, Rect, Role, ScrollArea, Sense, TextureHandle,
    TextureOptions, Ui, WidgetInfo, pos2, vec2,
};

use crate::fonts;
use crate::ui::fields::line;
use crate::ui::widgets::reveal;
use crate::ui::{Action, Command, theme};
use crate::worker::{Wake, Worker};

const ROW_HEIGHT: f32 = 44.0;
/// A sample's pixels, of which two go to a point.
const SAMPLE: [usize; 2] = [520, 56];
const MOST_KEPT: usize = 200;

/// A font's name, and the words.
type Sample = (String, String);

pub struct FontPicker {
    search: String,
    samples: HashMap<Sample, TextureHandle>,
    worker: Worker<Sample, (Sample, ColorImage)>,
}

pub fn shown_name(name: &str) -> &str {
    if name.is_empty() { "Inter (built in)" } else { name }
}

/// Lets the window's own fields show the letters that its font lacks.
pub fn provide_fonts(ctx: &Context) {
    ctx.add_font_provider(Arc::new(|request: &FallbackRequest| {
        let face = fonts::having(request.cluster.chars().next().filter(|c| c.is_alphanumeric() || *c > '\u{2fff}')?)?;
        let name = format!("{}-{}", (*face.file).as_ref().len(), face.index);
        Some(FontInsert::new(&name, FontData::from_blob(face.file, face.index), Vec::new()))
    }));
}

/// White on clear, from the left.
fn draw_sample((name, words): &Sample) -> ColorImage {
    let mut title = Animation::new(Effect::TITLE, Size::clamped(SAMPLE[0], SAMPLE[1]), 1);
    title.set_material(Material {
        text: words.clone(),
        font: fonts::lettering(words, name).filter(|font| font.check().is_ok()).map(Arc::new),
        artwork: None,
    });
    _ = (title.set("text_size", 1.0), title.set("shading", 0.0));
    let field = title.field();
    let margin = field.rows().filter_map(|row| row.iter().position(|&index| index > 0)).min().unwrap_or(0);
    let levels = field.rows().flat_map(|row| row[margin..].iter().chain(&row[..margin]));
    ColorImage::new(SAMPLE, levels.map(|&level| Color32::from_white_alpha(level)).collect())
}

impl FontPicker {
    pub fn new(wake: Wake) -> Self {
        let worker = Worker::start(wake, async |sample| {
            let image = draw_sample(&sample);
            (sample, image)
        });
        Self { search: String::new(), samples: HashMap::new(), worker }
    }

    /// Returns the name of the font that was picked.
    pub fn ui(&mut self, ui: &mut Ui, present: &str, text: &str, commands: &mut Vec<Command>) -> Option<String> {
        if let Some((sample, image)) = self.worker.receive() {
            if self.samples.len() > MOST_KEPT {
                self.samples.clear();
            }
            self.samples.insert(sample, ui.ctx().load_texture("font sample", image, TextureOptions::LINEAR));
        }
        ui.add(line(&mut self.search, "Search").desired_width(f32::INFINITY)).accessible_name("Search for a font");
        let (search, words) =
            (self.search.to_lowercase(), format!("{:.18}", text.trim().lines().next().unwrap_or_default()));
        let is_found =
            |name: &String| search.split_whitespace().all(|word| shown_name(name).to_lowercase().contains(word));
        let found: Vec<_> = [String::new()].into_iter().chain(fonts::names()).filter(is_found).collect();
        let (height, mut picked) =
            ((ui.ctx().content_rect().height() / 2.0 - 120.0).clamp(2.5 * ROW_HEIGHT, 7.5 * ROW_HEIGHT), None);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = ScrollArea::vertical().auto_shrink([false, true]).max_height(height).min_scrolled_height(height);
            list.show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
                for name in &found[rows] {
                    if ui.push_id(name, |ui| self.row_ui(ui, (name.clone(), words.clone()), name == present)).inner {
                        picked = Some(name.clone());
                    }
                }
            });
        });
        if ui.button(Action::OpenFont.title()).clicked() {
            commands.push(Command::Do(Action::OpenFont));
            ui.close();
        }
        picked
    }

    /// Returns whether it was clicked.
    fn row_ui(&mut self, ui: &mut Ui, sample: Sample, is_present: bool) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        let name = shown_name(&sample.0);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_present, format!("Font {name}")));
        reveal(&response);
        if is_present || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, theme::RADIUS, if is_present { theme::RAISED } else { theme::CONTROL });
        }
        ui.painter().text(rect.min + vec2(8.0, 3.0), Align2::LEFT_TOP, name, FontId::proportional(11.0), theme::QUIET);
        let place = Rect::from_min_size(rect.min + vec2(8.0, 15.0), vec2(SAMPLE[0] as f32, SAMPLE[1] as f32) / 2.0);
        match self.samples.get(&sample) {
            Some(texture) => {
                _ = ui.painter().image(texture.id(), place, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), theme::TEXT)
            }
            None if !self.worker.is_busy() => self.worker.send(sample),
            None => {}
        }
        response.clicked()
    }
}
