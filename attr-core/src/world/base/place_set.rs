//! A set of the places that actors are stored in, at a bit each.

use alloc::vec::Vec;
use core::iter;

/// A place is the `index` of an `ActorId`.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlaceSet(Vec<u64>);

impl PlaceSet {
    #[inline]
    pub(crate) fn insert(&mut self, place: u32) {
        let word = place as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (place % 64);
    }

    #[inline]
    fn word(&self, word: usize) -> u64 {
        self.0.get(word).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn contains(&self, place: u32) -> bool {
        self.word(place as usize / 64) & 1 << (place % 64) != 0
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// In order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        places(self.0.iter().copied())
    }

    /// In order, the places that are in just one of `self` and `old`, or in both `self` and `changed`.
    #[inline]
    pub(crate) fn changes_from(&self, old: &Self, changed: &Self) -> impl Iterator<Item = u32> {
        let words = 0..self.0.len().max(old.0.len());
        places(words.map(|at| (self.word(at) ^ old.word(at)) | (self.word(at) & changed.word(at))))
    }
}

#[inline]
fn places(words: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
    words.zip(0..).flat_map(|(mut bits, word): (u64, u32)| {
        iter::from_fn(move || {
            let lowest = bits.trailing_zeros();
            bits &= bits.checked_sub(1)?;
            Some(word * 64 + lowest)
        })
    })
}

impl Extend<u32> for PlaceSet {
    fn extend<I: IntoIterator<Item = u32>>(&mut self, places: I) {
        places.into_iter().for_each(|place| self.insert(place));
    }
}
