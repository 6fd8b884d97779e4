//! Joining what changed on disk with what changed in the editor, definition by definition.

use attr_core::content::{Content, Table};

use super::entry::{Entry, Kind};

/// Three versions of something: as it was loaded, as it is in the editor, and as it is on disk.
pub(super) struct Versions<T> {
    pub base: T,
    pub mine: T,
    pub theirs: T,
}

impl<T: Copy + PartialEq> Versions<T> {
    fn map<U>(&self, part: impl Fn(T) -> U) -> Versions<U> {
        Versions { base: part(self.base), mine: part(self.mine), theirs: part(self.theirs) }
    }

    /// The version that changed. If both did, and differ, it is mine and a clash is noted.
    fn pick(&self, entry: Entry, clashes: &mut Vec<Entry>) -> T {
        if self.mine == self.theirs {
            clashes.retain(|clash| *clash != entry);
            return self.theirs;
        }
        // An unsettled clash is still one, whatever has changed since.
        let is_known = clashes.contains(&entry);
        if self.mine == self.base && !is_known {
            return self.theirs;
        }
        if self.theirs != self.base && !is_known {
            clashes.push(entry);
        }
        self.mine
    }
}

pub(super) fn merge(versions: &Versions<&Content>, clashes: &mut Vec<Entry>) -> Content {
    let Versions { base, mine, theirs } = *versions;
    let mut merged = theirs.clone();
    merged.tags.retain(|tag| mine.tags.contains(tag) || !base.tags.contains(tag));
    let added = mine.tags.iter().filter(|tag| !base.tags.contains(tag) && !theirs.tags.contains(tag));
    merged.tags.extend(added.cloned());
    merged.slots = versions.map(|content| content.slots).pick(Entry::Setting("slots"), clashes);
    merged.combat = versions.map(|content| &content.combat).pick(Entry::Setting("combat"), clashes).clone();
    merged.regeneration =
        versions.map(|content| &content.regeneration).pick(Entry::Setting("regeneration"), clashes).clone();
    merged.formulas =
        versions.map(|content| &content.formulas).pick(Entry::Setting("formulas"), clashes).clone();
    merged.tables = versions.map(|content| &content.tables).pick(Entry::Setting("tables"), clashes).clone();
    merged.groups = versions.map(|content| &content.groups).pick(Entry::Setting("groups"), clashes).clone();
    merged.alias = versions.map(|content| &content.alias).pick(Entry::Setting("alias"), clashes).clone();
    merged.abilities = table(&versions.map(|content| &content.abilities), Kind::Ability, clashes);
    merged.effects = table(&versions.map(|content| &content.effects), Kind::Effect, clashes);
    merged.item_slots =
        versions.map(|content| &content.item_slots).pick(Entry::Setting("item_slots"), clashes).clone();
    merged.items = table(&versions.map(|content| &content.items), Kind::Item, clashes);
    merged.ability_sets = table(&versions.map(|content| &content.ability_sets), Kind::Set, clashes);
    merged
}

fn table<T: Clone + PartialEq>(
    tables: &Versions<&Table<T>>,
    kind: Kind,
    clashes: &mut Vec<Entry>,
) -> Table<T> {
    let only_mine = tables.mine.iter().filter(|(name, _)| tables.theirs.get(name).is_none());
    let mut merged = Table::default();
    for (name, _) in tables.theirs.iter().chain(only_mine) {
        if let Some(kept) =
            tables.map(|table| table.get(name)).pick(Entry::Named(kind, name.clone()), clashes)
        {
            merged.push(name, kept.clone());
        }
    }
    merged
}

/// Makes one entry of `mine` as it is in `theirs`.
pub(super) fn take(mine: &mut Content, theirs: &Content, entry: &Entry) {
    match entry {
        Entry::Named(Kind::Ability, name) => take_named(&mut mine.abilities, &theirs.abilities, name),
        Entry::Named(Kind::Effect, name) => take_named(&mut mine.effects, &theirs.effects, name),
        Entry::Named(Kind::Set, name) => take_named(&mut mine.ability_sets, &theirs.ability_sets, name),
        Entry::Named(Kind::Item, name) => take_named(&mut mine.items, &theirs.items, name),
        Entry::Setting("item_slots") => mine.item_slots.clone_from(&theirs.item_slots),
        Entry::Setting("slots") => mine.slots = theirs.slots,
        Entry::Setting("combat") => mine.combat.clone_from(&theirs.combat),
        Entry::Setting("regeneration") => mine.regeneration.clone_from(&theirs.regeneration),
        Entry::Setting("formulas") => mine.formulas.clone_from(&theirs.formulas),
        Entry::Setting("tables") => mine.tables.clone_from(&theirs.tables),
        Entry::Setting("groups") => mine.groups.clone_from(&theirs.groups),
        Entry::Setting("alias") => mine.alias.clone_from(&theirs.alias),
        Entry::Named(Kind::Tag, _) | Entry::Setting(_) => {}
    }
}

fn take_named<T: Clone>(mine: &mut Table<T>, theirs: &Table<T>, name: &str) {
    match (mine.get_mut(name), theirs.get(name)) {
        (Some(mine), Some(theirs)) => mine.clone_from(theirs),
        (None, Some(theirs)) => mine.push(name, theirs.clone()),
        (_, None) => _ = mine.remove(name),
    }
}
