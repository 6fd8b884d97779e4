//! Definitions by name.

use alloc::{format, string::String, vec::Vec};
use core::mem::take;

use hashbrown::HashMap;

use super::{
    Name,
    part::{List, Part, Sealed, View},
};

/// The key beside a record's tables that lists their names in order, for formats that sort maps.
pub(crate) const KEY_ORDER: &str = "key_order";

pub(crate) fn not_a_table(key: &str) -> String {
    format!("`{KEY_ORDER}` lists `{key:.40}`, which is not a table of named entries here")
}

/// Named entries, in the order in which they were written.
#[derive(Clone, Debug, PartialEq)]
pub struct Table<T>(pub(crate) Vec<(Name, T)>);

impl<T> Table<T> {
    /// The number of entries.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no entries.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The entry called `name`.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<&T> {
        self.place(name).map(|place| &self.0[place].1)
    }

    /// The entry called `name`.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.place(name).map(|place| &mut self.0[place].1)
    }

    /// Appends an entry. A second one of the same name is reported when the content is checked.
    pub fn push(&mut self, name: &str, entry: T) {
        self.0.push((name.into(), entry));
    }

    /// Takes out the entry called `name`.
    pub fn remove(&mut self, name: &str) -> Option<T> {
        self.place(name).map(|place| self.0.remove(place).1)
    }

    /// Every name and entry.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Name, &T)> + Clone {
        self.0.iter().map(|(name, entry)| (name, entry))
    }

    pub(super) fn key_mut(&mut self, name: &str) -> Option<&mut Name> {
        self.place(name).map(|place| &mut self.0[place].0)
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|(known, _)| known == name)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Sealed for Table<T> {}

impl<T: Part + Default + Clone + PartialEq> Part for Table<T> {
    fn view(&mut self) -> View<'_> {
        View::List(self)
    }
}

impl<T: Part + Default> List for Table<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn item(&mut self, place: usize) -> Option<&mut dyn Part> {
        Some(&mut self.0.get_mut(place)?.1)
    }

    fn append(&mut self) -> &mut dyn Part {
        &mut self.0.push_mut(Default::default()).1
    }

    fn delete(&mut self, place: usize) {
        if place < self.len() {
            self.0.remove(place);
        }
    }

    fn exchange(&mut self, a: usize, b: usize) {
        if a.max(b) < self.len() {
            self.0.swap(a, b);
        }
    }

    fn is_table(&self) -> bool {
        true
    }

    fn name(&mut self, place: usize) -> Option<&mut Name> {
        Some(&mut self.0.get_mut(place)?.0)
    }

    fn reorder(&mut self, start: usize, order: &[Name]) {
        let ranks: HashMap<&Name, usize> = order.iter().zip(0..).collect();
        let mut slots: Vec<_> =
            self.0.iter_mut().skip(start).filter(|(name, _)| ranks.contains_key(name)).collect();
        let mut entries: Vec<_> = slots.iter_mut().map(|slot| take(*slot)).collect();
        entries.sort_by_cached_key(|(name, _)| ranks[name]);
        slots.into_iter().zip(entries).for_each(|(slot, entry)| *slot = entry);
    }
}
