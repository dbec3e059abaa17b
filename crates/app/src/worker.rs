//! A task that does jobs one after another, away from the window.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use crate::platform;

/// Tells the window that there is something new to show.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// It ends once it is dropped and has done the jobs that it was given.
pub struct Worker<Job, Outcome> {
    jobs: async_channel::Sender<Job>,
    outcomes: mpsc::Receiver<Outcome>,
    unfinished: usize,
}

impl<Job: Send + 'static, Outcome: Send + 'static> Worker<Job, Outcome> {
    pub fn start(wake: Wake, mut serve: impl AsyncFnMut(Job) -> Outcome + Send + 'static) -> Self {
        let ((jobs, inbox), (outbox, outcomes)) = (async_channel::unbounded(), mpsc::channel());
        platform::spawn(async move || {
            while let Ok(job) = inbox.recv().await {
                _ = outbox.send(serve(job).await);
                wake();
            }
        });
        Self { jobs, outcomes, unfinished: 0 }
    }

    pub fn send(&mut self, job: Job) {
        self.unfinished += usize::from(self.jobs.try_send(job).is_ok());
    }

    pub fn receive(&mut self) -> Option<Outcome> {
        self.outcomes.try_recv().ok().inspect(|_| self.unfinished -= 1)
    }

    pub fn is_busy(&self) -> bool {
        self.unfinished > 0 && !self.has_stopped()
    }

    /// Whether a job ended it, by a panic.
    pub fn has_stopped(&self) -> bool {
        self.jobs.is_closed()
    }

    /// Gives its jobs a while to end before the program does. A page is simply closed.
    pub fn finish(&mut self) {
        while platform::IS_DESKTOP && self.unfinished > 0 && self.outcomes.recv_timeout(Duration::from_secs(5)).is_ok()
        {
            self.unfinished -= 1;
        }
    }
}
