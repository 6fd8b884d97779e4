//! Hits and revival.

use crate::{
    AttributeError, AttributeType, EffectContext,
    schema::{Float, Number},
    world::{
        ActorId, Hit, HitReport, World, WorldError,
        calculation::add_tags,
        engine::{Amount, Blow, Scope},
        hit::HitTags,
    },
};

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Deals damage or healing through the whole pipeline. Its reactions have run by the time that
    /// it returns.
    ///
    /// # Errors
    /// If an id is stale, a name is unknown, the amount is negative or not finite, or the target
    /// lacks the pool.
    #[inline]
    pub fn hit(&mut self, target: ActorId, mut hit: Hit<'_, K, C>) -> Result<HitReport<K>, WorldError> {
        if !hit.amount.is_finite() {
            return Err(WorldError::NotFinite("amount"));
        } else if hit.amount < K::Value::default() {
            return Err(WorldError::Negative("amount"));
        }
        let book = &*self.rules.0;
        let Some(pool) = hit.pool.or(book.vital) else { return Err(WorldError::NoVitalPool) };
        if self.view().actor(target)?.attributes.schema().require(pool)?.pool().is_none() {
            return Err(AttributeError::NotAPool { attribute: pool.name() }.into());
        }
        let mut tags = HitTags::new();
        for tag in &hit.tags {
            add_tags(&mut tags, [book.tag_named(tag)?]);
        }
        let overflow = hit.overflow.map(|name| book.effect_named(name)).transpose()?;
        let blow = Blow { kind: hit.kind, amount: Amount::Given(hit.amount.to_f64()), tags, pool, overflow };
        self.operate(|engine| {
            let cause = engine.admit(&mut hit.cause, overflow)?;
            engine
                .strike(target, blow, &Scope::new(&cause, Some(target)))
                .ok_or(WorldError::StaleActor(target))
        })
    }

    /// Brings the dead back with `share` of the vital pool: 1 fills it.
    ///
    /// # Errors
    /// If the id is stale, the actor is alive, or `share` is not a finite number above 0.
    pub fn revive(&mut self, actor: ActorId, share: f64) -> Result<(), WorldError> {
        if !self.view().actor(actor)?.is_dead() {
            return Err(WorldError::NotDead);
        } else if !share.is_finite() {
            return Err(WorldError::NotFinite("share"));
        } else if share <= 0.0 {
            return Err(WorldError::NotPositive("share"));
        }
        self.operate(|engine| engine.revive(actor, share, &engine.book.blank));
        Ok(())
    }
}
