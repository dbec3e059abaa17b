//! Messages over the picture. News fades by itself, and an error stays until it is dismissed.
//!
//! They live in egui's memory, so that any panel or background task can post one.

use std::fmt::Display;

use egui::{Align2, Area, Context, Frame, Id, Label, Order, Rect, Stroke, vec2};

use super::icons::Icon;
use super::widgets::bare_icon_ui;
use super::{Command, theme};

const MOST_SHOWN: usize = 4;

#[derive(Clone)]
struct Notice {
    text: String,
    is_error: bool,
    /// Its button's words, and what that does.
    offer: Option<(&'static str, Command)>,
    shown_since: Option<f64>,
}

fn edit<R>(ctx: &Context, change: impl FnOnce(&mut Vec<Notice>) -> R) -> R {
    ctx.data_mut(|data| change(data.get_temp_mut_or_default(Id::NULL)))
}

fn post(ctx: &Context, text: impl Display, is_error: bool, offer: Option<(&'static str, Command)>) {
    let text = format!("{text:#}");
    edit(ctx, |notices| {
        notices.retain(|notice| notice.text != text || notice.offer.is_some() && !is_error);
        notices.push(Notice { text, is_error, offer, shown_since: None });
        notices.drain(..notices.len().saturating_sub(MOST_SHOWN));
    });
    ctx.request_repaint();
}

pub fn news(ctx: &Context, text: impl Display) {
    post(ctx, text, false, None);
}

/// Says that a file is written. A page cannot know that, since the browser may still refuse the download.
pub fn written(ctx: &Context, verb: &str, path: &std::path::Path) {
    let name = path.display();
    news(
        ctx,
        if crate::platform::IS_DESKTOP {
            format!("{verb} {name}")
        } else {
            format!("Handed {name} to the browser to download")
        },
    );
}

pub fn offer(ctx: &Context, text: impl Display, words: &'static str, command: Command) {
    post(ctx, text, false, Some((words, command)));
}

pub fn error_with_remedy(ctx: &Context, text: impl Display, remedy: &'static str, command: Command) {
    post(ctx, text, true, Some((remedy, command)));
}

pub fn error(ctx: &Context, text: impl Display) {
    post(ctx, text, true, None);
}

/// Takes back the errors about `subject`, once they are no longer true.
pub fn withdraw(ctx: &Context, subject: &str) {
    edit(ctx, |notices| notices.retain(|notice| !(notice.is_error && notice.text.starts_with(subject))));
}

pub fn notices_ui(ctx: &Context, over: Rect, commands: &mut Vec<Command>) {
    let (mut notices, now) = (edit(ctx, std::mem::take), ctx.input(|input| input.time));
    if notices.is_empty() {
        return;
    }
    let area = Area::new(Id::unique("notices"))
        .order(Order::Tooltip)
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(over.center_top() + vec2(0.0, 18.0));
    area.show(ctx, |ui| {
        notices.retain_mut(|notice| {
            let reading_time = 2.5 + notice.text.len() as f64 / 20.0 + if notice.offer.is_some() { 10.0 } else { 0.0 };
            let left = *notice.shown_since.get_or_insert(now) + reading_time - now;
            if !notice.is_error {
                ctx.request_repaint_after_secs(left.max(0.0) as f32);
            }
            let outline = Stroke::new(1.0, if notice.is_error { theme::ERROR } else { theme::RAISED });
            let frame = Frame::popup(ui.style()).stroke(outline).inner_margin(vec2(12.0, 6.0));
            let is_dismissed =
                frame.show(ui, |ui| ui.horizontal(|ui| notice_ui(ui, notice, over.width(), commands)).inner).inner;
            !is_dismissed && (notice.is_error || left > 0.0)
        });
    });
    edit(ctx, |newer| drop(newer.splice(0..0, notices)));
}

/// Returns whether it was dismissed.
fn notice_ui(ui: &mut egui::Ui, notice: &Notice, room: f32, commands: &mut Vec<Command>) -> bool {
    let font = egui::TextStyle::Body.resolve(ui.style());
    ui.add(Label::new(ui.painter().layout(
        notice.text.clone(),
        font,
        theme::TEXT,
        (room - if notice.offer.is_some() { 200.0 } else { 100.0 }).clamp(140.0, 480.0),
    )));
    let taken = notice.offer.as_ref().filter(|(words, _)| ui.button(*words).clicked());
    let is_dismissed = bare_icon_ui(ui, Icon::Close, "Dismiss", theme::QUIET).clicked() || taken.is_some();
    commands.extend(taken.map(|(_, command)| command.clone()));
    is_dismissed
}
