//! Which file each part of edited content belongs in.

use alloc::{
    format,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};

use hashbrown::{HashMap, HashSet};

use super::{lists::align, trash::Trash, typed::plain};
use crate::content::{
    Content, Name, Segment,
    origins::Origin,
    part::{Part, View},
    written::{Entries, Written},
};

/// How many items of one kind each file has.
pub(super) type Counts = HashMap<Arc<str>, usize>;

/// One file's share of the content.
#[derive(Default)]
pub(super) struct Share {
    /// What it holds, with renamed entries under their new names.
    pub(super) old: Entries,
    /// What it is to hold.
    pub(super) new: Entries,
    /// A top-level table, an entry's name in the file, and its new name.
    pub(super) renames: Vec<(&'static str, Name, Name)>,
}

impl Share {
    pub(super) fn is_changed(&self) -> bool {
        !self.renames.is_empty() || difference(&self.old, &self.new).is_some()
    }
}

/// Shares out `edited` among the files from which `loaded` came.
pub(super) struct Plan<'a> {
    pub(super) loaded: &'a Content,
    pub(super) edited: &'a Content,
    /// The file for whatever is new under a top-level key.
    pub(super) home: &'a dyn Fn(&'static str, &Counts) -> Arc<str>,
    /// What was deleted from each file, to which it returns.
    pub(super) trash: Vec<(Arc<str>, &'a Trash)>,
    pub(super) shares: HashMap<Arc<str>, Share>,
}

impl Plan<'_> {
    pub(super) fn divide(&mut self, old: &Entries, new: &Entries) {
        let mut blank = Content::default();
        let View::Record(fields) = blank.view() else { return };
        for key in fields.iter().map(|field| field.name) {
            let (old, new) = (get(old, key), get(new, key));
            match old.or(new) {
                Some(Written::List(_)) => self.list(key, items(old), items(new)),
                Some(Written::Table(_)) => self.table(key, named(old), named(new)),
                _ => {
                    let file = self
                        .origin(&[Segment::Key(key)])
                        .unwrap_or_else(|| (self.home)(key, &HashMap::new()));
                    let share = self.shares.entry(file).or_default();
                    share.old.extend(old.map(|old| (key.into(), old.clone())));
                    share.new.extend(new.map(|new| (key.into(), new.clone())));
                }
            }
        }
    }

    fn origin(&self, path: &[Segment]) -> Option<Arc<str>> {
        self.loaded.origins.find(path).map(|(file, _)| file.clone())
    }

    /// The file of each old item, and the one for new items.
    fn files(&self, key: &'static str, steps: impl Iterator<Item = Segment>) -> (Vec<Arc<str>>, Arc<str>) {
        let files: Vec<_> =
            steps.map(|step| self.origin(&[Segment::Key(key), step]).unwrap_or_default()).collect();
        let mut counts = HashMap::new();
        files.iter().for_each(|file| *counts.entry(file.clone()).or_default() += 1);
        (files, (self.home)(key, &counts))
    }

    fn list(&mut self, key: &'static str, old: &[Written], new: &[Written]) {
        let (files, home) = self.files(key, (0..old.len()).map(Segment::Item));
        for (file, item) in files.iter().zip(old) {
            push(&mut self.shares.entry(file.clone()).or_default().old, key, None, item);
        }
        for (place, item) in align(old, new).into_iter().zip(new) {
            let former = || self.trash.iter().find(|(_, trash)| trash.has_item(key, item));
            let file = place.map_or_else(|| former().map_or(&home, |(file, _)| file), |place| &files[place]);
            push(&mut self.shares.entry(file.clone()).or_default().new, key, None, item);
        }
    }

    fn table(&mut self, key: &'static str, old: &[(Name, Written)], new: &[(Name, Written)]) {
        let (files, home) = self.files(key, old.iter().map(|(name, _)| Segment::Entry(name.clone())));
        let origin = |content: &Content, name: &Name| -> Option<Origin> {
            content.origins.find(&[Segment::Key(key), Segment::Entry(name.clone())]).cloned()
        };
        let places: HashMap<&Name, usize> = old.iter().map(|(name, _)| name).zip(0..).collect();
        let kept: HashSet<&Name> = new.iter().map(|(name, _)| name).collect();
        let mut gone: Vec<usize> = (0..old.len()).filter(|&place| !kept.contains(&old[place].0)).collect();
        let mut names: Vec<&Name> = old.iter().map(|(name, _)| name).collect();
        for (name, entry) in new {
            let former =
                self.trash.iter().find_map(|(file, trash)| Some((file, trash.definition(key, name)?)));
            let place = places.get(name).copied().or_else(|| {
                if former.is_some_and(|(_, deleted)| *deleted == plain(entry)) {
                    return None;
                }
                // `Content::rename` carries an origin along. An undo past a save has only the value.
                let was = origin(self.edited, name);
                let renamed = gone.iter().position(|&place| origin(self.loaded, &old[place].0) == was);
                Some(gone.remove(renamed.or_else(|| gone.iter().position(|&place| old[place].1 == *entry))?))
            });
            let file = place.map_or(former.map_or(&home, |(file, _)| file), |place| &files[place]);
            let share = self.shares.entry(file.clone()).or_default();
            push(&mut share.new, key, Some(name), entry);
            if let Some(place) = place.filter(|&place| names[place] != name) {
                share.renames.push((key, names[place].clone(), name.clone()));
                names[place] = name;
            }
        }
        for ((file, name), (_, entry)) in files.into_iter().zip(names).zip(old) {
            push(&mut self.shares.entry(file).or_default().old, key, Some(name), entry);
        }
    }
}

fn get<'a>(entries: &'a Entries, key: &str) -> Option<&'a Written> {
    entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

fn items(list: Option<&Written>) -> &[Written] {
    if let Some(Written::List(items)) = list { items } else { &[] }
}

fn named(table: Option<&Written>) -> &[(Name, Written)] {
    if let Some(Written::Table(entries)) = table { entries } else { &[] }
}

/// Adds to the list or table under `key`, which is the last key if it is there at all.
fn push(fields: &mut Entries, key: &str, name: Option<&Name>, value: &Written) {
    if fields.last().is_none_or(|(last, _)| last != key) {
        fields.push((key.into(), name.map_or(Written::List(Vec::new()), |_| Written::Table(Vec::new()))));
    }
    match (fields.last_mut(), name) {
        (Some((_, Written::Table(entries))), Some(name)) => entries.push((name.clone(), value.clone())),
        (Some((_, Written::List(items))), _) => items.push(value.clone()),
        _ => {}
    }
}

/// The dotted name of the first thing that differs. The order of named entries does not count.
pub(super) fn difference(old: &Entries, new: &Entries) -> Option<String> {
    let mut others: HashMap<&Name, &Written> = old.iter().map(|(name, value)| (name, value)).collect();
    let changed = new.iter().find_map(|(name, value)| {
        let inner = others.remove(name).map_or(Some(String::new()), |other| within(other, value))?;
        Some(format!("{name}{inner}"))
    });
    changed
        .or_else(|| old.iter().find(|(name, _)| others.contains_key(name)).map(|(name, _)| name.to_string()))
}

fn within(old: &Written, new: &Written) -> Option<String> {
    match (old, new) {
        (Written::Table(old), Written::Table(new))
        | (Written::Record { fields: old, .. }, Written::Record { fields: new, .. }) => {
            difference(old, new).map(|name| format!(".{name}"))
        }
        (Written::List(old), Written::List(new)) if old.len() == new.len() => {
            old.iter().zip(new).find_map(|(old, new)| within(old, new)).map(|_| String::new())
        }
        (Written::Choice(was, Some(old)), Written::Choice(name, Some(new))) if was == name => {
            within(old, new).map(|_| String::new())
        }
        _ => (old != new).then(String::new),
    }
}
