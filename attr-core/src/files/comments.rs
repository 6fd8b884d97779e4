//! Finding the comments of a content file.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use crate::document::Format;

/// Each line comment by its line, from 1, with whether it has that line to itself.
pub(super) struct Comments<'a>(BTreeMap<u32, (&'a str, bool)>);

impl<'a> Comments<'a> {
    pub(super) fn of(text: &'a str, format: Format) -> Self {
        let (marker, quotes): (_, &[&str]) =
            if format == Format::Toml { ("#", &["\"\"\"", "'''", "\"", "'"]) } else { ("//", &["\""]) };
        let (mut comments, mut open) = (BTreeMap::new(), None::<&str>);
        for (line, number) in text.lines().zip(1..) {
            let mut rest = line;
            while !rest.is_empty() {
                let after = |count| rest.char_indices().nth(count).map_or("", |(at, _)| &rest[at..]);
                (open, rest) = match open {
                    Some(quote) if quote.starts_with('"') && rest.starts_with('\\') => (open, after(2)),
                    Some(quote) if rest.starts_with(quote) => (None, after(quote.len())),
                    None if let Some(comment) = rest.strip_prefix(marker) => {
                        comments.insert(number, (comment.trim(), line.trim_start() == rest));
                        (None, "")
                    }
                    None if let Some(&quote) = quotes.iter().find(|quote| rest.starts_with(**quote)) => {
                        (Some(quote), after(quote.len()))
                    }
                    _ => (open, after(1)),
                };
            }
        }
        Self(comments)
    }

    /// Takes the comments directly above `line` and the one at its end.
    pub(super) fn take(&mut self, line: u32) -> Option<String> {
        let above = (1..line).rev().take_while(|above| self.0.get(above).is_some_and(|&(_, alone)| alone));
        let lines = above.last().unwrap_or(line)..=line;
        let texts: Vec<&str> = lines.filter_map(|line| Some(self.0.remove(&line)?.0)).collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }
}
