//! Abilities of which an actor has one instance, however many effects give it.
//!
//! Its `giver` is the effect with the highest level, or nobody while the game's own grant stands.

use core::cmp::Reverse;

use smallvec::SmallVec;

use super::state::GrantedAbility;
use crate::{
    AttributeType, EffectContext,
    world::{
        actor::state::Actor,
        base::{AbilityId, AbilityIndex, ActorId, Serial},
        engine::Engine,
    },
};

impl<K: AttributeType, C> Actor<K, C> {
    /// Its instances of `def`, except follow-ups, each of which belongs to one ability.
    fn instances(&self, def: AbilityIndex) -> impl Iterator<Item = &GrantedAbility<K, C>> {
        self.abilities.iter().filter(move |granted| granted.def == def && self.opener(granted).is_none())
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// The instance that one more grant joins, if the actor has one.
    pub(super) fn join_shared(
        &mut self,
        actor: ActorId,
        def: AbilityIndex,
        giver: Option<Serial>,
    ) -> Option<AbilityId> {
        let id = AbilityId { actor, serial: self.own(actor)?.instances(def).next()?.serial };
        match giver {
            Some(_) => _ = self.keep_shared(id),
            None => self.touch_ability(id)?.giver = None,
        }
        Some(id)
    }

    /// Hands an instance to the active effect that gives it at the highest level. The present giver
    /// wins a tie, and then the oldest. If none gives it, it is revoked.
    pub(crate) fn hand_over(&mut self, id: AbilityId) -> Option<()> {
        let (actor, granted) = self.view().granted(id).ok()?;
        let gives = |def| self.rules.effect(def).abilities.contains(&granted.def);
        let givers = actor.effects.iter().filter(|live| live.is_active && gives(live.def));
        let best =
            givers.map(|live| (live.cause.level, Some(live.serial) == granted.giver, Reverse(live.serial)));
        match best.max() {
            None => self.revoke(id),
            Some((_, true, _)) => Some(()),
            Some((level, _, Reverse(giver))) => {
                let granted = self.touch_ability(id)?;
                (granted.giver, granted.level) = (Some(giver), level);
                self.nested(id.actor, |engine| engine.refresh_passive(id));
                Some(())
            }
        }
    }

    /// As [`hand_over`](Self::hand_over), unless the game's own grant stands.
    pub(crate) fn keep_shared(&mut self, id: AbilityId) -> Option<()> {
        self.state.ability(id)?.giver?;
        self.hand_over(id)
    }

    /// Takes back one grant: the game's, or that of the effect that gives the instance.
    pub(crate) fn take_back(&mut self, id: AbilityId) -> Option<()> {
        if self.rules.ability(self.state.ability(id)?.def).shared {
            self.hand_over(id)
        } else {
            self.revoke(id)
        }
    }

    /// After a patch has made `def` shared: the oldest instance stays, as the game's if any was.
    pub(crate) fn merge_instances(&mut self, actor: ActorId, def: AbilityIndex) -> Option<()> {
        let instances = self.own(actor)?.instances(def);
        let instances: SmallVec<[_; 2]> =
            instances.map(|granted| (AbilityId { actor, serial: granted.serial }, granted.giver)).collect();
        let (&(kept, _), others) = instances.split_first()?;
        for &(other, giver) in others {
            self.revoke(other);
            if giver.is_none() {
                self.touch_ability(kept)?.giver = None;
            }
        }
        self.keep_shared(kept)
    }
}
