//! A blank sheet for a designer to fill in.

use alloc::{format, string::String, vec, vec::Vec};

use serde::de::DeserializeOwned;

use super::{
    bases::{Given, is_computed},
    layout::{Layout, Match},
    probe::Shape,
    record::{self, Flaw},
};
use crate::schema::{AttributeData, AttributeType, FieldInfo};

/// A CSV file that has only a header, with a column for each field that a row can give.
///
/// A name that a spreadsheet would take for a formula, a number or a truth value gets an apostrophe
/// before it. The text begins with a byte-order mark if Excel would misread it without one.
#[must_use]
pub fn template<T: AttributeData + DeserializeOwned>() -> String {
    let line = columns::<T>().iter().map(|column| cell(&column.header)).collect::<Vec<String>>().join(",");
    // Excel takes a file that begins with `ID` for the SYLK format.
    format!("{}{line}\r\n", if line.is_ascii() && !line.starts_with("ID") { "" } else { "\u{FEFF}" })
}

/// A column of a blank sheet.
#[derive(Clone, Debug)]
pub struct Column<K: AttributeType> {
    /// Its header, with nothing escaped.
    pub header: String,
    /// What its cells hold.
    pub holds: Holds<K>,
}

/// What a column's cells hold.
#[derive(Clone, Copy, Debug)]
pub enum Holds<K: AttributeType> {
    /// This attribute's base.
    Attribute(&'static FieldInfo<K>),
    /// A number that is no attribute.
    Number,
    /// One of these variants.
    Choice(&'static [&'static str]),
    /// Anything else.
    Text,
}

/// The columns of [`template`].
#[must_use]
pub fn columns<T: AttributeData + DeserializeOwned>() -> Vec<Column<T::Attribute>> {
    let layout = Layout::of::<T>();
    let column = |slot: usize| {
        let field = &layout.fields[slot];
        let is_own_name = layout.find(&field.name) == Some(Match::Field(slot));
        let header = field.serde_name.as_ref().filter(|_| !is_own_name).unwrap_or(&field.name);
        let holds = match (T::FIELDS.get(slot), field.shape) {
            (Some(attribute), _) => Holds::Attribute(attribute),
            (None, Shape::Number) => Holds::Number,
            (None, Shape::Enum(variants)) => Holds::Choice(variants),
            (None, _) => Holds::Text,
        };
        Column { header: String::from(&**header), holds }
    };
    let skipped_by_serde = (0..layout.attribute_count).filter(|slot| !layout.serde_order.contains(slot));
    let listed = (layout.serde_order.iter().copied().chain(skipped_by_serde))
        .filter(|&slot| !T::FIELDS.get(slot).is_some_and(is_computed));
    let unlisted =
        unlisted_fields::<T>(&layout).map(|name| Column { header: name.into(), holds: Holds::Text });
    unlisted.chain(listed.map(column)).collect()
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
