//! A hit as it is asked for, and as it is reported.

use smallvec::SmallVec;

use super::cause::Cause;
use crate::{
    AttributeType, EffectContext,
    content::{HitKind, TagName},
};

/// Damage or healing for [`World::hit`](super::World::hit) to deal.
#[derive(Clone, Debug)]
#[must_use = "a hit does nothing until a world deals it"]
pub struct Hit<'a, K: AttributeType, C = ()> {
    pub(crate) kind: HitKind,
    pub(crate) amount: K::Value,
    pub(crate) tags: SmallVec<[&'a str; 4]>,
    pub(crate) pool: Option<K>,
    pub(crate) overflow: Option<&'a str>,
    pub(crate) cause: Cause<K, C>,
}

impl<'a, K: AttributeType, C: EffectContext> Hit<'a, K, C> {
    /// Damage to the vital pool, from nobody.
    #[inline]
    pub fn damage(amount: K::Value) -> Self {
        let (tags, cause) = (SmallVec::new(), Cause::default());
        Self { kind: HitKind::Damage, amount, tags, pool: None, overflow: None, cause }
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
        self.tags.push(tag);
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

/// How a hit ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HitOutcome {
    /// It reached the shields or the pool.
    Landed,
    /// It landed, and the target died of it.
    Killed,
    /// An effect on the target makes it immune to one of the hit's tags.
    Immune,
    /// The target is invincible.
    Invincible,
    /// The target was already dead. No event is recorded.
    Dead,
}

pub(crate) type HitTags = SmallVec<[TagName; 3]>;

/// What became of a hit: `requested - mitigated = absorbed + dealt + overkill`.
#[derive(Clone, Debug, PartialEq)]
pub struct HitReport<K: AttributeType> {
    /// Damage or healing.
    pub kind: HitKind,
    /// The pool that it was aimed at.
    pub pool: K,
    /// How it ended.
    pub outcome: HitOutcome,
    /// The amount that entered the pipeline.
    pub requested: K::Value,
    /// What the pipeline took off. It is negative if the hit grew.
    pub mitigated: K::Value,
    /// What shields took.
    pub absorbed: K::Value,
    /// What the pool lost or gained.
    pub dealt: K::Value,
    /// What the pool had no room for: overkill, or overhealing.
    pub overkill: K::Value,
    pub(crate) tags: HitTags,
}

impl<K: AttributeType> HitReport<K> {
    /// Its tags, with those that the calculation added.
    #[must_use]
    pub fn tags(&self) -> &[TagName] {
        &self.tags
    }

    /// Whether it has `tag`, or one beneath it. A report has no content to check the name against.
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|known| known.matches(tag))
    }
}
