//! Using up charges, and getting them back.

use smallvec::SmallVec;

use super::{Engine, Scope};
use crate::{
    AttributeType, EffectContext,
    content::{CooldownAction, CooldownChange},
    world::{
        cause::{Cause, Shared},
        event::AbilityMoment,
        ids::{AbilityId, ActorId, Serial},
        queue::Due,
        state::{Recharge, RechargeKey},
        time::{Length, Moment},
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Uses up a charge, if there is one. `cause` must be signed.
    #[inline]
    pub(super) fn use_charge(&mut self, id: AbilityId, cause: &Shared<K, C>) -> Option<()> {
        let granted = self.state.ability(id)?;
        let (def, key) = (granted.def, self.view().recharge_key(granted));
        let cooldown = self.book.ability(def).1.cooldown.as_ref()?;
        let (length, charges) = self.read(&Scope::new(cause, Some(id.actor)), |reading, dice| {
            Some((reading.length(&cooldown.duration, dice)?, reading.count(&cooldown.charges, 1, dice)?))
        })?;
        if length.amount == 0 {
            return None;
        }
        let (serial, next) = (self.state.next_serial(), self.state.now(id.actor).after(length));
        let recharges = &mut self.touch(id.actor)?.recharges;
        if let Some(running) = recharges.iter_mut().find(|recharge| recharge.key == key) {
            (running.spent < charges).then(|| running.spent += 1)?;
            if running.next.clock == length.clock {
                running.duration = length.amount;
            }
        } else {
            recharges.push(Recharge { key, serial, spent: 1, next, duration: length.amount });
            self.schedule(next, id.actor, serial, Due::Recharge);
        }
        self.emit_ability(id, def, Some(cause), AbilityMoment::CooldownStarted);
        Some(())
    }

    /// As [`use_charge`](Self::use_charge), at the game's or an action's request.
    pub(crate) fn start_cooldown(&mut self, id: AbilityId) -> Option<()> {
        let in_use = self.state.ability(id)?.cast.as_ref();
        let cause = self.signed(id, in_use.map_or_else(Cause::default, |cast| (*cast.cause).clone()))?;
        self.use_charge(id, &cause)
    }

    /// A charge's time has come.
    #[inline]
    pub(super) fn recharge(&mut self, actor: ActorId, serial: Serial, moment: Moment) -> Option<()> {
        let is_due = |recharge: &Recharge| (recharge.serial, recharge.next) == (serial, moment);
        let place = self.state.actors.get(actor)?.recharges.iter().position(is_due)?;
        let recharge = self.state.actors.get(actor)?.recharges[place];
        self.refund(actor, place, 1, moment.plus(recharge.duration.max(1)))
    }

    /// Gives back `charges`. If any are still spent, the next comes back at `next`.
    #[inline]
    fn refund(&mut self, actor: ActorId, place: usize, charges: u32, next: Moment) -> Option<()> {
        let recharges = &mut self.touch(actor)?.recharges;
        let Recharge { key, serial, spent, .. } = recharges[place];
        if spent <= charges {
            recharges.remove(place);
        } else {
            (recharges[place].spent, recharges[place].next) = (spent - charges, next);
            self.schedule(next, actor, serial, Due::Recharge);
        }
        let count = if charges > 0 { self.state.actors.get(actor)?.abilities.len() } else { 0 };
        for place in 0..count {
            let granted = &self.state.actors.get(actor)?.abilities[place];
            if self.view().recharge_key(granted) == key {
                self.emit_ability(
                    AbilityId { actor, serial: granted.serial },
                    granted.def,
                    None,
                    AbilityMoment::Recharged,
                );
            }
        }
        Some(())
    }

    /// Takes `by` off the wait, and what is over off the next charge's. Without `by`, all are back.
    pub(crate) fn shorten_cooldown(
        &mut self,
        actor: ActorId,
        key: RechargeKey,
        by: Option<Length>,
    ) -> Option<()> {
        let (recharges, now) = (&self.own(actor)?.recharges, self.state.now(actor));
        let place = recharges.iter().position(|recharge| recharge.key == key)?;
        let Recharge { next, duration, spent, .. } = recharges[place];
        let Some(by) = by else { return self.refund(actor, place, spent, next) };
        let (by, left, duration) =
            (Some(by.on(next.clock)).filter(|&by| by > 0)?, now.until(next).amount, duration.max(1));
        let (charges, left) = match by.checked_sub(left) {
            None => (0, left - by),
            Some(over) => (1 + over / duration, duration - over % duration),
        };
        self.refund(
            actor,
            place,
            charges.try_into().unwrap_or(u32::MAX),
            now.after(Length::new(left, next.clock)),
        )
    }

    pub(super) fn change_cooldowns(
        &mut self,
        actor: ActorId,
        action: &CooldownAction,
        scope: &Scope<'_, K, C>,
    ) -> Option<()> {
        // Those that share a group are changed once.
        let mut picked = SmallVec::<[(Serial, RechargeKey); 8]>::new();
        for granted in &self.own(actor)?.abilities {
            let ((name, ability), key) = (self.book.ability(granted.def), self.view().recharge_key(granted));
            if action.abilities.picks(name, &ability.tags) && picked.iter().all(|&(_, known)| known != key) {
                picked.push((granted.serial, key));
            }
        }
        let by = match &action.change {
            CooldownChange::Shorten(span) => {
                Some(self.read(scope, |reading, dice| reading.length(span, dice))?)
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
