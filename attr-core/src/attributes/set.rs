//! Sets of attributes, one bit for each.

use core::fmt;

use crate::schema::{Array, AttributeType};

/// One bit for each variant of `K`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bits<K: AttributeType>(K::__Bits);

impl<K: AttributeType> Bits<K> {
    #[inline]
    pub(super) fn empty() -> Self {
        Self(Array::zeroed())
    }

    #[inline]
    pub(super) fn insert(&mut self, bit: usize) {
        self.insert_if(bit, true);
    }

    #[inline]
    pub(super) fn insert_if(&mut self, bit: usize, condition: bool) {
        self.0.as_mut()[bit / 32] |= u32::from(condition) << (bit % 32);
    }

    /// Removes the lowest bit and returns it.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        let (place, word) = self.0.as_mut().iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(place * 32 + bit)
    }
}

/// A set of attributes. It is `Copy` and never allocates.
#[derive(Clone, Copy, PartialEq)]
pub struct AttributeSet<K: AttributeType>(pub(super) Bits<K>);

impl<K: AttributeType> AttributeSet<K> {
    /// Whether `attribute` is in the set.
    #[inline]
    #[must_use]
    pub fn contains(&self, attribute: K) -> bool {
        self.words()[attribute.index() / 32] & (1 << (attribute.index() % 32)) != 0
    }

    /// Whether the set has no attributes.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.words().iter().all(|&word| word == 0)
    }

    /// The number of attributes in the set.
    #[must_use]
    pub fn len(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The attributes, in the enum's order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = K> + use<K> {
        let mut bits = self.0;
        core::iter::from_fn(move || bits.pop().map(|index| K::ALL[index]))
    }

    /// One bit for each attribute, where indices that differ by 32 share a bit.
    #[cfg(feature = "world")]
    #[inline]
    pub(crate) fn folded(&self) -> u32 {
        self.words().iter().fold(0, |all, word| all | word)
    }

    #[cfg(feature = "world")]
    #[inline]
    pub(crate) fn none() -> Self {
        Self(Bits::empty())
    }

    #[cfg(feature = "world")]
    pub(crate) fn all() -> Self {
        let mut bits = Bits::empty();
        (0..K::COUNT).for_each(|index| bits.insert(index));
        Self(bits)
    }

    #[cfg(feature = "world")]
    #[inline]
    pub(crate) fn add(&mut self, other: Self) {
        self.0.0.as_mut().iter_mut().zip(other.words()).for_each(|(word, more)| *word |= more);
    }

    #[inline]
    fn words(&self) -> &[u32] {
        self.0.0.as_ref()
    }
}

impl<K: AttributeType> Eq for AttributeSet<K> {}

impl<K: AttributeType> fmt::Debug for AttributeSet<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
