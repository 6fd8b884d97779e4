//! Pools that refill by themselves.

use core::mem;

use super::{
    flush::OnLoss,
    state::{Actor, Regeneration},
};
use crate::{
    AttributeType, EffectContext,
    content::Clock,
    schema::{Number, decimal},
    world::{
        base::{ActorId, AttributeIndex, Deadline, Due, Now, PoolReason, Rng, Serial},
        defs::RegenerationDef,
        engine::Engine,
        script::actions::ActionScope,
        view::WorldView,
    },
};

impl<'a, K: AttributeType, C: EffectContext> WorldView<'a, K, C> {
    /// The gain in a second or a turn. `None` if it is hidden.
    #[inline]
    pub(super) fn rate_of(self, actor: &Actor<K, C>, rate: AttributeIndex) -> Option<f64> {
        match rate.variable() {
            Some(variable) => {
                Some(self.rules.variables.get(variable).value(&actor.vars)).filter(|it| !it.is_nan())
            }
            None => (!self.state.is_hidden(rate.variant::<K>()))
                .then(|| actor.attributes.get(rate.variant()).to_f64()),
        }
    }

    /// Whether a gain would change the pool.
    #[inline]
    fn would_regenerate(self, actor: &'a Actor<K, C>, regen: &Regeneration<K>) -> Option<bool> {
        let RegenerationDef { pool, rate, requires, .. } = &self.rules.regeneration[regen.rule as usize];
        let (amount, (min, max)) = match pool.variable().map(|it| self.rules.variables.get(it)) {
            Some(variable) => {
                (Some(variable.base(&actor.vars)).filter(|it| !it.is_nan())?, (variable.min, variable.max))
            }
            None => {
                let pool = regen.pool.filter(|&pool| !self.state.is_hidden(pool))?;
                (actor.attributes.pool_amount(pool), actor.attributes.pool_limits(pool))
            }
        };
        let rate = self.rate_of(actor, *rate)?;
        let has_room = (rate > 0.0 && amount < max) || (rate < 0.0 && amount > min);
        Some(
            has_room
                && !actor.is_dead()
                && self
                    .own_context(&self.rules.blank, actor)
                    .holds(requires, &actor.tags, &mut { Rng::UNKNOWN })?,
        )
    }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Gives the actor the rules that suit its struct. One for a pool and rate that it already has
    /// keeps its timers.
    pub(crate) fn assign_regeneration(&mut self, id: ActorId) -> Option<()> {
        let rules = &self.rules.regeneration;
        let actor = self.touch(id)?;
        let mut old = mem::take(&mut actor.regeneration);
        for (rule, def) in (0..).zip(rules) {
            let (pool, rate) = (def.pool.attribute(), def.rate.attribute());
            if pool.is_none_or(|it| actor.has_pool(it)) && rate.is_none_or(|it| actor.attributes.has(it)) {
                let kept = old
                    .iter()
                    .position(|old| (old.pool, old.rate) == (pool, rate))
                    .map(|place| old.remove(place));
                let asleep = Regeneration {
                    rule,
                    pool,
                    rate,
                    serial: Serial(0),
                    next: None,
                    period: 0,
                    paused_until: None,
                };
                actor.regeneration.push(kept.map_or(asleep, |kept| Regeneration { rule, ..kept }));
            }
        }
        actor.tags.mark_changed();
        Some(())
    }

    /// Starts each regeneration that has something to do, and stops each that has not.
    #[inline(never)]
    pub(crate) fn wake_regeneration(&mut self, id: ActorId) -> Option<()> {
        for place in 0..self.state.actors.get(id)?.regeneration.len() {
            let (view, rng) = self.view_and_rng();
            let actor = view.state.actors.get(id)?;
            let regen = &actor.regeneration[place];
            match (view.would_regenerate(actor, regen), regen.next) {
                (Some(false), Some(_)) => self.state.actors.get_mut(id)?.regeneration[place].next = None,
                (Some(true), None) => {
                    let span = &view.rules.regeneration[regen.rule as usize].period;
                    let Some(period) = view.own_context(&view.rules.blank, actor).period(span, rng) else {
                        continue;
                    };
                    let now = Now { time: view.state.time, turn: actor.turn };
                    let start = match regen.paused_until {
                        Some(pause) if pause.clock == period.clock && now.until(pause).amount > 0 => pause,
                        _ => now.on(period.clock),
                    };
                    let (next, serial) = (start.plus(period.amount), self.state.next_serial());
                    let regen = &mut self.state.actors.get_mut(id)?.regeneration[place];
                    (regen.next, regen.period, regen.serial) = (Some(next), period.amount, serial);
                    self.schedule(next, id, serial, Due::Regeneration);
                }
                _ => {}
            }
        }
        Some(())
    }

    /// Delays the regeneration of a pool that has lost something. The pool must have been written.
    #[inline]
    pub(crate) fn pause_regeneration(&mut self, id: ActorId, pool: K) -> Option<()> {
        self.pause_regeneration_if(id, |_, _, def| def.pool.get() == pool.index())
    }

    pub(super) fn pause_regeneration_if(
        &mut self,
        id: ActorId,
        is_meant: impl Fn(WorldView<'_, K, C>, &Actor<K, C>, &RegenerationDef) -> bool,
    ) -> Option<()> {
        for place in 0..self.own(id)?.regeneration.len() {
            let (view, rng) = self.view_and_rng();
            let actor = view.state.actors.get(id)?;
            let def = &view.rules.regeneration[actor.regeneration[place].rule as usize];
            if is_meant(view, actor, def)
                && let Some(delay) = &def.delay
            {
                let until =
                    view.state.now(id).after(view.own_context(&view.rules.blank, actor).length(delay, rng)?);
                let regen = &mut self.touch(id)?.regeneration[place];
                (regen.paused_until, regen.next) = (Some(until), None);
            }
        }
        Some(())
    }

    pub(crate) fn regenerate(&mut self, id: ActorId, serial: Serial, deadline: Deadline) -> Option<()> {
        let is_due = |regen: &Regeneration<K>| regen.serial == serial && regen.next == Some(deadline);
        let (place, now) = (self.own(id)?.regeneration.iter().position(is_due)?, self.state.now(id));
        let actor = self.touch(id)?;
        // The flush that follows starts the next period, if there is still something to do.
        actor.regeneration[place].next = None;
        let Regeneration { rule, period, paused_until, .. } = actor.regeneration[place];
        // A pause on the other clock cannot be scheduled around.
        if paused_until.is_some_and(|pause| now.until(pause).amount > 0) {
            actor.tags.mark_changed();
            return Some(());
        }
        let length = if deadline.clock == Clock::Seconds { period as f64 / 1e9 } else { period as f64 };
        let (rules, actor) = (self.rules, self.own(id)?);
        let def = &rules.regeneration[rule as usize];
        let gain = decimal::product(self.view().rate_of(actor, def.rate)? * length);
        if let Some(variable) = def.pool.variable().map(|it| rules.variables.get(it)) {
            return self.write_variable(id, variable, Some(decimal::sum(variable.base(&actor.vars), gain)));
        }
        let pool = def.pool.variant();
        let (wanted, blank) = (decimal::sum(actor.attributes.pool_amount(pool), gain), &self.rules.blank);
        self.note_pool_write(
            id,
            (pool, wanted),
            PoolReason::Regeneration,
            &ActionScope::new(blank, Some(id)),
        );
        self.touch(id)?.attributes.put_pool(pool, wanted);
        self.publish(id, blank, OnLoss::CarryOn);
        Some(())
    }
}
