//! A scenario file as a tree, in which each value remembers where it was written.

use std::{fs::File, io::Read, path::Path};

use attr_core::content::ContentError;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use toml::de::{DeTable, DeValue};

use crate::{path, problem};

const MAX_BYTES: u64 = 1 << 20;
/// It bounds the depth to which a variant's key leads.
pub(super) const MAX_KEY_BYTES: usize = 512;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub line: u32,
    /// Its key in the file. A value that a variant has put elsewhere keeps it.
    pub key: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Flag(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    /// In the file's order.
    Table(Vec<(String, Node)>),
}

/// A file's text, in the encodings that content files may have.
pub(crate) fn read(path: &Path) -> Result<String, ContentError> {
    let problem = |message: String| problem::in_file(&path.to_string_lossy(), None, message);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| problem(format!("cannot read it: {error}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(problem("it is larger than a scenario's limit of 1 MiB".into()));
    }
    let fallback = if Encoding::utf8_valid_up_to(&bytes) == bytes.len() { UTF_8 } else { WINDOWS_1252 };
    Ok(fallback.decode(&bytes).0.into_owned())
}

pub(crate) fn parse(file: &str, text: &str) -> Result<Node, ContentError> {
    let parser = Parser { file, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
    let root = DeTable::parse(text).map_err(|error| {
        problem::in_file(file, error.span().map(|span| parser.line(span.start)), error.message())
    })?;
    parser.node(&DeValue::Table(root.into_inner()), 0, String::new())
}

struct Parser<'a> {
    file: &'a str,
    line_ends: Vec<usize>,
}

impl Parser<'_> {
    fn line(&self, at: usize) -> u32 {
        self.line_ends.partition_point(|&end| end < at) as u32 + 1
    }

    fn node(&self, value: &DeValue<'_>, at: usize, key: String) -> Result<Node, ContentError> {
        let line = self.line(at);
        let problem = |message: &str| problem::in_file(self.file, Some(line), message);
        if key.len() > MAX_KEY_BYTES {
            return Err(problem(&format!("this key is longer than the limit of {MAX_KEY_BYTES} bytes")));
        }
        let value = match value {
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Integer(number) => Value::Integer(
                i64::from_str_radix(number.as_str(), number.radix())
                    .map_err(|_| problem("this number is too large"))?,
            ),
            DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Datetime(time) => Value::Text(time.to_string()),
            DeValue::Array(items) => Value::List(
                (items.iter().enumerate())
                    .map(|(place, item)| {
                        self.node(item.get_ref(), item.span().start, format!("{key}[{place}]"))
                    })
                    .collect::<Result<_, _>>()?,
            ),
            DeValue::Table(table) => {
                let mut entries: Vec<_> = table.iter().collect();
                entries.sort_by_key(|(name, _)| name.span().start);
                let entries = entries.into_iter().map(|(name, value)| {
                    let node =
                        self.node(value.get_ref(), name.span().start, path::join(&key, name.get_ref()));
                    Ok((name.get_ref().to_string(), node?))
                });
                Value::Table(entries.collect::<Result<_, _>>()?)
            }
        };
        Ok(Node { value, line, key })
    }
}

impl Node {
    /// Another value, which is blamed on the same place.
    pub(crate) fn with(&self, value: Value) -> Self {
        Self { value, line: self.line, key: self.key.clone() }
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// A table's entries. Anything else has none.
    pub(crate) fn entries(&self) -> &[(String, Self)] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The items of the list under `key`. One item needs no brackets.
    pub(crate) fn list(&self, key: &str) -> &[Self] {
        match self.get(key) {
            Some(Self { value: Value::List(items), .. }) => items,
            Some(only) => std::slice::from_ref(only),
            None => &[],
        }
    }

    /// Each value within that is no table, with its path. So `"a.b" = 1` and `a.b = 1` are the same.
    pub(crate) fn leaves(&self) -> Vec<(String, &Self)> {
        let mut leaves = Vec::new();
        for (name, node) in self.entries() {
            if node.entries().is_empty() {
                leaves.push((name.clone(), node));
            }
            leaves.extend(node.leaves().into_iter().map(|(rest, leaf)| (path::join(name, &rest), leaf)));
        }
        leaves
    }

    /// Puts `new` at `path`, and makes the tables that lead there.
    pub(crate) fn set(&mut self, path: &str, new: &Self) -> Result<(), String> {
        let empty = || new.with(Value::Table(Vec::new()));
        match &mut self.value {
            _ if path.is_empty() => *self = new.clone(),
            Value::List(items) => {
                let (place, rest) = path::split_place(path, items.len())?;
                items[place].set(rest, new)?;
            }
            Value::Table(entries) => {
                let (step, rest) = path::split(path, entries.iter().map(|(name, _)| name));
                let place = entries.iter().position(|(name, _)| name == step).unwrap_or_else(|| {
                    entries.push((step.into(), empty()));
                    entries.len() - 1
                });
                entries[place].1.set(rest, new)?;
            }
            _ => {
                *self = empty();
                self.set(path, new)?;
            }
        }
        Ok(())
    }
}
