//! What would happen if some writes were made.

use super::{batch::Batch, state::Attributes};
use crate::schema::{AttributeError, AttributeType};

/// A character as it would be after some writes, beside the character as it is.
#[derive(Clone, Debug)]
pub struct Preview<'a, K: AttributeType> {
    before: &'a Attributes<K>,
    after: Attributes<K>,
}

/// A value that a [`Preview`] changes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ValueChange<K: AttributeType> {
    /// Whose value it is.
    pub attribute: K,
    /// The value now.
    pub before: K::Value,
    /// The value after the writes.
    pub after: K::Value,
}

impl<K: AttributeType> Attributes<K> {
    /// Tries a [`batch`](Self::batch) on a copy, as when a shop compares two items.
    ///
    /// # Errors
    /// Whatever `write` returns.
    pub fn preview<R>(
        &self,
        write: impl FnOnce(&mut Batch<'_, K>) -> Result<R, AttributeError>,
    ) -> Result<Preview<'_, K>, AttributeError> {
        let mut after = self.clone();
        after.batch(write)?;
        Ok(Preview { before: self, after })
    }
}

impl<K: AttributeType> Preview<'_, K> {
    /// The value that the attribute would have.
    #[must_use]
    pub fn get(&self, attribute: K) -> K::Value {
        self.after.get(attribute)
    }

    /// Every value that would differ, including derived stats and pools, in declaration order.
    pub fn changes(&self) -> impl Iterator<Item = ValueChange<K>> {
        (self.after.iter())
            .map(|(attribute, after)| ValueChange { attribute, before: self.before.get(attribute), after })
            .filter(|change| change.before != change.after)
    }

    /// The whole character as it would be, to [`explain`](Attributes::explain) a value.
    #[must_use]
    pub fn attributes(&self) -> &Attributes<K> {
        &self.after
    }
}
