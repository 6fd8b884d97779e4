//! Reuse of the memory that shared causes live in.

use alloc::{sync::Arc, vec::Vec};

/// Hands out `Arc`s, and takes each back once nobody else holds it. It grows to twice the most
/// that were ever held at once, and then allocates no more.
#[derive(Debug)]
pub(crate) struct Recycler<T> {
    lent: Vec<Arc<T>>,
    free: Vec<Arc<T>>,
    /// Sweeping only when `lent` has doubled keeps the cost of each loan constant.
    sweep_at: usize,
}

impl<T> Default for Recycler<T> {
    fn default() -> Self {
        Self { lent: Vec::new(), free: Vec::new(), sweep_at: 0 }
    }
}

impl<T: Default> Recycler<T> {
    #[inline(always)]
    pub(crate) fn share(&mut self, value: T) -> Arc<T> {
        self.lend(|place| *place = value)
    }

    /// Shares what `value` holds, and leaves rubbish there.
    #[inline(always)]
    pub(crate) fn take(&mut self, value: &mut T) -> Arc<T> {
        self.lend(|place| core::mem::swap(place, value))
    }

    #[inline(always)]
    fn lend(&mut self, fill: impl FnOnce(&mut T)) -> Arc<T> {
        let mut shared = self.free.pop().unwrap_or_else(|| self.restock());
        Arc::get_mut(&mut shared).map(fill).expect("nobody else holds a free one");
        self.lent.push(Arc::clone(&shared));
        shared
    }

    #[cold]
    fn restock(&mut self) -> Arc<T> {
        if self.lent.len() >= self.sweep_at {
            self.sweep();
        }
        self.free.pop().unwrap_or_default()
    }

    fn sweep(&mut self) {
        self.free.reserve(self.lent.len());
        self.free.extend(self.lent.extract_if(.., |shared| Arc::strong_count(shared) == 1));
        self.sweep_at = 2 * self.lent.len() + 16;
    }
}
