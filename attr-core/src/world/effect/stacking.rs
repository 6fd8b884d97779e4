//! How an application joins a live effect, and how stacks are lost.

use alloc::sync::Arc;
use core::iter;

use super::{apply::Overrides, state::LiveEffect, variables::Reread};
use crate::{
    AttributeType, EffectContext,
    content::{Expiry, Magnitude, Reapply, StackPer, Stacking},
    world::{
        base::{
            ActorId, Cause, Deadline, Due, EffectEnd, EffectId, EffectIndex, EffectMoment, Length, Rng,
            SharedCause,
        },
        defs::EffectFlags,
        engine::Engine,
        script::{about::About, actions::ActionScope},
    },
};

/// An application of several stacks takes an effect to no more timers than this.
const MAX_TIMERS: u32 = 10_000;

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

    /// Whether an application with `cause` is weaker than the latest that `id` had.
    #[inline(never)]
    pub(super) fn is_weaker(&self, id: EffectId, strength: &Magnitude, cause: &Cause<K, C>) -> Option<bool> {
        let (holder, live) = (self.state.actors.get(id.actor)?, self.state.effect(id)?);
        let mut cause = cause.clone();
        self.discount_itself(id, &mut cause);
        let of = |cause: &Cause<K, C>| {
            let about = About::effect(id, live.def, cause.instigator);
            self.view().context(cause, Some(holder), 1).about(&about).number(strength, &mut { Rng::UNKNOWN })
        };
        Some(of(&cause)? < of(&live.cause)?)
    }

    /// How many of `wanted` stacks are added to `before`, counting those that replace others at the limit.
    pub(super) fn stacks_to_add(
        &mut self,
        holder: ActorId,
        stacking: &Stacking,
        before: u32,
        wanted: u32,
    ) -> u32 {
        let added = wanted.min(stacking.limit);
        let room = MAX_TIMERS.saturating_sub(before).max(1);
        if stacking.expiry == Expiry::OwnTimers && stacking.limit > MAX_TIMERS && added > room {
            self.run_away(holder);
            return room;
        }
        added
    }

    /// Announces the stacks beyond the first with which an effect began, and starts their timers.
    #[inline(never)]
    pub(super) fn start_further_stacks(&mut self, id: EffectId) -> Option<()> {
        let (rules, live) = (self.rules, self.touch_effect(id)?);
        let (def, stacks, cause) = (live.def, live.stacks, Arc::clone(&live.cause));
        if let Some(ends) = live.expires
            && rules.effect(def).stacking.as_ref()?.expiry == Expiry::OwnTimers
        {
            add_timers(live, ends, stacks - 1, stacks);
        }
        self.emit_effect(id, def, &cause, EffectMoment::StacksChanged { from: 1, to: stacks });
        Some(())
    }

    #[inline(never)]
    pub(super) fn join(
        &mut self,
        id: EffectId,
        stacking: &Stacking,
        cause: &SharedCause<K, C>,
        overrides: &Overrides<'_>,
    ) -> Option<()> {
        let live = self.state.effect(id)?;
        let (def, before, expires, level) = (live.def, live.stacks, live.expires, live.cause.level);
        let source = live.cause.instigator;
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
        let added = self.stacks_to_add(id.actor, stacking, before, overrides.stacks);
        let stacks = before.saturating_add(added).min(stacking.limit).max(before);
        let scope = ActionScope::of_effect(effect, cause, id, stacks);
        let mut timer = None;
        let duration =
            if overrides.duration.is_some() { overrides.duration } else { self.duration(effect, &scope)? };
        if let Some(full) = duration {
            let left = expires.map_or(0, |expires| now.until(expires).on(full.clock));
            let kept = match &stacking.reapply {
                _ if stacking.expiry == Expiry::OwnTimers => Some(0),
                Reapply::Refresh => Some(0),
                Reapply::Keep => None,
                Reapply::Extend | Reapply::Longest if expires.is_none() => None,
                Reapply::Longest => (left <= full.amount).then_some(0),
                Reapply::Extend => Some(left),
                Reapply::CarryOver(share) => {
                    let share = self.eval(&scope, |context, rng| context.number(share, rng))?;
                    Some(left.min((full.amount as f64 * share + 0.5) as u64))
                }
            };
            timer = kept.map(|kept| (full.amount, now.after(Length::new(full.amount + kept, full.clock))));
        }
        let live = self.touch(id.actor)?.effects.set_stacks(id.serial, stacks)?;
        live.cause = Arc::clone(cause);
        if stacking.restart_period && effect.is_periodic() {
            live.extras.ticker = None;
        }
        if let Some((duration, ends)) = timer {
            live.duration = duration;
            let (count, most) = if stacking.expiry == Expiry::OwnTimers { (added, stacks) } else { (1, 1) };
            let first = add_timers(live, ends, count, most);
            self.schedule(first, id.actor, id.serial, Due::Expiry);
        }
        self.emit_effect(id, def, cause, EffectMoment::Reapplied);
        if stacks != before {
            self.emit_effect(id, def, cause, EffectMoment::StacksChanged { from: before, to: stacks });
        }
        if effect.flags.has(EffectFlags::BY_SOURCE) {
            self.unindex_by_source(id, def, source);
            self.index_by_source(id);
        }
        if effect.flags.has(EffectFlags::SPENDS) {
            self.spare_stacks(id, added);
        }
        self.note_live_reader(id, effect, cause);
        if effect.flags.has(EffectFlags::INPUTS) {
            self.read_inputs(id, Reread::Reapplied);
        }
        if effect.is_periodic() {
            self.update_ticker(id);
        }
        if effect.shield.is_some() {
            self.refill_shield(id, added);
        }
        self.update_modifiers(id);
        if cause.level != level {
            self.pass_on_level(id, level);
        }
        self.after_application(id, effect, &scope, before);
        Some(())
    }

    /// Takes `count` stacks off an effect, and ends it for `reason` if that leaves none. Of stacks with
    /// their own timers, those that would expire first go.
    pub(crate) fn remove_stacks(&mut self, id: EffectId, count: u32, reason: EffectEnd) -> Option<()> {
        let stacks = self.state.effect(id)?.stacks.saturating_sub(count);
        if count == 0 {
            return Some(());
        } else if stacks == 0 {
            return self.end_effect(id, reason);
        }
        let live = self.touch_effect(id)?;
        let mut expires = live.expires;
        if let Some(last_to_go) = live.extras.later.len().checked_sub(stacks as usize) {
            let next = live.extras.later.drain(..=last_to_go).next_back();
            expires = expires.zip(next).map(|(first, at)| Deadline { at, ..first });
        }
        self.lose_stacks(id, stacks, expires)
    }

    /// Leaves it with fewer stacks, the next of which goes at `expires`.
    pub(super) fn lose_stacks(&mut self, id: EffectId, stacks: u32, expires: Option<Deadline>) -> Option<()> {
        let moment = EffectMoment::StacksChanged { from: self.state.effect(id)?.stacks, to: stacks };
        let live = self.touch(id.actor)?.effects.set_stacks(id.serial, stacks)?;
        let moved = expires.filter(|_| expires != live.expires);
        live.expires = expires;
        let (def, cause) = (live.def, Arc::clone(&live.cause));
        moved.into_iter().for_each(|expires| self.schedule(expires, id.actor, id.serial, Due::Expiry));
        self.emit_effect(id, def, &cause, moment);
        self.cap_shield(id);
        self.update_ticker(id);
        self.update_modifiers(id);
        Some(())
    }
}

/// Adds `count` timers, and drops those that run out first until there are at most `most`. The new
/// ones stay in any case. Returns the first.
fn add_timers<K: AttributeType, C>(
    live: &mut LiveEffect<K, C>,
    ends: Deadline,
    count: u32,
    most: u32,
) -> Deadline {
    let first = if most > 1 {
        let later = &mut live.extras.later;
        match live.expires.filter(|first| first.clock == ends.clock) {
            Some(first) => later.insert(0, first.at),
            None => later.clear(),
        }
        later.drain(..later.len().saturating_sub(most.saturating_sub(count) as usize));
        let place = later.partition_point(|&at| at <= ends.at);
        later.splice(place..place, iter::repeat_n(ends.at, count as usize));
        Deadline { at: later.remove(0), ..ends }
    } else {
        live.drop_later_timers();
        ends
    };
    live.expires = Some(first);
    first
}
