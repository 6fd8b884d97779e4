//! What became of a hit.

use alloc::sync::Arc;
use core::{fmt, ops::Deref};

use crate::{
    AttributeType,
    content::{HitKind, TagName},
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
}

/// A hit's tags. More than two share a list, which keeps every event small.
#[derive(Clone)]
pub(crate) enum HitTags {
    None,
    One([TagName; 1]),
    Two([TagName; 2]),
    Many(Arc<[TagName]>),
}

impl Deref for HitTags {
    type Target = [TagName];

    #[inline]
    fn deref(&self) -> &[TagName] {
        match self {
            Self::None => &[],
            Self::One(tags) => tags,
            Self::Two(tags) => tags,
            Self::Many(tags) => tags,
        }
    }
}

impl From<&[TagName]> for HitTags {
    fn from(tags: &[TagName]) -> Self {
        match tags {
            [] => Self::None,
            [only] => Self::One([only.clone()]),
            [first, second] => Self::Two([first.clone(), second.clone()]),
            many => Self::Many(many.into()),
        }
    }
}

impl PartialEq for HitTags {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for HitTags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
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
