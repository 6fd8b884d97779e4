//! What the world needs of a character beyond the public API.

use smallvec::SmallVec;

use super::{
    handle::Source,
    modifier::Modifier,
    pool_state::{Level, PoolState},
    rule::{self, Term},
    set::AttributeSet,
    settle::{Stale, clamp, default_base},
    state::Attributes,
};
use crate::schema::{AttributeType, Number, Schema, Values};

/// Attributes, each with a new value.
type ChangedValues<K> = SmallVec<[(K, <K as AttributeType>::Value); 4]>;

/// Where one pool stood.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PoolMark(PoolState);

impl PoolMark {
    /// `None` if the pool was yet to start.
    pub(crate) fn amount(&self) -> Option<f64> {
        self.0.pending.is_none().then_some(self.0.level.amount)
    }
}

/// Gives each field that is not known, by attribute index, the value that its default would have
/// beside the others.
pub(crate) fn fill_in<K: AttributeType>(schema: &Schema<K>, values: &mut Values<K>, is_known: &[bool]) {
    let fields = (0..schema.fields().len()).map(|rank| schema.by_rank(rank));
    for field in fields.filter(|field| !is_known[field.index()]) {
        let start = field.start(Number::from_f64(default_base(field)), values.as_ref());
        let (low, high) = field.limits(values.as_ref());
        values.as_mut()[field.index()] = Number::from_f64(field.round(start, start).clamp(low, high));
    }
}

impl<K: AttributeType> Attributes<K> {
    #[inline]
    pub(crate) fn pool_marks(&self) -> impl Iterator<Item = PoolMark> {
        self.pools.iter().copied().map(PoolMark)
    }

    /// Runs `write`, and also returns the attributes that it changed. [`changed`](Self::changed), which
    /// is the game's, gains them as usual.
    #[inline]
    pub(crate) fn tracking<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> (R, AttributeSet<K>) {
        let mut all = self.take_changed();
        let (outcome, changed) = (write(self), self.changed());
        all.add(changed);
        self.changed = all.0;
        (outcome, changed)
    }

    #[inline]
    pub(crate) fn modifiers_from(&self, source: Source) -> impl Iterator<Item = Modifier<K>> {
        self.stack.all().iter().filter(move |entry| entry.is_from(source)).map(|entry| entry.modifier())
    }

    /// Each value that `extra` modifiers would change, with its result. `scratch` is a copy to work in.
    pub(crate) fn values_with(
        &self,
        extra: &[Modifier<K>],
        scratch: &mut Option<Self>,
    ) -> Option<ChangedValues<K>> {
        let mut values = ChangedValues::<K>::new();
        for attribute in extra.iter().map(Modifier::attribute) {
            if values.iter().all(|&(known, _)| known != attribute) {
                let Some(value) = self.lone_value_with(attribute, extra) else {
                    let trial = scratch.get_or_insert_with(|| self.clone());
                    trial.clone_from(self);
                    trial.add_modifiers(extra.iter().copied()).ok()?;
                    return Some(
                        trial.iter().filter(|&(attribute, value)| value != self.get(attribute)).collect(),
                    );
                };
                values.push((attribute, value));
            }
        }
        Some(values)
    }

    /// The value with `extra`, if nothing depends on it and it takes the value rule's usual case.
    #[inline]
    fn lone_value_with(&self, attribute: K, extra: &[Modifier<K>]) -> Option<K::Value> {
        let field = self.schema.field(attribute).filter(|field| {
            field.plain && field.declared.dependants.is_empty() && !self.is_ranked(field.index())
        })?;
        let own = extra.iter().filter(|modifier| modifier.attribute == attribute);
        own.clone().all(|modifier| modifier.group.is_none()).then_some(())?;
        let own = own.map(|&Modifier { operator, amount, layer, group, .. }| Term {
            operator,
            amount: amount.to_f64(),
            layer,
            group,
        });
        let base = self.bases.as_ref()[field.index()].to_f64();
        let value = rule::evaluate_usual::<K::Value>(base, self.stack.terms(field.index()).chain(own))?;
        Some(Number::from_f64(clamp(value, field.range()) + 0.0))
    }

    /// Moves the pools to their present limits from where they stood at `marks`, as if the limits
    /// had gone there in one step.
    pub(crate) fn settle_pools_from(&mut self, marks: &[PoolMark]) {
        self.pools.iter_mut().zip(marks).for_each(|(pool, mark)| *pool = mark.0);
        let mut stale = Stale::none();
        self.schema
            .fields()
            .iter()
            .filter(|field| field.pool().is_some())
            .for_each(|field| stale.mark(field));
        self.settle(&mut stale);
    }

    /// A number that changes if the struct, or the modifiers that a world's effects hold, do.
    #[inline]
    pub(crate) fn digest_of_effects(&self) -> u64 {
        let held = self.modifiers().filter_map(|(_, modifier)| {
            Some([modifier.source()?.as_effect()?, modifier.amount().to_f64().to_bits()])
        });
        let schema = core::ptr::from_ref(self.schema).addr() as u64;
        held.flatten()
            .fold(schema, |digest, part| (digest.rotate_left(5) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    /// Reads something from each stretch of its own memory, to bring that into the cache.
    #[inline]
    pub(crate) fn probe_fields(&self) -> u64 {
        let is_zero = |values: &Values<K>| u64::from(values.as_ref().first() == Some(&K::Value::default()));
        is_zero(&self.current)
            + is_zero(&self.bases)
            + u64::from(self.next_id)
            + self.stack.all().len() as u64
    }

    /// The same for its first few modifiers.
    #[inline]
    pub(crate) fn probe_modifiers(&self) -> u64 {
        let probe = |term: Term| term.amount.to_bits() ^ term.layer as u64;
        self.stack.all().iter().take(8).fold(0, |sum, entry| sum ^ probe(entry.term()))
    }

    /// Whether `pool` is one, and reads as its minimum whatever fraction it hides.
    #[inline]
    pub(crate) fn is_empty_pool(&self, pool: K) -> bool {
        let field = self.schema.field(pool).filter(|field| field.pool().is_some());
        field.is_some_and(|field| self.get(pool) <= Number::from_f64(self.pool(field).level.min))
    }

    /// Every current value, by attribute index.
    #[inline]
    pub(crate) fn values(&self) -> &Values<K> {
        &self.current
    }

    /// A pool's unrounded amount. Any other attribute counts as a pool stuck at its value.
    #[inline]
    pub(crate) fn pool_amount(&self, pool: K) -> f64 {
        self.level(pool).amount
    }

    /// A pool's amount, rounded if its field rounds.
    #[inline]
    pub(crate) fn pool_reading(&self, pool: K) -> f64 {
        match self.schema.field(pool) {
            Some(field) if field.pool().is_some() => self.pool_stages(field).value(),
            _ => self.get(pool).to_f64(),
        }
    }

    #[inline]
    pub(crate) fn pool_limits(&self, pool: K) -> (f64, f64) {
        let level = self.level(pool);
        (level.min, level.max)
    }

    /// Sets a pool's unrounded amount, clamped, and returns it. Reaching the maximum this way is
    /// not a refill. NaN, or an attribute that is no pool, changes nothing.
    #[inline]
    pub(crate) fn put_pool(&mut self, pool: K, amount: f64) -> f64 {
        if let Some(field) = self.schema.field(pool)
            && let Some(policy) = field.pool()
            && !amount.is_nan()
        {
            self.pool_mut(field).put(policy, amount);
            self.settle_from_pool(field);
        }
        self.pool_amount(pool)
    }

    #[inline]
    fn level(&self, pool: K) -> Level {
        match self.schema.field(pool) {
            Some(field) if field.pool().is_some() => self.pool(field).level,
            _ => {
                let value = self.get(pool).to_f64();
                Level { amount: value, min: value, max: value }
            }
        }
    }
}
