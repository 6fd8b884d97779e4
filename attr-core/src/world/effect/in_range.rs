//! Who is in range of each aura.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use smallvec::SmallVec;

use crate::world::base::{AbilityId, ActorId, EffectId};

/// What an aura has done for an actor that is in its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Nothing: the aura is off, or does not affect that side.
    Skipped,
    /// The effect could not be applied, and is tried again whenever the actor, or the aura's source, changes.
    Blocked,
    /// The effect was applied. If it has been used up since, it does not come back.
    Given,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct InRange {
    by_aura: BTreeMap<EffectId, BTreeMap<ActorId, Reach>>,
    by_actor: BTreeSet<(ActorId, EffectId)>,
    /// How many are [`Reach::Blocked`].
    blocked: usize,
}

impl InRange {
    #[inline]
    pub(crate) fn any_blocked(&self) -> bool {
        self.blocked > 0
    }

    pub(crate) fn auras(&self) -> impl Iterator<Item = EffectId> {
        self.by_aura.keys().copied()
    }

    /// In the order of their ids.
    pub(crate) fn of(&self, aura: EffectId) -> impl Iterator<Item = (ActorId, Reach)> {
        self.by_aura.get(&aura).into_iter().flatten().map(|(&actor, &reach)| (actor, reach))
    }

    pub(crate) fn actors(&self, aura: EffectId) -> Vec<ActorId> {
        self.of(aura).map(|(actor, _)| actor).collect()
    }

    /// The auras that the actor is in range of, which include its own.
    pub(crate) fn around(&self, actor: ActorId) -> SmallVec<[EffectId; 4]> {
        let lowest = EffectId { actor: AbilityId::LOWEST.actor, serial: AbilityId::LOWEST.serial };
        let pairs = self.by_actor.range((actor, lowest)..);
        pairs.take_while(|(known, _)| *known == actor).map(|&(_, aura)| aura).collect()
    }

    pub(crate) fn get(&self, aura: EffectId, actor: ActorId) -> Option<Reach> {
        self.by_aura.get(&aura)?.get(&actor).copied()
    }

    /// Returns what it was.
    pub(crate) fn set(&mut self, aura: EffectId, actor: ActorId, reach: Reach) -> Option<Reach> {
        let old = self.by_aura.entry(aura).or_default().insert(actor, reach);
        self.by_actor.insert((actor, aura));
        self.blocked =
            self.blocked + usize::from(reach == Reach::Blocked) - usize::from(old == Some(Reach::Blocked));
        old
    }

    pub(crate) fn remove(&mut self, aura: EffectId, actor: ActorId) -> Option<Reach> {
        let actors = self.by_aura.get_mut(&aura)?;
        let old = actors.remove(&actor)?;
        if actors.is_empty() {
            self.by_aura.remove(&aura);
        }
        self.by_actor.remove(&(actor, aura));
        self.blocked -= usize::from(old == Reach::Blocked);
        Some(old)
    }
}
