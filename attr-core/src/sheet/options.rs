//! The choices that a file may leave open, and the way from its bytes to its table.

use alloc::{borrow::Cow, format, string::String, vec::Vec};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    curve_reader,
    curves::Curves,
    delimited::Records,
    fault::{Fault, excerpt},
    grid::FindHeader,
    header,
    layout::Layout,
    levels, nested,
    number::DecimalMark,
    problem::{Place, Report, SheetError, Stop},
    row_reader,
    rows::Sheet,
    table::Table,
    warning::Warning,
};
use crate::{
    document::{self, Document, ErrorKind, Format},
    schema::AttributeData,
};

const WORKBOOK_EXTENSIONS: [&str; 6] = ["xlsx", "xlsm", "xlsb", "xls", "ods", "numbers"];

/// Settles what a file leaves open. Most files need none of it: see [`load`](super::load).
///
/// With serde it is a map of `decimal_mark`, `encoding`, `key` and `table`, each optional.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    decimal_mark: Option<DecimalMark>,
    key: Option<String>,
    table: Option<String>,
    encoding: Option<String>,
}

/// How to know a table of rows, or of curves, when it is seen.
struct Signs<'a> {
    find_header: FindHeader<'a>,
    /// The fields, if they are what a header names.
    layout: Option<&'a Layout>,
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

    /// Names the encoding of a text file by any [WHATWG label], such as `gbk` or `shift_jis`. A
    /// byte-order mark overrules it.
    ///
    /// [WHATWG label]: https://encoding.spec.whatwg.org/#names-and-labels
    #[must_use]
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Chooses a workbook's worksheet, a top-level key of a JSON, TOML or RON file, or the caption
    /// above one of several groups of like columns.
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
            find_header: &|lines| header::find(&layout, lines),
            layout: Some(&layout),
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
            find_header: &|lines| levels::find_header(&layout, lines),
            layout: None,
            is_number_key: &levels::is_level,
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
        let encoding = self.chosen_encoding().map_err(|fault| report.stop(whole_file, fault))?;
        let no_header = || Fault::NoHeader { expected: signs.expected.clone() };
        let (decoded, document, text, records);
        #[cfg(feature = "xlsx")]
        let worksheet;
        let table = if is_workbook(name, bytes) {
            #[cfg(not(feature = "xlsx"))]
            return Err(report.stop(whole_file, Fault::Workbook));
            #[cfg(feature = "xlsx")]
            {
                worksheet = super::workbook::read(bytes, self.table.as_deref(), signs.find_header, report)?;
                super::workbook::table(
                    &worksheet,
                    self.table.as_deref(),
                    signs.find_header,
                    signs.layout,
                    report,
                )?
                .ok_or_else(|| report.stop(whole_file, no_header()))?
            }
        } else if let Some(format) = Format::of(name) {
            decoded = decode(bytes, encoding, report)?;
            document = Document::from_text(&decoded, format).map_err(|error| report.stop_at(error))?;
            let root = match &self.table {
                Some(name) => {
                    let missing = || report.stop(whole_file, Fault::NoSuchTable(name.clone()));
                    document.root.get(name).ok_or_else(missing)?
                }
                None => &document.root,
            };
            nested::table(root, signs.is_number_key, report)?
        } else {
            decoded = decode(bytes, encoding, report)?;
            text = document::with_lf(&decoded);
            records = Records::read(&text, signs.find_header, report)?
                .ok_or_else(|| report.stop(whole_file, no_header()))?;
            records.grid().table(signs.layout, self.table.as_deref(), report)?
        };
        if table.rows.is_empty() && report.is_clean() {
            report.warn(whole_file, Warning::NoRows);
        }
        read(&table, report)
    }

    fn chosen_encoding(&self) -> Result<Option<&'static Encoding>, Fault> {
        let find = |label: &String| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or(Fault::UnknownEncoding(excerpt(label)))
        };
        self.encoding.as_ref().map(find).transpose()
    }
}

/// The names of a workbook's worksheets, with whether each has a header of `T`'s rows or curves.
#[cfg(feature = "xlsx")]
#[must_use]
pub fn worksheets<T: AttributeData + DeserializeOwned>(path: &Path) -> Vec<(String, bool)> {
    let (rows, curves) = (Layout::of::<T>(), Layout::of_attributes::<T>());
    let finders: [FindHeader<'_>; 2] =
        [&|lines| header::find(&rows, lines), &|lines| levels::find_header(&curves, lines)];
    read(path).map(|(_, bytes)| super::workbook::survey(&bytes, &finders)).unwrap_or_default()
}

fn is_workbook(name: &str, bytes: &[u8]) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    document::is_workbook(bytes) || WORKBOOK_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it))
}

fn decode<'a>(
    bytes: &'a [u8],
    chosen: Option<&'static Encoding>,
    report: &mut Report,
) -> Result<Cow<'a, str>, Stop> {
    let chosen = chosen.filter(|_| Encoding::for_bom(bytes).is_none());
    let decoded = document::decode_as(bytes, chosen).map_err(|error| match (chosen, &error.kind) {
        (Some(chosen), ErrorKind::NotText) => {
            report.stop(Place { line: error.line, ..Place::default() }, Fault::WrongEncoding(chosen.name()))
        }
        _ => report.stop_at(error),
    })?;
    let could_be_utf8 = |chosen: &'static Encoding| {
        chosen != UTF_8 && chosen.is_ascii_compatible() && !bytes.is_ascii() && str::from_utf8(bytes).is_ok()
    };
    match chosen {
        None if decoded.legacy => report.warn(Place::default(), Warning::LegacyEncoding),
        Some(chosen) if could_be_utf8(chosen) => {
            report.warn(Place::default(), Warning::LikeUtf8(chosen.name()));
        }
        _ => {}
    }
    Ok(decoded.text)
}

/// A file's name and bytes.
fn read(path: &Path) -> Result<(String, Vec<u8>), SheetError> {
    let name = path.to_string_lossy().into_owned();
    let (bytes, _) =
        Report::collect(&name, |report| document::read(path).map_err(|error| report.stop_at(error)))?;
    Ok((name, bytes))
}
