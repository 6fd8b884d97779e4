//! Recording events, and queuing them for the behaviours and the server that hear them.

use core::time::Duration;

use super::{
    base::{
        AbilityId, AbilityIndex, AbilityMoment, ActorId, BehaviourIndex, EffectId, EffectIndex, EffectMoment,
        Event, EventKind, LaunchId, LaunchMoment, SharedCause, Topic,
    },
    defs::{EffectFlags, TagSet},
    engine::{Engine, Listeners},
    log::{CastStep, Record},
    scratch::Job,
};
use crate::{AttributeType, EffectContext};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Whether the game or a server records this topic.
    #[inline]
    pub(crate) fn is_recorded(&self, topic: Topic) -> bool {
        self.log.topics.has(topic) | self.tap.topics.has(topic)
    }

    /// Emits one of the frequent events. `tags` are a hit's.
    #[inline]
    pub(crate) fn emit_record(
        &mut self,
        (topic, record): (Topic, Record<K>),
        actor: ActorId,
        cause: Option<&SharedCause<K, C>>,
        listeners: &[BehaviourIndex],
        tags: &TagSet,
    ) {
        if self.log.topics.has(topic) {
            if matches!(record, Record::Hit(..)) {
                self.log.push_tags(tags);
            }
            self.log.push(actor, self.state.time, cause, record);
        }
        if !listeners.is_empty() | self.tap.topics.has(topic) {
            self.copy_record(record, actor, cause, listeners, tags);
        }
    }

    #[inline(never)]
    fn copy_record(
        &mut self,
        record: Record<K>,
        actor: ActorId,
        cause: Option<&SharedCause<K, C>>,
        listeners: &[BehaviourIndex],
        tags: &TagSet,
    ) {
        let mut tags = tags.iter();
        let kind =
            record.expand(self.rules, actor, || tags.next(), || unreachable!("`emit` takes other kinds"));
        self.copy_event(kind, actor, cause, listeners);
    }

    /// Gives an event to `listeners`, and to the server if it wants it.
    fn copy_event(
        &mut self,
        kind: EventKind<K>,
        actor: ActorId,
        cause: Option<&SharedCause<K, C>>,
        listeners: &[BehaviourIndex],
    ) {
        let event = Event { actor, time: Duration::from_nanos(self.state.time), kind, cause: cause.cloned() };
        for &behaviour in listeners.iter().filter(|_| self.rng.is_authority()) {
            self.scratch.heard.push_back(event.clone());
            self.scratch.jobs.push_back((self.scratch.depth + 1, Job::Hear(behaviour)));
        }
        if self.tap.topics.has(event.kind.topic()) && self.tap.owner.strong_count() > 0 {
            self.tap.push(event);
        }
    }

    /// Emits any event.
    pub(crate) fn emit(
        &mut self,
        actor: ActorId,
        cause: Option<&SharedCause<K, C>>,
        listeners: &[BehaviourIndex],
        kind: EventKind<K>,
    ) {
        let topic = kind.topic();
        if !listeners.is_empty() | self.tap.topics.has(topic) {
            self.copy_event(kind.clone(), actor, cause, listeners);
        }
        if self.log.topics.has(topic) {
            self.log.push_kind(actor, self.state.time, cause, kind);
        }
    }

    /// Emits an event that no behaviour hears.
    pub(crate) fn announce(&mut self, actor: ActorId, cause: Option<&SharedCause<K, C>>, kind: EventKind<K>) {
        self.emit(actor, cause, &[], kind);
    }

    /// Adds the behaviour of each of the actor's effects, unless it is there already.
    pub(crate) fn add_listeners(&self, id: ActorId, listeners: &mut Listeners) {
        let effects = self
            .state
            .actors
            .get(id)
            .into_iter()
            .flat_map(|actor| actor.effects.with(EffectFlags::BEHAVIOUR));
        for behaviour in effects.filter_map(|live| self.rules.effect(live.def).behaviour) {
            if !listeners.contains(&behaviour) {
                listeners.push(behaviour);
            }
        }
    }

    /// Emits a change to an actor, which the behaviours of its effects hear.
    pub(crate) fn emit_change(&mut self, id: ActorId, kind: EventKind<K>) {
        let mut listeners = Listeners::new();
        self.add_listeners(id, &mut listeners);
        self.emit(id, None, &listeners, kind);
    }

    /// As [`emit_change`](Self::emit_change), for a changed value or tag.
    #[inline]
    pub(crate) fn record_change(&mut self, id: ActorId, topic: Topic, record: Record<K>) {
        if self.rules.combat.has_behaviours {
            self.record_heard_change(id, topic, record);
        } else {
            self.emit_record((topic, record), id, None, &[], TagSet::EMPTY);
        }
    }

    #[inline(never)]
    fn record_heard_change(&mut self, id: ActorId, topic: Topic, record: Record<K>) {
        let mut listeners = Listeners::new();
        self.add_listeners(id, &mut listeners);
        self.emit_record((topic, record), id, None, &listeners, TagSet::EMPTY);
    }

    pub(crate) fn emit_effect(
        &mut self,
        id: EffectId,
        def: EffectIndex,
        cause: &SharedCause<K, C>,
        moment: EffectMoment,
    ) {
        let (record, listener) = (Record::Effect(id.serial, def, moment), &self.rules.effect(def).behaviour);
        self.emit_record((moment.topic(), record), id.actor, Some(cause), listener.as_slice(), TagSet::EMPTY);
    }

    pub(crate) fn emit_step(
        &mut self,
        id: AbilityId,
        def: AbilityIndex,
        cause: Option<&SharedCause<K, C>>,
        step: CastStep,
    ) {
        let topic = if matches!(step, CastStep::CooldownStarted | CastStep::Recharged) {
            Topic::Cooldowns
        } else {
            Topic::Casts
        };
        let (record, listener) = (Record::Cast(id.serial, def, step), &self.rules.ability(def).behaviour);
        self.emit_record((topic, record), id.actor, cause, listener.as_slice(), TagSet::EMPTY);
    }

    /// As [`emit_step`](Self::emit_step), for any moment.
    pub(crate) fn emit_ability(
        &mut self,
        id: AbilityId,
        def: AbilityIndex,
        cause: Option<&SharedCause<K, C>>,
        moment: AbilityMoment<K>,
    ) {
        let ability = self.rules.ability(def);
        let kind = EventKind::Ability { id, name: ability.name.clone(), moment };
        self.emit(id.actor, cause, ability.behaviour.as_slice(), kind);
    }

    pub(crate) fn emit_launch(
        &mut self,
        id: LaunchId,
        def: AbilityIndex,
        caster: ActorId,
        cause: &SharedCause<K, C>,
        moment: LaunchMoment,
    ) {
        let ability = self.rules.ability(def);
        let listeners = ability.behaviour.as_slice();
        if let LaunchMoment::Hit(target) = moment {
            let record = Record::LaunchHit(id, def, target);
            self.emit_record((Topic::Launches, record), caster, Some(cause), listeners, TagSet::EMPTY);
        } else {
            self.emit(
                caster,
                Some(cause),
                listeners,
                EventKind::Launch { id, name: ability.name.clone(), moment },
            );
        }
    }
}
