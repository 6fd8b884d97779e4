//! The rows that a file held.

use alloc::{sync::Arc, vec::Vec};
use std::collections::HashMap;

use super::{problem::Problem, warning::Warning};

/// The rows of a file, in its order. Every one is within its ranges.
#[derive(Clone, Debug)]
pub struct Sheet<T> {
    pub(super) rows: Vec<T>,
    /// Each row's key.
    pub(super) keys: Vec<Option<Arc<str>>>,
    /// The first row with each key.
    pub(super) index: HashMap<Arc<str>, usize>,
    pub(super) warnings: Vec<Problem<Warning>>,
}

impl<T> Sheet<T> {
    /// Every row.
    #[must_use]
    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    /// Every row, in order.
    pub fn iter(&self) -> core::slice::Iter<'_, T> {
        self.rows.iter()
    }

    /// Every row, by value.
    #[must_use]
    pub fn into_rows(self) -> Vec<T> {
        self.rows
    }

    /// The row with exactly this key.
    ///
    /// The key is the column chosen with [`Options::key`](super::Options::key); else what a map
    /// files the row under; else the column `---`, `id`, `key`, `row_name` or `name`, in that order.
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&T> {
        self.rows.get(*self.index.get(key)?)
    }

    /// Every row with its key, if it has one.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Option<&str>, &T)> {
        self.keys.iter().map(Option::as_deref).zip(&self.rows)
    }

    /// What was passed over or assumed, in the file's order.
    #[must_use]
    pub fn warnings(&self) -> &[Problem<Warning>] {
        &self.warnings
    }
}

impl<T> IntoIterator for Sheet<T> {
    type Item = T;
    type IntoIter = alloc::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.rows.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Sheet<T> {
    type Item = &'a T;
    type IntoIter = core::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.rows.iter()
    }
}
