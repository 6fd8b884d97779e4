//! The accounts of pools. A step notes why it wrote to a pool, and publishing the actor's values turns
//! the notes into events. Whatever no note explains gets an event too, so none is missed.

use alloc::sync::Arc;

use crate::{
    AttributeType, EffectContext,
    schema::{Number, decimal},
    world::{
        base::{ActorId, EventKind, PoolChange, PoolReason, SharedCause, Topic},
        engine::Engine,
        script::actions::ActionScope,
    },
};

/// A write to a pool that has yet to be published.
pub(crate) struct PoolWrite<K: AttributeType, C> {
    actor: ActorId,
    /// What the pool read before it.
    from: K::Value,
    /// Its `amount` is not yet known.
    change: PoolChange<K>,
    cause: Option<SharedCause<K, C>>,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline]
    pub(crate) fn records_pool_changes(&self) -> bool {
        self.log.topics.has(Topic::PoolChanges)
    }

    /// Notes that the pool is about to be set to `wanted`, before its limits apply.
    #[inline]
    pub(crate) fn note_pool_write(
        &mut self,
        actor: ActorId,
        (pool, wanted): (K, f64),
        reason: PoolReason,
        scope: &ActionScope<'_, K, C>,
    ) {
        if self.records_pool_changes() && !self.log.ignored_pools.contains(&pool) {
            self.push_pool_write(actor, (pool, wanted), reason, scope);
        }
    }

    #[inline(never)]
    fn push_pool_write(
        &mut self,
        actor: ActorId,
        (pool, wanted): (K, f64),
        reason: PoolReason,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let attributes = &self.state.actors.get(actor)?.attributes;
        let (from, (min, max)) = (attributes.get(pool), attributes.pool_limits(pool));
        let wasted = decimal::sum(wanted, -wanted.min(max).max(min));
        let dealer = self.dealer(scope);
        let dealer = (dealer.ability.is_some() || dealer.effect.is_some())
            .then(|| Arc::new((dealer.ability.cloned(), dealer.effect.cloned())));
        let change = PoolChange { pool, reason, amount: 0.0, wasted, dealer };
        // Every world of these rules shares the blank cause, so threads would contend for its count.
        let cause = (!Arc::ptr_eq(scope.cause, &self.rules.blank)).then(|| Arc::clone(scope.cause));
        self.scratch.pool_writes.push(PoolWrite { actor, from, change, cause });
        Some(())
    }

    /// Accounts for the way from each pool's published value to its present one.
    #[inline(never)]
    pub(super) fn emit_pool_changes(&mut self, id: ActorId) -> Option<()> {
        let published = *self.state.actors.published(id)?;
        let fields = self.state.actors.get(id)?.attributes.schema().fields();
        for pool in fields.iter().filter(|field| field.pool().is_some()).map(|field| field.attribute()) {
            if self.log.ignored_pools.contains(&pool) {
                continue;
            }
            let (mut from, now) =
                (published.as_ref()[pool.index()], self.state.actors.get(id)?.attributes.get(pool));
            if from == now && self.scratch.pool_writes.is_empty() {
                continue;
            }
            let mut change =
                PoolChange { pool, reason: PoolReason::Other, amount: 0.0, wasted: 0.0, dealer: None };
            let mut cause = None;
            let is_noted = |write: &PoolWrite<K, C>| (write.actor, write.change.pool) == (id, pool);
            while let Some(place) = self.scratch.pool_writes.iter().position(is_noted) {
                let next = self.scratch.pool_writes.remove(place);
                self.emit_pool_change(id, change, [from, next.from], cause.as_ref());
                (from, change, cause) = (next.from, next.change, next.cause);
            }
            self.emit_pool_change(id, change, [from, now], cause.as_ref());
        }
        Some(())
    }

    fn emit_pool_change(
        &mut self,
        id: ActorId,
        change: PoolChange<K>,
        [from, to]: [K::Value; 2],
        cause: Option<&SharedCause<K, C>>,
    ) {
        if from != to || change.wasted != 0.0 {
            let amount = decimal::sum(to.to_f64(), -from.to_f64());
            self.announce(id, cause, EventKind::PoolChanged(PoolChange { amount, ..change }));
        }
    }
}
