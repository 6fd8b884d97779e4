//! A `Vec` from whose front it is cheap to remove.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

/// A list as short as this just shifts its items.
const SHORT: usize = 32;

/// Unlike a `VecDeque` it is always one slice, which is faster to search.
#[derive(Clone, Debug)]
pub(crate) struct FrontVec<T> {
    items: Vec<T>,
    /// The items before this one have been removed, and wait to be dropped together.
    start: usize,
}

impl<T> FrontVec<T> {
    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// It costs as much as the shorter side of `place`.
    #[inline]
    pub(crate) fn remove(&mut self, place: usize) -> T
    where
        T: Clone,
    {
        if self.items.len() <= SHORT && self.start == 0 {
            self.items.remove(place)
        } else {
            self.remove_long(place)
        }
    }

    #[inline(never)]
    fn remove_long(&mut self, place: usize) -> T
    where
        T: Clone,
    {
        let item = if place >= self.len() / 2 {
            self.items.remove(self.start + place)
        } else {
            self[..=place].rotate_right(1);
            self.start += 1;
            self.items[self.start - 1].clone()
        };
        if self.start > self.len() {
            self.items.drain(..self.start);
            self.start = 0;
        }
        item
    }

    pub(crate) fn into_vec(mut self) -> Vec<T> {
        self.items.drain(..self.start);
        self.items
    }
}

impl<T> Default for FrontVec<T> {
    fn default() -> Self {
        Self { items: Vec::new(), start: 0 }
    }
}

impl<T> Deref for FrontVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}

impl<T> DerefMut for FrontVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..]
    }
}

impl<T: PartialEq> PartialEq for FrontVec<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
