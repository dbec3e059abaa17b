//! Closing the window, which asks first if that would lose something.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use egui::{Context, ViewportCommand};

use crate::platform;
use crate::ui::{dialogs, fields};
use crate::work::Work;

#[derive(Default)]
pub struct Closing {
    /// Set when the system or the person has said to close whatever is lost.
    is_decided: Arc<AtomicBool>,
    is_asking: bool,
    /// What the page was last told.
    loses_work: bool,
}

fn loss(work: &Work, is_exporting: bool) -> Option<String> {
    let unkept = |cause| format!("Your work cannot be kept {cause}. Save it somewhere else first.");
    work.keeper()
        .failure()
        .map(unkept)
        .or_else(|| is_exporting.then(|| "An export is running, and would be lost.".into()))
}

impl Closing {
    /// What closes the window from another thread, with no question.
    pub fn terminator(&self, ctx: &Context) -> impl Fn() + Send + use<> {
        let (is_decided, ctx) = (self.is_decided.clone(), ctx.clone());
        move || {
            is_decided.store(true, Relaxed);
            ctx.request_repaint();
        }
    }

    /// Call it before the panels, and also while the window is hidden.
    pub fn follow(&mut self, ctx: &Context, work: &mut Work, is_exporting: bool) {
        let (is_requested, is_decided) =
            (ctx.input(|input| input.viewport().close_requested()), self.is_decided.load(Relaxed));
        if is_requested || is_decided {
            fields::commit(ctx);
        }
        if is_decided {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        } else if is_requested {
            work.keep();
            platform::before_exit(async { _ = work.keeper().flush().await });
            self.is_asking = loss(work, is_exporting).is_some();
            if self.is_asking {
                [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
                    .into_iter()
                    .for_each(|command| ctx.send_viewport_cmd(command));
            }
        }
        let loses_work = loss(work, is_exporting).is_some();
        if std::mem::replace(&mut self.loses_work, loses_work) != loses_work {
            platform::set_closing_loses_work(loses_work);
        }
    }

    pub fn ui(&mut self, ctx: &Context, work: &Work, is_exporting: bool) {
        let loss = loss(work, is_exporting).filter(|_| self.is_asking);
        let answer = loss.map_or(Some(false), |loss| dialogs::closing_ui(ctx, &loss));
        self.is_asking = answer.is_none();
        if answer == Some(true) {
            self.terminator(ctx)();
        }
    }
}
