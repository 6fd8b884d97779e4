//! The mutable view of a world. Each subject adds the steps that are its own.
//!
//! Any step may end the effect or cast that the step before it was about, so steps pass ids and
//! look things up again. One that finds nothing, or on a client cannot tell, returns `None`.

use core::mem;

use smallvec::SmallVec;

use super::{
    ability::state::GrantedAbility,
    actor::state::{Actor, Role},
    base::{
        AbilityId, ActorId, BehaviourIndex, Cause, Deadline, Due, EffectId, EffectIndex, EventKind, Fault,
        Rng, Serial, SharedCause, Timer, WorldError,
    },
    binding::Binding,
    effect::state::LiveEffect,
    log::{EventLog, Tap},
    scratch::{Job, MAX_DEPTH, Scratch},
    state::State,
    view::WorldView,
};
use crate::{AttributeType, EffectContext, content::Clock};

/// The behaviours that hear one event.
pub(crate) type Listeners = SmallVec<[BehaviourIndex; 4]>;

pub(crate) struct Engine<'a, K: AttributeType, C: EffectContext> {
    pub rules: &'a Binding<K, C>,
    pub state: &'a mut State<K, C>,
    pub rng: &'a mut Rng,
    pub log: &'a mut EventLog<K, C>,
    pub tap: &'a mut Tap<K, C>,
    pub scratch: &'a mut Scratch<K, C>,
}

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    #[inline]
    pub(crate) fn view(&self) -> WorldView<'_, K, C> {
        WorldView { rules: self.rules, state: self.state }
    }

    #[inline]
    pub(crate) fn view_and_rng(&mut self) -> (WorldView<'_, K, C>, &mut Rng) {
        (WorldView { rules: self.rules, state: self.state }, self.rng)
    }

    /// An actor that this world may change.
    #[inline]
    pub(crate) fn own(&self, id: ActorId) -> Option<&Actor<K, C>> {
        self.state.actors.get(id).filter(|actor| actor.role != Role::Remote)
    }

    /// An actor to change. It is flushed at the end of the operation.
    #[inline]
    pub(crate) fn touch(&mut self, id: ActorId) -> Option<&mut Actor<K, C>> {
        self.state.actors.touch(id, &mut self.scratch.touched)
    }

    #[inline]
    pub(crate) fn touch_effect(&mut self, id: EffectId) -> Option<&mut LiveEffect<K, C>> {
        let place = self.state.actors.get(id.actor)?.effects.place(id.serial)?;
        Some(self.touch(id.actor)?.effects.at_mut(place))
    }

    #[inline]
    pub(crate) fn touch_ability(&mut self, id: AbilityId) -> Option<&mut GrantedAbility<K, C>> {
        let place = self.state.actors.get(id.actor)?.ability_place(id.serial)?;
        self.touch(id.actor)?.abilities.get_mut(place)
    }

    /// A cause from the pool, which `fill` overwrites. Give it back with [`ArcPool::keep`].
    #[inline]
    pub(crate) fn take_cause<R>(
        &mut self,
        fill: impl FnOnce(WorldView<'_, K, C>, &mut Cause<K, C>) -> R,
    ) -> (SharedCause<K, C>, R) {
        let view = WorldView { rules: self.rules, state: self.state };
        self.scratch.causes.take(|cause| fill(view, cause))
    }

    pub(crate) fn share(&mut self, cause: Cause<K, C>) -> SharedCause<K, C> {
        self.scratch.causes.share(|place| *place = cause)
    }

    /// A cause like `parent`, but for what `edit` changes. It has no captured target.
    #[inline]
    pub(crate) fn derive(
        &mut self,
        parent: &Cause<K, C>,
        edit: impl FnOnce(WorldView<'_, K, C>, &mut Cause<K, C>),
    ) -> SharedCause<K, C> {
        let view = WorldView { rules: self.rules, state: self.state };
        self.scratch.causes.share(|cause| {
            cause.copy_from(parent);
            edit(view, cause);
        })
    }

    /// Checks a cause that the game gave, for `effect` if there is one, and runs `step` with it.
    #[inline]
    pub(crate) fn with_cause<R>(
        &mut self,
        given: &mut Cause<K, C>,
        effect: Option<EffectIndex>,
        step: impl FnOnce(&mut Self, &SharedCause<K, C>) -> R,
    ) -> Result<R, WorldError> {
        let (rules, mut pooled) = (self.rules, None);
        let needs = effect.map_or(&[][..], |def| rules.effect_needs(def));
        if !(needs.is_empty() && given.is_blank(&rules.blank.context)) {
            self.view().accept(given, needs)?;
            pooled = Some(self.scratch.causes.take(|cause| cause.copy_from(given)).0);
        }
        let outcome = step(self, pooled.as_ref().unwrap_or(&rules.blank));
        pooled.into_iter().for_each(|cause| self.scratch.causes.keep(cause));
        Ok(outcome)
    }

    /// A deadline in turns needs no timer: those are looked for as each turn ends.
    #[inline]
    pub(crate) fn schedule(&mut self, deadline: Deadline, actor: ActorId, serial: Serial, due: Due) {
        if deadline.clock == Clock::Seconds {
            self.scratch.timers.push(Timer { at: deadline.at, serial, actor, due });
        }
    }

    #[inline]
    pub(crate) fn queue(&mut self, job: Job<K, C>) {
        self.scratch.jobs.push_back((self.scratch.depth + 1, job));
    }

    /// Counts one step against the budgets, and tells whether it may be taken.
    #[inline]
    pub(crate) fn spend(&mut self, actor: ActorId) -> bool {
        self.scratch.steps = self.scratch.steps.saturating_add(1);
        let is_allowed = self.scratch.depth < MAX_DEPTH && !self.scratch.is_out_of_steps();
        if !is_allowed {
            self.run_away(actor);
        }
        is_allowed
    }

    /// Counts the rounds that so many effects went through without settling. Otherwise each step of a long
    /// chain could go through them all again.
    #[cold]
    pub(crate) fn spend_rounds(&mut self, effects: usize) {
        self.scratch.steps = self.scratch.steps.saturating_add(MAX_DEPTH.saturating_mul(effects as u32));
    }

    /// Runs a step that may set off others, unless the chain is too long already.
    #[inline]
    pub(crate) fn nested<R>(
        &mut self,
        actor: ActorId,
        step: impl FnOnce(&mut Self) -> Option<R>,
    ) -> Option<R> {
        if !self.spend(actor) {
            return None;
        }
        self.scratch.depth += 1;
        let outcome = step(self);
        self.scratch.depth -= 1;
        outcome
    }

    /// Records that a limit was met, once in each operation.
    #[cold]
    pub(crate) fn run_away(&mut self, actor: ActorId) {
        if !mem::replace(&mut self.scratch.has_run_away, true) {
            self.announce(actor, None, EventKind::Fault(Fault::Runaway));
        }
    }

    #[cold]
    pub(crate) fn fault(&mut self, actor: ActorId, error: impl Into<WorldError>) {
        self.announce(actor, None, EventKind::Fault(Fault::Error(error.into())));
    }

    /// Whether `behaviour` is one, and would run in this world.
    #[inline]
    pub(crate) fn runs(&self, behaviour: Option<BehaviourIndex>) -> bool {
        behaviour.is_some() && self.rng.is_authority()
    }
}
