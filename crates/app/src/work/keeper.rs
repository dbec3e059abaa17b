//! Writes drafts to the store, away from the window.
//!
//! A draft is written only by the window that has claimed it, and only while it is as that window last
//! saw it. Otherwise the work goes on in a new draft, so nothing is ever written over.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use scene::Preset;

use super::draft::TooNew;
use super::folders::{DAMAGED, DRAFTS};
use super::{Draft, Home, Origin, pictures};
use crate::input::Form;
use crate::platform::{self, Claim, LATEST_KEY, Store};
use crate::worker::Wake;

const RETRY_DELAY: Duration = Duration::from_secs(2);

pub fn fingerprint(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes)
}

/// Tells one piece of work from the others that a window has had open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PieceId(usize);

/// Where a piece of work's draft is, or will be.
#[derive(Clone, Debug)]
struct Slot {
    key: String,
    /// The fingerprint of what was there when this window last read or wrote it.
    seen: Option<u64>,
}

impl Slot {
    fn numbered(number: u64) -> Self {
        Self { key: format!("{DRAFTS}/{number:016x}.json"), seen: None }
    }
}

/// A piece of work about to be opened.
#[derive(Clone, Debug)]
pub struct Opening {
    pub draft: Draft,
    /// If it is a draft that is in the store.
    slot: Option<Slot>,
}

impl Opening {
    pub fn new(preset: Preset, home: Home) -> Self {
        let origin = Origin { saved: Arc::new(preset.clone()), home };
        Self { draft: Draft { document: Arc::new(preset.into()), origin }, slot: None }
    }

    pub fn untouched(preset: Preset) -> Self {
        Self::new(preset, Home::Elsewhere)
    }

    pub fn only_copy(preset: Preset) -> Self {
        Self::new(preset, Home::Nowhere)
    }

    /// For what was read from `path`, or without one was pasted.
    pub fn read(preset: Preset, form: Form, path: Option<PathBuf>) -> Self {
        match path {
            None => Self::only_copy(preset),
            Some(_) if form == Form::Shared => Self::untouched(preset),
            Some(path) => Self::new(preset, Home::File(path, form)),
        }
    }

    pub async fn stored(store: &Store, key: &str, bytes: &[u8]) -> anyhow::Result<Self> {
        Ok(Self {
            draft: Draft::read(store, bytes).await?,
            slot: Some(Slot { key: key.into(), seen: Some(fingerprint(bytes)) }),
        })
    }

    pub(super) fn is_unkept(&self) -> bool {
        self.slot.is_none() && self.draft.is_work()
    }
}

#[derive(Default)]
struct State {
    /// By piece. One that is not stored yet has none.
    slots: Vec<Option<Slot>>,
    /// In order: what each piece's draft should hold, or that it should go.
    queue: Vec<(PieceId, Option<Draft>)>,
    on_screen: PieceId,
    /// What the next start should open, until that is written down.
    latest: Option<Draft>,
    /// Why the last try failed, if it did.
    failure: Option<String>,
    writes: u64,
}

pub struct Keeper {
    store: Store,
    state: Mutex<State>,
    /// Locked while writing.
    claims: async_lock::Mutex<HashMap<String, Claim>>,
    alarm: (async_channel::Sender<()>, async_channel::Receiver<()>),
}

impl Keeper {
    pub fn new(store: Store) -> Arc<Self> {
        Arc::new(Self { store, state: Mutex::default(), claims: Default::default(), alarm: async_channel::bounded(1) })
    }

    /// From now on, writes soon after every change, and tries again if that fails.
    pub fn run(self: &Arc<Self>, wake: Wake) {
        let (keeper, alarm, store) = (Arc::downgrade(self), self.alarm.1.clone(), self.store.clone());
        platform::spawn(async move || {
            _ = pictures::sweep(&store).await;
            while alarm.recv().await.is_ok() {
                platform::sleep(platform::AUTOSAVE_DELAY).await;
                while let Some(keeper) = keeper.upgrade() {
                    let is_kept = keeper.flush().await;
                    drop(keeper);
                    wake();
                    if is_kept {
                        break;
                    }
                    platform::sleep(RETRY_DELAY).await;
                }
            }
        });
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add_piece(&self, opening: &Opening) -> PieceId {
        let mut state = self.state();
        state.slots.push(opening.slot.clone());
        PieceId(state.slots.len() - 1)
    }

    pub(super) fn write(&self, piece: PieceId, draft: Draft) {
        self.enqueue(piece, Some(draft));
    }

    pub(super) fn discard(&self, piece: PieceId) {
        self.enqueue(piece, None);
    }

    fn enqueue(&self, piece: PieceId, draft: Option<Draft>) {
        let queue = &mut self.state().queue;
        queue.retain(|(queued, _)| *queued != piece);
        queue.push((piece, draft));
        _ = self.alarm.0.try_send(());
    }

    /// Notes which piece is on screen, and if it is given, that the next start should open it as `latest`.
    pub(super) fn show(&self, piece: PieceId, latest: Option<Draft>) {
        let mut state = self.state();
        (state.on_screen, state.latest) = (piece, latest);
        _ = self.alarm.0.try_send(());
    }

    /// The key of the draft of the work on screen.
    pub fn key_on_screen(&self) -> Option<String> {
        let state = self.state();
        Some(state.slots.get(state.on_screen.0)?.as_ref()?.key.clone())
    }

    /// Where and why keeping fails, while it does.
    pub fn failure(&self) -> Option<String> {
        self.state().failure.clone()
    }

    /// Goes up whenever a draft changes.
    pub fn write_count(&self) -> u64 {
        self.state().writes
    }

    /// Returns whether all was written. What was not is tried again next time.
    pub async fn flush(&self) -> bool {
        let claims = &mut *self.claims.lock().await;
        let (jobs, on_screen, latest) = {
            let mut state = self.state();
            (std::mem::take(&mut state.queue), state.on_screen, state.latest.take())
        };
        let mut failure = None;
        for (piece, draft) in jobs {
            let slot = self.state().slots[piece.0].clone();
            let result = match &draft {
                Some(draft) => self.store_draft(claims, slot, draft).await.map(Some),
                None => self.remove_draft(claims, slot).await.map(|()| None),
            };
            let mut state = self.state();
            match result {
                Ok(slot) => (state.slots[piece.0], state.writes) = (slot, state.writes + 1),
                Err(error) => {
                    if state.queue.iter().all(|(newer, _)| *newer != piece) {
                        state.queue.insert(0, (piece, draft));
                    }
                    failure = Some(format!("in {}: {error}", self.store.describe(DRAFTS)));
                }
            }
        }
        let key = self.state().slots.get(on_screen.0).cloned().flatten().map(|slot| slot.key);
        claims.retain(|claimed, _| Some(claimed) == key.as_ref());
        if let Some(key) = &key {
            _ = self.claim(claims, key).await;
        }
        if let Some(draft) = latest.as_ref().filter(|_| failure.is_none()) {
            // Without it, the next start opens the newest draft.
            let text = match key.filter(|_| draft.is_work()) {
                Some(key) => Ok(serde_json::json!(key).to_string()),
                None => draft.prepare(&self.store).await,
            };
            if let Ok(text) = text {
                _ = self.store.write(LATEST_KEY, &text).await;
            }
        }
        let mut state = self.state();
        if failure.is_some() && state.latest.is_none() {
            state.latest = latest;
        }
        state.failure = failure;
        state.failure.is_none()
    }

    /// Whether this window may write to the key.
    async fn claim(&self, claims: &mut HashMap<String, Claim>, key: &str) -> io::Result<bool> {
        if !claims.contains_key(key) {
            claims.extend(self.store.claim(key).await?.map(|claim| (key.into(), claim)));
        }
        Ok(claims.contains_key(key))
    }

    async fn store_draft(
        &self,
        claims: &mut HashMap<String, Claim>,
        slot: Option<Slot>,
        draft: &Draft,
    ) -> io::Result<Slot> {
        let text = draft.prepare(&self.store).await?;
        let new = Some(fingerprint(text.as_bytes()));
        // What was pasted gets its key from its content, so that one link opened twice makes one draft.
        let is_pasted = draft.origin.home == Home::Nowhere;
        let mut slot =
            slot.unwrap_or_else(|| Slot::numbered(new.filter(|_| is_pasted).unwrap_or_else(platform::entropy)));
        loop {
            let is_ours = self.claim(claims, &slot.key).await?;
            let present = self.store.read(&slot.key).await?.map(|bytes| fingerprint(&bytes));
            if present == new {
                return Ok(Slot { seen: new, ..slot });
            }
            if is_ours && (present.is_none() || present == slot.seen) {
                return self.store.write(&slot.key, &text).await.map(|()| Slot { seen: new, ..slot });
            }
            slot = Slot::numbered(fingerprint(slot.key.as_bytes()));
        }
    }

    async fn remove_draft(&self, claims: &mut HashMap<String, Claim>, slot: Option<Slot>) -> io::Result<()> {
        let Some(Slot { key, seen }) = slot else { return Ok(()) };
        if self.claim(claims, &key).await? && self.store.read(&key).await?.map(|bytes| fingerprint(&bytes)) == seen {
            self.store.remove(&key).await?;
        }
        Ok(())
    }

    /// Writes what is left, and lets other windows have every draft.
    pub async fn close(&self) {
        self.flush().await;
        self.alarm.0.close();
        self.state().on_screen = PieceId(usize::MAX);
        self.claims.lock().await.clear();
    }

    /// The work that was on screen last, or else the newest draft. Damaged drafts on the way are set aside,
    /// each with a line in `problems`.
    pub async fn restore(&self, problems: &mut Vec<String>) -> Option<Opening> {
        let store = &self.store;
        let latest = store.read(LATEST_KEY).await.ok().flatten().unwrap_or_default();
        if let Ok(draft) = Draft::read(store, &latest).await {
            return Some(Opening { draft, slot: None });
        }
        let latest = serde_json::from_slice::<String>(&latest).ok();
        let mut listed = store.list(DRAFTS).await;
        listed.sort_by_key(|listed| std::cmp::Reverse((Some(&listed.key) == latest.as_ref(), listed.time)));
        for key in listed.into_iter().map(|listed| listed.key) {
            let Ok(Some(bytes)) = store.read(&key).await else { continue };
            match Opening::stored(store, &key, &bytes).await {
                Ok(opening) => return Some(opening),
                Err(error) if error.is::<TooNew>() => {}
                Err(error) => {
                    let aside = format!("{DAMAGED}/{:016x}.json", platform::entropy());
                    let place = store.describe(if store.rename(&key, &aside).await.is_ok() { &aside } else { &key });
                    problems.push(format!("A draft could not be read ({error:#}). It is kept as {place}."));
                }
            }
        }
        None
    }
}
