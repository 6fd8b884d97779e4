//! Hits and revival.

use alloc::{borrow::Cow, vec::Vec};

use smallvec::SmallVec;

use super::world::World;
use crate::{
    AttributeError, AttributeType, EffectContext,
    content::{HitKind, Magnitude, TagName},
    schema::Float,
    world::{
        base::{ActorId, Cause, HitReport, TagIndex, WorldError},
        combat::damage::{Amount, HitRequest},
        defs::{NameRef, TagSet},
        script::actions::ActionScope,
    },
};

/// Damage or healing for [`World::hit`](World::hit) to deal.
#[derive(Clone, Debug)]
#[must_use = "a hit does nothing until a world deals it"]
pub struct Hit<'a, K: AttributeType, C = ()> {
    pub(crate) kind: HitKind,
    pub(crate) amount: K::Value,
    pub(crate) tags: SmallVec<[NameRef<'a>; 2]>,
    pub(crate) pool: Option<K>,
    pub(crate) parts: &'a [(&'a str, K::Value)],
    pub(crate) overflow: Option<&'a str>,
    pub(crate) cause: Cause<K, C>,
}

impl<'a, K: AttributeType, C: EffectContext> Hit<'a, K, C> {
    /// Damage to the vital pool, from nobody.
    #[inline]
    pub fn damage(amount: K::Value) -> Self {
        let (tags, cause) = (SmallVec::new(), Cause::default());
        Self { kind: HitKind::Damage, amount, tags, pool: None, parts: &[], overflow: None, cause }
    }

    /// Damage of several types in one hit, as an action's `parts` are: each a tag and its amount.
    #[inline]
    pub fn parts(parts: &'a [(&'a str, K::Value)]) -> Self {
        Self { parts, ..Self::damage(K::Value::default()) }
    }

    /// Healing of the vital pool, from nobody.
    #[inline]
    pub fn heal(amount: K::Value) -> Self {
        Self { kind: HitKind::Heal, ..Self::damage(amount) }
    }

    /// Says who and what is behind it.
    #[inline]
    pub fn by(mut self, cause: impl Into<Cause<K, C>>) -> Self {
        self.cause = cause.into();
        self
    }

    /// Adds a tag, such as `Damage.Fire`.
    #[inline]
    pub fn tag(mut self, tag: &'a str) -> Self {
        self.tags.push(NameRef::Text(tag));
        self
    }

    /// As [`tag`](Self::tag), with no look-up. Get the handle from [`Rules::tag`](crate::world::Rules::tag).
    #[inline]
    pub fn tag_handle(mut self, tag: &'a TagName) -> Self {
        self.tags.push(NameRef::Resolved(tag));
        self
    }

    /// Aims it at another pool.
    #[inline]
    pub fn pool(self, pool: K) -> Self {
        Self { pool: Some(pool), ..self }
    }

    /// Applies `effect` if the pool cannot take it all. The effect reads the rest as `hit.overkill`.
    #[inline]
    pub fn overflow(self, effect: &'a str) -> Self {
        Self { overflow: Some(effect), ..self }
    }
}

#[inline]
fn checked(amount: impl Float) -> Result<f64, WorldError> {
    match amount.to_f64() {
        amount if !amount.is_finite() => Err(WorldError::NotFinite("amount")),
        ..0.0 => Err(WorldError::Negative("amount")),
        amount => Ok(amount),
    }
}

impl<K: AttributeType, C: EffectContext> World<K, C> {
    /// Deals damage or healing through the whole pipeline. Its reactions have run by the time that
    /// it returns.
    ///
    /// # Errors
    /// If an id is stale, a name is unknown, the amount is negative or not finite, or the target
    /// lacks the pool.
    pub fn hit(&mut self, target: ActorId, mut hit: Hit<'_, K, C>) -> Result<HitReport<K>, WorldError> {
        let amount = checked(hit.amount)?;
        let mut engine = self.engine();
        let (rules, kind) = (engine.rules, hit.kind);
        let Some(pool) = hit.pool.or(rules.hit_pool) else { return Err(WorldError::NoVitalPool) };
        if engine.view().actor(target)?.attributes.schema().require(pool)?.pool().is_none() {
            return Err(AttributeError::NotAPool { attribute: pool.name() }.into());
        }
        let mut tags = Cow::Borrowed(TagSet::EMPTY);
        for &tag in &hit.tags {
            TagSet::merge(&mut tags, rules.tag_set(TagIndex(rules.tags.resolve(tag)?)));
        }
        let overflow = hit.overflow.map(|name| rules.effect_named(name)).transpose()?;
        let mut parts = Vec::new();
        for &(tag, amount) in hit.parts {
            parts.push((rules.tag_named(tag)?, Magnitude::Number(checked(amount)?)));
        }
        let amount = if parts.is_empty() { Amount::Given(amount) } else { Amount::Parts(&parts) };
        let mut request = HitRequest { kind, amount, tags, pool, overflow, then: &[], returns_report: true };
        let result = engine.with_cause(&mut hit.cause, overflow, |engine, cause| {
            engine.apply_hit(target, &mut request, &ActionScope::new(cause, Some(target)))
        })?;
        let report = result.map(|result| request.report(rules, &result));
        self.settle();
        report.ok_or(WorldError::StaleActor(target))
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
        self.operate(|engine| {
            engine.revive(actor, share, &ActionScope::new(&engine.rules.blank, Some(actor)))
        });
        Ok(())
    }
}
