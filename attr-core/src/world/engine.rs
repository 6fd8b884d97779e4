//! Everything that changes a world.
//!
//! Any step may end the effect or cast that the step before it was about, so steps pass ids and
//! look things up again. One that finds nothing, or on a client cannot tell, returns `None`.

mod actions;
mod apply;
mod cast;
mod cooldown;
mod death;
mod effects;
mod grant;
mod hit;
mod input;
mod launch;
mod react;
mod regenerate;
mod relink;
mod review;
mod timers;

use alloc::sync::Arc;
use core::time::Duration;

use smallvec::SmallVec;

pub(crate) use actions::Scope;
pub use apply::Applied;
pub(crate) use hit::{Amount, Blow};
pub(crate) use launch::dash_tags;
pub use relink::Loss;
pub(crate) use relink::{AbilityKeys, OldNames};
pub(crate) use review::OnLoss;

use super::{
    book::Book,
    cause::{Cause, Shared},
    dice::Dice,
    error::WorldError,
    event::{AbilityMoment, EffectMoment, Event, EventKind, Fault, Topic},
    ids::{AbilityId, AbilityIndex, ActorId, EffectId, EffectIndex, Serial, TagIndex},
    log::Log,
    profile::Traits,
    queue::{Due, Timer},
    state::{Actor, Granted, LiveEffect, Role, State},
    time::Moment,
    view::{View, is_authority},
    work::{Job, MAX_DEPTH, MAX_STEPS, Work},
};
use crate::{
    AttributeType, EffectContext,
    content::{AbilityName, BehaviourName, Clock, EffectName, TagName},
};

pub(crate) struct Engine<'a, K: AttributeType, C: EffectContext> {
    pub book: &'a Book<K, C>,
    pub state: &'a mut State<K, C>,
    pub dice: &'a mut Dice,
    pub log: &'a mut Log<K, C>,
    pub work: &'a mut Work<K, C>,
}

impl<'a, K: AttributeType, C: EffectContext> Engine<'a, K, C> {
    #[inline]
    pub(crate) fn view(&self) -> View<'_, K, C> {
        View { book: self.book, state: self.state }
    }

    /// The view, with the dice beside it.
    #[inline]
    fn rolling(&mut self) -> (View<'_, K, C>, &mut Dice) {
        (View { book: self.book, state: self.state }, self.dice)
    }

    /// An actor that this world may change.
    #[inline]
    fn own(&self, id: ActorId) -> Option<&Actor<K, C>> {
        self.state.actors.get(id).filter(|actor| actor.role != Role::Remote)
    }

    /// An actor to change. It is reviewed at the end of the operation.
    #[inline]
    pub(crate) fn touch(&mut self, id: ActorId) -> Option<&mut Actor<K, C>> {
        let actor = self.state.actors.get_mut(id)?;
        if !actor.notes.is_touched {
            self.work.revision += 1;
            (actor.notes.is_touched, actor.notes.revision) = (true, self.work.revision);
            self.work.touched.push_back(id);
        }
        Some(actor)
    }

    #[inline]
    pub(crate) fn touch_effect(&mut self, id: EffectId) -> Option<&mut LiveEffect<K, C>> {
        self.state.effect(id)?;
        self.touch(id.actor)?.effect_mut(id.serial)
    }

    #[inline]
    pub(crate) fn touch_ability(&mut self, id: AbilityId) -> Option<&mut Granted<K, C>> {
        self.state.ability(id)?;
        self.touch(id.actor)?.ability_mut(id.serial)
    }

    #[inline]
    pub(crate) fn share(&mut self, cause: Cause<K, C>) -> Shared<K, C> {
        self.work.causes.share(cause)
    }

    /// A cause like `parent`, but for what `edit` changes.
    #[inline]
    pub(crate) fn derive(
        &mut self,
        parent: &Cause<K, C>,
        edit: impl FnOnce(View<'_, K, C>, &mut Cause<K, C>),
    ) -> Shared<K, C> {
        let mut cause = parent.clone();
        cause.captured.target = None;
        edit(self.view(), &mut cause);
        self.share(cause)
    }

    /// A deadline in turns needs no timer: those are looked for as each turn ends.
    #[inline]
    pub(crate) fn schedule(&mut self, moment: Moment, actor: ActorId, serial: Serial, due: Due) {
        if moment.clock == Clock::Seconds {
            self.work.queue.push(Timer { at: moment.at, serial, actor, due });
        }
    }

    #[inline]
    fn queue(&mut self, job: Job<K, C>) {
        self.work.jobs.push_back((self.work.depth + 1, job));
    }

    /// Counts one step against the budgets, and tells whether it may be taken.
    #[inline]
    pub(crate) fn spend(&mut self, actor: ActorId) -> bool {
        self.work.steps = self.work.steps.saturating_add(1);
        let is_allowed = self.work.depth < MAX_DEPTH && self.work.steps <= MAX_STEPS;
        if !is_allowed {
            self.run_away(actor);
        }
        is_allowed
    }

    #[cold]
    fn run_away(&mut self, actor: ActorId) {
        if !core::mem::replace(&mut self.work.has_run_away, true) {
            self.announce(actor, None, EventKind::Fault(Fault::Runaway));
        }
    }

    #[cold]
    pub(crate) fn fault(&mut self, actor: ActorId, error: impl Into<WorldError>) {
        self.announce(actor, None, EventKind::Fault(Fault::Error(error.into())));
    }

    /// Runs a step that may set off others, unless the chain is too long already.
    #[inline]
    fn nested<R>(&mut self, actor: ActorId, step: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        if !self.spend(actor) {
            return None;
        }
        self.work.depth += 1;
        let outcome = step(self);
        self.work.depth -= 1;
        outcome
    }

    /// Records an event if it is wanted, and queues it for each of `listeners`.
    #[inline(always)]
    fn emit(
        &mut self,
        topic: Topic,
        actor: ActorId,
        cause: Option<&Shared<K, C>>,
        listeners: &[&BehaviourName],
        kind: impl FnOnce() -> EventKind<K>,
    ) {
        let is_copied = !listeners.is_empty() | self.log.tapped.has(topic);
        if is_copied | self.log.topics.has(topic) {
            let time = Duration::from_nanos(self.state.time);
            self.log.events.push_back(Event { actor, time, kind: kind(), cause: cause.map(Arc::clone) });
            if is_copied {
                self.copy_last_event(topic, listeners);
            }
        }
    }

    /// Gives the newest event to the server and to `listeners`, and drops it if the game wants none.
    #[inline(never)]
    fn copy_last_event(&mut self, topic: Topic, listeners: &[&BehaviourName]) {
        let Some(event) = self.log.events.pop_back() else { return };
        if is_authority(*self.dice) {
            listeners.iter().for_each(|name| self.queue(Job::Hook(name.index(), event.clone())));
        }
        self.log.record(topic, event);
    }

    /// Records an event that no behaviour hears.
    #[inline]
    pub(crate) fn announce(&mut self, actor: ActorId, cause: Option<&Shared<K, C>>, kind: EventKind<K>) {
        self.emit(kind.topic(), actor, cause, &[], || kind);
    }

    /// Records a change to an actor, which the behaviours of its effects hear.
    #[inline]
    pub(crate) fn tell_of(&mut self, topic: Topic, id: ActorId, kind: impl FnOnce() -> EventKind<K>) {
        let (book, mut listeners) = (self.book, SmallVec::<[&BehaviourName; 4]>::new());
        if !book.code.behaviours.is_empty()
            && let Some(actor) = self.state.actors.get(id)
        {
            for live in actor.effects_that(Traits::SCRIPTED) {
                let name = book.effect(live.def).1.behaviour.as_ref();
                listeners.extend(name.filter(|name| !listeners.contains(name)));
            }
        }
        self.emit(topic, id, None, &listeners, kind);
    }

    #[inline(always)]
    fn emit_effect(&mut self, id: EffectId, def: EffectIndex, cause: &Shared<K, C>, moment: EffectMoment) {
        let (name, effect) = self.book.effect(def);
        let kind = || EventKind::Effect { id, name: EffectName(name.clone()), moment };
        self.emit(moment.topic(), id.actor, Some(cause), effect.behaviour.as_ref().as_slice(), kind);
    }

    #[inline(always)]
    fn emit_ability(
        &mut self,
        id: AbilityId,
        def: AbilityIndex,
        cause: Option<&Shared<K, C>>,
        moment: AbilityMoment<K>,
    ) {
        let ((name, ability), topic) = (self.book.ability(def), moment.topic());
        let kind = || EventKind::Ability { id, name: AbilityName(name.clone()), moment };
        self.emit(topic, id.actor, cause, ability.behaviour.as_ref().as_slice(), kind);
    }

    /// Whether a behaviour of this name would run here.
    #[inline]
    fn is_scripted(&self, behaviour: Option<&BehaviourName>) -> bool {
        behaviour.is_some() && is_authority(*self.dice)
    }

    #[inline]
    pub(crate) fn raise_tags<'t>(&mut self, id: ActorId, tags: impl IntoIterator<Item = &'t TagName>) {
        let book = self.book;
        for tag in tags.into_iter().flat_map(|tag| book.lineage(TagIndex::of(tag))) {
            if self.touch(id).is_some_and(|actor| actor.tags.raise(tag, 1)) {
                self.tell_of(Topic::Tags, id, || EventKind::TagGained(book.tag(tag).clone()));
            }
        }
    }

    #[inline]
    pub(crate) fn lower_tags<'t>(&mut self, id: ActorId, tags: impl IntoIterator<Item = &'t TagName>) {
        let book = self.book;
        for tag in tags.into_iter().flat_map(|tag| book.lineage(TagIndex::of(tag))) {
            if self.touch(id).is_some_and(|actor| actor.tags.lower(tag)) {
                self.tell_of(Topic::Tags, id, || EventKind::TagLost(book.tag(tag).clone()));
            }
        }
    }
}
