//! The choices that a file may leave open, and the way from its bytes to its table.

use alloc::{format, string::String, vec::Vec};
use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    curve_reader,
    curves::Curves,
    delimited::{Candidate, Grid},
    fault::{Fault, Warning},
    layout::Layout,
    nested,
    number::DecimalMark,
    problem::{Place, Report, SheetError, Stop},
    row_reader,
    rows::Sheet,
    table::Table,
};
use crate::{
    document::{self, Document, Format},
    schema::AttributeData,
};

const WORKBOOK_EXTENSIONS: [&str; 6] = ["xlsx", "xlsm", "xlsb", "xls", "ods", "numbers"];

/// Settles what a file leaves open. Most files need none of it: see [`load`](super::load).
///
/// With serde it is a map of `decimal_mark`, `key` and `table`, each optional.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    decimal_mark: Option<DecimalMark>,
    key: Option<String>,
    table: Option<String>,
}

/// How to know a table of rows, or of curves, when it is seen.
struct Signs<'a> {
    find_header: &'a dyn Fn(&[Vec<&str>]) -> Option<Candidate>,
    is_number_key: &'a dyn Fn(&str) -> bool,
    /// What a header holds, for a file that has none.
    expected: String,
}

impl Options {
    /// Leaves everything to the file.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Says how to read the likes of `1,200` and `1.200`.
    #[must_use]
    pub fn decimal_mark(self, mark: DecimalMark) -> Self {
        Self { decimal_mark: Some(mark), ..self }
    }

    /// Chooses the column for [`Sheet::get`]. Two rows with one key are then an error.
    #[must_use]
    pub fn key(self, column: impl Into<String>) -> Self {
        Self { key: Some(column.into()), ..self }
    }

    /// Reads only what is under this top-level key of a JSON, TOML or RON file.
    #[must_use]
    pub fn table(self, name: impl Into<String>) -> Self {
        Self { table: Some(name.into()), ..self }
    }

    /// As [`sheet::load`](super::load).
    ///
    /// # Errors
    /// Lists every [`Fault`] in the file.
    pub fn load<T: AttributeData + DeserializeOwned>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<Sheet<T>, SheetError> {
        let (name, bytes) = read(path.as_ref())?;
        self.from_bytes(&name, &bytes)
    }

    /// As [`sheet::from_bytes`](super::from_bytes).
    ///
    /// # Errors
    /// Lists every [`Fault`] in the file.
    pub fn from_bytes<T: AttributeData + DeserializeOwned>(
        &self,
        name: &str,
        bytes: &[u8],
    ) -> Result<Sheet<T>, SheetError> {
        let layout = Layout::of::<T>();
        let examples: Vec<&str> = layout.fields.iter().take(3).map(|field| &*field.name).collect();
        let signs = Signs {
            find_header: &|lines| row_reader::find_header(&layout, lines),
            is_number_key: &|key| layout.attribute(key).is_some(),
            expected: format!("a line that names columns such as `{}`", examples.join("`, `")),
        };
        let (sheet, warnings) = Report::collect(name, |report| {
            self.with_table(name, bytes, signs, report, |table, report| {
                row_reader::read(table, layout.clone(), self.key.as_deref(), self.decimal_mark, report)
            })
        })?;
        Ok(Sheet { warnings, ..sheet })
    }

    /// As [`sheet::load_curves`](super::load_curves).
    ///
    /// # Errors
    /// Lists every [`Fault`] in the file.
    pub fn load_curves<T: AttributeData>(&self, path: impl AsRef<Path>) -> Result<Curves<T>, SheetError> {
        let (name, bytes) = read(path.as_ref())?;
        self.curves_from_bytes(&name, &bytes)
    }

    /// As [`sheet::curves_from_bytes`](super::curves_from_bytes).
    ///
    /// # Errors
    /// Lists every [`Fault`] in the file.
    pub fn curves_from_bytes<T: AttributeData>(
        &self,
        name: &str,
        bytes: &[u8],
    ) -> Result<Curves<T>, SheetError> {
        let layout = Layout::of_attributes::<T>();
        let signs = Signs {
            find_header: &|lines| curve_reader::find_header(&layout, lines),
            is_number_key: &curve_reader::is_level,
            expected: "a line of levels above the curves, such as `Name,1,10,20`".into(),
        };
        let (mut curves, warnings) = Report::collect(name, |report| {
            self.with_table(name, bytes, signs, report, |table, report| {
                curve_reader::read(table, &layout, self.decimal_mark, report)
            })
        })?;
        curves.warnings = warnings;
        Ok(curves)
    }

    /// Lends the file's table, which borrows from the text and the tree that are made here.
    fn with_table<R>(
        &self,
        name: &str,
        bytes: &[u8],
        signs: Signs<'_>,
        report: &mut Report,
        read: impl FnOnce(&Table<'_>, &mut Report) -> Result<R, Stop>,
    ) -> Result<R, Stop> {
        let whole_file = Place::default();
        let extension = Path::new(name).extension().unwrap_or_default();
        if WORKBOOK_EXTENSIONS.iter().any(|workbook| extension.eq_ignore_ascii_case(workbook)) {
            return Err(report.stop(whole_file, Fault::Workbook));
        }
        let decoded = document::decode(bytes).map_err(|error| report.stop_at(error))?;
        if decoded.legacy {
            report.warn(whole_file, Warning::LegacyEncoding);
        }
        let (document, text, grid);
        let table = if let Some(format) = Format::of(name) {
            document = Document::from_text(&decoded.text, format).map_err(|error| report.stop_at(error))?;
            let root = match &self.table {
                Some(name) => {
                    let missing = || report.stop(whole_file, Fault::NoSuchTable(name.clone()));
                    document.root.get(name).ok_or_else(missing)?
                }
                None => &document.root,
            };
            nested::table(root, signs.is_number_key, report)?
        } else {
            text = document::with_lf(&decoded.text);
            grid = Grid::read(&text, signs.find_header, report)?
                .ok_or_else(|| report.stop(whole_file, Fault::NoHeader { expected: signs.expected }))?;
            grid.table(report)
        };
        if table.rows.is_empty() && report.is_clean() {
            report.warn(whole_file, Warning::NoRows);
        }
        read(&table, report)
    }
}

/// A file's name and bytes.
fn read(path: &Path) -> Result<(String, Vec<u8>), SheetError> {
    let name = path.to_string_lossy().into_owned();
    let (bytes, _) =
        Report::collect(&name, |report| document::read(path).map_err(|error| report.stop_at(error)))?;
    Ok((name, bytes))
}
