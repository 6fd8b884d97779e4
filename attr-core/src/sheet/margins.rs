//! Lines among a spreadsheet's rows that are no rows: units under the header, headings, notes and totals.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{
    binding::Binding,
    layout::folded,
    number::{Convention, is_number},
    problem::Report,
    table::{Cell, Row, Table},
    warning::Warning,
};

/// Folded labels of a row that adds up others.
const TOTALS: [&str; 10] =
    ["total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt", "итого", "合計", "合计"];
/// Folded labels of other summaries. A tier of monsters may have such a name too.
const STATISTICS: [&str; 4] = ["average", "avg", "mean", "median"];
/// What a row of types says under the header of a column of numbers, without any width in bits.
const TYPES: [&str; 11] =
    ["int", "uint", "integer", "long", "short", "byte", "float", "double", "number", "decimal", "percent"];

/// The rows that hold data. Each other one is reported.
pub(super) fn data_rows<'a>(
    table: &'a Table<'a>,
    binding: &Binding,
    attribute_count: usize,
    convention: Convention,
    report: &mut Report,
) -> Vec<&'a Row<'a>> {
    let mut rows: Vec<&Row<'_>> = Vec::with_capacity(table.rows.len());
    if table.header_line.is_none() {
        rows.extend(&table.rows);
        return rows;
    }
    let columns = Columns { binding, attribute_count, convention };
    let (mut since_total, mut before_total) = (0, Sums::new());
    for row in &table.rows {
        let key = binding.key(row);
        let is_note = key.is_none() && row.cells.iter().all(|cell| columns.slot(cell).is_none());
        if is_note || rows.is_empty() && columns.is_caption(row) {
            row.skip(report);
            continue;
        }
        let label = key.or_else(|| row.cells.first()?.content.text()).unwrap_or_default();
        let word = folded(label);
        let is_total = TOTALS.contains(&word.as_str());
        if is_total {
            let recent = columns.sums(&rows[since_total..]);
            since_total = rows.len();
            recent.iter().for_each(|(&column, sum)| *before_total.entry(column).or_default() += sum);
            if columns.adds_up(row, &recent) || columns.adds_up(row, &before_total) {
                row.skip(report);
                continue;
            }
        }
        if (is_total || STATISTICS.contains(&word.as_str())) && !rows.is_empty() {
            report.warn(table.row_place(Some(label), row), Warning::LikeSummary);
        }
        if row.cells.first().and_then(|cell| cell.content.text()).is_some_and(is_commented_out) {
            report.warn(table.row_place(Some(label), row), Warning::LikeComment);
        }
        rows.push(row);
    }
    rows
}

/// For each of `rows`, whether it may be a section's heading or a note under the table: a few words
/// alone on a line, where other rows have numbers.
pub(super) fn lone_texts(
    table: &Table<'_>,
    rows: &[&Row<'_>],
    binding: &Binding,
    attribute_count: usize,
) -> Vec<bool> {
    let columns = Columns { binding, attribute_count, convention: Convention::Unknown };
    let last_full = rows.iter().rposition(|row| columns.attribute_cells(row).any(|it| is_number(it.text())));
    // With one column of numbers, a heading looks the same as a row that lacks its number.
    let is_wide = binding.slots.iter().flatten().filter(|&&slot| slot < attribute_count).count() > 1;
    let is_lone = |(index, row): (usize, &&Row<'_>)| {
        let mut used = row.cells.iter().filter(|cell| binding.is_read(cell.column as usize));
        let (Some(cell), None, Some(last_full)) = (used.next(), used.next(), last_full) else { return false };
        let is_value = is_number(cell.text())
            || columns.attribute_cells(row).any(|cell| cell.text().starts_with(char::is_numeric));
        let words = cell.text().split_whitespace().count();
        let follows_gap = index > 0 && row.line > rows[index - 1].line + 1;
        let is_rule = !cell.text().contains(char::is_alphanumeric);
        let is_heading = is_wide && (index < last_full || follows_gap || words > 2 || is_rule);
        table.header_line.is_some() && !is_value && (is_heading || follows_gap && words > 1)
    };
    rows.iter().enumerate().map(is_lone).collect()
}

/// By column.
type Sums = BTreeMap<u16, f64>;

struct Columns<'a> {
    binding: &'a Binding,
    attribute_count: usize,
    convention: Convention,
}

impl Columns<'_> {
    fn slot(&self, cell: &Cell<'_>) -> Option<usize> {
        self.binding.slots[cell.column as usize]
    }

    fn attribute_cells<'a>(&self, row: &'a Row<'a>) -> impl Iterator<Item = &'a Cell<'a>> {
        row.cells.iter().filter(|cell| self.slot(cell).is_some_and(|slot| slot < self.attribute_count))
    }

    fn numbers<'a>(&self, row: &'a Row<'a>) -> impl Iterator<Item = (u16, f64)> {
        self.attribute_cells(row).filter_map(|cell| Some((cell.column, cell.value(self.convention).ok()?)))
    }

    /// Whether the row gives units or types in place of numbers. A named row of bad cells is none.
    fn is_caption(&self, row: &Row<'_>) -> bool {
        let is_nameless = self.binding.key_column.is_some()
            && self.binding.key(row).is_none_or(|key| key.chars().all(|c| matches!(c, '-' | ':')));
        let is_caption = |text: &str| {
            let is_bracketed = text.starts_with(['(', '[']) && text.ends_with([')', ']']);
            is_type(text) || (is_nameless || is_bracketed || text == "%") && !text.contains(char::is_numeric)
        };
        let mut cells = self.attribute_cells(row).filter(|cell| !cell.content.is_blank()).peekable();
        cells.peek().is_some() && cells.all(|cell| cell.content.text().is_some_and(is_caption))
    }

    fn sums(&self, rows: &[&Row<'_>]) -> Sums {
        let mut sums = Sums::new();
        for (column, value) in rows.iter().flat_map(|row| self.numbers(row)) {
            *sums.entry(column).or_default() += value;
        }
        sums
    }

    /// Most of the row's numbers must be sums, and not all: a total often averages its rates.
    fn adds_up(&self, row: &Row<'_>, sums: &Sums) -> bool {
        let (mut numbers, mut matches) = (0_usize, 0_usize);
        for (column, value) in self.numbers(row).filter(|&(_, value)| value != 0.0) {
            // A spreadsheet adds the exact values, and exports them rounded.
            let is_sum = sums.get(&column).is_some_and(|sum| (sum - value).abs() <= value.abs() * 1e-3);
            numbers += 1;
            matches += usize::from(is_sum);
        }
        matches > 0 && matches * 2 >= numbers
    }
}

/// `#1` is a name or an id.
fn is_commented_out(text: &str) -> bool {
    text.starts_with("//") || text.strip_prefix('#').is_some_and(|rest| !rest.starts_with(char::is_numeric))
}

/// `float`, `int32` or `u8`.
fn is_type(text: &str) -> bool {
    let word = folded(text);
    let name = word.trim_end_matches(char::is_numeric);
    let has_width = ["8", "16", "32", "64"].contains(&&word[name.len()..]);
    TYPES.contains(&name) && (has_width || name == word) || has_width && ["i", "u", "f"].contains(&name)
}
