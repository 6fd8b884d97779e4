//! Finishing one child: its own keys over its base's.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};

use hashbrown::HashMap;

use super::Keys;
use crate::content::{
    Name, Path, Segment,
    part::{List, Part, View},
};

/// A scratch copy of what a child's part is compared with.
pub(super) struct Side<'a> {
    part: &'a mut dyn Part,
    /// It has no value here, so `part` is only a blank.
    is_absent: bool,
}

impl<'a> Side<'a> {
    pub(super) fn present(part: &'a mut dyn Part) -> Self {
        Self { part, is_absent: false }
    }

    fn holds(&self, value: &dyn Part) -> bool {
        !self.is_absent && value.equals(self.part)
    }
}

/// Paths start within the child.
#[derive(Default)]
pub(super) struct Merge {
    path: Path,
    /// The required keys that neither the child nor its base gives.
    pub(super) missing: Vec<Path>,
    /// The inherited keys that an edit took out.
    pub(super) removed: Vec<String>,
}

impl Merge {
    /// Fills `part` in from `base`, and gives its own keys, or `None` if all of it is inherited.
    /// `before` and `was_own` are from when it was last finished.
    pub(super) fn part(
        &mut self,
        part: &mut dyn Part,
        was_own: Option<&Keys>,
        before: Side<'_>,
        base: Side<'_>,
    ) -> Option<Keys> {
        let is_edited = !before.holds(part);
        let is_own = if is_edited { !base.holds(part) } else { was_own.is_some() };
        if !is_own {
            if base.is_absent {
                self.missing.push(self.path.clone());
            }
            part.assign(base.part);
            return None;
        }
        // A map that was written empty stays so, and one that the base lacks must be written.
        let stays = !is_edited || base.is_absent;
        let within = |segment: &Segment| was_own.and_then(|keys| keys.0.get(segment));
        let mut own = Keys::default();
        match (part.view(), before.part.view(), base.part.view()) {
            (View::Optional(optional), View::Optional(earlier), View::Optional(inherited)) => {
                let (was_absent, is_absent) = (earlier.get().is_none(), inherited.get().is_none());
                let Some(part) = optional.get() else {
                    self.removed.extend((!is_absent).then(|| self.path.to_string()));
                    return None;
                };
                let before = Side { part: earlier.fill(), is_absent: was_absent };
                return self.part(part, was_own, before, Side { part: inherited.fill(), is_absent });
            }
            (View::Record(fields), View::Record(earlier), View::Record(inherited)) => {
                for ((field, earlier), inherited) in fields.into_iter().zip(earlier).zip(inherited) {
                    let before = Side { part: earlier.part, is_absent: before.is_absent && field.required };
                    let base = Side { part: inherited.part, is_absent: base.is_absent && field.required };
                    let key = Segment::Key(field.name);
                    self.path.push(key.clone());
                    own.0.extend(self.part(field.part, within(&key), before, base).map(|keys| (key, keys)));
                    self.path.pop();
                }
            }
            (View::Choice(choice), View::Choice(earlier), View::Choice(inherited)) => {
                let name = choice.chosen();
                let was_absent = before.is_absent || earlier.chosen() != name;
                let is_absent = base.is_absent || inherited.chosen() != name;
                for (other, is_absent) in [(&mut *earlier, was_absent), (&mut *inherited, is_absent)] {
                    if is_absent {
                        other.choose(name);
                    }
                }
                let (Some(payload), Some(earlier), Some(inherited)) =
                    (choice.payload(), earlier.payload(), inherited.payload())
                else {
                    return Some(own);
                };
                let key = Segment::Key(name);
                let (before, base) =
                    (Side { part: earlier, is_absent: was_absent }, Side { part: inherited, is_absent });
                self.path.push(key.clone());
                let keys = self.part(payload, within(&key), before, base);
                self.path.pop();
                own.0.extend(keys.map(|keys| (key, keys)));
            }
            (View::List(table), View::List(earlier), View::List(inherited)) if table.is_table() => {
                own = self.table(table, was_own, earlier, inherited);
                part.assign(base.part);
            }
            _ => return Some(own),
        }
        (stays || !own.0.is_empty()).then_some(own)
    }

    /// Writes the table's own entries over `base`, each of them whole, and gives their names.
    fn table(
        &mut self,
        table: &mut dyn List,
        was_own: Option<&Keys>,
        before: &mut dyn List,
        base: &mut dyn List,
    ) -> Keys {
        let (earlier, mut inherited, mut own) = (places(before), places(base), Keys::default());
        for place in 0..table.count() {
            let (Some(name), Some(entry)) = (table.name(place).cloned(), table.item(place)) else { continue };
            let holds = |list: &mut dyn List, place: Option<usize>| {
                place.and_then(|place| list.item(place)).is_some_and(|other| entry.equals(other))
            };
            let (key, slot) = (Segment::Entry(name.clone()), inherited.remove(&name));
            let is_edited = !holds(before, earlier.get(&name).copied());
            let is_own = if is_edited {
                !holds(base, slot)
            } else {
                was_own.is_some_and(|keys| keys.0.contains_key(&key))
            };
            if !is_own {
                continue;
            }
            let slot = slot.unwrap_or_else(|| {
                base.append();
                base.count() - 1
            });
            base.item(slot).into_iter().for_each(|item| item.assign(entry));
            base.name(slot).into_iter().for_each(|key| key.clone_from(&name));
            own.0.insert(key, Keys::default());
        }
        let mut removed: Vec<_> =
            inherited.into_iter().filter(|(name, _)| earlier.contains_key(name)).collect();
        removed.sort_unstable_by_key(|&(_, slot)| slot);
        removed.iter().rev().for_each(|&(_, slot)| base.delete(slot));
        self.removed
            .extend(removed.into_iter().map(|(name, _)| self.path.join(Segment::Entry(name)).to_string()));
        own
    }
}

fn places(table: &mut dyn List) -> HashMap<Name, usize> {
    (0..table.count()).filter_map(|place| Some((table.name(place)?.clone(), place))).collect()
}
