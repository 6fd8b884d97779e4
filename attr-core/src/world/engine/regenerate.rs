//! Pools that refill by themselves.

use alloc::{sync::Arc, vec::Vec};

use super::{Engine, OnLoss};
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Regeneration},
    schema::{Number, decimal},
    world::{
        book::attribute,
        cause::Cause,
        dice::Dice,
        ids::{ActorId, Serial},
        queue::Due,
        state::{Actor, Regrowth},
        time::Moment,
        view::{Reading, View, tidy},
    },
};

impl<'a, K: AttributeType, C: EffectContext> View<'a, K, C> {
    /// The actor is both the source and the target.
    fn reading_of(self, actor: &'a Actor<K, C>, blank: &'a Cause<K, C>) -> Reading<'a, K, C> {
        Reading { source: Some(actor.attributes.values()), ..self.reading(blank, Some(actor), 1) }
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Gives the actor the rules that suit its struct. One for a pool and rate that it already has
    /// keeps its timers.
    pub(crate) fn plant_regeneration(&mut self, id: ActorId) -> Option<()> {
        let rules = &self.book.content().regeneration;
        let actor = self.touch(id)?;
        let mut old = core::mem::take(&mut actor.regrowths);
        let mut new = Vec::new();
        for (rule, def) in (0..).zip(rules) {
            let (pool, rate): (K, K) = (attribute(&def.pool), attribute(&def.rate));
            if actor.has_pool(pool) && actor.attributes.has(rate) {
                let kept = old
                    .iter()
                    .position(|old| (old.pool, old.rate) == (pool, rate))
                    .map(|place| old.remove(place));
                let asleep = Regrowth {
                    rule,
                    pool,
                    rate,
                    serial: Serial(0),
                    next: None,
                    period: 0,
                    paused_until: None,
                };
                new.push(kept.map_or(asleep, |kept| Regrowth { rule, ..kept }));
            }
        }
        actor.regrowths = new;
        Some(())
    }

    fn rule(&self, regrowth: &Regrowth<K>) -> &Regeneration {
        &self.book.content().regeneration[regrowth.rule as usize]
    }

    /// Whether a gain would change the pool.
    fn would_grow(&self, actor: &Actor<K, C>, regrowth: &Regrowth<K>) -> Option<bool> {
        if self.state.is_veiled(regrowth.pool) || self.state.is_veiled(regrowth.rate) {
            return None;
        }
        let (amount, (min, max)) =
            (actor.attributes.pool_amount(regrowth.pool), actor.attributes.pool_limits(regrowth.pool));
        let (rate, zero) = (actor.attributes.get(regrowth.rate), K::Value::default());
        let has_room = (rate > zero && amount < max) || (rate < zero && amount > min);
        let reading = self.view().reading_of(actor, &self.book.blank);
        Some(
            has_room
                && !actor.is_dead()
                && reading.holds(&self.rule(regrowth).requires, Some(&actor.tags), &mut { Dice::UNKNOWN })?,
        )
    }

    /// Starts each regeneration that has something to do, and stops each that has not.
    pub(super) fn wake_regeneration(&mut self, id: ActorId) -> Option<()> {
        for place in 0..self.state.actors.get(id)?.regrowths.len() {
            let actor = self.state.actors.get(id)?;
            let mut regrowth = actor.regrowths[place];
            match (self.would_grow(actor, &regrowth), regrowth.next) {
                (Some(false), Some(_)) => regrowth.next = None,
                (Some(true), None) => {
                    let span = &self.book.content().regeneration[regrowth.rule as usize].period;
                    let view = View { book: self.book, state: self.state };
                    let Some(period) = view.reading_of(actor, &view.book.blank).period(span, self.dice)
                    else {
                        continue;
                    };
                    let now = self.state.now(id);
                    let start = match regrowth.paused_until {
                        Some(pause) if pause.clock == period.clock && now.until(pause).amount > 0 => pause,
                        _ => now.on(period.clock),
                    };
                    let next = start.plus(period.amount);
                    (regrowth.next, regrowth.period, regrowth.serial) =
                        (Some(next), period.amount, self.state.next_serial());
                    self.schedule(next, id, regrowth.serial, Due::Regeneration);
                }
                _ => continue,
            }
            self.touch(id)?.regrowths[place] = regrowth;
        }
        Some(())
    }

    /// Puts off the regeneration of a pool that has lost something.
    #[inline]
    pub(super) fn pause_regeneration(&mut self, id: ActorId, pool: K) -> Option<()> {
        for place in 0..self.own(id)?.regrowths.len() {
            let (view, dice) = self.rolling();
            let actor = view.state.actors.get(id)?;
            let regrowth = &actor.regrowths[place];
            if regrowth.pool == pool
                && let Some(delay) = &view.book.content().regeneration[regrowth.rule as usize].delay
            {
                let until =
                    view.state.now(id).after(view.reading_of(actor, &view.book.blank).length(delay, dice)?);
                let regrowth = &mut self.touch(id)?.regrowths[place];
                (regrowth.paused_until, regrowth.next) = (Some(until), None);
            }
        }
        Some(())
    }

    pub(super) fn regenerate(&mut self, id: ActorId, serial: Serial, moment: Moment) -> Option<()> {
        let now = self.state.now(id);
        let is_due = |regrowth: &Regrowth<K>| (regrowth.serial, regrowth.next) == (serial, Some(moment));
        let place = self.state.actors.get(id)?.regrowths.iter().position(is_due)?;
        let actor = self.touch(id)?;
        // The review that follows starts the next period, if there is still something to do.
        actor.regrowths[place].next = None;
        let Regrowth { pool, rate, period, paused_until, .. } = actor.regrowths[place];
        // A pause on the other clock cannot be scheduled around.
        if paused_until.is_none_or(|pause| now.until(pause).amount == 0) {
            let length = if moment.clock == Clock::Seconds { period as f64 / 1e9 } else { period as f64 };
            let gain = tidy(actor.attributes.get(rate).to_f64() * length);
            actor.attributes.put_pool(pool, decimal::sum(actor.attributes.pool_amount(pool), gain));
            self.publish_as(id, &Arc::clone(&self.book.blank), OnLoss::CarryOn);
        }
        Some(())
    }
}
