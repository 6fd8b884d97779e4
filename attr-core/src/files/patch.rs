//! Changes a TOML document where its content changed, and nowhere else.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::mem::take;

use hashbrown::HashMap;
use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Key, RawString, Table, TableLike, Value};

use super::emit::{self, Place};
use crate::content::written::{Entries, Written};

/// Makes a map that reads as `old` read as `new`.
pub(super) fn entries(table: &mut dyn TableLike, old: &Entries, new: &Entries, place: Place) {
    let mut old: HashMap<&str, &Written> = old.iter().map(|(name, value)| (name.as_str(), value)).collect();
    for (name, value) in new {
        match (table.get_mut(name), old.remove(name.as_str())) {
            (Some(item), Some(old)) => patch(item, old, value, place == Place::Top),
            // The file spelt out the default.
            (Some(item), None) if matches!(value, Written::Table(_)) => {
                patch(item, &Written::Table(Vec::new()), value, place == Place::Top);
            }
            (Some(item), None) => replace(item, value),
            (None, _) => _ = table.insert(name, emit::item(value, place)),
        }
    }
    old.keys().for_each(|name| _ = table.remove(name));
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

fn patch(item: &mut Item, old: &Written, new: &Written, is_top: bool) {
    match (old, new) {
        _ if old == new => {}
        (Written::Table(old), Written::Table(new)) => {
            map(item, old, new, if is_top { Place::Definitions } else { Place::Lines });
        }
        (Written::Record { fields: before, first }, Written::Record { fields: after, .. }) => {
            if item.is_table_like() {
                return map(item, before, after, Place::Lines);
            }
            match (emit::sole(old), emit::sole(new), item.as_value_mut()) {
                (Some(old), Some(new), _) if !emit::value(new).is_inline_table() => {
                    patch(item, old, new, false);
                }
                (Some(_), None, Some(value)) => {
                    wrap(value, |bare| InlineTable::from_iter([(*first, bare)]).into());
                    map(item, before, after, Place::Lines);
                }
                _ => replace(item, new),
            }
        }
        (Written::Choice(was, Some(before)), Written::Choice(name, Some(after))) if was == name => {
            match item.as_table_like_mut().and_then(|table| table.iter_mut().next()) {
                Some((_, payload)) => patch(payload, before, after, false),
                None => replace(item, new),
            }
        }
        (Written::List(old), Written::List(new)) => list(item, old, new),
        _ => replace(item, new),
    }
}

fn map(item: &mut Item, old: &Entries, new: &Entries, place: Place) {
    let place =
        item.as_table().map_or(Place::Inline, |table| if table.is_dotted() { Place::Lines } else { place });
    let Some(table) = item.as_table_like_mut() else { return };
    entries(table, old, new, place);
    let has_same_keys = old.iter().map(|(name, _)| name).eq(new.iter().map(|(name, _)| name));
    // A table that only its keys implied would vanish with the last of them.
    if table.is_empty() && table.is_dotted() {
        *item = InlineTable::new().into();
    } else if let Some(table) = item.as_table_mut().filter(|table| table.is_empty()) {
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

fn replace(item: &mut Item, new: &Written) {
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
fn wrap(value: &mut Value, outer: impl FnOnce(Value) -> Value) {
    let decor = take(value.decor_mut());
    *value = outer(value.clone());
    *value.decor_mut() = decor;
}

/// For each new item, the old one that it is: an equal one, or else the one that stood in its place.
pub(super) fn align(old: &[Written], new: &[Written]) -> Vec<Option<usize>> {
    let (mut is_taken, mut next) = (alloc::vec![false; old.len()], 0);
    let mut take = |place: usize| place < old.len() && !core::mem::replace(&mut is_taken[place], true);
    let equal = new.iter().map(|item| {
        let found = (next..old.len()).chain(0..next).find(|&place| old[place] == *item && take(place));
        found.inspect(|place| next = place + 1)
    });
    let mut places: Vec<Option<usize>> = equal.collect();
    next = 0;
    for place in &mut places {
        *place = place.or_else(|| take(next).then_some(next));
        next = place.map_or(next, |place| place + 1);
    }
    places
}

fn list(item: &mut Item, old: &[Written], new: &[Written]) {
    if !item.is_array() && !item.is_array_of_tables() {
        // One item stood for the list.
        match (old, new, &mut *item) {
            ([old], [new], _) if !emit::value(new).is_array() => return patch(item, old, new, false),
            (_, _, Item::Table(table)) if !table.is_dotted() && !table.is_implicit() => {
                *item = ArrayOfTables::from_iter([take(table)]).into();
            }
            (_, _, Item::Value(value)) if !value.as_inline_table().is_some_and(InlineTable::is_dotted) => {
                wrap(value, |only| Array::from_iter([only]).into());
            }
            _ => return *item = emit::item(&Written::List(new.into()), Place::Lines),
        }
    }
    let places = align(old, new);
    for (place, new) in places.iter().zip(new) {
        if let Some((place, item)) = place.and_then(|place| Some((place, item.get_mut(place)?))) {
            patch(item, &old[place], new, false);
        }
    }
    match item {
        _ if places.iter().copied().eq((0..old.len()).map(Some)) => {}
        Item::ArrayOfTables(tables) if !new.is_empty() => arrange_tables(tables, &places, new),
        Item::Value(Value::Array(array)) => arrange_values(array, &places, new),
        _ => replace(item, &Written::List(new.into())),
    }
}

fn arrange_tables(tables: &mut ArrayOfTables, places: &[Option<usize>], new: &[Written]) {
    let start = tables.get(0).and_then(Table::position);
    let arranged = places.iter().zip(new).filter_map(|(place, new)| {
        let kept = place.and_then(|place| tables.get(place)).cloned();
        let mut table = kept.or_else(|| emit::map(new).map(InlineTable::into_table))?;
        move_to(&mut table, start);
        Some(table)
    });
    *tables = arranged.collect();
}

/// Headers at one position are written in the order of the tree.
fn move_to(table: &mut Table, position: Option<isize>) {
    table.set_position(position);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => move_to(inner, position),
            Item::ArrayOfTables(inner) => inner.iter_mut().for_each(|inner| move_to(inner, position)),
            _ => {}
        }
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or("")
}

/// An item's comments, those above it and the one at the end of its line, move with it.
fn arrange_values(array: &mut Array, places: &[Option<usize>], new: &[Written]) {
    // The text before each item and before the `]`, as the end of one line and what follows it.
    let mut gaps: Vec<String> = alloc::vec![String::new()];
    for value in array.iter() {
        let before = gaps.pop().unwrap_or_default() + raw(value.decor().prefix());
        gaps.extend([before, raw(value.decor().suffix()).to_string()]);
    }
    let last = gaps.pop().unwrap_or_default() + raw(Some(array.trailing()));
    gaps.push(last);
    let gaps: Vec<(&str, &str)> = gaps.iter().map(|gap| gap.split_at(gap.find('\n').unwrap_or(0))).collect();
    let indent = gaps[..array.len()].iter().find_map(|(_, above)| Some(&above[above.rfind('\n')?..]));

    let (mut arranged, mut line_end) = (Array::new(), gaps[0].0);
    for (place, new) in places.iter().zip(new) {
        let kept =
            place.and_then(|place| Some((array.get(place)?.clone(), gaps[place].1, gaps[place + 1].0)));
        let (value, above, after) = kept.unwrap_or_else(|| (emit::value(new), indent.unwrap_or(" "), ""));
        let above = match indent {
            _ if above.contains('\n') => above,
            _ if line_end.contains('#') => indent.unwrap_or("\n"),
            _ if arranged.is_empty() => indent.unwrap_or(""),
            _ => " ",
        };
        arranged.push_formatted(value.decorated(format!("{line_end}{above}"), ""));
        line_end = after;
    }
    let close = gaps[array.len()].1;
    let close = if line_end.contains('#') && !close.contains('\n') { "\n" } else { close };
    arranged.set_trailing_comma(close.contains('\n'));
    arranged.set_trailing(format!("{line_end}{close}"));
    *arranged.decor_mut() = array.decor().clone();
    *array = arranged;
}
