//! What the player plays, and in what order.

use std::sync::{Arc, mpsc};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use scene::Preset;

use crate::input::stem_of;
use crate::remote::is_called;
use crate::{builtin, platform};

#[derive(Clone)]
pub struct Item {
    /// Its file's path, or its built-in name.
    pub key: String,
    pub preset: Arc<Preset>,
}

pub fn whole_gallery() -> Vec<Item> {
    builtin::PRESETS.iter().map(|(key, preset)| Item { key: (*key).into(), preset: preset.clone().into() }).collect()
}

#[derive(Default)]
pub struct Playlist {
    items: Vec<Item>,
    shuffles: bool,
    /// The places of the items as they are to come, and how far along that is.
    order: Vec<usize>,
    turn: usize,
    /// Brings the whole list again whenever a file has changed.
    pub updates: Option<mpsc::Receiver<Vec<Item>>>,
}

impl Playlist {
    pub fn new(items: Vec<Item>, shuffles: bool) -> Self {
        let mut list = Self { shuffles, ..Self::default() };
        list.replace(items);
        list
    }

    pub fn has_several(&self) -> bool {
        self.items.len() > 1
    }

    pub fn present(&self) -> Option<&Item> {
        self.items.get(*self.order.get(self.turn)?)
    }

    /// Stays with the present item if that is still there, and otherwise has the one after it.
    fn replace(&mut self, items: Vec<Item>) {
        let is_same_list = items.iter().map(|item| &item.key).eq(self.items.iter().map(|item| &item.key));
        let (key, old) = (self.present().map(|item| item.key.clone()), std::mem::replace(&mut self.items, items));
        if !is_same_list || old.is_empty() {
            self.order = (0..self.items.len()).collect();
            self.shuffle(self.order.len());
            let kept = self.order.iter().position(|&place| Some(&self.items[place].key) == key.as_ref());
            self.turn = kept.unwrap_or(self.turn) % self.order.len().max(1);
        }
    }

    fn shuffle(&mut self, count: usize) {
        if self.shuffles {
            self.order[..count].shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(platform::entropy()));
        }
    }

    pub fn follow_files(&mut self) {
        let latest = self.updates.iter().flat_map(mpsc::Receiver::try_iter).last();
        latest.filter(|items| !items.is_empty()).into_iter().for_each(|items| self.replace(items));
    }

    pub fn drop_present(&mut self) {
        let key = self.present().map(|item| item.key.clone());
        self.replace(self.items.iter().filter(|item| Some(&item.key) != key.as_ref()).cloned().collect());
    }

    pub fn step(&mut self, by: isize) {
        // The one just shown stays last, so that it does not come twice running.
        if by > 0 && self.turn + 1 == self.order.len() {
            self.shuffle(self.turn);
        }
        self.turn = (self.turn as isize + by).rem_euclid(self.order.len().max(1) as isize) as usize;
    }

    /// Returns whether the list has that place.
    pub fn go_to(&mut self, place: usize) -> bool {
        self.order.iter().position(|&own| own == place).map(|turn| self.turn = turn).is_some()
    }

    /// For a file's name without its ending, or else a preset's name, or else a path.
    pub fn place_of(&self, name: &str) -> Option<usize> {
        let by_stem = |wanted: &str| self.items.iter().position(|item| is_called(&stem_of(&item.key), wanted));
        let by_name = || self.items.iter().position(|item| is_called(&item.preset.name, name));
        by_stem(name).or_else(by_name).or_else(|| by_stem(&stem_of(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk(list: &mut Playlist, steps: &[isize]) -> Vec<String> {
        steps.iter().map(|&by| (list.step(by), list.present().unwrap().key.clone()).1).collect()
    }

    #[test]
    fn a_shuffled_list_goes_back_the_way_it_came_and_repeats_nothing_at_once() {
        let mut list = Playlist::new(whole_gallery()[..4].to_vec(), true);
        let seen = walk(&mut list, &[0, 1, 1, -1, -1]);
        assert_eq!((&seen[0], &seen[1]), (&seen[4], &seen[3]));
        assert!(walk(&mut list, &[1; 200]).windows(2).all(|pair| pair[0] != pair[1]));
    }

    #[test]
    fn a_dot_in_a_name_is_not_taken_for_an_ending() {
        let item = |key: &str| Item { key: key.into(), ..whole_gallery().remove(0) };
        let list = Playlist::new(["show/intro.json", "show/intro.2.json"].map(item).into(), false);
        let places = ["intro", "intro.json", "intro.2", "mine/intro.2.json"].map(|name| list.place_of(name));
        assert_eq!(places, [0, 0, 1, 1].map(Some));
    }

    #[test]
    fn it_keeps_its_place_as_others_come_and_go() {
        let all = whole_gallery();
        let mut list = Playlist::new(all[1..4].to_vec(), false);
        assert!(list.go_to(list.place_of(&all[2].preset.name.to_uppercase()).unwrap()) && !list.go_to(3));
        list.replace(all[..5].to_vec());
        assert_eq!(walk(&mut list, &[0]), [&*all[2].key]);
        list.drop_present();
        assert_eq!(walk(&mut list, &[0, -1]), [&*all[3].key, &all[1].key]);
    }
}
