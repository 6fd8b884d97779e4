//! Stored content as new TOML, in the shorthand that a designer would use.

use alloc::{format, string::ToString};

use toml_edit::{Array, InlineTable, Item, Table, Value};

use super::typed;
use crate::content::{
    Data, Magnitude,
    written::{Entries, Written},
};

/// A list that is longer than this gets a line for each item.
const WIDTH: usize = 80;

/// What kind of map a key is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    /// The whole file.
    Top,
    /// A top-level table, whose definitions each get a `[header]`.
    Definitions,
    /// Any other whose keys each have a line.
    Lines,
    /// One between braces.
    Inline,
}

/// The value of a key in `place`.
pub(super) fn item(written: &Written, place: Place) -> Item {
    let (entries, within) = match (written, place) {
        (Written::Table(entries), Place::Top) => (entries, Place::Definitions),
        (Written::Record { fields, .. }, Place::Top | Place::Definitions) => (fields, Place::Lines),
        _ => return wrapped(value(written), place != Place::Inline).into(),
    };
    let mut table: Table = entries.iter().map(|(name, entry)| (name.as_str(), item(entry, within))).collect();
    table.set_implicit(within == Place::Definitions);
    table.into()
}

pub(super) fn value(written: &Written) -> Value {
    match written {
        Written::Flag(flag) => (*flag).into(),
        Written::Count(count) => i64::from(*count).into(),
        Written::Layer(layer) => i64::from(*layer).into(),
        Written::Text(text) | Written::Time(text) => text.into(),
        Written::Magnitude(Magnitude::Number(amount)) => number(*amount),
        Written::Magnitude(Magnitude::ByLevel(amounts)) => amounts.iter().copied().map(number).collect(),
        Written::Data(data) => data_value(data),
        Written::Magnitude(typed) if let Some(levels) = typed::levels(typed) => {
            levels.iter().map(value).collect()
        }
        Written::Magnitude(formula) => {
            let text = formula.to_string();
            text.parse().map_or_else(|_| text.into(), number)
        }
        Written::List(items) => items.iter().map(value).collect(),
        Written::Table(entries) => inline(entries).into(),
        Written::Record { fields, .. } => sole(written).map_or_else(|| inline(fields).into(), value),
        Written::Choice(name, None) => (*name).into(),
        Written::Choice(name, Some(payload)) => InlineTable::from_iter([(*name, value(payload))]).into(),
    }
}

/// The same as a map, for a place that a `[header]` opens. `None` if no map can say it.
pub(super) fn map(written: &Written) -> Option<InlineTable> {
    match written {
        Written::Table(entries) | Written::Record { fields: entries, .. } => Some(inline(entries)),
        Written::Choice(name, payload) => {
            let payload = payload.as_deref().map_or_else(|| InlineTable::new().into(), value);
            Some(InlineTable::from_iter([(*name, payload)]))
        }
        Written::Data(data) => data_value(data).as_inline_table().cloned(),
        _ => None,
    }
}

fn data_value(data: &Data) -> Value {
    match data {
        Data::Text(text) => text.into(),
        Data::Flag(flag) => (*flag).into(),
        Data::Integer(integer) => (*integer).into(),
        Data::Number(number) => (*number).into(),
        Data::List(items) => items.iter().map(data_value).collect(),
        Data::Table(entries) => entries.iter().map(|(key, entry)| (key, data_value(entry))).collect(),
    }
}

/// The field that can stand for its whole record. One that is itself a map cannot.
pub(super) fn sole(record: &Written) -> Option<&Written> {
    let Written::Record { first, fields } = record else { return None };
    match &fields[..] {
        [(_, Written::Table(_) | Written::Choice(_, Some(_)))] => None,
        [(_, inner @ Written::Record { .. })] if sole(inner).is_none() => None,
        [(name, field)] if name == first => Some(field),
        _ => None,
    }
}

fn inline(entries: &Entries) -> InlineTable {
    entries.iter().map(|(name, entry)| (name.as_str(), value(entry))).collect()
}

fn number(number: f64) -> Value {
    // The notation has no `.0`, and an exponent where the digits would be many.
    Magnitude::Number(number).to_string().parse().unwrap_or_else(|_| number.into())
}

fn wrapped(mut value: Value, has_own_line: bool) -> Value {
    if has_own_line
        && let Some(array) = value.as_array_mut()
        && format!("{array}").len() > WIDTH
    {
        spread(array);
    }
    value
}

fn spread(array: &mut Array) {
    array.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n    "));
    array.set_trailing_comma(true);
    array.set_trailing("\n");
}
