//! Workbooks: tells their formats apart, and chooses the worksheet.

mod ods;
mod worksheet;
mod xls;
mod xlsx;

use alloc::{format, string::String, vec::Vec};
use core::fmt::Display;
use std::io::Cursor;

use zip::ZipArchive;

use self::worksheet::Worksheet;
use super::{
    fault::{Fault, Limit, excerpt},
    grid::{Candidate, FindHeader, Grid},
    layout::Layout,
    number::Convention,
    problem::{Place, Report, Stop},
    table::Table,
    warning::Warning,
};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Gives the index of the worksheet to read. It needs only the first lines of each.
type Choose<'a> = &'a mut dyn FnMut(&[Worksheet]) -> Result<usize, Fault>;

/// The worksheet called `name`, or else the one whose header names the most fields.
pub(super) fn read(
    bytes: &[u8],
    name: Option<&str>,
    find_header: FindHeader<'_>,
    report: &mut Report,
) -> Result<Worksheet, Stop> {
    let mut rival = None;
    let worksheet = open(bytes, &mut |worksheets| {
        let named = worksheets
            .iter()
            .position(|it| Some(&*it.name) == name)
            .or_else(|| worksheets.iter().position(|it| name.is_some_and(|name| it.is_called(name))));
        if let Some(index) = named {
            return Ok(index);
        }
        let ranks: Vec<_> = worksheets.iter().map(|it| rank(it, it.header(find_header))).collect();
        let best = ranks.iter().max().ok_or(Fault::Workbook)?;
        let mut tied = (0..ranks.len()).filter(|&index| ranks[index] == *best);
        let first = tied.next().unwrap_or(0);
        rival = tied
            .next()
            .filter(|_| best.is_some() && name.is_none())
            .map(|index| excerpt(&worksheets[index].name));
        Ok(first)
    });
    let worksheet = worksheet.map_err(|fault| report.stop(Place::default(), fault))?;
    report.origin.worksheet = Some(worksheet.name.as_str().into());
    if let Some(rival) = rival {
        report.warn(Place::default(), Warning::OtherWorksheet(rival));
    }
    worksheet.check_size(report)?;
    Ok(worksheet)
}

/// Each worksheet's name, and whether one of `finders` sees a header of several fields in it. A
/// workbook that cannot be opened has none.
pub(super) fn survey(bytes: &[u8], finders: &[FindHeader<'_>]) -> Vec<(String, bool)> {
    let mut found = Vec::new();
    let has_header = |worksheet: &Worksheet| {
        finders.iter().any(|&find| worksheet.header(find).is_some_and(|header| header.fields > 1))
    };
    // Choosing none spares the reading of any beyond its first lines.
    _ = open(bytes, &mut |worksheets| {
        found.extend(worksheets.iter().map(|it| (it.name.clone(), has_header(it))));
        Err(Fault::Workbook)
    });
    found
}

/// The worksheet's table, if it has a header. `name` is that of the worksheet, or of a caption in it.
pub(super) fn table<'a>(
    worksheet: &'a Worksheet,
    name: Option<&str>,
    find_header: FindHeader<'_>,
    layout: Option<&Layout>,
    report: &mut Report,
) -> Result<Option<Table<'a>>, Stop> {
    let group = name.filter(|name| !worksheet.is_called(name));
    let header = worksheet.header(find_header);
    if let Some(group) = group
        && !header.is_some_and(|header| worksheet.has_caption(header, group))
    {
        report.origin.worksheet = None;
        return Err(report.stop(Place::default(), Fault::NoSuchTable(group.into())));
    }
    match (header, worksheet.first_uncomputed()) {
        (Some(header), _) => {
            let grid = Grid { lines: worksheet.lines(), header, convention: Convention::LikelyPoint };
            grid.table(layout, group, report).map(Some)
        }
        (None, Some(place)) => Err(report.stop(place, Fault::UncomputedFormula)),
        (None, None) => Ok(None),
    }
}

/// A header along the top comes first, since a list of the fields, or their curves, also names
/// them down the side.
fn rank(worksheet: &Worksheet, header: Option<Candidate>) -> Option<(bool, usize, bool)> {
    header.map(|header| (header.side.is_none() && header.fields > 1, header.fields, !worksheet.is_hidden))
}

fn open(bytes: &[u8], choose: Choose<'_>) -> Result<Worksheet, Fault> {
    Limit::Bytes.check(bytes.len())?;
    let mut worksheets = if bytes.starts_with(b"PK") {
        let mut archive = Archive::new(Cursor::new(bytes)).map_err(|_| Fault::Workbook)?;
        check_unpacked_size(&mut archive)?;
        if archive.index_for_name(ods::CONTENT).is_none() {
            return xlsx::read(bytes, &mut archive, choose);
        }
        ods::read(&mut archive)?
    } else {
        xls::read(bytes)?
    };
    let index = choose(&worksheets)?;
    Ok(worksheets.swap_remove(index))
}

fn check_unpacked_size(archive: &mut Archive<'_>) -> Result<(), Fault> {
    let mut size = 0_usize;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        size = size.saturating_add(part.size().try_into().unwrap_or(usize::MAX));
    }
    Limit::Unpacked.check(size)
}

fn damaged(reason: impl Display) -> Fault {
    Fault::Syntax(format!("cannot read the workbook: {}", excerpt(&format!("{reason}"))))
}

fn locked() -> Fault {
    Fault::Syntax("the workbook needs a password; save it without one".into())
}

/// Whether a number format shows a hundred times its number. A quoted or escaped `%` is only text.
fn is_percent_format(code: &str) -> bool {
    let mut chars = code.chars();
    while let Some(c) = chars.next() {
        match c {
            '%' => return true,
            '"' => _ = chars.find(|&c| c == '"'),
            '[' => _ = chars.find(|&c| c == ']'),
            '\\' | '_' | '*' => _ = chars.next(),
            _ => {}
        }
    }
    false
}
