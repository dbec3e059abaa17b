use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};

/// Does jobs on all cores and gives their results back in order, with only a few in hand at a time.
pub struct Ordered<T>(VecDeque<Receiver<T>>);

impl<T: Send + 'static> Ordered<T> {
    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    /// Starts a job. Once every thread has work waiting, it returns the oldest result.
    pub fn push(&mut self, job: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let threads = rayon::current_num_threads();
        if threads == 1 {
            return Some(job());
        }
        let (sender, receiver) = sync_channel(1);
        rayon::spawn_fifo(move || drop(sender.send(job())));
        self.0.push_back(receiver);
        if self.0.len() > threads + 2 { self.pop() } else { None }
    }

    /// Waits for the oldest result.
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop_front()?.recv().ok()
    }
}
