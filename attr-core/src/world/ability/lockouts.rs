//! Waits that hold back several abilities beside their own cooldowns: global cooldowns and lockouts.

use smallvec::SmallVec;

use super::state::{Cooldown, CooldownKey};
use crate::{
    AttributeType, EffectContext,
    content::Lockout,
    world::{
        actor::state::Actor,
        base::{AbilityId, AbilityIndex, AbilityMoment, ActorId, CastEnd, Due, Length, index_of},
        defs::{AbilityDef, CancelAction, GlobalCooldownDef, Tagged},
        engine::Engine,
        script::actions::ActionScope,
        view::WorldView,
    },
};

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    /// The global cooldown or lockout that holds `ability` back the longest.
    #[inline]
    pub(crate) fn lockout(self, caster: &'a Actor<K, C>, ability: &AbilityDef) -> Option<&'a Cooldown> {
        let holds = |cooldown: &&Cooldown| match cooldown.key {
            CooldownKey::Group(group) => ability.global_cooldown.as_ref().is_some_and(|it| it.group == group),
            CooldownKey::Lockout(tag) => ability.tags.has(self.rules.tag(tag)),
            _ => false,
        };
        caster.cooldowns.iter().filter(holds).max_by_key(|cooldown| cooldown.next.at)
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Starts a wait that has no charges, unless a longer one with this key is running.
    pub(crate) fn start_wait(&mut self, actor: ActorId, key: CooldownKey, length: Length) -> Option<()> {
        let next = self.state.now(actor).after(length);
        let outlasts =
            |old: &Cooldown| old.key == key && old.next.clock == next.clock && old.next.at >= next.at;
        if length.amount == 0 || self.own(actor)?.cooldowns.iter().any(outlasts) {
            return None;
        }
        let serial = self.state.next_serial();
        let cooldowns = &mut self.touch(actor)?.cooldowns;
        cooldowns.retain(|old| old.key != key);
        cooldowns.push(Cooldown::new(key, serial, next, length.amount));
        self.schedule(next, actor, serial, Due::Recharge);
        Some(())
    }

    #[inline(never)]
    pub(super) fn start_global_cooldown(
        &mut self,
        def: &GlobalCooldownDef,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let length = self.eval(scope, |context, rng| context.length(&def.duration, rng))?;
        self.start_wait(scope.target?, CooldownKey::Group(def.group), length)
    }

    /// Cancels the casts of `actor` that the action picks.
    #[inline(never)]
    pub(crate) fn cancel_casts(
        &mut self,
        actor: ActorId,
        action: &CancelAction,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let mut picked = SmallVec::<[(AbilityId, AbilityIndex); 2]>::new();
        for granted in self.own(actor)?.abilities.iter().filter(|granted| granted.cast.is_some()) {
            let (id, ability) =
                (AbilityId { actor, serial: granted.serial }, self.rules.ability(granted.def));
            let is_spared = ability.unstoppable || scope.cause.ability == Some(id);
            if action.abilities.has_name(granted.def)
                || (!is_spared && action.abilities.picks(granted.def, &ability.tags))
            {
                picked.push((id, granted.def));
            }
        }
        for (id, def) in picked {
            let ended = self.nested(actor, |engine| engine.end_cast(id, CastEnd::Cancelled));
            if let Some(lockout) = ended.and(action.lockout.as_ref()) {
                self.lock_out_school(id, def, lockout, scope);
            }
        }
        Some(())
    }

    /// Locks out those tags of a cancelled ability that `lockout` picks.
    fn lock_out_school(
        &mut self,
        id: AbilityId,
        def: AbilityIndex,
        lockout: &Lockout,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        let length = self.eval(scope, |context, rng| context.length(&lockout.duration, rng))?;
        let mut has_locked = false;
        for tag in &self.rules.ability_content(def).tags {
            if lockout.tags.is_empty() || lockout.tags.iter().any(|school| school.covers(tag.index())) {
                has_locked |=
                    self.start_wait(id.actor, CooldownKey::Lockout(index_of(tag)), length).is_some();
            }
        }
        has_locked.then(|| self.emit_ability(id, def, Some(scope.cause), AbilityMoment::LockedOut))
    }
}
