//! A plain file chooser, for desktops that have none of their own.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Frame, ScrollArea, Ui};

use super::dialogs::modal;
use super::fields::{is_entered, line};
use super::theme::{self, ROW};
use super::widgets::{from_right, primary};
use crate::platform::Answer;

pub struct PathPrompt {
    title: &'static str,
    /// The ending that a saved file gets. There is none when opening.
    ending: Option<&'static str>,
    typed: String,
    /// A folder and the names in it, with those of folders ending in a separator.
    listing: Option<(PathBuf, Vec<String>)>,
    is_new: bool,
}

/// The path with `ending` added, unless it has it.
pub fn with_ending(path: PathBuf, ending: &str) -> PathBuf {
    if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)) {
        path
    } else {
        path.with_added_extension(ending)
    }
}

impl PathPrompt {
    pub fn new(title: &'static str, start: &Path, ending: Option<&'static str>) -> Self {
        Self { title, ending, typed: start.display().to_string(), listing: None, is_new: true }
    }

    fn path(&self) -> PathBuf {
        let typed = Path::new(self.typed.trim());
        let expanded =
            typed.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(typed.into(), |(rest, home)| home.join(rest));
        std::path::absolute(&expanded).unwrap_or(expanded)
    }

    /// Returns the answer once there is one.
    pub fn ui(&mut self, ctx: &Context) -> Option<Answer<PathBuf>> {
        let dialog = modal(ctx, self.title, 480.0, |ui| {
            let mut edit = line(&mut self.typed, "").desired_width(f32::INFINITY).show(ui);
            let response = (*edit.response).clone().accessible_name("File path");
            if std::mem::take(&mut self.is_new) {
                // The name starts selected, so that typing replaces it.
                let name_start = self.typed.rfind(MAIN_SEPARATOR).map_or(0, |at| self.typed[..=at].chars().count());
                edit.state.cursor.set_char_range(Some(CCursorRange::two(
                    CCursor::new(name_start),
                    CCursor::new(self.typed.chars().count()),
                )));
                edit.state.store(ctx, response.id);
                response.request_focus();
            }
            let is_entered = is_entered(&response);
            let is_double_clicked = self.folder_ui(ui);
            ui.horizontal(|ui| from_right(ui, |ui| self.buttons_ui(ui, is_entered || is_double_clicked))).inner
        });
        if dialog.should_close() { Some(Answer::Cancelled) } else { dialog.inner }
    }

    fn buttons_ui(&self, ui: &mut Ui, is_entered: bool) -> Option<Answer<PathBuf>> {
        let is_possible = !self.path().is_dir();
        let path = self.ending.into_iter().fold(self.path(), with_ending);
        let replaces = is_possible && self.ending.is_some() && !export::existing_outputs(&path).is_empty();
        let verb = match self.ending {
            None => "Open file",
            Some(_) if replaces => "Replace",
            Some(_) => "Save file",
        };
        // Replacing takes a click on the word itself.
        let is_chosen = ui.add_enabled(is_possible, primary(verb)).clicked() || is_entered && is_possible && !replaces;
        let is_cancelled = ui.button("Cancel").clicked();
        if replaces {
            ui.colored_label(theme::ACCENT, "That file exists.");
        }
        is_chosen.then_some(Answer::Chosen(path)).or(is_cancelled.then_some(Answer::Cancelled))
    }

    /// Lists the typed path's folder. Returns whether a file in it was double-clicked.
    fn folder_ui(&mut self, ui: &mut Ui) -> bool {
        let path = self.path();
        let (folder, name) =
            if path.is_dir() { (&*path, None) } else { (path.parent().unwrap_or(&path), path.file_name()) };
        self.listing.take_if(|(listed, _)| listed != folder);
        let (_, names) = self.listing.get_or_insert_with(|| (folder.into(), list(folder)));
        let mut is_chosen = false;
        Frame::NONE.fill(theme::WELL).corner_radius(theme::RADIUS).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let height = (ui.ctx().content_rect().height() - 200.0).clamp(52.0, 208.0);
            ScrollArea::vertical().auto_shrink(false).max_height(height).min_scrolled_height(height).show_rows(
                ui,
                ROW,
                names.len(),
                |ui, rows| {
                    for entry in &names[rows] {
                        let row =
                            ui.add(Button::selectable(name.is_some_and(|name| name == &**entry), entry).truncate());
                        let is_folder = entry.ends_with(MAIN_SEPARATOR);
                        if row.clicked() {
                            let target = if entry.starts_with("..") {
                                folder.parent().unwrap_or(folder).join("")
                            } else {
                                folder.join(entry)
                            };
                            let kept = name.filter(|_| is_folder && self.ending.is_some());
                            self.typed = kept.map_or(target.clone(), |name| target.join(name)).display().to_string();
                        }
                        is_chosen |= row.double_clicked() && !is_folder;
                    }
                },
            );
        });
        is_chosen
    }
}

fn list(folder: &Path) -> Vec<String> {
    let named = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        Some(if entry.path().is_dir() { format!("{name}{MAIN_SEPARATOR}") } else { name })
    };
    let mut names: Vec<_> = folder.read_dir().into_iter().flatten().flatten().filter_map(named).collect();
    names.sort_by_cached_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    names.insert(0, format!("..{MAIN_SEPARATOR}"));
    names
}
