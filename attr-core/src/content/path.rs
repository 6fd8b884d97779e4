//! Places within content.

use alloc::vec::Vec;
use core::{fmt, ops::Deref};

use super::Name;

/// A place within content, such as `effects.poison.on_tick[0].damage.amount`.
///
/// It reads as a slice of segments, so `path.starts_with(&other)` asks whether it lies within
/// `other`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(Vec<Segment>);

/// One step into a definition. An optional value adds none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Segment {
    /// A record's field, or the payload of the variant with this name.
    Key(&'static str),
    /// A list's item, from 0.
    Item(usize),
    /// A table's entry.
    Entry(Name),
}

impl Path {
    /// Steps in.
    pub fn push(&mut self, segment: Segment) {
        self.0.push(segment);
    }

    /// Steps out.
    pub fn pop(&mut self) -> Option<Segment> {
        self.0.pop()
    }

    /// The place one step further in.
    #[must_use]
    pub fn join(&self, segment: Segment) -> Self {
        self.iter().cloned().chain([segment]).collect()
    }
}

impl Deref for Path {
    type Target = [Segment];

    fn deref(&self) -> &[Segment] {
        &self.0
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(depth, segment)| {
            let dot = if depth == 0 { "" } else { "." };
            match segment {
                Segment::Key(key) => write!(f, "{dot}{key}"),
                Segment::Item(place) => write!(f, "[{place}]"),
                Segment::Entry(name) => write!(f, "{dot}{name:.128}"),
            }
        })
    }
}
