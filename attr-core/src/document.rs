//! JSON, TOML and RON files as one tree, whose every node and key knows its line.
//!
//! [`Document::parse`] reads bytes. Walk the [`Node`]s to collect many faults at once, or hand one
//! to serde: `&Node` is a `Deserializer` whose errors carry the line.

// The content loader, which is behind another feature, is the only caller of some of this.
#![cfg_attr(not(feature = "world"), allow(dead_code, unused_imports))]

mod de;
mod error;
mod json;
mod limits;
mod node;
mod ron;
mod source;
mod text;
mod toml;

#[cfg(test)]
mod tests;

use std::path::Path;

pub(crate) use de::forward;
pub(crate) use error::{Error, ErrorKind};
pub(crate) use limits::{MAX_BYTES, MAX_DEPTH, MAX_VALUES};
pub(crate) use node::{Entry, Named, Node, Numeral, Value};
pub(crate) use source::Lines;
pub(crate) use text::{Decoded, decode, decode_as, is_workbook, read, with_lf};

/// The syntax of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// With comments and trailing commas allowed.
    Json,
    Toml,
    Ron,
}

impl Format {
    /// The format that a file's extension names, in any case.
    pub(crate) fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" | "jsonc" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "ron" => Some(Self::Ron),
            _ => None,
        }
    }
}

/// A parsed file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Document {
    pub(crate) root: Node,
    /// The tree holds no comments, so writing it back would lose them.
    pub(crate) has_comments: bool,
}

impl Document {
    /// Decodes and parses a file's bytes.
    pub(crate) fn parse(bytes: &[u8], format: Format) -> Result<Self, Error> {
        Self::from_text(&decode(bytes)?.text, format)
    }

    /// Parses text that is already decoded.
    pub(crate) fn from_text(text: &str, format: Format) -> Result<Self, Error> {
        if text.len() > MAX_BYTES {
            return Err(ErrorKind::TooLarge.into());
        }
        let text = &*with_lf(text);
        match format {
            Format::Json => json::parse(text),
            Format::Toml => toml::parse(text),
            Format::Ron => ron::parse(text),
        }
    }
}
