//! Conditions on actors and hits, and ways to pick out effects and abilities.

use super::{AbilityName, AttributeName, EffectName, Magnitude, Name, TagName};

record! {
    /// A condition on the tags of an actor or a hit. An empty one always holds.
    pub struct Requirement {
        /// It has every one of these tags.
        all: list<TagName>,
        /// It has at least one of these tags, if any are listed.
        any: list<TagName>,
        /// It has none of these tags.
        none: list<TagName>,
        /// This comparison is true, such as `target.Health < 0.3 * target.MaxHealth`.
        test: maybe<Magnitude> [Finite, Public],
    }

    /// A condition on a hit and its two sides. The keys after `target` are only for reactions.
    pub struct HitFilter {
        /// What the hit must be like.
        hit: one<Requirement>,
        /// What the actor that deals it must be like.
        source: one<Requirement>,
        /// What the actor that takes it must be like.
        target: one<Requirement>,
        /// What the actor that reacts must be like.
        holder: one<Requirement>,
        /// What the other side must be like.
        other: one<Requirement>,
        /// The ability that is cast, or that the hit or the effect came from.
        ability: maybe<AbilityFilter>,
        /// The effect that is gained, lost, given or blocked, or that deals the hit.
        effect: maybe<EffectFilter>,
        /// The tag that is gained or lost, or the signal, is one of these.
        tag: list<TagName>,
        /// What changes or runs out is one of these.
        attribute: list<AttributeName> [OrVariable],
        /// The pool that the hit drains or fills is one of these.
        pool: list<AttributeName> [Pool],
        /// This comparison is true, such as `hit.dealt > 0.1 * holder.MaxHealth`.
        test: maybe<Magnitude> [Finite, Public],
    }

    /// Picks out effects.
    pub struct EffectFilter {
        /// Those that have any of these tags.
        tags: list<TagName>,
        /// Those with these names.
        names: list<EffectName> [Reference],
        /// Only those that have every one of these tags.
        all: list<TagName>,
        /// Only those that have none of these tags.
        none: list<TagName>,
    }

    /// Picks out abilities. An empty one picks them all.
    pub struct AbilityFilter {
        /// Those that have any of these tags.
        tags: list<TagName>,
        /// Those with these names.
        names: list<AbilityName> [Reference],
    }
}

/// Requires one tag.
impl From<&str> for Requirement {
    fn from(tag: &str) -> Self {
        Self::default().all([tag])
    }
}

impl EffectFilter {
    pub(crate) fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.names.is_empty() && self.all.is_empty() && self.none.is_empty()
    }

    pub(crate) fn picks(&self, name: &Name, tags: &[TagName]) -> bool {
        let has = |tag: &TagName| tag.is_among(tags);
        let is_listed = self.names.iter().any(|known| known.index() == name.index())
            || self.tags.iter().any(has)
            || (self.tags.is_empty() && self.names.is_empty() && !self.is_empty());
        is_listed && self.all.iter().all(has) && !self.none.iter().any(has)
    }
}
