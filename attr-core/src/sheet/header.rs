//! Finds the header of a table of rows, along the top or down the side.

use alloc::vec::Vec;
use std::collections::HashSet;

use super::{
    captions,
    grid::Candidate,
    layout::{Layout, Match},
    number::is_number,
};

/// Headers that run down the side are sought in this many columns.
const SIDE_COLUMNS: u16 = 32;

pub(super) fn find(layout: &Layout, lines: &[Vec<&str>]) -> Option<Candidate> {
    let top = along_top(layout, lines);
    // Rows may be named like fields, so a header that works as it stands is never turned.
    let works = top.is_some_and(|top| {
        top.fields > 1
            || lines[top.index + 1..].iter().any(|line| is_row_under(layout, &lines[top.index], line))
    });
    if works { top } else { down_side(layout, lines).or(top) }
}

/// The line that names the most fields, and then has the most cells: a title or a row of captions
/// above it has fewer. The search ends at the first row, so that a second table cannot displace it.
fn along_top(layout: &Layout, lines: &[Vec<&str>]) -> Option<Candidate> {
    let mut best: Option<Candidate> = None;
    for (index, line) in lines.iter().enumerate() {
        if best.is_some_and(|best| best.fields > 1 && is_row_under(layout, &lines[best.index], line)) {
            break;
        }
        let has_number = line.iter().any(|cell| cell.parse::<f64>().is_ok());
        let above = index.checked_sub(1).filter(|_| !has_number).map_or(&[][..], |above| &lines[above]);
        let found = line.iter().zip(captions::spread(above)).filter_map(|(cell, caption)| {
            layout.find(cell).or_else(|| Some(Match::Field(captions::qualify(layout, caption, cell)?.1)))
        });
        let fields = found.collect::<HashSet<Match>>().len();
        let fit = (fields, line.iter().filter(|cell| !cell.is_empty()).count());
        // A row whose text happens to name a field must not displace the header above it.
        if fields > 0 && best.is_none_or(|best| fields > best.fields || fit > best.fit && !has_number) {
            best = Some(Candidate { index, fields, fit, side: None });
        }
    }
    best
}

/// Whether `line` has a number under an attribute that `header` names.
fn is_row_under(layout: &Layout, header: &[&str], line: &[&str]) -> bool {
    header.iter().zip(line).any(|(header, cell)| is_number(cell) && layout.attribute(header).is_some())
}

/// The column that names the most fields, of those with a number to the right of an attribute.
fn down_side(layout: &Layout, lines: &[Vec<&str>]) -> Option<Candidate> {
    let candidate = |side: u16| {
        let split = lines.iter().map(|line| line.get(side.into()..).and_then(<[_]>::split_first));
        let split: Vec<(&str, &[&str])> =
            split.map(|parts| parts.map_or(("", &[][..]), |(label, values)| (*label, values))).collect();
        let (_, values) = split.iter().find(|(label, values)| {
            layout.attribute(label).is_some() && values.iter().any(|value| is_number(value))
        })?;
        let fields = split.iter().filter_map(|(label, _)| layout.find(label)).collect::<HashSet<_>>().len();
        let first = split.iter().position(|(label, _)| layout.find(label).is_some())?;
        // Lines above the first field belong to the table for as long as they have values.
        let has_values = |(_, values): &(&str, &[&str])| values.iter().any(|value| !value.is_empty());
        let index = first - split[..first].iter().rev().take_while(|line| has_values(line)).count();
        Some(Candidate { index, fields, fit: (fields, values.len()), side: Some(side) })
    };
    (0..SIDE_COLUMNS).rev().filter_map(candidate).max_by_key(|candidate| candidate.fields)
}
