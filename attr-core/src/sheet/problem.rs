//! Faults and notices with their places, and the report that collects them.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt::{self, Display};

use super::{
    fault::{Fault, Limit, excerpt},
    warning::Warning,
};
use crate::document;

/// A [`Fault`] or a [`Warning`], and where it is.
///
/// It prints as ``heroes.csv:14: CriticalRate is 1.5, above its maximum of 1 (row `Ada`, column E `Crit`)``.
/// In a workbook it begins `heroes.xlsx:Heroes!E14:`.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem<Kind> {
    origin: Origin,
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
        &self.origin.file
    }

    /// The name of the worksheet, if the problem is in one.
    #[must_use]
    pub fn worksheet(&self) -> Option<&str> {
        self.origin.worksheet.as_deref()
    }

    /// The cell as a spreadsheet names it, such as `E14`, if both its line and its column are known.
    #[must_use]
    pub fn cell(&self) -> Option<String> {
        Some(format!("{}{}", letters(self.column_number?), self.line?))
    }

    /// The line or the worksheet's row, counted from 1, unless the problem is with the whole file.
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

    /// The column's position in a CSV file or a worksheet, counted from 1.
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
        f.write_str(self.file())?;
        if let Some(worksheet) = self.worksheet() {
            write!(f, ":{}", excerpt(worksheet))?;
        }
        if let Some(line) = self.line {
            match self.worksheet() {
                Some(_) => write!(f, "!{}{line}", letters(self.column_number.unwrap_or(0)))?,
                None => write!(f, ":{line}")?,
            }
        }
        write!(f, ": {}", self.kind)?;
        let row = self.row.iter().map(|row| format!("row `{row}`"));
        let header = self.column.iter().filter(|header| !header.is_empty()).map(|it| format!(" `{it}`"));
        let column: String =
            self.column_number.map(|it| format!(" {}", letters(it))).into_iter().chain(header).collect();
        let names: Vec<String> = row.chain((!column.is_empty()).then(|| format!("column{column}"))).collect();
        if names.is_empty() { Ok(()) } else { write!(f, " ({})", names.join(", ")) }
    }
}

/// Names a column as spreadsheets do: 1 is A, and 27 is AA.
fn letters(number: u32) -> String {
    let Some(index) = number.checked_sub(1) else { return String::new() };
    format!("{}{}", letters(index / 26), char::from(b'A' + (index % 26) as u8))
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
        let explains = |warning: &&Problem<Warning>| match warning.kind {
            Warning::IgnoredColumn { suggestion: Some(_) } => lacks_column,
            Warning::LegacyEncoding | Warning::LikeUtf8(_) => true,
            _ => false,
        };
        self.warnings.iter().filter(explains).try_for_each(|warning| write!(f, "\n{warning}"))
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

/// The file, and the worksheet in it, that is being read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Origin {
    pub(super) file: Arc<str>,
    pub(super) worksheet: Option<Arc<str>>,
}

/// What matched no field.
#[derive(Clone, Copy, Debug)]
pub(super) enum Ignored {
    Columns,
    Rows,
}

/// The problems found so far in one file.
#[derive(Debug, Default)]
pub(super) struct Report {
    pub(super) origin: Origin,
    errors: Vec<Problem<Fault>>,
    warnings: Vec<Problem<Warning>>,
}

impl Report {
    /// Runs `read`, and gives its result only if it reported no fault.
    pub(super) fn collect<R>(
        file: &str,
        read: impl FnOnce(&mut Self) -> Result<R, Stop>,
    ) -> Result<(R, Vec<Problem<Warning>>), SheetError> {
        let mut report = Self { origin: Origin { file: file.into(), worksheet: None }, ..Self::default() };
        let result = read(&mut report);
        let errors = listed(report.errors, Fault::PastLimit(Limit::Problems));
        let warnings = listed(report.warnings, Warning::More);
        match result {
            Ok(value) if errors.is_empty() => Ok((value, warnings)),
            _ => Err(SheetError { errors, warnings }),
        }
    }

    pub(super) fn error(&mut self, place: Place<'_>, fault: Fault) {
        add(&mut self.errors, &self.origin, place, fault);
    }

    pub(super) fn warn(&mut self, place: Place<'_>, notice: Warning) {
        add(&mut self.warnings, &self.origin, place, notice);
    }

    /// Warns of columns or rows, each with the field that it may have meant. Those with no such
    /// field share one warning if they are many, so that they do not bury the others.
    pub(super) fn ignore(&mut self, what: Ignored, mut list: Vec<(Place<'_>, Option<&'static str>)>) {
        const MOST_APART: usize = 3;
        if list.iter().filter(|(_, suggestion)| suggestion.is_none()).count() > MOST_APART {
            let places: Vec<_> =
                list.extract_if(.., |(_, it)| it.is_none()).map(|(place, _)| place).collect();
            let name = |place: &Place<'_>| match place.column.or(place.row).filter(|name| !name.is_empty()) {
                Some(name) => excerpt(name),
                None => letters(place.column_number.unwrap_or(0)),
            };
            let names = places.iter().map(name).collect();
            let warning = match what {
                Ignored::Columns => Warning::IgnoredColumns(names),
                Ignored::Rows => Warning::IgnoredRows(names),
            };
            self.warn(Place { line: places[0].line, ..Place::default() }, warning);
        }
        for (place, suggestion) in list {
            match what {
                Ignored::Columns => self.warn(place, Warning::IgnoredColumn { suggestion }),
                Ignored::Rows => self.warn(place, Warning::IgnoredRow { suggestion }),
            }
        }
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

fn add<Kind>(list: &mut Vec<Problem<Kind>>, origin: &Origin, place: Place<'_>, kind: Kind) {
    if list.len() <= Limit::Problems.most() {
        let Place { line, row, column, column_number } = place;
        let (row, column) = (row.map(excerpt), column.map(excerpt));
        list.push(Problem { origin: origin.clone(), line, row, column, column_number, kind });
    }
}

/// Sorts problems into the file's order, and puts `more` in place of those past the limit.
fn listed<Kind>(mut list: Vec<Problem<Kind>>, more: Kind) -> Vec<Problem<Kind>> {
    list.sort_by_key(|problem| (problem.line, problem.column_number));
    if let Some(last) = list.get_mut(Limit::Problems.most()) {
        let origin = last.origin.clone();
        *last = Problem { origin, line: None, row: None, column: None, column_number: None, kind: more };
    }
    list
}
