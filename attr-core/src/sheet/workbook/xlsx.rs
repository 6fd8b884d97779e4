//! Excel's `.xlsx`, read cell by cell, so that no blank takes memory.

use alloc::{string::String, vec::Vec};
use std::io::{self, BufRead, BufReader, Cursor, Read};

use calamine::{DataRef, DataType, Reader, Sheet, SheetType, SheetVisible, Style, Xlsx, XlsxError};

use super::{
    Archive, Choose, damaged, is_percent_format,
    worksheet::{Usage, Value, Worksheet},
};
use crate::sheet::{fault::Fault, grid::PREVIEW_LINES};

const WORKBOOK: &str = "xl/workbook.xml";

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8], archive: &mut Archive<'_>, choose: Choose<'_>) -> Result<Worksheet, Fault> {
    let is_xlsx =
        archive.index_for_name("_rels/.rels").is_some() || archive.index_for_name(WORKBOOK).is_some();
    if !is_xlsx || archive.index_for_name("xl/workbook.bin").is_some() {
        return Err(Fault::Workbook);
    }
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut usage = Usage::default();
    let tops =
        sheets.iter().map(|sheet| Ok(values(&mut workbook, sheet, PREVIEW_LINES, &mut usage)?.0.finish()));
    let sheet = &sheets[choose(&tops.collect::<Result<Vec<_>, Fault>>()?)?];

    let (mut worksheet, seen) = values(&mut workbook, sheet, usize::MAX, &mut Usage::default())?;
    // calamine gives a cell's format or its formula, but not both, so formulas take a second pass.
    let zero_is_unknown = seen.zero && asks_to_be_calculated(archive);
    if (seen.empty || zero_is_unknown) && may_lack_results(archive, zero_is_unknown).map_err(damaged)? {
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            if cell.formula.is_some() && (cell.value.is_empty() || zero_is_unknown && is_zero(&cell.value)) {
                worksheet.push(cell.pos, Value::Uncomputed)?;
            }
        }
    }
    Ok(worksheet.finish())
}

/// The values that may stand for a formula's missing result.
#[derive(Default)]
struct Seen {
    empty: bool,
    zero: bool,
}

/// Reads up to `most_rows` rows that are not blank.
fn values(
    workbook: &mut Workbook<'_>,
    sheet: &Sheet,
    most_rows: usize,
    usage: &mut Usage,
) -> Result<(Worksheet, Seen), Fault> {
    let mut worksheet = Worksheet::new(sheet.name.clone(), sheet.visible != SheetVisible::Visible);
    let mut seen = Seen::default();
    let mut cells = match workbook.worksheet_cells_reader(&sheet.name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok((worksheet, seen)),
        cells => cells.map_err(damaged)?,
    };
    let is_percent =
        |style: &Style| style.number_format.as_ref().is_some_and(|it| is_percent_format(&it.format_code));
    let percent_styles: Vec<bool> = cells.styles().iter().map(is_percent).collect();
    let (mut rows, mut last_row) = (0, None);
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let (position, value) = (cell.get_position(), cell.get_value());
        usage.add(1, value.get_string().map_or(0, str::len))?;
        seen.empty |= value.is_empty();
        seen.zero |= is_zero(value);
        let is_blank = value.is_empty() || value.get_string().is_some_and(|text| text.trim().is_empty());
        rows += usize::from(!is_blank && last_row.replace(position.0) != Some(position.0));
        if rows > most_rows {
            break;
        }
        worksheet.push_data(position, value, percent_styles.get(style) == Some(&true))?;
    }
    Ok((worksheet, seen))
}

fn is_zero(value: &DataRef<'_>) -> bool {
    *value == DataRef::Float(0.0)
}

/// Libraries that write formulas but cannot calculate them set this flag, and some give 0 as each result.
fn asks_to_be_calculated(archive: &mut Archive<'_>) -> bool {
    let mut text = String::new();
    archive.by_name(WORKBOOK).is_ok_and(|mut part| part.read_to_string(&mut text).is_ok())
        && ["fullCalcOnLoad=\"1\"", "fullCalcOnLoad=\"true\""].iter().any(|flag| text.contains(flag))
}

/// Whether any formula may lack its result. It errs towards yes, and is much quicker than parsing.
fn may_lack_results(archive: &mut Archive<'_>, zero_is_unknown: bool) -> io::Result<bool> {
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        let name = String::from_utf8_lossy(part.name_raw());
        if ["styles", "theme", "media", "sharedStrings"].iter().any(|other| name.contains(other)) {
            continue;
        }
        let (mut part, mut buffer) = (BufReader::new(part), Vec::new());
        // The letter is rare in a worksheet, except as the name of a formula's tag.
        while part.skip_until(b'f')? > 0 {
            let ends_name =
                part.fill_buf()?.first().is_some_and(|&next| next <= b' ' || b">/".contains(&next));
            if ends_name && cell_ends_before_value(&mut part, &mut buffer, zero_is_unknown)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Reads on to the next `</c>`, or to the next `<v>` that holds a result.
fn cell_ends_before_value(
    xml: &mut impl BufRead,
    buffer: &mut Vec<u8>,
    zero_is_unknown: bool,
) -> io::Result<bool> {
    loop {
        buffer.clear();
        if xml.read_until(b'<', buffer)? == 0 {
            return Ok(false);
        }
        let piece = String::from_utf8_lossy(buffer);
        let Some((tag, text)) = piece.trim_end_matches('<').split_once('>') else { continue };
        let is_missing = text.is_empty() || zero_is_unknown && text.trim().parse() == Ok(0.0);
        match (tag.starts_with('/'), tag.trim_end().rsplit(['/', ':']).next()) {
            (true, Some("c")) => return Ok(true),
            (false, Some("v")) if !is_missing => return Ok(false),
            _ => {}
        }
    }
}
