//! Changes a TOML document where its content changed, and nowhere else.

use alloc::{string::ToString, vec::Vec};
use core::mem::take;

use hashbrown::HashMap;
use toml_edit::{InlineTable, Item, Key, TableLike, Value};

use super::{
    emit::{self, Place},
    lists::{list, raw},
    trash::{Entry, Trash},
    typed,
};
use crate::content::{
    Clock, Magnitude, Name, Span,
    written::{Entries, Written},
};

/// Makes a map that reads as `old` read as `new`.
pub(super) fn entries(
    table: &mut dyn TableLike,
    old: &Entries,
    new: &Entries,
    place: Place,
    trash: &mut Trash,
) {
    let mut old: HashMap<&Name, &Written> = old.iter().map(|(name, value)| (name, value)).collect();
    let is_top = place == Place::Top;
    for (name, value) in new {
        trash.path.push(name.clone());
        match (table.get_mut(name), old.remove(name)) {
            (Some(item), Some(old)) => patch(item, old, value, is_top, trash),
            // The file spelt out the default.
            (Some(item), None) if matches!(value, Written::Table(_)) => {
                patch(item, &Written::Table(Vec::new()), value, is_top, trash);
            }
            (Some(item), None) => replace(item, value),
            (None, _) => match trash.take_entry(value, place) {
                Some(old) => {
                    patch(table.entry_format(&old.key).or_insert(old.item), &old.value, value, is_top, trash);
                }
                None => _ = table.insert(name, emit::item(value, place)),
            },
        }
        trash.path.pop();
    }
    for (name, value) in old {
        if let Some((key, item)) = table.key(name).cloned().zip(table.remove(name)) {
            trash.path.push(name.clone());
            trash.put_entry(Entry { value: value.clone(), place, key, item });
            trash.path.pop();
        }
    }
}

/// Gives an entry another name, in the same place.
pub(super) fn rename(table: &mut dyn TableLike, from: &str, to: &str) {
    let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
    let items: Vec<Item> = table.iter_mut().map(|(_, item)| take(item)).collect();
    table.clear();
    for (mut key, item) in keys.into_iter().zip(items) {
        if key == from {
            key = Key::new(to)
                .with_leaf_decor(key.leaf_decor().clone())
                .with_dotted_decor(key.dotted_decor().clone());
        }
        table.entry_format(&key).or_insert(item);
    }
}

pub(super) fn patch(item: &mut Item, old: &Written, new: &Written, is_top: bool, trash: &mut Trash) {
    match (old, new) {
        _ if old == new => {}
        (Written::Table(old), Written::Table(new)) => {
            map(item, old, new, if is_top { Place::Definitions } else { Place::Lines }, trash);
        }
        (Written::Record { fields: before, first }, Written::Record { fields: after, .. }) => {
            if item.is_table_like() {
                let extends = |fields: &Entries| fields.iter().any(|(name, _)| name == "extends");
                if extends(after) && !extends(before) {
                    drop_defaults(item, old);
                }
                return map(item, before, after, Place::Lines, trash);
            }
            match (emit::sole(old), emit::sole(new), item.as_value_mut()) {
                (Some(old), Some(new), _) if !emit::value(new).is_inline_table() => {
                    patch(item, old, new, false, trash);
                }
                (Some(_), None, Some(value)) => {
                    wrap(value, |bare| InlineTable::from_iter([(*first, bare)]).into());
                    map(item, before, after, Place::Lines, trash);
                }
                _ => replace(item, new),
            }
        }
        (Written::Choice(was, Some(before)), Written::Choice(name, Some(after))) if was == name => {
            match item.as_table_like_mut().and_then(|table| table.iter_mut().next()) {
                Some((_, payload)) => patch(payload, before, after, false, trash),
                None => replace(item, new),
            }
        }
        (Written::List(old), Written::List(new)) => list(item, old, new, trash),
        _ if let (Some(old), Some(new), Some(array)) = (levels(old), levels(new), item.as_array_mut())
            && old.len() == new.len() =>
        {
            for (level, (_, new)) in old.iter().zip(&new).enumerate().filter(|(_, (old, new))| old != new) {
                array.replace(level, emit::value(new));
            }
        }
        // What an undo brings back keeps its own quotes.
        _ if item.as_str().is_some_and(|text| emit::value(new).as_str() == Some(text)) => {}
        _ => replace(item, new),
    }
}

/// Removes the keys that only spell out a default. Beside a new `extends` they would be overrides.
fn drop_defaults(item: &mut Item, written: &Written) {
    let Some(table) = item.as_table_like_mut() else { return };
    match written {
        Written::Record { fields, .. } => {
            let keys: Vec<_> = table.iter().map(|(key, _)| key.to_string()).collect();
            for key in keys {
                match (fields.iter().find(|(name, _)| *name == *key), table.get_mut(&key)) {
                    (Some((_, field)), Some(item)) => drop_defaults(item, field),
                    _ => _ = table.remove(&key),
                }
            }
        }
        Written::Choice(_, Some(payload)) => {
            table.iter_mut().for_each(|(_, item)| drop_defaults(item, payload));
        }
        _ => {}
    }
}

/// The value at each level, of an amount or a time that has one for each.
fn levels(value: &Written) -> Option<Vec<Written>> {
    let (amount, clock) = match value {
        Written::Magnitude(amount) if let Some(levels) = typed::levels(amount) => return Some(levels),
        Written::Magnitude(amount) => (amount.clone(), Clock::Seconds),
        Written::Time(text) => {
            let Span { amount, clock } = text.as_str().into();
            (amount, clock)
        }
        _ => return None,
    };
    let Magnitude::ByLevel(numbers) = amount else { return None };
    let level = |number: f64| match clock {
        Clock::Seconds => Written::Magnitude(number.into()),
        Clock::Turns => Written::Time(Span::turns(number).to_string()),
    };
    Some(numbers.into_iter().map(level).collect())
}

fn map(item: &mut Item, old: &Entries, new: &Entries, place: Place, trash: &mut Trash) {
    let place =
        item.as_table().map_or(Place::Inline, |table| if table.is_dotted() { Place::Lines } else { place });
    let Some(table) = item.as_table_like_mut() else { return };
    // A table that only its keys implied would vanish with the last of them.
    if new.is_empty() && table.is_dotted() {
        return *item = InlineTable::new().into();
    }
    entries(table, old, new, place, trash);
    let has_same_keys = old.iter().map(|(name, _)| name).eq(new.iter().map(|(name, _)| name));
    if let Some(table) = item.as_table_mut().filter(|table| table.is_empty()) {
        table.set_implicit(false);
    } else if let Some(table) = item.as_inline_table_mut().filter(|_| !has_same_keys) {
        respace(table);
    }
}

/// Evens out the spaces of a one-line table whose keys changed.
fn respace(table: &mut InlineTable) {
    let is_spread = table
        .iter()
        .any(|(name, _)| table.key(name).is_some_and(|key| raw(key.leaf_decor().prefix()).contains('\n')));
    if !is_spread {
        table.fmt();
        table.set_trailing("");
    }
}

pub(super) fn replace(item: &mut Item, new: &Written) {
    *item = match (&*item, emit::map(new)) {
        (Item::Table(old), Some(map)) if !old.is_dotted() => {
            let mut table = map.into_table();
            *table.decor_mut() = old.decor().clone();
            table.set_position(old.position());
            table.into()
        }
        (old, _) => {
            let mut value = emit::value(new);
            *value.decor_mut() = old.as_value().map(Value::decor).cloned().unwrap_or_default();
            value.into()
        }
    };
}

/// Puts `value` inside another, which takes over the spaces and the comment around it.
pub(super) fn wrap(value: &mut Value, outer: impl FnOnce(Value) -> Value) {
    let decor = take(value.decor_mut());
    *value = outer(value.clone());
    *value.decor_mut() = decor;
}
