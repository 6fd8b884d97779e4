//! Reads a table that has one struct in each row.

use alloc::{format, string::String, sync::Arc, vec, vec::Vec};
use core::mem;
use std::collections::{HashMap, HashSet, hash_map::Entry};

use serde::de::DeserializeOwned;

use super::{
    bases::{Given, is_required},
    binding::Binding,
    cell::CellValue,
    fault::{Fault, excerpt},
    layout::{Layout, Slot},
    margins,
    number::{Convention, DecimalMark, may_have_decimal_commas},
    probe::Shape,
    problem::{Place, Report, Stop},
    record::{self, Flaw},
    rows::Sheet,
    table::{Cell, Content, Row, Scale, Table},
    unreal,
    warning::Warning,
};
use crate::schema::AttributeData;

pub(super) fn read<T: AttributeData + DeserializeOwned>(
    table: &Table<'_>,
    mut layout: Layout,
    key: Option<&str>,
    mark: Option<DecimalMark>,
    report: &mut Report,
) -> Result<Sheet<T>, Stop> {
    refuse_several_tables(table, report)?;
    let binding = Binding::new::<T>(table, &mut layout, key, report);
    table.refuse_uncomputed(|column| binding.is_read(column), report)?;
    let is_numeric =
        |column: usize| binding.slots[column].is_some_and(|slot| layout.fields[slot].shape == Shape::Number);
    let convention = table.learn_convention(mark, is_numeric, report);
    let mut scales: Vec<Scale> = (table.columns.iter().zip(&binding.slots))
        .map(|(column, slot)| {
            slot.and_then(|slot| T::FIELDS.get(slot))
                .map_or(Scale::Plain, |field| Scale::new(column.header, field))
        })
        .collect();
    let rows = margins::data_rows(table, &binding, layout.attribute_count, convention, report);
    for cell in rows.iter().flat_map(|row| &row.cells) {
        scales[cell.column as usize].learn(cell, convention);
    }
    let lone_texts = margins::lone_texts(table, &rows, &binding, layout.attribute_count);

    let mut reader = Reader { table, layout, binding, convention, scales, missing: HashSet::new(), report };
    let mut cells = vec![None; reader.layout.fields.len()];
    if table.header_line.is_some() {
        for (slot, field) in T::FIELDS.iter().enumerate() {
            if is_required(field) && reader.binding.columns[slot].is_none() {
                reader.missing_column(field.name());
            }
        }
    }
    let mut sheet = Sheet { rows: Vec::new(), keys: Vec::new(), index: HashMap::new(), warnings: Vec::new() };
    let mut first_lines: HashMap<&str, u32> = HashMap::new();
    for (row, is_lone) in rows.into_iter().zip(lone_texts) {
        reader.report.has_room()?;
        let key = reader.binding.key(row);
        if is_lone {
            if !reader.can_build::<T>(row, key, &mut cells) {
                row.skip(reader.report);
                continue;
            }
            reader.report.warn(table.row_place(key, row), Warning::LikeHeading);
        }
        if let Some(key) = key {
            match first_lines.entry(key) {
                Entry::Occupied(first) => reader.repeated(table.row_place(Some(key), row), *first.get()),
                Entry::Vacant(first) => drop(first.insert(row.line)),
            }
        }
        if let Some(built) = reader.row(row, key, &mut cells) {
            let key = key.map(|key| Arc::<str>::from(unreal::plain_text(key)));
            key.iter().for_each(|key| _ = sheet.index.entry(key.clone()).or_insert(sheet.rows.len()));
            sheet.keys.push(key);
            sheet.rows.push(built);
        }
    }
    Ok(sheet)
}

fn refuse_several_tables(table: &Table<'_>, report: &mut Report) -> Result<(), Stop> {
    let mut tables = table.rows.chunk_by(|a, b| a.table.map(str::as_ptr) == b.table.map(str::as_ptr));
    let Some(second) = tables.clone().nth(1) else { return Ok(()) };
    let name = |rows: &[Row<'_>]| excerpt(rows[0].table.or(rows[0].key).unwrap_or_default());
    let names: Vec<String> = tables.by_ref().take(10).map(name).collect();
    Err(report.stop(Place::line(second[0].line), Fault::SeveralTables(names)))
}

struct Reader<'a, 'r> {
    table: &'a Table<'a>,
    layout: Layout,
    binding: Binding,
    convention: Convention,
    /// For each column.
    scales: Vec<Scale>,
    /// The fields that have been reported as having no column.
    missing: HashSet<&'static str>,
    report: &'r mut Report,
}

impl<'a> Reader<'a, '_> {
    /// `cells` has a place for each field, and is empty before and after. An open struct may have far
    /// more fields than one row gives, so it is not made anew.
    fn row<T: AttributeData + DeserializeOwned>(
        &mut self,
        row: &'a Row<'a>,
        key: Option<&'a str>,
        cells: &mut [Option<&'a Cell<'a>>],
    ) -> Option<T> {
        let mut given = vec![Given::Blank; self.layout.attribute_count];
        let mut others = Vec::new();
        for cell in &row.cells {
            let Some(slot) = self.binding.slots[cell.column as usize] else { continue };
            let field = &self.layout.fields[slot];
            if let Some(first) = cells[slot] {
                let fault = self.table.duplicate(format!("`{}`", field.name), first.column as usize);
                self.report.error(self.table.place(key, cell), fault);
                continue;
            }
            cells[slot] = Some(cell);
            if if slot < given.len() { cell.content.is_blank() } else { cell.content.leaves_out(field.shape) }
            {
                continue;
            }
            match given.get_mut(slot) {
                Some(given) => {
                    let number = self.scales[cell.column as usize].read(cell, self.convention);
                    let number =
                        number.map_err(|fault| self.report.error(self.table.place(key, cell), fault));
                    *given = number.map_or(Given::Bad, Given::Number);
                }
                None if field.shape == Shape::Fractions => others.push((slot, self.fractions(key, cell))),
                None => others.push((slot, CellValue::new(cell.content, cell.convention(self.convention)))),
            }
        }
        if let (Some(slot), Some(key)) = (self.binding.key_slot, key)
            && others.iter().all(|&(given, _)| given != slot)
        {
            others.push((slot, CellValue::new(Content::Text(key), self.convention)));
        }
        let mut flaws = Vec::new();
        let built = record::build(&self.layout, &given, &others, &mut flaws);
        for flaw in flaws {
            self.flaw(flaw, row, key, cells);
        }
        for slot in row.cells.iter().filter_map(|cell| self.binding.slots[cell.column as usize]) {
            cells[slot] = None;
        }
        built
    }

    /// Whether the row makes a struct. Its problems are not reported.
    fn can_build<T: AttributeData + DeserializeOwned>(
        &mut self,
        row: &'a Row<'a>,
        key: Option<&'a str>,
        cells: &mut [Option<&'a Cell<'a>>],
    ) -> bool {
        let (report, missing) = (mem::take(self.report), self.missing.clone());
        let built = self.row::<T>(row, key, cells);
        (*self.report, self.missing) = (report, missing);
        built.is_some()
    }

    /// A list in which `1,5` may be one number or two.
    fn fractions(&mut self, key: Option<&'a str>, cell: &Cell<'a>) -> CellValue<'a> {
        let value = CellValue::new(cell.content, cell.convention(self.convention));
        let Some(text) = cell.content.text().filter(|text| may_have_decimal_commas(text)) else {
            return value;
        };
        let is_decimal =
            matches!(self.convention, Convention::LikelyComma | Convention::Known(DecimalMark::Comma));
        if self.table.convention != Convention::LikelyPoint
            && self.convention != Convention::Known(DecimalMark::Comma)
        {
            let warning = Warning::CommaInList { text: excerpt(text), is_decimal };
            self.report.warn(self.table.place(key, cell), warning);
        }
        if is_decimal { value.with_decimal_commas() } else { value }
    }

    fn flaw(&mut self, flaw: Flaw, row: &Row<'a>, key: Option<&'a str>, cells: &[Option<&Cell<'a>>]) {
        let whole_row = self.table.row_place(key, row);
        let column = |slot: Slot| {
            let key_column = self.binding.key_column.filter(|_| self.binding.key_slot == Some(slot));
            self.binding.columns[slot].or(key_column)
        };
        let place = |slot: Slot| match (cells[slot], column(slot)) {
            (Some(cell), _) => self.table.place(key, cell),
            (None, Some(column)) => self.table.blank_place(key, row, column),
            (None, None) => whole_row,
        };
        match flaw {
            Flaw::Missing(Some(slot), name) if column(slot).is_some() => {
                self.report.error(place(slot), Fault::Blank(name.into()));
            }
            Flaw::Missing(_, name) => self.missing_column(name),
            Flaw::Cell(slot, line, fault) => {
                let place = place(slot);
                self.report.error(Place { line: line.or(place.line), ..place }, fault);
            }
            Flaw::Row(fault) => self.report.error(whole_row, fault),
        }
    }

    fn missing_column(&mut self, name: &'static str) {
        if self.missing.insert(name) {
            let line = self.table.header_line.or(self.table.rows.first().map(|row| row.line));
            self.report.error(Place { line, ..Place::default() }, Fault::MissingColumn(name.into()));
        }
    }

    fn repeated(&mut self, place: Place<'_>, first_line: u32) {
        if self.binding.keys_are_unique {
            self.report.error(place, Fault::DuplicateRow { first_line });
        } else {
            self.report.warn(place, Warning::RepeatedKey { first_line });
        }
    }
}
