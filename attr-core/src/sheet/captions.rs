//! Headers of two lines, as merged cells make them: captions above, and names under them.
//!
//! A merged cell keeps its text in its first cell only, in a workbook as in a CSV file. So a
//! caption reaches to the next one, and a name may stand in either line.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::{iter, ops::Range};
use std::collections::{HashMap, HashSet};

use super::{
    binding::is_key_name,
    fault::{Fault, excerpt},
    grid::{Line, PREVIEW_LINES},
    layout::{Layout, Match, Slot, folded},
    number::is_number,
    problem::{Report, Stop},
    table::Column,
};

/// The caption over each column, without end.
pub(super) fn spread<'a>(line: &[&'a str]) -> impl Iterator<Item = &'a str> {
    line.iter().copied().chain(iter::repeat("")).scan("", |caption, cell| {
        if !cell.is_empty() {
            *caption = cell;
        }
        Some(*caption)
    })
}

/// The name and the field that a caption and a header give together, in either order.
pub(super) fn qualify(layout: &Layout, caption: &str, header: &str) -> Option<(String, Slot)> {
    let is_word = |text: &str| text.contains(char::is_alphanumeric);
    if !is_word(caption) || !is_word(header) {
        return None;
    }
    let names = [format!("{caption} {header}"), format!("{header} {caption}")];
    // In `Health (hp) Enemy` or `Health (hp)`, one part must not pass for the other's unit.
    let is_new = |slot: &Slot| !header.starts_with(['(', '[']) || field(layout, caption) != Some(*slot);
    names.into_iter().find_map(|name| field(layout, &name).filter(is_new).map(|slot| (name, slot)))
}

fn field(layout: &Layout, name: &str) -> Option<Slot> {
    if let Match::Field(slot) = layout.find(name)? { Some(slot) } else { None }
}

/// The columns of the header at `lines[index]`, and the lines that it takes up.
pub(super) fn columns<'a>(
    lines: &[Line<'a>],
    index: usize,
    layout: Option<&Layout>,
    group: Option<&str>,
    report: &mut Report,
) -> Result<(Vec<Column<'a>>, Range<usize>), Stop> {
    let own = &lines[index];
    let column = |(header, number)| Column::new(header, own.number, Some(number));
    let mut columns: Vec<Column<'_>> = own.texts().into_iter().zip(1..).map(column).collect();
    let alone = index..index + 1;
    let Some(layout) = layout else { return Ok((columns, alone)) };
    let given: HashSet<Slot> = columns.iter().filter_map(|column| field(layout, column.header)).collect();
    let has_subheader = match &lines[index + 1..] {
        [below, rest @ ..] => is_subheader(layout, own, below, rest, &given),
        [] => false,
    };
    let Some(first) = (if has_subheader { Some(index) } else { index.checked_sub(1) }) else {
        return Ok((columns, alone));
    };
    let (upper, lower) = (&lines[first], &lines[first + 1]);
    if has_subheader {
        columns.extend(iter::repeat("").zip(1..).take(lower.width).skip(own.width).map(column));
    }
    let (upper_texts, lower_texts) = (upper.texts(), lower.texts());
    let mut counts: HashMap<String, usize> = HashMap::new();
    lower_texts.iter().for_each(|text| *counts.entry(folded(text)).or_default() += 1);

    let mut is_used = has_subheader;
    for (at, (column, caption)) in columns.iter_mut().zip(spread(&upper_texts)).enumerate() {
        let [above, below] = [&upper_texts, &lower_texts].map(|texts| texts.get(at).copied().unwrap_or(""));
        let is_unknown = layout.find(column.header).is_none();
        let is_repeated = counts.get(&folded(below)).is_some_and(|&count| count > 1);
        let (other, other_line) = if has_subheader { (below, lower.number) } else { (above, upper.number) };
        column.caption = caption;
        if let Some((name, slot)) = qualify(layout, caption, below)
            && (has_subheader || is_repeated || is_unknown && !given.contains(&slot))
        {
            (column.header, column.line, column.name) = (below, lower.number, Some(name));
            is_used = true;
        } else if is_unknown
            && field(layout, other).is_some_and(|slot| !given.contains(&slot))
            // Otherwise `other` is a caption over a column that the struct lacks.
            && (has_subheader || column.header.is_empty() || own.is_comment())
        {
            (column.header, column.line) = (other, other_line);
            is_used = true;
        }
    }
    is_used |= choose_group(layout, &mut columns, group, report)?;
    Ok((columns, if is_used { first..first + 2 } else { alone }))
}

/// Whether `below` is the header's second line: it could not be a row, and names a new field that
/// the `rest` have values for.
fn is_subheader(
    layout: &Layout,
    header: &Line<'_>,
    below: &Line<'_>,
    rest: &[Line<'_>],
    given: &HashSet<Slot>,
) -> bool {
    let headers = header.texts();
    let captions: Vec<&str> = spread(&headers).take(below.width).collect();
    let mut names_field = false;
    for cell in &below.cells {
        let (at, text) = (cell.column as usize, cell.text());
        let above = headers.get(at).and_then(|header| field(layout, header));
        let is_key = headers.get(at).is_some_and(|header| is_key_name(header));
        let is_value =
            (is_key || above.is_some_and(|slot| slot >= layout.attribute_count)) && !below.is_comment();
        if is_value || is_number(text) {
            return false;
        }
        let alone = field(layout, text).filter(|_| above.is_none());
        let slot = qualify(layout, captions[at], text).map(|(_, slot)| slot).or(alone);
        let mut values = rest.iter().take(PREVIEW_LINES).map(|line| line.text(cell.column));
        names_field = names_field
            || slot.is_some_and(|slot| {
                let is_attribute = slot < layout.attribute_count;
                !given.contains(&slot)
                    && values.any(|value| if is_attribute { is_number(value) } else { !value.is_empty() })
            });
    }
    names_field
}

/// Where columns under different captions give one field, keeps the one that `group` or the
/// field's own name asks for. Tells whether there were any.
fn choose_group(
    layout: &Layout,
    columns: &mut [Column<'_>],
    group: Option<&str>,
    report: &mut Report,
) -> Result<bool, Stop> {
    let mut by_field: BTreeMap<Slot, Vec<&mut Column<'_>>> = BTreeMap::new();
    for column in columns {
        if let Some(slot) = field(layout, column.name()) {
            by_field.entry(slot).or_default().push(column);
        }
    }
    by_field.retain(|_, rivals| rivals.iter().any(|column| column.caption != rivals[0].caption));
    for rivals in by_field.values_mut() {
        let is_chosen = |column: &Column<'_>| group.is_some_and(|group| column.is_under(group));
        let mut named = (0..rivals.len()).filter(|&at| rivals[at].name.is_some());
        let only_named = named.next().filter(|_| named.next().is_none());
        let Some(kept) = rivals.iter().position(|column| is_chosen(column)).or(only_named) else {
            let captions = rivals.iter().take(10).map(|column| excerpt(column.caption)).collect();
            return Err(report.stop(rivals[1].place(), Fault::SeveralGroups(captions)));
        };
        let caption = rivals[kept].caption;
        rivals.iter_mut().for_each(|column| column.is_unwanted = column.caption != caption);
    }
    Ok(!by_field.is_empty())
}
