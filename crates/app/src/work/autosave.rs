//! Keeps the work in the data folder as it changes.
//!
//! Each piece of work has a draft of its own, which one window at a time may write. So opening
//! something else, or working in a second window, never writes over it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use effects::Preset;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Document, Opening, Origin};
use crate::input::Form;
use crate::platform::{self, Claim, Store};

pub const FOLDER: &str = "autosave";
const VERSION: u64 = 1;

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
    /// Held while writing. It has the last failure, until that is reported.
    failure: Mutex<Option<String>>,
}

impl Writer {
    pub fn flush(&self) {
        let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
        let jobs = std::mem::take(&mut *self.queue.lock().unwrap_or_else(PoisonError::into_inner));
        for (key, draft) in jobs {
            match draft.map(|draft| self.store.write(&key, &draft.to_json())) {
                Some(Err(error)) => {
                    *failure =
                        Some(format!("Your work cannot be kept in {}: {error}. Use Save.", self.store.describe(FOLDER)))
                }
                Some(Ok(())) => {}
                None => self.store.remove(&key),
            }
        }
    }
}

pub struct Autosave {
    writer: Arc<Writer>,
    claims: HashMap<String, Option<Claim>>,
    /// What was last seen, and its key if it was worth writing.
    last: Option<(Option<String>, Draft)>,
    wake: egui::Context,
}

impl Autosave {
    pub fn new(store: Store, wake: egui::Context) -> Self {
        let writer = Arc::new(Writer { store, queue: Mutex::default(), failure: Mutex::default() });
        Self { writer, claims: HashMap::new(), last: None, wake }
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
                    own if own.origin.draft.is_some() => return Some(own),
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
        let draft = self.claims.contains_key(key).then(|| key.into());
        Opening { preset: (*preset).clone(), origin: Origin { file, saved, draft }, is_only_copy: false }
    }

    /// Takes the document as it is for already kept, so that merely starting writes nothing.
    pub fn skip(&mut self, document: &mut Document) {
        self.last = Some(Self::snapshot(document));
    }

    fn snapshot(document: &mut Document) -> (Option<String>, Draft) {
        let (preset, Origin { file, saved, draft }) = (document.shared(), document.origin().clone());
        (draft, Draft { preset, saved, file })
    }

    /// Keeps any change. Returns the news if keeping has failed.
    pub fn follow(&mut self, document: &mut Document) -> Option<String> {
        let now = Self::snapshot(document);
        if self.last.as_ref() != Some(&now) {
            let key = document
                .origin()
                .draft
                .get_or_insert_with(|| format!("{FOLDER}/{:016x}.json", platform::entropy()))
                .clone();
            self.claims.entry(key.clone()).or_insert_with(|| self.writer.store.claim_new(&key));
            self.enqueue(key.clone(), Some(now.1.clone()));
            // Work that was only looked at leaves no draft behind.
            if let Some((Some(left), draft)) = self.last.replace((Some(key.clone()), now.1))
                && left != key
                && !draft.is_edited()
            {
                self.claims.remove(&left);
                self.enqueue(left, None);
            }
        }
        self.writer.failure.try_lock().ok()?.take()
    }

    fn enqueue(&self, key: String, draft: Option<Draft>) {
        let mut queue = self.writer.queue.lock().unwrap_or_else(PoisonError::into_inner);
        if queue.is_empty() {
            let (writer, wake) = (self.writer(), self.wake.clone());
            platform::spawn(async move || {
                platform::sleep(platform::AUTOSAVE_DELAY).await;
                writer.flush();
                wake.request_repaint();
            });
        }
        queue.retain(|(queued, _)| *queued != key);
        queue.push((key, draft));
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.writer.flush();
    }
}
