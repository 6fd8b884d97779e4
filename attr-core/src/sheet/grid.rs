//! Lines of cells, from a CSV file or a worksheet, and the table that they hold.

use alloc::{string::String, vec, vec::Vec};

use super::{
    binding::is_key_name,
    captions,
    fault::{Fault, Limit},
    layout::{Layout, folded},
    number::{self, Convention, is_invisible},
    problem::{Place, Report, Stop},
    table::{Cell, Column, Row, Source, Table},
};

/// The header is sought in this many lines that are not blank.
pub(super) const PREVIEW_LINES: usize = 100;
/// Folded headings of a column that explains the values beside it, where fields run down the side.
const NOTES: [&str; 7] = ["note", "notes", "comment", "comments", "description", "unit", "units"];

/// Looks for the header in the first lines of a grid.
pub(super) type FindHeader<'a> = &'a dyn Fn(&[Vec<&str>]) -> Option<Candidate>;

/// A line that may be the header, and how well it fits. The best wins, and then the first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) index: usize,
    /// How many fields the table names.
    pub(super) fields: usize,
    /// Tells the readings of one file apart.
    pub(super) fit: (usize, usize),
    /// The column that holds the headers, if they run down the side. They then start at `index`.
    pub(super) side: Option<u16>,
}

/// A line that is not blank.
#[derive(Debug)]
pub(super) struct Line<'a> {
    pub(super) number: u32,
    /// How many cells it has, with the blank ones.
    pub(super) width: usize,
    /// Those that are not blank, from left to right.
    pub(super) cells: Vec<Cell<'a>>,
}

impl<'a> Line<'a> {
    /// The text in each column.
    pub(super) fn texts(&self) -> Vec<&'a str> {
        let mut texts = vec![""; self.width];
        self.cells.iter().for_each(|cell| texts[cell.column as usize] = cell.text());
        texts
    }

    pub(super) fn text(&self, column: u16) -> &'a str {
        self.cells.binary_search_by_key(&column, |cell| cell.column).map_or("", |at| self.cells[at].text())
    }

    /// Whether it begins `# ` or `//`, and holds no number as a row would.
    pub(super) fn is_comment(&self) -> bool {
        let first = self.cells.first().filter(|cell| cell.column == 0).map_or("", Cell::text);
        (first == "#" || ["# ", "##", "//"].iter().any(|start| first.starts_with(start)))
            && self.cells.iter().all(|cell| cell.text().parse::<f64>().is_err())
    }

    fn repeats(&self, other: &Self) -> bool {
        let entry = |cell: &Cell<'a>| (cell.column, cell.text());
        self.cells.iter().map(entry).eq(other.cells.iter().map(entry))
    }

    fn skip(&self, report: &mut Report) {
        report.skip(self.number, self.cells.iter().map(Cell::text));
    }
}

#[derive(Debug)]
pub(super) struct Grid<'a> {
    pub(super) lines: Vec<Line<'a>>,
    pub(super) header: Candidate,
    pub(super) convention: Convention,
}

impl<'a> Grid<'a> {
    /// With a `layout`, the header may take two lines. `group` chooses among the captions in the first.
    pub(super) fn table(
        self,
        layout: Option<&Layout>,
        group: Option<&str>,
        report: &mut Report,
    ) -> Result<Table<'a>, Stop> {
        let header_line = Some(self.lines[self.header.index].number);
        let (convention, is_transposed) = (self.convention, self.header.side.is_some());
        let (columns, rows) = match self.header.side {
            Some(side) => self.transposed(side, layout, report)?,
            None => self.upright(layout, group, report)?,
        };
        Ok(Table { header_line, columns, rows, convention, is_transposed })
    }

    fn upright(
        mut self,
        layout: Option<&Layout>,
        group: Option<&str>,
        report: &mut Report,
    ) -> Result<(Vec<Column<'a>>, Vec<Row<'a>>), Stop> {
        let (columns, span) = captions::columns(&self.lines, self.header.index, layout, group, report)?;
        let top: Vec<Line<'_>> = self.lines.drain(..span.end).collect();
        let (titles, header) = top.split_at(span.start);
        titles.iter().for_each(|line| line.skip(report));
        refuse_uncomputed(header.iter().flat_map(|line| &line.cells), report)?;
        let is_row = |line: &Line<'a>| !line.is_comment() && !header.iter().any(|it| it.repeats(line));
        // Blank cells past the header are harmless if every row has them. In only some rows, they
        // are the sign of a stray separator that has shifted the cells before them.
        let shortest = self.lines.iter().filter(|line| is_row(line)).map(|line| line.width).min();
        let widest_allowed = shortest.unwrap_or(0).max(columns.len());
        let mut rows = Vec::with_capacity(self.lines.len());
        for line in self.lines {
            if !is_row(&line) {
                line.skip(report);
            } else if line.width > widest_allowed
                || line.cells.last().is_some_and(|cell| cell.column as usize >= columns.len())
            {
                let place = Place { row: line.cells.first().map(Cell::text), ..Place::line(line.number) };
                report.error(place, Fault::LongRow { cells: line.width, header: columns.len() });
            } else {
                rows.push(Row { line: line.number, key: None, table: None, cells: line.cells });
            }
        }
        Ok((columns, rows))
    }

    /// Each line gives a column of the table, and each column to the right of `side` a row.
    fn transposed(
        self,
        side: u16,
        layout: Option<&Layout>,
        report: &mut Report,
    ) -> Result<(Vec<Column<'a>>, Vec<Row<'a>>), Stop> {
        let (titles, body) = self.lines.split_at(self.header.index);
        let (comments, body): (Vec<_>, Vec<_>) = body.iter().partition(|line| line.is_comment());
        titles.iter().chain(comments).for_each(|line| line.skip(report));
        Limit::Columns.check(body.len()).map_err(|fault| report.stop(Place::default(), fault))?;
        let labels = body.iter().flat_map(|line| &line.cells).filter(|cell| cell.column == side);
        refuse_uncomputed(labels, report)?;
        let mut columns: Vec<Column<'_>> =
            body.iter().map(|line| Column::new(line.text(side), line.number, Some(side + 1))).collect();
        if let (Some(layout), [corner, others @ ..]) = (layout, &mut *columns) {
            // A first line such as `Stat,Imp,Orc` names the rows, unless another line does.
            let field = layout.find(corner.header);
            let mut fields = others.iter().filter_map(|column| layout.find(column.header));
            if field.is_none_or(|field| fields.any(|other| other == field)) {
                corner.name = Some(String::new());
                corner.is_unwanted = others.iter().any(|column| is_key_name(column.header));
            }
        }
        let mut rows = vec![Vec::new(); body.iter().map(|line| line.width).max().unwrap_or(0)];
        for (line, column) in body.iter().zip(0..) {
            for cell in line.cells.iter().filter(|cell| cell.column > side) {
                rows[cell.column as usize].push(Cell { column, ..*cell });
            }
        }
        let rows = rows.into_iter().filter_map(|cells| {
            let first = cells.first()?;
            let row = Row { line: first.line, key: None, table: None, cells };
            let is_note = NOTES.contains(&folded(row.cells[0].text()).as_str())
                && !row.cells.iter().any(|cell| number::is_number(cell.text()));
            if is_note {
                row.skip(report);
            }
            (!is_note).then_some(row)
        });
        Ok((columns, rows.collect()))
    }
}

/// Stops if any of these cells, which hold headers, is a formula without a value.
fn refuse_uncomputed<'a>(cells: impl Iterator<Item = &'a Cell<'a>>, report: &mut Report) -> Result<(), Stop> {
    let mut result = Ok(());
    for cell in cells.filter(|cell| cell.source == Source::Uncomputed) {
        result = Err(report.stop(cell.place(), Fault::UncomputedFormula));
    }
    result
}

/// A cell's text without the padding around it.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}
