//! The work's own type under random use by two windows, with failing writes and kills.
//!
//! The model knows nothing of drafts. It marks each edit with a number that is never used again, and
//! lists the marks that the person has neither edited over, undone, saved nor deleted.

use std::collections::{HashMap, HashSet};

use demolab::builtin;
use demolab::platform::Store;
use demolab::work::{Change, Collection, Home, Keeper, LibraryNews, Opening, PieceId, Section, Work};
use pollster::block_on;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use scene::Kind;

use crate::program::Folder;

struct Session {
    work: Work,
    collection: Collection,
    /// For each piece of work, the marks that it has to keep.
    owed: HashMap<PieceId, HashSet<String>>,
    /// Those of them, and of all their earlier states, that a finished write had covered.
    written: HashMap<PieceId, HashSet<String>>,
    /// For each piece, the marks of its newest state.
    newest: HashMap<PieceId, HashSet<String>>,
}

impl Session {
    fn start(store: &Store) -> Self {
        let (keeper, mut problems) = (Keeper::new(store.clone()), Vec::new());
        let restored = block_on(keeper.restore(&mut problems));
        assert_eq!(problems, [""; 0]);
        let work =
            Work::new(keeper.clone(), restored.unwrap_or_else(|| Opening::untouched(builtin::preset("fire").unwrap())));
        Self {
            work,
            collection: Collection::new(store.clone(), keeper),
            owed: HashMap::new(),
            written: HashMap::new(),
            newest: HashMap::new(),
        }
    }

    /// The titles of the present state, those of the effects that it has tried included.
    fn marks(&self) -> HashSet<String> {
        let (mut document, id) = (self.work.document.clone(), self.work.preset().layers()[0].id());
        let mut title = |name| {
            document.switch_effect(id, Kind::named(name).unwrap());
            document.preset.layers()[0].text().to_owned()
        };
        [title("fire"), title("smoke")].into_iter().filter(|mark| !mark.is_empty()).collect()
    }

    fn note_edit(&mut self) {
        self.work.keep();
        self.owed.insert(self.work.piece(), self.marks());
        self.newest.insert(self.work.piece(), self.marks());
    }

    fn flush(&mut self) -> bool {
        let is_written = block_on(self.work.keeper().flush());
        if is_written {
            self.written.clone_from(&self.owed);
        }
        is_written
    }
}

fn is_stored(folder: &Folder, mark: &str) -> bool {
    let text = |name: &str| {
        let files = folder.names(&format!("data/{name}")).into_iter().filter(|file| file.ends_with(".json"));
        files.map(|file| String::from_utf8(folder.read(&format!("data/{name}/{file}"))).unwrap()).collect::<String>()
    };
    ["autosave", "trash/autosave"].into_iter().any(|name| text(name).contains(mark))
}

fn use_at_random(seed: u64) -> usize {
    let (folder, mut rng) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
    let store = Store::at(&folder.path("data"));
    std::fs::create_dir(folder.path("data")).unwrap();
    let mut windows = [Session::start(&store), Session::start(&store)];
    // Marks of windows that are gone, and marks that someone has opened again and so may replace.
    let (mut orphans, mut taken_up) = (HashSet::new(), HashSet::new());
    let (mut is_failing, mut checked) = (false, 0);
    let set_failing = |fails: bool| {
        if fails {
            std::fs::rename(folder.path("data"), folder.path("away")).unwrap();
            folder.write("data", "in the way");
        } else {
            std::fs::remove_file(folder.path("data")).unwrap();
            std::fs::rename(folder.path("away"), folder.path("data")).unwrap();
        }
    };
    for step in 0..120 {
        let window = &mut windows[rng.random_range(..2_usize)];
        let (mark, before) = (format!("<{step}>"), window.work.piece());
        let a_draft = |window: &mut Session, rng: &mut Xoshiro256PlusPlus| {
            let drafts = block_on(window.collection.list(Section::Drafts));
            (!drafts.is_empty()).then(|| drafts[rng.random_range(..drafts.len())].key.clone())
        };
        match rng.random_range(0..20) {
            0..5 => {
                // Only what this window then replaces may go from a draft that it has taken up.
                taken_up.extend(window.marks());
                window.work.edit(|document| document.preset.set("text", &mark).unwrap());
                window.note_edit();
            }
            5..7 => {
                let (id, other) =
                    (window.work.preset().layers()[0].id(), ["fire", "smoke"][rng.random_range(..2_usize)]);
                let earlier = window.work.document.clone();
                window.work.edit(|document| document.switch_effect(id, Kind::named(other).unwrap()));
                if window.work.document != earlier {
                    window.note_edit();
                }
            }
            7 => window.work.open(Opening::untouched(builtin::preset("smoke").unwrap())),
            8 => {
                let mut pasted = builtin::preset("fire").unwrap();
                pasted.set("text", &mark).unwrap();
                window.work.open(Opening::new(pasted, Home::Nowhere));
                window.note_edit();
            }
            9..11 => {
                let opened =
                    a_draft(window, &mut rng).and_then(|key| block_on(window.collection.apply(Change::Open(key))).ok());
                if let Some(Some(LibraryNews::Opened(opening))) = opened {
                    window.work.open(opening);
                }
            }
            kind @ 11..15 => {
                let (marks, can_move) =
                    (window.marks(), if kind < 14 { window.work.can_undo() } else { window.work.can_redo() });
                if kind < 14 {
                    window.work.undo()
                } else {
                    window.work.redo()
                }
                if window.work.piece() == before && can_move {
                    taken_up.extend(marks.difference(&window.marks()).cloned());
                    window.owed.insert(before, window.marks());
                } else if window.work.piece() != before {
                    // Going back past a piece of work keeps all of it.
                    window
                        .owed
                        .extend(window.newest.get(&before).filter(|_| kind < 14).map(|marks| (before, marks.clone())));
                    let (piece, marks) = (window.work.piece(), window.marks());
                    taken_up.extend(
                        window
                            .owed
                            .insert(piece, marks.clone())
                            .into_iter()
                            .flatten()
                            .filter(|mark| !marks.contains(mark)),
                    );
                }
            }
            15 => {
                _ = a_draft(window, &mut rng)
                    .map(|key| block_on(window.collection.apply(Change::Delete { key, name: String::new() })))
            }
            16 => {
                is_failing = !is_failing;
                set_failing(is_failing);
            }
            17 if !is_failing => {
                // A kill: nothing more is written, and its claims end.
                let still_owed = |(piece, marks): (&PieceId, &HashSet<String>)| marks & &window.owed[piece];
                orphans.extend(window.written.iter().flat_map(still_owed));
                *window = Session::start(&store);
            }
            _ => assert!(window.flush() || is_failing, "seed {seed}, step {step}"),
        }
        let window = &mut windows[rng.random_range(..2_usize)];
        if !is_failing && rng.random_bool(0.5) {
            assert!(window.flush());
            let on_screen = window.owed.get(&window.work.piece()).into_iter().flatten();
            let left = window.owed.values().flatten().chain(&orphans).filter(|mark| !taken_up.contains(*mark));
            for mark in on_screen.chain(left) {
                assert!(is_stored(&folder, mark), "seed {seed}, step {step}: {mark} is lost");
                checked += 1;
            }
        }
    }
    checked
}

#[test]
fn every_edited_state_that_was_current_is_still_on_disk() {
    let checked: usize = (0..40).map(use_at_random).sum();
    assert!(checked > 2000, "only {checked} marks were looked for");
}
