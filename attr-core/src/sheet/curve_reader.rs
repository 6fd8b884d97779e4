//! Reads a table that has one attribute in each row, and one level in each column.

use alloc::{collections::BTreeMap, format, string::String, vec, vec::Vec};
use core::iter;

use super::{
    bases::{self, is_computed},
    curves::{BySlot, Curve, Curves},
    fault::{Fault, excerpt},
    layout::Layout,
    levels::{is_level, is_mistyped_level, level, split_name},
    number::{self, Convention, DecimalMark},
    problem::{Ignored, Place, Report, Stop},
    table::{Row, Scale, Table},
    warning::Warning,
};
use crate::schema::{AttributeData, AttributeType, FieldInfo};

pub(super) fn read<T: AttributeData>(
    table: &Table<'_>,
    layout: &Layout,
    mark: Option<DecimalMark>,
    report: &mut Report,
) -> Result<Curves<T>, Stop> {
    let is_level: Vec<bool> = table.columns.iter().map(|column| is_level(column.header)).collect();
    let convention = table.learn_convention(mark, |column| is_level[column], report);
    let (group_column, name_column) = label_columns(table, layout, &is_level);
    let is_label = |column| [group_column, name_column].contains(&Some(column));
    table.refuse_uncomputed(|column| is_level[column] || is_label(column), report)?;
    let (filled, mut has_numbers) = (table.filled(), vec![false; is_level.len()]);
    for cell in table.cells().filter(|cell| !is_level[cell.column as usize]) {
        has_numbers[cell.column as usize] |= number::is_number(cell.text());
    }
    let last = is_level.iter().rposition(|&it| it);
    let (mut levels, mut ignored) = (Vec::new(), Vec::new());
    for (index, column) in table.columns.iter().enumerate() {
        let found = level(column.header, convention);
        if found.is_none() && !is_label(index) {
            let is_between = table.header_line.is_some() && name_column < Some(index) && Some(index) < last;
            if has_numbers[index] && is_mistyped_level(column.header, is_between) {
                report.error(column.place(), Fault::NotALevel(excerpt(column.header)));
            } else if filled[index] || !column.header.is_empty() {
                ignored.push((column.place(), None));
            }
        }
        levels.push(
            found.and_then(|found| found.map_err(|fault| report.error(table.header(index), fault)).ok()),
        );
    }
    report.ignore(Ignored::Columns, ignored);
    let mut ignored = Vec::new();
    let reader = Reader { table, levels, convention };
    let (mut shared, mut groups) = (BySlot::new(), BTreeMap::<String, BySlot>::new());
    let (mut named_group, mut has_warned) = (None, false);
    for row in &table.rows {
        report.has_room()?;
        // A spreadsheet exports a merged cell in its first row only.
        let above = named_group.filter(|_| table.header_line.is_some());
        let own_group = group_column.and_then(|column| row.text(column));
        named_group = own_group.or(above);
        let name = row.key.or_else(|| row.text(name_column?));
        let place = table.row_place(name, row);
        let Some((group, slot)) = name.and_then(|name| split_name(layout, name)) else {
            let last = name.and_then(|name| name.rsplit('.').next());
            ignored.push((place, last.and_then(|name| layout.suggest(name, |_| false))));
            continue;
        };
        let field = &T::FIELDS[slot];
        if is_computed(field) {
            report.warn(place, Warning::Computed(field.attribute().name()));
        }
        let Some(curve) = reader.curve(row, name.unwrap_or_default(), field, report) else { continue };
        if let (None, Some(above), false) = (group.or(own_group), above, has_warned) {
            report.warn(place, Warning::GroupFromAbove(excerpt(above)));
            has_warned = true;
        }
        let group = group.or(named_group).or(row.table);
        let curves = group.map_or(&mut shared, |group| groups.entry(group.into()).or_default());
        if let Some(first) = curves.insert(slot, curve) {
            report.error(place, Fault::DuplicateRow { first_line: first.line });
        }
    }
    report.ignore(Ignored::Rows, ignored);
    if shared.is_empty() && groups.is_empty() && !table.rows.is_empty() && report.is_clean() {
        return Err(report.stop(Place::default(), Fault::NoCurves));
    }
    let curves = Curves::new(&report.origin, shared, groups);
    if report.is_clean() && T::FIELDS.iter().any(FieldInfo::has_moving_bound) {
        for curves in iter::once(&curves).chain(curves.groups().map(|(_, group)| group)) {
            check_moving_bounds(curves, report);
        }
    }
    Ok(curves)
}

/// The columns of groups and of attributes' names. A map's keys stand for the second.
fn label_columns(table: &Table<'_>, layout: &Layout, is_level: &[bool]) -> (Option<usize>, Option<usize>) {
    if table.rows.iter().any(|row| row.key.is_some()) {
        return (None, None);
    }
    let mut matches = vec![0_usize; is_level.len()];
    for cell in table.cells().filter(|cell| !is_level[cell.column as usize]) {
        let names_attribute = cell.content.text().is_some_and(|name| split_name(layout, name).is_some());
        matches[cell.column as usize] += usize::from(names_attribute);
    }
    let labels = || (0..is_level.len()).filter(|&column| !is_level[column]);
    let name = labels().rev().max_by_key(|&column| matches[column]);
    // Row numbers are no groups.
    let is_word = |text: &str| text.parse::<f64>().is_err();
    let mut has_words = vec![false; is_level.len()];
    table
        .cells()
        .for_each(|cell| has_words[cell.column as usize] |= cell.content.text().is_some_and(is_word));
    (labels().find(|&column| Some(column) < name && has_words[column]), name)
}

struct Reader<'a> {
    table: &'a Table<'a>,
    /// For each column.
    levels: Vec<Option<f64>>,
    convention: Convention,
}

impl<'a> Reader<'a> {
    fn curve<K: AttributeType>(
        &self,
        row: &Row<'a>,
        name: &'a str,
        field: &FieldInfo<K>,
        report: &mut Report,
    ) -> Option<Curve> {
        let mut cells: Vec<_> = (row.cells.iter().filter(|cell| !cell.content.is_blank()))
            .filter_map(|cell| Some((self.levels[cell.column as usize]?, cell)))
            .collect();
        cells.sort_by(|a, b| a.0.total_cmp(&b.0));
        for pair in cells.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let fault = self.table.duplicate(format!("level {}", pair[0].0), pair[0].1.column as usize);
            report.error(self.table.place(Some(name), pair[1].1), fault);
        }
        if cells.is_empty() && bases::is_required(field) {
            report.error(self.table.row_place(Some(name), row), Fault::Blank(field.name().into()));
        }
        let mut scale = Scale::new(name, field);
        cells.iter().for_each(|(_, cell)| scale.learn(cell, self.convention));
        let mut points = Vec::with_capacity(cells.len());
        for (level, cell) in cells {
            let checked =
                |value| field.check(value, field.range()).map(|()| value).map_err(Fault::OutOfRange);
            match scale.read(cell, self.convention).and_then(checked) {
                Ok(value) => points.push((level, value)),
                Err(fault) => report.error(self.table.place(Some(name), cell), fault),
            }
        }
        (!points.is_empty()).then_some(Curve { line: row.line, points })
    }
}

/// Reports, for each curve, the first of the file's levels at which it is past a moving bound.
fn check_moving_bounds<T: AttributeData>(curves: &Curves<T>, report: &mut Report) {
    let mut reported = vec![false; T::FIELDS.len()];
    for level in curves.own_levels() {
        bases::settle(T::SCHEMA, &curves.given(level), |slot, error| {
            if curves.curve(slot).is_some() && !core::mem::replace(&mut reported[slot], true) {
                let header = format!("{level}");
                report.error(
                    Place { column: Some(&header), ..curves.place(Some(slot)) },
                    Fault::OutOfRange(error),
                );
            }
        });
    }
}
