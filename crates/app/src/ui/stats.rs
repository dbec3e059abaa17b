//! Plots of the frame rate, and of where each frame's time goes.

use std::collections::VecDeque;

use egui::{Color32, Frame, RichText, Ui, vec2};
use egui_plot::{Line, Plot};
use scene::LayerId;

use super::theme;
use super::widgets::{caption_ui, from_right, menu, opener_ui};
use crate::live;

const MOST_SAMPLES: usize = 300;
/// Each point of a plot is the mean of this many frames.
const FRAMES_PER_POINT: usize = 3;

/// Something that takes part of each frame's time.
#[derive(Clone, Copy, PartialEq)]
enum Cost {
    Layer(LayerId),
    /// Blending and colouring.
    Finishing,
    Window,
}

struct Sample {
    /// Seconds since the picture before.
    gap: f64,
    milliseconds: Vec<(Cost, f64)>,
}

impl Sample {
    fn of(&self, cost: Cost) -> f64 {
        self.milliseconds.iter().find(|(known, _)| *known == cost).map_or(0.0, |&(_, milliseconds)| milliseconds)
    }
}

#[derive(Default)]
pub struct Stats {
    samples: VecDeque<Sample>,
    last: Option<f64>,
    /// What the last picture's time went on, each with its name and colour.
    costs: Vec<(Cost, String, Color32)>,
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    if count > 0.0 { sum / count } else { 0.0 }
}

impl Stats {
    /// Notes a picture that arrived at `now`. `window_seconds` is what the window's last frame took.
    pub fn record(&mut self, now: f64, frame: &live::Frame, window_seconds: f64) {
        let (names, is_stack) = (frame.preset.layer_names(), frame.layers.len() > 1);
        let of_layer = |place: usize| {
            let name = if is_stack { format!("{:.12}", names[place]) } else { "effect".into() };
            (Cost::Layer(frame.layers[place].id), name, theme::layer_color(place))
        };
        let finishing = (Cost::Finishing, if is_stack { "blend" } else { "palette" }.into(), theme::MOTION);
        self.costs = frame.preset.shown().into_iter().map(of_layer).collect();
        self.costs.extend([finishing, (Cost::Window, "window".into(), theme::VIOLET)]);
        if let Some(last) = self.last.replace(now).filter(|&last| last < now) {
            let layers = frame.layers.iter().map(|layer| (Cost::Layer(layer.id), layer.time.as_secs_f64()));
            let seconds =
                layers.chain([(Cost::Finishing, frame.finishing_time.as_secs_f64()), (Cost::Window, window_seconds)]);
            let milliseconds = seconds.map(|(cost, seconds)| (cost, seconds * 1e3)).collect();
            self.samples.push_back(Sample { gap: now - last, milliseconds });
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

    fn line(&self, name: &str, color: Color32, point: impl Fn(&[&Sample]) -> f64) -> Line<'static> {
        let samples: Vec<_> = self.samples.iter().collect();
        let points: Vec<_> = (0..)
            .zip(samples.rchunks(FRAMES_PER_POINT))
            .map(|(age, frames)| [-f64::from(age), point(frames)])
            .collect();
        Line::new(name, points).color(color).width(1.3)
    }

    /// With little room, only the figures show.
    pub fn ui(&self, ui: &mut Ui, fps_cap: &mut f64) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let has_plots = ui.available_height() > 90.0;
        let height = (ui.available_height() - 58.0) / 2.0;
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
                menu(&opener_ui(ui, &format!("Cap {fps_cap}")).on_hover_text("The most frames a second"), |ui| {
                    [60.0, 30.0, 20.0, 15.0, 10.0]
                        .into_iter()
                        .for_each(|cap| _ = ui.selectable_value(fps_cap, cap, format!("{cap} fps")));
                });
            });
        });
        if has_plots {
            let rate = self.line("fps", theme::GOOD, |frames| mean(frames.iter().map(|sample| sample.gap)).recip());
            plot_ui(ui, "Frames a second", height * 0.7, *fps_cap * 1.25, vec![rate]);
        }
        self.legend_ui(ui);
        if has_plots {
            let line = |(cost, name, color): &(Cost, String, Color32)| {
                self.line(name, *color, |frames| mean(frames.iter().map(|sample| sample.of(*cost))))
            };
            plot_ui(
                ui,
                "Milliseconds by layer",
                ui.available_height().max(20.0),
                2.0,
                self.costs.iter().map(line).collect(),
            );
        }
    }

    /// Of many layers, the costliest.
    fn legend_ui(&self, ui: &mut Ui) {
        const MOST_SHOWN: usize = 7;
        let mut costs: Vec<_> = self
            .costs
            .iter()
            .map(|(cost, name, color)| (self.recent(|sample| sample.of(*cost)), name, *color))
            .collect();
        while costs.len() > MOST_SHOWN {
            costs.remove((0..costs.len() - 2).min_by(|&a, &b| costs[a].0.total_cmp(&costs[b].0)).unwrap_or(0));
        }
        ui.scope(|ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing) = (14.0, vec2(8.0, 1.0));
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal_wrapped(|ui| {
                caption_ui(ui, "ms");
                for (milliseconds, name, color) in costs {
                    ui.label(RichText::new(format!("{name} {milliseconds:.1}")).small().color(color));
                }
            });
        });
    }
}

fn plot_ui(ui: &mut Ui, name: &str, height: f32, least_top: f64, lines: Vec<Line>) {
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
