//! Granting and revoking abilities, and keeping up passive ones.

use super::Engine;
use crate::{
    AttributeType, EffectContext,
    world::{
        cause::{Cause, Shared},
        event::{AbilityMoment, CastEnd, EffectEnd},
        ids::{AbilityId, AbilityIndex, ActorId, EffectIndex, Serial},
        state::{Granted, Keeper, RechargeKey},
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    pub(crate) fn grant(
        &mut self,
        actor: ActorId,
        def: AbilityIndex,
        level: u32,
        giver: Option<Serial>,
    ) -> Option<AbilityId> {
        self.own(actor)?;
        let id = AbilityId { actor, serial: self.state.next_serial() };
        let holder = self.touch(actor)?;
        holder.abilities.push(Granted::new(id.serial, def, level, giver));
        if let Some(orphan) =
            holder.recharges.iter_mut().find(|recharge| recharge.key == RechargeKey::Orphan(def))
        {
            orphan.key = RechargeKey::Ability(id.serial);
        }
        self.emit_ability(id, def, None, AbilityMoment::Granted);
        self.apply_passives(id);
        Some(id)
    }

    /// `cause`, made that of a cast of the ability as things stand now.
    #[inline]
    pub(crate) fn signed(&mut self, id: AbilityId, mut cause: Cause<K, C>) -> Option<Shared<K, C>> {
        let caster = self.state.actors.get(id.actor)?;
        self.view().sign(id, caster, caster.ability(id.serial)?, &mut cause);
        Some(self.share(cause))
    }

    /// Applies those of a passive ability's effects that it has not applied before.
    pub(super) fn apply_passives(&mut self, id: AbilityId) -> Option<()> {
        let ability = &self.book.ability(self.state.ability(id)?.def).1;
        let names = if ability.is_cast() { &[] } else { &ability.effects[..] };
        let wanted = || names.iter().map(|name| EffectIndex::of(name));
        let known = core::mem::replace(&mut self.touch_ability(id)?.passives, wanted().collect());
        for def in wanted().filter(|def| !known.contains(def)) {
            let cause = self.signed(id, Cause::default())?;
            self.apply(id.actor, def, cause, Some(Keeper::Passive(id.serial)));
        }
        Some(())
    }

    /// Lets a passive ability's effects follow a change in its level or stats.
    pub(crate) fn refresh_passive(&mut self, id: AbilityId) -> Option<()> {
        let kept =
            self.own(id.actor)?.effects.iter().filter(|live| live.keeper == Some(Keeper::Passive(id.serial)));
        let kept: smallvec::SmallVec<[_; 2]> =
            kept.map(|live| (live.serial, live.cause.captured.target)).collect();
        for (serial, target) in kept {
            let (effect, mut cause) =
                (crate::world::ids::EffectId { actor: id.actor, serial }, Cause::default());
            cause.captured.target = target;
            self.touch_effect(effect)?.cause = self.signed(id, cause)?;
            self.retime(effect, false);
            self.resize_shield(effect);
            self.hold_again(effect);
        }
        Some(())
    }

    pub(crate) fn revoke(&mut self, id: AbilityId) -> Option<()> {
        self.end_cast(id, CastEnd::Revoked);
        let def = self.unlist_ability(id)?.def;
        for recharge in &mut self.touch(id.actor)?.recharges {
            if recharge.key == RechargeKey::Ability(id.serial) {
                recharge.key = RechargeKey::Orphan(def);
            }
        }
        self.emit_ability(id, def, None, AbilityMoment::Revoked);
        self.end_effects(id.actor, EffectEnd::Removed, None, |live| {
            live.keeper == Some(Keeper::Passive(id.serial))
        });
        Some(())
    }

    /// Takes an ability off its holder and out of its slots, and leaves the rest to the caller.
    pub(super) fn unlist_ability(&mut self, id: AbilityId) -> Option<Granted<K, C>> {
        let actor = self.touch(id.actor)?;
        let place = actor.abilities.iter().position(|granted| granted.serial == id.serial)?;
        actor.slots.iter_mut().filter(|slot| slot.ability == Some(id)).for_each(|slot| slot.ability = None);
        Some(actor.abilities.remove(place))
    }
}
