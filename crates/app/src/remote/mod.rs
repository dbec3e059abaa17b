//! Hands from outside: MIDI controllers, and OSC.

mod inbox;
mod mapping;
mod midi;
mod osc;
mod port;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail, ensure};
use effects::Param;
use scene::{Layer, Preset};

use self::inbox::Inbox;
use self::mapping::taken_over;
pub use self::mapping::{Mappings, Target};
pub use self::midi::{Control, Parser as MidiParser};
pub use self::osc::wishes as osc_wishes;
pub use self::port::{Port, osc_address};
use crate::fonts;
use crate::music::Clock;
use crate::show::Button;
use crate::worker::Wake;

/// In seconds. Starting a preset is real work, so a flood of them is thinned to the latest.
const LEAST_PICK_GAP: f64 = 0.25;
/// In seconds, time enough to open one.
const OPENING: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Text(String),
}

/// An OSC message. Its path is what follows `/demolab/`.
#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    path: String,
    value: Value,
}

/// What the remote cannot do by itself.
pub enum Order {
    /// A name in the gallery, and never a file's.
    Pick(String),
    Press(Button),
    Report(anyhow::Error),
}

/// What sets a slider.
pub trait Hand {
    fn value(&self, layer: &Layer, param: &Param) -> f64;
    fn set(&mut self, layer: &mut Layer, param: &Param, value: f64) -> Result<()>;
}

/// Where a knob is, and where exactly it has put its slider, which may have coarser steps.
#[derive(Clone, Copy)]
struct Position {
    knob: f64,
    value: Option<f64>,
}

pub struct Remote {
    pub mappings: Mappings,
    /// What the next knob or pad is for.
    learning: Option<Target>,
    pub devices: Vec<String>,
    /// The last message, and what was wrong with it.
    pub latest: Option<String>,
    inbox: Arc<Inbox>,
    midi: Option<Arc<()>>,
    port: Option<Port>,
    positions: HashMap<Control, Position>,
    wishes: VecDeque<Wish>,
    pick: Option<Order>,
    picked_at: f64,
}

impl Remote {
    pub fn new(mappings: Mappings, wake: Wake) -> Self {
        let (learning, devices, latest, midi, port, positions, wishes, pick) = Default::default();
        let (inbox, picked_at) = (Inbox::new(wake).into(), f64::NEG_INFINITY);
        Self { mappings, learning, devices, latest, inbox, midi, port, positions, wishes, pick, picked_at }
    }

    pub fn port(&self) -> Option<&Port> {
        self.port.as_ref()
    }

    pub fn set_port(&mut self, port: Option<Port>) {
        self.port = port.inspect(|port| port.deliver_to(self.inbox.clone()));
    }

    pub fn is_on(&self) -> bool {
        self.mappings.is_on || self.port.is_some()
    }

    pub fn learning(&self) -> Option<&Target> {
        self.learning.as_ref()
    }

    pub fn learn(&mut self, target: Option<Target>) {
        self.mappings.is_on |= target.is_some();
        self.learning = target;
    }

    /// While one is running.
    pub fn clock(&self) -> Option<Arc<Clock>> {
        self.inbox.clock.tempo().map(|_| self.inbox.clock.clone())
    }

    /// Moves the preset's sliders as it has been told since the last call, and returns the rest. If the caller `is_idle`,
    /// the next message wakes it.
    pub fn steer(&mut self, preset: &mut Preset, hand: &mut impl Hand, now: f64, is_idle: bool) -> Vec<Order> {
        if !self.mappings.is_on {
            (self.midi, self.learning, self.devices) = Default::default();
        } else if self.midi.is_none() {
            self.midi = Some(self.inbox.clone().open_midi());
        }
        self.inbox.is_idle.store(is_idle, Relaxed);
        let (mail, mut orders) = (self.inbox.take(), Vec::new());
        if let Some(devices) = mail.devices.filter(|_| self.mappings.is_on) {
            // A knob may have been turned while it was unplugged.
            (self.devices, self.positions) = (devices, HashMap::new());
        }
        if let Some(trouble) = mail.trouble {
            self.mappings.is_on = false;
            orders.push(Order::Report(trouble));
        }
        for (control, place) in mail.moves {
            let outcome = self.follow_control(control, place, preset, hand);
            self.note(control, outcome, &mut orders);
        }
        self.wishes.extend(mail.wishes);
        self.wishes.drain(..self.wishes.len().saturating_sub(inbox::MOST_WAITING));
        // What follows the choice of a preset is meant for that one.
        while let Some(wish) = self
            .wishes
            .pop_front_if(|wish| wish.path == "preset" || self.pick.is_none() && now - self.picked_at > OPENING)
        {
            let outcome = grant(&wish, preset, hand);
            self.note(format_args!("/demolab/{:.60}", wish.path), outcome, &mut orders);
        }
        orders.extend(self.pick.take_if(|_| now - self.picked_at >= LEAST_PICK_GAP).inspect(|_| self.picked_at = now));
        orders
    }

    /// Whether it has put something off, and so needs another call soon.
    pub fn is_waiting(&self) -> bool {
        self.pick.is_some() || !self.wishes.is_empty()
    }

    fn note(&mut self, sender: impl std::fmt::Display, outcome: Result<Option<Order>>, orders: &mut Vec<Order>) {
        self.latest = Some(outcome.as_ref().map_or_else(|error| format!("{sender}: {error}"), |_| sender.to_string()));
        match outcome {
            Ok(Some(pick @ Order::Pick(_))) => self.pick = Some(pick),
            Ok(Some(order)) if orders.len() < 4 => orders.push(order),
            _ => {}
        }
    }

    fn follow_control(
        &mut self,
        control: Control,
        knob: f64,
        preset: &mut Preset,
        hand: &mut impl Hand,
    ) -> Result<Option<Order>> {
        let before = self.positions.insert(control, Position { knob, value: None });
        let suits = |target: &mut Target| control.has_position() || !matches!(target, Target::Slider { .. });
        if let Some(target) = self.learning.take_if(suits) {
            self.mappings.link(control, target, preset);
            return Ok(None);
        }
        let is_struck = knob >= 0.5 && (!control.has_position() || before.is_none_or(|before| before.knob < 0.5));
        let slider = match self.mappings.target_of(control, preset) {
            Some(Target::Preset(name)) => return Ok(is_struck.then(|| Order::Pick(name.clone()))),
            Some(&Target::Button(button)) => return Ok(is_struck.then_some(Order::Press(button))),
            Some(slider) => slider.find_in(preset),
            None => bail!("nothing here has learnt it"),
        };
        // The first message only tells where the knob is.
        let Some(((place, param), before)) = slider.zip(before) else { return Ok(None) };
        let (layer, span) = (&mut preset.layers_mut()[place], param.max - param.min);
        let shown = hand.value(layer, &param);
        let exact = before.value.filter(|&value| param.tidy(value) == shown).unwrap_or(shown);
        let value = param.min + span * taken_over(((exact - param.min) / span).clamp(0.0, 1.0), [before.knob, knob]);
        self.positions.insert(control, Position { knob, value: Some(value) });
        hand.set(layer, &param, param.tidy(value)).map(|()| None)
    }
}

fn grant(Wish { path, value }: &Wish, preset: &mut Preset, hand: &mut impl Hand) -> Result<Option<Order>> {
    if path == "preset" {
        let Value::Text(name) = value else { bail!("it takes a preset's name") };
        return Ok(Some(Order::Pick(name.clone())));
    }
    let (place, name) = preset.locate(path)?;
    let layer = &mut preset.layers_mut()[place];
    let number = |value: &Value| match value {
        Value::Number(number) => Some(*number),
        Value::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
    };
    match (layer.param(name).cloned().zip(number(value)), value) {
        (Some((param, number)), _) => hand.set(
            layer,
            &param,
            if param.is_whole { param.tidy(number) } else { number.clamp(param.min, param.max) },
        )?,
        (None, Value::Number(number)) => layer.set(name, &number.to_string())?,
        (None, Value::Text(text)) => {
            ensure!(!text.contains(|c: char| c.is_control() && c != '\n'), "the text has control characters");
            layer.set(name, text)?
        }
    }
    fonts::refresh(layer).map(|()| None)
}

/// Whether `wanted` is this name, apart from letter case and punctuation.
pub fn is_called(name: &str, wanted: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    name == wanted || !letters(name).is_empty() && letters(name) == letters(wanted)
}
