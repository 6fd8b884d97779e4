//! A worksheet's cells, as the text that a CSV export would hold.

use alloc::{format, string::String, vec::Vec};
use core::{fmt::Write, ops::Range};

use calamine::{DataRef, ExcelDateTime};

use crate::sheet::{
    fault::{Fault, Limit},
    grid::{self, Candidate, FindHeader, Line, PREVIEW_LINES},
    layout::folded,
    problem::{Place, Report, Stop},
    table::{Cell, Source},
};

/// A spreadsheet shows, and exports, this many significant digits.
const DIGITS: usize = 15;

/// A cell's row and column, counted from 0.
pub(super) type Position = (u32, u32);

/// What one cell holds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Value<'a> {
    Text(&'a str),
    Number(f64),
    /// A fraction that is shown as a percentage.
    Percent(f64),
    /// A formula that was saved without its result.
    Uncomputed,
}

/// What has been read of one workbook, over all of its worksheets.
#[derive(Debug, Default)]
pub(super) struct Usage {
    cells: usize,
    bytes: usize,
}

impl Usage {
    pub(super) fn add(&mut self, cells: usize, bytes: usize) -> Result<(), Fault> {
        self.cells = self.cells.saturating_add(cells);
        self.bytes = self.bytes.saturating_add(bytes);
        Limit::Values.check(self.cells).and(Limit::Unpacked.check(self.bytes))
    }
}

#[derive(Debug)]
struct Stored {
    row: u32,
    column: u16,
    source: Source,
    /// In the worksheet's text.
    span: Range<u32>,
}

/// Only the cells that are not blank take memory, however far apart they are.
#[derive(Debug)]
pub(in crate::sheet) struct Worksheet {
    pub(super) name: String,
    pub(super) is_hidden: bool,
    text: String,
    cells: Vec<Stored>,
}

impl Worksheet {
    pub(super) fn new(name: String, is_hidden: bool) -> Self {
        Self { name, is_hidden, text: String::new(), cells: Vec::new() }
    }

    /// Spreadsheets ignore the case of a worksheet's name.
    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name.trim().to_lowercase() == name.trim().to_lowercase()
    }

    /// Adds a cell unless it is blank. The caller has counted it, and its text, in a [`Usage`].
    pub(super) fn push(&mut self, (row, column): Position, value: Value<'_>) -> Result<(), Fault> {
        let start = self.text.len();
        let source = match value {
            Value::Text(text) => {
                self.text.push_str(&crate::document::with_lf(grid::trim(text)));
                Source::Text
            }
            Value::Number(number) => {
                write_number(&mut self.text, number);
                Source::Number
            }
            Value::Percent(fraction) => {
                write_number(&mut self.text, fraction * 100.0);
                self.text.push('%');
                Source::Number
            }
            Value::Uncomputed => {
                self.text.push('=');
                Source::Uncomputed
            }
        };
        if self.text.len() > start {
            Limit::Columns.check(column as usize + 1).and(Limit::Unpacked.check(self.text.len()))?;
            let span = start as u32..self.text.len() as u32;
            self.cells.push(Stored { row, column: column as u16, source, span });
        }
        Ok(())
    }

    /// As [`push`](Self::push), for a cell that calamine has read.
    pub(super) fn push_data(
        &mut self,
        at: Position,
        data: &DataRef<'_>,
        is_percent: bool,
    ) -> Result<(), Fault> {
        let number = if is_percent { Value::Percent } else { Value::Number };
        match data {
            DataRef::Empty => Ok(()),
            DataRef::Int(value) => self.push(at, number(*value as f64)),
            DataRef::Float(value) => self.push(at, number(*value)),
            DataRef::SharedString(text) => self.push(at, Value::Text(text)),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                self.push(at, Value::Text(text))
            }
            DataRef::Bool(value) => self.push(at, Value::Text(if *value { "TRUE" } else { "FALSE" })),
            DataRef::DateTime(time) => self.push(at, Value::Text(&date_text(time))),
            DataRef::Error(error) => self.push(at, Value::Text(&format!("{error}"))),
        }
    }

    /// Puts the cells in reading order. Of two in one place, the one that came later stays.
    pub(super) fn finish(mut self) -> Self {
        if !self.cells.is_sorted_by(|a, b| (a.row, a.column) < (b.row, b.column)) {
            self.cells.reverse();
            self.cells.sort_by_key(|cell| (cell.row, cell.column));
            self.cells.dedup_by_key(|cell| (cell.row, cell.column));
        }
        self
    }

    fn rows(&self) -> impl Iterator<Item = &[Stored]> {
        self.cells.chunk_by(|a, b| a.row == b.row)
    }

    fn line(&self, row: &[Stored], width: usize) -> Line<'_> {
        let number = row[0].row.saturating_add(1);
        let cell = |cell: &Stored| {
            let text = &self.text[cell.span.start as usize..cell.span.end as usize];
            Cell { source: cell.source, ..Cell::new(cell.column, number, text) }
        };
        Line { number, width, cells: row.iter().map(cell).collect() }
    }

    /// Every line is as wide as the widest, so that notes beside the table make no row too long.
    pub(super) fn lines(&self) -> Vec<Line<'_>> {
        let width = self.rows().map(width).max().unwrap_or(0);
        self.rows().map(|row| self.line(row, width)).collect()
    }

    pub(super) fn header(&self, find_header: FindHeader<'_>) -> Option<Candidate> {
        let top = self.rows().take(PREVIEW_LINES).map(|row| self.line(row, width(row)).texts());
        find_header(&top.collect::<Vec<_>>())
    }

    /// Whether the header, or the line above it, has this text.
    pub(super) fn has_caption(&self, header: Candidate, caption: &str) -> bool {
        let rows = self.rows().take(header.index + 1).skip(header.index.saturating_sub(1));
        rows.flat_map(|row| self.line(row, 0).cells).any(|cell| folded(cell.text()) == folded(caption))
    }

    /// Refuses what would be refused as CSV, where the blanks up to the farthest cell count too.
    pub(super) fn check_size(&self, report: &mut Report) -> Result<(), Stop> {
        let (mut widest, mut next_row) = (&[][..], 0);
        for (count, row) in self.rows().enumerate() {
            let place = Place::line(row[0].row.saturating_add(1));
            widest = if width(row) > width(widest) { row } else { widest };
            Limit::Rows.check(count).map_err(|fault| report.stop(place, fault))?;
            if Limit::Area
                .check(width(widest).saturating_mul((row[0].row as usize).saturating_add(1)))
                .is_err()
            {
                // The stray cell is either after a gap, in this row, or far to the right in an earlier one.
                let stray = if row[0].row > next_row { row } else { widest };
                let line = Place::line(stray[0].row.saturating_add(1));
                let place = Place { column_number: Some(width(stray) as u32), ..line };
                return Err(report.stop(place, Fault::PastLimit(Limit::Area)));
            }
            next_row = row[0].row.saturating_add(1);
        }
        Ok(())
    }

    /// The place of the first formula that has no value.
    pub(super) fn first_uncomputed(&self) -> Option<Place<'static>> {
        let cell = self.cells.iter().find(|cell| cell.source == Source::Uncomputed)?;
        Some(Cell::new(cell.column, cell.row.saturating_add(1), "").place())
    }
}

fn width(row: &[Stored]) -> usize {
    row.last().map_or(0, |cell| cell.column as usize + 1)
}

/// Rounds away the error of binary arithmetic, so that `=1.1*100` is the whole number that it shows.
fn write_number(out: &mut String, number: f64) {
    let start = out.len();
    if number.fract() == 0.0 && number.abs() < 1e18 {
        _ = write!(out, "{}", number as i64);
        return;
    }
    _ = write!(out, "{number}");
    if out.len() - start > DIGITS {
        out.truncate(start);
        _ = write!(out, "{}", format!("{number:.*e}", DIGITS - 1).parse().unwrap_or(number));
    }
}

/// A date is text, so that `1/2`, which a spreadsheet takes for one, is not read as 45,000 or so.
fn date_text(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_duration() || !(1.0..3e6).contains(&days) {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}
