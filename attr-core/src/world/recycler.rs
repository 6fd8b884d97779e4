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

impl<T> Recycler<T> {
    #[inline]
    pub(crate) fn share(&mut self, value: T) -> Arc<T> {
        if self.free.is_empty() && self.lent.len() >= self.sweep_at {
            self.sweep();
        }
        let shared = if let Some(mut old) = self.free.pop()
            && let Some(place) = Arc::get_mut(&mut old)
        {
            *place = value;
            old
        } else {
            Arc::new(value)
        };
        self.lent.push(Arc::clone(&shared));
        shared
    }

    #[cold]
    fn sweep(&mut self) {
        self.free.reserve(self.lent.len());
        self.free.extend(self.lent.extract_if(.., |shared| Arc::strong_count(shared) == 1));
        self.sweep_at = 2 * self.lent.len() + 16;
    }
}
