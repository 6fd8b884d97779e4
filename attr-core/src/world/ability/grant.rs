//! Granting and revoking abilities, and keeping up passive ones.

use core::mem;

use smallvec::SmallVec;

use super::state::{CooldownKey, GrantedAbility};
use crate::{
    AttributeType, EffectContext,
    world::{
        actor::state::Role,
        base::{
            AbilityId, AbilityIndex, AbilityMoment, ActorId, CastEnd, Cause, EffectEnd, EffectId, Serial,
            SharedCause,
        },
        defs::{EffectDef, EffectFlags},
        effect::state::{EffectOwner, LiveEffect},
        engine::Engine,
        script::eval::EvalContext,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Gives the actor a new instance, unless the ability is shared and it has one.
    pub(crate) fn grant(
        &mut self,
        actor: ActorId,
        def: AbilityIndex,
        level: u32,
        giver: Option<Serial>,
    ) -> Option<AbilityId> {
        let joined = if self.rules.ability(def).shared { self.join_shared(actor, def, giver) } else { None };
        joined.or_else(|| self.grant_instance(actor, def, level, giver))
    }

    pub(super) fn grant_instance(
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
        holder.abilities.push(GrantedAbility::new(id.serial, def, level, giver));
        if let Some(orphan) =
            holder.cooldowns.iter_mut().find(|cooldown| cooldown.key == CooldownKey::Orphan(def))
        {
            orphan.key = CooldownKey::Ability(id.serial);
        }
        self.emit_ability(id, def, None, AbilityMoment::Granted);
        self.apply_passives(id);
        if self.rules.has_recasts {
            self.keep_follow_up(id);
        }
        Some(id)
    }

    /// A cause like `parent`, for a cast of the ability as things stand now.
    pub(crate) fn cast_cause(&mut self, id: AbilityId, parent: &Cause<K, C>) -> Option<SharedCause<K, C>> {
        self.state.ability(id)?;
        Some(self.derive(parent, |view, cause| {
            view.granted(id)
                .into_iter()
                .for_each(|(caster, granted)| view.capture_cast(id, caster, granted, cause));
        }))
    }

    /// Applies those of a passive ability's effects that it has not applied before.
    pub(crate) fn apply_passives(&mut self, id: AbilityId) -> Option<()> {
        let ability = self.rules.ability(self.state.ability(id)?.def);
        let wanted = if ability.is_cast { &[] } else { &ability.effects[..] };
        let known = mem::replace(&mut self.touch_ability(id)?.passives, wanted.into());
        for &def in wanted.iter().filter(|def| !known.contains(def)) {
            let cause = self.cast_cause(id, &self.rules.blank)?;
            self.apply(id.actor, def, &cause, Some(EffectOwner::Passive(id.serial)));
        }
        Some(())
    }

    /// Lets an ability's follow-ups, or a passive one's effects, follow a change in its level or stats.
    pub(crate) fn refresh_passive(&mut self, id: AbilityId) -> Option<()> {
        if self.rules.has_recasts {
            self.pass_level_to_follow_ups(id);
        }
        self.refresh_passives(id.actor, &|live| live.owner == Some(EffectOwner::Passive(id.serial)))
    }

    /// Lets the effects of passive abilities follow a change in `effect`, if that is a boost. Boosts
    /// do not follow, or two could feed each other.
    #[inline]
    pub(crate) fn follow_boost(&mut self, actor: ActorId, effect: &EffectDef) {
        if effect.flags.has(EffectFlags::BOOSTS) {
            self.refresh_passives(actor, &|live| live.is_passive() && !live.flags.has(EffectFlags::BOOSTS));
        }
    }

    pub(crate) fn refresh_passives(
        &mut self,
        actor: ActorId,
        picks: &dyn Fn(&LiveEffect<K, C>) -> bool,
    ) -> Option<()> {
        let picked = self.own(actor)?.effects.iter().filter(|live| picks(live));
        for serial in picked.map(|live| live.serial).collect::<SmallVec<[_; 8]>>() {
            self.refresh_passive_effect(EffectId { actor, serial });
        }
        Some(())
    }

    /// The holder's captured values stay, or an effect that reads what it modifies would grow.
    fn refresh_passive_effect(&mut self, id: EffectId) -> Option<()> {
        let holder = self.own(id.actor)?;
        let live = holder.effects.get(id.serial)?;
        let Some(EffectOwner::Passive(owner)) = live.owner else { return None };
        let granted = holder.ability(owner)?;
        let mut cause = Cause { level: granted.level, ..(*live.cause).clone() };
        // A passive's source and its target are both its holder.
        let context = self.view().context(&cause, Some(holder), 1);
        let context = EvalContext { target: context.source.or(context.target), ..context };
        cause.captured.stats = self.view().stats_in(granted.def, Some(granted), Some(holder), &context);
        if (cause.level, &cause.captured.stats) == (live.cause.level, &live.cause.captured.stats) {
            return None;
        }
        let old = live.cause.level;
        // Through an aura, it may boost the very stats that it reads.
        self.nested(id.actor, |engine| engine.replace_cause(id, cause));
        self.pass_on_level(id, old)
    }

    /// Gives an effect's level, unless it is still `old`, to the abilities that the effect gave.
    pub(crate) fn pass_on_level(&mut self, id: EffectId, old: u32) -> Option<()> {
        let level = Some(self.state.effect(id)?.cause.level).filter(|&level| level != old)?;
        for given in self.given_by(id) {
            self.nested(id.actor, |engine| {
                engine.touch_ability(given)?.level = level;
                engine.refresh_passive(given)
            });
        }
        for &def in &self.rules.effect(self.state.effect(id)?.def).abilities {
            if self.rules.ability(def).shared {
                self.join_shared(id.actor, def, Some(id.serial));
            }
        }
        Some(())
    }

    pub(crate) fn given_by(&self, id: EffectId) -> SmallVec<[AbilityId; 4]> {
        let abilities = self.state.actors.get(id.actor).into_iter().flat_map(|actor| &actor.abilities);
        let given = abilities.filter(|granted| granted.giver == Some(id.serial));
        given.map(|granted| AbilityId { actor: id.actor, serial: granted.serial }).collect()
    }

    pub(crate) fn revoke(&mut self, id: AbilityId) -> Option<()> {
        self.end_cast(id, CastEnd::Revoked);
        // A series of casts that is cut short still costs its cooldown.
        self.drop_window(id);
        self.revoke_follow_up(id);
        let def = self.remove_ability(id)?.def;
        for cooldown in &mut self.touch(id.actor)?.cooldowns {
            if cooldown.key == CooldownKey::Ability(id.serial) {
                cooldown.key = CooldownKey::Orphan(def);
            }
        }
        self.emit_ability(id, def, None, AbilityMoment::Revoked);
        self.end_effects(id.actor, EffectEnd::Removed, None, &|live| {
            live.owner == Some(EffectOwner::Passive(id.serial))
        });
        Some(())
    }

    /// Takes an ability off its holder and out of its slots, and leaves the rest to the caller.
    pub(crate) fn remove_ability(&mut self, id: AbilityId) -> Option<GrantedAbility<K, C>> {
        self.hold_key(id, None)?;
        let actor = self.touch(id.actor)?;
        let place = actor.abilities.iter().position(|granted| granted.serial == id.serial)?;
        actor.slots.iter_mut().filter(|slot| slot.ability == Some(id)).for_each(|slot| slot.ability = None);
        Some(actor.abilities.remove(place))
    }
}
