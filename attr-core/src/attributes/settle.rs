//! Bringing values up to date: each at most once, inputs first.

use alloc::{boxed::Box, vec};

use super::{
    pool_state::{Pending, PoolState},
    rule::{self, LayerTrace},
    set::Bits,
    stack::Stack,
    state::Attributes,
};
use crate::schema::{Array, AttributeData, AttributeType, FieldInfo, Number, Schema, Values, data};

/// The last stages of a value.
#[derive(Clone, Copy)]
pub(super) struct Stages {
    pub unrounded: f64,
    pub rounded: f64,
    pub limits: (f64, f64),
}

impl Stages {
    #[inline]
    pub(super) fn value(&self) -> f64 {
        clamp(self.rounded, self.limits)
    }
}

/// `f64::clamp` without its check of the limits.
#[inline(always)]
pub(super) fn clamp(value: f64, (low, high): (f64, f64)) -> f64 {
    rule::smaller(rule::larger(value, low), high)
}

/// The fields that must be recomputed, by rank.
pub(super) struct Stale<K: AttributeType>(Bits<K>);

impl<K: AttributeType> Stale<K> {
    #[inline]
    pub(super) fn none() -> Self {
        Self(Bits::empty())
    }

    #[inline]
    pub(super) fn mark(&mut self, field: &FieldInfo<K>) {
        self.0.insert(usize::from(field.declared.rank));
    }

    #[inline]
    fn mark_dependants(&mut self, field: &FieldInfo<K>) {
        field.declared.dependants.iter().for_each(|&rank| self.0.insert(usize::from(rank)));
    }
}

impl<K: AttributeType> Attributes<K> {
    /// A character with the struct's bases, clamped, and no modifiers.
    ///
    /// It allocates only if the struct has pools.
    #[inline]
    #[must_use]
    pub fn new<T: AttributeData<Attribute = K>>(data: &T) -> Self {
        let mut attributes = Self::unsettled(T::SCHEMA, data::bases(data));
        if !T::SCHEMA.plain {
            attributes.settle_all();
        }
        attributes
    }

    /// Values equal to their bases, and each pool waiting to start at its base.
    #[inline(always)]
    pub(super) fn unsettled(schema: &'static Schema<K>, bases: Values<K>) -> Self {
        let pools = if schema.pool_count == 0 { Box::default() } else { starting_pools(schema, &bases) };
        // No value is ever -0, which a tooltip would print with its sign.
        let (mut current, zero) = (bases, K::Value::default());
        current.as_mut().iter_mut().for_each(|value| *value = if *value == zero { zero } else { *value });
        Self {
            current,
            bases,
            schema,
            stack: Stack::default(),
            pools,
            next_id: 0,
            changed: Bits::empty(),
            #[cfg(feature = "world")]
            ranks: None,
        }
    }

    /// As [`unsettled`](Self::unsettled), with each field's default. A pool that has none is full.
    pub(crate) fn defaults(schema: &'static Schema<K>) -> Self {
        let mut bases = Values::<K>::zeroed();
        for field in schema.fields() {
            bases.as_mut()[field.index()] = Number::from_f64(default_base(field));
        }
        Self::unsettled(schema, bases)
    }

    /// Computes every value of a character that is being made.
    pub(super) fn settle_all(&mut self) {
        for rank in 0..self.schema.fields().len() {
            self.recompute(self.schema.by_rank(rank));
        }
        self.changed = Bits::empty();
    }

    /// Recomputes the stale fields and whatever follows from them, and leaves none stale.
    #[inline]
    pub(super) fn settle(&mut self, stale: &mut Stale<K>) {
        while let Some(rank) = stale.0.pop() {
            let field = self.schema.by_rank(rank);
            if self.recompute(field) {
                stale.mark_dependants(field);
            }
        }
    }

    /// Recomputes one field and whatever follows from it.
    #[inline]
    pub(super) fn settle_from(&mut self, field: &FieldInfo<K>) {
        if self.recompute(field) && !field.declared.dependants.is_empty() {
            self.settle_dependants(field);
        }
    }

    /// Publishes a pool's new amount, when its limits cannot have moved.
    #[inline]
    pub(super) fn settle_from_pool(&mut self, field: &FieldInfo<K>) {
        if self.publish_pool(field) && !field.declared.dependants.is_empty() {
            self.settle_dependants(field);
        }
    }

    #[inline(never)]
    fn settle_dependants(&mut self, field: &FieldInfo<K>) {
        let mut stale = Stale::none();
        stale.mark_dependants(field);
        self.settle(&mut stale);
    }

    /// Returns whether the value changed.
    #[inline]
    pub(super) fn recompute(&mut self, field: &FieldInfo<K>) -> bool {
        if field.plain && !self.is_ranked(field.index()) {
            let base = self.bases.as_ref()[field.index()].to_f64();
            if let Some(value) = rule::evaluate_usual::<K::Value>(base, self.stack.terms(field.index())) {
                return self.publish(field, clamp(value, field.range()));
            }
        }
        self.recompute_in_full(field)
    }

    #[inline(never)]
    fn recompute_in_full(&mut self, field: &FieldInfo<K>) -> bool {
        if self.is_pinned(field.attribute()) {
            false
        } else if let Some(policy) = field.pool() {
            let limits = field.limits(self.current.as_ref());
            self.pool_mut(field).settle(policy, limits);
            self.publish_pool(field)
        } else {
            let value = self.stages(field, |_| {}).value();
            self.publish(field, value)
        }
    }

    /// Evaluates a field that is no pool, showing each layer to `observe`.
    #[inline(always)]
    pub(super) fn stages(&self, field: &FieldInfo<K>, observe: impl FnMut(LayerTrace)) -> Stages {
        let start = field.start(self.bases.as_ref()[field.index()], self.current.as_ref());
        let running = match () {
            #[cfg(feature = "world")]
            () if self.is_ranked(field.index()) => self.evaluate_ranked(field.index(), start, observe),
            () => rule::evaluate(start, self.stack.terms(field.index()), observe),
        };
        let unrounded = running.snapped::<K::Value>();
        let rounded = field.round(unrounded, running.scale);
        let limits = if field.has_moving_bound() || field.rounding().is_some() {
            field.limits(self.current.as_ref())
        } else {
            field.range()
        };
        Stages { unrounded, rounded, limits }
    }

    #[inline]
    pub(super) fn pool_stages(&self, field: &FieldInfo<K>) -> Stages {
        let level = self.pool(field).level;
        let rounded = field.round(level.amount, level.amount);
        Stages { unrounded: level.amount, rounded, limits: (level.min, level.max) }
    }

    #[inline]
    fn publish_pool(&mut self, field: &FieldInfo<K>) -> bool {
        let stages = self.pool_stages(field);
        if !self.is_pinned(field.attribute()) {
            self.bases.as_mut()[field.index()] = Number::from_f64(stages.unrounded);
        }
        self.publish(field, stages.value())
    }

    #[inline(always)]
    fn publish(&mut self, field: &FieldInfo<K>, value: f64) -> bool {
        // Adding 0 turns -0 into 0.
        let value = K::Value::from_f64(value + 0.0);
        let has_changed = core::mem::replace(&mut self.current.as_mut()[field.index()], value) != value;
        self.changed.insert_if(field.index(), has_changed);
        has_changed
    }
}

/// A pool that has no default is full.
pub(super) fn default_base<K: AttributeType>(field: &FieldInfo<K>) -> f64 {
    if field.pool().is_some() && field.default().is_none() { field.range().1 } else { field.fallback() }
}

fn starting_pools<K: AttributeType>(schema: &Schema<K>, bases: &Values<K>) -> Box<[PoolState]> {
    let mut pools = vec![PoolState::default(); schema.pool_count].into_boxed_slice();
    for (pool, field) in pools.iter_mut().zip(schema.fields().iter().filter(|field| field.pool().is_some())) {
        pool.pending = Some(Pending::Start(bases.as_ref()[field.index()].to_f64()));
    }
    pools
}
