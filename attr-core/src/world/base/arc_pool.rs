//! Reuse of the memory that shared causes live in.

use alloc::{sync::Arc, vec::Vec};

/// How many free ones [`ArcPool::trim`] leaves.
const SPARES: usize = 4096;

/// Hands out `Arc`s, and reuses each once nobody else holds it. It grows to twice the most that were
/// ever held at once, and then allocates no more.
#[derive(Debug, Default)]
pub(crate) struct ArcPool<T> {
    /// Lent since the last sweep. Most are held only by events, so are soon free, and still in the cache.
    young: Vec<Arc<T>>,
    old: Vec<Arc<T>>,
    free: Vec<Arc<T>>,
    /// How many to allocate before `old` is swept again, which keeps the cost of each loan constant.
    credit: usize,
}

impl<T: Default> ArcPool<T> {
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
        if Arc::strong_count(&shared) == 1 { self.free.push(shared) } else { self.young.push(shared) }
    }

    /// As [`take`](Self::take), for an `Arc` that the caller stores or drops.
    #[inline]
    pub(crate) fn share(&mut self, fill: impl FnOnce(&mut T)) -> Arc<T> {
        let (shared, ()) = self.take(fill);
        self.young.push(Arc::clone(&shared));
        shared
    }

    /// Frees those of the latest loans that have ended.
    pub(crate) fn sweep_young(&mut self) {
        // Room for all, so that moving them from list to list never allocates.
        let all = self.len();
        for list in [&mut self.young, &mut self.old, &mut self.free] {
            list.reserve(all - list.len());
        }
        for shared in self.young.drain(..) {
            if Arc::strong_count(&shared) == 1 { self.free.push(shared) } else { self.old.push(shared) }
        }
    }

    /// Gives back the memory that a burst took.
    pub(crate) fn trim(&mut self) {
        self.sweep_old();
        self.free.truncate(SPARES);
        let all = self.len();
        for list in [&mut self.young, &mut self.old, &mut self.free] {
            list.shrink_to(all);
        }
    }

    fn len(&self) -> usize {
        self.young.len() + self.old.len() + self.free.len()
    }

    #[cold]
    fn restock(&mut self) -> Arc<T> {
        if self.credit == 0 {
            self.sweep_young();
            self.sweep_old();
        }
        self.free.pop().unwrap_or_else(|| {
            self.credit = self.credit.saturating_sub(1);
            Arc::default()
        })
    }

    fn sweep_old(&mut self) {
        self.free.extend(self.old.extract_if(.., |shared| Arc::strong_count(shared) == 1));
        let (held, free) = (self.old.len(), self.free.len());
        self.credit = if free <= held / 2 { held + 16 - free } else { 0 };
    }
}
