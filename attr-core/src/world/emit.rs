//! Recording events, and queuing them for the behaviours and the server that hear them.

use core::time::Duration;

use super::{
    base::{
        AbilityId, AbilityIndex, AbilityMoment, ActorId, BehaviourIndex, EffectId, EffectIndex, EffectMoment,
        Event, EventKind, LaunchId, LaunchMoment, SharedCause, Topic,
    },
    defs::EffectFlags,
    engine::{Engine, Listeners},
    scratch::Job,
};
use crate::{AttributeType, EffectContext};

impl<K: AttributeType, C: EffectContext> Engine<'_, K, C> {
    /// Whether the game or a server records this topic.
    #[inline]
    pub(crate) fn is_recorded(&self, topic: Topic) -> bool {
        self.log.topics.has(topic) | self.tap.topics.has(topic)
    }

    /// Emits an event, which is built only if someone wants it.
    #[inline(always)]
    pub(crate) fn emit_with(
        &mut self,
        topic: Topic,
        actor: ActorId,
        cause: Option<&SharedCause<K, C>>,
        listeners: &[BehaviourIndex],
        kind: impl FnOnce() -> EventKind<K>,
    ) {
        let is_copied = !listeners.is_empty() | self.tap.topics.has(topic);
        if is_copied | self.log.topics.has(topic) {
            let time = Duration::from_nanos(self.state.time);
            self.log.push_with(
                #[inline(always)]
                || Event { actor, time, cause: cause.cloned(), kind: kind() },
            );
            if is_copied {
                self.pass_on_newest(topic, listeners);
            }
        }
    }

    /// Gives the newest event to `listeners`, and to the server if it wants it.
    #[inline(never)]
    fn pass_on_newest(&mut self, topic: Topic, listeners: &[BehaviourIndex]) {
        let Some(event) = self.log.copy_newest(topic) else { return };
        for &behaviour in listeners.iter().filter(|_| self.rng.is_authority()) {
            self.scratch.heard.push_back(event.clone());
            self.scratch.jobs.push_back((self.scratch.depth + 1, Job::Hear(behaviour)));
        }
        if self.tap.topics.has(topic) && self.tap.owner.strong_count() > 0 {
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
        self.emit_with(kind.topic(), actor, cause, listeners, || kind);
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
    #[inline(always)]
    pub(crate) fn emit_change(&mut self, id: ActorId, kind: EventKind<K>) {
        if self.rules.combat.has_behaviours {
            self.emit_heard_change(id, kind);
        } else {
            self.emit_with(
                kind.topic(),
                id,
                None,
                &[],
                #[inline(always)]
                || kind,
            );
        }
    }

    /// The same, out of line.
    #[inline(never)]
    pub(crate) fn emit_heard_change(&mut self, id: ActorId, kind: EventKind<K>) {
        let mut listeners = Listeners::new();
        self.add_listeners(id, &mut listeners);
        self.emit(id, None, &listeners, kind);
    }

    #[inline]
    pub(crate) fn emit_effect(
        &mut self,
        id: EffectId,
        def: EffectIndex,
        cause: &SharedCause<K, C>,
        moment: EffectMoment,
    ) {
        let effect = self.rules.effect(def);
        self.emit_with(
            moment.topic(),
            id.actor,
            Some(cause),
            effect.behaviour.as_slice(),
            #[inline(always)]
            || EventKind::Effect { id, name: effect.name.clone(), moment },
        );
    }

    #[inline(always)]
    pub(crate) fn emit_ability(
        &mut self,
        id: AbilityId,
        def: AbilityIndex,
        cause: Option<&SharedCause<K, C>>,
        moment: AbilityMoment<K>,
    ) {
        let (ability, topic) = (self.rules.ability(def), moment.topic());
        self.emit_with(
            topic,
            id.actor,
            cause,
            ability.behaviour.as_slice(),
            #[inline(always)]
            || EventKind::Ability { id, name: ability.name.clone(), moment },
        );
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
        self.emit_with(
            Topic::Launches,
            caster,
            Some(cause),
            ability.behaviour.as_slice(),
            #[inline(always)]
            || EventKind::Launch { id, name: ability.name.clone(), moment },
        );
    }
}
