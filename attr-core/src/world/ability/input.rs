//! Casting at the game's request, and keys going down and up.

use alloc::sync::Arc;
use core::{mem, ops::Bound};

use smallvec::SmallVec;

use super::{
    checks::{Checked, Checks},
    costs::Costs,
    state::{CastPhase, GrantedAbility},
};
use crate::{
    AttributeType, EffectContext,
    content::{Clock, Input, LaunchOn},
    world::{
        base::{
            AbilityId, AbilityMoment, ActorId, Captured, CastEnd, Cause, Deadline, Due, Length, MILLISECOND,
            SharedCause,
        },
        engine::Engine,
        scratch::Job,
        script::actions::ActionScope,
    },
};

/// A held key casts no faster than this, even with no cooldown.
const REPEAT_GAP: u64 = 10 * MILLISECOND;

/// Drops what a cause captured when it was used before, but for how deep in a chain it is.
#[inline]
fn make_aim<K: AttributeType, C>(cause: &mut Cause<K, C>) {
    if cause.captured.source.is_some() {
        let Captured { chain, is_reaction, request, .. } = cause.captured;
        (cause.captured, cause.launch) =
            (Captured { chain, is_reaction, request, ..Captured::default() }, None);
    }
}

/// The aim of a held ability that is free to be cast again.
fn waiting_aim<K: AttributeType, C>(granted: &GrantedAbility<K, C>) -> Option<&SharedCause<K, C>> {
    granted.held.as_ref().filter(|_| granted.rests_until.is_none() && granted.cast.is_none())
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Casts it once, whatever its key would do.
    pub(crate) fn cast(&mut self, id: AbilityId, aim: &Cause<K, C>) -> Checked<K> {
        let mut costs = Costs::new();
        let (cause, checked) = self.take_cause(|view, cause| {
            cause.copy_from(aim);
            make_aim(cause);
            view.capture_and_check(id, cause, Checks::Start, &mut costs)
        });
        if checked.is_ok()
            && let Some(cast) = self.open_cast(id, &cause)
        {
            self.start(cast, &cause, &costs);
        }
        self.scratch.causes.keep(cause);
        checked
    }

    pub(crate) fn press(&mut self, id: AbilityId, mut aim: Cause<K, C>) -> Checked<K> {
        let (caster, granted) = self.view().granted(id)?;
        let def = granted.def;
        make_aim(&mut aim);
        match self.rules.ability(def).input {
            Input::Toggle if granted.cast.is_some() => self.end_by_key(id),
            Input::Charge(_) => {
                self.view().check_cause(granted, &aim)?;
                self.view().capture_and_check(id, &mut aim, Checks::Readiness, &mut Costs::new())?;
                let cause = self.share(aim);
                self.open_cast(id, &cause);
                self.emit_ability(id, def, Some(&cause), AbilityMoment::Charging);
            }
            Input::Repeat if !caster.is_dead() => {
                self.view().check_cause(granted, &aim)?;
                let held = self.cast_cause(id, &aim);
                self.hold_key(id, held);
                return self.repeat_with(id, &aim);
            }
            _ => return self.cast(id, &aim),
        }
        Ok(())
    }

    pub(crate) fn release(&mut self, id: AbilityId) -> Checked<K> {
        let (_, granted) = self.view().granted(id)?;
        let input = &self.rules.ability(granted.def).input;
        match (input, granted.cast.as_ref()) {
            (Input::Hold, Some(_)) => self.end_by_key(id),
            (_, Some(cast)) if let CastPhase::Charging(since) = cast.stage => {
                let (cause, mut held) = (Arc::clone(&cast.cause), self.state.time.saturating_sub(since));
                if let Input::Charge(most) = input {
                    let most = self.eval(&ActionScope::new(&cause, Some(id.actor)), |context, rng| {
                        context.length(most, rng)
                    });
                    held = most.map_or(held, |most| held.min(most.amount));
                }
                self.recheck(id, &|cause| cause.captured.held = held as f64 / 1e9, Self::start)?;
            }
            _ => {}
        }
        if self.state.ability(id).is_some_and(|granted| granted.held.is_some()) {
            self.hold_key(id, None);
        }
        Ok(())
    }

    /// An active cast finishes, and an earlier one is cancelled.
    fn end_by_key(&mut self, id: AbilityId) {
        match self.cast_of(id) {
            Some((_, cast)) if cast.is_paid() => self.finish(id),
            _ => self.end_cast(id, CastEnd::Cancelled),
        };
    }

    /// Changes what a held key, and the cast in progress, are aimed at.
    pub(crate) fn aim(&mut self, id: AbilityId, mut aim: Cause<K, C>) -> Checked<K> {
        let view = self.view();
        let (caster, granted) = view.granted(id)?;
        view.check_cause(granted, &aim)?;
        make_aim(&mut aim);
        let is_held = granted.held.is_some();
        if let Some(cast) = &granted.cast {
            let mut aimed = Cause { captured: cast.cause.captured.clone(), ..aim.clone() };
            view.capture_cast(id, caster, granted, &mut aimed);
            // No commit is left to check the aim of the launches to come.
            if cast.is_paid() && view.rules.ability(granted.def).launches != LaunchOn::Activation {
                view.check_aim(granted, &view.context(&aimed, Some(caster), 1))?;
            }
            let aimed = self.share(aimed);
            if let Some(cast) = self.touch_ability(id).and_then(|granted| granted.cast.as_mut()) {
                cast.cause = aimed;
            }
        }
        if is_held {
            let held = self.cast_cause(id, &aim);
            self.hold_key(id, held);
        }
        Ok(())
    }

    /// Holds a repeating ability's key down with this aim, or lets go of it.
    pub(crate) fn hold_key(&mut self, id: AbilityId, aim: Option<SharedCause<K, C>>) -> Option<()> {
        let old = mem::replace(&mut self.touch_ability(id)?.held, aim);
        for &target in old.iter().flat_map(|old| old.targets()) {
            self.scratch.held_keys.remove(&(target, id));
        }
        self.note_held_key(id)
    }

    /// Notes a key that is held, so that it is tried again when its actor or a target changes.
    pub(crate) fn note_held_key(&mut self, id: AbilityId) -> Option<()> {
        let actor = self.state.actors.get_mut(id.actor)?;
        if let Some(aim) = &actor.ability(id.serial)?.held {
            self.scratch.held_keys.extend(aim.targets().iter().map(|&target| (target, id)));
            actor.cache.may_hold_key = true;
        }
        Some(())
    }

    fn repeat_with(&mut self, id: AbilityId, aim: &Cause<K, C>) -> Checked<K> {
        self.cast(id, aim)?;
        let until = self.state.now(id.actor).after(Length::new(REPEAT_GAP, Clock::Seconds));
        if let Some(granted) = self.touch_ability(id) {
            granted.rests_until = Some(until);
            self.schedule(until, id.actor, id.serial, Due::Repeat);
        }
        Ok(())
    }

    /// The abilities whose keys are held on `target`, or on anyone.
    fn keys_aimed_at(&self, target: Option<ActorId>) -> impl Iterator<Item = AbilityId> {
        let from = target.map_or(Bound::Unbounded, |target| Bound::Included((target, AbilityId::LOWEST)));
        let keys = self.scratch.held_keys.range((from, Bound::Unbounded));
        keys.take_while(move |(aimed_at, _)| target.is_none_or(|target| *aimed_at == target))
            .map(|&(_, ability)| ability)
    }

    /// Lets the keys that are aimed at `target`, or at anyone, try again: a target that was dead or a
    /// friend may now be neither.
    pub(crate) fn retry_held_keys(&mut self, target: Option<ActorId>) {
        let mut holders: SmallVec<[ActorId; 16]> =
            self.keys_aimed_at(target).map(|ability| ability.actor).collect();
        holders.sort_unstable();
        holders.into_iter().for_each(|holder| _ = self.touch(holder));
    }

    /// Queues a cast of each held ability that could be cast now.
    #[inline(never)]
    pub(crate) fn queue_repeats(&mut self, actor: ActorId) -> Option<()> {
        let (view, holder) = (self.view(), self.own(actor)?);
        let holds_key = holder.abilities.iter().any(|granted| granted.held.is_some());
        let ready = holder.abilities.iter().filter_map(|granted| {
            // A held key mostly waits for its cooldown, which can be seen without a copy of the aim.
            let aim = waiting_aim(granted).filter(|_| !view.is_plainly_on_cooldown(holder, granted))?;
            let (id, mut aim) = (AbilityId { actor, serial: granted.serial }, (**aim).clone());
            view.capture_and_check(id, &mut aim, Checks::Start, &mut Costs::new()).ok().map(|()| id)
        });
        for id in ready.collect::<SmallVec<[_; 2]>>() {
            self.queue(Job::Repeat(id));
        }
        self.state.actors.get_mut(actor)?.cache.may_hold_key = holds_key;
        Some(())
    }

    /// Does so for the others that hold a key on `target`, which may meet `affects_only` now. To touch them
    /// instead would never end for two that aim at each other.
    #[inline(never)]
    pub(crate) fn queue_repeats_aimed_at(&mut self, target: ActorId) {
        let is_waiting = |&id: &AbilityId| {
            // One that has been touched is yet to be flushed, and looks for itself.
            self.view().granted(id).is_ok_and(|(holder, granted)| {
                !holder.cache.is_touched && self.rules.ability(granted.def).affects_only.is_set
            })
        };
        let holders: SmallVec<[ActorId; 16]> =
            self.keys_aimed_at(Some(target)).filter(is_waiting).map(|ability| ability.actor).collect();
        holders.into_iter().for_each(|holder| _ = self.queue_repeats(holder));
    }

    pub(crate) fn repeat(&mut self, id: AbilityId) -> Option<()> {
        let aim = Arc::clone(waiting_aim(self.state.ability(id)?)?);
        self.repeat_with(id, &aim).ok()
    }

    /// A held key has rested long enough. `None` if that deadline has moved.
    pub(crate) fn end_rest(&mut self, id: AbilityId, deadline: Deadline) -> Option<()> {
        self.own(id.actor)?.ability(id.serial).filter(|granted| granted.rests_until == Some(deadline))?;
        self.touch_ability(id)?.rests_until = None;
        Some(())
    }
}
