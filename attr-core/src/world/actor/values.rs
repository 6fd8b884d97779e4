//! An actor's attributes, with dirty bits, so that nothing is compared to find what a write changed.

use core::{mem, ops::Deref};

use crate::{
    AttributeType, Attributes,
    attributes::AttributeSet,
    world::{base::Cached, defs::ActorInputs},
};

#[derive(Clone, Copy, Debug)]
struct Dirty<K: AttributeType> {
    /// The values that may differ from those that the game was last told.
    unpublished: AttributeSet<K>,
    /// The values that have changed since the last flush, folded.
    recent: u32,
    /// Something has been written since the last flush, if only a pool's hidden fraction.
    was_written: bool,
}

/// It derefs to the attributes for reading. Every write goes through [`write`](Self::write).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TrackedAttributes<K: AttributeType> {
    attributes: Attributes<K>,
    dirty: Cached<Dirty<K>>,
}

impl<K: AttributeType> TrackedAttributes<K> {
    pub(crate) fn new(attributes: Attributes<K>) -> Self {
        let dirty = Dirty { unpublished: AttributeSet::none(), recent: !0, was_written: true };
        Self { attributes, dirty: Cached(dirty) }
    }

    #[inline]
    pub(crate) fn write<R>(&mut self, write: impl FnOnce(&mut Attributes<K>) -> R) -> R {
        let (outcome, changed) = self.attributes.tracking(write);
        self.dirty.unpublished.add(changed);
        (self.dirty.recent, self.dirty.was_written) = (self.dirty.recent | changed.folded(), true);
        outcome
    }

    /// Sets a pool's unrounded amount, clamped, and returns it.
    #[inline]
    pub(crate) fn put_pool(&mut self, pool: K, amount: f64) -> f64 {
        self.write(|attributes| attributes.put_pool(pool, amount))
    }

    /// For the game, which may do anything to them. All count as changed.
    pub(crate) fn lend(&mut self) -> &mut Attributes<K> {
        *self.dirty = Dirty { unpublished: AttributeSet::all(), recent: !0, was_written: true };
        &mut self.attributes
    }

    #[inline]
    pub(crate) fn has_unpublished(&self) -> bool {
        !self.dirty.unpublished.is_empty()
    }

    #[inline]
    pub(crate) fn take_unpublished(&mut self) -> AttributeSet<K> {
        mem::replace(&mut self.dirty.unpublished, AttributeSet::none())
    }

    #[inline]
    pub(crate) fn changes(&self) -> ActorInputs {
        ActorInputs::values(self.dirty.recent)
    }

    #[inline]
    pub(crate) fn was_written(&self) -> bool {
        self.dirty.was_written
    }

    #[inline]
    pub(crate) fn forget_changes(&mut self) {
        (self.dirty.recent, self.dirty.was_written) = (0, false);
    }
}

impl<K: AttributeType> Deref for TrackedAttributes<K> {
    type Target = Attributes<K>;

    #[inline]
    fn deref(&self) -> &Attributes<K> {
        &self.attributes
    }
}
