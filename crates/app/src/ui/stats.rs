//! Plots of the frame rate, and of where each frame's time goes.

use std::collections::VecDeque;

use egui::{Color32, Frame, RichText, Ui, vec2};
use egui_plot::{Line, Plot};

use super::theme;
use super::widgets::{caption_ui, from_right, menu, opener_ui};
use crate::live::{self, Live};

const MOST_SAMPLES: usize = 300;
/// Each point of a plot is the mean of this many frames.
const FRAMES_PER_POINT: usize = 3;
const STAGES: [(&str, Color32); 3] = [("effect", theme::ACCENT), ("palette", theme::MOTION), ("window", theme::VIOLET)];

#[derive(Clone, Copy)]
struct Sample {
    /// Seconds since the picture before.
    gap: f64,
    /// For each of [`STAGES`].
    milliseconds: [f64; 3],
}

#[derive(Default)]
pub struct Stats {
    samples: VecDeque<Sample>,
    last: Option<f64>,
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    if count > 0.0 { sum / count } else { 0.0 }
}

impl Stats {
    /// Notes a picture that arrived at `now`. `window_seconds` is what the window's last frame took.
    pub fn record(&mut self, now: f64, frame: &live::Frame, window_seconds: f64) {
        if let Some(last) = self.last.replace(now).filter(|&last| last < now) {
            let seconds = [frame.effect_time.as_secs_f64(), frame.palette_time.as_secs_f64(), window_seconds];
            self.samples.push_back(Sample { gap: now - last, milliseconds: seconds.map(|seconds| seconds * 1e3) });
            self.samples.drain(..self.samples.len().saturating_sub(MOST_SAMPLES));
        }
    }

    /// Keeps a pause from counting as one slow frame.
    pub fn interrupt(&mut self) {
        self.last = None;
    }

    fn recent(&self, value: impl Fn(&Sample) -> f64) -> f64 {
        mean(self.samples.iter().rev().take(60).map(value))
    }

    /// The rate of the slowest hundredth of the frames.
    fn one_percent_low(&self) -> f64 {
        let mut gaps: Vec<_> = self.samples.iter().map(|sample| sample.gap).collect();
        gaps.sort_by(|a, b| b.total_cmp(a));
        mean(gaps.iter().copied().take(gaps.len().div_ceil(100))).recip()
    }

    fn line(&self, name: &str, color: Color32, point: impl Fn(&[Sample]) -> f64) -> Line<'static> {
        let samples: Vec<_> = self.samples.iter().copied().collect();
        let points: Vec<_> = (0..)
            .zip(samples.rchunks(FRAMES_PER_POINT))
            .map(|(age, frames)| [-f64::from(age), point(frames)])
            .collect();
        Line::new(name, points).color(color).width(1.3)
    }

    pub fn ui(&self, ui: &mut Ui, live: &mut Live) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let height = ((ui.available_height() - 58.0) / 2.0).max(20.0);
        ui.horizontal(|ui| {
            let fps = if self.samples.is_empty() {
                "–".into()
            } else {
                format!("{:.0}", self.recent(|sample| sample.gap).recip())
            };
            ui.label(RichText::new(fps).size(17.0).color(theme::GOOD));
            let low =
                if self.samples.is_empty() { String::new() } else { format!(", 1% low {:.0}", self.one_percent_low()) };
            ui.weak(format!("fps{low}"));
            from_right(ui, |ui| {
                menu(
                    &opener_ui(ui, &format!("Cap {}", live.fps_cap)).on_hover_text("The most frames a second"),
                    |ui| {
                        [60.0, 30.0, 20.0, 15.0, 10.0]
                            .into_iter()
                            .for_each(|cap| _ = ui.selectable_value(&mut live.fps_cap, cap, format!("{cap} fps")));
                    },
                );
            });
        });
        let rate = self.line("fps", theme::GOOD, |frames| mean(frames.iter().map(|sample| sample.gap)).recip());
        plot_ui(ui, "Frames a second", height, live.fps_cap * 1.25, [rate]);

        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 18.0),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                caption_ui(ui, "ms");
                from_right(ui, |ui| {
                    for (stage, (name, color)) in STAGES.into_iter().enumerate().rev() {
                        ui.label(
                            RichText::new(format!("{name} {:.1}", self.recent(|sample| sample.milliseconds[stage])))
                                .small()
                                .color(color),
                        );
                    }
                });
            },
        );
        let stage = |i: usize| {
            self.line(STAGES[i].0, STAGES[i].1, |frames| mean(frames.iter().map(|sample| sample.milliseconds[i])))
        };
        plot_ui(ui, "Milliseconds by stage", height, 2.0, [0, 1, 2].map(stage));
    }
}

fn plot_ui<const N: usize>(ui: &mut Ui, name: &str, height: f32, least_top: f64, lines: [Line; N]) {
    let plot = Plot::new(name)
        .height(height - 6.0)
        .min_size(vec2(10.0, 10.0))
        .show_axes(false)
        .show_grid(false)
        .show_background(false);
    let plot =
        plot.include_x(0.0).include_x(-((MOST_SAMPLES / FRAMES_PER_POINT) as f64)).include_y(0.0).include_y(least_top);
    let plot = plot.allow_zoom(false).allow_drag(false).allow_scroll(false).allow_boxed_zoom(false).show_x(false);
    Frame::NONE.fill(theme::WELL).corner_radius(theme::RADIUS).inner_margin(3).show(ui, |ui| {
        let plot = plot.set_margin_fraction(vec2(0.0, 0.04)).sense(egui::Sense::hover());
        plot.show(ui, |plot| lines.into_iter().for_each(|line| plot.line(line))).response.accessible_name(name);
    });
}
