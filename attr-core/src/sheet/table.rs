//! Columns and rows of cells, whatever the format that they came from.

use alloc::{string::String, vec::Vec};
use core::num::NonZeroU16;

use super::{
    fault::{Fault, excerpt},
    layout::folded,
    number::{self, Convention, DecimalMark, Spelling},
    probe::Shape,
    problem::{Place, Report, Stop},
    warning::Warning,
};
use crate::{
    document::{Node, Value},
    schema::{AttributeType, FieldInfo, Unit},
};

#[derive(Debug)]
pub(super) struct Table<'a> {
    /// The header's line, in a file that has one.
    pub(super) header_line: Option<u32>,
    pub(super) columns: Vec<Column<'a>>,
    pub(super) rows: Vec<Row<'a>>,
    /// What the format alone says about numbers.
    pub(super) convention: Convention,
    /// The headers run down the side, and each row is a column of the file.
    pub(super) is_transposed: bool,
}

/// A CSV column, or a key that rows use.
#[derive(Debug)]
pub(super) struct Column<'a> {
    pub(super) header: &'a str,
    /// Where the header first appears.
    pub(super) line: u32,
    /// The header's column in a CSV file or a worksheet, counted from 1.
    pub(super) number: Option<u16>,
    /// The text above the header that spans this column.
    pub(super) caption: &'a str,
    /// What to look up in place of the header, such as the caption and the header together.
    pub(super) name: Option<String>,
    /// Another column was chosen in its place, so it is passed over without a warning.
    pub(super) is_unwanted: bool,
}

impl<'a> Column<'a> {
    pub(super) fn new(header: &'a str, line: u32, number: Option<u16>) -> Self {
        Self { header, line, number, caption: "", name: None, is_unwanted: false }
    }

    /// The name by which it matches a field.
    pub(super) fn name(&self) -> &str {
        if self.is_unwanted { "" } else { self.name.as_deref().unwrap_or(self.header) }
    }

    pub(super) fn is_under(&self, caption: &str) -> bool {
        !self.caption.is_empty() && folded(self.caption) == folded(caption)
    }

    pub(super) fn place(&self) -> Place<'a> {
        Place {
            column: Some(self.header),
            column_number: self.number.map(u32::from),
            ..Place::line(self.line)
        }
    }
}

#[derive(Debug)]
pub(super) struct Row<'a> {
    pub(super) line: u32,
    /// The key that a map files the row under.
    pub(super) key: Option<&'a str>,
    /// The name of the list or map that holds the row, unless that is the whole file.
    pub(super) table: Option<&'a str>,
    /// A CSV row leaves out its blank cells.
    pub(super) cells: Vec<Cell<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell<'a> {
    /// An index into the table's columns.
    pub(super) column: u16,
    pub(super) line: u32,
    /// Its column in a CSV file or a worksheet, counted from 1.
    pub(super) number: Option<NonZeroU16>,
    pub(super) source: Source,
    pub(super) content: Content<'a>,
}

/// Where a cell's content came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// What the file spells.
    Text,
    /// A workbook's number, which is spelt here with a decimal point whatever the file's convention.
    Number,
    /// A workbook's formula that was saved without its result.
    Uncomputed,
}

impl<'a> Cell<'a> {
    /// A cell of a grid, whose `column` is counted from 0.
    pub(super) fn new(column: u16, line: u32, text: &'a str) -> Self {
        let number = NonZeroU16::new(column + 1);
        Self { column, line, number, source: Source::Text, content: Content::Text(text) }
    }

    pub(super) fn text(&self) -> &'a str {
        self.content.text().unwrap_or_default()
    }

    pub(super) fn place(&self) -> Place<'static> {
        Place { column_number: self.number.map(|number| number.get().into()), ..Place::line(self.line) }
    }

    /// How to read its numbers, in a file that has this convention.
    pub(super) fn convention(&self, of_file: Convention) -> Convention {
        if self.source == Source::Number { Convention::Known(DecimalMark::Point) } else { of_file }
    }

    pub(super) fn value(&self, convention: Convention) -> Result<f64, Fault> {
        self.content.number(self.convention(convention))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Content<'a> {
    /// Text that may stand for any type.
    Text(&'a str),
    /// A value of a JSON, TOML or RON file.
    Node(&'a Node),
}

impl<'a> Content<'a> {
    /// The same, with a string taken as text that may stand for any type.
    pub(super) fn unquoted(self) -> Self {
        match self {
            Self::Node(node) if let Value::Text(text) = &node.bare().value => Self::Text(text),
            _ => self,
        }
    }

    /// The text of a string, a name or a number.
    pub(super) fn text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Node(node) => node.as_text().or_else(|| Some(node.as_number()?.text())),
        }
    }

    /// Whether it leaves out a field of this shape that is no attribute.
    pub(super) fn leaves_out(self, shape: Shape) -> bool {
        match (self, shape) {
            (Self::Node(Node { value: Value::None, .. }), Shape::Enum(variants)) => {
                !variants.contains(&"None")
            }
            (_, Shape::Enum(variants)) if self.text().is_some_and(|text| variants.contains(&text)) => false,
            (Self::Node(node @ Node { value: Value::Some(_), .. }), _) if node.is_null() => false,
            (_, Shape::Text | Shape::Unknown) => matches!(self, Self::Node(node) if node.is_null()),
            _ => self.is_blank(),
        }
    }

    /// Whether it gives no value to a field that is not text.
    pub(super) fn is_blank(self) -> bool {
        match self.unquoted() {
            Self::Text(text) => text.trim().is_empty() || text.trim().eq_ignore_ascii_case("null"),
            Self::Node(node) => node.is_null(),
        }
    }

    fn has_percent_sign(self) -> bool {
        self.text().and_then(Spelling::new).is_some_and(|spelling| spelling.percent)
    }

    fn number(self, convention: Convention) -> Result<f64, Fault> {
        match self.unquoted() {
            Self::Text(text) => number::read_value(text, convention),
            Self::Node(node) => node.as_number().map(number::value).ok_or_else(|| match node.as_text() {
                Some(name) => Fault::NotANumber(excerpt(name)),
                None => Fault::Invalid(alloc::format!("expected a number, found {}", node.describe())),
            }),
        }
    }
}

/// What a number without a `%` means in one column, or in one curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    Plain,
    /// The header says `%`, but so far every number could be a fraction.
    InDoubt,
    /// 25 is 25%.
    Percent,
}

impl Scale {
    /// A `%` in the header matters only to a field that holds a fraction and is shown as a percentage.
    pub(super) fn new<K: AttributeType>(header: &str, field: &FieldInfo<K>) -> Self {
        if header.contains(['%', '％']) && field.unit() == Unit::Percent {
            Self::InDoubt
        } else {
            Self::Plain
        }
    }

    pub(super) fn learn(&mut self, cell: &Cell<'_>, convention: Convention) {
        if *self == Self::InDoubt
            && !cell.content.has_percent_sign()
            && cell.value(convention).is_ok_and(|value| value.abs() > 1.0)
        {
            *self = Self::Percent;
        }
    }

    pub(super) fn read(self, cell: &Cell<'_>, convention: Convention) -> Result<f64, Fault> {
        let value = cell.value(convention)?;
        match self {
            _ if self == Self::Plain || value == 0.0 || cell.content.has_percent_sign() => Ok(value),
            Self::Percent => Ok(alloc::format!("{value}e-2").parse().unwrap_or(value)),
            _ => Err(Fault::AmbiguousPercent(excerpt(cell.text()))),
        }
    }
}

impl<'a> Row<'a> {
    pub(super) fn cell(&self, column: usize) -> Option<&Cell<'a>> {
        self.cells.iter().find(|cell| cell.column as usize == column)
    }

    /// The text in one column, unless it is blank.
    pub(super) fn text(&self, column: usize) -> Option<&'a str> {
        self.cell(column)?.content.text().filter(|text| !text.trim().is_empty())
    }

    /// Says that the row was passed over.
    pub(super) fn skip(&self, report: &mut Report) {
        report.skip(self.line, self.cells.iter().filter_map(|cell| cell.content.text()));
    }
}

impl<'a> Table<'a> {
    pub(super) fn cells(&self) -> impl Iterator<Item = &Cell<'a>> {
        self.rows.iter().flat_map(|row| &row.cells)
    }

    /// For each column, whether any row has a cell in it.
    pub(super) fn filled(&self) -> Vec<bool> {
        let mut filled = alloc::vec![false; self.columns.len()];
        self.cells().for_each(|cell| filled[cell.column as usize] = true);
        filled
    }

    /// The place of a column's header.
    pub(super) fn header(&self, column: usize) -> Place<'a> {
        self.columns[column].place()
    }

    pub(super) fn place(&self, row: Option<&'a str>, cell: &Cell<'a>) -> Place<'a> {
        Place { row, column: Some(self.columns[cell.column as usize].header), ..cell.place() }
    }

    /// The place where `row` has no cell for `column`.
    pub(super) fn blank_place(&self, key: Option<&'a str>, row: &Row<'a>, column: usize) -> Place<'a> {
        let header = Place { row: key, ..self.header(column) };
        match row.cells.first() {
            Some(cell) if self.is_transposed => Place { column_number: cell.place().column_number, ..header },
            _ => Place { line: Some(row.line), ..header },
        }
    }

    /// The place of a whole row.
    pub(super) fn row_place(&self, key: Option<&'a str>, row: &Row<'a>) -> Place<'a> {
        let first = row.cells.first().filter(|_| self.is_transposed);
        Place { row: key, ..first.map_or(Place::line(row.line), Cell::place) }
    }

    /// Stops if a column that is read has a formula without a value.
    pub(super) fn refuse_uncomputed(
        &self,
        is_read: impl Fn(usize) -> bool,
        report: &mut Report,
    ) -> Result<(), Stop> {
        let mut result = Ok(());
        for cell in self.cells().filter(|it| it.source == Source::Uncomputed && is_read(it.column as usize)) {
            result = Err(report.stop(self.place(None, cell), Fault::UncomputedFormula));
        }
        result
    }

    pub(super) fn duplicate(&self, field: String, first: usize) -> Fault {
        Fault::DuplicateColumn { field, first: excerpt(self.columns[first].header) }
    }

    /// Learns the decimal mark from the numbers that can be read in only one way.
    pub(super) fn learn_convention(
        &self,
        chosen: Option<DecimalMark>,
        is_numeric: impl Fn(usize) -> bool,
        report: &mut Report,
    ) -> Convention {
        let mut seen = chosen;
        for cell in
            self.cells().filter(|cell| cell.source == Source::Text && is_numeric(cell.column as usize))
        {
            let Content::Text(text) = cell.content.unquoted() else { continue };
            let has_mark = text.contains(['.', ',']) || !text.is_ascii();
            let Some(mark) = has_mark.then(|| Spelling::new(text)?.evidence()).flatten() else { continue };
            if *seen.get_or_insert(mark) != mark {
                report.warn(self.place(None, cell), Warning::MixedDecimalMarks(excerpt(text)));
                return chosen.map_or(Convention::Unknown, Convention::Known);
            }
        }
        seen.map_or(self.convention, Convention::Known)
    }
}
