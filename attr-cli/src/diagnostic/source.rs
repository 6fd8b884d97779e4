//! The lines that diagnostics quote.

use std::{collections::HashMap, fs, path::Path};

use encoding_rs::{Encoding, UTF_8};

use crate::game::is_workbook;

/// A longer line, such as a whole minified file, is not quoted.
const LONGEST_LINE: usize = 4000;

/// Reads each file once, however many diagnostics it has.
#[derive(Default)]
pub(crate) struct Sources(HashMap<String, Option<Source>>);

struct Source {
    /// With LF at the end of each line.
    text: String,
    starts: Vec<usize>,
}

impl Sources {
    pub(super) fn line(
        &mut self,
        file: &str,
        line: u32,
        encoding: Option<&'static Encoding>,
    ) -> Option<&str> {
        let source = self.0.entry(file.into()).or_insert_with(|| Source::read(file.as_ref(), encoding));
        let Source { text, starts } = source.as_ref()?;
        let index = (line as usize).checked_sub(1)?;
        let line = &text[*starts.get(index)?..starts.get(index + 1)? - 1];
        (line.len() <= LONGEST_LINE).then_some(line)
    }
}

impl Source {
    fn read(path: &Path, encoding: Option<&'static Encoding>) -> Option<Self> {
        // A pipe cannot be read twice.
        let bytes = (path.is_file() && !is_workbook(path)).then(|| fs::read(path))?.ok()?;
        let (text, ..) = encoding.unwrap_or(UTF_8).decode(&bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n";
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        (!text.contains('\0')).then_some(Self { text, starts })
    }
}
