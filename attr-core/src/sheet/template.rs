//! A blank sheet for a designer to fill in.

use alloc::{format, string::String, vec, vec::Vec};

use serde::de::DeserializeOwned;

use super::{
    bases::{Given, is_computed},
    layout::{Layout, Match},
    record::{self, Flaw},
};
use crate::schema::AttributeData;

/// A CSV file that has only a header, with a column for each field that a row can give.
///
/// A name that a spreadsheet would take for a formula, a number or a truth value gets an apostrophe
/// before it. The text begins with a byte-order mark if Excel would misread it without one.
#[must_use]
pub fn template<T: AttributeData + DeserializeOwned>() -> String {
    let layout = Layout::of::<T>();
    let skipped_by_serde = (0..layout.attribute_count).filter(|slot| !layout.serde_order.contains(slot));
    let unlisted = unlisted_fields::<T>(&layout).map(cell);
    let listed = (layout.serde_order.iter().copied().chain(skipped_by_serde))
        .filter(|&slot| !T::FIELDS.get(slot).is_some_and(is_computed))
        .map(|slot| match &layout.fields[slot] {
            field if layout.find(&field.name) == Some(Match::Field(slot)) => cell(&field.name),
            field => cell(field.serde_name.as_ref().unwrap_or(&field.name)),
        });
    let line = unlisted.chain(listed).collect::<Vec<String>>().join(",");
    // Excel takes a file that begins with `ID` for the SYLK format.
    format!("{}{line}\r\n", if line.is_ascii() && !line.starts_with("ID") { "" } else { "\u{FEFF}" })
}

/// A struct with `#[serde(flatten)]` lists no fields, but names those that it needs when they are missing.
fn unlisted_fields<T: AttributeData + DeserializeOwned>(
    layout: &Layout,
) -> impl Iterator<Item = &'static str> {
    let mut flaws = Vec::new();
    record::build::<T>(layout, &vec![Given::Blank; layout.attribute_count], &[], &mut flaws);
    flaws.into_iter().filter_map(|flaw| if let Flaw::Missing(None, name) = flaw { Some(name) } else { None })
}

fn cell(name: &str) -> String {
    let is_text = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !["true", "false"].iter().any(|truth| name.eq_ignore_ascii_case(truth));
    let guard = if is_text { "" } else { "'" };
    // Another locale's separator is quoted too, lest a formula begin after it.
    if name.contains([',', ';', '\t', '|', '"', '\r', '\n']) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}
