//! Keys going down and up.

use alloc::sync::Arc;

use smallvec::SmallVec;

use super::Engine;
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Input, LaunchOn},
    world::{
        cause::{Captured, Cause},
        event::{AbilityMoment, CastEnd},
        ids::{AbilityId, ActorId},
        queue::Due,
        refusal::Refusal,
        state::{Actor, Granted, Stage},
        time::{Length, MILLISECOND},
        view::{Bill, Checks, View},
        work::Job,
    },
};

/// A held key casts no faster than this, even with no cooldown.
const REPEAT_GAP: u64 = 10 * MILLISECOND;

type Holding<'a, K, C> = (&'a Actor<K, C>, &'a Granted<K, C>);
type Verdict<K, T = ()> = Result<T, Refusal<K>>;

impl<'a, K: AttributeType, C: EffectContext> View<'a, K, C> {
    #[inline]
    pub(crate) fn granted(self, id: AbilityId) -> Verdict<K, Holding<'a, K, C>> {
        let caster = self.state.actors.get(id.actor);
        caster.and_then(|caster| Some((caster, caster.ability(id.serial)?))).ok_or(Refusal::NotGranted)
    }

    /// Signs `cause`, and checks a cast with it.
    #[inline]
    pub(crate) fn sign_and_check(
        self,
        id: AbilityId,
        cause: &mut Cause<K, C>,
        checks: Checks,
    ) -> Verdict<K, Bill<K>> {
        let (caster, granted) = self.granted(id)?;
        self.sign(id, caster, granted, cause);
        self.check_cast(id, caster, granted, cause, checks)
    }
}

/// Drops what a cause captured in an earlier life, but for how deep in a chain it is.
#[inline]
fn as_aim<K: AttributeType, C>(mut cause: Cause<K, C>) -> Cause<K, C> {
    if cause.captured.source.is_some() {
        let Captured { chain, is_reaction, request, .. } = cause.captured;
        (cause.captured, cause.launch) =
            (Captured { chain, is_reaction, request, ..Captured::default() }, None);
    }
    cause
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Casts it once, whatever its key would do.
    #[inline]
    pub(crate) fn cast(&mut self, id: AbilityId, cause: Cause<K, C>) -> Verdict<K> {
        let mut cause = as_aim(cause);
        let bill = self.view().sign_and_check(id, &mut cause, Checks::Start)?;
        let cause = self.share(cause);
        self.open_cast(id, &cause);
        self.start(id, &cause, &bill);
        Ok(())
    }

    pub(crate) fn press(&mut self, id: AbilityId, cause: Cause<K, C>) -> Verdict<K> {
        let (caster, granted) = self.view().granted(id)?;
        let (def, mut cause) = (granted.def, as_aim(cause));
        match self.book.ability(def).1.input {
            Input::Toggle if granted.cast.is_some() => self.let_go(id),
            Input::Charge(_) => {
                self.view().check_cause(granted, &cause)?;
                self.view().sign_and_check(id, &mut cause, Checks::Readiness)?;
                let cause = self.share(cause);
                self.open_cast(id, &cause);
                self.emit_ability(id, def, Some(&cause), AbilityMoment::Charging);
            }
            Input::Repeat if !caster.is_dead() => {
                self.view().check_cause(granted, &cause)?;
                let held = self.signed(id, cause.clone());
                self.touch_ability(id).ok_or(Refusal::NotGranted)?.held = held;
                return self.repeat_with(id, cause);
            }
            _ => return self.cast(id, cause),
        }
        Ok(())
    }

    pub(crate) fn release(&mut self, id: AbilityId) -> Verdict<K> {
        let (_, granted) = self.view().granted(id)?;
        let input = &self.book.ability(granted.def).1.input;
        match (input, granted.cast.as_ref()) {
            (Input::Hold, Some(_)) => self.let_go(id),
            (_, Some(cast)) if let Stage::Charging(since) = cast.stage => {
                let mut cause = (*cast.cause).clone();
                let most = if let Input::Charge(most) = input {
                    self.read(&super::Scope::new(&Arc::clone(&cast.cause), Some(id.actor)), |at, dice| {
                        at.length(most, dice)
                    })
                } else {
                    None
                };
                let held = self.state.time.saturating_sub(since);
                cause.captured.held = most.map_or(held, |most| held.min(most.amount)) as f64 / 1e9;
                let checked = self.view().sign_and_check(id, &mut cause, Checks::Commit);
                let bill = checked.inspect_err(|refusal| {
                    if *refusal != Refusal::Undecided {
                        self.end_cast(id, CastEnd::Failed(refusal.clone()));
                    }
                })?;
                let cause = self.share(cause);
                self.start(id, &cause, &bill);
            }
            _ => {}
        }
        if self.state.ability(id).is_some_and(|granted| granted.held.is_some()) {
            self.touch_ability(id).ok_or(Refusal::NotGranted)?.held = None;
        }
        Ok(())
    }

    /// Its key ends it: an active cast finishes, and an earlier one is cancelled.
    fn let_go(&mut self, id: AbilityId) {
        match self.state.ability(id).and_then(|granted| granted.cast.as_ref()) {
            Some(cast) if cast.is_paid() => self.finish(id),
            _ => self.end_cast(id, CastEnd::Cancelled),
        };
    }

    /// Changes what a held key, and the cast in progress, are aimed at.
    pub(crate) fn aim(&mut self, id: AbilityId, cause: Cause<K, C>) -> Verdict<K> {
        let view = self.view();
        let (caster, granted) = view.granted(id)?;
        view.check_cause(granted, &cause)?;
        let (cause, is_held) = (as_aim(cause), granted.held.is_some());
        if let Some(cast) = &granted.cast {
            let mut aimed = Cause { captured: cast.cause.captured.clone(), ..cause.clone() };
            view.sign(id, caster, granted, &mut aimed);
            // No commit is left to check the aim of the launches to come.
            if cast.is_paid() && view.book.ability(granted.def).1.launches != LaunchOn::Activation {
                view.check_aim(granted, &view.reading(&aimed, Some(caster), 1))?;
            }
            let aimed = self.share(aimed);
            if let Some(cast) = self.touch_ability(id).and_then(|granted| granted.cast.as_mut()) {
                cast.cause = aimed;
            }
        }
        if is_held {
            let held = self.signed(id, cause);
            self.touch_ability(id).ok_or(Refusal::NotGranted)?.held = held;
        }
        Ok(())
    }

    fn repeat_with(&mut self, id: AbilityId, cause: Cause<K, C>) -> Verdict<K> {
        self.cast(id, cause)?;
        let until = self.state.now(id.actor).after(Length::new(REPEAT_GAP, Clock::Seconds));
        if let Some(granted) = self.touch_ability(id) {
            granted.rests_until = Some(until);
            self.schedule(until, id.actor, id.serial, Due::Repeat);
        }
        Ok(())
    }

    /// The aim of a held ability that is free to be cast again.
    fn waiting_aim(granted: &Granted<K, C>) -> Option<Cause<K, C>> {
        let held =
            granted.held.as_deref().filter(|_| granted.rests_until.is_none() && granted.cast.is_none());
        held.cloned()
    }

    /// Lets held keys try again, now that a target which was dead or a friend may be neither.
    pub(crate) fn retry_held_keys(&mut self) {
        self.work.key_holders.retain(|&id| self.state.actors.get(id).is_some_and(Actor::holds_a_key));
        for id in self.work.key_holders.iter().copied().collect::<SmallVec<[_; 16]>>() {
            self.touch(id);
        }
    }

    /// Queues a cast of each held ability that could be cast now.
    pub(super) fn queue_repeats(&mut self, actor: ActorId) -> Option<()> {
        self.work.key_holders.insert(actor);
        let view = self.view();
        let ready = self.own(actor)?.abilities.iter().filter_map(|granted| {
            let id = AbilityId { actor, serial: granted.serial };
            view.sign_and_check(id, &mut Self::waiting_aim(granted)?, Checks::Start).ok().map(|_| id)
        });
        for id in ready.collect::<SmallVec<[_; 2]>>() {
            self.queue(Job::Repeat(id));
        }
        Some(())
    }

    pub(crate) fn repeat(&mut self, id: AbilityId) -> Option<()> {
        let cause = Self::waiting_aim(self.state.ability(id)?)?;
        self.repeat_with(id, cause).ok()
    }
}
