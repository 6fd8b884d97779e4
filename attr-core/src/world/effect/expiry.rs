//! How an effect ends: by its timers, or by being removed.

use alloc::{sync::Arc, vec::Vec};

use smallvec::SmallVec;

use super::state::{EffectOwner, LiveEffect};
use crate::{
    AttributeType, EffectContext,
    attributes::ModifierId,
    content::{Expiry, LastTick, Trigger},
    world::{
        base::{
            ActorId, Deadline, Due, EffectEnd, EffectId, EffectIndex, EffectMoment, Length, Serial, Topic,
        },
        defs::{EffectDef, EffectFlags},
        engine::Engine,
        scratch::Job,
        script::{about::Subject, actions::ActionScope, triggers::Payload},
    },
};

/// From this many on, effects that end together have their modifiers removed in one pass.
const MANY: usize = 16;

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Its first timer has run out. `None` if that has moved.
    pub(crate) fn expire(&mut self, id: EffectId, deadline: Deadline) -> Option<()> {
        let live =
            self.own(id.actor)?.effects.get(id.serial).filter(|live| live.expires == Some(deadline))?;
        let (def, stacks, effect) = (live.def, live.stacks, self.rules.effect(live.def));
        let due_too = live.extras.later.partition_point(|&at| at <= deadline.at);
        if let Some(&at) = live.extras.later.get(due_too) {
            self.touch_effect(id)?.extras.later.drain(..=due_too);
            return self.lose_stacks(
                id,
                stacks.saturating_sub(due_too as u32 + 1).max(1),
                Some(Deadline { at, ..deadline }),
            );
        } else if stacks > 1
            && effect.stacking.as_ref().is_some_and(|stacking| stacking.expiry == Expiry::One)
        {
            let next = self.state.now(id.actor).after(Length::new(live.duration, deadline.clock).at_least(1));
            // Before a reload, each stack may have had its own timer.
            self.touch_effect(id)?.drop_later_timers();
            return self.lose_stacks(id, stacks - 1, Some(next));
        } else if effect.last_tick == LastTick::Partial
            && let Some(share) = self.unticked_share(id)
        {
            // The tick may end it or give it more time, so this starts again.
            self.tick_partially(id, share);
            return self.expire(id, deadline).or(Some(()));
        }
        if effect.behaviour.is_none()
            && effect.on_expire.is_empty()
            && !self.is_recorded(Topic::EffectsExpiring)
        {
            return self.end_effect(id, EffectEnd::Expired);
        }
        let (cause, is_active) = (Arc::clone(&live.cause), live.is_active);
        self.emit_effect(id, def, &cause, EffectMoment::Expiring);
        if is_active {
            self.run(&effect.on_expire, &ActionScope::of_effect(effect, &cause, id, stacks));
        }
        if self.runs(effect.behaviour) {
            self.queue(Job::Expire(id, deadline));
        } else {
            self.end_unless_extended(id, deadline);
        }
        Some(())
    }

    /// Ends it, unless it has been given more time than `deadline`.
    pub(crate) fn end_unless_extended(&mut self, id: EffectId, deadline: Deadline) -> Option<()> {
        let live = self.state.effect(id).filter(|live| live.expires == Some(deadline))?;
        if live.extras.later.last().is_some_and(|&at| at > deadline.at) {
            // A new stack joined as the last one was going.
            self.expire(id, deadline)
        } else {
            self.end_effect(id, EffectEnd::Expired)
        }
    }

    #[inline]
    pub(crate) fn end_effect(&mut self, id: EffectId, reason: EffectEnd) -> Option<()> {
        self.end_effect_with(id, reason, Self::remove_modifiers)
    }

    fn end_effect_with(
        &mut self,
        id: EffectId,
        reason: EffectEnd,
        remove_modifiers: fn(&mut Self, EffectId, EffectIndex, Option<EffectOwner>),
    ) -> Option<()> {
        let (rules, place) = (self.rules, self.state.actors.get(id.actor)?.effects.place(id.serial)?);
        let live = self.touch(id.actor)?.effects.remove(rules, place);
        self.emit_effect(id, live.def, &live.cause, EffectMoment::Ended(reason));
        if live.is_from_aura() {
            self.end_aura_effect(id.actor, &live, reason);
        }
        if live.is_active {
            remove_modifiers(self, id, live.def, live.owner);
            self.withdraw(id, live.def);
        }
        self.untie(id, &live);
        let effect = rules.effect(live.def);
        let subject = Subject::Ended(live.def, reason);
        if live.flags.has(EffectFlags::OWN_STATE) {
            self.state.ended.push((id, live.clone()));
        }
        if self.hears(Trigger::EffectLost) && live.def != EffectIndex::TIMED_MODIFIER {
            let payload = Payload::new(&live.cause, id.actor, subject);
            self.trigger(Trigger::EffectLost, id.actor, live.cause.instigator, &payload);
        }
        if !effect.on_end.is_empty() {
            let mut scope = ActionScope::of_effect(effect, &live.cause, id, live.stacks);
            scope.about.subject = subject;
            self.nested(id.actor, |engine| {
                engine.run(&effect.on_end, &scope);
                Some(())
            });
        }
        live.extras.recycle(&mut self.scratch.spare_extras);
        Some(())
    }

    /// Undoes what ties an effect that has ended to other actors.
    #[inline]
    pub(crate) fn untie(&mut self, id: EffectId, live: &LiveEffect<K, C>) {
        if live.flags.has(EffectFlags::BY_SOURCE) {
            self.unindex_by_source(id, live.def, live.cause.instigator);
        }
        if live.flags.has(EffectFlags::AURA) {
            self.end_aura(id, live);
        }
    }

    /// Ends the effects that `picks` picks, oldest first, and counts them. Effects that their ends
    /// apply are spared.
    pub(crate) fn end_effects(
        &mut self,
        actor: ActorId,
        reason: EffectEnd,
        limit: Option<u32>,
        picks: &dyn Fn(&LiveEffect<K, C>) -> bool,
    ) -> Option<usize> {
        // The end of a quiet one runs nothing that could read a value.
        let is_quiet = |effect: &EffectDef| {
            effect.on_end.is_empty()
                && effect.abilities.is_empty()
                && effect.boosts.is_empty()
                && effect.aura.is_none()
        };
        let picked = self.own(actor)?.effects.iter().filter(|live| picks(live));
        let picked =
            picked.map(|live| (live.serial, is_quiet(self.rules.effect(live.def)) && !live.is_from_aura()));
        let picked: SmallVec<[_; MANY]> =
            picked.take(limit.map_or(usize::MAX, |limit| limit as usize)).collect();
        let mut count = 0;
        for run in picked.chunk_by(|a, b| a.1 && b.1) {
            let mut remove: fn(&mut Self, _, _, _) = Self::remove_modifiers;
            if run.len() >= MANY {
                let serials: Vec<Serial> = run.iter().map(|&(serial, _)| serial).collect();
                let owners =
                    serials.iter().filter_map(|&serial| self.state.effect(EffectId { actor, serial })?.owner);
                let handle =
                    |owner| if let EffectOwner::Modifier(handle) = owner { Some(handle) } else { None };
                let mut handles: Vec<ModifierId> = owners.filter_map(handle).collect();
                handles.sort_unstable();
                self.remove_modifiers_of(actor, &serials, &handles);
                remove = |_, _, _, _| {};
            }
            count += run
                .iter()
                .filter_map(|&(serial, _)| self.end_effect_with(EffectId { actor, serial }, reason, remove))
                .count();
        }
        Some(count)
    }

    /// As [`end_effects`](Self::end_effects). Items, and the effects of passive abilities and auras,
    /// stay. With `stacks`, each loses only that many.
    pub(crate) fn dispel(
        &mut self,
        actor: ActorId,
        limit: Option<u32>,
        stacks: Option<u32>,
        picks: &dyn Fn(&LiveEffect<K, C>) -> bool,
    ) -> Option<usize> {
        let picks = |live: &LiveEffect<K, C>| live.can_be_dispelled() && picks(live);
        let Some(stacks) = stacks else {
            return self.end_effects(actor, EffectEnd::Dispelled, limit, &picks);
        };
        let picked = self.own(actor)?.effects.iter().filter(|live| stacks > 0 && picks(live));
        let picked = picked.map(|live| EffectId { actor, serial: live.serial });
        let picked: SmallVec<[_; MANY]> =
            picked.take(limit.map_or(usize::MAX, |limit| limit as usize)).collect();
        Some(picked.into_iter().filter_map(|id| self.remove_stacks(id, stacks, EffectEnd::Dispelled)).count())
    }

    /// Makes its last timer run out after `left`, and no other later. At 0 it expires now.
    pub(crate) fn set_time_left(&mut self, id: EffectId, left: Length) -> Option<()> {
        let ends = self.state.now(id.actor).after(left);
        let live = self.touch_effect(id)?;
        let first = live.expires.filter(|first| first.clock == ends.clock);
        if first.is_none() {
            live.duration = left.amount;
            live.drop_later_timers();
        }
        let mut expires = ends;
        if let Some(first) = first
            && !live.extras.later.is_empty()
        {
            let later = &mut live.extras.later;
            later.pop();
            later.iter_mut().for_each(|at| *at = ends.at.min(*at));
            later.push(ends.at);
            expires.at = first.at.min(ends.at);
        }
        live.expires = Some(expires);
        if first.is_none() {
            // A number of ticks is now spread over another duration.
            self.update_ticker(id);
        }
        // Even at 0, since a chain that is too long leaves it to the timer.
        self.schedule(expires, id.actor, id.serial, Due::Expiry);
        if left.amount == 0 { self.nested(id.actor, |engine| engine.expire(id, expires)) } else { Some(()) }
    }
}
