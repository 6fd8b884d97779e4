//! Decides what each column of a table is for, and which one holds the rows' keys.

use alloc::{format, string::String, vec, vec::Vec};
use core::cell::OnceCell;

use serde::de::DeserializeOwned;

use super::{
    bases::is_computed,
    fault::Fault,
    layout::{Layout, Match, Slot, folded},
    probe::{self, Shape},
    problem::{Ignored, Place, Report},
    table::{Column, Row, Table},
    warning::Warning,
};
use crate::schema::{AttributeData, AttributeType};

/// The header that Unreal gives its column of row names.
const ROW_NAMES: &str = "---";
/// Headers that mark a key, the likeliest first.
const KEY_NAMES: [&str; 4] = ["id", "key", "rowname", "name"];

#[derive(Debug)]
pub(super) struct Binding {
    /// For each column, the field that it gives.
    pub(super) slots: Vec<Option<Slot>>,
    /// For each field, the first column that gives it.
    pub(super) columns: Vec<Option<usize>>,
    /// Without one, a row's key is what a map files it under, if anything.
    pub(super) key_column: Option<usize>,
    /// The keys were declared to be keys, and not guessed, so none may repeat.
    pub(super) keys_are_unique: bool,
    /// The field that takes a row's key, if the row gives it nothing else.
    pub(super) key_slot: Option<Slot>,
}

impl Binding {
    pub(super) fn new<T: AttributeData + DeserializeOwned>(
        table: &Table<'_>,
        layout: &mut Layout,
        key: Option<&str>,
        report: &mut Report,
    ) -> Self {
        let filled = table.filled();
        let (key_column, keys_are_unique) = find_key(table, layout, &filled, key, report);
        let mut binding =
            Self { slots: Vec::new(), columns: Vec::new(), key_column, keys_are_unique, key_slot: None };
        let (given, mut ignored) = (OnceCell::new(), Vec::new());
        for (index, column) in table.columns.iter().enumerate() {
            let found = layout.find(column.name()).or_else(|| open_field::<T>(layout, column.name()));
            binding.columns.resize(layout.fields.len(), None);
            let place = table.header(index);
            let mut slot = None;
            match found {
                Some(Match::Field(field)) => match *binding.columns[field].get_or_insert(index) {
                    // Without a header, each row may spell its keys in its own way.
                    first if first != index && table.header_line.is_some() => {
                        report
                            .error(place, table.duplicate(format!("`{}`", layout.fields[field].name), first));
                    }
                    _ => slot = Some(field),
                },
                Some(Match::Ambiguous) => report.error(place, Fault::AmbiguousColumn),
                None if key_column == Some(index) || column.is_unwanted => {}
                None if column.header.is_empty() && !filled[index] => {}
                None => {
                    let given = given.get_or_init(|| given_fields(table, layout));
                    let suggestion = layout.suggest(column.header, |slot| given.get(slot) == Some(&true));
                    ignored.push((place, suggestion));
                }
            }
            if let Some(field) = slot.and_then(|slot| T::FIELDS.get(slot))
                && is_computed(field)
                && filled[index]
            {
                report.warn(place, Warning::Computed(field.attribute().name()));
            }
            binding.slots.push(slot);
        }
        report.ignore(Ignored::Columns, ignored);
        if layout.is_open {
            KEY_NAMES.iter().map(|&name| (name, probe::shape::<T>(name))).for_each(|(name, shape)| {
                if shape != Shape::Unknown {
                    layout.other(name.into(), shape);
                }
            });
        }
        binding.columns.resize(layout.fields.len(), None);
        if key_column.is_none_or(|column| binding.slots[column].is_none()) {
            let keys = table.rows.iter().filter_map(|row| binding.key(row));
            binding.key_slot = key_slot(layout, keys, |slot| binding.columns[slot].is_some());
        }
        binding
    }

    pub(super) fn is_read(&self, column: usize) -> bool {
        self.slots[column].is_some() || self.key_column == Some(column)
    }

    pub(super) fn key<'a>(&self, row: &Row<'a>) -> Option<&'a str> {
        self.key_column.map_or(row.key, |column| row.text(column))
    }
}

pub(super) fn is_key_name(header: &str) -> bool {
    header == ROW_NAMES || KEY_NAMES.contains(&folded(header).as_str())
}

/// For each field, whether it has a column; or, where rows spell their own keys, a key in every row.
fn given_fields(table: &Table<'_>, layout: &Layout) -> Vec<bool> {
    let mut cells = vec![0; table.columns.len()];
    table.rows.iter().flat_map(|row| &row.cells).for_each(|cell| cells[cell.column as usize] += 1);
    let mut missing = vec![table.rows.len().max(1); layout.fields.len()];
    for (column, cells) in table.columns.iter().zip(cells) {
        if let Some(Match::Field(slot)) = layout.find(column.name()) {
            missing[slot] = if table.header_line.is_some() { 0 } else { missing[slot].saturating_sub(cells) };
        }
    }
    missing.into_iter().map(|rows| rows == 0).collect()
}

/// The column of keys, and whether they were declared to be keys.
fn find_key(
    table: &Table<'_>,
    layout: &Layout,
    filled: &[bool],
    chosen: Option<&str>,
    report: &mut Report,
) -> (Option<usize>, bool) {
    let named = |name: &str| {
        let (wanted, field) = (folded(name), layout.find(name));
        let headers = || table.columns.iter().map(Column::name);
        (headers().position(|header| header == name))
            .or_else(|| headers().position(|header| !wanted.is_empty() && folded(header) == wanted))
            .or_else(|| headers().position(|header| field.is_some() && layout.find(header) == field))
    };
    if let Some(name) = chosen {
        let column = named(name);
        if column.is_none() && !table.rows.is_empty() {
            report.error(
                Place { line: table.header_line, ..Place::default() },
                Fault::MissingColumn(name.into()),
            );
        }
        return (column, true);
    }
    if table.rows.iter().any(|row| row.key.is_some()) {
        return (None, true);
    }
    let declared = named(ROW_NAMES);
    let unnamed_first = filled
        .iter()
        .position(|&filled| filled)
        .filter(|&first| table.columns[first].name().is_empty() && !table.columns[first].is_unwanted);
    (declared.or_else(|| KEY_NAMES.into_iter().find_map(named)).or(unnamed_first), declared.is_some())
}

/// The `id`, `key` or `name` field that suits these keys, preferring one that has no column.
pub(super) fn key_slot<'a>(
    layout: &Layout,
    keys: impl Iterator<Item = &'a str>,
    has_column: impl Fn(Slot) -> bool,
) -> Option<Slot> {
    let mut keys = keys.peekable();
    keys.peek()?;
    let numeric = keys.all(|key| key.parse::<i128>().is_ok());
    let slot_of = |name: &str| {
        (layout.attribute_count..layout.fields.len()).find(|&slot| {
            let field = &layout.fields[slot];
            let named = folded(&field.name) == name || layout.find(name) == Some(Match::Field(slot));
            named && (numeric || field.shape != Shape::Number)
        })
    };
    let mut names = ["name", "rowname", "key", "id"];
    if numeric {
        names.reverse();
    }
    names
        .iter()
        .filter_map(|name| slot_of(name))
        .find(|&slot| !has_column(slot))
        .or_else(|| slot_of(names[0]))
}

/// An open struct lists no fields, so it is asked about each header, and is given those it does not know.
fn open_field<T: DeserializeOwned>(layout: &mut Layout, header: &str) -> Option<Match> {
    if !layout.is_open || folded(header).is_empty() {
        return None;
    }
    let snake_case = header.to_lowercase().replace([' ', '-'], "_");
    let known = [String::from(header), snake_case].into_iter().find_map(|name| {
        let shape = probe::shape::<T>(&name);
        (shape != Shape::Unknown).then_some((name, shape))
    });
    let (name, shape) = known.unwrap_or((header.into(), Shape::Unknown));
    Some(Match::Field(layout.other(name.into(), shape)))
}
