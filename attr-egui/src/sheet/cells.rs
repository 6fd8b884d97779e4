//! A CSV file as cells that keep their own text, so that what is not edited is written back byte for byte.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Where two fit equally the later wins, since a comma is the likeliest to be a part of a cell.
const SEPARATORS: [char; 4] = ['|', ',', ';', '\t'];
/// How many rows the separator and the header are found from.
const PREVIEW: usize = 100;

#[derive(Debug)]
pub(super) struct Cells {
    pub rows: Vec<Row>,
    separator: char,
    encoding: &'static Encoding,
    /// The file is not Unicode and nobody named its encoding, so only ASCII is sure to be read right.
    is_guessed: bool,
    mark: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Row {
    /// With their quotes and padding.
    cells: Vec<String>,
    end: &'static str,
}

impl Cells {
    /// A byte-order mark overrules `named`. An error is a message.
    pub(super) fn read(bytes: &[u8], named: Option<&'static Encoding>) -> Result<Self, String> {
        let unmarked = named.or(str::from_utf8(bytes).is_ok().then_some(UTF_8));
        let (encoding, mark) =
            Encoding::for_bom(bytes).map_or((unmarked, 0), |(found, mark)| (Some(found), mark));
        let (is_guessed, encoding) = (encoding.is_none(), encoding.unwrap_or(WINDOWS_1252));
        let text = encoding.decode_without_bom_handling(&bytes[mark..]).0;
        let separator = separator(&text);
        let cells = Self {
            rows: split(&text, separator).collect(),
            separator,
            encoding,
            is_guessed,
            mark: bytes[..mark].into(),
        };
        if text.contains('\0') || cells.bytes() != bytes {
            return Err(format!(
                "it cannot be read as {} and written back unchanged; save it as CSV in UTF-8",
                encoding.name()
            ));
        }
        Ok(cells)
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let separator = self.separator.to_string();
        let text: String =
            self.rows.iter().flat_map(|row| [row.cells.join(&separator), row.end.into()]).collect();
        let mut bytes = self.mark.clone();
        // `encoding_rs` writes no UTF-16.
        match self.encoding {
            encoding if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            encoding if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            encoding => bytes.extend_from_slice(&encoding.encode(&text).0),
        }
        bytes
    }

    pub(super) fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// The first of the fullest rows near the top, which is below any title.
    pub(super) fn header(&self) -> Option<&Row> {
        let filled = |row: &&Row| row.cells.iter().filter(|cell| !value(cell).is_empty()).count();
        self.rows.iter().take(PREVIEW).rev().max_by_key(filled)
    }

    /// The line, from 1, on which each row starts.
    pub(super) fn lines(&self) -> Vec<u32> {
        let height =
            |row: &Row| 1 + row.cells.iter().map(|cell| cell.matches('\n').count() as u32).sum::<u32>();
        self.rows.iter().scan(1, |line, row| Some(std::mem::replace(line, *line + height(row)))).collect()
    }

    /// The row at `place` with `text` in one cell. An error says why the file cannot hold it.
    pub(super) fn with_cell(&self, place: usize, column: usize, text: &str) -> Result<Row, String> {
        let mut row = self.rows[place].clone();
        row.cells.resize(row.cells.len().max(column + 1), String::new());
        let (old, text) = (&row.cells[column], text.trim());
        if self.is_guessed && !(old.is_ascii() && text.is_ascii()) {
            return Err(
                "the file is not UTF-8, so name its encoding before you edit text that is not plain ASCII"
                    .into(),
            );
        } else if self.encoding.encode(text).2 {
            return Err(format!(
                "the file is in {}, which lacks a character of `{text}`",
                self.encoding.name()
            ));
        }
        // The loader trims the space, but it stops a spreadsheet from running the text as a formula.
        let guard = if is_formula(text) { " " } else { "" };
        let needs_quotes = text.contains([self.separator, '"', '\n', '\r']) || !guard.is_empty();
        let new = if needs_quotes || old.trim_start().starts_with('"') {
            let text = if row.end == "\r\n" && old.contains("\r\n") {
                text.replace('\n', "\r\n")
            } else {
                text.into()
            };
            format!("\"{guard}{}\"", text.replace('"', "\"\""))
        } else {
            text.into()
        };
        // A spreadsheet takes a quote for one only at the very start of a cell.
        let start = if needs_quotes { 0 } else { old.len() - old.trim_start().len() };
        let end = if needs_quotes { old.len() } else { old.trim_end().len().max(start) };
        row.cells[column].replace_range(start..end, &new);
        Ok(row)
    }

    /// The row at `place`, and below it a copy or a blank one. A file that lacks a last line end goes on lacking it.
    pub(super) fn with_row_below(&self, place: usize, is_copy: bool) -> [Row; 2] {
        let row = &self.rows[place];
        let end =
            [row.end, self.rows[0].end, "\n"].into_iter().find(|end| !end.is_empty()).unwrap_or_default();
        let cells = if is_copy { row.cells.clone() } else { vec![String::new(); self.width()] };
        [Row { cells: row.cells.clone(), end }, Row { cells, end: row.end }]
    }
}

impl Row {
    /// The text of a cell, without quotes or padding.
    pub(super) fn get(&self, column: usize) -> String {
        self.cells.get(column).map(|cell| value(cell)).unwrap_or_default()
    }
}

fn value(cell: &str) -> String {
    match cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.trim().replace("\"\"", "\"").replace("\r\n", "\n"),
        None => cell.trim().into(),
    }
}

/// Whether a spreadsheet would run it. `-5` and `+1,5 %` are only numbers.
fn is_formula(text: &str) -> bool {
    let is_number =
        |rest: &str| rest.replace(['.', ',', '%', ' '], "").parse::<f64>().is_ok_and(f64::is_finite);
    text.starts_with(['=', '@']) || text.strip_prefix(['+', '-']).is_some_and(|rest| !is_number(rest))
}

/// The one that `sep=` names, or else the one that gives the most rows of one width.
fn separator(text: &str) -> char {
    let declared =
        text.trim_start_matches('"').get(..5).filter(|start| start.to_ascii_lowercase().starts_with("sep="));
    let evenness = |&separator: &char| {
        let widths: Vec<usize> = split(text, separator).take(PREVIEW).map(|row| row.cells.len()).collect();
        let count = |width| widths.iter().filter(|&&other| other == width).count();
        widths.iter().filter(|&&width| width > 1).map(|&width| (count(width), width)).max()
    };
    let found = SEPARATORS.into_iter().filter(|separator| evenness(separator).is_some()).max_by_key(evenness);
    SEPARATORS
        .into_iter()
        .find(|&separator| declared.is_some_and(|start| start.ends_with(separator)))
        .or(found)
        .unwrap_or(',')
}

/// The `csv` crate would drop the quotes, the padding and the blank lines.
fn split(mut rest: &str, separator: char) -> impl Iterator<Item = Row> {
    let ends_cell = move |letter: char| [separator, '\n', '\r'].contains(&letter);
    std::iter::from_fn(move || {
        let mut cells = (!rest.is_empty()).then(Vec::new)?;
        loop {
            let mut end =
                rest.len() - rest.trim_start_matches(|it: char| it.is_whitespace() && !ends_cell(it)).len();
            // A doubled quote closes the cell and opens it again. One that never closes is plain text.
            while let Some(length) = rest[end..].strip_prefix('"').and_then(|quoted| quoted.find('"')) {
                end += length + 2;
            }
            end += rest[end..].find(ends_cell).unwrap_or(rest.len() - end);
            cells.push(rest[..end].into());
            rest = &rest[end..];
            let Some(next) = rest.strip_prefix(separator) else { break };
            rest = next;
        }
        let end = ["\r\n", "\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or_default();
        rest = &rest[end.len()..];
        Some(Row { cells, end })
    })
}
