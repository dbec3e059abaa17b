//! The workbench with its output window, on a desktop.
//!
//! The system paints a hidden window seldom or never. So the output is painted by itself, and while it is, it takes the
//! pictures and keeps the show going.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use eframe::App;
use egui::{Color32, Context, CursorIcon, Key, Ui, ViewportBuilder, ViewportCommand, ViewportId};
use send_wrapper::SendWrapper;

use super::Workbench;
use crate::ui::{Action, Command, canvas, pressed_actions, show_keys};

/// In seconds. An output that has not been painted for this long is paused or hidden.
const LONGEST_REST: f64 = 0.05;

pub struct Windows {
    workbench: Rc<RefCell<Workbench>>,
    /// While the output is open: its monitor's name, and its window.
    output: Option<(String, ViewportId, ViewportBuilder)>,
    painted_at: Rc<Cell<f64>>,
}

/// Each with its name, how to fill it, and whether the workbench is on it.
fn monitors(frame: &eframe::Frame) -> Vec<(String, ViewportBuilder, bool)> {
    let Some(window) = frame.winit_window() else { return Vec::new() };
    let (own, all) = (window.current_monitor(), window.available_monitors().enumerate());
    all.map(|(place, monitor)| {
        let (at, size) =
            (monitor.position().to_logical(monitor.scale_factor()), monitor.size().to_logical(monitor.scale_factor()));
        // Its place and size are for where nothing manages the windows.
        let builder = ViewportBuilder::default().with_position([at.x, at.y]).with_inner_size([size.width, size.height]);
        let name = format!("{} {}", place + 1, monitor.name().unwrap_or_default().trim_start_matches(['\\', '.']));
        (name, builder.with_monitor(place), own == Some(monitor))
    })
    .collect()
}

impl Windows {
    pub fn new(workbench: Workbench) -> Self {
        Self { workbench: Rc::new(workbench.into()), output: None, painted_at: Rc::default() }
    }

    /// Opens, moves or closes the output, as the workbench wants.
    fn follow_wishes(&mut self, frame: &eframe::Frame) {
        let Workbench { output, preferences, panels, .. } = &mut *self.workbench.borrow_mut();
        self.output.take_if(|_| !output.is_open);
        if !panels.live.is_open && (!output.is_open || self.output.is_some()) {
            return;
        }
        let all = monitors(frame);
        let kept = all.iter().find(|(name, ..)| Some(name) == preferences.monitor.as_ref());
        let other = all.iter().find(|(.., is_own)| !is_own && preferences.monitor.as_deref() != Some(""));
        let windowed = (String::new(), ViewportBuilder::default().with_inner_size([960.0, 540.0]), false);
        let (name, builder, _) = kept.or(other).cloned().unwrap_or(windowed);
        (output.monitors, output.monitor) = (all.into_iter().map(|(name, ..)| name).collect(), name.clone());
        if output.is_open && self.output.as_ref().is_none_or(|(own, ..)| *own != name) {
            let builder = builder.with_title("demolab output").with_app_id("demolab").with_active(false);
            self.output = Some((name.clone(), ViewportId::from_hash_of(name), builder));
        }
    }
}

impl App for Windows {
    fn logic(&mut self, ctx: &Context, frame: &mut eframe::Frame) {
        self.workbench.borrow_mut().logic(ctx, frame);
        if let Some(&(_, id, _)) = self.output.as_ref().filter(|(_, id, _)| paint_if_covered(ctx, *id)) {
            ctx.request_repaint_after_for(Duration::from_secs_f64(LONGEST_REST), id);
            ctx.request_repaint_after_secs(0.5);
        }
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let (ctx, is_hidden) = (&ui.ctx().clone(), ui.input(|input| input.viewport().visible() == Some(false)));
        let is_resting = ctx.time() - self.painted_at.get() > LONGEST_REST;
        self.workbench.borrow_mut().last.window_seconds = frame.info().cpu_usage.unwrap_or(0.0).into();
        if is_resting || self.output.is_none() {
            self.workbench.borrow_mut().receive_pictures(ctx);
        }
        if !is_hidden || self.output.is_none() {
            self.workbench.borrow_mut().window_ui(ui);
        }
        self.follow_wishes(frame);
        let Some((_, id, builder)) = &self.output else { return };
        // egui wants to be able to call it from any thread, but never does.
        let shared = SendWrapper::new((Rc::downgrade(&self.workbench), self.painted_at.clone()));
        ctx.show_viewport_deferred(*id, builder.clone(), move |ui, _| {
            shared.1.set(ui.ctx().time());
            shared.0.upgrade().inspect(|workbench| output_ui(ui, &mut workbench.borrow_mut()));
        });
        if is_resting || self.workbench.borrow().live.playback.is_paused {
            ctx.request_repaint_after_for(Duration::from_millis(1), *id);
        }
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.workbench.borrow().clear_color(visuals)
    }
}

/// Streaming software captures a window that is covered, so it must go on being drawn. Returns whether it is covered.
fn paint_if_covered(ctx: &Context, id: ViewportId) -> bool {
    let is_covered =
        ctx.input(|input| input.raw.viewports.get(&id).is_some_and(|output| output.occluded == Some(true)));
    if is_covered {
        ctx.send_viewport_cmd_to(id, ViewportCommand::RequestPaintWhileHidden);
    }
    is_covered
}

fn output_ui(ui: &mut Ui, workbench: &mut Workbench) {
    let (ctx, area) = (&ui.ctx().clone(), ui.max_rect());
    let mut commands = show_keys(ctx, true);
    let is_of_the_show =
        |action: &Action| matches!(action, Action::TogglePause | Action::TapTempo | Action::ToggleOutput);
    commands.extend(pressed_actions(ctx).into_iter().filter(is_of_the_show).map(Command::Do));
    if ctx.input(|input| input.viewport().close_requested() || input.key_pressed(Key::Escape)) {
        commands.push(Command::Do(Action::ToggleOutput));
    }
    if !commands.is_empty() {
        ctx.request_repaint_of(ViewportId::ROOT);
    }
    workbench.commands.extend(commands);
    workbench.output.painted_size = Some(canvas::canvas_size(ctx, area, None));
    workbench.receive_pictures(ctx);
    workbench.carry_on(ctx, false);
    ui.painter().rect_filled(area, 0.0, Color32::BLACK);
    // Closing it lets go of what was held or blacked out.
    if workbench.output.is_open {
        canvas::paint_mix(ui, area, &workbench.show.mix(&workbench.live, ctx.time()), true);
    }
    paint_if_covered(ctx, ctx.viewport_id());
    ctx.set_cursor_icon(CursorIcon::None);
}
