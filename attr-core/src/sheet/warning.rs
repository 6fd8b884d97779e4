//! What is only worth a warning.

use alloc::{string::String, vec::Vec};
use core::fmt::{self, Display};

use super::fault::Limit;

/// Something in a sheet that was passed over or assumed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The column matches no field, or is no level.
    #[non_exhaustive]
    IgnoredColumn {
        /// The nearest field's name, if one is close.
        suggestion: Option<&'static str>,
    },
    /// The curve matches no attribute.
    #[non_exhaustive]
    IgnoredRow {
        /// The nearest field's name, if one is close.
        suggestion: Option<&'static str>,
    },
    /// This title, caption, comment, total or repeated header is no row.
    SkippedLine(String),
    /// The row is named like a total or an average, and was read as any other.
    LikeSummary,
    /// The row begins like a comment but has numbers, and was read as any other.
    LikeComment,
    /// The curve's group is blank, and was taken to be this one. Only the first such row is listed.
    GroupFromAbove(String),
    /// The formula of this attribute ignores its base, so the numbers have no effect.
    Computed(&'static str),
    /// An earlier row has the same name or id, and look-up finds that one.
    #[non_exhaustive]
    RepeatedKey {
        /// The earlier row's line.
        first_line: u32,
    },
    /// This number has one decimal mark, and an earlier one has the other.
    MixedDecimalMarks(String),
    /// The file is not Unicode, and was read as Windows-1252.
    LegacyEncoding,
    /// The file has no rows.
    NoRows,
    /// There are more warnings than [`Limit::Problems`].
    More,
    /// A comma in this list may be a decimal mark, or may separate its numbers.
    #[non_exhaustive]
    CommaInList {
        /// The cell.
        text: String,
        /// Whether it was taken for one, and not for a separator.
        is_decimal: bool,
    },
    /// These columns, which are more than a few, match no field and are like none.
    IgnoredColumns(Vec<String>),
    /// These curves, which are more than a few, match no attribute and are like none.
    IgnoredRows(Vec<String>),
    /// The row has only a name, as the heading of a section has, and was read as any other.
    LikeHeading,
    /// The worksheet of this name fits as well as the one that was read.
    OtherWorksheet(String),
    /// The file was read in the encoding of this name, as was asked, but it is also valid UTF-8.
    LikeUtf8(&'static str),
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IgnoredColumn { suggestion } | Self::IgnoredRow { suggestion } => {
                let what = if matches!(self, Self::IgnoredRow { .. }) { "row" } else { "column" };
                write!(f, "ignored a {what} that matches nothing")?;
                suggestion.map_or(Ok(()), |name| write!(f, "; did you mean `{name}`?"))
            }
            Self::SkippedLine(text) => write!(f, "skipped `{text}`, which is not a row"),
            Self::LikeSummary => f.write_str("read as a row; if it only sums up the others, delete it"),
            Self::GroupFromAbove(group) => {
                write!(
                    f,
                    "took a blank group for the one above, here `{group}`; shared rows go before all groups"
                )
            }
            Self::LikeComment => f.write_str("read as a row; to leave it out, delete it"),
            Self::Computed(name) => {
                write!(f, "{name} comes from its formula, so these numbers have no effect")
            }
            Self::RepeatedKey { first_line } => {
                write!(f, "line {first_line} has the same key, and look-up finds that row")
            }
            Self::MixedDecimalMarks(text) => {
                write!(f, "`{text}` mixes decimal points and decimal commas with earlier numbers")
            }
            Self::LegacyEncoding => f.write_str(
                "the file is not UTF-8, and was read as Windows-1252; if any letters look wrong, save it as \
                 UTF-8, or name its encoding as in `Options::encoding(\"shift_jis\")`",
            ),
            Self::LikeUtf8(name) => {
                write!(f, "read as {name}, but the file looks like UTF-8; if it is, name no encoding")
            }
            Self::IgnoredColumns(names) | Self::IgnoredRows(names) => {
                const SHOWN: usize = 8;
                let what = if matches!(self, Self::IgnoredRows(_)) { "rows" } else { "columns" };
                let shown = names[..names.len().min(SHOWN)].join("`, `");
                write!(f, "ignored {} {what} that match nothing: `{shown}`", names.len())?;
                if names.len() > SHOWN { write!(f, " and {} more", names.len() - SHOWN) } else { Ok(()) }
            }
            Self::LikeHeading => {
                f.write_str("read as a row of defaults; if it is a heading, begin it with `# `")
            }
            Self::OtherWorksheet(name) => {
                write!(f, "the worksheet `{name}` fits as well, and was not read; choose one as the table")
            }
            Self::CommaInList { text, is_decimal: true } => {
                write!(f, "took the comma in `{text}` for a decimal mark; to separate numbers, write `|`")
            }
            Self::CommaInList { text, is_decimal: false } => {
                write!(
                    f,
                    "took the comma in `{text}` to separate numbers; write `|` for that, or a point for decimals"
                )
            }
            Self::NoRows => f.write_str("the file has no rows"),
            Self::More => {
                write!(f, "there are more warnings; only the first {} are listed", Limit::Problems.most())
            }
        }
    }
}
