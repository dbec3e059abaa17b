//! The music's button under the picture, and what opens from it.

use effects::USUAL_TEMPO;
use egui::{Button, Label, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use scene::TEMPOS;

use super::fields::Number;
use super::icons::Icon;
use super::motion::Pulse;
use super::slider::{setting, slider_ui};
use super::widgets::{bare_icon_ui, caption_ui, from_right, icon_button_ui, popover, send};
use super::{Action, Command, theme};
use crate::music::{Deck, Sound};
use crate::platform::{self, Device, audio};

/// The tempo of a run of taps.
#[derive(Default)]
pub struct Taps(Vec<f64>);

impl Taps {
    /// Returns the tempo from the third tap on.
    pub fn add(&mut self, time: f64) -> Option<f64> {
        /// In seconds. After a longer gap, a new run begins.
        const LONGEST_GAP: f64 = 2.0;
        const MOST_COUNTED: usize = 16;
        let is_over = self.0.last().is_some_and(|last| time - last > LONGEST_GAP);
        self.0.drain(..if is_over { self.0.len() } else { self.0.len().saturating_sub(MOST_COUNTED) });
        self.0.push(time);
        let tempo = 60.0 * (self.0.len() - 1) as f64 / (time - self.0[0]);
        Some(tempo.round()).filter(|tempo| self.0.len() >= 3 && TEMPOS.contains(tempo))
    }
}

/// `room` is how wide the button may be. `tempo` is the preset's.
pub fn music_ui(
    ui: &mut Ui,
    room: f32,
    deck: &mut Deck,
    tempo: &mut Option<f64>,
    pulse: Pulse,
    commands: &mut Vec<Command>,
) {
    let button = button_ui(ui, room, deck, deck.clocked_tempo().or(*tempo).or(deck.found_tempo()), pulse);
    let inputs = deck.inputs(button.clicked()).to_vec();
    popover(&button, 280.0, |ui| {
        tune_ui(ui, deck, commands);
        ui.separator();
        listening_ui(ui, deck, inputs, commands);
        ui.separator();
        match deck.clocked_tempo() {
            Some(tempo) => _ = ui.weak(format!("A MIDI clock gives the tempo, {tempo:.1}")),
            None => tempo_ui(ui, tempo, deck.found_tempo(), commands),
        }
        let button = Button::new(Action::MoveToMusic.title()).min_size(vec2(ui.available_width(), 0.0));
        send(ui.add(button), Action::MoveToMusic, commands);
    });
}

fn button_ui(ui: &mut Ui, room: f32, deck: &Deck, tempo: Option<f64>, pulse: Pulse) -> Response {
    const MARK: f32 = 32.0;
    let (words, color) = match deck.sound() {
        Some(Sound::Live(..)) => ("Listening", theme::ERROR),
        _ if deck.is_waiting() => ("One moment…", theme::QUIET),
        Some(_) if audio::waits_for_click() => ("Click to hear", theme::ACCENT),
        Some(Sound::Tune(loaded)) => (&*loaded.name, theme::TEXT),
        None => ("Music", theme::TEXT),
    };
    let text = |text: String, color, width: f32| {
        let mut job = egui::text::LayoutJob::simple_singleline(text, egui::FontId::proportional(13.0), color);
        job.wrap = egui::text::TextWrapping::truncate_at_width(width);
        (width >= 36.0).then(|| ui.painter().layout_job(job))
    };
    let tempo = tempo.filter(|_| room > 190.0).and_then(|tempo| text(format!("{tempo:.0} bpm"), theme::QUIET, 60.0));
    let words = text(words.into(), color, (room - MARK - 10.0 - if tempo.is_some() { 62.0 } else { 0.0 }).min(130.0));
    let texts: Vec<_> = words.into_iter().chain(tempo).collect();
    let width = MARK + texts.iter().map(|text| text.size().x + 9.0).sum::<f32>();

    let (rect, response) = ui.allocate_exact_size(vec2(width, theme::ROW), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, if deck.is_listening() { "Music, listening" } else { "Music" })
    });
    let style = ui.style().interact(&response);
    let stroke = if deck.is_listening() { egui::Stroke::new(1.0, color) } else { style.bg_stroke };
    ui.painter().rect(rect, theme::RADIUS, style.weak_bg_fill, stroke, egui::StrokeKind::Inside);
    let mark = rect.left_center() + vec2(MARK / 2.0, 0.0);
    if deck.sound().is_some() {
        for (level, aside) in pulse.signals.levels[1..4].iter().zip([-7.0, -2.0, 3.0]) {
            let bar = Rect::from_min_max(mark + vec2(aside, 5.0 - 12.0 * level), mark + vec2(aside + 4.0, 7.0));
            ui.painter().rect_filled(bar, 1.0, if deck.is_listening() { color } else { theme::MOTION });
        }
    } else {
        Icon::Note.paint(ui.painter(), mark, color);
    }
    texts.into_iter().fold(rect.left() + MARK - 1.0, |left, text| {
        let size = text.size();
        ui.painter().galley(pos2(left, (rect.center().y - size.y / 2.0).round()), text, color);
        left + size.x + 9.0
    });
    response.on_hover_text("A tune or live sound for the picture to move to, and the tempo")
}

fn tune_ui(ui: &mut Ui, deck: &mut Deck, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        caption_ui(ui, "Tune");
        from_right(ui, |ui| {
            let name = deck.tune().map(|loaded| loaded.name.clone());
            if name.is_some() {
                send(bare_icon_ui(ui, Icon::Close, "Remove the tune", theme::QUIET), Action::StopMusic, commands);
            }
            send(ui.button("Open…").accessible_name(Action::OpenTune.title()), Action::OpenTune, commands);
            ui.add(Label::new(name.map_or(RichText::new("Drop one anywhere").weak(), RichText::new)).truncate());
        });
    });
    if deck.tune().is_some() {
        ui.horizontal(|ui| {
            let (icon, name) = if deck.volume.is_muted { (Icon::Muted, "Unmute") } else { (Icon::Speaker, "Mute") };
            send(icon_button_ui(ui, icon, name), Action::ToggleMute, commands);
            slider_ui(
                ui,
                &setting("Volume", [0.0, 1.0], 1.0, "", ""),
                &mut deck.volume.level,
                None,
                ui.available_width(),
            );
        });
    }
}

fn listening_ui(ui: &mut Ui, deck: &Deck, inputs: Vec<String>, commands: &mut Vec<Command>) {
    caption_ui(ui, "Or listen to").on_hover_text("What is heard moves the picture, and is never stored");
    let computer = if platform::IS_DESKTOP { "What this computer plays" } else { "Another tab, or the screen" };
    let usual = [(Device::Computer, computer.into()), (Device::Microphone, "The microphone".into())];
    // A lone one is the microphone.
    let named = inputs.iter().filter(|_| inputs.len() > 1).map(|name| (Device::Named(name.clone()), name.clone()));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (device, title) in usual.into_iter().chain(named) {
            let is_heard = matches!(deck.sound(), Some(Sound::Live(heard, _)) if *heard == device);
            let button =
                Button::new(&*title).selected(is_heard).right_text(if is_heard { "Stop" } else { "" }).truncate();
            if ui.add(button.min_size(vec2(ui.available_width(), 0.0))).accessible_name(&title).clicked() {
                commands.push(if is_heard { Command::Do(Action::StopMusic) } else { Command::Listen(device) });
            }
        }
    });
}

fn tempo_ui(ui: &mut Ui, tempo: &mut Option<f64>, found: Option<f64>, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 7.0);
        caption_ui(ui, "Tempo");
        let shown = (tempo.or(found).unwrap_or(USUAL_TEMPO) * 10.0).round() / 10.0;
        let mut typed = shown;
        Number::new("Tempo value", TEMPOS, 1, "").speed(0.1).ui(ui, &mut typed).on_hover_text("In beats a minute");
        send(ui.button("Tap"), Action::TapTempo, commands);
        for (title, name, factor) in [("÷2", "Halve the tempo", 0.5), ("×2", "Double the tempo", 2.0)] {
            if ui
                .add_enabled(TEMPOS.contains(&(shown * factor)), Button::new(title))
                .accessible_name(name)
                .on_hover_text(name)
                .clicked()
            {
                typed = shown * factor;
            }
        }
        if typed != shown {
            *tempo = Some(typed);
        }
        let tip = found.map_or("Leave it to the music".into(), |found| format!("Back to the music's own, {found:.1}"));
        if tempo.is_some() && bare_icon_ui(ui, Icon::Reset, "Reset tempo", theme::QUIET).on_hover_text(tip).clicked() {
            *tempo = None;
        }
    });
}
