//! An effect's ticks, and reading its source again for each.

use alloc::sync::Arc;

use super::{modifiers::Held, state::LiveEffect, variables::Reread};
use crate::{
    AttributeType, EffectContext,
    content::{Clock, LastTick, SourceValues},
    world::{
        base::{Cause, Deadline, Due, EffectId, EffectIndex, EffectMoment, Length, SharedCause, Ticker},
        defs::EffectFlags,
        engine::Engine,
        script::actions::ActionScope,
    },
};

/// A partial tick's share is a whole number of these parts. That hides the nanoseconds which periods
/// lose to rounding, and keeps five decimals and thirds exact.
const SHARE_PARTS: f64 = 900_000.0;
/// A smaller share than this is only those nanoseconds.
const LEAST_SHARE: f64 = 1e-4;

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Brings its ticker into line with its period. The next tick stays where it is, unless the last
    /// may be partial: then the share of the period that has passed stays.
    pub(crate) fn update_ticker(&mut self, id: EffectId) -> Option<()> {
        let (live, now) = (self.state.effect(id)?, self.state.now(id.actor));
        let effect = self.rules.effect(live.def);
        let pace = if let Some(span) = &effect.period {
            Some(Ticker::new(
                now,
                Length::period(self.view().held(live, &span.amount, Held::Period)?, span.clock),
                1,
            ))
        } else {
            let parts =
                effect.ticks.map(|ticks| ticks - u32::from(effect.tick_on_apply)).filter(|&parts| parts > 0);
            (parts.zip(live.expires))
                .map(|(parts, at)| Ticker::new(now, Length::new(live.duration, at.clock), parts))
        };
        let old = live.extras.ticker;
        let mut new = pace.map(|pace| Ticker::following(old, pace));
        if effect.last_tick == LastTick::Partial
            && let (Some(old), Some(new)) = (old, &mut new)
            && old.next == new.next
        {
            let left = u128::from(now.until(old.next).amount) * u128::from(new.span);
            let left = left.div_ceil(old.span.max(1).into()).try_into().unwrap_or(u64::MAX);
            new.next = now.after(Length::new(left, old.next.clock));
        }
        if new != old {
            self.touch_effect(id)?.extras.ticker = new;
            self.schedule(new?.next, id.actor, id.serial, Due::Tick);
        }
        Some(())
    }

    /// The deadline of its period or of its interval has come. `None` if that has moved.
    pub(crate) fn fire_ticker(&mut self, id: EffectId, deadline: Deadline, due: Due) -> Option<()> {
        let pick = |live: &LiveEffect<K, C>| {
            if due == Due::Tick { live.extras.ticker } else { live.extras.interval }
        };
        let is_due = |ticker: &Ticker| ticker.next == deadline;
        let mut ticker = pick(self.own(id.actor)?.effects.get(id.serial)?).filter(is_due)?;
        loop {
            ticker.step();
            if is_due(&ticker) && !self.spend(id.actor) {
                ticker.next = deadline.plus(1);
            }
            self.schedule(ticker.next, id.actor, id.serial, due);
            let live = self.touch_effect(id)?;
            *(if due == Due::Tick { &mut live.extras.ticker } else { &mut live.extras.interval }) =
                Some(ticker);
            if live.is_active {
                let (def, stacks, cause) = (live.def, live.stacks, Arc::clone(&live.cause));
                if due == Due::Tick {
                    self.run_tick(id, def, stacks, 1.0, cause);
                } else {
                    self.emit_effect(id, def, &cause, EffectMoment::Interval);
                }
            }
            // More ticks than turns fall several to a turn.
            let again = (deadline.clock == Clock::Turns).then(|| self.state.effect(id).and_then(pick));
            let Some(next) = again.flatten().filter(is_due) else { return Some(()) };
            ticker = next;
        }
    }

    pub(super) fn tick(&mut self, id: EffectId) -> Option<()> {
        let live = self.state.effect(id).filter(|live| live.is_active)?;
        self.run_tick(id, live.def, live.stacks, 1.0, Arc::clone(&live.cause))
    }

    /// An extra tick, which an action with the cause `asker` calls for.
    pub(crate) fn tick_again(&mut self, id: EffectId, share: f64, asker: &Cause<K, C>) -> Option<()> {
        let live = self.state.effect(id).filter(|live| live.is_active)?;
        let (def, stacks) = (live.def, live.stacks);
        let mut cause = self.tick_cause(id, def, Arc::clone(&live.cause))?;
        if asker.captured.is_reaction {
            // It is part of that reaction's chain, which the reaction must not answer.
            cause = self.derive(&cause, |_, cause| {
                cause.captured.is_reaction = true;
                for (name, actor) in &asker.captured.notes.marks {
                    cause.captured.notes.mark(name.clone(), *actor);
                }
            });
        }
        self.tick_with(id, def, stacks, share, &cause);
        Some(())
    }

    /// The share of its period that has passed since its last tick, if that is worth a tick.
    pub(super) fn unticked_share(&self, id: EffectId) -> Option<f64> {
        let ticker = self.state.effect(id).filter(|live| live.is_active)?.extras.ticker?;
        let left = self.state.now(id.actor).until(ticker.next).amount as f64 / ticker.span as f64;
        Some(libm::round((1.0 - left) * SHARE_PARTS) / SHARE_PARTS).filter(|&share| share >= LEAST_SHARE)
    }

    /// Ticks for `share` of a period. A new period starts, in case the effect is given more time.
    pub(super) fn tick_partially(&mut self, id: EffectId, share: f64) -> Option<()> {
        let (now, live) = (self.state.now(id.actor), self.touch_effect(id)?);
        let (def, stacks, cause) = (live.def, live.stacks, Arc::clone(&live.cause));
        let old = live.extras.ticker?;
        let new = Ticker::new(now, Length::new(old.span, old.next.clock), 1);
        live.extras.ticker = Some(new);
        self.schedule(new.next, id.actor, id.serial, Due::Tick);
        self.run_tick(id, def, stacks, share, cause)
    }

    fn run_tick(
        &mut self,
        id: EffectId,
        def: EffectIndex,
        stacks: u32,
        share: f64,
        cause: SharedCause<K, C>,
    ) -> Option<()> {
        let cause = self.tick_cause(id, def, cause)?;
        self.tick_with(id, def, stacks, share, &cause);
        Some(())
    }

    /// Its present `cause`, or a fresh one if it reads its source at each tick.
    #[inline]
    fn tick_cause(
        &mut self,
        id: EffectId,
        def: EffectIndex,
        cause: SharedCause<K, C>,
    ) -> Option<SharedCause<K, C>> {
        if self.rules.effect(def).source_values != SourceValues::Live {
            return Some(cause);
        }
        self.recapture(id);
        Some(Arc::clone(&self.state.effect(id)?.cause))
    }

    #[inline]
    fn tick_with(
        &mut self,
        id: EffectId,
        def: EffectIndex,
        stacks: u32,
        share: f64,
        cause: &SharedCause<K, C>,
    ) {
        let effect = self.rules.effect(def);
        self.emit_effect(id, def, cause, EffectMoment::Ticked);
        let scope = ActionScope { times: stacks, share, ..ActionScope::of_effect(effect, cause, id, stacks) };
        self.run(&effect.on_tick, &scope);
        if let Some(decay) = effect.shield.as_ref().and_then(|shield| shield.decay.as_ref()) {
            self.decay_shield(id, decay, &scope);
        }
    }

    /// Reads its source again, and with that its period, shield and modifiers.
    pub(crate) fn recapture(&mut self, id: EffectId) -> Option<()> {
        self.read_inputs(id, Reread::Source);
        let cause = self.fresh_cause(id, self.state.effect(id)?);
        self.replace_cause(id, cause)
    }

    /// Gives it another cause, and works out again all that it holds.
    pub(crate) fn replace_cause(&mut self, id: EffectId, cause: Cause<K, C>) -> Option<()> {
        self.touch_effect(id)?.cause = self.share(cause);
        self.update_ticker(id);
        self.rescale_shield(id);
        self.update_modifiers(id);
        self.state.effect(id).filter(|live| live.flags.has(EffectFlags::AURA))?;
        self.refresh_aura(id)
    }
}
