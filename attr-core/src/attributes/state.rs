//! What a character holds, and how it is read.

use alloc::boxed::Box;
use core::{fmt, mem};

use super::{
    handle::ModifierId,
    modifier::Modifier,
    pool_state::PoolState,
    set::{AttributeSet, Bits},
    stack::Stack,
};
use crate::schema::{AttributeData, AttributeType, FieldInfo, Float, Number, Schema, Values, data};

/// One character's bases, modifiers and pools, and the values that they give.
///
/// Every write recomputes what it touches, so a read is an array load and is never stale. A call
/// that fails changes nothing.
///
/// Two are equal if every later call would give the same values and handles. What
/// [`changed`](Self::changed) holds plays no part in that.
pub struct Attributes<K: AttributeType> {
    pub(super) current: Values<K>,
    /// A pool's slot follows its unrounded amount. NaN marks one that [is pinned](Self::is_pinned),
    /// at no cost in size.
    pub(super) bases: Values<K>,
    pub(super) schema: &'static Schema<K>,
    pub(super) stack: Stack,
    pub(super) pools: Box<[PoolState]>,
    pub(super) next_id: u32,
    /// By attribute index.
    pub(super) changed: Bits<K>,
    /// The ranked groups of the world that it is in.
    #[cfg(feature = "world")]
    pub(super) ranks: super::ranks::Ranks,
}

impl<K: AttributeType> Attributes<K> {
    /// The current value. An attribute that the struct lacks reads 0.
    #[inline]
    #[must_use]
    pub fn get(&self, attribute: K) -> K::Value {
        self.current.as_ref()[attribute.index()]
    }

    /// The value before any formula, modifier or rounding. For a pool, that is its amount with
    /// any fraction.
    #[inline]
    #[must_use]
    pub fn base(&self, attribute: K) -> K::Value {
        let values = if self.is_pinned(attribute) { &self.current } else { &self.bases };
        values.as_ref()[attribute.index()]
    }

    /// Whether the struct that this was made from has the attribute.
    #[inline]
    #[must_use]
    pub fn has(&self, attribute: K) -> bool {
        self.schema.field(attribute).is_some()
    }

    /// The table of the struct that this was made from.
    #[inline]
    #[must_use]
    pub fn schema(&self) -> &'static Schema<K> {
        self.schema
    }

    /// The lowest and highest value that the attribute can have now, with any moving bounds where
    /// they stand. Both are 0 for an attribute that the struct lacks.
    #[must_use]
    pub fn limits(&self, attribute: K) -> (K::Value, K::Value) {
        let limits = self.schema.field(attribute).map(|field| field.limits(self.current.as_ref()));
        let (low, high) = limits.unwrap_or_default();
        (Number::from_f64(low), Number::from_f64(high))
    }

    /// Each attribute that the struct has, with its current value, in declaration order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (K, K::Value)> {
        self.schema.fields().iter().map(|field| (field.attribute(), self.get(field.attribute())))
    }

    /// Every live modifier, by attribute, then by layer, then oldest first.
    pub fn modifiers(&self) -> impl ExactSizeIterator<Item = (ModifierId, Modifier<K>)> {
        self.stack.all().iter().map(|entry| (entry.id(), entry.modifier()))
    }

    /// The modifier behind a handle, unless it has been removed.
    #[must_use]
    pub fn modifier(&self, id: ModifierId) -> Option<Modifier<K>> {
        self.stack.all().iter().find(|entry| entry.id() == id).map(|entry| entry.modifier())
    }

    /// The attributes whose value has changed since [`take_changed`](Self::take_changed) was last
    /// called, even if it has changed back. A new or restored character starts with none.
    #[inline]
    #[must_use]
    pub fn changed(&self) -> AttributeSet<K> {
        AttributeSet(self.changed)
    }

    /// Returns [`changed`](Self::changed) and empties it.
    #[inline]
    pub fn take_changed(&mut self) -> AttributeSet<K> {
        AttributeSet(mem::replace(&mut self.changed, Bits::empty()))
    }

    /// Stores the bases in a struct. Fields that this character lacks are left alone, and a pool
    /// is cut to the limits that it has without modifiers.
    pub fn write_bases<T: AttributeData<Attribute = K>>(&self, data: &mut T) {
        // By rank, so that a pool's limits are in place before the pool is.
        for field in (0..T::FIELDS.len()).map(|rank| T::SCHEMA.by_rank(rank)) {
            if self.has(field.attribute()) {
                let (low, high) =
                    if field.pool().is_some() { data::limits(data, field) } else { field.range() };
                data::store(data, field, self.base(field.attribute()).to_f64().clamp(low, high));
            }
        }
    }

    /// Whether this is a client's copy, which cannot work the attribute out and shows it as it was told.
    #[inline]
    pub(crate) fn is_pinned(&self, attribute: K) -> bool {
        cfg!(feature = "net") && !self.bases.as_ref()[attribute.index()].is_finite()
    }

    /// Only a world's content ranks groups.
    #[cfg(not(feature = "world"))]
    #[inline(always)]
    pub(super) fn is_ranked(&self, _: usize) -> bool {
        false
    }

    #[inline]
    pub(super) fn pool(&self, field: &FieldInfo<K>) -> &PoolState {
        &self.pools[usize::from(field.declared.pools_before)]
    }

    #[inline]
    pub(super) fn pool_mut(&mut self, field: &FieldInfo<K>) -> &mut PoolState {
        &mut self.pools[usize::from(field.declared.pools_before)]
    }
}

impl<K: AttributeType> Clone for Attributes<K> {
    fn clone(&self) -> Self {
        Self {
            stack: self.stack.clone(),
            pools: self.pools.clone(),
            #[cfg(feature = "world")]
            ranks: self.ranks.clone(),
            ..*self
        }
    }

    /// Reuses the memory that `self` has, so a rollback need not allocate.
    fn clone_from(&mut self, source: &Self) {
        let Self { current, bases, schema, ref stack, ref pools, next_id, changed, .. } = *source;
        (self.current, self.bases, self.schema) = (current, bases, schema);
        (self.next_id, self.changed) = (next_id, changed);
        self.stack.clone_from(stack);
        self.pools.clone_from(pools);
        #[cfg(feature = "world")]
        self.ranks.clone_from(&source.ranks);
    }
}

impl<K: AttributeType> PartialEq for Attributes<K> {
    fn eq(&self, other: &Self) -> bool {
        let Self { current, schema, stack, pools, next_id, .. } = self;
        #[cfg(feature = "world")]
        if self.ranks != other.ranks {
            return false;
        }
        schema.is_same(other.schema)
            && (current, next_id) == (&other.current, &other.next_id)
            && K::ALL.iter().all(|&attribute| self.base(attribute) == other.base(attribute))
            && (stack, pools) == (&other.stack, &other.pools)
    }
}

impl<K: AttributeType> fmt::Debug for Attributes<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bases = || self.iter().map(|(attribute, _)| (attribute, self.base(attribute)));
        f.debug_struct("Attributes")
            .field("of", &self.schema.name())
            .field("values", &fmt::from_fn(|f| f.debug_map().entries(self.iter()).finish()))
            .field("bases", &fmt::from_fn(|f| f.debug_map().entries(bases()).finish()))
            .field("modifiers", &fmt::from_fn(|f| f.debug_map().entries(self.modifiers()).finish()))
            .finish_non_exhaustive()
    }
}
