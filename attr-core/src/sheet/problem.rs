//! Faults and notices with their places, and the report that collects them.

use alloc::{string::String, sync::Arc, vec::Vec};
use core::fmt::{self, Display};

use super::fault::{Fault, Limit, Warning, excerpt};
use crate::document;

/// A [`Fault`] or a [`Warning`], and where it is.
///
/// It prints as ``heroes.csv:14: CriticalRate is 1.5, above its maximum of 1 (row `Ada`, column E `Crit`)``.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem<Kind> {
    file: Arc<str>,
    line: Option<u32>,
    row: Option<String>,
    column: Option<String>,
    column_number: Option<u32>,
    kind: Kind,
}

impl<Kind> Problem<Kind> {
    /// The file's path or name, as it was given.
    #[must_use]
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1, unless the problem is with the whole file.
    #[must_use]
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// The key of the row, if the problem is in a row that has one.
    #[must_use]
    pub fn row(&self) -> Option<&str> {
        self.row.as_deref()
    }

    /// The column's header as the file spells it, if the problem is in one column.
    #[must_use]
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }

    /// The column's position in a CSV file, counted from 1.
    #[must_use]
    pub fn column_number(&self) -> Option<u32> {
        self.column_number
    }

    /// What the problem is.
    #[must_use]
    pub fn kind(&self) -> &Kind {
        &self.kind
    }
}

impl<Kind: Display> Display for Problem<Kind> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.kind)?;
        if let Some(row) = &self.row {
            write!(f, " (row `{row}`{}", if self.column.is_some() { ", " } else { ")" })?;
        }
        let Some(header) = &self.column else { return Ok(()) };
        f.write_str(if self.row.is_some() { "column" } else { " (column" })?;
        if let Some(number) = self.column_number {
            f.write_str(" ")?;
            write_letters(f, number)?;
        }
        if header.is_empty() { f.write_str(")") } else { write!(f, " `{header}`)") }
    }
}

/// Names a column as spreadsheets do: 1 is A, and 27 is AA.
fn write_letters(f: &mut fmt::Formatter<'_>, number: u32) -> fmt::Result {
    let Some(index) = number.checked_sub(1) else { return Ok(()) };
    write_letters(f, index / 26)?;
    write!(f, "{}", char::from(b'A' + (index % 26) as u8))
}

/// Every fault in a file. It prints one on each line.
#[derive(Clone, PartialEq)]
pub struct SheetError {
    errors: Vec<Problem<Fault>>,
    warnings: Vec<Problem<Warning>>,
}

impl SheetError {
    /// The faults, in the file's order. There is at least one.
    #[must_use]
    pub fn errors(&self) -> &[Problem<Fault>] {
        &self.errors
    }

    /// The warnings, which may explain a fault: a misspelt header is both ignored and missing.
    #[must_use]
    pub fn warnings(&self) -> &[Problem<Warning>] {
        &self.warnings
    }
}

impl Display for SheetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::schema::write_lines(f, &self.errors)?;
        let lacks_column = self.errors.iter().any(|error| matches!(error.kind, Fault::MissingColumn(_)));
        let is_typo = |warning: &&Problem<Warning>| {
            lacks_column && matches!(warning.kind, Warning::IgnoredColumn { suggestion: Some(_) })
        };
        self.warnings.iter().filter(is_typo).try_for_each(|warning| write!(f, "\n{warning}"))
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` show to a designer.
impl fmt::Debug for SheetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for SheetError {}

/// Where a problem is. The default is the whole file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place<'a> {
    pub(super) line: Option<u32>,
    pub(super) row: Option<&'a str>,
    pub(super) column: Option<&'a str>,
    pub(super) column_number: Option<u32>,
}

impl Place<'_> {
    pub(super) fn line(line: u32) -> Self {
        Self { line: Some(line), ..Self::default() }
    }
}

/// Reading cannot go on, and the report says why.
#[derive(Debug)]
pub(super) struct Stop;

/// The problems found so far in one file.
#[derive(Debug)]
pub(super) struct Report {
    pub(super) file: Arc<str>,
    errors: Vec<Problem<Fault>>,
    warnings: Vec<Problem<Warning>>,
}

impl Report {
    /// Runs `read`, and gives its result only if it reported no fault.
    pub(super) fn collect<R>(
        file: &str,
        read: impl FnOnce(&mut Self) -> Result<R, Stop>,
    ) -> Result<(R, Vec<Problem<Warning>>), SheetError> {
        let mut report = Self { file: file.into(), errors: Vec::new(), warnings: Vec::new() };
        let result = read(&mut report);
        let errors = listed(report.errors, Fault::PastLimit(Limit::Problems));
        let warnings = listed(report.warnings, Warning::More);
        match result {
            Ok(value) if errors.is_empty() => Ok((value, warnings)),
            _ => Err(SheetError { errors, warnings }),
        }
    }

    pub(super) fn error(&mut self, place: Place<'_>, fault: Fault) {
        add(&mut self.errors, &self.file, place, fault);
    }

    pub(super) fn warn(&mut self, place: Place<'_>, notice: Warning) {
        add(&mut self.warnings, &self.file, place, notice);
    }

    /// Warns that the line with these cells was passed over.
    pub(super) fn skip<'a>(&mut self, line: u32, cells: impl IntoIterator<Item = &'a str>) {
        let words: Vec<&str> = cells.into_iter().filter(|cell| !cell.is_empty()).take(8).collect();
        self.warn(Place::line(line), Warning::SkippedLine(excerpt(&words.join(", "))));
    }

    pub(super) fn stop(&mut self, place: Place<'_>, fault: Fault) -> Stop {
        self.error(place, fault);
        Stop
    }

    pub(super) fn stop_at(&mut self, error: document::Error) -> Stop {
        self.stop(Place { line: error.line, ..Place::default() }, error.kind.into())
    }

    pub(super) fn is_clean(&self) -> bool {
        self.errors.is_empty()
    }

    /// Stops once there are more errors than will be listed.
    pub(super) fn has_room(&self) -> Result<(), Stop> {
        if self.errors.len() > Limit::Problems.most() { Err(Stop) } else { Ok(()) }
    }
}

fn add<Kind>(list: &mut Vec<Problem<Kind>>, file: &Arc<str>, place: Place<'_>, kind: Kind) {
    if list.len() <= Limit::Problems.most() {
        let Place { line, row, column, column_number } = place;
        let (row, column) = (row.map(excerpt), column.map(excerpt));
        list.push(Problem { file: file.clone(), line, row, column, column_number, kind });
    }
}

/// Sorts problems into the file's order, and puts `more` in place of those past the limit.
fn listed<Kind>(mut list: Vec<Problem<Kind>>, more: Kind) -> Vec<Problem<Kind>> {
    list.sort_by_key(|problem| (problem.line, problem.column_number));
    if let Some(last) = list.get_mut(Limit::Problems.most()) {
        let file = last.file.clone();
        *last = Problem { file, line: None, row: None, column: None, column_number: None, kind: more };
    }
    list
}
