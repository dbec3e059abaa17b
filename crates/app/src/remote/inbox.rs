//! Where what devices send waits for the next frame. However much comes, it stays small.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use web_time::Instant;

use super::Wish;
use super::midi::{Control, Message, Parser};
use crate::music::Clock;
use crate::platform::{self, FromMidi};
use crate::worker::Wake;

pub const MOST_WAITING: usize = 256;

#[derive(Default)]
pub struct Mail {
    pub moves: Vec<(Control, f64)>,
    /// The latest for each path.
    pub wishes: Vec<Wish>,
    /// The MIDI devices, if they have changed.
    pub devices: Option<Vec<String>>,
    pub trouble: Option<anyhow::Error>,
}

pub struct Inbox {
    mail: Mutex<Mail>,
    pub clock: Arc<Clock>,
    /// Whether the window has stopped coming by for each frame.
    pub is_idle: AtomicBool,
    wake: Wake,
}

impl Inbox {
    pub fn new(wake: Wake) -> Self {
        Self { mail: Mutex::default(), clock: Arc::default(), is_idle: true.into(), wake }
    }

    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Mail {
        std::mem::take(&mut self.mail())
    }

    fn post(&self, change: impl FnOnce(&mut Mail)) {
        change(&mut self.mail());
        if self.is_idle.swap(false, Relaxed) {
            (self.wake)();
        }
    }

    pub fn add_wish(&self, wish: Wish) {
        self.post(|Mail { wishes, .. }| {
            wishes.retain(|earlier| earlier.path != wish.path);
            wishes.drain(..wishes.len().saturating_sub(MOST_WAITING));
            wishes.push(wish);
        });
    }

    /// Listens to every MIDI device there is or comes to be, until what it returns is dropped.
    pub fn open_midi(self: Arc<Self>) -> Arc<()> {
        let (handle, mut parsers, mut known) = (Arc::new(()), HashMap::<String, Parser>::new(), None);
        // Two clocks at once would double the tempo.
        let (alive, mut timekeeper) = (Arc::downgrade(&handle), None::<String>);
        platform::spawn(async move || {
            let inbox = self.clone();
            let take = move |news: FromMidi| {
                match news {
                    FromMidi::Devices(names) if known.as_ref() != Some(&names) => {
                        parsers.retain(|name, _| names.contains(name));
                        inbox.post(|mail| mail.devices = Some(known.insert(names).clone()));
                    }
                    FromMidi::Devices(_) => _ = timekeeper.take_if(|_| inbox.clock.tempo().is_none()),
                    FromMidi::Bytes(name, bytes) => {
                        let parser = parsers.entry(name.into()).or_default();
                        for message in bytes.iter().filter_map(|&byte| parser.push(byte)) {
                            inbox.add_message(message, || timekeeper.get_or_insert_with(|| name.into()) == name);
                        }
                    }
                }
                alive.strong_count() > 0
            };
            if let Err(error) = platform::midi::listen(take).await {
                self.post(|mail| mail.trouble = Some(error.context("MIDI is not available")));
            }
        });
        handle
    }

    fn add_message(&self, message: Message, mut keeps_time: impl FnMut() -> bool) {
        match message {
            Message::Move(control, place) => self.post(|Mail { moves, .. }| {
                moves.drain(..moves.len().saturating_sub(MOST_WAITING));
                moves.push((control, place));
            }),
            Message::Pulse if keeps_time() => self.clock.pulse(Instant::now()),
            Message::Start if keeps_time() => self.clock.start(),
            Message::Pulse | Message::Start => {}
        }
    }
}
