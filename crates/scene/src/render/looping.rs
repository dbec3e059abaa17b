//! How the end of a clip is made to meet its beginning.

use std::sync::Arc;

use effects::{Cpu, Music, Seam, Size, seconds, ticks};

use super::ear::{Ear, Lap};
use super::source::Source;
use crate::code::NoCode;
use crate::motion::USUAL_RELEASE;
use crate::{Layer, Preset};

/// In seconds. A fade is otherwise half the loop: a shorter one would hurry slow pictures along.
const LONGEST_FADE: f64 = 4.0;

/// A layer cannot loop in the time that was asked for.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{layer} can loop only in whole passes, and one takes {seconds} seconds")]
pub struct WrongLength {
    pub layer: String,
    pub seconds: f64,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// The time of the first frame.
    pub start: f64,
    /// The time in the music at which it starts.
    at: f64,
    /// In seconds.
    length: f64,
    /// The tick from which rates are bent to come round.
    pub(super) closes_at: u64,
    /// The places of the layers that cannot repeat, and so fade into their own beginning.
    pub(super) fading: Vec<usize>,
    /// The places of those that come or go within it. They play as they would with no loop.
    pub(super) passing: Vec<usize>,
}

impl Loop {
    /// A loop of `length` seconds that starts at `at`, or as soon after as its layers can.
    pub fn new(
        preset: &Preset,
        music: Option<Arc<dyn Music>>,
        size: Size,
        at: f64,
        length: f64,
    ) -> Result<Self, WrongLength> {
        let mut plan = Self { start: at, at, length, closes_at: ticks(at), fading: Vec::new(), passing: Vec::new() };
        let (mut settling, ear) =
            (0.0_f64, Ear { music, tempo: preset.tempo, length: preset.length, lap: Some(plan.music_lap()) });
        for place in preset.shown() {
            let layer = &preset.layers()[place];
            let shown = layer.span.ticks();
            if shown.start > ticks(at) || shown.end < ticks(at) + plan.lap() {
                plan.passing.push(place);
                continue;
            }
            // What was heard before the loop must have died away.
            let following = layer
                .params()
                .filter_map(|param| layer.knob(param).motion.filter(|motion| motion.shape.signal().is_some()));
            let of_code = layer.code_does(|code| code.listens).then_some(USUAL_RELEASE);
            let echo = 4.0 * following.map(|motion| motion.release).chain(of_code).fold(0.0, f64::max);
            match seam(layer, size, ear.clone(), plan.lap()) {
                Seam::NeedsLength(seconds) => {
                    let layer = preset.layer_names().swap_remove(place);
                    return Err(WrongLength { layer, seconds: ((seconds * 10.0).round() / 10.0).max(0.1) });
                }
                // Nothing is known of what code does with time, so it fades.
                Seam::RepeatsAfter(seconds) if !layer.code_does(|code| code.keeps_time) => {
                    settling = settling.max(seconds + echo);
                }
                _ => plan.fading.push(place),
            }
        }
        let lead_in = if plan.fading.is_empty() { 0.0 } else { plan.fade() };
        plan.start = at.max(lead_in);
        plan.closes_at = ticks(plan.start - lead_in);
        plan.start += seconds(ticks(settling).saturating_sub(ticks(lead_in)).next_multiple_of(plan.lap()));
        Ok(plan)
    }

    /// Its length in ticks.
    pub(super) fn lap(&self) -> u64 {
        ticks(self.length).max(1)
    }

    /// How many ticks later it starts than was asked.
    pub(super) fn lag(&self) -> u64 {
        ticks(self.start) - ticks(self.at)
    }

    pub(super) fn music_lap(&self) -> Lap {
        Lap { first: ticks(self.at), start: ticks(self.start), length: self.lap() }
    }

    fn fade(&self) -> f64 {
        (self.length / 2.0).min(LONGEST_FADE)
    }

    /// How far the fade into the beginning has got, `time` seconds after the first frame.
    pub fn faded(&self, time: f64) -> f64 {
        (1.0 - (self.length - time) / self.fade()).max(0.0)
    }
}

fn seam(layer: &Layer, size: Size, ear: Ear, lap: u64) -> Seam {
    let source = layer.kind().effect().map(|effect| Source::new(effect, layer, size, Cpu::default(), ear, NoCode));
    source.map_or(Seam::RepeatsAfter(0.0), |mut source| source.close_loop(lap))
}
