//! A cast, from its start to its end.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::{Engine, Scope};
use crate::{
    AttributeType, EffectContext,
    content::{Ability, Action, CooldownStart, Delivery, LaunchOn, Lifetime, SourceValues},
    world::{
        cause::{Cause, Shared},
        event::{AbilityMoment, CastEnd, EffectEnd},
        ids::{AbilityId, AbilityIndex, ActorId, EffectIndex, Serial},
        queue::Due,
        refusal::Refusal,
        state::{Active, Cast, Keeper, Stage},
        time::{Length, Ticker},
        view::{Bill, Billed, Checks},
        work::Job,
    },
};

/// Tells a cast from a later one of the same ability.
#[derive(Clone, Copy)]
struct CastId {
    ability: AbilityId,
    def: AbilityIndex,
    serial: Serial,
}

#[inline]
pub(super) fn ability_scope<'s, K: AttributeType, C>(
    ability: &'s Ability,
    cause: &'s Shared<K, C>,
    target: ActorId,
) -> Scope<'s, K, C> {
    Scope { tags: &ability.tags, behaviour: ability.behaviour.as_ref(), ..Scope::new(cause, Some(target)) }
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline]
    fn cast_of(&self, ability: AbilityId) -> Option<(CastId, &Cast<K, C>)> {
        let granted = self.state.ability(ability)?;
        granted.cast.as_ref().map(|cast| (CastId { ability, def: granted.def, serial: cast.serial }, cast))
    }

    /// The cast, unless it has ended.
    #[inline]
    fn still(&mut self, id: CastId) -> Option<&mut Cast<K, C>> {
        self.touch_ability(id.ability)?.cast.as_mut().filter(|cast| cast.serial == id.serial)
    }

    /// Puts the ability in use.
    #[inline]
    pub(super) fn open_cast(&mut self, id: AbilityId, cause: &Shared<K, C>) -> Option<()> {
        let cast = Cast {
            serial: self.state.next_serial(),
            cause: Arc::clone(cause),
            stage: Stage::Charging(self.state.time),
        };
        let granted = self.touch_ability(id)?;
        granted.cast = Some(cast);
        let def = granted.def;
        self.raise_tags(id.actor, &self.book.ability(def).1.grants);
        Some(())
    }

    /// Begins the cast time of an open cast. With none, `bill` is paid at once.
    #[inline]
    pub(super) fn start(&mut self, id: AbilityId, cause: &Shared<K, C>, bill: &Bill<K>) -> Option<()> {
        let (cast, open) = self.cast_of(id)?;
        if !Arc::ptr_eq(&open.cause, cause) {
            self.still(cast)?.cause = Arc::clone(cause);
        }
        let ability = &self.book.ability(cast.def).1;
        self.emit_ability(id, cast.def, Some(cause), AbilityMoment::Started);
        let scope = ability_scope(ability, cause, id.actor);
        let wait =
            ability.cast_time.as_ref().and_then(|span| self.read(&scope, |at, dice| at.length(span, dice)));
        let Some(wait) = wait.filter(|wait| wait.amount > 0) else {
            return self.pay_and_activate(cast, cause, bill);
        };
        let (since, commits) = (self.state.time, self.state.now(id.actor).after(wait));
        self.still(cast)?.stage = Stage::Casting { since, commits };
        self.schedule(commits, id.actor, cast.serial, Due::Commit);
        Some(())
    }

    /// The cast time is over.
    pub(super) fn commit(&mut self, id: AbilityId) -> Option<()> {
        let (cast, live) = self.cast_of(id)?;
        let mut cause = (*live.cause).clone();
        match self.view().sign_and_check(id, &mut cause, Checks::Commit) {
            Ok(bill) => {
                let cause = self.share(cause);
                self.still(cast)?.cause = Arc::clone(&cause);
                self.pay_and_activate(cast, &cause, &bill)
            }
            Err(Refusal::Undecided) => None,
            Err(refusal) => self.end_cast(id, CastEnd::Failed(refusal)),
        }
    }

    #[inline]
    fn pay(&mut self, caster: ActorId, cause: &Shared<K, C>, bill: &Bill<K>) -> Option<()> {
        if !bill.is_empty() {
            let attributes = &mut self.touch(caster)?.attributes;
            for &(pool, amount) in bill {
                attributes.put_pool(pool, amount);
            }
            self.publish(caster, cause);
        }
        Some(())
    }

    #[inline]
    fn pay_and_activate(&mut self, cast: CastId, cause: &Shared<K, C>, bill: &Bill<K>) -> Option<()> {
        let (id, ability) = (cast.ability, &self.book.ability(cast.def).1);
        self.still(cast)?.stage = Stage::Active(Active::default());
        self.emit_ability(id, cast.def, Some(cause), AbilityMoment::Committed);
        if ability.cooldown.as_ref().is_some_and(|cooldown| cooldown.starts == CooldownStart::Commit) {
            self.use_charge(id, cause);
        }
        self.pay(id.actor, cause, bill);
        self.still(cast)?;

        self.emit_ability(id, cast.def, Some(cause), AbilityMoment::Activated);
        let is_instant = ability.ends_at_once();
        let (at_once, ends_at_once) = if is_instant { (0, true) } else { self.set_cast_timers(cast, cause)? };
        for name in &ability.effects {
            self.apply(id.actor, EffectIndex::of(name), Arc::clone(cause), Some(Keeper::Cast(cast.serial)));
            if self.still(cast).is_none() {
                return self.drop_kept(id.actor, cast.serial);
            }
        }
        self.perform(cast, cause, &ability.on_activate, LaunchOn::Activation)?;
        for _ in 0..at_once {
            self.notify(id)?;
        }
        if ends_at_once { self.finish(id) } else { Some(()) }
    }

    /// Returns how many notifies are due at once, and whether the end is too.
    fn set_cast_timers(&mut self, cast: CastId, cause: &Shared<K, C>) -> Option<(usize, bool)> {
        let (id, ability) = (cast.ability, &self.book.ability(cast.def).1);
        let (scope, now) = (ability_scope(ability, cause, id.actor), self.state.now(id.actor));
        let (notifies, duration, period) = self.read(&scope, |reading, dice| {
            let notifies: SmallVec<[Length; 4]> =
                ability.notifies.iter().filter_map(|span| reading.length(span, dice)).collect();
            let last =
                notifies.last().and_then(|last| notifies.iter().max_by_key(|notify| notify.on(last.clock)));
            let duration = match &ability.duration {
                Lifetime::For(span) => reading.length(span, dice),
                Lifetime::Instant if !ability.follows_key() => last.copied(),
                _ => None,
            };
            let period = ability.period.as_ref().and_then(|span| reading.period(span, dice));
            Some((notifies, duration, period))
        })?;
        let later = notifies.iter().filter(|notify| notify.amount > 0);
        let active = Active {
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
        self.still(cast)?.stage = Stage::Active(active);
        Some((at_once, duration.is_some_and(|duration| duration.amount == 0)))
    }

    /// Runs the actions of one moment, and launches if it is that moment. `None` if the cast ends.
    #[inline(always)]
    fn perform(
        &mut self,
        cast: CastId,
        cause: &Shared<K, C>,
        actions: &[Action],
        moment: LaunchOn,
    ) -> Option<()> {
        let ability = &self.book.ability(cast.def).1;
        if !actions.is_empty() {
            self.run(actions, &ability_scope(ability, cause, cast.ability.actor));
            self.still(cast)?;
        }
        if ability.launches == moment {
            let is_live = ability.source_values == SourceValues::Live;
            let fresh = if is_live { self.signed(cast.ability, (**cause).clone()) } else { None };
            self.launch(cast.def, fresh.as_ref().unwrap_or(cause), None);
            self.still(cast)?;
        }
        Some(())
    }

    /// Reads the caster and the stats afresh for the next moment of an active cast.
    fn renew(
        &mut self,
        id: AbilityId,
        edit: impl FnOnce(&mut Cause<K, C>),
    ) -> Option<(CastId, Shared<K, C>)> {
        let (cast, live) = self.cast_of(id).filter(|(_, live)| live.is_paid())?;
        let mut cause = (*live.cause).clone();
        edit(&mut cause);
        let cause = self.signed(id, cause)?;
        self.still(cast)?.cause = Arc::clone(&cause);
        Some((cast, cause))
    }

    pub(crate) fn notify(&mut self, id: AbilityId) -> Option<()> {
        let (cast, cause) =
            self.renew(id, |cause| cause.captured.combo = cause.captured.combo.saturating_add(1))?;
        self.emit_ability(id, cast.def, Some(&cause), AbilityMoment::Notified(cause.captured.combo));
        self.perform(cast, &cause, &self.book.ability(cast.def).1.on_notify, LaunchOn::Notify)
    }

    /// `None` if the cast is not active.
    pub(crate) fn set_cast_ticker(&mut self, id: AbilityId, ticker: Option<Ticker>) -> Option<()> {
        let serial = self.cast_of(id)?.0.serial;
        self.touch_ability(id)?.active_mut()?.ticker = ticker;
        ticker.into_iter().for_each(|ticker| self.schedule(ticker.next, id.actor, serial, Due::CastTick));
        Some(())
    }

    pub(super) fn tick_cast(&mut self, id: AbilityId) -> Option<()> {
        let (cast, cause) = self.renew(id, |_| {})?;
        let (view, ability) = (self.view(), &self.book.ability(cast.def).1);
        let caster = view.state.actors.get(id.actor)?;
        if let (LaunchOn::Tick, Delivery::Target(_), [first, ..]) =
            (ability.launches, &ability.delivery, cause.targets())
            && cause.targets.iter().all(|&target| view.reaches(ability, &cause, target) == Some(false))
        {
            return self.end_cast(id, CastEnd::Failed(Refusal::BadTarget(*first)));
        }
        match view.bill(caster, ability, &view.reading(&cause, Some(caster), 1), Billed::EachTick) {
            Ok(bill) => self.pay(id.actor, &cause, &bill),
            Err(Refusal::Undecided) => None,
            Err(refusal) => return self.end_cast(id, CastEnd::Failed(refusal)),
        };
        self.still(cast)?;
        self.emit_ability(id, cast.def, Some(&cause), AbilityMoment::Ticked);
        self.perform(cast, &cause, &ability.on_tick, LaunchOn::Tick)
    }

    /// Lets an active cast run its last actions and end.
    #[inline]
    pub(crate) fn finish(&mut self, id: AbilityId) -> Option<()> {
        let (cast, live) = self.cast_of(id).filter(|(_, live)| matches!(live.stage, Stage::Active(_)))?;
        let ability = &self.book.ability(cast.def).1;
        let acts = !ability.on_end.is_empty() || ability.launches == LaunchOn::End;
        let cause = if acts { self.renew(id, |_| {})?.1 } else { Arc::clone(&live.cause) };
        self.still(cast)?.stage = Stage::Ending;
        self.emit_ability(id, cast.def, Some(&cause), AbilityMoment::Ending);
        self.perform(cast, &cause, &ability.on_end, LaunchOn::End)?;
        if self.is_scripted(ability.behaviour.as_ref()) {
            self.queue(Job::Finish(id, cast.serial));
            Some(())
        } else {
            self.end_cast(id, CastEnd::Finished)
        }
    }

    pub(crate) fn end_finished(&mut self, id: AbilityId, serial: Serial) -> Option<()> {
        self.cast_of(id).filter(|(cast, _)| cast.serial == serial)?;
        self.end_cast(id, CastEnd::Finished)
    }

    /// `None` if the ability was not in use.
    #[inline]
    pub(crate) fn end_cast(&mut self, id: AbilityId, reason: CastEnd<K>) -> Option<()> {
        let def = self.cast_of(id)?.0.def;
        let (cast, ability) = (self.touch_ability(id)?.cast.take()?, &self.book.ability(def).1);
        self.emit_ability(id, def, Some(&cast.cause), AbilityMoment::Ended(reason));
        self.lower_tags(id.actor, &ability.grants);
        if cast.is_paid()
            && ability.cooldown.as_ref().is_some_and(|cooldown| cooldown.starts == CooldownStart::End)
        {
            self.use_charge(id, &cast.cause);
        }
        if !ability.effects.is_empty() {
            self.drop_kept(id.actor, cast.serial);
        }
        Some(())
    }

    pub(super) fn drop_kept(&mut self, caster: ActorId, cast: Serial) -> Option<()> {
        self.end_effects(caster, EffectEnd::Removed, None, |live| live.keeper == Some(Keeper::Cast(cast)))
            .map(drop)
    }
}
