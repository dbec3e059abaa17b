//! The window's view of the gallery. A section is read only once someone looks at it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::keeper::fingerprint;
use super::{Change, Collection, Content, Entry, Keeper, LibraryNews, Section};
use crate::builtin;
use crate::platform::Store;
use crate::worker::{Wake, Worker};

enum Job {
    List(Section),
    Apply(Box<Change>),
}

enum Outcome {
    Listed(Section, Vec<Entry>),
    Applied(Option<Box<LibraryNews>>),
}

pub struct Library {
    worker: Worker<Job, Outcome>,
    keeper: Arc<Keeper>,
    sections: HashMap<Section, Arc<[Entry]>>,
    /// The sections that are up to date, or on their way.
    fresh: HashSet<Section>,
    draft_writes: u64,
}

fn built_in() -> Arc<[Entry]> {
    let entry = |(key, preset): &(&str, scene::Preset)| Entry {
        section: Section::BuiltIn,
        key: (*key).into(),
        name: preset.name.clone(),
        time: Duration::ZERO,
        content: Content::Preset(Arc::new(preset.clone())),
        fingerprint: fingerprint(key.as_bytes()),
    };
    builtin::PRESETS.iter().map(entry).collect()
}

impl Library {
    pub fn new(store: Store, keeper: Arc<Keeper>, wake: Wake) -> Self {
        let mut collection = Collection::new(store, keeper.clone());
        let serve = async move |job| match job {
            Job::List(section) => Outcome::Listed(section, collection.list(section).await),
            Job::Apply(change) => {
                let news = collection.apply(*change).await.unwrap_or_else(|error| Some(LibraryNews::Failed(error)));
                Outcome::Applied(news.map(Box::new))
            }
        };
        let sections = HashMap::from([(Section::BuiltIn, built_in())]);
        Self { worker: Worker::start(wake, serve), keeper, sections, fresh: HashSet::new(), draft_writes: 0 }
    }

    /// As last read. If that may be out of date, it is read again in the background.
    pub fn entries(&mut self, section: Section) -> Arc<[Entry]> {
        if section != Section::BuiltIn && !self.worker.is_busy() && self.fresh.insert(section) {
            self.worker.send(Job::List(section));
        }
        self.sections.get(&section).cloned().unwrap_or_default()
    }

    pub fn change(&mut self, change: Change) {
        if !matches!(change, Change::Open(_) | Change::KeepPreferences(_) | Change::ForgetStartingCode) {
            self.mark_stale();
        }
        self.worker.send(Job::Apply(Box::new(change)));
    }

    /// For when another window may have changed something.
    pub fn mark_stale(&mut self) {
        self.fresh.clear();
    }

    /// Takes in what has been read, and returns what has come of any change.
    pub fn receive(&mut self) -> Vec<LibraryNews> {
        if std::mem::replace(&mut self.draft_writes, self.keeper.write_count()) != self.draft_writes {
            self.fresh.remove(&Section::Drafts);
        }
        let mut all_news = Vec::new();
        while let Some(outcome) = self.worker.receive() {
            match outcome {
                Outcome::Listed(section, entries) => _ = self.sections.insert(section, entries.into()),
                Outcome::Applied(news) => all_news.extend(news.map(|news| *news)),
            }
        }
        all_news
    }

    /// Waits for the changes that were asked for, before the program ends.
    pub fn finish(&mut self) {
        self.worker.finish();
    }
}
