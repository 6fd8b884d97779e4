//! Granting and revoking abilities, and keeping up passive ones.

use smallvec::SmallVec;

use super::Engine;
use crate::{
    AttributeType, EffectContext,
    world::{
        cause::{Cause, Shared},
        event::{AbilityMoment, CastEnd, EffectEnd},
        ids::{AbilityId, AbilityIndex, ActorId, EffectId, EffectIndex, Serial},
        profile::Traits,
        state::{Granted, Keeper, LiveEffect, RechargeKey, Role},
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
        // A client could not name to the server an ability that it had granted itself.
        self.own(actor).filter(|actor| actor.role == Role::Authority)?;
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
        self.refresh_passives(id.actor, |live| live.keeper == Some(Keeper::Passive(id.serial)))
    }

    /// Lets the effects of passive abilities follow a change in `def`, if that is a boost. Boosts
    /// do not follow, or two could feed each other.
    #[inline]
    pub(super) fn follow_boost(&mut self, actor: ActorId, def: EffectIndex) {
        if self.book.profile(def).traits.has(Traits::BOOSTS) {
            self.refresh_passives(actor, |live| live.is_passive() && !live.traits.has(Traits::BOOSTS));
        }
    }

    pub(super) fn refresh_passives(
        &mut self,
        actor: ActorId,
        picks: impl Fn(&LiveEffect<K, C>) -> bool,
    ) -> Option<()> {
        let picked = self.own(actor)?.effects.iter().filter(|live| picks(live));
        for serial in picked.map(|live| live.serial).collect::<SmallVec<[_; 8]>>() {
            self.refresh_kept(EffectId { actor, serial });
        }
        Some(())
    }

    /// The holder's captured values stay, or an effect that reads what it modifies would grow.
    fn refresh_kept(&mut self, id: EffectId) -> Option<()> {
        let holder = self.own(id.actor)?;
        let live = holder.effect(id.serial)?;
        let Some(Keeper::Passive(keeper)) = live.keeper else { return None };
        let granted = holder.ability(keeper)?;
        let mut cause = Cause { level: granted.level, ..(*live.cause).clone() };
        cause.captured.stats = self.view().stats(granted.def, Some(granted), Some(holder), &cause);
        if (cause.level, &cause.captured.stats) == (live.cause.level, &live.cause.captured.stats) {
            return None;
        }
        let old = live.cause.level;
        self.touch_effect(id)?.cause = self.share(cause);
        self.retime(id);
        self.resize_shield(id);
        self.hold_again(id);
        self.pass_on_level(id, old)
    }

    /// Gives an effect's level, unless it is still `old`, to the abilities that the effect gave.
    #[inline]
    pub(super) fn pass_on_level(&mut self, id: EffectId, old: u32) -> Option<()> {
        let level = Some(self.state.effect(id)?.cause.level).filter(|&level| level != old)?;
        for given in self.given_by(id) {
            self.nested(id.actor, |engine| {
                engine.touch_ability(given)?.level = level;
                engine.refresh_passive(given)
            });
        }
        Some(())
    }

    pub(super) fn given_by(&self, id: EffectId) -> SmallVec<[AbilityId; 4]> {
        let abilities = self.state.actors.get(id.actor).into_iter().flat_map(|actor| &actor.abilities);
        let given = abilities.filter(|granted| granted.giver == Some(id.serial));
        given.map(|granted| AbilityId { actor: id.actor, serial: granted.serial }).collect()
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
        self.state.ability(id)?;
        let actor = self.touch(id.actor)?;
        let place = actor.abilities.iter().position(|granted| granted.serial == id.serial)?;
        actor.slots.iter_mut().filter(|slot| slot.ability == Some(id)).for_each(|slot| slot.ability = None);
        Some(actor.abilities.remove(place))
    }
}
