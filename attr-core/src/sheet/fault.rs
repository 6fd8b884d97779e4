//! What can be wrong with a sheet.

use alloc::{
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::{self, Display};

use crate::{
    document::{self, ErrorKind},
    schema::RangeError,
};

/// A limit on what one file may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes in the file.
    Bytes,
    /// Rows under the header.
    Rows,
    /// Columns, or different keys in rows.
    Columns,
    /// Cells, or values of any kind.
    Values,
    /// Lists and maps inside one another.
    Depth,
    /// Errors that are listed. As many warnings are, too.
    Problems,
    /// Bytes in a workbook once it is unpacked, and bytes of text in its cells.
    Unpacked,
    /// Cells from the top left of a worksheet to its farthest row and column, blank or not.
    Area,
}

impl Limit {
    /// The most that is allowed.
    #[must_use]
    pub const fn most(self) -> usize {
        match self {
            Self::Bytes => document::MAX_BYTES,
            Self::Rows => 1_000_000,
            Self::Columns => 16_384,
            Self::Values | Self::Area => document::MAX_VALUES,
            Self::Depth => document::MAX_DEPTH,
            Self::Problems => 1_000,
            Self::Unpacked => 256 << 20,
        }
    }

    pub(super) fn check(self, count: usize) -> Result<(), Fault> {
        if count > self.most() { Err(Fault::PastLimit(self)) } else { Ok(()) }
    }
}

/// Why a sheet was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fault {
    /// The file could not be read.
    #[non_exhaustive]
    Io {
        /// The system's reason.
        kind: std::io::ErrorKind,
        /// The system's message.
        message: String,
    },
    /// The file is past a limit, and reading stopped there.
    PastLimit(Limit),
    /// The file is a workbook that cannot be read: the feature `xlsx` is off, or the file is damaged
    /// or of another format.
    Workbook,
    /// The file is binary, or breaks its own encoding.
    NotText,
    /// The file breaks its format's rules, as the message says.
    Syntax(String),
    /// No line of a CSV file looks like the header.
    #[non_exhaustive]
    NoHeader {
        /// What a header would hold.
        expected: String,
    },
    /// The file has several tables with these names; [`Options::table`](super::Options::table)
    /// chooses one.
    SeveralTables(Vec<String>),
    /// The file has no table with the name given to [`Options::table`](super::Options::table).
    NoSuchTable(String),
    /// Something other than a map stands where a row should.
    NotARow,
    /// No column gives this field, which needs a value.
    MissingColumn(String),
    /// No row of a curve file is named after an attribute.
    NoCurves,
    /// No curve gives this field, which needs a value.
    MissingCurve(String),
    /// Two columns give one field, or one level.
    #[non_exhaustive]
    DuplicateColumn {
        /// The field or level.
        field: String,
        /// The header of the earlier column.
        first: String,
    },
    /// The header is a loose spelling of two fields.
    AmbiguousColumn,
    /// The row has more cells than the header.
    #[non_exhaustive]
    LongRow {
        /// How many cells the row has.
        cells: usize,
        /// How many the header has.
        header: usize,
    },
    /// An earlier row has the same key, or is a curve for the same attribute.
    #[non_exhaustive]
    DuplicateRow {
        /// The earlier row's line.
        first_line: u32,
    },
    /// The cell for this field is blank, and the field has no default.
    Blank(String),
    /// This text stands where a number should.
    NotANumber(String),
    /// The mark in this number may be a decimal mark or may separate thousands.
    AmbiguousNumber(String),
    /// This number, under a header that says `%`, may be a percentage or a fraction.
    AmbiguousPercent(String),
    /// The attribute cannot hold the number.
    OutOfRange(RangeError),
    /// The struct's `Deserialize` refused the value, with this message.
    Invalid(String),
    /// The workbook was saved without the result of this cell's formula.
    UncomputedFormula,
    /// The label given to [`Options::encoding`](super::Options::encoding) names no encoding.
    UnknownEncoding(String),
    /// The file breaks the encoding of this name, which was given to
    /// [`Options::encoding`](super::Options::encoding).
    WrongEncoding(&'static str),
    /// Columns under each of these captions give one field; [`Options::table`](super::Options::table)
    /// chooses one.
    SeveralGroups(Vec<String>),
    /// This header, above numbers in a curve file, looks meant as a level but is none.
    NotALevel(String),
}

impl From<ErrorKind> for Fault {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Io(kind, message) => Self::Io { kind, message },
            ErrorKind::TooLarge => Self::PastLimit(Limit::Bytes),
            ErrorKind::TooDeep => Self::PastLimit(Limit::Depth),
            ErrorKind::TooManyValues => Self::PastLimit(Limit::Values),
            ErrorKind::Workbook => Self::Workbook,
            ErrorKind::NotText => Self::NotText,
            ErrorKind::Syntax(message) => Self::Syntax(message),
            other => Self::Invalid(other.to_string()),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { message, .. } => write!(f, "cannot read the file: {message}"),
            Self::PastLimit(limit) => match (limit, limit.most()) {
                (Limit::Bytes, _) => ErrorKind::TooLarge.fmt(f),
                (Limit::Depth, _) => ErrorKind::TooDeep.fmt(f),
                (Limit::Values, _) => ErrorKind::TooManyValues.fmt(f),
                (Limit::Rows, most) => write!(f, "the file has more than the limit of {most} rows"),
                (Limit::Columns, most) => write!(f, "the file has more than the limit of {most} columns"),
                (Limit::Unpacked, most) => {
                    write!(f, "the workbook unpacks to more than the limit of {} MiB", most >> 20)
                }
                (Limit::Area, most) => write!(
                    f,
                    "the cells spread over more than the limit of {most}; clear any that lie far from the table"
                ),
                (Limit::Problems, most) => {
                    write!(f, "there are more errors; only the first {most} are listed")
                }
            },
            Self::Workbook if cfg!(feature = "xlsx") => f.write_str(
                "this is not a whole .xlsx, .xls or .ods workbook; save it as one of those, or export it as CSV",
            ),
            Self::Workbook => write!(f, "{}, or build with the feature `xlsx`", ErrorKind::Workbook),
            Self::NotText => ErrorKind::NotText.fmt(f),
            Self::Syntax(message) | Self::Invalid(message) => f.write_str(message),
            Self::NoHeader { expected } => write!(f, "found no header; expected {expected}"),
            Self::SeveralTables(names) => {
                write!(f, "there are rows under each of `{}`; keep one, or choose one", names.join("`, `"))
            }
            Self::NoSuchTable(name) => write!(f, "there is no table named `{name}`"),
            Self::NotARow => f.write_str("expected a row, with a name before each value"),
            Self::MissingColumn(field) => write!(f, "no column gives `{field}`, which has no default"),
            Self::NoCurves => f.write_str("no row is named after an attribute"),
            Self::MissingCurve(field) => write!(f, "no curve gives `{field}`, which has no default"),
            Self::DuplicateColumn { field, first } => {
                write!(f, "{field} is already given by column `{first}`")
            }
            Self::AmbiguousColumn => {
                f.write_str("the header fits two fields; spell it exactly as one of them")
            }
            Self::LongRow { cells, header } => write!(
                f,
                "the row has {cells} cells, but the header has {header}; put quotes around a cell that holds \
                 the separator"
            ),
            Self::DuplicateRow { first_line } => write!(f, "this row was already given on line {first_line}"),
            Self::Blank(field) => write!(f, "`{field}` is blank, and has no default"),
            Self::NotANumber(text) => write!(f, "`{text}` is not a number"),
            Self::AmbiguousNumber(text) => {
                let whole = text.replace(['.', ','], "");
                let end = text.rfind(char::is_numeric).map_or(0, |at| text.ceil_char_boundary(at + 1));
                let (digits, rest) = text.split_at(end);
                write!(
                    f,
                    "the file does not show whether `{text}` has thousands or decimals; write `{whole}` or \
                     `{digits}0{rest}`"
                )
            }
            Self::AmbiguousPercent(text) => write!(
                f,
                "`{text}` may be a fraction or a percentage; add `%` to the cell, or remove it from the header"
            ),
            Self::OutOfRange(error) => error.fmt(f),
            Self::UncomputedFormula => f.write_str(
                "the formula has no cached value; open the workbook in a spreadsheet, recalculate it and save it",
            ),
            Self::UnknownEncoding(label) => {
                write!(f, "`{label}` is no encoding; use a label such as `shift_jis`, `gbk` or `windows-1251`")
            }
            Self::WrongEncoding(name) => {
                write!(f, "this is not text in {name}; name the file's own encoding, or save it as UTF-8")
            }
            Self::SeveralGroups(captions) => write!(
                f,
                "the column is under each of `{}`; choose one as the table, or put it in the field's name or alias",
                captions.join("`, `")
            ),
            Self::NotALevel(header) if header.is_empty() => f.write_str("these numbers have no level above them"),
            Self::NotALevel(header) => write!(f, "`{header}` is no level; write a number, as in `10` or `Level 10`"),
        }
    }
}

/// A file's text as a message may quote it: short, on one line and without control characters.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}
