//! Rows of an annotated struct, and level curves, from the files that designers save.
//!
//! A file may be CSV, JSON, TOML or RON, or with the feature `xlsx` a workbook. Attribute cells are
//! checked against the field table, the other fields go through the struct's `Deserialize`, and
//! every fault is reported at once.
//!
//! ```
//! use attr_core::{prelude::*, sheet};
//!
//! #[derive(AttributeData, serde::Deserialize, Debug)]
//! struct Hero {
//!     name: String,
//!     #[attribute(min = 0, max = 1)]
//!     critical_rate: f32,
//! }
//!
//! let heroes = sheet::from_bytes::<Hero>("heroes.csv", b"Name,Critical Rate\nAda,25%")?;
//! assert_eq!(heroes.get("Ada").map(Hero::critical_rate), Some(0.25));
//!
//! let error = sheet::from_bytes::<Hero>("heroes.csv", b"Name,Critical Rate\nAda,1.5").unwrap_err();
//! assert!(error.to_string().starts_with("heroes.csv:2: CriticalRate is 1.5, above its maximum of 1"));
//! # Ok::<(), sheet::SheetError>(())
//! ```

mod bases;
mod binding;
mod captions;
mod cell;
mod curve_reader;
mod curves;
mod delimited;
mod fault;
mod grid;
mod header;
mod layout;
mod levels;
mod margins;
mod nested;
mod number;
mod options;
mod probe;
mod problem;
mod record;
mod row_reader;
mod rows;
mod table;
mod template;
mod unreal;
mod warning;
#[cfg(feature = "xlsx")]
mod workbook;

use std::path::Path;

use serde::de::DeserializeOwned;

pub use curves::Curves;
pub use fault::{Fault, Limit};
pub use number::DecimalMark;
pub use options::Options;
pub use problem::{Problem, SheetError};
pub use rows::Sheet;
pub use template::template;
pub use warning::Warning;
// These are for the command-line tool, which is pinned to this very version.
#[cfg(feature = "xlsx")]
#[doc(hidden)]
pub use options::worksheets;
#[doc(hidden)]
pub use template::{Column, Holds, columns};

use crate::schema::AttributeData;

/// Loads rows from a file. The extension `.json`, `.toml` or `.ron` chooses that format. With the
/// feature `xlsx`, a workbook is read as its CSV export would be. Any other file is read as CSV.
///
/// # Errors
/// Lists every [`Fault`] in the file.
pub fn load<T: AttributeData + DeserializeOwned>(path: impl AsRef<Path>) -> Result<Sheet<T>, SheetError> {
    Options::new().load(path)
}

/// As [`load`], for a file that is already in memory. `name` chooses the format and is quoted in
/// problems.
///
/// # Errors
/// Lists every [`Fault`] in the file.
pub fn from_bytes<T: AttributeData + DeserializeOwned>(
    name: &str,
    bytes: &[u8],
) -> Result<Sheet<T>, SheetError> {
    Options::new().from_bytes(name, bytes)
}

/// Loads level curves: one row for each attribute, and one column for each level.
///
/// # Errors
/// Lists every [`Fault`] in the file.
pub fn load_curves<T: AttributeData>(path: impl AsRef<Path>) -> Result<Curves<T>, SheetError> {
    Options::new().load_curves(path)
}

/// As [`load_curves`], for a file that is already in memory.
///
/// # Errors
/// Lists every [`Fault`] in the file.
pub fn curves_from_bytes<T: AttributeData>(name: &str, bytes: &[u8]) -> Result<Curves<T>, SheetError> {
    Options::new().curves_from_bytes(name, bytes)
}
