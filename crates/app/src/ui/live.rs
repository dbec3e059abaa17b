//! The Live panel: the output, how presets change, MIDI and OSC.

use egui::{Align2, Context, Label, RichText, ScrollArea, Ui, Window};
use scene::Preset;

use super::fields::{is_entered, line};
use super::icons::Icon;
use super::learn::Learner;
use super::slider::{self, setting};
use super::widgets::{bare_icon_ui, caption_ui, choice_ui, from_right, menu, opener_ui, send, tabs_ui};
use super::{Action, Command, theme};
use crate::platform;
use crate::remote::{Remote, Target};
use crate::show::{Button, Cue, LONGEST_FADE, Show, Transition};

/// What the panel shows and edits.
pub struct Booth<'a> {
    pub preset: &'a Preset,
    pub show: &'a Show,
    pub has_output: bool,
    /// Their names, and which one the output is on. An empty name is a window.
    pub monitors: &'a [String],
    pub monitor: &'a mut String,
    pub transition: &'a mut Transition,
    pub remote: &'a mut Remote,
}

pub struct LivePanel {
    pub is_open: bool,
    address: String,
}

impl Default for LivePanel {
    fn default() -> Self {
        Self { is_open: false, address: "9000".into() }
    }
}

impl LivePanel {
    /// It opens in the top right corner of `picture`, and so leaves the sliders and the gallery in reach.
    pub fn ui(&mut self, ctx: &Context, picture: egui::Rect, mut booth: Booth, commands: &mut Vec<Command>) {
        let corner = egui::pos2(picture.right().max(310.0) - 10.0, 55.0);
        let window = Window::new("Live").title_bar(false).resizable(false).pivot(Align2::RIGHT_TOP).default_pos(corner);
        window.show(ctx, |ui| {
            ui.set_width(270.0);
            ui.horizontal(|ui| {
                ui.heading("Live");
                self.is_open =
                    !from_right(ui, |ui| bare_icon_ui(ui, Icon::Close, "Close live", theme::QUIET).clicked());
            });
            let room = ctx.content_rect().height() - 125.0;
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                output_ui(ui, &mut booth, commands);
                ui.separator();
                switching_ui(ui, &mut booth, commands);
                ui.separator();
                midi_ui(ui, booth.remote);
                if platform::IS_DESKTOP {
                    self.osc_ui(ui, booth.remote, commands);
                }
                booth
                    .remote
                    .latest
                    .iter()
                    .for_each(|latest| _ = ui.add(Label::new(RichText::new(latest).small().weak()).wrap()));
            });
        });
    }

    fn osc_ui(&mut self, ui: &mut Ui, remote: &Remote, commands: &mut Vec<Command>) {
        ui.separator();
        ui.horizontal(|ui| {
            let mut is_on = remote.port().is_some();
            let is_switched = ui.checkbox(&mut is_on, "OSC").changed();
            let is_entered = match remote.port().and_then(|port| port.address()) {
                Some(address) => {
                    ui.weak(format!("on {address}"));
                    false
                }
                None => from_right(ui, |ui| {
                    let field =
                        ui.add(line(&mut self.address, "Port").desired_width(130.0)).accessible_name("OSC port");
                    let tip = "For this computer alone. With 0.0.0.0:9000, anyone on its network can send.";
                    is_entered(&field.on_hover_text(tip))
                }),
            };
            if is_switched || is_entered {
                commands.push(Command::SetPort((is_on || is_entered).then(|| self.address.clone())));
            }
        });
    }
}

fn buttons_ui(ui: &mut Ui, booth: &Booth, buttons: [(Button, &str, &str); 2], commands: &mut Vec<Command>) {
    let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
    ui.horizontal(|ui| {
        for (button, title, tip) in buttons {
            let is_on = button == Button::Hold && booth.show.is_held || button == Button::Black && booth.show.is_black;
            let response =
                ui.add_sized([width, theme::ROW], egui::Button::new(title).selected(is_on)).on_hover_text(tip);
            commands.extend(response.clicked().then_some(Command::Press(button)));
            Learner { remote: booth.remote, preset: booth.preset }.offer(&response, Target::Button(button), commands);
        }
    });
}

fn output_ui(ui: &mut Ui, booth: &mut Booth, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        let button = egui::Button::new(if booth.has_output { "Close the output" } else { "Open the output" });
        send(ui.add(button.selected(booth.has_output)), Action::ToggleOutput, commands);
        if !booth.monitors.is_empty() {
            let monitors = booth.monitors.iter().map(|name| (&**name, &name[..name.floor_char_boundary(16)]));
            let (choices, mut chosen): (Vec<_>, _) =
                (monitors.chain([("", "In a window")]).collect(), &**booth.monitor);
            from_right(ui, |ui| choice_ui(ui, &mut chosen, &choices).accessible_name("Monitor"));
            *booth.monitor = chosen.to_owned();
        }
    });
    let buttons = [
        (Button::Hold, "Hold", "The output keeps its preset while you prepare the next   H"),
        (Button::Black, "Black", "Blacks the output out   B"),
    ];
    ui.add_enabled_ui(booth.has_output, |ui| buttons_ui(ui, booth, buttons, commands));
}

fn switching_ui(ui: &mut Ui, booth: &mut Booth, commands: &mut Vec<Command>) {
    caption_ui(ui, "The next preset comes");
    tabs_ui(
        ui,
        &mut booth.transition.cue,
        &[(Cue::Now, "At once"), (Cue::Beat, "On the beat"), (Cue::Bar, "On the bar")],
    );
    let fade = setting("Fade", [0.0, LONGEST_FADE], Transition::default().fade, "s", "0 is a cut");
    slider::row_ui(ui, &fade, &mut booth.transition.fade);
    let buttons = [
        (Button::Previous, "Previous", "In the gallery   Page Up"),
        (Button::Next, "Next", "In the gallery   Page Down"),
    ];
    buttons_ui(ui, booth, buttons, commands);
}

fn midi_ui(ui: &mut Ui, remote: &mut Remote) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut remote.mappings.is_on, "MIDI");
        if remote.mappings.count() > 0 {
            from_right(ui, |ui| {
                menu(&opener_ui(ui, &format!("{} learnt", remote.mappings.count())), |ui| {
                    if ui.button("Forget them all").clicked() {
                        remote.mappings.clear();
                    }
                })
            });
        }
    });
    remote.devices.iter().for_each(|name| _ = ui.add(Label::new(name).truncate()));
    if remote.mappings.is_on && remote.devices.is_empty() {
        ui.label("No device yet. Plug one in.");
    }
    ui.weak("Right-click a slider, a preset or a button here, and choose Learn.");
}
