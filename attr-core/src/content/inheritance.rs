//! What a definition that `extends` another remembers.

use alloc::sync::Arc;
use core::fmt;

use hashbrown::HashMap;

use super::Segment;

/// The keys that a definition gives itself, and the keys within each. A list has none within it.
#[derive(Clone, Default)]
pub(crate) struct Keys(pub HashMap<Segment, Keys>);

/// What a child remembers. It plays no part in comparisons.
#[derive(Clone, Default)]
pub(crate) struct Inheritance<T>(pub(super) Option<Arc<Finished<T>>>);

pub(super) struct Finished<T> {
    pub own: Keys,
    pub values: T,
}

impl<T> PartialEq for Inheritance<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Inheritance<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
