//! An `.ods` workbook, read from its XML.
//!
//! calamine's reader of this format forgets which numbers are percentages, and fills in every blank
//! up to the farthest cell of each worksheet, which can take gigabytes for a file of a kilobyte.

use alloc::{format, string::String, vec::Vec};
use std::{
    collections::HashSet,
    io::{BufRead, BufReader, Read},
};

use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::{
    Archive, damaged, locked,
    worksheet::{Usage, Value, Worksheet},
};
use crate::sheet::fault::{Fault, Limit};

pub(super) const CONTENT: &str = "content.xml";

pub(super) fn read(archive: &mut Archive<'_>) -> Result<Vec<Worksheet>, Fault> {
    let mut manifest = String::new();
    if let Ok(mut part) = archive.by_name("META-INF/manifest.xml") {
        part.read_to_string(&mut manifest).map_err(damaged)?;
    }
    if manifest.contains(":encryption-data") {
        return Err(locked());
    }
    let mut xml = Reader::from_reader(BufReader::new(archive.by_name(CONTENT).map_err(damaged)?));
    xml.config_mut().expand_empty_elements = true;
    let mut parser = Parser { xml, buffer: Vec::new(), usage: Usage::default() };
    let (mut worksheets, mut hidden_styles, mut style) = (Vec::new(), HashSet::new(), None);
    let (mut buffer, mut is_spreadsheet) = (Vec::new(), false);
    while let Some(tag) = parser.next_tag(&mut buffer, "document-content")? {
        match tag.local_name().as_ref() {
            "spreadsheet" => is_spreadsheet = true,
            "style" => style = attribute(&tag, "name")?,
            "table-properties" if attribute(&tag, "display")?.as_deref() == Some("false") => {
                hidden_styles.extend(style.take());
            }
            "table" if is_spreadsheet => {
                let is_hidden = attribute(&tag, "style-name")?.is_some_and(|it| hidden_styles.contains(&it));
                let name = attribute(&tag, "name")?.unwrap_or_default();
                worksheets.push(parser.table(Worksheet::new(name, is_hidden))?);
            }
            _ => {}
        }
    }
    Ok(worksheets)
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, Fault> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name);
    found.map(|it| Ok(it.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into())).transpose()
}

/// How many times a row, a cell or a space stands in a run.
fn count(tag: &BytesStart<'_>, name: &str) -> Result<u32, Fault> {
    attribute(tag, name)?.map_or(Ok(1), |count| count.parse().map_err(damaged))
}

/// Equal cells side by side.
struct Run {
    column: u32,
    count: u32,
    /// `None` stands for `text`.
    value: Option<Value<'static>>,
    text: String,
}

struct Parser<R> {
    xml: Reader<R>,
    buffer: Vec<u8>,
    usage: Usage,
}

impl<R: BufRead> Parser<R> {
    /// The next opening tag at any depth, until `parent` closes.
    fn next_tag(&mut self, buffer: &mut Vec<u8>, parent: &str) -> Result<Option<BytesStart<'static>>, Fault> {
        loop {
            buffer.clear();
            match self.xml.read_event_into(buffer).map_err(damaged)? {
                Event::Start(tag) => return Ok(Some(tag.into_owned())),
                Event::End(tag) if tag.local_name().as_ref() == parent => return Ok(None),
                Event::Eof => return Err(damaged("it is cut short")),
                _ => {}
            }
        }
    }

    fn skip(&mut self, tag: &BytesStart<'_>) -> Result<(), Fault> {
        self.buffer.clear();
        self.xml.read_to_end_into(tag.name(), &mut self.buffer).map(drop).map_err(damaged)
    }

    fn table(&mut self, mut worksheet: Worksheet) -> Result<Worksheet, Fault> {
        let (mut buffer, mut next_row) = (Vec::new(), 0_u32);
        while let Some(tag) = self.next_tag(&mut buffer, "table")? {
            // A drawing may hold a table of its own.
            if tag.local_name().as_ref() == "shapes" {
                self.skip(&tag)?;
            }
            if tag.local_name().as_ref() != "table-row" {
                continue;
            }
            let rows = next_row..next_row.saturating_add(count(&tag, "number-rows-repeated")?);
            next_row = rows.end;
            let runs = self.row(&mut buffer, rows.len())?;
            for row in rows.take(if runs.is_empty() { 0 } else { usize::MAX }) {
                for run in &runs {
                    for column in (run.column..).take(run.count as usize) {
                        worksheet.push((row, column), run.value.unwrap_or(Value::Text(&run.text)))?;
                    }
                }
            }
        }
        Ok(worksheet.finish())
    }

    /// The cells that are not blank. They are counted `repeats` times, before any is copied.
    fn row(&mut self, buffer: &mut Vec<u8>, repeats: usize) -> Result<Vec<Run>, Fault> {
        let (mut runs, mut column) = (Vec::new(), 0_u32);
        while let Some(tag) = self.next_tag(buffer, "table-row")? {
            let run = self.cell(&tag, column, buffer)?;
            column = column.saturating_add(run.count);
            if run.value.is_some() || !run.text.trim().is_empty() {
                let cells = repeats.max(1).saturating_mul(run.count.max(1) as usize);
                Limit::Columns.check(column as usize)?;
                self.usage.add(cells, cells.saturating_mul(run.text.len()))?;
                runs.push(run);
            }
        }
        Ok(runs)
    }

    fn cell(&mut self, tag: &BytesStart<'_>, column: u32, buffer: &mut Vec<u8>) -> Result<Run, Fault> {
        let mut run = Run { column, count: 1, value: None, text: String::new() };
        let (mut number, mut is_percent, mut is_text, mut has_formula) = (None, false, false, false);
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
            match attribute.key.local_name().as_ref() {
                "number-columns-repeated" => run.count = value.parse().map_err(damaged)?,
                "value-type" if value == "percentage" => is_percent = true,
                "value-type" if value == "string" => is_text = true,
                "formula" => has_formula = true,
                "value" => number = value.trim().parse().ok(),
                "boolean-value" => run.text = value.to_uppercase(),
                "date-value" | "string-value" => run.text = value.into(),
                _ => {}
            }
        }
        run.value = number.map(if is_percent { Value::Percent } else { Value::Number });
        if run.value.is_some() || !run.text.is_empty() {
            self.skip(tag)?;
            return Ok(run);
        }
        // A formula whose result is the empty text still has a paragraph.
        match self.paragraphs(tag, buffer)? {
            Some(text) => run.text = text,
            None if has_formula && !is_text => {
                run.value = Some(Value::Uncomputed);
            }
            None => {}
        }
        Ok(run)
    }

    /// The text that a cell shows, without its comments and drawings.
    fn paragraphs(&mut self, cell: &BytesStart<'_>, buffer: &mut Vec<u8>) -> Result<Option<String>, Fault> {
        let (mut text, mut depth) = (None::<String>, 0_usize);
        loop {
            buffer.clear();
            let event = self.xml.read_event_into(buffer).map_err(damaged)?;
            match (event, text.as_mut().filter(|_| depth > 0)) {
                (Event::Start(tag), None) if tag.local_name().as_ref() == "p" => {
                    text = Some(text.map_or_else(String::new, |text| text + "\n"));
                    depth = 1;
                }
                (Event::Start(tag), None) => self.skip(&tag)?,
                (Event::Start(tag), Some(text)) => {
                    depth += 1;
                    match tag.local_name().as_ref() {
                        "s" => {
                            let spaces = count(&tag, "c")? as usize;
                            self.usage.add(0, spaces)?;
                            text.push_str(&" ".repeat(spaces));
                        }
                        "tab" => text.push('\t'),
                        "line-break" => text.push('\n'),
                        _ => {}
                    }
                }
                (Event::End(tag), None) if tag.name() == cell.name() => return Ok(text),
                (Event::End(_), Some(_)) => depth -= 1,
                (Event::Text(part), Some(text)) => text.push_str(&part.xml10_content()),
                (Event::CData(part), Some(text)) => text.push_str(&part.xml10_content()),
                (Event::GeneralRef(name), Some(text)) => {
                    text.push_str(&unescape(&format!("&{};", name.xml10_content())).map_err(damaged)?);
                }
                (Event::Eof, _) => return Err(damaged("it is cut short")),
                _ => {}
            }
        }
    }
}
