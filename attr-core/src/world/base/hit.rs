//! What became of a hit.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

use crate::{
    AttributeType,
    content::{AbilityName, EffectName, HitKind, TagName},
};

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
    /// The target avoided it, by `combat.avoid`.
    Avoided,
}

/// A hit's tags, dealer and parts. All but the plainest are shared, which keeps every event small.
#[derive(Clone)]
pub(crate) enum HitDetails<K: AttributeType> {
    None,
    OneTag([TagName; 1]),
    TwoTags([TagName; 2]),
    Shared(Arc<SharedDetails<K>>),
}

pub(crate) struct SharedDetails<K: AttributeType> {
    pub tags: Vec<TagName>,
    pub ability: Option<AbilityName>,
    pub effect: Option<EffectName>,
    pub parts: Vec<HitPart<K>>,
}

impl<K: AttributeType> HitDetails<K> {
    #[inline]
    fn tags(&self) -> &[TagName] {
        match self {
            Self::None => &[],
            Self::OneTag(tags) => tags,
            Self::TwoTags(tags) => tags,
            Self::Shared(details) => &details.tags,
        }
    }

    fn beyond_tags(&self) -> (Option<&AbilityName>, Option<&EffectName>, &[HitPart<K>]) {
        match self {
            Self::Shared(details) => (details.ability.as_ref(), details.effect.as_ref(), &details.parts),
            _ => (None, None, &[]),
        }
    }
}

impl<K: AttributeType> PartialEq for HitDetails<K> {
    fn eq(&self, other: &Self) -> bool {
        self.tags() == other.tags() && self.beyond_tags() == other.beyond_tags()
    }
}

impl<K: AttributeType> fmt::Debug for HitDetails<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((ability, effect, parts), mut details) = (self.beyond_tags(), f.debug_struct("Details"));
        details.field("tags", &self.tags()).field("ability", &ability).field("effect", &effect);
        details.field("parts", &parts).finish()
    }
}

/// The damage of one type in a hit that has `parts`, or that was converted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitPart<K: AttributeType> {
    /// Its type, such as `Damage.Fire`.
    pub tag: TagName,
    /// The amount that entered the pipeline, after conversion.
    pub requested: K::Value,
    /// The amount that reached the shields.
    pub amount: K::Value,
}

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
    pub(crate) details: HitDetails<K>,
}

impl<K: AttributeType> HitReport<K> {
    /// Its tags, with those that the calculation added.
    #[must_use]
    pub fn tags(&self) -> &[TagName] {
        self.details.tags()
    }

    /// Whether it has `tag`, or one beneath it. A report has no content to check the name against.
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().iter().any(|known| known.matches(tag))
    }

    /// The ability whose action dealt it. For an effect's hit, it is the ability that applied the
    /// effect, as long as its caster has it.
    #[must_use]
    pub fn ability(&self) -> Option<&AbilityName> {
        self.details.beyond_tags().0
    }

    /// The effect whose tick, reaction, boost or other action dealt it.
    #[must_use]
    pub fn effect(&self) -> Option<&EffectName> {
        self.details.beyond_tags().1
    }

    /// One for each type of damage, if it has `parts` or was converted. Otherwise it is empty.
    #[must_use]
    pub fn parts(&self) -> &[HitPart<K>] {
        self.details.beyond_tags().2
    }
}
