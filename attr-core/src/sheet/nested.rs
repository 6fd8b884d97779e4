//! Finds the rows in a JSON, TOML or RON document.

use alloc::{vec, vec::Vec};
use std::collections::HashMap;

use super::{
    fault::{Fault, Limit, excerpt},
    number::Convention,
    problem::{Place, Report, Stop},
    table::{Cell, Column, Content, Row, Source, Table},
    warning::Warning,
};
use crate::document::{Entry, Node};

/// Something that holds rows, or is the only one.
#[derive(Clone, Copy)]
enum Holder<'a> {
    List(&'a [Node]),
    Keyed(&'a [Entry]),
    Single(&'a Node),
    /// A row in a map that also has tables.
    Stray(&'a Entry),
}

/// What a search found under one node.
#[derive(Default)]
struct Found<'a> {
    holders: Vec<(Option<&'a str>, Holder<'a>)>,
    /// The keys beside the holders, such as a title or a version.
    skipped: Vec<&'a Entry>,
    /// How many number keys the best row that was looked at has.
    fit: usize,
}

/// Reads every table under `root`. A row is known by its keys: `is_number_key` says which ones
/// only a row would give a number.
pub(super) fn table<'a>(
    root: &'a Node,
    is_number_key: &dyn Fn(&str) -> bool,
    report: &mut Report,
) -> Result<Table<'a>, Stop> {
    let mut found = Search { is_number_key, known: HashMap::new() }.under(None, root);
    if found.holders.is_empty() {
        found.holders.push((None, by_shape(root)));
        found.skipped.clear();
    }
    for entry in found.skipped {
        report.warn(Place::line(entry.line), Warning::SkippedLine(excerpt(&entry.key)));
    }
    let table = Table {
        header_line: None,
        columns: Vec::new(),
        rows: Vec::new(),
        convention: Convention::LikelyPoint,
        is_transposed: false,
    };
    let mut reader = Reader { table, columns: HashMap::new(), report };
    for (name, holder) in found.holders {
        match holder {
            Holder::List(items) => items.iter().try_for_each(|item| reader.row(name, None, item))?,
            Holder::Keyed(entries) => {
                entries.iter().try_for_each(|entry| reader.row(name, Some(entry), &entry.value))?;
            }
            Holder::Single(node) => reader.row(name, None, node)?,
            Holder::Stray(entry) => reader.row(name, Some(entry), &entry.value)?,
        }
    }
    Ok(reader.table)
}

/// Where the rows seem to be when no key tells, so that the errors can say what they lack.
fn by_shape(root: &Node) -> Holder<'_> {
    let Some(entries) = root.as_map() else {
        return root.as_list().map_or(Holder::Single(root), Holder::List);
    };
    match entries {
        [only] if only.value.as_list().is_some() => by_shape(&only.value),
        _ if entries.iter().all(|entry| entry.value.as_map().is_some()) => Holder::Keyed(entries),
        _ => Holder::Single(root),
    }
}

struct Search<'a, 'f> {
    is_number_key: &'f dyn Fn(&str) -> bool,
    known: HashMap<&'a str, bool>,
}

impl<'a> Search<'a, '_> {
    /// How many number keys a node has.
    fn fit(&mut self, node: &'a Node) -> usize {
        let scalars = node.as_map().unwrap_or_default().iter().filter(|entry| entry.value.as_map().is_none());
        scalars
            .filter(|entry| entry.value.as_list().is_none())
            .filter(|entry| *self.known.entry(&entry.key).or_insert_with(|| (self.is_number_key)(&entry.key)))
            .count()
    }

    fn under(&mut self, name: Option<&'a str>, node: &'a Node) -> Found<'a> {
        let only = |holder, fit| Found { holders: vec![(name, holder)], skipped: Vec::new(), fit };
        if let Some(items) = node.as_list() {
            let fit = items.iter().map(|item| self.fit(item)).find(|&fit| fit > 0);
            return fit.map_or_else(Found::default, |fit| only(Holder::List(items), fit));
        }
        let entries = node.as_map().unwrap_or_default();
        let (mut found, mut rows) = (Found::default(), Vec::new());
        for entry in entries {
            let fit = self.fit(&entry.value);
            if fit > 0 {
                rows.push((name, Holder::Stray(entry)));
                found.fit = found.fit.max(fit);
                continue;
            }
            let inner = self.under(Some(&entry.key), &entry.value);
            if inner.holders.is_empty() {
                found.skipped.push(entry);
            } else {
                found.holders.extend(inner.holders);
                found.skipped.extend(inner.skipped);
                found.fit = found.fit.max(inner.fit);
            }
        }
        match self.fit(node) {
            own if own > 0 && own >= found.fit => only(Holder::Single(node), own),
            _ if found.holders.is_empty() && !rows.is_empty() => only(Holder::Keyed(entries), found.fit),
            _ => {
                found.holders.extend(rows);
                found
            }
        }
    }
}

struct Reader<'a, 'r> {
    table: Table<'a>,
    columns: HashMap<&'a str, usize>,
    report: &'r mut Report,
}

impl<'a> Reader<'a, '_> {
    fn row(&mut self, table: Option<&'a str>, filed: Option<&'a Entry>, node: &'a Node) -> Result<(), Stop> {
        let (line, key) = filed.map_or((node.line, None), |entry| (entry.line, Some(entry.key.as_str())));
        let Some(entries) = node.as_map() else {
            // A key beside the rows is a title or a version. Some tools leave `null` for an unused id.
            if key.is_some() || node.is_null() {
                self.report.warn(Place::line(line), Warning::SkippedLine(excerpt(key.unwrap_or("null"))));
            } else {
                self.report.error(Place::line(line), Fault::NotARow);
            }
            return Ok(());
        };
        let columns = &mut self.table.columns;
        let cells = entries.iter().map(|entry| {
            let column = *self.columns.entry(&entry.key).or_insert_with(|| {
                columns.push(Column::new(&entry.key, entry.line, None));
                columns.len() - 1
            });
            let content = Content::Node(&entry.value);
            // An index that does not fit is past the limit, which is checked below.
            Cell { column: column as u16, line: entry.line, number: None, source: Source::Text, content }
        });
        self.table.rows.push(Row { line, key, table, cells: cells.collect() });
        (Limit::Rows.check(self.table.rows.len()).and(Limit::Columns.check(self.table.columns.len())))
            .map_err(|fault| self.report.stop(Place::line(line), fault))
    }
}
