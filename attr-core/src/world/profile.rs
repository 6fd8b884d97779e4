//! What an effect's definition implies, worked out once so that a hot path can skip it.

use core::ops::BitOr;

use crate::content::{Effect, Magnitude};

/// The ways in which an effect must be consulted. An actor has those of all its effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits(u16);

impl Traits {
    /// It is suspended or removed by a condition.
    pub(crate) const WATCHES: Self = Self(1);
    /// It has modifiers that count only during some hits.
    pub(crate) const CONDITIONAL: Self = Self(1 << 1);
    pub(crate) const BLOCKS: Self = Self(1 << 2);
    pub(crate) const IMMUNE: Self = Self(1 << 3);
    pub(crate) const SHIELDS: Self = Self(1 << 4);
    pub(crate) const REACTS: Self = Self(1 << 5);
    pub(crate) const BOOSTS: Self = Self(1 << 6);
    pub(crate) const SCRIPTED: Self = Self(1 << 7);
    pub(crate) const TIMED_MODIFIER: Self = Self(1 << 8);
    /// A condition of its modifiers is a formula, which may come to hold as a hit is worked out.
    pub(crate) const TESTS_HITS: Self = Self(1 << 9);

    /// Whether it has any of `other`.
    #[inline]
    pub(crate) const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Traits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Profile {
    pub traits: Traits,
    /// Its held amounts read `target.*`, which must then be captured.
    pub reads_target: bool,
    /// Its modifiers read `source.*`, which they may change if its holder is its source.
    pub can_feed_itself: bool,
    /// Its held amounts are random, so it needs a seed.
    pub is_random: bool,
}

impl Profile {
    pub(crate) fn of(effect: &Effect) -> Self {
        let filters = effect.modifiers.iter().filter_map(|modifier| modifier.when.as_ref());
        let mut conditions = filters.flat_map(|when| [&when.hit, &when.source, &when.target]);
        let traits = [
            (Traits::TESTS_HITS, conditions.any(|condition| condition.test.is_some())),
            (Traits::WATCHES, effect.active_while.is_some() || effect.removed_when.is_some()),
            (Traits::CONDITIONAL, effect.modifiers.iter().any(|modifier| modifier.when.is_some())),
            (Traits::BLOCKS, !effect.blocks.is_empty()),
            (Traits::IMMUNE, !effect.immune_to.is_empty()),
            (Traits::SHIELDS, effect.shield.is_some()),
            (Traits::REACTS, !effect.reactions.is_empty()),
            (Traits::BOOSTS, !effect.boosts.is_empty()),
            (Traits::SCRIPTED, effect.behaviour.is_some()),
        ];
        let present = traits.into_iter().filter_map(|(bit, is_present)| is_present.then_some(bit));
        Self {
            traits: present.fold(Traits::default(), BitOr::bitor),
            reads_target: held_amounts(effect).any(|amount| amount.reads().target),
            can_feed_itself: effect.modifiers.iter().any(|modifier| modifier.amount.reads().source),
            is_random: held_amounts(effect).any(|amount| amount.reads().random),
        }
    }
}

/// The amounts that are worked out again while it lives, and must give the same each time.
fn held_amounts(effect: &Effect) -> impl Iterator<Item = &Magnitude> {
    let boosts = effect.boosts.iter().flat_map(|boost| &boost.modifiers);
    (effect.modifiers.iter().map(|modifier| &modifier.amount))
        .chain(boosts.map(|modifier| &modifier.amount))
        .chain(effect.shield.iter().map(|shield| &shield.amount))
        .chain(effect.period.iter().map(|period| &period.amount))
}
