//! A cast, from its start to its end.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::{
    checks::{Checked, Checks},
    costs::Costs,
    state::{ActiveCast, Cast, CastPhase, GrantedAbility},
};
use crate::{
    AttributeType, EffectContext,
    content::{CooldownStart, Delivery, LaunchOn, Lifetime, SourceValues, Trigger},
    world::{
        base::{
            AbilityId, AbilityIndex, AbilityMoment, ActorId, CastEnd, Cause, Deadline, Due, EffectEnd,
            Length, Refusal, Serial, SharedCause, Ticker, Timer,
        },
        defs::Action,
        effect::state::EffectOwner,
        engine::Engine,
        scratch::Job,
        script::{about::Subject, actions::ActionScope, triggers::Payload},
    },
};

/// Tells a cast from a later one of the same ability.
#[derive(Clone, Copy)]
pub(super) struct CastId {
    ability: AbilityId,
    def: AbilityIndex,
    serial: Serial,
    /// Where the ability was last found among its actor's.
    place: usize,
}

/// What an engine `E` does with a cast that has passed its checks.
type NextStage<E, K, C> = fn(&mut E, CastId, &SharedCause<K, C>, &Costs<K>) -> Option<()>;

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline]
    pub(super) fn cast_of(&self, ability: AbilityId) -> Option<(CastId, &Cast<K, C>)> {
        let actor = self.state.actors.get(ability.actor)?;
        let place = actor.ability_place(ability.serial)?;
        let GrantedAbility { def, cast, .. } = &actor.abilities[place];
        cast.as_ref().map(|cast| (CastId { ability, def: *def, serial: cast.serial, place }, cast))
    }

    /// Where the cast is stored, unless it has ended.
    #[inline]
    fn cast_slot(&mut self, id: CastId) -> Option<&mut Option<Cast<K, C>>> {
        let actor = self.touch(id.ability.actor)?;
        let has_stayed =
            actor.abilities.get(id.place).is_some_and(|granted| granted.serial == id.ability.serial);
        let place = if has_stayed { id.place } else { actor.ability_place(id.ability.serial)? };
        Some(&mut actor.abilities[place].cast)
            .filter(|cast| cast.as_ref().is_some_and(|cast| cast.serial == id.serial))
    }

    /// The cast, unless it has ended.
    #[inline]
    fn ongoing(&mut self, id: CastId) -> Option<&mut Cast<K, C>> {
        self.cast_slot(id)?.as_mut()
    }

    /// Puts the ability in use.
    #[inline]
    pub(super) fn open_cast(&mut self, ability: AbilityId, cause: &SharedCause<K, C>) -> Option<CastId> {
        let (serial, stage) = (self.state.next_serial(), CastPhase::Charging(self.state.time));
        let actor = self.touch(ability.actor)?;
        let place = actor.ability_place(ability.serial)?;
        let granted = &mut actor.abilities[place];
        granted.cast = Some(Cast { serial, cause: Arc::clone(cause), stage });
        let def = granted.def;
        self.raise_tags(ability.actor, &self.rules.ability(def).grants);
        Some(CastId { ability, def, serial, place })
    }

    /// The other side of a cast is its first target.
    #[inline]
    fn trigger_cast(&mut self, trigger: Trigger, cast: CastId, cause: &SharedCause<K, C>) {
        if self.hears(trigger) {
            let (caster, other) = (cast.ability.actor, cause.targets.first().copied());
            self.trigger(
                trigger,
                caster,
                other,
                &Payload::new(cause, other.unwrap_or(caster), Subject::Cast(cast.def)),
            );
        }
    }

    /// Begins the cast time of an open cast. With none, `costs` are paid at once.
    #[inline]
    pub(super) fn start(&mut self, cast: CastId, cause: &SharedCause<K, C>, costs: &Costs<K>) -> Option<()> {
        let (id, ability) = (cast.ability, self.rules.ability(cast.def));
        self.emit_ability(id, cast.def, Some(cause), AbilityMoment::Started);
        self.trigger_cast(Trigger::CastStarted, cast, cause);
        let scope = ActionScope::new(cause, Some(id.actor));
        if let Some(global) = &ability.global_cooldown {
            self.start_global_cooldown(global, &scope);
        }
        let wait = ability
            .cast_time
            .as_ref()
            .and_then(|span| self.eval(&scope, |context, rng| context.length(span, rng)));
        let Some(wait) = wait.filter(|wait| wait.amount > 0) else {
            return self.activate_cast(cast, cause, costs);
        };
        let (since, commits) = (self.state.time, self.state.now(id.actor).after(wait));
        self.ongoing(cast)?.stage = CastPhase::Casting { since, commits };
        self.schedule(commits, id.actor, cast.serial, Due::Commit);
        Some(())
    }

    /// Checks an open cast again, with what `edit` changes, and goes on to `next`. If it is refused, it ends.
    pub(super) fn recheck(
        &mut self,
        id: AbilityId,
        edit: &dyn Fn(&mut Cause<K, C>),
        next: NextStage<Self, K, C>,
    ) -> Checked<K> {
        let (Some((cast, _)), mut costs) = (self.cast_of(id), Costs::new()) else { return Ok(()) };
        let (cause, checked) = self.take_cause(|view, cause| {
            view.copy_cast_cause(id, cause);
            edit(cause);
            view.capture_and_check(id, cause, Checks::Commit, &mut costs)
        });
        match &checked {
            Ok(()) => {
                self.ongoing(cast).into_iter().for_each(|live| live.cause = Arc::clone(&cause));
                next(self, cast, &cause, &costs)
            }
            Err(Refusal::Undecided) => None,
            Err(refusal) => self.end_cast(id, CastEnd::Failed(refusal.clone())),
        };
        self.scratch.causes.keep(cause);
        checked
    }

    /// Pays for the cast, and runs its activation.
    fn activate_cast(&mut self, cast: CastId, cause: &SharedCause<K, C>, costs: &Costs<K>) -> Option<()> {
        let (id, ability) = (cast.ability, self.rules.ability(cast.def));
        self.ongoing(cast)?.stage = CastPhase::Active(ActiveCast::default());
        self.emit_ability(id, cast.def, Some(cause), AbilityMoment::Committed);
        self.trigger_cast(Trigger::Cast, cast, cause);
        if ability.cooldown_starts(CooldownStart::Commit) {
            self.use_charge(id, cast.def, cause);
        }
        if self.rules.has_recasts {
            self.advance_recast(id, cast.def, cause);
        }
        if !costs.is_empty() {
            self.pay(id.actor, cause, costs);
            self.ongoing(cast)?;
        }

        self.emit_ability(id, cast.def, Some(cause), AbilityMoment::Activated);
        let (at_once, ends_at_once) =
            if ability.is_instant { (0, true) } else { self.set_cast_timers(cast, cause)? };
        for &effect in &ability.effects {
            self.apply(id.actor, effect, cause, Some(EffectOwner::Cast(cast.serial)));
            if self.ongoing(cast).is_none() {
                return self.end_cast_effects(id.actor, cast.serial);
            }
        }
        self.perform(cast, cause, &ability.on_activate, LaunchOn::Activation)?;
        for _ in 0..at_once {
            self.notify(id)?;
        }
        if ends_at_once { self.finish_cast(cast) } else { Some(()) }
    }

    /// Returns how many notifies are due at once, and whether the end is too.
    #[inline(never)]
    fn set_cast_timers(&mut self, cast: CastId, cause: &SharedCause<K, C>) -> Option<(usize, bool)> {
        let (id, ability) = (cast.ability, self.rules.ability(cast.def));
        let (scope, now) = (ActionScope::of_ability(ability, cause, id.actor), self.state.now(id.actor));
        let (notifies, duration, period) = self.eval(&scope, |context, rng| {
            let notifies: SmallVec<[Length; 4]> =
                ability.notifies.iter().filter_map(|span| context.length(span, rng)).collect();
            let last =
                notifies.last().and_then(|last| notifies.iter().max_by_key(|notify| notify.on(last.clock)));
            let duration = match &ability.duration {
                Lifetime::For(span) => context.length(span, rng),
                Lifetime::Instant if !ability.follows_key => last.copied(),
                _ => None,
            };
            let period = ability.period.as_ref().and_then(|span| context.period(span, rng));
            Some((notifies, duration, period))
        })?;
        let later = notifies.iter().filter(|notify| notify.amount > 0);
        let active = ActiveCast {
            notifies: later.map(|&notify| now.after(notify)).collect(),
            ticker: period.map(|period| Ticker::new(now, period, 1)),
            ends: duration.filter(|duration| duration.amount > 0).map(|duration| now.after(duration)),
            duration: duration.map_or(0, |duration| duration.amount),
        };
        let ticks = active.ticker.map(|ticker| (ticker.next, Due::CastTick));
        let notified = active.notifies.iter().map(|&notify| (notify, Due::Notify));
        for (moment, due) in notified.chain(ticks).chain(active.ends.map(|ends| (ends, Due::CastEnd))) {
            self.schedule(moment, id.actor, cast.serial, due);
        }
        let at_once = notifies.len() - active.notifies.len();
        self.ongoing(cast)?.stage = CastPhase::Active(active);
        Some((at_once, duration.is_some_and(|duration| duration.amount == 0)))
    }

    /// Runs the actions of one moment, and launches if it is that moment. `None` if the cast ends.
    #[inline]
    fn perform(
        &mut self,
        cast: CastId,
        cause: &SharedCause<K, C>,
        actions: &[Action],
        moment: LaunchOn,
    ) -> Option<()> {
        let ability = self.rules.ability(cast.def);
        if !actions.is_empty() {
            self.run(actions, &ActionScope::of_ability(ability, cause, cast.ability.actor));
            self.ongoing(cast)?;
        }
        if ability.launches == moment {
            let is_live = ability.source_values == SourceValues::Live;
            let fresh = if is_live { self.cast_cause(cast.ability, cause) } else { None };
            self.launch(cast.def, fresh.as_ref().unwrap_or(cause), None);
            self.ongoing(cast)?;
        }
        Some(())
    }

    /// Reads the caster and the stats again for the next moment of an active cast, and runs that.
    fn at_next_moment(
        &mut self,
        id: AbilityId,
        notifies: u32,
        moment: fn(&mut Self, CastId, &SharedCause<K, C>) -> Option<()>,
    ) -> Option<()> {
        let cast = self.cast_of(id).filter(|(_, live)| live.is_paid())?.0;
        let (cause, _) = self.take_cause(|view, cause| {
            let (caster, granted) = view.copy_cast_cause(id, cause)?;
            cause.captured.combo = cause.captured.combo.saturating_add(notifies);
            view.capture_cast(id, caster, granted, cause);
            Some(())
        });
        self.ongoing(cast)?.cause = Arc::clone(&cause);
        let outcome = moment(self, cast, &cause);
        self.scratch.causes.keep(cause);
        outcome
    }

    pub(crate) fn notify(&mut self, id: AbilityId) -> Option<()> {
        self.at_next_moment(id, 1, |engine, cast, cause| {
            engine.emit_ability(
                cast.ability,
                cast.def,
                Some(cause),
                AbilityMoment::Notified(cause.captured.combo),
            );
            engine.perform(cast, cause, &engine.rules.ability(cast.def).on_notify, LaunchOn::Notify)
        })
    }

    /// `None` if the cast is not active.
    pub(crate) fn set_cast_ticker(&mut self, id: AbilityId, ticker: Option<Ticker>) -> Option<()> {
        let cast = self.cast_of(id)?.0;
        let CastPhase::Active(active) = &mut self.ongoing(cast)?.stage else { return None };
        active.ticker = ticker;
        ticker
            .into_iter()
            .for_each(|ticker| self.schedule(ticker.next, id.actor, cast.serial, Due::CastTick));
        Some(())
    }

    fn tick_cast(&mut self, cast: CastId, cause: &SharedCause<K, C>) -> Option<()> {
        let (id, view, ability) = (cast.ability, self.view(), self.rules.ability(cast.def));
        let (caster, mut costs) = (view.state.actors.get(id.actor)?, Costs::new());
        if let (LaunchOn::Tick, Delivery::Target(_), [first, ..]) =
            (ability.launches, &ability.delivery, cause.targets())
            && cause.targets.iter().all(|&target| view.reaches(ability, cause, target) == Some(false))
        {
            return self.end_cast(id, CastEnd::Failed(Refusal::BadTarget(*first)));
        }
        let mut paid = None;
        match view.add_up_costs(
            caster,
            &ability.tick_costs,
            &view.context(cause, Some(caster), 1),
            &mut costs,
        ) {
            Ok(()) if !costs.is_empty() => {
                if !self.rules.variables.paid.is_empty() {
                    let total = self.derive(cause, |view, cause| view.note_paid(id.actor, &costs, cause));
                    self.ongoing(cast)?.cause = Arc::clone(paid.insert(total));
                }
                self.pay(id.actor, cause, &costs);
            }
            Ok(()) | Err(Refusal::Undecided) => {}
            Err(refusal) => return self.end_cast(id, CastEnd::Failed(refusal)),
        }
        self.ongoing(cast)?;
        let cause = paid.as_ref().unwrap_or(cause);
        self.emit_ability(id, cast.def, Some(cause), AbilityMoment::Ticked);
        self.perform(cast, cause, &ability.on_tick, LaunchOn::Tick)
    }

    /// One of a cast's deadlines has come. `None` if it no longer has it.
    pub(crate) fn fire_cast(&mut self, timer: Timer, deadline: Deadline) -> Option<()> {
        let is_meant = |granted: &&GrantedAbility<K, C>| {
            granted.cast.as_ref().is_some_and(|cast| cast.serial == timer.serial)
        };
        let granted = self.own(timer.actor)?.abilities.iter().find(is_meant)?;
        let id = AbilityId { actor: timer.actor, serial: granted.serial };
        match (timer.due, &granted.cast.as_ref()?.stage) {
            (Due::Commit, CastPhase::Casting { commits, .. }) if *commits == deadline => {
                self.recheck(id, &|_| {}, Self::activate_cast).ok()
            }
            (Due::Notify, CastPhase::Active(active)) => {
                let place = active.notifies.iter().position(|&notify| notify == deadline)?;
                self.touch_ability(id)?.active_mut()?.notifies.remove(place);
                self.notify(id)
            }
            (Due::CastTick, CastPhase::Active(active)) => {
                let mut ticker = active.ticker.filter(|ticker| ticker.next == deadline)?;
                ticker.step();
                self.set_cast_ticker(id, Some(ticker));
                self.at_next_moment(id, 0, Self::tick_cast)
            }
            (Due::CastEnd, CastPhase::Active(active)) if active.ends == Some(deadline) => self.finish(id),
            _ => return None,
        };
        Some(())
    }

    /// Lets an active cast run its last actions and end.
    pub(crate) fn finish(&mut self, id: AbilityId) -> Option<()> {
        self.finish_cast(self.cast_of(id).filter(|(_, live)| matches!(live.stage, CastPhase::Active(_)))?.0)
    }

    #[inline]
    fn finish_cast(&mut self, cast: CastId) -> Option<()> {
        let ability = self.rules.ability(cast.def);
        if !ability.on_end.is_empty() || ability.launches == LaunchOn::End || ability.behaviour.is_some() {
            return self.finish_in_steps(cast);
        }
        // Nothing can run between its two last events, so it is taken out at once.
        let mut live = self.cast_slot(cast)?.take()?;
        live.stage = CastPhase::Ending;
        self.emit_ability(cast.ability, cast.def, Some(&live.cause), AbilityMoment::Ending);
        self.close_cast(cast, &live, CastEnd::Finished);
        Some(())
    }

    #[inline(never)]
    fn finish_in_steps(&mut self, cast: CastId) -> Option<()> {
        let ability = self.rules.ability(cast.def);
        let end = |engine: &mut Self, cast: CastId, cause: &SharedCause<K, C>| {
            engine.ongoing(cast)?.stage = CastPhase::Ending;
            engine.emit_ability(cast.ability, cast.def, Some(cause), AbilityMoment::Ending);
            engine.perform(cast, cause, &engine.rules.ability(cast.def).on_end, LaunchOn::End)
        };
        if !ability.on_end.is_empty() || ability.launches == LaunchOn::End {
            self.at_next_moment(cast.ability, 0, end)?;
        } else {
            let cause = Arc::clone(&self.ongoing(cast)?.cause);
            end(self, cast, &cause)?;
        }
        if self.runs(ability.behaviour) {
            self.queue(Job::Finish(cast.ability, cast.serial));
            Some(())
        } else {
            self.end_cast(cast.ability, CastEnd::Finished)
        }
    }

    /// Ends the cast with this serial, once its behaviour has heard that it is ending.
    pub(crate) fn end_finished(&mut self, id: AbilityId, serial: Serial) -> Option<()> {
        self.cast_of(id).filter(|(cast, _)| cast.serial == serial)?;
        self.end_cast(id, CastEnd::Finished)
    }

    /// `None` if the ability was not in use.
    pub(crate) fn end_cast(&mut self, id: AbilityId, reason: CastEnd<K>) -> Option<()> {
        let cast = self.cast_of(id)?.0;
        let live = self.cast_slot(cast)?.take()?;
        self.close_cast(cast, &live, reason);
        Some(())
    }

    /// What follows once a cast has been taken out.
    #[inline]
    fn close_cast(&mut self, cast: CastId, live: &Cast<K, C>, reason: CastEnd<K>) {
        let (id, ability) = (cast.ability, self.rules.ability(cast.def));
        self.emit_ability(id, cast.def, Some(&live.cause), AbilityMoment::Ended(reason));
        self.lower_tags(id.actor, &ability.grants);
        if live.is_paid() && ability.cooldown_starts(CooldownStart::End) {
            self.use_charge(id, cast.def, &live.cause);
        }
        if !ability.effects.is_empty() {
            self.end_cast_effects(id.actor, cast.serial);
        }
    }

    pub(crate) fn end_cast_effects(&mut self, caster: ActorId, cast: Serial) -> Option<()> {
        self.end_effects(caster, EffectEnd::Removed, None, &|live| {
            live.owner == Some(EffectOwner::Cast(cast))
        })
        .map(drop)
    }
}
