//! What only some causes carry.

use alloc::vec::Vec;

use super::ids::ActorId;
use crate::content::Name;

/// The most actors that a cause remembers. Past it, the oldest is forgotten.
const MAX_MARKS: usize = 256;

/// They go by name, as `given` numbers do, so a reload leaves them alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Notes {
    /// The source's variables as they were captured, and what the cast paid.
    pub numbers: Vec<(Name, f64)>,
    /// The chain so far: whom it has visited, and each reaction that led to it with its holder.
    pub marks: Vec<(Name, ActorId)>,
}

impl Notes {
    /// The mark of an actor that a chain has visited.
    pub(crate) const VISITED: &str = "visited";

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.marks.is_empty()
    }

    pub(crate) fn number(&self, name: &Name) -> Option<f64> {
        self.numbers.iter().find(|(known, _)| known == name).map(|&(_, number)| number)
    }

    pub(crate) fn set(&mut self, name: &Name, number: f64) {
        match self.numbers.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = number,
            None => self.numbers.push((name.clone(), number)),
        }
    }

    pub(crate) fn has_mark(&self, name: &str, actor: ActorId) -> bool {
        self.marks.iter().any(|(known, marked)| *marked == actor && known == name)
    }

    pub(crate) fn mark(&mut self, name: Name, actor: ActorId) {
        if !self.has_mark(&name, actor) {
            self.marks.drain(..(self.marks.len() + 1).saturating_sub(MAX_MARKS));
            self.marks.push((name, actor));
        }
    }
}
