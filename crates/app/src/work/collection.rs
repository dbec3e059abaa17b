//! The user's presets, drafts, palettes and trash in the store, and every change to them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use palette::Palette;
use scene::Preset;

use super::folders::{DRAFTS, PALETTES, PRESETS, folder_of, in_trash, out_of_trash};
use super::keeper::fingerprint;
use super::{Draft, Home, Keeper, Opening, PieceId, Preferences, pictures};
use crate::input::{Input, slug, stem_of};
use crate::platform::{self, Listed, STARTING_KEY, Store};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Section {
    #[default]
    BuiltIn,
    Mine,
    Drafts,
    Palettes,
    Trash,
}

#[derive(Clone)]
pub enum Content {
    Preset(Arc<Preset>),
    Palette(Arc<Palette>),
    /// With the reason.
    Unreadable(String),
}

#[derive(Clone)]
pub struct Entry {
    pub section: Section,
    pub key: String,
    pub name: String,
    /// When it was written, since 1970.
    pub time: Duration,
    pub content: Content,
    /// Changes when its picture might.
    pub fingerprint: u64,
}

impl Entry {
    pub fn preset(&self) -> Option<&Arc<Preset>> {
        if let Content::Preset(preset) = &self.content { Some(preset) } else { None }
    }

    /// Whether `search` is part of its name, or one of its effects, or `code` or `layers` if it has those.
    pub fn matches(&self, search: &str) -> bool {
        let search = search.trim().to_lowercase();
        let is_of_kind = |preset: &Arc<Preset>| match &*search {
            "code" => preset.has_code(),
            "layers" => preset.layers().len() > 1,
            name => preset.layers().iter().any(|layer| layer.kind().name() == name),
        };
        self.name.to_lowercase().contains(&search) || self.preset().is_some_and(is_of_kind)
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct NamedPalette {
    name: String,
    palette: Palette,
}

/// What can be asked of the collection. Strings are keys unless they are named.
#[derive(Clone)]
pub enum Change {
    Open(String),
    /// Puts a piece of work in the gallery: in place of the key that it `replaces`, if that still holds that preset.
    Keep {
        piece: PieceId,
        preset: Arc<Preset>,
        replaces: Option<(String, Arc<Preset>)>,
    },
    CopyToMine(String),
    Rename {
        key: String,
        name: String,
    },
    KeepPalette {
        name: String,
        palette: Palette,
    },
    Delete {
        key: String,
        name: String,
    },
    Restore(String),
    DeleteForGood(String),
    EmptyTrash,
    KeepPreferences(Preferences),
    ForgetStartingCode,
}

pub enum LibraryNews {
    Opened(Opening),
    Kept {
        piece: PieceId,
        preset: Arc<Preset>,
        key: String,
    },
    Renamed {
        key: String,
        name: String,
    },
    /// With its key in the trash.
    Deleted {
        key: String,
        name: String,
    },
    /// It could not be moved to the trash, which on a full disk is what stands in the way of making room.
    NotDeleted {
        key: String,
        error: anyhow::Error,
    },
    Failed(anyhow::Error),
}

pub struct Collection {
    store: Store,
    keeper: Arc<Keeper>,
    /// What each section held when it was last listed, so that only what changed is read again.
    known: HashMap<Section, HashMap<Listed, Option<Entry>>>,
}

/// The name only hints at the file's, so it can neither leave the folder nor meet another's.
fn new_key(folder: &str, name: &str) -> String {
    format!("{folder}/{}-{:012x}.json", slug(name), platform::entropy() >> 16)
}

impl Collection {
    pub fn new(store: Store, keeper: Arc<Keeper>) -> Self {
        Self { store, keeper, known: HashMap::new() }
    }

    /// Newest first.
    pub async fn list(&mut self, section: Section) -> Vec<Entry> {
        let folders = match section {
            Section::BuiltIn => Vec::new(),
            Section::Mine => vec![PRESETS.into()],
            Section::Drafts => vec![DRAFTS.into()],
            Section::Palettes => vec![PALETTES.into()],
            Section::Trash => [PRESETS, DRAFTS, PALETTES].map(in_trash).into(),
        };
        let (mut earlier, mut known) = (self.known.remove(&section).unwrap_or_default(), HashMap::new());
        for folder in folders {
            for listed in self.store.list(&folder).await {
                let entry =
                    if let Some(entry) = earlier.remove(&listed) { entry } else { self.entry(section, &listed).await };
                known.insert(listed, entry);
            }
        }
        let mut entries: Vec<_> = known.values().flatten().cloned().collect();
        entries.sort_by(|a, b| (b.time, &b.key).cmp(&(a.time, &a.key)));
        self.known.insert(section, known);
        entries
    }

    async fn entry(&self, section: Section, Listed { key, time }: &Listed) -> Option<Entry> {
        platform::breathe().await;
        let input =
            Input::new(&self.store.describe(key), self.store.read(key).await.ok().flatten().unwrap_or_default());
        let named = |preset: Preset| (preset.name.clone(), Content::Preset(Arc::new(preset)));
        let read = match folder_of(key) {
            DRAFTS => match Draft::read(&self.store, &input.bytes).await {
                Ok(draft) if draft.is_spare() && section == Section::Drafts => return None,
                draft => draft.map(|draft| named(Arc::unwrap_or_clone(draft.document).preset)),
            },
            PALETTES => serde_json::from_slice(&input.bytes)
                .map(|NamedPalette { name, palette }| (name, Content::Palette(Arc::new(palette))))
                .map_err(Into::into),
            _ => input.preset().map(|(preset, _)| named(preset)),
        };
        let (name, content) = read.unwrap_or_else(|error| (stem_of(key), Content::Unreadable(format!("{error:#}"))));
        Some(Entry {
            section,
            key: key.clone(),
            name: format!("{name:.200}"),
            time: *time,
            content,
            fingerprint: fingerprint(&input.bytes),
        })
    }

    /// As it is in the store this very moment.
    async fn open(&self, key: &str) -> Result<Opening> {
        self.keeper.flush().await;
        let bytes = self.store.read(key).await?.context("that is not there any more")?;
        if folder_of(key) == DRAFTS {
            return Opening::stored(&self.store, key, &bytes).await;
        }
        Ok(Opening::new(Input::new(&self.store.describe(key), bytes).preset()?.0, Home::Gallery(key.into())))
    }

    async fn preset(&self, key: &str) -> Result<Preset> {
        Ok(Arc::unwrap_or_clone(self.open(key).await?.draft.document).preset)
    }

    async fn write(&self, key: &str, text: &str) -> Result<()> {
        self.store.write(key, text).await.with_context(|| format!("cannot write {}", self.store.describe(key)))
    }

    /// Moves a text to `wanted`, or beside that if it is taken. Returns where it went.
    async fn shift(&self, from: &str, wanted: &str) -> Result<String> {
        let is_taken = self.store.read(wanted).await.is_ok_and(|present| present.is_some());
        let (folder, name) = wanted.rsplit_once('/').unwrap_or_default();
        let to = if is_taken { new_key(folder, &stem_of(name)) } else { wanted.into() };
        self.store.rename(from, &to).await.with_context(|| format!("cannot move {}", self.store.describe(from)))?;
        Ok(to)
    }

    /// Holds off other windows from a draft, or says that one has it.
    async fn claim(&self, key: &str) -> Result<Option<platform::Claim>> {
        if key.starts_with(DRAFTS) {
            self.keeper.flush().await;
            ensure!(
                self.keeper.key_on_screen().as_deref() != Some(key),
                "That is the work on screen. Open something else first."
            );
            // On a full disk there may be no room even for a lock.
            let Ok(claim) = self.store.claim(key).await else { return Ok(None) };
            return Ok(Some(claim.context("That draft is open in another window, so it stays.")?));
        }
        Ok(None)
    }

    async fn keep(&mut self, preset: &Arc<Preset>, replaces: Option<(String, Arc<Preset>)>) -> Result<String> {
        let key = match replaces {
            // What was changed there from elsewhere is not written over.
            Some((key, expected)) if self.preset(&key).await.is_ok_and(|present| present == *expected) => key,
            _ => match self.list(Section::Mine).await.into_iter().find(|entry| entry.preset() == Some(preset)) {
                Some(twin) => return Ok(twin.key),
                None => new_key(PRESETS, &preset.name),
            },
        };
        self.write(&key, &preset.to_file()?).await.map(|()| key)
    }

    pub async fn apply(&mut self, change: Change) -> Result<Option<LibraryNews>> {
        match change {
            Change::Open(key) => return Ok(Some(LibraryNews::Opened(self.open(&key).await?))),
            Change::Keep { piece, preset, replaces } => {
                return Ok(Some(LibraryNews::Kept { key: self.keep(&preset, replaces).await?, piece, preset }));
            }
            Change::CopyToMine(key) => {
                let mut copy = self.preset(&key).await?;
                if folder_of(&key) == PRESETS {
                    copy.name = format!("{:.195} copy", copy.name);
                }
                self.write(&new_key(PRESETS, &copy.name), &copy.to_file()?).await?;
            }
            Change::Rename { key, name } => {
                ensure!(!name.trim().is_empty(), "A preset needs a name.");
                let mut preset = self.preset(&key).await?;
                preset.name = name.clone();
                self.write(&key, &preset.to_file()?).await?;
                return Ok(Some(LibraryNews::Renamed { key, name }));
            }
            Change::KeepPalette { name, palette } => {
                self.write(&new_key(PALETTES, &name), &serde_json::to_string_pretty(&NamedPalette { name, palette })?)
                    .await?;
            }
            Change::Delete { key, name } => {
                let _claim = self.claim(&key).await?;
                return Ok(Some(match self.shift(&key, &in_trash(&key)).await {
                    Ok(key) => LibraryNews::Deleted { key, name },
                    Err(error) => LibraryNews::NotDeleted { key, error },
                }));
            }
            Change::Restore(key) => _ = self.shift(&key, out_of_trash(&key)).await?,
            Change::DeleteForGood(key) => {
                let _claim = self.claim(&key).await?;
                self.store.remove(&key).await?;
                pictures::sweep(&self.store).await?;
            }
            Change::EmptyTrash => {
                for entry in self.list(Section::Trash).await {
                    self.store.remove(&entry.key).await?;
                }
                pictures::sweep(&self.store).await?;
            }
            Change::KeepPreferences(preferences) => preferences.keep(&self.store).await,
            Change::ForgetStartingCode => _ = self.store.remove(STARTING_KEY).await,
        }
        Ok(None)
    }
}
