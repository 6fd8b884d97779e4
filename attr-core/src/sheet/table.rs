//! Columns and rows of cells, whatever the format that they came from.

use alloc::{string::String, vec::Vec};

use super::{
    fault::{Fault, Warning, excerpt},
    number::{self, Convention, DecimalMark, Spelling},
    probe::Shape,
    problem::{Place, Report},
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
}

/// A CSV column, or a key that rows use.
#[derive(Debug)]
pub(super) struct Column<'a> {
    pub(super) header: &'a str,
    /// Where the header first appears.
    pub(super) line: u32,
    /// Counted from 1, in a CSV file.
    pub(super) number: Option<u32>,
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
    pub(super) column: u32,
    pub(super) line: u32,
    pub(super) content: Content<'a>,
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

    pub(super) fn number(self, convention: Convention) -> Result<f64, Fault> {
        match self.unquoted() {
            Self::Text(text) => number::read(text, convention).map(|numeral| number::value(&numeral)),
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

    pub(super) fn learn(&mut self, content: Content<'_>, convention: Convention) {
        if *self == Self::InDoubt
            && !content.has_percent_sign()
            && content.number(convention).is_ok_and(|value| value.abs() > 1.0)
        {
            *self = Self::Percent;
        }
    }

    pub(super) fn read(self, content: Content<'_>, convention: Convention) -> Result<f64, Fault> {
        let value = content.number(convention)?;
        match self {
            _ if self == Self::Plain || value == 0.0 || content.has_percent_sign() => Ok(value),
            Self::Percent => Ok(alloc::format!("{value}e-2").parse().unwrap_or(value)),
            _ => Err(Fault::AmbiguousPercent(excerpt(content.text().unwrap_or_default()))),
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
        let Column { header, line, number } = self.columns[column];
        Place { line: Some(line), row: None, column: Some(header), column_number: number }
    }

    pub(super) fn place(&self, row: Option<&'a str>, cell: &Cell<'a>) -> Place<'a> {
        Place { line: Some(cell.line), row, ..self.header(cell.column as usize) }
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
        for cell in self.cells().filter(|cell| is_numeric(cell.column as usize)) {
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
