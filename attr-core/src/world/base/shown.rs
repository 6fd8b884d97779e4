//! The ids that a client's game keeps for what it was first shown as a prediction.

use alloc::vec::Vec;

use super::ids::Serial;

/// Pairs of a serial in the state, and the one that the game knows it by.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ShownIds(pub Vec<(Serial, Serial)>);

impl ShownIds {
    #[inline]
    pub(crate) fn shown(&self, inner: Serial) -> Serial {
        self.0.iter().find(|pair| pair.0 == inner).map_or(inner, |pair| pair.1)
    }

    #[inline]
    pub(crate) fn inner(&self, shown: Serial) -> Serial {
        self.0.iter().find(|pair| pair.1 == shown).map_or(shown, |pair| pair.0)
    }
}
