//! Excel's older `.xls`. calamine reads the values, and a walk over the records finds what it
//! leaves out: which cells show a percentage, and how much text it is about to copy.

use alloc::{string::String, vec::Vec};
use core::iter;
use std::{
    collections::{HashMap, HashSet},
    io::{Cursor, Read},
};

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};

use super::{
    damaged, is_percent_format, locked,
    worksheet::{Position, Usage, Worksheet},
};
use crate::sheet::fault::{Fault, Limit};

// The kinds of record, as [MS-XLS] numbers them.
const FORMULA: u16 = 0x0006;
const END: u16 = 0x000A;
const PASSWORD: u16 = 0x002F;
const CONTINUE: u16 = 0x003C;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00BD;
const STYLE: u16 = 0x00E0;
const STRINGS: u16 = 0x00FC;
const SHARED_STRING: u16 = 0x00FD;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
/// The built-in formats `0%` and `0.00%`.
const PERCENT_FORMATS: [u16; 2] = [9, 10];

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Worksheet>, Fault> {
    let percent_cells = scan(&stream(bytes)?)?;
    let mut options = XlsOptions::default();
    options.max_cells = Limit::Area.most();
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
        XlsError::CellLimitExceeded { .. } => Fault::PastLimit(Limit::Area),
        other => damaged(other),
    })?;
    let mut worksheets = Vec::new();
    for (sheet, percent_cells) in workbook.sheets_metadata().to_vec().into_iter().zip(percent_cells) {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let range = workbook.worksheet_range(&sheet.name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut worksheet = Worksheet::new(sheet.name, sheet.visible != SheetVisible::Visible);
        for (row, column, data) in range.used_cells() {
            let position = (top + row as u32, left + column as u32);
            worksheet.push_data(position, &borrow(data), percent_cells.contains(&position))?;
        }
        worksheets.push(worksheet.finish());
    }
    Ok(worksheets)
}

fn borrow(data: &Data) -> DataRef<'_> {
    match data {
        Data::Int(value) => DataRef::Int(*value),
        Data::Float(value) => DataRef::Float(*value),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Bool(value) => DataRef::Bool(*value),
        Data::DateTime(time) => DataRef::DateTime(*time),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

/// The part of the file that holds the records.
fn stream(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(|_| Fault::Workbook)?;
    // An `.xlsx` with a password is wrapped in the container of an `.xls`.
    if file.exists("EncryptedPackage") {
        return Err(locked());
    }
    let part = file.open_stream("Workbook").or_else(|_| file.open_stream("Book"));
    let mut stream = Vec::new();
    part.map_err(|_| Fault::Workbook)?.take(bytes.len() as u64).read_to_end(&mut stream).map_err(damaged)?;
    Ok(stream)
}

/// Each record's kind and data, up to the end of the workbook's preamble or of one sheet.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    iter::from_fn(move || {
        let (kind, length) = (u16_at(rest, 0)?, u16_at(rest, 2)?);
        let data;
        (data, rest) = rest[4..].split_at_checked(length.into())?;
        (kind != END).then_some((kind, data))
    })
}

fn u16_at(data: &[u8], offset: usize) -> Option<u16> {
    data.get(offset..)?.first_chunk().copied().map(u16::from_le_bytes)
}

fn u32_at(data: &[u8], offset: usize) -> Option<usize> {
    data.get(offset..)?.first_chunk().map(|&bytes| u32::from_le_bytes(bytes) as usize)
}

/// For each sheet, the cells that show a percentage. Fails if the cells are past a limit.
fn scan(stream: &[u8]) -> Result<Vec<HashSet<Position>>, Fault> {
    let mut formats: HashMap<u16, bool> = PERCENT_FORMATS.map(|format| (format, true)).into();
    let (mut styles, mut starts, mut strings) = (Vec::new(), Vec::new(), Vec::new());
    let mut last_kind = 0;
    for (kind, data) in records(stream) {
        last_kind = if kind == CONTINUE { last_kind } else { kind };
        match kind {
            PASSWORD => return Err(locked()),
            FORMAT => formats.extend(u16_at(data, 0).map(|id| (id, is_percent_format(&format_code(data))))),
            STYLE => styles.push(u16_at(data, 2)),
            SHEET => starts.push(u32_at(data, 0).unwrap_or(usize::MAX)),
            STRINGS => strings.push(data.get(8..).unwrap_or_default()),
            CONTINUE if last_kind == STRINGS => strings.push(data),
            _ => {}
        }
    }
    let is_percent = |style: u16| {
        styles.get(usize::from(style)).copied().flatten().and_then(|id| formats.get(&id)) == Some(&true)
    };
    let (lengths, mut usage) = (string_lengths(&strings), Usage::default());
    let mut scan_sheet = |start: usize| {
        let mut cells = HashSet::new();
        for (kind, data) in records(stream.get(start..).unwrap_or_default()) {
            let (numbers, text) = match kind {
                FORMULA | NUMBER | SHORT_NUMBER => (1, 0),
                SHORT_NUMBERS => (data.len().saturating_sub(6) / 6, 0),
                SHARED_STRING => (0, u32_at(data, 6).and_then(|at| lengths.get(at).copied()).unwrap_or(0)),
                _ => (0, 0),
            };
            usage.add(numbers.max(1), text)?;
            let (Some(row), Some(first)) = (u16_at(data, 0), u16_at(data, 2)) else { continue };
            let percents = (0..numbers).filter(|at| u16_at(data, 4 + 6 * at).is_some_and(is_percent));
            cells.extend(percents.map(|at| (u32::from(row), u32::from(first) + at as u32)));
        }
        Ok(cells)
    };
    starts.into_iter().map(&mut scan_sheet).collect()
}

/// A number format's code, good enough to find its ASCII marks.
fn format_code(data: &[u8]) -> String {
    match data {
        [_, _, _, 0, 1, wide @ ..] => {
            let units = wide.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit));
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        }
        // The second is the layout of Excel 95.
        [_, _, _, 0, 0, narrow @ ..] | [_, _, _, narrow @ ..] => {
            narrow.iter().copied().map(char::from).collect()
        }
        _ => String::new(),
    }
}

/// How many characters each shared string has. The table runs on from one of `parts` to the next.
fn string_lengths(parts: &[&[u8]]) -> Vec<usize> {
    let (mut parts, mut rest) = (parts.iter().copied(), &[][..]);
    let next = || {
        while rest.is_empty() {
            rest = parts.next()?;
        }
        let (length, flags) = (usize::from(u16_at(rest, 0)?), *rest.get(2)?);
        rest = &rest[3..];
        // The sizes of the font runs and the phonetic text that follow the characters.
        let mut extras = 0;
        if flags & 8 != 0 {
            (extras, rest) = (4 * usize::from(u16_at(rest, 0)?), &rest[2..]);
        }
        if flags & 4 != 0 {
            (extras, rest) = (extras.saturating_add(u32_at(rest, 0)?), &rest[4..]);
        }
        // Characters that run on into another part say again whether they take one byte or two.
        let (mut left, mut size) = (length, 1 + usize::from(flags & 1));
        while left * size > rest.len() {
            left -= rest.len() / size;
            let (flags, next) = parts.next()?.split_first()?;
            (size, rest) = (1 + usize::from(flags & 1), next);
        }
        let mut skipped = extras.saturating_add(left * size);
        while skipped > rest.len() {
            (skipped, rest) = (skipped - rest.len(), parts.next()?);
        }
        rest = &rest[skipped..];
        Some(length)
    };
    iter::from_fn(next).collect()
}
