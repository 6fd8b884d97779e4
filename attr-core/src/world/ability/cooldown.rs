//! Using up charges, and getting them back.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::state::{Cooldown, CooldownKey, GrantedAbility};
use crate::{
    AttributeType, EffectContext,
    content::CooldownChange,
    world::{
        actor::state::Actor,
        base::{AbilityId, AbilityIndex, AbilityMoment, ActorId, Deadline, Due, Length, Serial, SharedCause},
        defs::{AbilityDef, CooldownAction},
        engine::Engine,
        script::actions::ActionScope,
        view::WorldView,
    },
};

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    #[inline]
    pub(crate) fn cooldown_key(self, granted: &GrantedAbility<K, C>) -> CooldownKey {
        self.rules.ability(granted.def).cooldown_key(granted.serial)
    }

    /// The ability's cooldown, if it is running.
    #[inline]
    pub(crate) fn cooldown(
        self,
        caster: &'a Actor<K, C>,
        granted: &GrantedAbility<K, C>,
    ) -> Option<&'a Cooldown> {
        let key = self.cooldown_key(granted);
        caster.cooldowns.iter().find(|cooldown| cooldown.key == key)
    }
}

impl AbilityDef {
    #[inline]
    fn cooldown_key(&self, instance: Serial) -> CooldownKey {
        self.cooldown
            .as_ref()
            .and_then(|cooldown| cooldown.group)
            .map_or(CooldownKey::Ability(instance), CooldownKey::Group)
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Uses up a charge, if there is one. `cause` must be that of a cast.
    pub(super) fn use_charge(
        &mut self,
        id: AbilityId,
        def: AbilityIndex,
        cause: &SharedCause<K, C>,
    ) -> Option<()> {
        let ability = self.rules.ability(def);
        let (cooldown, key) = (ability.cooldown.as_ref()?, ability.cooldown_key(id.serial));
        let (length, charges) = self.eval(&ActionScope::new(cause, Some(id.actor)), |context, rng| {
            Some((context.length(&cooldown.duration, rng)?, context.count(&cooldown.charges, 1, rng)?))
        })?;
        if length.amount == 0 {
            return None;
        }
        let (serial, next) = (self.state.next_serial(), self.state.now(id.actor).after(length));
        let cooldowns = &mut self.touch(id.actor)?.cooldowns;
        if let Some(running) = cooldowns.iter_mut().find(|cooldown| cooldown.key == key) {
            (running.spent < charges).then(|| running.spent += 1)?;
            if running.next.clock == length.clock {
                running.duration = length.amount;
            }
        } else {
            cooldowns.push(Cooldown::new(key, serial, next, length.amount));
            self.schedule(next, id.actor, serial, Due::Recharge);
        }
        self.emit_ability(id, def, Some(cause), AbilityMoment::CooldownStarted);
        Some(())
    }

    /// As [`use_charge`](Self::use_charge), at the game's or an action's request.
    pub(crate) fn start_cooldown(&mut self, id: AbilityId) -> Option<()> {
        let granted = self.state.ability(id)?;
        let (def, parent) =
            (granted.def, Arc::clone(granted.cast.as_ref().map_or(&self.rules.blank, |cast| &cast.cause)));
        let cause = self.cast_cause(id, &parent)?;
        self.use_charge(id, def, &cause)
    }

    /// A charge's time has come. `None` if it has moved.
    pub(crate) fn recharge(&mut self, actor: ActorId, serial: Serial, deadline: Deadline) -> Option<()> {
        let cooldowns = &self.own(actor)?.cooldowns;
        let place =
            cooldowns.iter().position(|cooldown| cooldown.serial == serial && cooldown.next == deadline)?;
        if let CooldownKey::Recast(serial) = cooldowns[place].key {
            self.drop_window(AbilityId { actor, serial });
            return Some(());
        }
        self.refund(actor, place, 1, deadline, cooldowns[place].duration.max(1))
    }

    /// Gives back `charges`. If any are still spent, the next takes `work` from `start`.
    #[inline]
    fn refund(
        &mut self,
        actor: ActorId,
        place: usize,
        charges: u32,
        start: Deadline,
        work: u64,
    ) -> Option<()> {
        let cooldowns = &mut self.touch(actor)?.cooldowns;
        let Cooldown { key, serial, spent, .. } = cooldowns[place];
        if spent <= charges {
            cooldowns.remove(place);
        } else {
            cooldowns[place].spent = spent - charges;
            cooldowns[place].set_work_left(start, work);
            let next = cooldowns[place].next;
            self.schedule(next, actor, serial, Due::Recharge);
        }
        let mut next = if charges > 0 { 0 } else { usize::MAX };
        loop {
            let rest = self.state.actors.get(actor)?.abilities.iter().enumerate().skip(next);
            let mut sharing = rest.filter(|(_, granted)| self.view().cooldown_key(granted) == key);
            let Some((place, granted)) = sharing.next() else { return Some(()) };
            self.emit_ability(
                AbilityId { actor, serial: granted.serial },
                granted.def,
                None,
                AbilityMoment::Recharged,
            );
            next = if matches!(key, CooldownKey::Group(_)) { place + 1 } else { usize::MAX };
        }
    }

    /// Shortens the cooldown by `by`. Any excess shortens the next charge. Without `by`, all are back.
    pub(crate) fn shorten_cooldown(
        &mut self,
        actor: ActorId,
        key: CooldownKey,
        by: Option<Length>,
    ) -> Option<()> {
        let (cooldowns, now) = (&self.own(actor)?.cooldowns, self.state.now(actor));
        let place = cooldowns.iter().position(|cooldown| cooldown.key == key)?;
        let Cooldown { next, duration, spent, .. } = cooldowns[place];
        let Some(by) = by else { return self.refund(actor, place, spent, next, 0) };
        let (by, left, duration) =
            (Some(by.on(next.clock)).filter(|&by| by > 0)?, cooldowns[place].work_left(now), duration.max(1));
        let (charges, left) = match by.checked_sub(left) {
            None => (0, left - by),
            Some(over) => (1 + over / duration, duration - over % duration),
        };
        self.refund(actor, place, charges.try_into().unwrap_or(u32::MAX), now.on(next.clock), left)
    }

    #[inline(never)]
    pub(crate) fn change_cooldowns(
        &mut self,
        actor: ActorId,
        action: &CooldownAction,
        scope: &ActionScope<'_, K, C>,
    ) -> Option<()> {
        // Those that share a group are changed once.
        let mut picked = SmallVec::<[(Serial, CooldownKey); 8]>::new();
        for granted in &self.own(actor)?.abilities {
            let (ability, key) = (self.rules.ability(granted.def), self.view().cooldown_key(granted));
            if action.abilities.picks(granted.def, &ability.tags)
                && picked.iter().all(|&(_, known)| known != key)
            {
                picked.push((granted.serial, key));
            }
        }
        let by = match &action.change {
            CooldownChange::Shorten(span) => {
                Some(self.eval(scope, |context, rng| context.length(span, rng))?)
            }
            _ => None,
        };
        for (serial, key) in picked {
            match action.change {
                CooldownChange::Start => self.start_cooldown(AbilityId { actor, serial }),
                _ => self.shorten_cooldown(actor, key, by),
            };
        }
        Some(())
    }
}
