//! Keeps the work in the data folder as it changes.
//!
//! Each piece of work has a draft of its own, which one window at a time may write. So opening
//! something else, or working in a second window, never writes over it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use std::time::Duration;

use anyhow::{Result, ensure};
use effects::Preset;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Document, Opening, Origin};
use crate::input::Form;
use crate::platform::{self, Claim, Store};

pub const FOLDER: &str = "autosave";
const VERSION: u64 = 1;
const RETRY_DELAY: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct DraftFile {
    version: u64,
    preset: Value,
    /// What it was edited from. Left out if it is unedited.
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<Value>,
    file: Option<(PathBuf, Form)>,
}

#[derive(Clone, PartialEq)]
pub struct Draft {
    pub preset: Arc<Preset>,
    saved: Arc<Preset>,
    file: Option<(PathBuf, Form)>,
}

impl Draft {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let DraftFile { version, preset, saved, file } = serde_json::from_slice(bytes)?;
        ensure!(version <= VERSION, "it is from a newer demolab");
        let read = |value: Value| Preset::from_json(&value.to_string()).map(Arc::new);
        let preset = read(preset)?;
        Ok(Self { saved: saved.map_or(Ok(preset.clone()), read)?, preset, file })
    }

    fn to_json(&self) -> String {
        let file = self.file.clone().filter(|(path, _)| path.to_str().is_some());
        let saved = self.is_edited().then(|| self.saved.to_value());
        serde_json::json!(DraftFile { version: VERSION, preset: self.preset.to_value(), saved, file }).to_string()
    }

    fn is_edited(&self) -> bool {
        self.preset != self.saved
    }

    /// Whether anything would be lost with it. An effect that was only tried at its defaults is no loss.
    fn is_work(&self) -> bool {
        let (preset, bare) = (&self.preset, Preset::new(self.preset.effect));
        let is_bare = (&preset.params, &preset.motion, &preset.palette, preset.code())
            == (&bare.params, &bare.motion, &bare.palette, None);
        self.is_edited() && !(is_bare && preset.effect != self.saved.effect)
    }

    /// Whether all that it holds is in a file as well.
    pub fn is_spare(&self) -> bool {
        !self.is_edited() && self.file.as_ref().is_some_and(|(path, _)| path.exists())
    }
}

/// Writes drafts away from the window's thread, so that they are kept also while it is hidden or stalled.
pub struct Writer {
    store: Store,
    /// In order: what each key should hold, or that it should go.
    queue: Mutex<Vec<(String, Option<Draft>)>>,
    is_scheduled: AtomicBool,
    /// Held while writing. It has why the last try failed, if it did.
    failure: Mutex<Option<String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Writer {
    /// Returns whether all was written. What was not stays in the queue.
    pub fn flush(&self) -> bool {
        let mut failure = locked(&self.failure);
        let mut jobs = std::mem::take(&mut *locked(&self.queue));
        *failure = None;
        jobs.retain(|(key, draft)| {
            let Some(draft) = draft else {
                self.store.remove(key);
                return false;
            };
            let written = self.store.write(key, &draft.to_json());
            written
                .inspect_err(|error| *failure = Some(format!("in {}: {error}", self.store.describe(FOLDER))))
                .is_err()
        });
        locked(&self.queue).splice(0..0, jobs);
        failure.is_none()
    }
}

pub struct Autosave {
    writer: Arc<Writer>,
    claims: HashMap<String, Option<Claim>>,
    /// What was last seen, and its key if it was worth writing.
    last: Option<(Option<String>, Draft)>,
    reported: Option<String>,
    wake: egui::Context,
}

impl Autosave {
    pub fn new(store: Store, wake: egui::Context) -> Self {
        let writer =
            Arc::new(Writer { store, queue: Mutex::default(), is_scheduled: false.into(), failure: Mutex::default() });
        Self { writer, claims: HashMap::new(), last: None, reported: None, wake }
    }

    pub fn writer(&self) -> Arc<Writer> {
        self.writer.clone()
    }

    /// The latest work that no other window has, or else a copy of the latest. Damaged drafts on the way
    /// are set aside, each with a line in `problems`.
    pub fn restore(&mut self, problems: &mut Vec<String>) -> Option<Opening> {
        let store = self.writer.store.clone();
        let mut copy = None;
        for key in store.list(FOLDER) {
            match store.read(&key).map_err(Into::into).and_then(|bytes| Draft::parse(&bytes)) {
                Ok(draft) => match self.resume(&key, draft) {
                    own if !own.origin.drafts.is_empty() => return Some(own),
                    other => copy = copy.or(Some(other)),
                },
                Err(error) => {
                    let aside = format!("damaged/{:016x}.json", platform::entropy());
                    let place = store.describe(if store.rename(&key, &aside).is_ok() { &aside } else { &key });
                    problems.push(format!("An autosave could not be read ({error:#}). It is kept as {place}."));
                }
            }
        }
        copy
    }

    /// Carries on with a draft, or with a copy if it is another window's.
    pub fn resume(&mut self, key: &str, Draft { preset, saved, file }: Draft) -> Opening {
        if !self.claims.contains_key(key) {
            self.claims.extend(self.writer.store.claim(key).map(|claim| (key.into(), Some(claim))));
        }
        let drafts = self.claims.contains_key(key).then(|| (preset.effect.name, key.into())).into_iter().collect();
        Opening { preset: (*preset).clone(), origin: Origin { file, saved, drafts } }
    }

    /// Takes the document as it is for already kept, so that merely starting writes nothing.
    pub fn skip(&mut self, document: &mut Document) {
        let preset = document.shared();
        self.last = Some(snapshot(preset, &document.origin()));
    }

    /// Keeps any change.
    pub fn follow(&mut self, document: &mut Document) {
        let preset = document.shared();
        self.keep(preset, &mut document.origin());
    }

    /// Keeps `preset` as the draft of the work that has this origin.
    pub fn keep(&mut self, preset: Arc<Preset>, origin: &mut Origin) {
        let now = snapshot(preset, origin);
        if self.last.as_ref() == Some(&now) {
            return;
        }
        let new_key = || format!("{FOLDER}/{:016x}.json", platform::entropy());
        let key = origin.drafts.entry(now.1.preset.effect.name).or_insert_with(new_key).clone();
        self.claims.entry(key.clone()).or_insert_with(|| self.writer.store.claim_new(&key));
        self.enqueue(key.clone(), Some(now.1.clone()));
        // What was only looked at leaves no draft behind.
        if let Some((Some(left), draft)) = self.last.replace((Some(key.clone()), now.1))
            && left != key
            && !draft.is_work()
        {
            self.claims.remove(&left);
            self.enqueue(left, None);
        }
    }

    /// Tells when keeping starts to fail, with where and why, and when it works again.
    pub fn news(&mut self) -> Option<Result<(), String>> {
        let failure = self.writer.failure.try_lock().ok()?.clone();
        (std::mem::replace(&mut self.reported, failure.clone()) != failure).then(|| failure.map_or(Ok(()), Err))
    }

    fn enqueue(&self, key: String, draft: Option<Draft>) {
        let mut queue = locked(&self.writer.queue);
        queue.retain(|(queued, _)| *queued != key);
        queue.push((key, draft));
        if self.writer.is_scheduled.swap(true, Ordering::SeqCst) {
            return;
        }
        let (writer, wake) = (Arc::downgrade(&self.writer), self.wake.clone());
        platform::spawn(async move || {
            platform::sleep(platform::AUTOSAVE_DELAY).await;
            while let Some(writer) = writer.upgrade() {
                writer.is_scheduled.store(false, Ordering::SeqCst);
                let is_written = writer.flush();
                wake.request_repaint();
                if is_written || writer.is_scheduled.swap(true, Ordering::SeqCst) {
                    break;
                }
                drop(writer);
                platform::sleep(RETRY_DELAY).await;
            }
        });
    }
}

fn snapshot(preset: Arc<Preset>, Origin { file, saved, drafts }: &Origin) -> (Option<String>, Draft) {
    (drafts.get(preset.effect.name).cloned(), Draft { preset, saved: saved.clone(), file: file.clone() })
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.writer.flush();
    }
}
