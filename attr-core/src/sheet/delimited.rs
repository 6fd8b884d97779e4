//! CSV and its kin: finds the separator and the header, and splits the lines.

use alloc::{borrow::Cow, format, string::String, vec::Vec};

use csv::{ReaderBuilder, StringRecord};

use super::{
    fault::{Fault, Limit},
    grid::{self, Candidate, FindHeader, Grid, Line, PREVIEW_LINES},
    number::{Convention, is_invisible},
    problem::{Place, Report, Stop},
    table::Cell,
};
use crate::document::Lines;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is sought in this many bytes.
const PREVIEW_BYTES: usize = 1 << 20;

/// A record, and the offset at which it begins.
type Located = (usize, StringRecord);

/// The top of a file, split with one separator.
struct Reading {
    header: Candidate,
    separator: u8,
    preview: Vec<Located>,
}

impl Reading {
    /// Whether what `other` takes for the header is only text in a quoted cell of one of these rows.
    fn quotes(&self, other: &Self, text: &str) -> bool {
        let (start, rows) = (other.preview[other.header.index].0, &self.preview[self.header.index + 1..]);
        let Some((offset, row)) = rows.iter().rfind(|&&(offset, _)| offset <= start) else { return false };
        row.iter().filter(|cell| cell.contains(char::from(other.separator))).any(|cell| {
            let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
            text[*offset..].find(&quoted).is_some_and(|at| start < offset + at + quoted.len())
        })
    }
}

/// A file's records, each with its line.
#[derive(Debug)]
pub(super) struct Records {
    separator: u8,
    header: Candidate,
    records: Vec<(u32, StringRecord)>,
}

impl Records {
    /// `find_header` is given the first lines, split with each separator in turn. `None` means
    /// that it found no header with any.
    pub(super) fn read(
        text: &str,
        find_header: FindHeader<'_>,
        report: &mut Report,
    ) -> Result<Option<Self>, Stop> {
        // Old DOS programs end a file with Ctrl-Z.
        let text = text.trim_end_matches('\u{1A}');
        let top = &text[..text.floor_char_boundary(PREVIEW_BYTES)];
        let readings = SEPARATORS.map(|separator| {
            let preview: Vec<_> = records(top, separator).take(PREVIEW_LINES).collect();
            let lines: Vec<Vec<&str>> = preview.iter().map(|(_, record)| cells(record).collect()).collect();
            Some(Reading { header: find_header(&lines)?, separator, preview })
        });
        let readings = || readings.iter().flatten();
        let sound = readings().filter(|reading| !readings().any(|other| other.quotes(reading, top)));
        // A header of one column fits every separator. It matters which only if the rows have commas.
        let declared = declared_separator(top).filter(|_| text.contains(','));
        let Some(&Reading { header, separator, ref preview }) =
            sound.rev().max_by_key(|it| (it.header.fit, Some(it.separator) == declared))
        else {
            return Ok(None);
        };
        let start = preview[header.index].0;
        let above = Lines::new(&text[..start]);
        // Excel reads `sep=;` as an instruction, and never shows it.
        let titles = preview[..header.index].iter().filter(|(_, it)| after_sep(it.as_slice()).is_none());
        let mut found: Vec<_> =
            titles.map(|(offset, record)| (above.line(*offset), record.clone())).collect();
        let header = Candidate { index: found.len(), ..header };
        for (line, record) in &found {
            Limit::Columns.check(record.len()).map_err(|fault| report.stop(Place::line(*line), fault))?;
        }
        let lines_above = above.line(start) - 1;
        let body = tighten_quotes(&text[start..], separator).map_err(|(offset, message)| {
            let line = Lines::new(text).line(start + offset);
            report.stop(Place::line(line), Fault::Syntax(message.into()))
        })?;
        let (lines, mut values) = (Lines::new(&body), 0);
        for (offset, record) in records(&body, separator) {
            let line = lines_above + lines.line(offset);
            values += record.len();
            (Limit::Rows.check(found.len() - header.index).and(Limit::Columns.check(record.len())))
                .and(Limit::Values.check(values))
                .map_err(|fault| report.stop(Place::line(line), fault))?;
            found.push((line, record));
        }
        Ok((header.index < found.len()).then_some(Self { separator, header, records: found }))
    }

    pub(super) fn grid(&self) -> Grid<'_> {
        let convention = match self.separator {
            b',' => Convention::LikelyPoint,
            b';' => Convention::LikelyComma,
            _ => Convention::Unknown,
        };
        let lines = self.records.iter().map(|&(number, ref record)| {
            let filled = cells(record).zip(0..).filter(|(text, _)| !text.is_empty());
            let cells = filled.map(|(text, column)| Cell::new(column, number, text)).collect();
            Line { number, width: record.len(), cells }
        });
        Grid { lines: lines.collect(), header: self.header, convention }
    }
}

/// The separator that a first line such as `sep=;` names.
fn declared_separator(text: &str) -> Option<u8> {
    after_sep(text.trim_start().trim_start_matches('"'))?.bytes().next()
}

fn after_sep(line: &str) -> Option<&str> {
    line.split_at_checked(4).filter(|(start, _)| start.eq_ignore_ascii_case("sep=")).map(|(_, rest)| rest)
}

/// The records that are not blank.
fn records(text: &str, separator: u8) -> impl Iterator<Item = Located> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Valid text in memory, with rows of any length, gives the reader nothing to fail on.
    let records = reader.into_records().map_while(Result::ok);
    records.filter(|record| cells(record).any(|cell| !cell.is_empty())).map(move |record| {
        let after_last = record.position().map_or(0, |position| position.byte() as usize);
        let line_ends =
            text.as_bytes()[after_last..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        (after_last + line_ends, record)
    })
}

fn cells(record: &StringRecord) -> impl Iterator<Item = &str> {
    record.iter().map(grid::trim)
}

/// Removes the padding around quoted cells, and finds the offset of any broken quote.
///
/// The `csv` crate forgives both: it takes ` "a, b"` for two cells, and lets a stray quote swallow
/// the rows after it.
fn tighten_quotes(text: &str, separator: u8) -> Result<Cow<'_, str>, (usize, &'static str)> {
    if !text.contains('"') {
        return Ok(Cow::Borrowed(text));
    }
    let ends_cell = |c: char| c == char::from(separator) || c == '\n' || c == '\r';
    let is_padding = |c: char| (c.is_whitespace() || is_invisible(c)) && !ends_cell(c);
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while !rest.is_empty() {
        let cell = rest.trim_start_matches(is_padding);
        if cell.starts_with('"') {
            let offset = text.len() - cell.len();
            let mut end = 0;
            // A doubled quote closes the cell and opens it again.
            while cell[end..].starts_with('"') {
                end += 2 + cell[end + 1..]
                    .find('"')
                    .ok_or((offset, "a quote opens a cell and is never closed"))?;
            }
            out.push_str(&cell[..end]);
            rest = cell[end..].trim_start_matches(is_padding);
            if !rest.is_empty() && !rest.starts_with(ends_cell) {
                return Err((
                    offset,
                    "a cell begins with a quote but does not end with it; write \"\" for a quote",
                ));
            }
        }
        let (copied, after) = rest.split_at(rest.find(ends_cell).map_or(rest.len(), |at| at + 1));
        out.push_str(copied);
        rest = after;
    }
    Ok(Cow::Owned(out))
}
