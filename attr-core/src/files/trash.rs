//! What saves have deleted from a file, so that an undo can put it back as it was written.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};

use hashbrown::{HashMap, HashSet};
use toml_edit::{DocumentMut, Item, Key};

use super::typed::plain;
use super::{emit::Place, pieces::comments};
use crate::content::{Name, written::Written};

/// A deleted key of a map.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) value: Written,
    pub(super) place: Place,
    pub(super) key: Key,
    pub(super) item: Item,
}

/// An item of a list, with the text above it and at the end of its line if it is between brackets.
#[derive(Clone, Debug)]
pub(super) struct ListItem {
    pub(super) item: Item,
    pub(super) above: String,
    pub(super) after: String,
}

/// Each thing is filed under the keys that lead to it. Places in lists are left out, since they shift.
#[derive(Clone, Debug, Default)]
pub(super) struct Trash {
    entries: HashMap<Vec<Name>, Vec<Entry>>,
    items: HashMap<Vec<Name>, Vec<(Written, ListItem)>>,
    /// The keys that lead to what is being patched.
    pub(super) path: Vec<Name>,
    /// The comments of what this save has deleted.
    pub(super) comments: HashSet<String>,
}

impl Trash {
    pub(super) fn put_entry(&mut self, entry: Entry) {
        self.note_comments(&entry.key, &entry.item);
        self.entries.entry_ref(&self.path[..]).or_default().push(entry);
    }

    /// The entry that `value` brings back. A definition may have been edited since; a field not.
    pub(super) fn take_entry(&mut self, value: &Written, place: Place) -> Option<Entry> {
        let (is_definition, entries) = (self.path.len() <= 2, self.entries.get_mut(&self.path)?);
        let value = &plain(value);
        let found = entries.iter().rposition(|entry| {
            (entry.place == Place::Inline) == (place == Place::Inline)
                && match (&entry.value, value) {
                    (old, new) if old == new => true,
                    (Written::List(old), Written::List(new)) => old.iter().any(|item| new.contains(item)),
                    _ => is_definition,
                }
        });
        Some(entries.remove(found?))
    }

    pub(super) fn put_item(&mut self, value: &Written, item: ListItem) {
        self.note_comments(&Key::new("item"), &item.item);
        self.comments.extend(comments(&item.above).chain(comments(&item.after)).map(String::from));
        self.items.entry_ref(&self.path[..]).or_default().push((value.clone(), item));
    }

    /// The item that `value` brings back, if it was written as `fits` requires.
    pub(super) fn take_item(&mut self, value: &Written, fits: fn(&Item) -> bool) -> Option<ListItem> {
        let (items, value) = (self.items.get_mut(&self.path)?, &plain(value));
        let found = items.iter().rposition(|(old, listed)| old == value && fits(&listed.item))?;
        Some(items.remove(found).1)
    }

    /// The last value of a definition that was deleted from the top-level table `key`.
    pub(super) fn definition(&self, key: &str, name: &Name) -> Option<&Written> {
        let alone = self.values(&[key.into(), name.clone()]).next();
        alone.or_else(|| {
            self.values(&[key.into()]).find_map(|table| {
                let Written::Table(entries) = table else { return None };
                entries.iter().find(|(known, _)| known == name).map(|(_, value)| value)
            })
        })
    }

    /// Whether `item` was deleted from the top-level list `key`.
    pub(super) fn has_item(&self, key: &str, item: &Written) -> bool {
        let (path, item) = ([key.into()], &plain(item));
        self.items.get(&path[..]).is_some_and(|items| items.iter().any(|(old, _)| old == item))
            || self.values(&path).any(|list| matches!(list, Written::List(items) if items.contains(item)))
    }

    /// The latest first.
    fn values(&self, path: &[Name]) -> impl Iterator<Item = &Written> + use<'_> {
        self.entries.get(path).into_iter().flatten().rev().map(|entry| &entry.value)
    }

    fn note_comments(&mut self, key: &Key, item: &Item) {
        let mut alone = DocumentMut::new();
        alone.insert_formatted(key, item.clone());
        self.comments.extend(comments(&alone.to_string()).map(String::from));
    }
}
