//! State that plays no part in equality.

use core::ops::{Deref, DerefMut};

/// A value that can be worked out from the rest of the state, so two of them always compare equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cached<T>(pub T);

impl<T> PartialEq for Cached<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Deref for Cached<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Cached<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
