//! Changes a list in a TOML document, whose items keep their text and comments as they move.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::mem::take;

use toml_edit::{Array, ArrayOfTables, InlineTable, Item, RawString, Table, Value};

use super::{
    emit::{self, Place},
    patch::{patch, wrap},
    trash::{ListItem, Trash},
    typed::plain,
};
use crate::content::written::Written;

/// For each new item, the old one that it is: an equal one, or else the one that stood in its place.
pub(super) fn align(old: &[Written], new: &[Written]) -> Vec<Option<usize>> {
    let (mut is_taken, mut next) = (alloc::vec![false; old.len()], 0);
    let mut take = |place: usize| place < old.len() && !core::mem::replace(&mut is_taken[place], true);
    let equal = new.iter().map(plain).map(|item| {
        let found = (next..old.len()).chain(0..next).find(|&place| old[place] == item && take(place));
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

pub(super) fn list(item: &mut Item, old: &[Written], new: &[Written], trash: &mut Trash) {
    if !item.is_array() && !item.is_array_of_tables() {
        // One item stood for the list.
        match (old, new, &mut *item) {
            ([old], [new], _) if !emit::value(new).is_array() => return patch(item, old, new, false, trash),
            (_, _, Item::Table(table)) if !table.is_dotted() => {
                table.set_implicit(false);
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
            patch(item, &old[place], new, false, trash);
        }
    }
    let change = Change { old, new, places, trash };
    match item {
        _ if change.places.iter().copied().eq((0..old.len()).map(Some)) => {}
        Item::ArrayOfTables(tables) => {
            arrange_tables(tables, change);
            if new.is_empty() {
                *item = Array::new().into();
            }
        }
        Item::Value(Value::Array(array)) => arrange_values(array, change),
        _ => {}
    }
}

struct Change<'a> {
    old: &'a [Written],
    new: &'a [Written],
    /// As [`align`] gives them.
    places: Vec<Option<usize>>,
    trash: &'a mut Trash,
}

impl<'a> Change<'a> {
    /// Each new item, with its text if the list has it or once had it. The rest of `items` are deleted.
    fn apply(
        self,
        items: impl Iterator<Item = ListItem>,
        fits: fn(&Item) -> bool,
    ) -> Vec<(&'a Written, Option<ListItem>)> {
        let mut items: Vec<Option<ListItem>> = items.map(Some).collect();
        let found = self.places.iter().zip(self.new).map(|(place, new)| match *place {
            Some(place) => (new, items.get_mut(place).and_then(Option::take)),
            None => (new, self.trash.take_item(new, fits)),
        });
        let found = found.collect();
        for (old, item) in self.old.iter().zip(items) {
            item.into_iter().for_each(|item| self.trash.put_item(old, item));
        }
        found
    }
}

fn arrange_tables(tables: &mut ArrayOfTables, change: Change<'_>) {
    let start = tables.get(0).and_then(Table::position);
    let items = take(tables).into_iter().map(|table| ListItem {
        item: table.into(),
        above: String::new(),
        after: String::new(),
    });
    let arranged = change.apply(items, Item::is_table).into_iter().filter_map(|(new, kept)| {
        let kept = kept.and_then(|kept| kept.item.into_table().ok());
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

pub(super) fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or("")
}

/// An item's comments, those above it and the one at the end of its line, move with it.
fn arrange_values(array: &mut Array, change: Change<'_>) {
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

    let items = array.iter().zip(gaps.windows(2)).map(|(value, around)| ListItem {
        item: value.clone().decorated("", "").into(),
        above: around[0].1.into(),
        after: around[1].0.into(),
    });
    let items = change.apply(items, Item::is_value);
    let (mut arranged, mut line_end) = (Array::new(), gaps[0].0);
    for (new, kept) in &items {
        let kept =
            kept.as_ref().and_then(|kept| Some((kept.item.as_value()?.clone(), &*kept.above, &*kept.after)));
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
