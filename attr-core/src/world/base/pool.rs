//! Reuse of the memory that shared causes live in.

use alloc::{sync::Arc, vec::Vec};

/// How many free ones [`Pool::trim`] leaves.
const SPARES: usize = 4096;

/// Hands out `Arc`s, and reuses each once nobody else holds it. It grows to twice the most that were
/// ever held at once, and then allocates no more.
#[derive(Debug, Default)]
pub(crate) struct Pool<T> {
    lent: Vec<Arc<T>>,
    free: Vec<Arc<T>>,
    /// Sweeping only when `lent` has doubled keeps the cost of each loan constant.
    sweep_at: usize,
}

impl<T: Default> Pool<T> {
    /// An `Arc` whose old contents `fill` has overwritten. Pass it to [`keep`](Self::keep) after use,
    /// which is cheaper than dropping a clone.
    #[inline]
    pub(crate) fn take<R>(&mut self, fill: impl FnOnce(&mut T) -> R) -> (Arc<T>, R) {
        let mut shared = self.free.pop().unwrap_or_else(|| self.restock());
        let outcome = fill(Arc::get_mut(&mut shared).expect("nobody else holds a free one"));
        (shared, outcome)
    }

    /// Takes back what [`take`](Self::take) gave.
    #[inline]
    pub(crate) fn keep(&mut self, shared: Arc<T>) {
        if Arc::strong_count(&shared) == 1 { self.free.push(shared) } else { self.lent.push(shared) }
    }

    /// As [`take`](Self::take), for an `Arc` that the caller stores or drops.
    #[inline]
    pub(crate) fn share(&mut self, fill: impl FnOnce(&mut T)) -> Arc<T> {
        let (shared, ()) = self.take(fill);
        self.lent.push(Arc::clone(&shared));
        shared
    }

    /// Gives back the memory that a burst took.
    pub(crate) fn trim(&mut self) {
        self.sweep();
        self.free.truncate(SPARES);
        self.free.shrink_to(SPARES);
        self.lent.shrink_to(self.sweep_at);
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
