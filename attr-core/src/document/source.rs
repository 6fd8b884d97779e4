//! What the parsers share: line numbers, and the limits on a tree.

use alloc::{string::String, vec::Vec};

use super::{Error, ErrorKind, MAX_DEPTH, MAX_VALUES, Node, Value};

/// Where each line after the first begins. A line ends at LF, CRLF or a lone CR.
#[derive(Debug)]
pub(crate) struct Lines(Vec<u32>);

impl Lines {
    pub(crate) fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends =
            |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        Self((0..bytes.len()).filter(ends).map(|at| at as u32 + 1).collect())
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub(crate) fn line(&self, offset: usize) -> u32 {
        self.0.partition_point(|&start| start as usize <= offset) as u32 + 1
    }
}

/// Makes the nodes of one tree.
pub(super) struct Builder {
    pub(super) lines: Lines,
    values: usize,
}

impl Builder {
    pub(super) fn new(text: &str) -> Self {
        Self { lines: Lines::new(text), values: 0 }
    }

    /// Counts a value that begins at `offset`, inside `depth` others. Call it before descending.
    pub(super) fn admit(&mut self, offset: usize, depth: usize) -> Result<(), Error> {
        self.values += 1;
        if depth > MAX_DEPTH {
            Err(Error::at(self.lines.line(offset), ErrorKind::TooDeep))
        } else if self.values > MAX_VALUES {
            Err(ErrorKind::TooManyValues.into())
        } else {
            Ok(())
        }
    }

    pub(super) fn node(&self, offset: usize, value: Value) -> Node {
        Node { line: self.lines.line(offset), value }
    }

    pub(super) fn syntax(&self, offset: usize, message: impl Into<String>) -> Error {
        Error::at(self.lines.line(offset), ErrorKind::Syntax(message.into()))
    }
}
