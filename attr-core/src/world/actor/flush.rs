//! What follows from a change to an actor: conditions, interrupts, death, events and regeneration.
//!
//! Each is looked at only if something that it reads has changed since the actor's last flush.

use super::state::{Actor, Role};
use crate::{
    AttributeType, EffectContext,
    content::Trigger,
    schema::Number,
    world::{
        base::{ActorId, AttributeIndex, EventKind, SharedCause},
        defs::EffectFlags,
        engine::Engine,
        scratch::MAX_DEPTH,
        script::about::Subject,
    },
};

/// What regeneration does when its pool is found to have lost something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnLoss {
    Pause,
    CarryOn,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Emits the events of the actor's changed values.
    #[inline]
    pub(crate) fn publish_values(&mut self, id: ActorId, on_loss: OnLoss) {
        if self.records_pool_changes() {
            self.emit_pool_changes(id);
        }
        let Some(actor) = self.state.actors.get_mut(id) else { return };
        actor.cache.pool_marks = None;
        for attribute in actor.attributes.take_unpublished().iter() {
            self.publish_value(id, attribute, on_loss);
        }
    }

    #[inline(never)]
    fn publish_value(&mut self, id: ActorId, attribute: K, on_loss: OnLoss) -> Option<()> {
        let (from, to) = self.state.actors.publish(id, attribute)?;
        self.emit_change(id, EventKind::AttributeChanged { attribute, from, to });
        if self.hears(Trigger::Changed) | self.hears(Trigger::Depleted) {
            self.trigger_change(id, attribute, from.to_f64(), to.to_f64());
        }
        if to < from {
            let actor = self.state.actors.get(id)?;
            let may_pause = on_loss == OnLoss::Pause && !actor.regeneration.is_empty();
            if actor.attributes.is_empty_pool(attribute) {
                self.emit_heard_change(id, EventKind::PoolDepleted(attribute));
            }
            if may_pause {
                self.pause_regeneration(id, attribute);
            }
        }
        Some(())
    }

    #[inline(never)]
    fn trigger_change(&mut self, id: ActorId, attribute: K, from: f64, to: f64) {
        let subject = Subject::Change { of: AttributeIndex(attribute.index() as u32), from, to };
        self.trigger_alone(Trigger::Changed, id, subject);
        if to < from && self.own(id).is_some_and(|actor| actor.attributes.is_empty_pool(attribute)) {
            self.trigger_alone(Trigger::Depleted, id, subject);
        }
    }

    /// As [`publish_values`](Self::publish_values). If they leave the actor dying, `cause` is to blame.
    pub(crate) fn publish(&mut self, id: ActorId, cause: &SharedCause<K, C>, on_loss: OnLoss) {
        if self.is_dying(id) {
            self.die_unless_prevented(id, cause, on_loss);
        } else {
            self.publish_values(id, on_loss);
        }
    }

    /// Flushes each actor that has been touched.
    #[inline]
    pub(crate) fn flush(&mut self) {
        self.run_prompt_reactions();
        while let Some(id) = self.scratch.touched.pop_front() {
            self.state.actors.journal.note_actor(id);
            self.flush_actor(id);
            if self.state.in_range.any_blocked() {
                self.retry_auras(id);
            }
            self.run_prompt_reactions();
        }
        if !self.scratch.followed.is_empty() {
            self.scratch.followed.clear();
        }
        while let Some(id) = self.scratch.with_rounds.pop() {
            self.state.actors.get_mut(id).into_iter().for_each(|actor| actor.cache.rounds = 0);
        }
        self.scratch.pool_marks.clear();
    }

    /// Has all the actor's conditions judged again, and counts the round. The count lasts for the whole
    /// flush, since two actors' conditions can keep touching each other.
    fn next_round(&mut self, id: ActorId) -> Option<&mut Actor<K, C>> {
        let actor = self.state.actors.get_mut(id)?;
        actor.effects.judge_all();
        actor.tags.mark_changed();
        actor.cache.rounds += 1;
        let (rounds, effects) = (actor.cache.rounds, actor.effects.len());
        if rounds == 1 {
            self.scratch.with_rounds.push(id);
        } else if rounds == MAX_DEPTH {
            self.run_away(id);
            self.spend_rounds(effects);
        }
        self.state.actors.get_mut(id)
    }

    fn flush_actor(&mut self, id: ActorId) -> Option<()> {
        let (rules, mut actor) = (self.rules, self.state.actors.get_mut(id)?);
        let is_own = actor.role != Role::Remote;
        loop {
            if is_own && actor.effects.flags().has(EffectFlags::FOLLOWS) {
                self.follow_holder(id);
                actor = self.state.actors.get_mut(id)?;
            }
            if is_own
                && actor.cache.rounds < MAX_DEPTH
                && (actor.tags.has_changed() || actor.effects.needs_judging(actor.changes()))
            {
                let may_interrupt = actor.tags.has_changed();
                let mut has_changed = self.judge_conditions(id);
                if has_changed || may_interrupt {
                    has_changed |= self.interrupt(id);
                }
                if has_changed {
                    actor = self.next_round(id)?;
                    continue;
                }
                actor = self.state.actors.get_mut(id)?;
            }
            if !(actor.attributes.was_written() && actor.is_dying(rules.vital)) {
                break;
            }
            self.die_unless_prevented(id, &rules.blank, OnLoss::Pause);
            actor = self.state.actors.get_mut(id)?;
        }
        let wakes = is_own
            && !actor.regeneration.is_empty()
            && (actor.attributes.was_written()
                || actor.tags.has_changed()
                || rules.regeneration.iter().any(|def| def.reads_facts));
        let repeats = is_own && actor.cache.may_hold_key;
        let paces = rules.has_cooldown_rates && !actor.cooldowns.is_empty();
        if actor.attributes.has_unpublished() {
            self.publish_values(id, OnLoss::Pause);
        }
        if wakes {
            self.wake_regeneration(id);
        }
        if paces {
            self.update_cooldown_rates(id);
        }
        if repeats {
            self.queue_repeats(id);
        }
        if rules.has_conditional_repeats {
            self.queue_repeats_aimed_at(id);
        }
        let actor = self.state.actors.get_mut(id)?;
        (actor.cache.is_touched, actor.cache.pool_marks) = (false, None);
        let changes = actor.changes();
        actor.attributes.forget_changes();
        // Conditions that never settled are tried again at the next change.
        if actor.cache.rounds < MAX_DEPTH {
            actor.tags.forget_changes();
        }
        if actor.cache.reader_inputs.wake(changes) {
            self.wake_readers(id, changes);
        }
        Some(())
    }
}
