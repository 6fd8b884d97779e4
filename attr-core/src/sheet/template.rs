//! A blank sheet for a designer to fill in.

use alloc::{format, string::String, vec::Vec};

use serde::de::DeserializeOwned;

use super::{
    bases::is_computed,
    layout::{Layout, Match},
};
use crate::schema::AttributeData;

/// A CSV file that has only a header, with a column for each field that a row can give.
///
/// A name that a spreadsheet would run as a formula gets an apostrophe before it. If any name is
/// not ASCII, the text begins with the byte-order mark that Excel needs.
#[must_use]
pub fn template<T: AttributeData + DeserializeOwned>() -> String {
    let layout = Layout::of::<T>();
    let skipped_by_serde = (0..layout.attribute_count).filter(|slot| !layout.serde_order.contains(slot));
    let headers: Vec<String> = (layout.serde_order.iter().copied().chain(skipped_by_serde))
        .filter(|&slot| !T::FIELDS.get(slot).is_some_and(is_computed))
        .map(|slot| match &layout.fields[slot] {
            field if layout.find(&field.name) == Some(Match::Field(slot)) => cell(&field.name),
            field => cell(field.serde_name.as_ref().unwrap_or(&field.name)),
        })
        .collect();
    let line = headers.join(",");
    format!("{}{line}\r\n", if line.is_ascii() { "" } else { "\u{FEFF}" })
}

fn cell(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let guard = if is_formula || name.starts_with(char::is_control) { "'" } else { "" };
    // Another locale's separator is quoted too, lest a formula begin after it.
    if name.contains([',', ';', '\t', '|', '"', '\r', '\n']) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}
