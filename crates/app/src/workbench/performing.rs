//! Playing to an audience: the output, switching presets, and hands from outside.

use anyhow::{Context as _, Result};
use effects::Size;
use egui::Context;

use super::{KEY_PAUSE, Workbench};
use crate::remote::{Order, Port, is_called, osc_address};
use crate::show::{Button, Transition};
use crate::ui::gallery::Open;
use crate::ui::live::Booth;
use crate::ui::{Command, notices};
use crate::work::{Entry, Home, Section};

/// The picture alone, in another window.
#[derive(Default)]
pub struct Output {
    pub is_open: bool,
    /// In pixels, as it was last painted.
    pub painted_size: Option<Size>,
    /// The names of the monitors, and the one that is chosen. An empty name is a window.
    pub monitors: Vec<String>,
    pub monitor: String,
}

impl Output {
    pub fn toggle(&mut self) {
        (self.is_open, self.painted_size) = (!self.is_open, None);
    }

    /// While it is open, once it has been painted.
    pub fn size(&self) -> Option<Size> {
        self.painted_size.filter(|_| self.is_open)
    }
}

impl Workbench {
    pub(super) fn is_performing(&self) -> bool {
        self.output.is_open || self.panels.is_full_screen
    }

    /// Goes to a time in the tune, unless the audience has that with another preset.
    pub(super) fn seek_tune(&mut self, seconds: f64) {
        if self.show.has_begun() {
            self.deck.seek(seconds);
        }
    }

    /// Lets the work come before the audience, if its time has come.
    pub(super) fn cue_work(&mut self, ctx: &Context) {
        self.show.is_held &= self.output.is_open;
        self.show.is_black &= self.is_performing();
        let transition = if self.is_performing() { self.preferences.transition } else { Transition::CUT };
        if self.show.cue(ctx.time(), &mut self.live, &mut self.deck, transition) {
            self.recall_tune();
        }
    }

    /// Those that the gallery lists.
    fn choices(&mut self) -> Vec<Entry> {
        let listed = self.panels.gallery.listed(&mut self.library).into_iter();
        listed.filter(|entry| entry.section != Section::Trash && entry.preset().is_some()).collect()
    }

    fn is_open(&self, entry: &Entry) -> bool {
        Open { saved: &self.work.origin().saved, draft_key: self.work.keeper().key_on_screen() }.is(entry)
    }

    pub(super) fn pick_number(&mut self, ctx: &Context, place: usize) -> Result<()> {
        let entry = self.choices().into_iter().nth(place);
        let entry = entry.filter(|entry| entry.section != Section::Drafts || !self.is_open(entry));
        entry.map_or(Ok(()), |entry| self.run(ctx, Command::Pick(entry)))
    }

    pub(super) fn press(&mut self, ctx: &Context, button: Button) -> Result<()> {
        match button {
            Button::Previous | Button::Next => {
                let choices = self.choices();
                let own = choices.iter().position(|entry| self.work.origin().home == Home::Gallery(entry.key.clone()));
                let (count, present) =
                    (choices.len().max(1), own.or(choices.iter().position(|entry| self.is_open(entry))));
                let step = if button == Button::Next { 1 } else { count - 1 };
                self.pick_number(ctx, present.map_or(0, |place| (place + step) % count))?;
            }
            Button::Black => self.show.is_black ^= true,
            Button::Hold if self.output.is_open => {
                self.show.is_held ^= true;
                if self.show.is_held && self.show.has_begun() {
                    self.show.make_way(&mut self.live);
                }
            }
            Button::Hold => {}
        }
        Ok(())
    }

    pub(super) fn set_port(&mut self, typed: Option<&str>) -> Result<()> {
        let open = |typed| Port::open(osc_address(typed).context("OSC")?);
        self.remote.set_port(typed.map(open).transpose()?);
        Ok(())
    }

    /// Takes in what knobs, pads and messages have done. A run of them is one step of the history.
    pub(super) fn steer(&mut self, ctx: &Context) {
        // Merely asking for them keeps the list up to date.
        let mine = self.remote.is_on().then(|| self.library.entries(Section::Mine));
        // What was already under way at an undo is no new edit.
        let goes_on_after_undo = ctx.time() < self.last.turn_time + KEY_PAUSE && self.work.can_redo();
        let (timeline, before) = (&mut self.panels.timeline, self.work.shared());
        let (preset, was_learning) = (&mut self.work.document.preset, self.remote.learning().is_some());
        timeline.follow(preset, &self.live);
        timeline.keyer.is_turning = false;
        let orders = self.remote.steer(preset, &mut timeline.keyer, ctx.time(), !self.live.is_running());
        if timeline.keyer.is_turning || *preset != *before {
            self.last.turn_time = ctx.time();
            ctx.request_repaint();
        }
        timeline.keyer.is_turning = ctx.time() < self.last.turn_time + KEY_PAUSE;
        timeline.end_frame(ctx, preset, &mut self.commands);
        if goes_on_after_undo {
            self.work.amend();
        }
        (self.deck.clock, self.preferences.midi) = (self.remote.clock(), self.remote.mappings.clone());
        if self.remote.is_waiting() || was_learning != self.remote.learning().is_some() {
            ctx.request_repaint_after_secs(0.05);
        }
        for order in orders {
            match order {
                Order::Press(button) => self.commands.push(Command::Press(button)),
                Order::Report(error) => notices::error(ctx, error),
                Order::Pick(name) => {
                    let built_in = self.library.entries(Section::BuiltIn);
                    let mut all = mine.iter().chain([&built_in]).flat_map(|list| list.iter());
                    let by_key = all.clone().find(|entry| entry.key == name);
                    match by_key.or_else(|| all.find(|entry| is_called(&entry.name, &name))) {
                        Some(entry) => self.commands.push(Command::Pick(entry.clone())),
                        None => self.remote.latest = Some(format!("The gallery has no \"{name:.60}\"")),
                    }
                }
            }
        }
    }

    pub(super) fn live_panel_ui(&mut self, ctx: &Context) {
        if !self.panels.live.is_open || self.panels.is_full_screen {
            return;
        }
        let Self { work, show, output, preferences, remote, panels, commands, .. } = self;
        let (mut monitor, transition) = (output.monitor.clone(), &mut preferences.transition);
        let (has_output, monitors, preset) = (output.is_open, &output.monitors, work.preset());
        let booth = Booth { preset, show, has_output, monitors, monitor: &mut monitor, transition, remote };
        panels.live.ui(ctx, panels.picture_area, booth, commands);
        if monitor != output.monitor {
            preferences.monitor = Some(monitor);
        }
    }
}
