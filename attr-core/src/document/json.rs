//! JSON, through `serde_json`'s raw values: each is a slice of the source, and so has a position.
//!
//! A byte is scanned once for each list or map around it, which the depth limit bounds.

use alloc::{
    borrow::Cow,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt;

use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{
    Document, Entry, Error, ErrorKind, MAX_DEPTH, MAX_VALUES, Node, Numeral, Value, source::Builder,
};

pub(super) fn parse(text: &str) -> Result<Document, Error> {
    let builder = Builder::new(text);
    let (strict, has_comments) = strict(text, &builder)?;
    let mut reader = Reader { source: &strict, builder };
    let root: &RawValue = serde_json::from_str(&strict).map_err(|error| reader.syntax(&strict, &error))?;
    Ok(Document { root: reader.node(root.get(), 0)?, has_comments })
}

/// Overwrites comments and trailing commas with spaces, which keeps every offset, and says whether
/// there were comments. It also refuses a file past the limits before anything is built.
fn strict<'a>(text: &'a str, builder: &Builder) -> Result<(Cow<'a, str>, bool), Error> {
    let bytes = text.as_bytes();
    let mut out = Cow::Borrowed(bytes);
    let (mut at, mut depth, mut commas, mut has_comments) = (0, 0_usize, 0, false);
    // The last byte of the last token, and where the last comma is if that follows a value.
    let (mut last, mut comma) = (b'[', None);
    while let Some(&byte) = bytes.get(at) {
        let mut end = at + 1;
        match (byte, bytes.get(end)) {
            (b'/', Some(&kind @ (b'/' | b'*'))) => {
                let rest = &text[at + 2..];
                let length = match kind {
                    b'/' => Some(rest.find(['\n', '\r']).unwrap_or(rest.len())),
                    _ => rest.find("*/").map(|length| length + 2),
                };
                end = at + 2 + length.ok_or_else(|| builder.syntax(at, "this comment is never closed"))?;
                out.to_mut()[at..end].fill(b' ');
                (at, has_comments) = (end, true);
                continue;
            }
            (b'"', _) => {
                while bytes.get(end).is_some_and(|&byte| !matches!(byte, b'"' | b'\n')) {
                    end += if bytes[end] == b'\\' { 2 } else { 1 };
                }
                if bytes.get(end) != Some(&b'"') {
                    return Err(builder.syntax(at, "this text has no closing quote on its line"));
                }
                end += 1;
            }
            (b'[' | b'{', _) => depth += 1,
            (b']' | b'}', _) => {
                depth = depth.saturating_sub(1);
                if let Some(comma) = comma {
                    out.to_mut()[comma] = b' ';
                }
            }
            (b',', _) => commas += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(Error::at(builder.lines.line(at), ErrorKind::TooDeep));
        } else if commas > MAX_VALUES {
            return Err(ErrorKind::TooManyValues.into());
        } else if !byte.is_ascii_whitespace() {
            comma = (byte == b',' && !b"[{,:".contains(&last)).then_some(at);
            last = byte;
        }
        at = end;
    }
    let strict = match out {
        Cow::Borrowed(_) => Cow::Borrowed(text),
        Cow::Owned(bytes) => Cow::Owned(String::from_utf8(bytes).map_err(|_| ErrorKind::NotText)?),
    };
    Ok((strict, has_comments))
}

struct Reader<'a> {
    source: &'a str,
    builder: Builder,
}

impl Reader<'_> {
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.source.as_ptr().addr()
    }

    fn node(&mut self, raw: &str, depth: usize) -> Result<Node, Error> {
        let offset = self.offset(raw);
        self.builder.admit(offset, depth)?;
        let value = match raw.as_bytes().first() {
            Some(b'n') => Value::Null,
            Some(b't') => Value::Bool(true),
            Some(b'f') => Value::Bool(false),
            Some(b'"') => Value::Text(self.text(raw)?),
            Some(b'[') => {
                let items = self.parts(raw)?.into_iter().map(|item| self.node(item, depth + 1));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let parts = self.parts(raw)?;
                let mut entries = Vec::with_capacity(parts.len() / 2);
                for &[key, value] in parts.as_chunks().0 {
                    let line = self.builder.lines.line(self.offset(key));
                    entries.push(Entry {
                        key: self.text(key)?,
                        compound_key: None,
                        line,
                        value: self.node(value, depth + 1)?,
                    });
                }
                Value::Map(entries)
            }
            _ => {
                Value::Number(Numeral::new(raw).ok_or_else(|| self.builder.syntax(offset, "invalid number"))?)
            }
        };
        Ok(self.builder.node(offset, value))
    }

    fn text(&self, raw: &str) -> Result<String, Error> {
        serde_json::from_str(raw).map_err(|error| self.syntax(raw, &error))
    }

    fn parts<'a>(&self, raw: &'a str) -> Result<Vec<&'a str>, Error> {
        serde_json::Deserializer::from_str(raw)
            .deserialize_any(Parts)
            .map_err(|error| self.syntax(raw, &error))
    }

    /// `error` came from parsing `part`, and counts its position from there.
    fn syntax(&self, part: &str, error: &serde_json::Error) -> Error {
        let before: usize =
            part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = self.offset(part) + before + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = match message.rsplit_once(" at line ") {
            _ if error.is_eof() => "the file ends before its JSON is complete",
            Some((message, _)) => message,
            None => &message,
        };
        let near: String = self.source.get(offset..).unwrap_or("").chars().take(20).collect();
        match near.lines().next().map(str::trim).filter(|near| !near.is_empty() && !error.is_eof()) {
            Some(near) => self.builder.syntax(offset, alloc::format!("{message}, at `{near}`")),
            None => self.builder.syntax(offset, message),
        }
    }
}

/// Collects the source of a list's items, or of a map's keys and values in turn.
struct Parts;

impl<'de> Visitor<'de> for Parts {
    type Value = Vec<&'de str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut parts = Vec::new();
        while let Some(item) = list.next_element::<&RawValue>()? {
            parts.push(item.get());
        }
        Ok(parts)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut parts = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            parts.extend([key.get(), value.get()]);
        }
        Ok(parts)
    }
}
