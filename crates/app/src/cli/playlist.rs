//! From the player's arguments to its list, now and whenever their files change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use scene::Preset;

use super::args::{Changes, Play};
use super::resolve::{self, Resolved};
use super::warn;
use crate::input::CODE_ENDINGS;
use crate::player::{Item, Playlist};
use crate::{builtin, platform};

/// Watching would take a handle for each file, and miss those on other machines.
const LOOK_EVERY: Duration = Duration::from_millis(400);
/// Besides those of code.
const ENDINGS: [&str; 4] = ["json", "png", "apng", "gif"];

/// When a file was written, and its length.
type Stamp = Option<(SystemTime, u64)>;

struct Reader {
    arguments: Vec<PathBuf>,
    changes: Changes,
    overlays: Vec<Resolved>,
    /// Each as it last could be read.
    known: HashMap<PathBuf, (Stamp, Option<Arc<Preset>>)>,
}

impl Reader {
    /// The whole list, if anything in it has changed.
    fn refresh(&mut self) -> Option<Vec<Item>> {
        let listed = |argument: &PathBuf| presets_in(argument).unwrap_or_else(|| vec![argument.clone()]);
        let (paths, mut before): (Vec<_>, _) = (self.arguments.iter().flat_map(listed).collect(), self.known.clone());
        let (mut has_changed, mut known) = (false, HashMap::new());
        for path in &paths {
            let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
            known.entry(path.clone()).or_insert_with(|| match before.remove(path) {
                // Only a file can be read twice.
                Some(old) if old.0 == stamp || !path.is_file() => old,
                old => {
                    has_changed = true;
                    let read = resolve::stored(path)
                        .and_then(|stored| resolve::changed(stored, &self.changes, &self.overlays));
                    let read = read.map_err(|error| warn(format!("passed over: {error:#}")));
                    (stamp, read.ok().map(|read| read.preset.into()).or(old.and_then(|(_, preset)| preset)))
                }
            });
        }
        self.known = known;
        let item =
            |path: &PathBuf| Some(Item { key: path.display().to_string(), preset: self.known.get(path)?.1.clone()? });
        (has_changed || !before.is_empty()).then(|| paths.iter().filter_map(item).collect())
    }
}

pub fn open(args: &Play) -> Result<Playlist> {
    let gallery = builtin::PRESETS.iter().filter(|_| args.presets.is_empty()).map(|(name, _)| name.into());
    let (arguments, overlays) = (gallery.chain(args.presets.clone()).collect(), resolve::overlays(&args.changes)?);
    let mut reader = Reader { arguments, changes: args.changes.clone(), overlays, known: HashMap::new() };
    let items = reader.refresh().unwrap_or_default();
    ensure!(!items.is_empty(), "there is nothing to play");
    let mut playlist = Playlist::new(items, args.shuffle);
    if args.presets.iter().any(|argument| argument.is_file() || argument.is_dir()) {
        let (sender, receiver) = mpsc::channel();
        playlist.updates = Some(receiver);
        platform::spawn(async move || {
            while reader.refresh().is_none_or(|items| sender.send(items).is_ok()) {
                platform::sleep(LOOK_EVERY).await;
            }
        });
    }
    Ok(playlist)
}

/// In order of name, if the argument is a folder. A built-in name wins over that.
fn presets_in(argument: &Path) -> Option<Vec<PathBuf>> {
    let is_preset = |path: &PathBuf| {
        let ending = path.extension().unwrap_or_default();
        ENDINGS.iter().chain(&CODE_ENDINGS).any(|known| ending.eq_ignore_ascii_case(known))
    };
    let entries = argument.read_dir().ok().filter(|_| builtin::preset(&argument.to_string_lossy()).is_none())?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(is_preset).collect();
    paths.sort();
    Some(paths)
}
