//! How numbers were typed, where that says more than their value: `30%`, `250ms`.

use alloc::{boxed::Box, sync::Arc};

use hashbrown::HashMap;

use super::{Content, Lifetime, Magnitude, Path, Segment};

/// The text of amounts and times, by their place. A text counts only while it reads as the value that
/// is there, so no edit has to keep this up to date.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spellings(Arc<HashMap<Path, Box<str>>>);

impl Spellings {
    /// Notes that `text` was typed at `path`. A plain number is noted only to replace another spelling.
    pub fn note(&mut self, path: &Path, text: &str) {
        let text = text.trim();
        let has_unit = text.contains('%') || text.ends_with(char::is_alphabetic);
        let is_number = matches!(Lifetime::from(text), Lifetime::For(span) if !matches!(span.amount, Magnitude::Formula(_)));
        if is_number && (has_unit || self.0.contains_key(path)) {
            Arc::make_mut(&mut self.0).insert(path.clone(), text.into());
        }
    }

    /// How `value`, which is at `path`, was typed.
    pub fn of<T: PartialEq + for<'a> From<&'a str>>(&self, path: &Path, value: &T) -> Option<&str> {
        self.get(path).filter(|text| T::from(text) == *value)
    }

    /// Takes over the spellings that `other` has within `from`, as those within `to`.
    pub fn copy(&mut self, other: &Self, from: &[Segment], to: &[Segment]) {
        for (path, text) in other.0.iter() {
            if let Some(rest) = path.strip_prefix(from) {
                Arc::make_mut(&mut self.0).insert(to.iter().chain(rest).cloned().collect(), text.clone());
            }
        }
    }

    #[cfg(feature = "files")]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.0.iter().map(|(path, text)| (path, &**text))
    }

    pub(crate) fn get(&self, path: &Path) -> Option<&str> {
        self.0.get(path).map(|text| &**text)
    }
}

impl Content {
    /// How its numbers were typed, for the editor.
    #[doc(hidden)]
    #[must_use]
    pub fn spellings(&self) -> &Spellings {
        &self.origins.spellings
    }

    /// The same, to add to.
    #[doc(hidden)]
    pub fn spellings_mut(&mut self) -> &mut Spellings {
        &mut self.origins.spellings
    }
}
