//! How an application joins a live effect, and how stacks are lost.

use alloc::sync::Arc;

use super::state::LiveEffect;
use crate::{
    AttributeType, EffectContext,
    content::{Expiry, Reapply, StackPer, Stacking},
    world::{
        base::{ActorId, Cause, Deadline, Due, EffectId, EffectIndex, EffectMoment, Length, SharedCause},
        engine::Engine,
        script::actions::ActionScope,
    },
};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    pub(super) fn instance_to_join(
        &mut self,
        target: ActorId,
        def: EffectIndex,
        stacking: &Stacking,
        cause: &Cause<K, C>,
    ) -> Option<EffectId> {
        let (is_boost, is_per_source) =
            (!self.rules.effect(def).boosts.is_empty(), stacking.per == StackPer::Source);
        let joins = |live: &LiveEffect<K, C>| {
            live.owner.is_none()
                && (!is_boost || live.cause.boosting == cause.boosting)
                && (!is_per_source || live.cause.instigator == cause.instigator)
        };
        let key = (def, cause.instigator.filter(|_| is_per_source));
        let serial = self.state.actors.get_mut(target)?.effects.find_instance(self.rules, key, joins)?;
        Some(EffectId { actor: target, serial })
    }

    #[inline(never)]
    pub(super) fn join(
        &mut self,
        id: EffectId,
        stacking: &Stacking,
        cause: &SharedCause<K, C>,
    ) -> Option<()> {
        let live = self.state.effect(id)?;
        let (def, before, expires, level) = (live.def, live.stacks, live.expires, live.cause.level);
        let (effect, now, mut adjusted) = (self.rules.effect(def), self.state.now(id.actor), None);
        // The first capture stays, or an effect that reads what it modifies would feed on itself.
        if let Some(target) = live.cause.captured.target {
            adjusted = Some(self.derive(cause, |_, cause| cause.captured.target = Some(target)));
        }
        if effect.can_feed_itself && cause.instigator == Some(id.actor) {
            let mut own = (**adjusted.as_ref().unwrap_or(cause)).clone();
            self.discount_itself(id, &mut own);
            adjusted = Some(self.share(own));
        }
        let cause = adjusted.as_ref().unwrap_or(cause);
        let stacks = if before < stacking.limit { before + 1 } else { before };
        let scope = ActionScope::of_effect(effect, cause, id.actor, stacks);
        let mut timer = None;
        if let Some(full) = self.duration(effect, &scope)? {
            let left = expires.map_or(0, |expires| now.until(expires).on(full.clock));
            let kept = match &stacking.reapply {
                _ if stacking.expiry == Expiry::OwnTimers => Some(0),
                Reapply::Refresh => Some(0),
                Reapply::Keep => None,
                Reapply::Extend => Some(left),
                Reapply::CarryOver(share) => {
                    let share = self.eval(&scope, |context, rng| context.number(share, rng))?;
                    Some(left.min((full.amount as f64 * share + 0.5) as u64))
                }
            };
            timer = kept.map(|kept| (full.amount, now.after(Length::new(full.amount + kept, full.clock))));
        }
        let live = self.touch_effect(id)?;
        (live.stacks, live.cause) = (stacks, Arc::clone(cause));
        if stacking.restart_period && effect.is_periodic() {
            live.extras.ticker = None;
        }
        if let Some((duration, ends)) = timer {
            live.duration = duration;
            let first = add_timer(live, ends, if stacking.expiry == Expiry::OwnTimers { stacks } else { 1 });
            self.schedule(first, id.actor, id.serial, Due::Expiry);
        }
        self.emit_effect(id, def, cause, EffectMoment::Reapplied);
        if stacks != before {
            self.emit_effect(id, def, cause, EffectMoment::StacksChanged { from: before, to: stacks });
        }
        self.note_live_reader(id, effect, cause);
        if effect.is_periodic() {
            self.update_ticker(id);
        }
        if effect.shield.is_some() {
            self.refill_shield(id);
        }
        self.update_modifiers(id);
        if cause.level != level {
            self.pass_on_level(id, level);
        }
        self.after_application(id, effect, &scope, before);
        Some(())
    }

    /// Leaves it with fewer stacks, the next of which goes at `expires`.
    pub(super) fn lose_stacks(&mut self, id: EffectId, stacks: u32, expires: Deadline) -> Option<()> {
        let live = self.touch_effect(id)?;
        let moment = EffectMoment::StacksChanged { from: live.stacks, to: stacks };
        (live.stacks, live.expires) = (stacks, Some(expires));
        let (def, cause) = (live.def, Arc::clone(&live.cause));
        self.schedule(expires, id.actor, id.serial, Due::Expiry);
        self.emit_effect(id, def, &cause, moment);
        self.cap_shield(id);
        self.update_ticker(id);
        self.update_modifiers(id);
        Some(())
    }
}

/// Adds a timer, and drops those that run out first until there are at most `most`. The new one
/// stays in any case. Returns the first.
fn add_timer<K: AttributeType, C>(live: &mut LiveEffect<K, C>, ends: Deadline, most: u32) -> Deadline {
    let first = live.expires.filter(|first| first.clock == ends.clock && most > 1);
    let first = if let Some(first) = first {
        let later = &mut live.extras.later;
        later.insert(0, first.at);
        later.drain(..(later.len() + 1).saturating_sub(most as usize));
        later.insert(later.partition_point(|&at| at <= ends.at), ends.at);
        Deadline { at: later.remove(0), ..ends }
    } else {
        live.drop_later_timers();
        ends
    };
    live.expires = Some(first);
    first
}
