//! Why a document could not be read, or a node deserialized.

use alloc::string::{String, ToString};
use core::fmt::{self, Display};

use serde::de;

use super::{MAX_BYTES, MAX_DEPTH, MAX_VALUES};
use crate::schema::UnknownName;

/// A fault and its place. `Display` gives only the fault: the caller knows the file's name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Error {
    /// Counted from 1. `None` for a fault of the whole file.
    pub(crate) line: Option<u32>,
    pub(crate) kind: ErrorKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ErrorKind {
    Io(std::io::ErrorKind, String),
    TooLarge,
    TooDeep,
    TooManyValues,
    /// A spreadsheet program's own format.
    Workbook,
    /// Binary data, or text that breaks its own encoding.
    NotText,
    Syntax(String),
    MissingField(&'static str),
    DuplicateField(&'static str),
    /// An unknown field or variant.
    Unknown(UnknownName),
    /// A value that its type refuses.
    Invalid(String),
}

impl Error {
    pub(crate) fn at(line: u32, kind: ErrorKind) -> Self {
        Self { line: Some(line), kind }
    }

    /// Gives the error this line, unless a node further in already has given it one.
    pub(crate) fn within(mut self, line: u32) -> Self {
        self.line.get_or_insert(line);
        self
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { line: None, kind }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        ErrorKind::Io(error.kind(), error.to_string()).into()
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)
    }
}

impl Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(_, message) => write!(f, "cannot read the file: {message}"),
            Self::TooLarge => write!(f, "the file is larger than the limit of {} MiB", MAX_BYTES >> 20),
            Self::TooDeep => write!(f, "values are nested deeper than the limit of {MAX_DEPTH}"),
            Self::TooManyValues => write!(f, "the file has more than the limit of {MAX_VALUES} values"),
            Self::Workbook => f.write_str("this is a spreadsheet workbook or an archive; export it as CSV"),
            Self::NotText => {
                f.write_str("this is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
            }
            Self::Syntax(message) | Self::Invalid(message) => f.write_str(message),
            Self::MissingField(name) => write!(f, "`{name}` is missing"),
            Self::DuplicateField(name) => write!(f, "`{name}` is given twice"),
            Self::Unknown(name) => name.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        // Serde quotes the offending text, which may be as long as the file.
        ErrorKind::Invalid(message.to_string().chars().take(400).collect()).into()
    }

    fn missing_field(field: &'static str) -> Self {
        ErrorKind::MissingField(field).into()
    }

    fn duplicate_field(field: &'static str) -> Self {
        ErrorKind::DuplicateField(field).into()
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        unknown("key", field, expected)
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        unknown("choice", variant, expected)
    }
}

/// Suggests a near miss, or else lists what is allowed.
fn unknown(what: &'static str, name: &str, expected: &'static [&'static str]) -> Error {
    let unknown = UnknownName::new(what, name, expected.iter().copied());
    if unknown.suggestion().is_some() || expected.is_empty() {
        return ErrorKind::Unknown(unknown).into();
    }
    de::Error::custom(format_args!("{unknown}; expected one of `{}`", expected.join("`, `")))
}
